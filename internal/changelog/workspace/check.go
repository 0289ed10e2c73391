package workspace

import (
	"cmp"
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// Pending is the findings and the notes of a range.
type Pending struct {
	Findings []diff.Finding
	Notes    []note.Note
	Problems []note.Problem
	// Since names the start of the range, and is empty before a first release.
	Since string
	// Compared says that there were schemas to compare.
	Compared bool

	// empty says that the range has no commit, no uncommitted fragment and no finding.
	empty bool
}

// Pending reads the range. Unless the request names its end, it includes what is not committed yet.
func (w *Workspace) Pending(ctx context.Context) (Pending, error) {
	earlier := w.Warnings
	pending, err := w.pending(ctx, true)
	if err != nil || !pending.empty || w.From != "" || w.Base != "" {
		return pending, err
	}
	// The end of the range is a release, and nothing has followed it: that release is the one to check.
	w.Warnings = slices.Clone(earlier)
	return w.pending(ctx, false)
}

// pending reads the range. upcoming starts it at a tag on its end.
func (w *Workspace) pending(ctx context.Context, upcoming bool) (Pending, error) {
	question := w.Question()
	question.Upcoming, question.Uncommitted = upcoming, w.To == ""
	p, err := plan.ForReport(ctx, question)
	if err != nil {
		return Pending{}, err
	}
	options := collect.Options{From: p.Start.Commit, To: p.Head, Reader: w.Reader, Config: w.cfg, GitHub: w.GitHub, WithEdited: w.Base != ""}
	if w.To == "" {
		if options.Uncommitted, err = w.uncommitted(ctx); err != nil {
			return Pending{}, err
		}
	}
	gathered, err := collect.Collect(ctx, w.repo, options)
	if err != nil {
		return Pending{}, err
	}
	w.Warnings = slices.Concat(w.Warnings, p.Verdict.Warnings, gathered.Warnings)
	w.warnOfDefects(p)
	byHand, err := w.addedByHand(ctx, p)
	pending := Pending{Findings: p.Verdict.Findings, Notes: append(gathered.Notes, byHand...), Problems: gathered.Problems, Compared: !p.Comparison.IsEmpty()}
	if p.Start.Commit != "" {
		if pending.Since = cmp.Or(w.Base, p.Start.Name); !pending.Compared {
			w.warn("No schema was found, so breaking changes were not looked for. schemadiff init writes a config that can list one.")
		}
	}
	pending.empty = p.Start.Commit == p.Head && len(options.Uncommitted)+len(pending.Findings) == 0
	return pending, err
}

// addedByHand lists the entries that the changelog has gained in the range.
func (w *Workspace) addedByHand(ctx context.Context, p *plan.Plan) ([]note.Note, error) {
	path := w.cfg.Changelog.Path()
	before, oldErr := p.Start.ReadFile(ctx, path)
	after, newErr := w.end(p).ReadFile(ctx, path)
	if err := cmp.Or(newErr, oldErr); err != nil {
		return nil, err
	}
	return changelog.AddedByHand(path, before, after)
}
