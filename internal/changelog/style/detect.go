package style

import (
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/config"
)

var (
	gitHubMark       = regexp.MustCompile(`(?m)^(#+ What's Changed|\*\*Full Changelog\*\*)`)
	capitalHeading   = regexp.MustCompile(`(?m)^[A-Z][A-Z ]+:\s*$`)
	pulumiHeading    = regexp.MustCompile(`(?im)^### (Supported Kubernetes versions|Important|Major changes|Improvements|Bug fixes)\s*$`)
	keptHeading      = regexp.MustCompile(`(?m)^### (Added|Changed|Deprecated|Removed|Fixed|Security)\s*$`)
	keptVersion      = regexp.MustCompile(`^#+ +(\[[^\]]+\]($|[^(])|\S+ - \d{4}-\d\d-\d\d)`)
	writtenDate      = regexp.MustCompile(`\([A-Z][a-z]+ \d\d?, \d{4}\)`)
	longMonthAndDate = regexp.MustCompile(`\([A-Z][a-z]{3,} \d\d?, \d{4}\)`)
)

// Detect tells the style of a changelog from the newest section that shows one.
func Detect(file *edit.File) (Style, bool) {
	sections := file.Sections()
	for _, section := range sections {
		name := styleOf(section)
		if name == "" {
			continue
		}
		s, _ := Named(name)
		// Pulumi's providers have kept their release headings, and taken up Keep a Changelog's groups.
		if name == Pulumi && keptHeading.MatchString(section.Body) && !pulumiHeading.MatchString(section.Body) {
			s.groups = keepAChangelogGroups
		}
		if name == HashiCorp && spellsMonthsOut(sections) {
			s.dateLayout = longDate
		}
		return s, true
	}
	if strings.Contains(strings.ToLower(string(file.Bytes())), "keepachangelog.com") {
		s, _ := Named(KeepAChangelog)
		return s, true
	}
	return Style{}, false
}

func styleOf(section edit.Section) config.ChangelogStyle {
	switch {
	case gitHubMark.MatchString(section.Body), changelog.ReportHeading.MatchString(section.Body):
		return GitHub
	case capitalHeading.MatchString(section.Body):
		return HashiCorp
	case keptVersion.MatchString(section.Heading):
		return KeepAChangelog
	case pulumiHeading.MatchString(section.Body), keptHeading.MatchString(section.Body) && writtenDate.MatchString(section.Heading):
		return Pulumi
	case keptHeading.MatchString(section.Body) && !section.Unreleased:
		return KeepAChangelog
	}
	return ""
}

func spellsMonthsOut(sections []edit.Section) bool {
	for _, section := range sections {
		if writtenDate.MatchString(section.Heading) && !strings.Contains(section.Heading, "(May ") {
			return longMonthAndDate.MatchString(section.Heading)
		}
	}
	return false
}
