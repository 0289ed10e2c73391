package workspace

import (
	"slices"
	"strings"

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

// batched lists the files that changie has for versions since the previous release, newest first.
func (w *Workspace) batched(p *plan.Plan) ([]changie.VersionFile, error) {
	if !w.Reader.KeepsChangie() {
		return nil, nil
	}
	files, err := w.Reader.Changie.Versions(w.disk())
	return slices.DeleteFunc(files, func(file changie.VersionFile) bool { return !p.Previous.Before(p.Version.With(file.Version)) }), err
}

// openBatched makes the newest version that has a file, and no tag, the next. It gives the notes that may still raise that.
func (w *Workspace) openBatched(p *plan.Plan, files []changie.VersionFile, chosen style.Style, r changelog.Release) []note.Note {
	if len(files) == 0 || w.To != "" {
		return r.Notes
	}
	newest := p.Version.With(files[0].Version)
	if p.Open(newest, files[0].Path); !isUpcoming(p, newest) {
		return r.Notes
	}
	isBatched := batchedIn(files[0], chosen, r)
	return slices.DeleteFunc(slices.Clone(r.Notes), func(n note.Note) bool { return n.Kind != note.Breaking && isBatched(n) })
}

// batchedIn gives a test of whether a fragment went into a version's file. Until the batch is committed, only the text tells.
func batchedIn(file changie.VersionFile, chosen style.Style, r changelog.Release) func(note.Note) bool {
	isThere := chosen.Finder(string(file.Data), r)
	return func(n note.Note) bool { return n.BatchedIn == file.Path || n.BatchedIn == "" && isThere(n) }
}

// followBatched adds the entries that only the release's own file has, and leaves out those of the other versions, as changie does.
// It gives what it has left out.
func (w *Workspace) followBatched(p *plan.Plan, files []changie.VersionFile, chosen style.Style, r *changelog.Release, untagged UntaggedBatches) (elsewhere []note.Note) {
	for _, file := range files {
		switch version := p.Version.With(file.Version); {
		case version.Is(p.Version) && !w.wantsUnreleased():
			for _, n := range r.OnlyIn(string(file.Data)) {
				// A format may add words of its own to a fragment's.
				words := changelog.BareText(n.Text)
				isKnown := func(known note.Note) bool {
					return known.Changie != nil && strings.Contains(words, changelog.BareText(known.Changie.Body))
				}
				if w.Reader.Changie.HeadsChanges(n.Type, file.Version) && !slices.ContainsFunc(r.Notes, isKnown) {
					n.Source, n.File = note.FromChangie, file.Path
					r.Notes = append(r.Notes, n)
				}
			}
		case w.From == "":
			elsewhere = append(elsewhere, leaveOut(r, file.Path+" lists it", batchedIn(file, chosen, *r))...)
			if isUpcoming(p, version) && version.Before(p.Version) && !version.IsPrerelease() && !w.wantsUnreleased() && untagged == WarnOfUntagged {
				w.warn("%s is batched, but has no tag. If it was never released, delete it and run this again.", file.Path)
			}
		}
	}
	return elsewhere
}
