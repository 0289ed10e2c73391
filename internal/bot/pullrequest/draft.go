package pullrequest

import (
	"cmp"
	"context"
	"sort"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/draft"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// drafterFor returns the drafter that writes a pull request's missing notes, for its author to paste, in the form that
// the repository keeps its notes in. It gives the drafter the changelog, whose style new entries follow, unless the
// repository asks for fragments or has a series of changelog files.
func (r *run) drafterFor(ctx context.Context, setup changelog.Setup, pull github.Pull) draft.Drafter {
	drafter := draft.Drafter{
		Setup:   setup,
		Config:  r.cfg.Changelog,
		File:    &edit.File{},
		Number:  pull.Number,
		Title:   pull.Title,
		Author:  pull.Author,
		Time:    cmp.Or(pull.Created, r.Now).UTC(),
		IsTaken: func(path string) bool { return r.sides.after.Has(ctx, path) },
	}
	if setup.Changelog.IsSeries() || setup.AsksForFragments() {
		return drafter
	}

	// A changelog that cannot be read only leaves the drafts without its style.
	// So does a symbolic link, which a pull request could point anywhere.
	if file, _ := changelog.Read(ctx, r.sides.after.Distrusted(), setup.Changelog); file != nil {
		drafter.File = file
	}
	return drafter
}

// draftWithin writes missing release notes as Markdown for the pull request comment, within maxBytes. If they do not all
// fit, it finds by binary search how many of the first ones do, and adds a line that says so.
func draftWithin(drafter draft.Drafter, notes []note.Note, maxBytes int) string {
	writeFirst := func(count int) string {
		if count == 0 {
			return ""
		}
		return drafter.Draft(notes[:count]).Markdown()
	}
	if whole := writeFirst(len(notes)); len(whole) <= maxBytes {
		return whole
	}

	const shortened = "\nThis was shortened. `relbot changelog check` prints all of it.\n"
	fitting := sort.Search(len(notes), func(count int) bool {
		oneMore := writeFirst(count + 1)
		return len(oneMore)+len(shortened) > maxBytes
	})
	return writeFirst(fitting) + shortened
}
