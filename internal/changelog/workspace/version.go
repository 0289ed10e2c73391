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

// raiseVersion raises the plan's version for all that people have declared: in notes, in the changelog's sections and in
// release-please's manifest.
func (w *Workspace) raiseVersion(p *plan.Plan, notes []note.Note, sections []edit.Section) {
	declared := changelog.BumpOf(notes)
	// This warns if release-please's settings ask for a patch where the schemas need more. It comes first, since it
	// quotes the plan's version as the one that the schemas need, and the notes may raise that.
	w.warnOfMinorForSchemas(p, declared)

	rulesBefore1 := w.EarlyBumps(p) // These say how far a break or a feature raises a 0.x version.
	raiseVersionForNotes(p, notes, rulesBefore1)
	w.warnOfFirstMajor(p) // This warns if a breaking note has just led to 1.0.0.

	raiseVersionToTopSection(p, sections)
	w.raiseVersionForManifest(p, sections, declared)
}

// raiseVersionForNotes tells the plan the largest bump that any of the notes needs, and which note needs it.
// A feature's note, for example, makes a minor release of what the schemas alone would make a patch.
func raiseVersionForNotes(p *plan.Plan, notes []note.Note, early versioning.EarlyBumps) {
	bump := changelog.BumpOf(notes)
	if bump == versioning.BumpNone {
		return
	}
	cause := notes[slices.IndexFunc(notes, func(n note.Note) bool { return n.Bump == bump })]
	p.Declare(bump, early, fmt.Sprintf("the %s note %q", cause.Kind, cause.FirstLine()))
}

// raiseVersionToTopSection raises the plan's version to the first one that the changelog names, if that is higher and
// not tagged yet. A maintainer who has started a section such as "2.0.0 (Unreleased)" has chosen the next version.
func raiseVersionToTopSection(p *plan.Plan, sections []edit.Section) {
	top := slices.IndexFunc(sections, func(section edit.Section) bool { return section.Version != nil })
	if top < 0 {
		return
	}

	// Where the tags have each heading's second version, the first says nothing of the next tag.
	isPrevious := func(section edit.Section) bool { return section.AlsoNames(p.Previous.Number()) }
	if at := slices.IndexFunc(sections, isPrevious); at >= 0 && !sections[top].Version.LessThan(sections[at].Version) {
		return
	}

	version := p.Version.With(sections[top].Version)
	// A pre-release that is tagged, such as 2.0.0-rc.1, leads to its own release, 2.0.0.
	if version.IsPrerelease() && p.Previous.Releases.Find(version).Exists() {
		version = version.With(versioning.Core(version.Version))
	}
	p.Open(version, "the changelog's top section")
}

// isUpcoming reports whether a version is still to be released: it is above the plan's previous release, and has no
// tag.
func isUpcoming(p *plan.Plan, version versioning.Tag) bool {
	return p.Previous.Before(version) && !p.Previous.Releases.Find(version).Exists()
}

// setVersionAndRange gives a release the plan's version, and the two ends of its compare link.
// Unreleased changes get no version, and end at HEAD.
func (w *Workspace) setVersionAndRange(p *plan.Plan, r *changelog.Release) {
	r.Bump = p.Bump
	r.Released = p.Previous.Releases

	if _, isTag := versioning.ParseTag(p.Start.Name); isTag {
		r.PreviousTag = strings.TrimPrefix(p.Start.Name, "refs/tags/")
	} else {
		// In a compare link, a name such as "HEAD~3" would mean something else.
		r.PreviousTag = changelog.ShortHash(p.Start.Commit)
	}

	if w.wantsUnreleased() {
		r.Tag = "HEAD"
		return
	}
	r.Version = p.Version.Number()
	r.Tag = p.Version.Name
	r.RaisedBy = p.WhyRaised()
	w.warnOfUnsuitableVersion(p, r.Notes)
}

// warnOfUnsuitableVersion warns if the release's version looks wrong. One that relbot worked out may be outside the
// line of the release branch, as 1.6.0 is on a branch for 1.5.x. One that the user gave may be too small a bump for the
// breaking changes in the schemas or the notes.
func (w *Workspace) warnOfUnsuitableVersion(p *plan.Plan, notes []note.Note) {
	if !p.HasFixedVersion() {
		if line := p.Previous.Line; line != nil && !line.Holds(p.Version.Version) {
			w.warn("These changes need %s, which is off the %s line of the branch %s.", p.Version.Name, line, line.Branch)
		}
		return
	}

	previous := p.Previous.Tag
	if !previous.Exists() {
		return
	}

	needed := versioning.BumpNone
	// Defects count as breaking causes, but no bump would make them acceptable.
	if p.Verdict.Causes.Breaking > len(p.Verdict.OpenDefects()) {
		needed = versioning.BumpMajor.From(previous.Version)
	}
	if changelog.BumpOf(notes) == versioning.BumpMajor {
		needed = versioning.Larger(needed, w.EarlyBumps(p).Apply(versioning.BumpMajor, previous.Version))
	}
	if needed.Exceeds(versioning.Step(previous.Version, p.Version.Version)) {
		w.warn("%s has breaking changes, which need %s.", p.Version.Name, p.Previous.Spell(previous.After(needed)).Name)
	}
}
