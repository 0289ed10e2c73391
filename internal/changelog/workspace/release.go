package workspace

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Notes is a release, ready to print or to write.
type Notes struct {
	changelog.Release
	Style style.Style
	// AtHead says that the range ends at the commit that is checked out.
	AtHead bool
	// ByHand counts the entries under Unreleased that only the changelog has.
	ByHand int
	// Supersedes, unless it is the zero Tag, is a version that was prepared and never tagged.
	// Its section becomes this release's.
	Supersedes versioning.Tag

	// uncompared says that the schemas are among the sources of notes, and that none was found.
	uncompared bool
	// tagged says that the range ends at the version's tag.
	tagged bool
	// fragments are the files that were read for the release.
	fragments []note.File
	// listedElsewhere are the notes in those files that another release lists.
	listedElsewhere []note.Note
}

// isEmpty reports whether the release has neither a note, nor an entry that was written by hand under Unreleased.
func (n Notes) isEmpty() bool { return len(n.Notes) == 0 && n.ByHand == 0 }

// Notes plans the release that the request describes, and makes its release notes.
func (w *Workspace) Notes(ctx context.Context) (Notes, error) {
	uncommitted, err := w.uncommittedByTool(ctx)
	if err != nil {
		return Notes{}, err
	}

	question := w.Question()
	// A fragment that is not committed cannot be part of a release that is tagged, so the next release is meant.
	if slices.ContainsFunc(uncommitted.consumed, func(file note.File) bool { return file.Data != nil }) {
		question.Upcoming = true
	}
	makePlan := plan.ForReport
	if !w.Reader.Uses(note.FromSchema) {
		makePlan = plan.ForVersion
	}
	p, err := makePlan(ctx, question)
	if err != nil {
		return Notes{}, err
	}
	return w.makeNotes(ctx, p, uncommitted, WarnOfUntagged)
}

// notesOfPlan makes the release notes for a plan that exists already. They may raise the plan's version.
func (w *Workspace) notesOfPlan(ctx context.Context, p *plan.Plan, untagged UntaggedBatches) (Notes, error) {
	uncommitted, err := w.uncommittedByTool(ctx)
	if err != nil {
		return Notes{}, err
	}
	return w.makeNotes(ctx, p, uncommitted, untagged)
}

// makeNotes makes the release notes for a plan. It collects the written notes of the range, drops those that another
// release lists, lets the rest raise the plan's version, and adds an entry for each schema change that none mentions.
func (w *Workspace) makeNotes(
	ctx context.Context, p *plan.Plan, uncommitted uncommittedFragments, untagged UntaggedBatches,
) (Notes, error) {
	if err := addMigrations(ctx, p); err != nil {
		return Notes{}, err
	}
	chosen, err := w.chooseStyle(ctx, p)
	if err != nil {
		return Notes{}, err
	}
	r, fragments, err := w.collectRelease(ctx, p, chosen, uncommitted)
	if err != nil {
		return Notes{}, err
	}
	file, err := w.changelogAtEnd(ctx, p)
	if err != nil {
		return Notes{}, err
	}
	shipped, err := w.leaveOutReleased(ctx, p, file, chosen, &r)
	if err != nil {
		return Notes{}, err
	}

	inPatches, err := w.listedByPatches(ctx, p, fragments, r)
	if err != nil {
		return Notes{}, err
	}
	inOtherSections, err := w.leaveOutMovedElsewhere(ctx, p, file, chosen, &r)
	if err != nil {
		return Notes{}, err
	}
	batched, err := w.batchedSincePrevious(p)
	if err != nil {
		return Notes{}, err
	}
	// An earlier run may have written the notes for schema changes under Unreleased. They must not count as hand-written.
	byHand := w.unreleasedByHand(ctx, p, file, w.withSchemaNotes(p, r))
	mayRaiseVersion := w.adoptBatchedVersion(p, batched, chosen, r)
	w.raiseVersion(p, slices.Concat(mayRaiseVersion, byHand), file.Sections())
	inOtherBatches := w.followBatched(p, batched, chosen, &r, untagged)

	// A waiver may expire at the raised version, so the notes for schema changes are made after the version is final.
	r = w.withSchemaNotes(p, r, slices.Concat(inOtherBatches, inOtherSections)...)
	// The range is no change, so it is not stated where there is nothing else to release.
	if w.cfg.Changelog.KubernetesRange && len(r.Notes)+len(byHand) > 0 {
		ranges, err := w.rangeNote(ctx, p)
		if err != nil {
			return Notes{}, err
		}
		r.Notes = append(r.Notes, ranges...)
	}
	w.Warnings = append(w.Warnings, text.Strings(p.Verdict.Warnings)...)
	w.warnOfDefects(p)
	w.setVersionAndRange(p, &r)
	if err := w.warnOfUnprinted(chosen, r); err != nil {
		return Notes{}, err
	}

	checkedOut, _ := w.repo.Resolve(ctx, "HEAD") // An unborn HEAD is not the end of the range.
	wantsSchemaNotes := w.Reader.Uses(note.FromSchema) && p.Start.Commit != ""
	return Notes{
		Release:         r,
		Style:           chosen,
		AtHead:          checkedOut == p.Head,
		ByHand:          len(byHand),
		uncompared:      wantsSchemaNotes && p.Comparison.IsEmpty() && !p.WarnsOfNoSchemas,
		tagged:          p.Tagged,
		fragments:       fragments,
		listedElsewhere: slices.Concat(shipped, inPatches, inOtherBatches),
	}, nil
}

