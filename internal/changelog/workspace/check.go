package workspace

import (
	"cmp"
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// Pending is the findings and the notes of a range, which the changelog check holds against each other.
type Pending struct {
	Findings []finding.Finding
	Notes    []note.Note
	Problems []note.Problem
	// Since names the start of the range, and is empty before a first release.
	Since string
	// Compared says that there were schemas to compare.
	Compared bool

	// empty says that the range has no commit, no uncommitted fragment and no finding.
	empty bool
	// keepsFragments says that the range bears out the guess that the repository writes its notes in fragments.
	keepsFragments bool
}

// Pending reads the schema findings and the release notes of the request's range, for the changelog check to compare.
// Unless the request names the end of the range, they include what is not committed yet. If nothing has changed since
// the last tag, and the user has not chosen the start of the range, it reads that tagged release instead.
func (w *Workspace) Pending(ctx context.Context) (Pending, error) {
	earlierWarnings := w.Warnings
	pending, err := w.readPending(ctx, afterTag)
	if err != nil || !pending.empty || w.From != "" || w.Base != "" {
		return pending, err
	}

	// The end of the range is a release, and nothing has followed it: that release is the one to check.
	w.Warnings = slices.Clone(earlierWarnings)
	return w.readPending(ctx, upToTag)
}

// tagSide says which changes are meant when the commit at the end of a range has a release's tag.
type tagSide int

const (
	// afterTag means what has followed that release.
	afterTag tagSide = iota
	// upToTag means that release itself.
	upToTag
)

// readPending compares the schemas of the request's range and collects its notes, including entries that were written
// directly into the changelog, so that the caller can find the schema changes that lack a note. If the range's last
// commit is tagged, side chooses between that release and what follows it.
func (w *Workspace) readPending(ctx context.Context, side tagSide) (Pending, error) {
	question := w.Question()
	question.Upcoming = side == afterTag
	endsAtWorkingTree := w.To == ""
	question.Uncommitted = endsAtWorkingTree
	p, err := plan.ForReport(ctx, question)
	if err != nil {
		return Pending{}, err
	}
	if err := addMigrations(ctx, p); err != nil {
		return Pending{}, err
	}

	options := w.collectOptions(p.Start.Commit, p.Head)
	options.WithEdited = w.Base != "" // A pull request, which has a base, may add its note to an existing fragment.
	if endsAtWorkingTree {
		options.Uncommitted, err = w.readUncommittedFragments(ctx)
		if err != nil {
			return Pending{}, err
		}
	}
	collected, err := collect.Collect(ctx, w.repo, options)
	if err != nil {
		return Pending{}, err
	}
	w.Warnings = slices.Concat(w.Warnings, text.Strings(p.Verdict.Warnings), collected.Warnings)
	w.warnOfDefects(p)

	byHand, err := w.addedByHand(ctx, p)
	pending := Pending{
		Findings: p.Verdict.Findings,
		Notes:    append(collected.Notes, byHand...),
		Problems: collected.Problems,
		Compared: !p.Comparison.IsEmpty(),
		empty:    p.Start.Commit == p.Head && len(options.Uncommitted) == 0 && len(p.Verdict.Findings) == 0,

		keepsFragments: collected.KeepsFragments,
	}
	if p.Start.Commit != "" {
		pending.Since = cmp.Or(w.Base, p.Start.Name)
		if !pending.Compared {
			w.warn("No schema was found, so breaking changes were not looked for. " +
				"schemadiff init writes a config that can list one.")
		}
	}
	return pending, err
}

// addedByHand returns, as notes, the entries that were added to the changelog file in a plan's range. Some projects
// write there directly, and the changelog check accepts such an entry as a change's note.
func (w *Workspace) addedByHand(ctx context.Context, p *plan.Plan) ([]note.Note, error) {
	after, err := w.changelogAtEnd(ctx, p)
	if err != nil {
		return nil, err
	}
	before, err := w.changelogAtStart(ctx, p)
	if err != nil {
		return nil, err
	}
	return changelog.AddedByHand(before, after), nil
}
