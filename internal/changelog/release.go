// Package changelog joins what contributors wrote with what the schema diff found.
package changelog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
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
	// RaisedBy names what was declared, where that made the version higher than the schemas need.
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
}

// SemVer is the release's version, or nil for unreleased changes.
func (r Release) SemVer() *semver.Version {
	version, _ := semver.NewVersion(r.Version)
	return version
}

// BumpOf is the largest step that any of the notes needs.
func BumpOf(notes []note.Note) versioning.Bump {
	bump := versioning.BumpNone
	for _, n := range notes {
		bump = versioning.Larger(bump, n.Bump)
	}
	return bump
}

// handWritten reads the entries of a section as notes, each of the kind that its heading or its wording tells.
func handWritten(body string) []note.Note {
	var notes []note.Note
	for _, entry := range edit.Entries(body) {
		if !entry.Hidden {
			notes = append(notes, noteOf(entry))
		}
	}
	return notes
}

// noteOf reads an entry as a note. Only its heading, or a mark of a break, declares a step.
func noteOf(entry edit.Entry) note.Note {
	kind, known := note.KindOfHeading(entry.Heading)
	guessed := note.Guess(strings.TrimSpace(references.ReplaceAllString(entry.Text, "")), note.Notice)
	if !known || guessed == note.Breaking {
		return note.Guessed(guessed, note.FromFragment, entry.Text)
	}
	return note.New(kind, note.FromFragment, entry.Text)
}

// AddedByHand lists the entries that one state of a changelog has and an earlier one lacks. Errors call the file name.
func AddedByHand(name string, before, after []byte) ([]note.Note, error) {
	var entries [2][]note.Note
	for i, raw := range [][]byte{before, after} {
		file, err := edit.Parse(raw)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		// A conflict in the earlier state may be what the later one mends.
		if err := file.CheckConflicts(name); err != nil && i == 1 {
			return nil, err
		}
		for _, section := range file.Sections() {
			entries[i] = append(entries[i], handWritten(section.Body)...)
		}
	}
	old := map[string]int{}
	for _, n := range entries[0] {
		old[string(n.Kind)+n.Text]++
	}
	return slices.DeleteFunc(entries[1], func(n note.Note) bool {
		old[string(n.Kind)+n.Text]--
		return old[string(n.Kind)+n.Text] >= 0
	}), nil
}