// warnOfDefects warns of each defect in a plan that is not waived. A defect is a breaking finding that no version
// number makes acceptable. Most get no release note, and the warning tells the user why.
func (w *Workspace) warnOfDefects(p *plan.Plan) {
	for _, defect := range p.Verdict.OpenDefects() {
		lead := defect.Lead()
		lacksNote := ""
		if lead.IsUnannouncedDefect() {
			lacksNote = ", which gets no release note"
		}
		w.warn("%s has a defect (%s)%s. schemadiff check refuses every version until it is mended or waived.",
			lead.Address(finding.Bare), lead.Rule, lacksNote)
	}
}

// warnOfUnprinted warns of each of a release's notes that the user's template leaves out.
func (w *Workspace) warnOfUnprinted(chosen style.Style, r changelog.Release) error {
	unprinted, err := chosen.Unprinted(r)
	if err != nil {
		return err
	}
	for _, n := range unprinted {
		w.warn("The template does not print a note of the kind %q: %s", n.Kind, n.FirstLine())
	}
	return nil
}

// withSchemaNotes returns a release with the report of its schema changes, and with a generated note for each change
// that no written note mentions. Notes that another release lists (listedElsewhere) count as mentions too. The release
// is returned unchanged if notes from schemas are turned off, no schema was compared, or there is no earlier release.
func (w *Workspace) withSchemaNotes(p *plan.Plan, r changelog.Release, listedElsewhere ...note.Note) changelog.Release {
	if !w.Reader.Uses(note.FromSchema) || p.Comparison.IsEmpty() || p.Start.Commit == "" {
		return r
	}
	r.Verdict = new(p.Report(""))
	written := slices.Concat(r.Notes, listedElsewhere)
	r.Notes = slices.Concat(r.Notes, entry.Missing(p.WithoutShipped(r.Verdict.Findings), written))
	return r
}

// unreleasedByHand returns, as notes, the entries that people added under the changelog's Unreleased heading within a
// plan's range, and that none of the release's notes covers. They are part of the release, and may raise its version.
// An entry that was already there at the start of the range belongs to an earlier release.
func (w *Workspace) unreleasedByHand(ctx context.Context, p *plan.Plan, file *edit.File, r changelog.Release) []note.Note {
	unreleased, _ := file.Section(nil)
	entries := r.OnlyIn(unreleased.Body)
	if len(entries) == 0 {
		return nil
	}

	// A changelog that cannot be read at the start shows no earlier entries.
	var earlier []note.Note
	if atStart, err := w.changelogAtStart(ctx, p); err == nil {
		section, _ := atStart.Section(nil)
		earlier = r.OnlyIn(section.Body)
	}
	return lists.Reject(entries, func(entry note.Note) bool {
		return slices.ContainsFunc(earlier, func(old note.Note) bool { return old.Text == entry.Text })
	})
}
