package pullrequest

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
)

// draft writes notes as Markdown that says where to put them.
type draft func([]note.Note) (string, error)

// within is the draft of as many notes as fit.
func (d draft) within(notes []note.Note, maxBytes int) string {
	const shortened = "\nThis was shortened. `relbot changelog check` prints all of it.\n"
	write := func(count int) (markdown string) {
		if count > 0 {
			markdown, _ = d(notes[:count]) // It has written all of these before.
		}
		return markdown
	}
	if whole := write(len(notes)); len(whole) <= maxBytes {
		return whole
	}
	return write(sort.Search(len(notes), func(i int) bool { return len(write(i+1))+len(shortened) > maxBytes })) + shortened
}

// draftFor picks the form that the repository keeps its notes in. A block in the description serves any that has none.
func (r *run) draftFor(ctx context.Context, reader note.Reader, cfg config.Changelog, pull github.Pull, result changelog.Result) draft {
	var own draft
	_, titleHasType := reader.Conventional(pull.Title, "")
	switch {
	case reader.KeepsChangie():
		own = inChangie(reader, changie.Answers{Number: pull.Number, Time: cmp.Or(pull.Created, r.Now).UTC()})
	case keepsFragments(reader):
		own = inBlocks(text.Code(result.DraftPath))
	case changelog.UsesReleasePlease(ctx, r.sides.after):
		own = inFooters
	default:
		file := r.changelogAtHead(ctx, cfg.Path())
		if pending, has := file.Section(nil); has && (pending.Body != "" || !titleHasType) {
			own = inChangelog(file, cfg, pull.Number)
		} else if titleHasType {
			own = inFooters
		}
	}
	if own != nil {
		if _, err := own(result.Missing); err == nil {
			return own
		}
	}
	return inBlocks("the pull request's description")
}

func keepsFragments(reader note.Reader) bool {
	return reader.Uses(note.FromFragment) && (reader.KeepsFragments || len(reader.Sources) > 0)
}

// changelogAtHead is empty where there is none to read.
func (r *run) changelogAtHead(ctx context.Context, path string) *edit.File {
	raw, _ := r.sides.after.Distrusted().ReadFile(ctx, path)
	if file, err := edit.Parse(raw); err == nil {
		return file
	}
	return &edit.File{}
}

func inBlocks(where string) draft {
	return func(notes []note.Note) (string, error) {
		return "Add this to " + where + ":\n\n" + text.Fenced("text", changelog.Draft(notes)), nil
	}
}

func inFooters(notes []note.Note) (string, error) {
	footers := make([]string, len(notes))
	for i, n := range notes {
		footers[i] = "BREAKING CHANGE: " + n.Text
	}
	return "End the pull request's description with this, and keep it in the message of the merge:\n\n" + text.Fenced("text", strings.Join(footers, "\n")), nil
}

func inChangie(reader note.Reader, answers changie.Answers) draft {
	name := changelog.DraftName(answers.Number)
	return func(notes []note.Note) (string, error) {
		files, toFill, err := changelog.ChangieDrafts(reader, notes, name, answers)
		markdown := "Commit " + text.Count(len(files), "fragment") + ", which `relbot changelog new " + name + "` also writes."
		if len(toFill) > 0 {
			markdown += " Fill in the values that are missing."
		}
		markdown += "\n"
		for _, file := range files {
			markdown += "\n" + text.Code(file.Path) + "\n\n" + text.Fenced("yaml", string(file.Data))
		}
		return markdown, err
	}
}

func inChangelog(file *edit.File, cfg config.Changelog, number int) draft {
	form, err := style.Named(cmp.Or(cfg.Style, style.KeepAChangelog))
	if cfg.Style == "" {
		form = style.Learn(file, form, func(edit.Section) bool { return false })
	}
	return func(notes []note.Note) (string, error) {
		notes = slices.Clone(notes)
		for i := 0; i < len(notes) && number > 0; i++ {
			notes[i].Numbers = []int{number}
		}
		_, entries, sectionErr := form.Section(changelog.Release{Notes: notes, Repository: string(cfg.Repository)})
		return "Add this to the unreleased section of " + text.Code(cfg.Path()) + ". An entry of your own counts only if it is marked as breaking.\n\n" + text.Fenced("markdown", entries), cmp.Or(err, sectionErr)
	}
}
