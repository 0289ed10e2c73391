package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// NewFragment describes a fragment to write.
type NewFragment struct {
	// Name is a pull request's number, or another name. Empty means the branch's.
	Name string
	// Type and Body are a note of the author's own, if any.
	Type, Body string
	// Component and Custom are the values of those names in a changie fragment.
	Component string
	Custom    map[string]string
}

// notInName matches a run of characters that a fragment's name may not have, such as the "/" in "fix/queue".
var notInName = regexp.MustCompile(`[^\w.-]+`)

// Draft returns the text to add to fragment files for the current change: the author's own note, if one is given, and a
// generated note for each schema change that has none yet. It returns nothing if all of that is written already, and
// changes no file.
func (w *Workspace) Draft(ctx context.Context, fragment NewFragment) ([]note.File, error) {
	name, err := w.fragmentName(ctx, fragment.Name)
	if err != nil {
		return nil, err
	}
	if (fragment.Component != "" || len(fragment.Custom) > 0) && !w.Reader.KeepsChangie() {
		return nil, errors.New("--component and --custom are for a repository with .changie.yaml")
	}

	notes, err := w.notesToDraft(ctx, fragment, name)
	if err != nil || len(notes) == 0 {
		return nil, err
	}

	if w.Reader.KeepsChangie() {
		files, toFill, err := changelog.ChangieDrafts(w.Reader, notes, name, changie.Answers{
			Number:    note.NumberOf(name + ".txt"),
			Component: fragment.Component,
			Custom:    fragment.Custom,
			Time:      w.Now,
		})
		w.Warnings = append(w.Warnings, toFill...)
		return files, err
	}

	if len(w.Reader.Sources) == 0 && !w.Reader.KeepsFragments && !changelog.UsesReleasePlease(ctx, w.root) {
		// Without configured sources, keeping fragments turns off the notes from titles and commits.
		w.warn("This is the repository's first fragment, and where fragments are kept, titles and commits are no notes. " +
			"To keep those, list them under changelog.sources.")
	}
	file := note.File{Path: path.Join(w.Reader.FragmentDir(), name+".txt"), Data: []byte(changelog.Draft(notes))}
	return []note.File{file}, nil
}

// notesToDraft lists the notes for a new fragment: the author's own, unless a fragment of that name has it already,
// and one for each schema change that no note covers.
func (w *Workspace) notesToDraft(ctx context.Context, fragment NewFragment, name string) ([]note.Note, error) {
	var notes []note.Note
	if fragment.Type != "" {
		kind, err := w.kindOfType(fragment.Type)
		if err != nil {
			return nil, err
		}
		notes = append(notes, note.Note{Kind: kind, Type: fragment.Type, Text: fragment.Body, Source: note.FromFragment})
	}

	// A fragment is for what comes next, even when HEAD has just been tagged.
	pending, err := w.readPending(ctx, afterTag)
	if err != nil {
		return nil, err
	}
	// The title of a change that is not merged yet stops counting as a note once the change has a fragment.
	written := lists.Reject(pending.Notes, func(n note.Note) bool { return n.Source.IsPlain() && len(n.Numbers) == 0 })

	notes = lists.Reject(notes, func(n note.Note) bool {
		return slices.ContainsFunc(written, func(old note.Note) bool {
			return strings.HasPrefix(path.Base(old.File), name) && old.Type == n.Type && old.Text == n.Text
		})
	})
	return append(notes, entry.Missing(pending.Findings, slices.Concat(written, notes))...), nil
}

// kindOfType returns the kind of note for a type that the user gave for a new fragment, such as "bug" or
// "new-resource". An unknown type is an error, except with changie. There each repository names its own kinds, so the
// kind is guessed from the word, as for a heading: "Fixed" is a bug.
func (w *Workspace) kindOfType(noteType string) (note.Kind, error) {
	if kind, known := w.Reader.KindOf(noteType); known {
		return kind, nil
	}
	if !w.Reader.KeepsChangie() {
		return "", fmt.Errorf("unknown note type %q%s", noteType, text.Suggest(noteType, w.Reader.TypeNames()))
	}
	kind, _ := note.KindOfHeading(noteType)
	return kind, nil
}

// fragmentName returns a new fragment's file name, without its extension: the given name if that is valid or, if none
// is given, one that is made from the current branch's.
func (w *Workspace) fragmentName(ctx context.Context, given string) (string, error) {
	given = strings.TrimSuffix(given, ".txt")
	if given != "" {
		if notInName.MatchString(given) || note.IsHousekeeping(given) {
			return "", fmt.Errorf(
				"%q cannot name a fragment; give a pull request's number, or letters, digits and hyphens", given)
		}
		return given, nil
	}

	branch, err := w.repo.CurrentBranch(ctx)
	if err != nil {
		return "", err
	}
	name := strings.Trim(notInName.ReplaceAllString(branch, "-"), ".-")
	if name == "" || note.IsHousekeeping(name) {
		return "", errors.New("name the fragment: give the pull request's number")
	}

	// A name such as "main" would be used again, and a release only counts fragments with new names.
	if versioning.IsTrunkName(name) {
		name += w.Now.UTC().Format("-20060102-150405")
	}
	return name, nil
}

// AppendTo creates a fragment, or adds to it in its own encoding and line ends. A changie fragment holds one change,
// so one that exists is refused.
func (w *Workspace) AppendTo(ctx context.Context, addition note.File) error {
	if w.root.Has(ctx, addition.Path) && w.Reader.SourceOf(addition.Path) == note.FromChangie {
		return fmt.Errorf("%s already exists", addition.Path)
	}

	file, err := parseFile(ctx, w.root, addition.Path)
	if err != nil {
		return err
	}
	file.Append(string(addition.Data))
	return atomicfile.Write(w.root.Path(addition.Path), file.Bytes())
}
