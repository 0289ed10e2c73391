package workspace

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/plan"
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
	pending, err := w.pending(ctx, false)
	if err != nil || !pending.empty || w.From != "" || w.Base != "" {
		return pending, err
	}
	// The end of the range is a release, and nothing has followed it: that release is the one to check.
	w.Warnings = slices.Clone(earlier)
	return w.pending(ctx, true)
}

func (w *Workspace) pending(ctx context.Context, ownTag bool) (Pending, error) {
	s, err := w.findSpan(ctx, ownTag)
	if err != nil {
		return Pending{}, err
	}
	options := collect.Options{From: s.from, To: s.to, Reader: w.Reader, GitHub: w.GitHub, WithEdited: w.Base != ""}
	var after plan.Tree
	if w.To == "" {
		if options.Uncommitted, err = w.uncommitted(ctx); err != nil {
			return Pending{}, err
		}
		if after, err = plan.Working(ctx, w.repo); err != nil {
			return Pending{}, err
		}
	}
	gathered, err := collect.Collect(ctx, w.repo, options)
	if err != nil {
		return Pending{}, err
	}
	w.Warnings = append(w.Warnings, gathered.Warnings...)
	byHand, err := w.addedByHand(ctx, s)
	if err != nil {
		return Pending{}, err
	}
	pending := Pending{Notes: append(gathered.Notes, byHand...), Problems: gathered.Problems, Since: s.fromName}
	verdict, err := w.compareSchemas(ctx, s, after)
	if verdict != nil {
		pending.Findings, pending.Compared = verdict.Findings, true
	} else if err == nil && s.from != "" {
		w.warn("No schema was found, so breaking changes were not looked for. schemadiff init writes a config that can list one.")
	}
	pending.empty = s.from == s.to && len(options.Uncommitted)+len(pending.Findings) == 0
	return pending, err
}

// addedByHand lists the entries that the changelog has gained in the range.
func (w *Workspace) addedByHand(ctx context.Context, s span) ([]note.Note, error) {
	path := w.cfg.Changelog.Path()
	before, err := w.fileAt(ctx, s.from, path)
	if err != nil {
		return nil, err
	}
	var after []byte
	if w.To != "" {
		after, err = w.fileAt(ctx, s.to, path)
	} else if file, readErr := readFile(path, w.Path(path)); file != nil {
		after = file.Data
	} else {
		err = readErr
	}
	if err != nil {
		return nil, err
	}
	notes, err := changelog.AddedByHand(before, after)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return notes, nil
}
