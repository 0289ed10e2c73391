package pullrequest

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
)

// draftWriter writes missing release notes as Markdown for the comment: the text to paste, and where to put it.
type draftWriter func([]note.Note) (string, error)

// writeWithin formats the missing release notes as Markdown for the pull request comment, within maxBytes. If they do
// not all fit, it finds by binary search how many of the first ones do, and adds a line that says so.
func (write draftWriter) writeWithin(notes []note.Note, maxBytes int) string {
	writeFirst := func(count int) string {
		if count == 0 {
			return ""
		}
		markdown, _ := write(notes[:count]) // draftWriterFor has checked that writing these notes does not fail.
		return markdown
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

// draftWriterFor chooses how the pull request comment presents the missing release notes, as text for the author to
// paste. It prefers the format that the repository already keeps its notes in. If there is none, or it cannot express
// these notes, it falls back to release-note blocks for the pull request's description.
func (r *run) draftWriterFor(
	ctx context.Context, reader note.Reader, cfg config.Changelog, pull github.Pull, result changelog.Result,
) draftWriter {
	if own := r.repositoryDraftWriter(ctx, reader, cfg, pull, result.DraftPath); own != nil {
		if _, err := own(result.Missing); err == nil {
			return own
		}
	}
	return blocksDraft("the pull request's description")
}

// repositoryDraftWriter returns a function that formats missing release notes in the way that the repository keeps its
// notes: as changie's fragments, as a fragment at fragmentPath, as Conventional Commit footers, or as entries in the
// changelog itself. It returns nil if the repository shows no sign of any of these.
func (r *run) repositoryDraftWriter(
	ctx context.Context, reader note.Reader, cfg config.Changelog, pull github.Pull, fragmentPath string,
) draftWriter {
	switch {
	case reader.KeepsChangie():
		return changieDraft(reader, changie.Answers{Number: pull.Number, Time: cmp.Or(pull.Created, r.Now).UTC()})
	case keepsFragments(reader):
		return blocksDraft(text.Code(fragmentPath))
	case changelog.UsesReleasePlease(ctx, r.sides.after):
		return footersDraft
	}

	// An Unreleased section with entries shows that people edit the changelog by hand. An empty one is weaker evidence
	// than a Conventional Commit title, such as "fix: …".
	file := r.changelogAtHead(ctx, cfg.Path())
	unreleased, hasUnreleased := file.Section(nil) // A nil version stands for Unreleased.
	_, titleIsConventional := reader.Conventional(pull.Title, "")
	if hasUnreleased && (unreleased.Body != "" || !titleIsConventional) {
		return changelogDraft(file, cfg, pull.Number)
	}
	if titleIsConventional {
		return footersDraft
	}
	return nil
}

// keepsFragments reports whether the repository keeps its release notes in fragment files, so that an author should be
// told to add one. Fragments have to be an enabled source of notes. As they are enabled by default, there must also be
// evidence: fragments were found, or the config lists its sources explicitly.
func keepsFragments(reader note.Reader) bool {
	return reader.Uses(note.FromFragment) && (reader.KeepsFragments || len(reader.Sources) > 0)
}

// changelogAtHead parses the pull request's version of the changelog, so that suggested notes can follow its style. It
// returns an empty file if there is no changelog, if it cannot be parsed, or if it is a symbolic link, which a pull
// request could point anywhere.
func (r *run) changelogAtHead(ctx context.Context, path string) *edit.File {
	raw, _ := r.sides.after.Distrusted().ReadFile(ctx, path)
	file, err := edit.Parse(raw)
	if err != nil {
		return &edit.File{}
	}
	return file
}

// blocksDraft returns a function that formats missing notes as go-changelog's "release-note" code blocks, with an
// instruction to paste them. where names the place to paste them, in Markdown.
func blocksDraft(where string) draftWriter {
	return func(notes []note.Note) (string, error) {
		return "Add this to " + where + ":\n\n" + text.Fenced("text", changelog.Draft(notes)), nil
	}
}

// footersDraft formats missing notes as "BREAKING CHANGE:" footers, with an instruction to paste them, for a repository
// that takes its release notes from Conventional Commits.
func footersDraft(notes []note.Note) (string, error) {
	footers := lists.Map(notes, func(n note.Note) string { return "BREAKING CHANGE: " + n.Text })
	return "End the pull request's description with this, and keep it in the message of the merge:\n\n" +
		text.Fenced("text", strings.Join(footers, "\n")), nil
}

// changieDraft returns a function that formats missing notes as changie fragment files, each shown with its path, for
// the pull request's author to commit. answers holds the values that "changie new" would prompt for and that the pull
// request supplies, such as its number.
func changieDraft(reader note.Reader, answers changie.Answers) draftWriter {
	name := changelog.DraftName(answers.Number)
	return func(notes []note.Note) (string, error) {
		files, toFill, err := changelog.ChangieDrafts(reader, notes, name, answers)
		if err != nil {
			return "", err
		}

		markdown := "Commit " + text.Count(len(files), "fragment") +
			", which `relbot changelog new " + name + "` also writes."
		if len(toFill) > 0 {
			markdown += " Fill in the values that are missing."
		}
		markdown += "\n"
		for _, file := range files {
			markdown += "\n" + text.Code(file.Path) + "\n\n" + text.Fenced("yaml", string(file.Data))
		}
		return markdown, nil
	}
}

// changelogDraft returns a function that formats missing notes as entries to paste into the changelog's Unreleased
// section. They are in the configured style, or else in the style of the file's existing sections. Each refers to the
// pull request's number, unless that is 0.
func changelogDraft(file *edit.File, cfg config.Changelog, number int) draftWriter {
	form, styleErr := style.Named(cmp.Or(cfg.Style, style.KeepAChangelog))
	if cfg.Style == "" {
		skipNoSection := func(edit.Section) bool { return false }
		form = style.Learn(file, form, skipNoSection)
	}

	return func(notes []note.Note) (string, error) {
		if styleErr != nil {
			return "", styleErr
		}
		notes = slices.Clone(notes)
		if number > 0 {
			for i := range notes {
				notes[i].Numbers = []int{number}
			}
		}
		_, entries, err := form.Section(changelog.Release{Notes: notes, Repository: string(cfg.Repository)})
		if err != nil {
			return "", err
		}
		return "Add this to the unreleased section of " + text.Code(cfg.Path()) +
			". An entry of your own counts only if it is marked as breaking.\n\n" + text.Fenced("markdown", entries), nil
	}
}
