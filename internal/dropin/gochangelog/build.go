// Package gochangelog renders fragments with the templates of hashicorp/go-changelog's changelog-build.
package gochangelog

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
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

// Entries reads the notes of the fragments that were added to a folder between the commits from and to, as the tool
// changelog-build does, for rendering with that tool's templates. An empty from selects all fragments. dir is a path
// from the repository's root. The warnings name the fragments with text that will not appear in the output.
func Entries(ctx context.Context, repo git.Repo, from, to, dir string) (notes []Note, warnings []string, err error) {
	files, err := addedFiles(ctx, repo, from, to, dir)
	if err != nil {
		return nil, nil, err
	}
	blobs, err := repo.ReadBlobs(ctx, files, note.MaxFileBytes)
	if err != nil {
		return nil, nil, err
	}
	lastChange, err := lastChanges(ctx, repo, from, to, dir)
	if err != nil {
		return nil, nil, err
	}

	for i, file := range files {
		data, err := source.Decode(blobs[i])
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file.Path, err)
		}

		blocks, stray := note.Blocks(string(data))
		if len(blocks) == 0 {
			warnings = append(warnings, file.Path+" has no release-note block.")
		} else if len(stray) > 0 {
			warning := fmt.Sprintf("%s:%d: text outside a release-note block is left out.", file.Path, stray[0])
			warnings = append(warnings, warning)
		}

		for _, block := range blocks {
			notes = append(notes, Note{
				Type:  block.Type,
				Body:  block.Body,
				Issue: strings.TrimSuffix(path.Base(file.Path), ".txt"),
				Hash:  lastChange[file.Path].Commit,
				Date:  lastChange[file.Path].Authored,
			})
		}
	}
	return sortNotes(notes), warnings, nil
}

// addedFiles lists the fragment files in dir that exist at the commit to but not at the commit from. Those are the new
// release's. An empty from selects all of them. Templates, READMEs and hidden files are left out.
func addedFiles(ctx context.Context, repo git.Repo, from, to, dir string) ([]git.Entry, error) {
	files, err := repo.Files(ctx, to, dir)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("this release has no folder %s", dir)
	}

	existed := map[string]bool{}
	if from != "" {
		before, err := repo.Files(ctx, from, dir)
		if err != nil {
			return nil, err
		}
		for _, file := range before {
			existed[file.Path] = true
		}
	}

	return lists.Reject(files, func(file git.Entry) bool {
		return existed[file.Path] || note.IsHousekeeping(file.Path)
	}), nil
}

// lastChanges finds the newest change to each file in dir between two commits, by the file's path. go-changelog's
// templates can show that commit's hash and date with each note.
func lastChanges(ctx context.Context, repo git.Repo, from, to, dir string) (map[string]git.FileChange, error) {
	newestFirst, err := repo.FileChanges(ctx, from, to, dir)
	if err != nil {
		return nil, err
	}
	last := map[string]git.FileChange{}
	for _, change := range slices.Backward(newestFirst) {
		last[change.Path] = change
	}
	return last, nil
}

// sortNotes returns a copy of the notes in go-changelog's order: by type, then by text, then by the fragment's name.
func sortNotes(notes []Note) []Note {
	return slices.SortedStableFunc(slices.Values(notes), func(a, b Note) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Body, b.Body), cmp.Compare(a.Issue, b.Issue))
	})
}
