package workspace

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// UntaggedBatches says what to do about a lower version that changie has a file for, and that was never tagged.
type UntaggedBatches int

const (
	// WarnOfUntagged asks the user to delete the file if the version was never released.
	WarnOfUntagged UntaggedBatches = iota
	// ExpectUntagged is for a release that relbot prepares, which can take the place of one that it prepared earlier.
	ExpectUntagged
)

// batchedSincePrevious lists the files that changie has for versions after the previous release, newest first.
// They come from a "changie batch" that was run ahead of the tag.
func (w *Workspace) batchedSincePrevious(p *plan.Plan) ([]changie.VersionFile, error) {
	if !w.Reader.KeepsChangie() {
		return nil, nil
	}
	files, err := w.Reader.Changie.Versions(w.disk())
	if err != nil {
		return nil, err
	}
	return lists.Filter(files, func(file changie.VersionFile) bool {
		return p.Previous.Before(p.Version.With(file.Version))
	}), nil
}

// adoptBatchedVersion raises the plan's version to the newest one that changie has a file for, if that has no tag yet:
// whoever ran "changie batch" has chosen the next version. It returns the notes that may still raise the version
// further, which are the breaking ones and those that are not in that file. It changes nothing if the user has named
// the end of the range (w.To).
func (w *Workspace) adoptBatchedVersion(
	p *plan.Plan, batched []changie.VersionFile, chosen style.Style, r changelog.Release,
) []note.Note {
	if len(batched) == 0 || w.To != "" {
		return r.Notes
	}

	newest := batched[0]
	version := p.Version.With(newest.Version)
	p.Open(version, newest.Path)
	if !isUpcoming(p, version) {
		return r.Notes
	}

	isBatched := batchedIn(newest, chosen, r)
	return lists.Filter(r.Notes, func(n note.Note) bool { return n.Kind == note.Breaking || !isBatched(n) })
}

// batchedIn returns a function that reports whether a note's changie fragment was batched into the given version file.
// If the batch is committed, the note's BatchedIn names the file, from git's history. Otherwise the file is searched
// for the note's text.
func batchedIn(file changie.VersionFile, chosen style.Style, r changelog.Release) func(note.Note) bool {
	isInText := chosen.Finder(string(file.Data), r)
	return func(n note.Note) bool {
		return n.BatchedIn == file.Path || (n.BatchedIn == "" && isInText(n))
	}
}

// followBatched makes a release agree with the version files that changie has batched since the previous release. From
// the release's own file, it adds the entries that no note covers. The notes in any other version's file are left out,
// as changie would, unless the user has named the start of the range (w.From). It returns the notes that it left out,
// and can warn of a lower version that was batched but never tagged.
func (w *Workspace) followBatched(
	p *plan.Plan, batched []changie.VersionFile, chosen style.Style, r *changelog.Release, untagged UntaggedBatches,
) (leftOut []note.Note) {
	for _, file := range batched {
		version := p.Version.With(file.Version)
		if version.Is(p.Version) && !w.wantsUnreleased() {
			w.addNotesOnlyIn(file, r)
			continue
		}
		if w.From != "" {
			continue
		}

		leftOut = append(leftOut, leaveOut(r, file.Path+" lists it", batchedIn(file, chosen, *r))...)

		wasSkipped := isUpcoming(p, version) && version.Before(p.Version) && !version.IsPrerelease()
		if wasSkipped && !w.wantsUnreleased() && untagged == WarnOfUntagged {
			w.warn("%s is batched, but has no tag. If it was never released, delete it and run this again.", file.Path)
		}
	}
	return leftOut
}

// addNotesOnlyIn adds to a release the entries of its changie version file that none of its notes stands for, such
// as those that someone typed into the file. Lists in the file's header and footer are not entries.
func (w *Workspace) addNotesOnlyIn(file changie.VersionFile, r *changelog.Release) {
	for _, entry := range r.OnlyIn(string(file.Data)) {
		// A format may add words of its own to a fragment's.
		words := changelog.BareText(entry.Text)
		isItsFragment := func(n note.Note) bool {
			return n.Changie != nil && strings.Contains(words, changelog.BareText(n.Changie.Body))
		}
		if w.Reader.Changie.HeadsChanges(entry.Type, file.Version) && !slices.ContainsFunc(r.Notes, isItsFragment) {
			entry.Source = note.FromChangie
			entry.File = file.Path
			r.Notes = append(r.Notes, entry)
		}
	}
}
