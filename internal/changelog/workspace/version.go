package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// declare tells the plan what people have written: the note that needs the most, and the version that the changelog has opened.
func declare(p *plan.Plan, notes []note.Note, sections []edit.Section) {
	if bump := changelog.BumpOf(notes); bump != versioning.BumpNone {
		most := notes[slices.IndexFunc(notes, func(n note.Note) bool { return n.Bump == bump })]
		p.Declare(bump, fmt.Sprintf("the %s note %q", most.Kind, most.FirstLine()))
	}
	if top := slices.IndexFunc(sections, func(s edit.Section) bool { return s.Version != nil }); top >= 0 {
		version := p.Version.With(sections[top].Version)
		// A pre-release that is out leads to its own release.
		if version.IsPrerelease() && p.Previous.Releases.Find(version).Exists() {
			version = version.With(versioning.Core(version.Version))
		}
		p.Open(version, "the changelog's top section")
	}
}

// isUpcoming reports whether a version is above the previous release, and has no tag.
func isUpcoming(p *plan.Plan, version versioning.Tag) bool {
	return p.Previous.Before(version) && !p.Previous.Releases.Find(version).Exists()
}

// number gives the release the plan's version and range.
func (w *Workspace) number(p *plan.Plan, r *changelog.Release) {
	r.Bump, r.Released = p.Bump, p.Previous.Releases
	// In a compare link, "HEAD~3" would mean something else.
	if _, isTag := versioning.ParseTag(p.Start.Name); isTag {
		r.PreviousTag = strings.TrimPrefix(p.Start.Name, "refs/tags/")
	} else {
		r.PreviousTag = changelog.ShortHash(p.Start.Commit)
	}
	if r.Tag = "HEAD"; w.wantsUnreleased() {
		return
	}
	r.Version, r.Tag, r.RaisedBy = p.Version.Number(), p.Version.Name, p.RaisedBy
	previous, line := p.Previous.Tag, p.Previous.Line
	if p.Verdict.Release.Version == "" && line != nil && !line.Holds(p.Version.Version) {
		w.warn("These changes need %s, which is off the %s line of the branch %s.", r.Tag, line, line.Branch)
	}
	breaks := p.Verdict.Causes.Breaking > len(p.Verdict.OpenDefects()) || changelog.BumpOf(r.Notes) == versioning.BumpMajor
	if breaks && p.Verdict.Release.Version != "" && previous.Exists() && !versioning.TakesBreaks(previous.Version, p.Version.Version) {
		w.warn("%s has breaking changes, which need %s.", r.Tag, previous.Next(versioning.BumpMajor).Name)
	}
}
