// Package changelog joins what contributors wrote with what the schema diff found. It has the Release that the styles
// render, the check that every break has a note, and the comparison of a release with a section that exists already.
//
// It builds on note, which reads notes, on edit, which reads and changes the file, and on entry, which makes notes from
// findings. Packages collect, style and workspace build on it in turn.
package changelog

import (
	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// FormatVersion is the version of the JSON forms of Release and Result.
const FormatVersion = 1

// Release is everything that a version's section says. Its JSON form is for other programs.
type Release struct {
	FormatVersion int `json:"formatVersion"`
	// Version has no leading "v". It is empty for changes that are not released yet.
	Version string `json:"version"`
	// Tag and PreviousTag are the ends of the range, for compare links. A first release has no PreviousTag.
	Tag         string `json:"tag"`
	PreviousTag string `json:"previousTag"`
	// Date is YYYY-MM-DD.
	Date string          `json:"date"`
	Bump versioning.Bump `json:"bump"`
	// RaisedBy names the note, heading or tag, if any, that made the version higher than the schemas need.
	RaisedBy string `json:"raisedBy,omitempty"`
	// Repository is the address of the repository's web page, if it is known.
	Repository      string        `json:"repository"`
	Notes           []note.Note   `json:"notes"`
	NewContributors []Contributor `json:"newContributors"`
	// Kubernetes lists the supported Kubernetes versions, where they are configured.
	Kubernetes []string  `json:"kubernetes"`
	LeftOut    []LeftOut `json:"leftOut"`
	// Verdict is the schema diff, or nil when there was nothing to compare. JSON and templates get it from Report.
	Verdict *policy.Verdict `json:"-"`
	// Forge is the host that the range's merge messages tell, if they do.
	Forge Forge `json:"-"`
	// Released holds the versions that are tagged. It may be nil.
	Released *versioning.Releases `json:"-"`
}

// Report is the schema diff as programs and users' templates read it, or nil when there was nothing to compare.
func (r Release) Report() *report.JSON {
	if r.Verdict == nil {
		return nil
	}
	return new(report.JSONOf(*r.Verdict))
}

// Contributor is someone whose first pull request is in the release.
type Contributor struct {
	Login  string `json:"login"`
	Number int    `json:"number"`
}

// LeftOut is a change or a note that has no entry, and why.
type LeftOut struct {
	What   string `json:"what"`
	Reason string `json:"reason"`
	// Subject is that of the commit, where What is only a hash.
	Subject string `json:"subject,omitempty"`
}

// SemVer is the release's version, or nil for unreleased changes.
func (r Release) SemVer() *semver.Version {
	version, _ := semver.NewVersion(r.Version)
	return version
}

// BumpOf is the largest version step that any of the notes needs.
func BumpOf(notes []note.Note) versioning.Bump {
	bump := versioning.BumpNone
	for _, n := range notes {
		bump = versioning.Larger(bump, n.Bump)
	}
	return bump
}
