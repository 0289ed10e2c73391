package source

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// readGit reads a source of the form git:REF:PATH, which is a file or a folder of a commit.
func (r *Reader) readGit(ctx context.Context, spec string) (Set, error) {
	ref, givenPath, hasPath := strings.Cut(strings.TrimPrefix(spec, "git:"), ":")
	if !hasPath || ref == "" {
		return Set{}, fmt.Errorf("%s: write a git source as git:REF:PATH", spec)
	}

	repo := git.Repo{Dir: r.Dir}
	commit, err := repo.Resolve(ctx, ref)
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", spec, err)
	}
	target, err := pathFromRoot(ctx, repo, givenPath)
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", spec, err)
	}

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

// pathFromRoot turns the PATH of git:REF:PATH into a path from the repository's root. As in git, it starts there
// already, unless it begins with "./" or "../", and so at the working directory.
func pathFromRoot(ctx context.Context, repo git.Repo, given string) (string, error) {
	first, _, _ := strings.Cut(given, "/")
	if first != "." && first != ".." {
		return path.Clean(given), nil
	}

	workingDir, err := repo.Prefix(ctx)
	if err != nil {
		return "", err
	}
	return path.Clean(workingDir + given), nil
}

// FromTree reads the files that a tree has at target. A file that is among known, with the same path and contents,
// is not read again: most files are the same on the two sides of a comparison.
func FromTree(ctx context.Context, from *tree.Tree, target string, files []tree.File, known []File) (Set, error) {
	knownByPath := lists.ByKey(known, func(file File) string { return file.Path })

	set := Set{Name: from.Label(target), Files: make([]File, len(files))}
	var unread []tree.File
	var unreadIndexes []int
	for i, file := range files {
		set.Folder = file.Shown != target
		set.Files[i] = File{Name: from.Label(file.Shown), Path: file.Shown, Blob: file.Blob}
		if same, ok := findBlob(knownByPath[file.Shown], file.Blob); ok {
			set.Files[i].Data = same.Data
			continue
		}
		unread = append(unread, file)
		unreadIndexes = append(unreadIndexes, i)
	}

	contents, err := tree.ReadAll(ctx, unread)
	if err != nil {
		return set, err
	}
	for i, index := range unreadIndexes {
		file := &set.Files[index]
		decoded, err := NewFile(file.Name, file.Path, contents[i])
		if err != nil {
			return set, err
		}
		file.Data = decoded.Data
	}
	return set, nil
}

// findBlob finds the file whose contents have the given git blob ID. A file that came from no commit has no ID,
// so its contents are hashed.
func findBlob(files []File, blob string) (File, bool) {
	if blob == "" {
		return File{}, false
	}
	for _, file := range files {
		if file.Blob == blob || (file.Blob == "" && git.IsBlob(blob, file.Data)) {
			return file, true
		}
	}
	return File{}, false
}
