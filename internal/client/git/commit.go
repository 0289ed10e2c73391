package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
)

// mode is the entry's, as git writes it. That of an entry without content removes it.
func (e Entry) mode() string {
	switch {
	case e.Blob == "":
		return "0"
	case e.Symlink:
		return "120000"
	case e.Submodule:
		return "160000"
	case e.Executable:
		return "100755"
	}
	return "100644"
}

// WriteBlob stores a file's content, with the line ends and the filters that its path calls for.
func (r Repo) WriteBlob(ctx context.Context, path string, data []byte) (string, error) {
	return r.feed(ctx, os.Environ(), string(data), "hash-object", "-w", "--stdin", "--path="+path)
}

// WriteTree stores a commit's tree with some entries changed. One with no Blob is removed. Dir must be the repository's root.
func (r Repo) WriteTree(ctx context.Context, commit string, changes []Entry) (string, error) {
	dir, remove, err := cleanup.TempDir("schemarelease-")
	if err != nil {
		return "", err
	}
	defer remove()
	var listing strings.Builder
	for _, entry := range changes {
		id := entry.Blob
		if id == "" {
			id = strings.Repeat("0", len(commit))
		}
		listing.WriteString(entry.mode() + " " + id + "\t" + entry.Path + "\x00")
	}
	environment := append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	if _, err := r.feed(ctx, environment, "", "read-tree", "--no-sparse-checkout", "--end-of-options", commit); err != nil {
		return "", err
	}
	if _, err := r.feed(ctx, environment, listing.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return r.feed(ctx, environment, "", "write-tree")
}

// Person is a commit's author.
type Person struct{ Name, Email string }

// User is the author that git is set up with, if there is one.
func (r Repo) User(ctx context.Context) (Person, bool) {
	identity, err := r.feed(ctx, withConfig("user.useConfigOnly=true"), "", "var", "GIT_AUTHOR_IDENT")
	name, rest, _ := strings.Cut(identity, " <")
	email, _, _ := strings.Cut(rest, ">")
	return Person{name, email}, err == nil
}

// WriteCommit stores a commit, and moves no branch.
func (r Repo) WriteCommit(ctx context.Context, tree, message string, by Person, parents ...string) (string, error) {
	args := []string{"commit-tree"}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	identity := []string{"GIT_AUTHOR_NAME=" + by.Name, "GIT_AUTHOR_EMAIL=" + by.Email, "GIT_COMMITTER_NAME=" + by.Name, "GIT_COMMITTER_EMAIL=" + by.Email}
	return r.feed(ctx, slices.Concat(os.Environ(), identity), message, append(args, tree)...)
}

// CreateTag puts a lightweight tag on a commit. It fails if the name is taken.
func (r Repo) CreateTag(ctx context.Context, name, commit string) error {
	_, err := r.output(ctx, "update-ref", "refs/tags/"+name, commit, "")
	return err
}
