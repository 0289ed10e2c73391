// Package draft writes missing release notes in the form that a repository keeps its notes in, so that an author who
// follows the advice changes nothing about the other entries.
package draft

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/config"
)

// Drafter drafts the notes of one change.
type Drafter struct {
	Setup  changelog.Setup
	Config config.Changelog
	// File is the changelog, whose style new entries follow.
	File *edit.File
	// Number, Title and Author are the pull request's, as far as they are known.
	Number        int
	Title, Author string
	Time          time.Time
	// IsTaken, unless nil, reports whether a file exists already.
	IsTaken func(path string) bool
}

// Place is where a repository has its authors write a note.
type Place int

// The places.
const (
	InDescription Place = iota
	InFragments
	InFooters
	InChangelog
)

// Place says where the author should write a missing note: in a fragment, in a commit message's footer, under the
// changelog's Unreleased heading, or else in the pull request's description. It goes by what the repository already
// does, and by whether the change's title is a Conventional Commit.
func (d Drafter) Place() Place {
	unreleased, hasUnreleased := d.File.Section(nil)
	// A changelog with a file for each version has no file to add unreleased entries to.
	hasUnreleased = hasUnreleased && !d.Setup.Changelog.IsSeries()
	_, isConventional := d.Setup.Reader.Conventional(d.Title, "")

	switch {
	case d.Setup.AsksForFragments():
		return InFragments
	case d.Setup.ReleasePlease != nil:
		return InFooters // That tool takes its notes from commit messages.
	case hasUnreleased && (unreleased.Body != "" || !isConventional):
		// An Unreleased section with entries shows that people edit the changelog by hand. An empty one is weaker
		// evidence than a Conventional Commit title, such as "fix: …".
		return InChangelog
	case isConventional:
		return InFooters
	default:
		return InDescription
	}
}

// Draft writes missing notes for their author to paste, in the form that the repository uses: fragments, changelog
// entries or commit footers. Where that form cannot express them, as where no type of fragment means a break, they
// become release-note blocks for the pull request's description, which always count.
func (d Drafter) Draft(notes []note.Note) changelog.Draft {
	switch d.Place() {
	case InFragments:
		if drafted, err := d.asFragments(notes); err == nil {
			return drafted
		}
	case InChangelog:
		if drafted, err := d.asEntries(notes); err == nil {
			return drafted
		}
	case InFooters:
		return asFooters(notes)
	}
	return changelog.Draft{
		Advice:   d.addThisTo("the pull request's description"),
		Parts:    []changelog.DraftPart{{Text: d.Setup.Reader.AsBlocks(notes)}},
		Language: "text",
	}
}

// Name is what to call the change's fragment: "12" for #12. If the number is not known, it is a placeholder for the
// author to replace.
func (d Drafter) Name() string {
	if d.Number > 0 {
		return strconv.Itoa(d.Number)
	}
	return "NUMBER"
}

// asFragments drafts notes as fragments in the repository's own form, with a sentence that tells the author what to do
// with them. Where one file takes many notes, as with go-changelog, the advice is to add to that file. Otherwise it is
// to commit a file for each note.
func (d Drafter) asFragments(notes []note.Note) (changelog.Draft, error) {
	form := d.Setup.Reader.OwnForm()
	files, toFill, err := form.Draft(notes, note.Answers{Name: d.Name(), Author: d.Author, Time: d.Time, IsTaken: d.IsTaken})
	if err != nil {
		return changelog.Draft{}, err
	}

	drafted := changelog.Draft{Language: form.Language, ShowsPaths: !form.TakesMany}
	for _, file := range files {
		drafted.Parts = append(drafted.Parts, changelog.DraftPart{Path: file.Path, Text: string(file.Data)})
	}
	if form.TakesMany {
		drafted.Advice = d.addThisTo(text.AsCode(files[0].Path))
		return drafted, nil
	}

	command := text.AsCode("relbot changelog new " + d.Name())
	drafted.Advice = text.Richf("Commit %s, which %s also writes.", text.Count(len(files), "fragment"), command)
	if len(toFill) > 0 {
		drafted.Advice += " Fill in the values that are missing."
	}
	return drafted, nil
}

// addThisTo returns the sentence that says where to paste a draft. Without a pull request's number, the reader is taken
// to have relbot at hand, and is also offered the command that writes the notes.
func (d Drafter) addThisTo(place text.Rich) text.Rich {
	if d.Number > 0 {
		return text.Richf("Add this to %s:", place)
	}
	return text.Richf("Add this to %s, or run: `relbot changelog new`", place)
}

// asFooters drafts notes as "BREAKING CHANGE:" footers, for a repository that takes its notes from Conventional Commits.
func asFooters(notes []note.Note) changelog.Draft {
	footers := lists.Map(notes, func(n note.Note) string { return "BREAKING CHANGE: " + n.Text + "\n" })
	return changelog.Draft{
		Advice:   "End the pull request's description with this, and keep it in the message of the merge:",
		Parts:    []changelog.DraftPart{{Text: strings.Join(footers, "")}},
		Language: "text",
	}
}

// asEntries drafts notes as entries for the changelog's Unreleased section.
func (d Drafter) asEntries(notes []note.Note) (changelog.Draft, error) {
	form, unreleased, err := d.Unreleased(notes)
	if err != nil {
		return changelog.Draft{}, err
	}
	_, entries, err := form.Section(unreleased) // The changelog has the heading already.

	file := string(d.Setup.Changelog)
	advice := text.Richf("Add this to the unreleased section of %s", text.AsCode(file))
	// Without a pull request's number, the reader is taken to be at a terminal, with relbot at hand.
	if d.Number == 0 {
		advice += text.Marked(", as `relbot changelog new` does")
	}
	return changelog.Draft{
		Advice:   advice + ". An entry of your own counts only if it is marked as breaking.",
		Parts:    []changelog.DraftPart{{Path: file, Text: entries}},
		Language: "markdown",
	}, err
}

// Unreleased returns notes as unreleased changes that link the pull request, along with the style to write them in: the
// configured one, or else that of the changelog's sections.
func (d Drafter) Unreleased(notes []note.Note) (style.Style, changelog.Release, error) {
	form, err := style.Named(cmp.Or(d.Config.Style, style.KeepAChangelog))
	if err != nil {
		return style.Style{}, changelog.Release{}, err
	}
	if d.Config.Style == "" {
		// Learn passes over the drafts of a release that is being written, and here there is none.
		isDraft := func(edit.Section) bool { return false }
		form = style.Learn(d.File, form, isDraft)
	}

	notes = slices.Clone(notes)
	if d.Number > 0 {
		for i := range notes {
			notes[i].Numbers = []int{d.Number}
		}
	}
	return form, changelog.Release{Notes: notes, Repository: string(d.Config.Repository)}, nil
}
