package workspace

import (
	"context"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/collect"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// settleLeftBehind decides about the fragments of changie's that were already waiting at the previous release.
// One that a release has listed since it was added is dropped from the notes, and returned. One that was
// reverted or excluded is dropped too, since it only stayed because the changelog lacks its text. The rest came too late, and count now.
func (w *Workspace) settleLeftBehind(ctx context.Context, p *plan.Plan, file *edit.File, chosen style.Style, r *changelog.Release) (shipped []note.Note, err error) {
	undated := map[string]bool{}
	for _, n := range r.Notes {
		if n.Changie != nil && n.BatchedIn == "" && p.Start.Has(ctx, n.File) {
			undated[n.File] = true
		}
	}

	// Going back one release at a time finds the last one that lacked each fragment.
	for release := p.Previous; len(undated) > 0 && release.Commit != ""; {
		release, err = release.Releases.BeforeRelease(ctx, release.Release)
		if err != nil {
			return nil, err
		}
		added := w.takeAddedAfter(ctx, release, undated)
		if len(added) == 0 {
			continue
		}

		// An older release's entry with the same words, such as "Update dependencies", is another change's.
		isListed := chosen.Finder(sectionsBetween(file, p, release.Tag), *r)
		shipped = append(shipped, leaveOut(r, reasonShipped, func(n note.Note) bool { return added[n.File] && isListed(n) })...)
		if err := w.leaveOutAgain(ctx, p, release, chosen, added, r); err != nil {
			return nil, err
		}
	}
	return shipped, nil
}

// takeAddedAfter takes out of paths those that a release lacks, and gives them. Before the first release, that is all of them.
func (w *Workspace) takeAddedAfter(ctx context.Context, release versioning.Baseline, paths map[string]bool) map[string]bool {
	files := tree.Empty()
	if release.Commit != "" {
		files = tree.At(w.repo, release.Commit, release.Name)
	}
	added := map[string]bool{}
	for path := range paths {
		if !files.Has(ctx, path) {
			added[path] = true
			delete(paths, path)
		}
	}
	return added
}

// sectionsBetween is the text of the releases after one, up to and including the plan's previous release.
func sectionsBetween(file *edit.File, p *plan.Plan, after versioning.Tag) string {
	var bodies []string
	for _, section := range file.Sections() {
		version := versioning.Tag{Version: section.Version}
		if after.Before(version) && !p.Previous.Before(version) {
			bodies = append(bodies, section.Body)
		}
	}
	return strings.Join(bodies, "\n\n")
}

// leaveOutAgain drops the notes of those of some fragments whose changes, which came after a release, are reverted or excluded.
// A fragment that has been edited since the previous release is a new note, and stays.
func (w *Workspace) leaveOutAgain(ctx context.Context, p *plan.Plan, after versioning.Baseline, chosen style.Style, paths map[string]bool, r *changelog.Release) error {
	unedited := map[string]bool{}
	for _, n := range r.Notes {
		if !paths[n.File] {
			continue
		}
		data, err := p.Start.ReadFile(ctx, n.File)
		if err != nil {
			return err
		}
		if _, isSame := w.onDisk(ctx, note.File{Path: n.File, Data: data}); isSame {
			unedited[n.File] = true
		}
	}
	if len(unedited) == 0 {
		return nil
	}

	gathered, err := collect.Collect(ctx, w.repo, collect.Options{From: after.Commit, To: p.Head, Reader: w.Reader, Config: w.cfg, GitHub: w.GitHub, Lists: chosen.Lists})
	if err != nil {
		return err
	}
	listed := lists.ByKey(gathered.Notes, func(n note.Note) string { return n.File })
	leaveOut(r, "reverted or excluded in an earlier release", func(n note.Note) bool { return unedited[n.File] && listed[n.File] == nil })
	return nil
}
