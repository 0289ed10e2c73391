package tree

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
)

// Identify lists the tree's files that isWanted accepts, sorted by path, each with a hash of its content as its Blob.
// That lets a caller tell whether two trees have the same files, even if one is the working tree, for which Entries
// gives no hashes. The Blob of an edited file is only for comparing, and names no object in git.
func (t *Tree) Identify(ctx context.Context, isWanted func(git.Entry) bool) ([]git.Entry, error) {
	entries, err := t.Entries(ctx)
	if err != nil {
		return nil, err
	}
	files := lists.Filter(entries, isWanted)
	working, isWorking := t.Store.(workingStore)
	if !isWorking {
		return files, nil
	}

	// Files that have not been edited are taken from HEAD, as they are for a command's checkout.
	unedited, err := working.uneditedFiles(ctx)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		if committed, isUnedited := unedited[file.Path]; isUnedited {
			files[i] = committed
		} else if !file.Submodule {
			contents, err := t.Read(ctx, []git.Entry{file})
			if err != nil {
				return nil, err
			}
			files[i].Blob = fmt.Sprintf("%x", sha256.Sum256(contents[0]))
		}
	}
	return files, nil
}

// uneditedFiles returns, by their paths, the files of HEAD that the working tree has as they are.
func (s workingStore) uneditedFiles(ctx context.Context) (map[string]git.Entry, error) {
	committed, err := s.repo.Entries(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	files := make(map[string]git.Entry, len(committed))
	for _, file := range committed {
		files[file.Path] = file
	}

	edited, err := s.repo.ChangedPaths(ctx)
	for _, path := range edited {
		delete(files, path)
	}
	return files, err
}
