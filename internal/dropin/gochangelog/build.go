// Package gochangelog renders fragments with the templates of hashicorp/go-changelog's changelog-build.
package gochangelog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Note is a note as go-changelog's templates know it.
type Note struct {
	Type, Body string
	// Issue is the fragment's name without ".txt". Hash and Date are those of the last commit to it.
	Issue, Hash string
	Date        time.Time
}

// Entries reads the notes of the files in dir whose names are in the commit to and not in
// from, which may be empty. dir is a path from the repository's root.
func Entries(ctx context.Context, repo git.Repo, from, to, dir string) (notes []Note, warnings []string, err error) {
	entries, err := addedFiles(ctx, repo, from, to, dir)
	if err != nil {
		return nil, nil, err
	}
	blobs, err := repo.ReadBlobs(ctx, entries, note.MaxFileBytes)
	if err != nil {
		return nil, nil, err
	}
	changes, err := repo.FileChanges(ctx, from, to, dir)
	if err != nil {
		return nil, nil, err
	}
	last := map[string]git.FileChange{}
	for _, change := range slices.Backward(changes) {
		last[change.Path] = change
	}
	for i, entry := range entries {
		data, err := source.Decode(blobs[i])
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", entry.Path, err)
		}
		blocks, stray := note.Blocks(string(data))
		if len(blocks) == 0 {
			warnings = append(warnings, entry.Path+" has no release-note block.")
		} else if len(stray) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s:%d: text outside a release-note block is left out.", entry.Path, stray[0]))
		}
		for _, block := range blocks {
			notes = append(notes, Note{
				Type: block.Type, Body: block.Body, Issue: strings.TrimSuffix(path.Base(entry.Path), ".txt"),
				Hash: last[entry.Path].Commit, Date: last[entry.Path].Authored,
			})
		}
	}
	return sorted(notes), warnings, nil
}

func addedFiles(ctx context.Context, repo git.Repo, from, to, dir string) ([]git.Entry, error) {
	entries, err := repo.Files(ctx, to, dir)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("this release has no folder %s", dir)
	}
	old := map[string]bool{}
	if from != "" {
		before, err := repo.Files(ctx, from, dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range before {
			old[entry.Path] = true
		}
	}
	return slices.DeleteFunc(entries, func(entry git.Entry) bool { return old[entry.Path] || note.IsHousekeeping(entry.Path) }), nil
}

func sorted(notes []Note) []Note {
	return slices.SortedStableFunc(slices.Values(notes), func(a, b Note) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Body, b.Body), cmp.Compare(a.Issue, b.Issue))
	})
}

var functions = template.FuncMap{
	"sort": sorted,
	"sortByDate": func(notes []Note) []Note {
		return slices.SortedStableFunc(slices.Values(notes), func(a, b Note) int { return a.Date.Compare(b.Date) })
	},
	"combineTypes":    slices.Concat[[]Note],
	"stringHasPrefix": strings.HasPrefix,
}

// Templates is a changelog template, and the note template that it calls.
type Templates struct{ changelog *template.Template }

// ParseTemplates parses the note template, and then the changelog template.
func ParseTemplates(changelog, noteTemplate note.File) (Templates, error) {
	root := template.New(changelog.Path).Funcs(functions)
	parse := func(into *template.Template, file note.File) error {
		data, err := source.Decode(file.Data)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Path, err)
		}
		_, err = into.Parse(string(data))
		return err
	}
	// A template can be called by its file's name, as with template.ParseFiles.
	return Templates{root}, errors.Join(parse(root.New(path.Base(noteTemplate.Path)), noteTemplate), parse(root, changelog))
}

// Render runs the templates. It also returns the notes that they never print.
func (t Templates) Render(notes []Note) (out string, unprinted []Note, err error) {
	data := struct {
		Notes       []Note
		NotesByType map[string][]Note
	}{notes, map[string][]Note{}}
	for _, n := range notes {
		data.NotesByType[n.Type] = append(data.NotesByType[n.Type], n)
	}
	var rendered strings.Builder
	if err := t.changelog.Execute(&rendered, data); err != nil {
		return "", nil, err
	}
	for _, n := range notes {
		if n.Type != string(note.None) && !strings.Contains(rendered.String(), n.Body) {
			unprinted = append(unprinted, n)
		}
	}
	return rendered.String(), unprinted, nil
}
