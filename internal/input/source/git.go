package source

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// readGit reads REF:PATH. As in git, PATH starts at the repository's root unless it begins with "./" or "../".
func (r *Reader) readGit(ctx context.Context, spec, rest string) (Set, error) {
	ref, target, ok := strings.Cut(rest, ":")
	if !ok || ref == "" {
		return Set{}, fmt.Errorf("%s: write a git source as git:REF:PATH", spec)
	}
	repo := git.Repo{Dir: r.Dir}
	commit, err := repo.Resolve(ctx, ref)
	if first, _, _ := strings.Cut(target, "/"); err == nil && (first == "." || first == "..") {
		var prefix string
		prefix, err = repo.Prefix(ctx)
		target = prefix + target
	}
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", spec, err)
	}
	target = path.Clean(target)
	from := tree.At(repo, commit, "git:"+ref)
	files, err := from.Locate(ctx, target)
	switch {
	case err != nil:
		return Set{}, err
	case len(files) > 0:
		return FromTree(ctx, from, target, files, nil)
	case from.Has(ctx, target):
		return Set{}, fmt.Errorf("%s: %w", spec, ErrNoDocuments)
	}
	return Set{}, fmt.Errorf("%s: %w in %s", spec, fs.ErrNotExist, ref)
}

// FromTree reads the files that a tree has at target. One that is among known, with the same path and bytes, is not read again.
func FromTree(ctx context.Context, from *tree.Tree, target string, files []tree.File, known []File) (Set, error) {
	byPath := make(map[string][]File, len(known))
	for _, file := range known {
		byPath[file.Path] = append(byPath[file.Path], file)
	}
	set := Set{Name: from.Label(target), Files: make([]File, len(files))}
	var wanted []tree.File
	var places []int
	for i, file := range files {
		set.Files[i], set.Folder = File{Name: from.Label(file.Shown), Path: file.Shown, Blob: file.Blob}, file.Shown != target
		isSame := func(other File) bool {
			return file.Blob != "" && (other.Blob == file.Blob || other.Blob == "" && git.IsBlob(file.Blob, other.Data))
		}
		if at := slices.IndexFunc(byPath[file.Shown], isSame); at >= 0 {
			set.Files[i].Data = byPath[file.Shown][at].Data
		} else {
			wanted, places = append(wanted, file), append(places, i)
		}
	}
	contents, err := tree.ReadAll(ctx, wanted)
	for i := 0; err == nil && i < len(wanted); i++ {
		file := &set.Files[places[i]]
		*file, err = NewFile(file.Name, file.Path, contents[i])
		file.Blob = wanted[i].Blob
	}
	return set, err
}
