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

// leaveOutOldFragments handles the fragments that a release should have deleted, but that outlasted the previous
// one, so that a change is neither listed twice nor lost. A fragment whose entry an earlier release has in the
// changelog is removed from r, and returned. One whose change was reverted or excluded is removed too. The rest missed
// the previous release, and stay in this one.
func (w *Workspace) leaveOutOldFragments(
	ctx context.Context, p *plan.Plan, file *edit.File, chosen style.Style, r *changelog.Release,
) (shipped []note.Note, err error) {
	undecided := map[string]bool{}
	for _, n := range r.Notes {
		if isUnbatched(n) && p.Start.Has(ctx, n.File) {
			undecided[n.File] = true
		}
	}

	// Going back one release at a time finds the last one that lacked each fragment.
	release := p.Previous
	for len(undecided) > 0 && release.Commit != "" {
		release, err = release.Releases.BeforeRelease(ctx, release.Release)
		if err != nil {
			return nil, err
		}
		added := w.takeAddedAfter(ctx, release, undecided)
		if len(added) == 0 {
			continue
		}

		// An older release's entry with the same words, such as "Update dependencies", is another change's.
		isListed := chosen.Finder(sectionsAfter(file, release.Tag, p), *r)
		hasShipped := func(n note.Note) bool { return added[n.File] && isListed(n) }
		shipped = append(shipped, leaveOut(r, reasonShipped, hasShipped)...)

		if err := w.leaveOutRevertedOrExcluded(ctx, p, release, chosen, added, r); err != nil {
			return nil, err
		}
	}
	return shipped, nil
}

// listedByPatches finds the fragments that the release r may delete although it has no entry for them, because their
// changes were backported and a patch release has listed them. It returns the notes of those whose words are in the
// changelog of the latest patch release, in a section after the previous release. fragments are all those of the range.
func (w *Workspace) listedByPatches(
	ctx context.Context, p *plan.Plan, fragments []note.File, r changelog.Release,
) ([]note.Note, error) {
	hasEntry := lists.ByKey(r.Notes, fileOf)
	var unlisted []note.Note
	for _, file := range fragments {
		if hasEntry[file.Path] == nil && w.Reader.IsConsumed(file.Path) {
			notes, _ := w.Reader.Read(file) // Its faults were reported when it was first read.
			unlisted = append(unlisted, notes...)
		}
	}
	lastPatch := p.Previous.LastPatch()
	if len(unlisted) == 0 || !lastPatch.Exists() {
		return nil, nil
	}

	file, err := changelog.Read(ctx, tree.At(w.repo, lastPatch.Commit, lastPatch.Name), w.Changelog)
	if err != nil {
		return nil, err
	}
	// A backport has a pull request of its own, so only the words can be compared.
	words := map[string]bool{}
	for _, section := range file.Sections() {
		if p.Previous.Before(versioning.Tag{Version: section.Version}) {
			for _, entry := range edit.Entries(section.Body) {
				words[changelog.BareText(entry.Text)] = true
			}
		}
	}
	return lists.Filter(unlisted, func(n note.Note) bool { return words[changelog.BareText(n.Markdown())] }), nil
}

// leaveOutMovedElsewhere removes from the release r, and returns, the notes that another release has already published.
// Their fragments were consumed by a commit of the range, and their words or links are in the section of a tagged
// version after the previous release: a pre-release, or a release from another branch. It does nothing if the user has
// chosen the start of the range with --from. changie's fragments are left to followBatched, which goes by that tool's
// file for each version.
func (w *Workspace) leaveOutMovedElsewhere(
	ctx context.Context, p *plan.Plan, file *edit.File, chosen style.Style, r *changelog.Release,
) ([]note.Note, error) {
	if w.From != "" {
		return nil, nil
	}
	all := file.Sections()
	for _, name := range w.furtherChangelogs() {
		further, err := parseFile(ctx, w.filesAtEnd(p), name)
		if err != nil {
			return nil, err
		}
		all = append(all, further.Sections()...)
	}

	var sections string
	for _, section := range all {
		version := versioning.Tag{Version: section.Version}
		isOtherNewVersion := p.Previous.Before(version) && !version.Is(p.Version)
		if isOtherNewVersion && p.Previous.Releases.Find(version).Exists() {
			sections += section.Body + "\n\n"
		}
	}

	hasWords, hasLink := chosen.Finder(sections, *r), changelog.ListedIn(sections)
	return leaveOut(r, reasonShipped, func(n note.Note) bool {
		return n.BatchedIn != "" && n.Changie == nil && (hasWords(n) || hasLink(n))
	}), nil
}

// takeAddedAfter removes from paths the files that did not exist yet at a release, and returns them. Called for ever
// older releases, it finds when each leftover fragment was added. A release without a commit stands for the time before
// the first release, and takes all the paths.
func (w *Workspace) takeAddedAfter(
	ctx context.Context, release versioning.Baseline, paths map[string]bool,
) map[string]bool {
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

// sectionsAfter returns the changelog's text for the releases that are later than after, up to and including the plan's
// previous release. Those are the releases that may already list a fragment which was added since after.
func sectionsAfter(file *edit.File, after versioning.Tag, p *plan.Plan) string {
	var bodies []string
	for _, section := range file.Sections() {
		version := versioning.Tag{Version: section.Version}
		if after.Before(version) && !p.Previous.Before(version) {
			bodies = append(bodies, section.Body)
		}
	}
	return strings.Join(bodies, "\n\n")
}

// leaveOutRevertedOrExcluded removes from a release the notes of leftover fragments whose changes were reverted
// or excluded before the previous release, and so were never meant to be listed. The fragments at paths were added
// after the release addedAfter. Collecting the notes again from there applies those reverts and exclusions, so a
// fragment that then yields no note is dropped. One that was edited since the previous release counts as new, and
// stays.
func (w *Workspace) leaveOutRevertedOrExcluded(
	ctx context.Context, p *plan.Plan, addedAfter versioning.Baseline, chosen style.Style,
	paths map[string]bool, r *changelog.Release,
) error {
	unedited := map[string]bool{}
	for _, n := range r.Notes {
		if !paths[n.File] {
			continue
		}
		data, err := p.Start.ReadFile(ctx, n.File)
		if err != nil {
			return err
		}
		if _, isSame := w.compareWithDisk(ctx, note.File{Path: n.File, Data: data}); isSame {
			unedited[n.File] = true
		}
	}
	if len(unedited) == 0 {
		return nil
	}

	options := w.collectOptions(addedAfter.Commit, p.Head)
	options.Released = addedAfter.Commits()
	options.Lists = chosen.Lists
	collected, err := collect.Collect(ctx, w.repo, options)
	if err != nil {
		return err
	}

	listed := lists.ByKey(collected.Notes, fileOf)
	leaveOut(r, "reverted or excluded in an earlier release", func(n note.Note) bool {
		return unedited[n.File] && listed[n.File] == nil
	})
	return nil
}
