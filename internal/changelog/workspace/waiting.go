package workspace

import (
	"bytes"
	"context"
	"maps"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/lists"
	"github.com/schemarelease/schemarelease/internal/plan"
)

// markWaiting marks the notes whose fragments a batch would delete.
func (w *Workspace) markWaiting(ctx context.Context, notes []note.Note) error {
	if !w.Reader.KeepsChangie() || w.wantsUnreleased() {
		return nil
	}
	target, err := w.Changelog(ctx)
	if err != nil || !w.batchesInto(target) {
		return err
	}
	for i, n := range notes {
		notes[i].Waiting = n.Changie != nil && n.BatchedIn == "" && w.root.Has(ctx, n.File)
	}
	return nil
}

// partFragments tells changie's fragments whose notes are all among those that are told from those that have one which is not.
func (w *Workspace) partFragments(fragments []note.File, told []note.Note) (spent, untold []note.File) {
	toldByFile := lists.ByKey(told, func(n note.Note) string { return n.File })
	for _, file := range fragments {
		if w.Reader.SourceOf(file.Path) != note.FromChangie {
			continue
		}
		own, _ := w.Reader.Read(file) // Its faults were reported when it was first read.
		isBlank := len(bytes.TrimSpace(file.Data)) == 0
		if isBlank || len(own) > 0 && len(toldByFile[file.Path]) >= len(own) {
			spent = append(spent, file)
		} else {
			untold = append(untold, file)
		}
	}
	return spent, untold
}

// leaveOutAgain drops the notes of fragments that an earlier release left out, because they were reverted or excluded.
// Those stay on disk, since the changelog lacks their text, and must not surface in the next release instead.
func (w *Workspace) leaveOutAgain(ctx context.Context, p *plan.Plan, chosen style.Style, r *changelog.Release) error {
	leftBehind := map[string]bool{}
	for _, n := range r.Notes {
		if n.Changie != nil && p.Start.Commit != "" && p.Start.Has(ctx, n.File) {
			leftBehind[n.File] = true
		}
	}

	// Each release is asked again in turn, until the one is found whose range added the fragment.
	leftOut := map[string]bool{}
	for end := p.Previous; len(leftBehind) > 0 && end.Commit != ""; {
		start, err := end.Releases.BeforeRelease(ctx, end.Release)
		if err != nil {
			return err
		}
		earlier, err := collect.Collect(ctx, w.repo, collect.Options{From: start.Commit, To: end.Commit, Reader: w.Reader, Config: w.cfg, GitHub: w.GitHub, Lists: chosen.Lists})
		if err != nil {
			return err
		}
		maps.Copy(leftOut, w.unlistedIn(ctx, earlier, leftBehind))
		for _, file := range earlier.Fragments {
			delete(leftBehind, file.Path)
		}
		end = start
	}

	leaveOut(r, "reverted or excluded in an earlier release", func(n note.Note) bool { return leftOut[n.File] })
	return nil
}

// unlistedIn names those of some fragments that gave a range no note. One that has been edited since is a new note, and is not named.
func (w *Workspace) unlistedIn(ctx context.Context, gathered collect.Collected, paths map[string]bool) map[string]bool {
	listed := lists.ByKey(gathered.Notes, func(n note.Note) string { return n.File })
	unlisted := map[string]bool{}
	for _, file := range gathered.Fragments {
		if paths[file.Path] && listed[file.Path] == nil && w.isOnDisk(ctx, file) {
			unlisted[file.Path] = true
		}
	}
	return unlisted
}

// isOnDisk reports whether the working tree has a file as it was read, but for the line ends that git may convert.
func (w *Workspace) isOnDisk(ctx context.Context, file note.File) bool {
	data, _ := w.root.ReadFile(ctx, file.Path) // What cannot be read cannot be shown to be the same.
	withoutCR := func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\r"), nil) }
	return data != nil && bytes.Equal(withoutCR(data), withoutCR(file.Data))
}
