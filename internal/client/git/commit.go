package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
)

// WriteBlob stores a file's content in the repository, and returns its object ID.
// As "git add" would, it applies the line ends and the filters that are set for path.
func (r Repo) WriteBlob(ctx context.Context, path string, data []byte) (string, error) {
	return r.outputWith(ctx, os.Environ(), string(data), "hash-object", "-w", "--stdin", "--path="+path)
}

// WriteTree stores a copy of a commit's tree with some entries changed, and returns its object ID.
// An entry with no Blob is removed. The work is done in a temporary index, so that the user's
// own is left alone. Dir must be the repository's root.
func (r Repo) WriteTree(ctx context.Context, commit string, changes []Entry) (string, error) {
	dir, removeDir, err := cleanup.TempDir("schemarelease-")
	if err != nil {
		return "", err
	}
	defer removeDir()
	environment := append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))

	_, err = r.outputWith(ctx, environment, "", "read-tree", "--no-sparse-checkout", "--end-of-options", commit)
	if err != nil {
		return "", err
	}

	var indexInfo strings.Builder
	for _, entry := range changes {
		id := entry.Blob
		if id == "" {
			id = strings.Repeat("0", len(commit)) // Git wants an ID of the right length even for a removal.
		}
		indexInfo.WriteString(entry.indexMode() + " " + id + "\t" + entry.Path + "\x00")
	}
	_, err = r.outputWith(ctx, environment, indexInfo.String(), "update-index", "-z", "--index-info")
	if err != nil {
		return "", err
	}

	return r.outputWith(ctx, environment, "", "write-tree")
}

// Person is a commit's author.
type Person struct{ Name, Email string }

// User returns the author that git is set up with, and whether there is one.
// It does not let git make one up from the names of the account and the machine.
func (r Repo) User(ctx context.Context) (Person, bool) {
	environment := environmentWithConfig("user.useConfigOnly=true")
	identity, err := r.outputWith(ctx, environment, "", "var", "GIT_AUTHOR_IDENT")

	// The identity is written "NAME <EMAIL> DATE".
	name, rest, _ := strings.Cut(identity, " <")
	email, _, _ := strings.Cut(rest, ">")
	return Person{Name: name, Email: email}, err == nil
}

// WriteCommit stores a commit of the given tree, and returns its hash. It moves no branch.
func (r Repo) WriteCommit(ctx context.Context, tree, message string, author Person, parents ...string) (string, error) {
	args := []string{"commit-tree"}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	args = append(args, tree)

	environment := append(os.Environ(),
		"GIT_AUTHOR_NAME="+author.Name,
		"GIT_AUTHOR_EMAIL="+author.Email,
		"GIT_COMMITTER_NAME="+author.Name,
		"GIT_COMMITTER_EMAIL="+author.Email,
	)
	return r.outputWith(ctx, environment, message, args...)
}

// CreateTag puts a lightweight tag on a commit. It fails if the name is taken.
func (r Repo) CreateTag(ctx context.Context, name, commit string) error {
	const mustNotExist = "" // This is the old value that git checks the ref against.
	_, err := r.output(ctx, "update-ref", "refs/tags/"+name, commit, mustNotExist)
	return err
}
