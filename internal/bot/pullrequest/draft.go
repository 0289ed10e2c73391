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

// writeWithin writes the draft of as many notes as fit in maxBytes, and says so if those are not all.
func (write draftWriter) writeWithin(notes []note.Note, maxBytes int) string {
	writeFirst := func(count int) string {
		if count == 0 {
			return ""
		}
		markdown, _ := write(notes[:count]) // This writer was chosen because it can write all of them.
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

// draftWriterFor picks the form in which to draft the notes that a check found missing. That is the repository's
// own form, if it has one that can hold them, and otherwise release-note blocks in the pull request's description.
func (r *run) draftWriterFor(
	ctx context.Context, reader note.Reader, cfg config.Changelog, pull github.Pull, result changelog.Result,
) draftWriter {
	if own := r.ownDraftWriter(ctx, reader, cfg, pull, result.DraftPath); own != nil {
		if _, err := own(result.Missing); err == nil {
			return own
		}
	}
	return blocksDraft("the pull request's description")
}

// ownDraftWriter drafts notes in the form that the repository keeps them in: changie's fragments, other fragments,
// footers of Conventional Commits, or entries in the changelog itself. It is nil if the repository shows no such form.
func (r *run) ownDraftWriter(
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

	// Entries under Unreleased show that people write there. If it has none, a title such as "fix: …" says more.
	file := r.changelogAtHead(ctx, cfg.Path())
	unreleased, hasUnreleased := file.Section(nil)
	_, titleIsConventional := reader.Conventional(pull.Title, "")
	if hasUnreleased && (unreleased.Body != "" || !titleIsConventional) {
		return changelogDraft(file, cfg, pull.Number)
	}
	if titleIsConventional {
		return footersDraft
	}
	return nil
}

// keepsFragments reports whether the repository keeps its notes in fragment
// files: it is seen to keep some, or its config names them among the changelog's sources.
func keepsFragments(reader note.Reader) bool {
	return reader.Uses(note.FromFragment) && (reader.KeepsFragments || len(reader.Sources) > 0)
}

// changelogAtHead is the changelog as the pull request leaves it. It is an empty file
// if there is none, if it cannot be parsed, or if it is a symbolic link, which is not followed.
func (r *run) changelogAtHead(ctx context.Context, path string) *edit.File {
	raw, _ := r.sides.after.Distrusted().ReadFile(ctx, path)
	file, err := edit.Parse(raw)
	if err != nil {
		return &edit.File{}
	}
	return file
}

// blocksDraft drafts notes as release-note blocks. where names, in Markdown, the place to paste them.
func blocksDraft(where string) draftWriter {
	return func(notes []note.Note) (string, error) {
		return "Add this to " + where + ":\n\n" + text.Fenced("text", changelog.Draft(notes)), nil
	}
}

// footersDraft drafts notes as the BREAKING CHANGE footers of a Conventional Commit.
func footersDraft(notes []note.Note) (string, error) {
	footers := lists.Map(notes, func(n note.Note) string { return "BREAKING CHANGE: " + n.Text })
	return "End the pull request's description with this, and keep it in the message of the merge:\n\n" +
		text.Fenced("text", strings.Join(footers, "\n")), nil
}

// changieDraft drafts notes as changie's fragment files, each shown with its path.
// answers fills in what changie would ask for, as far as the pull request tells.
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

// changelogDraft drafts notes as entries for the changelog's unreleased section, in the configured
// style or else in the one that the file has. They refer to the pull request by its number, unless that is 0.
func changelogDraft(file *edit.File, cfg config.Changelog, number int) draftWriter {
	form, styleErr := style.Named(cmp.Or(cfg.Style, style.KeepAChangelog))
	if cfg.Style == "" {
		noSectionIsDraft := func(edit.Section) bool { return false }
		form = style.Learn(file, form, noSectionIsDraft)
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
