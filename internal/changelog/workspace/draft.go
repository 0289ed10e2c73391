package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/draft"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// NewNote describes the notes to write for the current change.
type NewNote struct {
	// Name is a pull request's number, or another name for a fragment. Empty means the branch's.
	Name string
	// Type and Body are a note of the author's own, if any.
	Type, Body string
	// Component and Custom are the values of those names in a fragment of changie's or of chloggen's.
	Component string
	Custom    map[string]string
}

// Addition is text to add to one of the repository's files.
type Addition struct {
	note.File
	// IsMarker says that the file is no note, but keeps the repository's other notes counting.
	IsMarker bool
	// edited, unless nil, is the whole file with the text in its place. Otherwise the text goes at the end.
	edited *edit.File
}

// notInName matches a run of characters that a fragment's name may not have, such as the "/" in "fix/queue".
var notInName = lazyregexp.New(`[^\w.-]+`)

// Drafter returns a draft.Drafter for this repository, which writes a change's missing notes for its author to paste.
// pending is what was collected for the unreleased changes. It knows better than the setup whether fragments are still
// in use, since a folder of them may have been given up. number is the change's pull request, or 0.
func (w *Workspace) Drafter(ctx context.Context, pending Pending, number int) (draft.Drafter, error) {
	setup := w.Setup
	setup.Reader.KeepsFragments = pending.keepsFragments
	old, err := w.changelogOnDisk(ctx)
	return draft.Drafter{
		Setup:   setup,
		Config:  w.cfg.Changelog,
		File:    old.File,
		Number:  number,
		Time:    w.Now,
		IsTaken: func(path string) bool { return w.root.Has(ctx, path) },
	}, err
}

// Draft returns the text to add for the current change: the author's own note, if one is given, and a generated note for
// each schema change that has none yet. They go under Unreleased where the repository writes its notes there, and
// otherwise into fragments. It returns nothing if all of that is written already, and changes no file.
func (w *Workspace) Draft(ctx context.Context, wanted NewNote) ([]Addition, error) {
	name, err := w.fragmentName(ctx, wanted.Name)
	if err != nil {
		return nil, err
	}
	if len(wanted.Custom) > 0 && !w.Reader.KeepsChangie() {
		return nil, errors.New("--custom is for a repository with .changie.yaml")
	}
	if wanted.Component != "" && !w.Reader.KeepsChangie() && w.Reader.Chloggen == nil {
		return nil, errors.New("--component is for a repository with .changie.yaml or .chloggen")
	}

	// A note is for what comes next, even when HEAD has just been tagged.
	pending, err := w.readPending(ctx, afterTag)
	if err != nil {
		return nil, err
	}
	notes, err := w.notesToDraft(wanted, name, pending)
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	drafter, err := w.Drafter(ctx, pending, note.NumberInName(name))
	if err != nil {
		return nil, err
	}

	// Only a fragment can say that a change needs no entry. Whoever has named a folder for fragments wants them.
	needsFragment := notes[0].Kind == note.None || w.cfg.Changelog.Fragments != ""
	if drafter.Place() == draft.InChangelog && !needsFragment {
		return w.draftUnderUnreleased(drafter, notes)
	}
	answers := note.Answers{Name: name, Component: wanted.Component, Custom: wanted.Custom, Time: w.Now, IsTaken: drafter.IsTaken}
	return w.draftFragments(ctx, drafter, notes, answers)
}

