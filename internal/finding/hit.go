package finding

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// Hit is the object in a user's files that a finding is about.
type Hit struct {
	// Address names the object: helm_release.web, a URN, or namespace/name.
	Address string
	// Use says how the change meets the object. A manifest scan leaves it empty.
	Use Use
	// Via is the record that the object was found in, such as a Helm release. The JSON report and cause IDs hold it, so it must not be reworded.
	Via text.Rich
	// Doubt says what the hit depends on that the files do not show, such as a variable. It is empty for a certain hit.
	Doubt text.Rich
	// IsFixed says that "impact --fix" has edited the place, so that the change no longer hits it.
	IsFixed bool
}

// IsUncertain reports whether the hit depends on something that the files do not show.
func (h Hit) IsUncertain() bool { return h.Doubt != "" }

// Use is how a change meets a user's object.
type Use string

// The uses. The JSON report holds their values.
const (
	Declares Use = "declares"
	Sets     Use = "sets"
	Omits    Use = "omits"
	Reads    Use = "reads"
	Stores   Use = "stores"
	Refused  Use = "refused"
	Dropped  Use = "dropped"
)

// IsHit reports whether the finding is a hit: a change of an upgrade, located at a place in a user's own files that it
// concerns. Only hits have a Use, which says what the file does there.
func (f *Finding) IsHit() bool { return f.Hit.Use != "" }

// IsInInstalledModule reports whether the finding is a hit in a remote module that Terraform has downloaded.
func (f *Finding) IsInInstalledModule() bool {
	return f.IsHit() && strings.Contains("/"+f.File, "/.terraform/modules/")
}

// SplitFixed divides findings into the hits that "impact --fix" has mended, and all the others.
func SplitFixed(findings []Finding) (fixed, others []Finding) {
	isFixed := func(f Finding) bool { return f.Hit.IsFixed }
	if !slices.ContainsFunc(findings, isFixed) {
		return nil, findings
	}
	return lists.Filter(findings, isFixed), lists.Reject(findings, isFixed)
}

// InUsersFile reports whether the finding is a hit, or comes from a scan of a user's manifests.
func (f *Finding) InUsersFile() bool { return f.IsHit() || f.Rule.Is(AboutManifests) }
