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

// pathFromRoot turns the PATH of a source git:REF:PATH into a path from the repository's root. As in git, a PATH that
// begins with "./" or "../" is relative to the working directory, and any other is relative to the root.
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

// FromTree reads the files that Tree.Locate found for target, a file or a folder, and returns them as a Set. known
// holds files that were read earlier, such as the other side of a comparison. Most files are the same on both sides, so
// one with the same path and git blob ID is reused instead of being read again.
func FromTree(ctx context.Context, from *tree.Tree, target string, files []tree.File, known []File) (Set, error) {
	knownByPath := lists.ByKey(known, func(file File) string { return file.Path })

	set := Set{Name: from.Label(target), Files: make([]File, len(files))}
	var unread []tree.File
	var unreadIndexes []int
	for i, file := range files {
		set.Folder = file.Shown != target // A file's path differs from target only if target is a folder above it.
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

// findBlob finds the file whose contents have the given git blob ID, so that contents which are already in memory need
// not be read again. A file that was not read from a commit has no ID, so its contents are hashed. An empty blob
// matches nothing.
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
