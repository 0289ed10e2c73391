package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/changie"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// NewFragment describes a fragment to write.
type NewFragment struct {
	// Name is a pull request's number, or another name. Empty means the branch's.
	Name string
	// Type and Body are a note of the author's own, if any.
	Type, Body string
	// Component and Custom are changie's.
	Component string
	Custom    map[string]string
}

var notInName = regexp.MustCompile(`[^\w.-]+`)

// Draft is the text to add to fragment files: the author's note, and one for each schema change that has none.
func (w *Workspace) Draft(ctx context.Context, f NewFragment) ([]note.File, error) {
	name, err := w.fragmentName(ctx, f.Name)
	if err != nil {
		return nil, err
	}
	if (f.Component != "" || len(f.Custom) > 0) && !w.Reader.KeepsChangie() {
		return nil, errors.New("--component and --custom are for a repository with .changie.yaml")
	}
	var notes []note.Note
	if f.Type != "" {
		kind, known := w.Reader.KindOf(f.Type)
		if !known && !w.Reader.KeepsChangie() {
			return nil, fmt.Errorf("unknown note type %q%s", f.Type, text.Suggest(f.Type, w.Reader.TypeNames()))
		} else if !known {
			kind, _ = note.KindOfHeading(f.Type)
		}
		notes = append(notes, note.Note{Kind: kind, Type: f.Type, Text: f.Body, Source: note.FromFragment})
	}
	// A fragment is for what comes next, even when HEAD has just been tagged.
	pending, err := w.pending(ctx, true)
	if err != nil {
		return nil, err
	}
	// A title stops counting once its change has a fragment.
	written := slices.DeleteFunc(pending.Notes, func(n note.Note) bool { return n.Source.IsPlain() && len(n.Numbers) == 0 })
	notes = slices.DeleteFunc(notes, func(n note.Note) bool {
		return slices.ContainsFunc(written, func(old note.Note) bool {
			return strings.HasPrefix(path.Base(old.File), name) && old.Type == n.Type && old.Text == n.Text
		})
	})
	if notes = append(notes, changelog.SchemaNotes(pending.Findings, append(written, notes...))...); len(notes) == 0 {
		return nil, nil
	}
	if w.Reader.KeepsChangie() {
		files, toFill, err := changelog.ChangieDrafts(w.Reader, notes, name, changie.Answers{Number: note.NumberOf(name + ".txt"), Component: f.Component, Custom: f.Custom, Time: w.Now})
		w.Warnings = append(w.Warnings, toFill...)
		return files, err
	}
	if len(w.Reader.Sources) == 0 && !w.Reader.KeepsFragments && !changelog.UsesReleasePlease(ctx, w.root) {
		w.warn("This is the repository's first fragment, and where fragments are kept, titles and commits are no notes. To keep those, list them under changelog.sources.")
	}
	return []note.File{{Path: path.Join(w.Reader.FragmentDir(), name+".txt"), Data: []byte(changelog.Draft(notes))}}, nil
}

func (w *Workspace) fragmentName(ctx context.Context, given string) (string, error) {
	if given = strings.TrimSuffix(given, ".txt"); given != "" {
		if notInName.MatchString(given) || note.IsHousekeeping(given) {
			return "", fmt.Errorf("%q cannot name a fragment; give a pull request's number, or letters, digits and hyphens", given)
		}
		return given, nil
	}
	branch, err := w.repo.CurrentBranch(ctx)
	name := strings.Trim(notInName.ReplaceAllString(branch, "-"), ".-")
	if name == "" || note.IsHousekeeping(name) {
		return "", cmp.Or(err, errors.New("name the fragment: give the pull request's number"))
	}
	// Such a name comes round again, and a release counts only new names.
	if versioning.IsTrunkName(name) {
		name += w.Now.UTC().Format("-20060102-150405")
	}
	return name, nil
}

// AppendTo creates a fragment or adds to it, in its own encoding and line ends.
func (w *Workspace) AppendTo(ctx context.Context, addition note.File) error {
	if w.root.Has(ctx, addition.Path) && w.Reader.SourceOf(addition.Path) == note.FromChangie {
		return fmt.Errorf("%s already exists", addition.Path)
	}
	file, err := parse(ctx, w.root, addition.Path)
	if err != nil {
		return err
	}
	file.Append(string(addition.Data))
	return atomicfile.Write(w.root.Path(addition.Path), file.Bytes())
}
