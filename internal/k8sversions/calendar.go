package k8sversions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Support is the time for which the Kubernetes project maintains a release.
// Dates are YYYY-MM-DD, or empty when not known.
type Support struct {
	Release  kuberelease.Release `json:"release"`
	Released string              `json:"released,omitempty"`
	// EndOfLife is as scheduled for recent releases, and can slip.
	EndOfLife string `json:"endOfLife,omitempty"`
}

// calendar follows the release data of kubernetes/website, and endoflife.date where that has none.
var calendar = [...]Support{
	{16, "2019-09-18", "2020-09-02"},
	{17, "2019-12-07", "2021-01-13"},
	{18, "2020-03-25", "2021-06-18"},
	{19, "2020-08-26", "2021-10-28"},
	{20, "2020-12-08", "2022-02-28"},
	{21, "2021-04-08", "2022-06-28"},
	{22, "2021-08-04", "2022-10-28"},
	{23, "2021-12-07", "2023-02-28"},
	{24, "2022-05-03", "2023-07-28"},
	{25, "2022-08-23", "2023-10-28"},
	{26, "2022-12-09", "2024-02-28"},
	{27, "2023-04-11", "2024-07-16"},
	{28, "2023-08-15", "2024-10-28"},
	{29, "2023-12-13", "2025-02-28"},
	{30, "2024-04-17", "2025-07-15"},
	{31, "2024-08-13", "2025-11-11"},
	{32, "2024-12-11", "2026-02-28"},
	{33, "2025-04-23", "2026-06-28"},
	{34, "2025-08-27", "2026-10-27"},
	{35, "2025-12-17", "2027-02-28"},
	{36, "2026-04-22", "2027-06-28"},
	{37, "2026-08-26", "2027-10-28"},
}

// DefaultSupported is how many releases the Kubernetes project maintains at a time.
const DefaultSupported = 3

// Latest returns the newest Kubernetes releases whose dates are built into the program, count of them at most. They are
// the default columns of the supported-version matrix.
func Latest(count int) kuberelease.Releases {
	oldest := calendar[0].Release
	newest := calendar[len(calendar)-1].Release
	return kuberelease.Between(max(newest-kuberelease.Release(count)+1, oldest), newest)
}

// Supported returns the release date and the end of life of each of the Kubernetes releases, newest first, for the list
// of supported versions in a changelog or a matrix. A release that the built-in calendar lacks has empty dates.
func Supported(releases kuberelease.Releases) []Support {
	var list []Support
	for _, release := range slices.Backward(releases.List()) {
		support := Support{Release: release}
		if at := slices.IndexFunc(calendar[:], func(s Support) bool { return s.Release == release }); at >= 0 {
			support = calendar[at]
		}
		list = append(list, support)
	}
	return list
}

// String returns "1.36 (end of life 2027-06-28)", or only the release if that date is not known.
func (s Support) String() string {
	if s.EndOfLife == "" {
		return s.Release.String()
	}
	return fmt.Sprintf("%s (end of life %s)", s.Release, s.EndOfLife)
}

// SupportedHeading heads the list in a changelog.
const SupportedHeading = "Supported Kubernetes versions"

// SupportedList writes the releases and their ends of life as Markdown bullets for a changelog,
// newest first, each ending in a newline.
func SupportedList(releases kuberelease.Releases) string {
	var list strings.Builder
	for _, support := range Supported(releases) {
		fmt.Fprintf(&list, "- %s\n", support)
	}
	return list.String()
}