// notesToDraft lists the notes for a new fragment: the author's own, unless a fragment of that name has it already,
// and one for each schema change that no note covers.
func (w *Workspace) notesToDraft(wanted NewNote, name string, pending Pending) ([]note.Note, error) {
	// A plain source is a pull request's title or a commit's subject. One without a pull request's number is taken for
	// that of the current, unmerged change. The new fragment will replace it as a note, so it must not count as
	// covering anything.
	isUnmergedTitle := func(n note.Note) bool { return n.Source.IsPlain() && len(n.Numbers) == 0 }
	written := lists.Reject(pending.Notes, isUnmergedTitle)

	var notes []note.Note
	if wanted.Type != "" {
		kind, err := w.Reader.KindToDraft(wanted.Type)
		if err != nil {
			return nil, err
		}
		own := note.New(kind, note.FromFragment, wanted.Body)
		own.Type = wanted.Type
		isWritten := func(old note.Note) bool {
			hasName := strings.HasPrefix(path.Base(old.File), name)
			// Consumed fragments, such as changie's, have only their tool's types. A note that was drafted as Security
			// may have been saved as Bug, so their kind is not compared.
			mayHaveKind := old.Kind == kind || old.Consumed
			// A fragment may put a component ("agent: ") or a mark ("**Breaking:** ") before the text.
			hasPrefixedText := strings.HasSuffix(old.Text, ": "+own.Text) || strings.HasSuffix(old.Text, "** "+own.Text)
			return hasName && mayHaveKind && (old.Text == own.Text || hasPrefixedText)
		}
		if !slices.ContainsFunc(written, isWritten) {
			notes = append(notes, own)
		}
	}
	generated := entry.Missing(pending.Findings, slices.Concat(written, notes))
	return append(notes, generated...), nil
}

// draftUnderUnreleased returns the entries to add under the changelog's Unreleased heading, unless it has them.
func (w *Workspace) draftUnderUnreleased(drafter draft.Drafter, notes []note.Note) ([]Addition, error) {
	form, unreleased, err := drafter.Unreleased(notes)
	if err != nil {
		return nil, err
	}
	unreleased.Repository = w.repository
	edited := drafter.File.Clone()
	entries, err := form.AddUnreleased(edited, unreleased)
	if err != nil || edited.Text() == drafter.File.Text() {
		return nil, err
	}
	return []Addition{{File: note.File{Path: string(w.Changelog), Data: []byte(entries)}, edited: edited}}, nil
}

// besideTitlesText is what the marker of a folder of fragments tells someone who opens it.
const besideTitlesText = "While this file is here, relbot also takes notes from pull requests and commits.\n" +
	"Delete it once every change that needs a note has a fragment.\n"

// draftFragments returns the new fragments for some notes, and warns of what their author still has to fill in. A
// repository's first fragment would stop its titles and commits from counting as notes. So it comes with the marker
// file .beside-titles, which keeps them counting, unless the config or release-please already decides the sources.
func (w *Workspace) draftFragments(
	ctx context.Context, drafter draft.Drafter, notes []note.Note, answers note.Answers,
) ([]Addition, error) {
	form := w.Reader.OwnForm()
	files, toFill, err := form.Draft(notes, answers)
	if err != nil {
		return nil, err
	}
	if unread := slices.IndexFunc(files, func(file note.File) bool { return !form.Holds(file.Path) }); unread >= 0 {
		return nil, fmt.Errorf("%s would not be read as a fragment; give another name", files[unread].Path)
	}
	w.Warnings = append(w.Warnings, toFill...)
	additions := lists.Map(files, func(file note.File) Addition { return Addition{File: file} })

	marker := path.Join(form.Dir, changelog.BesideTitles)
	choosesSources := len(w.Reader.Sources) > 0 || w.ReleasePlease != nil
	isFirstFragment := !drafter.Setup.AsksForFragments() // A repository that already keeps fragments asks for them.
	if isFirstFragment && !choosesSources && !w.root.Has(ctx, marker) {
		additions = append(additions, Addition{File: note.File{Path: marker, Data: []byte(besideTitlesText)}, IsMarker: true})
	}
	return additions, nil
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

// Add writes a drafted note to disk. If the addition has the whole edited file, as for an entry under Unreleased, that
// is saved. Otherwise its text is appended to the file, which is created if need be, and keeps its encoding and line
// ends.
func (w *Workspace) Add(ctx context.Context, addition Addition) (err error) {
	file := addition.edited
	if file == nil {
		file, err = parseFile(ctx, w.root, addition.Path)
		if err != nil {
			return err
		}
		file.Append(string(addition.Data))
	}
	return atomicfile.Write(w.root.Path(addition.Path), file.Bytes())
}
