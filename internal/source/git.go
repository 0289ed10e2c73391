package source

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/git"
)

// maxLinks bounds a chain of symbolic links, which may be a loop.
const maxLinks = 8

// readGit reads REF:PATH. As in git, PATH starts at the repository's root unless it begins with "./" or "../".
func (r *Reader) readGit(ctx context.Context, spec, rest string) (Set, error) {
	ref, target, ok := strings.Cut(rest, ":")
	if !ok || ref == "" {
		return Set{}, fmt.Errorf("%s: write a git source as git:REF:PATH", spec)
	}
	repo := git.Repo{Dir: r.Dir}
	commit, err := repo.Resolve(ctx, ref)
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", spec, err)
	}
	if first, _, _ := strings.Cut(target, "/"); first == "." || first == ".." {
		prefix, err := repo.Prefix(ctx)
		if err != nil {
			return Set{}, fmt.Errorf("%s: %w", spec, err)
		}
		target = prefix + target
	}
	tree := gitTree{repo: repo, ref: ref, commit: commit}
	set := Set{Name: spec}
	target = path.Clean(target)
	if set.Folder, err = tree.read(ctx, &set, target, target, maxLinks); err != nil {
		return Set{}, err
	}
	if len(set.Files) == 0 {
		return Set{}, fmt.Errorf("%s: %w", spec, ErrNoDocuments)
	}
	return set, nil
}

type gitTree struct {
	repo        git.Repo
	ref, commit string
}

// read adds the file or folder at target to set, under the path shown, which differs behind a link.
func (t gitTree) read(ctx context.Context, set *Set, target, shown string, links int) (folder bool, err error) {
	fail := func(err error) (bool, error) { return false, fmt.Errorf("git:%s:%s: %w", t.ref, shown, err) }
	if links == 0 || !fs.ValidPath(target) {
		return fail(fmt.Errorf("%s is outside the repository, or a loop of links", target))
	}
	listed, err := t.repo.Files(ctx, t.commit, target)
	if err != nil {
		return fail(err)
	}
	if len(listed) == 0 {
		return fail(fmt.Errorf("%w in %s", fs.ErrNotExist, t.ref))
	}
	folder = listed[0].Path != target
	relative := func(entry git.Entry) string {
		if !folder {
			return ""
		}
		return strings.TrimPrefix(entry.Path, target+"/")
	}
	var entries []git.Entry
	for _, entry := range listed {
		if !folder || InFolder(relative(entry)) {
			entries = append(entries, entry)
		}
	}
	blobs, err := t.repo.ReadBlobs(ctx, entries, MaxBytes)
	if err != nil {
		return fail(err)
	}
	for i, entry := range entries {
		entryPath := path.Join(shown, relative(entry))
		if entry.Symlink {
			destination := string(blobs[i])
			if !path.IsAbs(destination) {
				destination = path.Join(path.Dir(entry.Path), destination)
			}
			linksToFolder, err := t.read(ctx, set, destination, entryPath, links-1)
			if err != nil {
				return false, err
			}
			folder = folder || linksToFolder
			continue
		}
		file, err := NewFile("git:"+t.ref+":"+entryPath, entryPath, blobs[i])
		if err != nil {
			return false, err
		}
		set.Files = append(set.Files, file)
	}
	return folder, nil
}
