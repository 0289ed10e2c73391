package git

import (
	"context"
	"fmt"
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

// Person is a commit's author or committer.
type Person struct{ Name, Email string }

// Author returns the author that git is set up with, and whether there is one.
func (r Repo) Author(ctx context.Context) (Person, bool) {
	return r.configuredPerson(ctx, "GIT_AUTHOR_IDENT")
}

// Committer returns the committer that git is set up with, and whether there is one.
func (r Repo) Committer(ctx context.Context) (Person, bool) {
	return r.configuredPerson(ctx, "GIT_COMMITTER_IDENT")
}

// configuredPerson reads the person in one of the variables of "git var".
// It does not let git make one up from the names of the account and the machine.
func (r Repo) configuredPerson(ctx context.Context, variable string) (Person, bool) {
	environment := environmentWithConfig("user.useConfigOnly=true")
	identity, err := r.outputWith(ctx, environment, "", "var", variable)

	// The identity is written "NAME <EMAIL> DATE".
	name, rest, _ := strings.Cut(identity, " <")
	email, _, _ := strings.Cut(rest, ">")
	return Person{Name: name, Email: email}, err == nil
}

// SignsCommits reports whether git is set up to sign each commit, with commit.gpgSign.
func (r Repo) SignsCommits(ctx context.Context) (bool, error) {
	out, err := r.output(ctx, "config", "--type=bool", "--default=false", "--get", "commit.gpgSign")
	return strings.TrimSpace(string(out)) == "true", err
}

// IsSigned reports whether a commit has a signature. Only the server can tell whether it trusts that signature.
func (r Repo) IsSigned(ctx context.Context, commit string) (bool, error) {
	out, err := r.output(ctx, "cat-file", "--end-of-options", "commit", commit)
	header, _, _ := strings.Cut(string(out), "\n\n")

	// The field is "gpgsig" for every kind of key, and "gpgsig-sha256" in a repository with such hashes.
	return strings.Contains(header, "\ngpgsig"), err
}

// Authorship says in whose name a commit is made, and whether it is signed.
type Authorship struct {
	Author, Committer Person
	// Signed has git sign the commit, with the key and the program that it is set up with.
	Signed bool
}

// WriteCommit stores a commit of the given tree, and returns its hash. It moves no branch.
func (r Repo) WriteCommit(ctx context.Context, tree, message string, by Authorship, parents ...string) (string, error) {
	args := []string{"commit-tree"}
	if by.Signed {
		// Unlike "git commit", this command does not read commit.gpgSign.
		args = append(args, "--gpg-sign")
	}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	args = append(args, tree)

	environment := append(os.Environ(),
		"GIT_AUTHOR_NAME="+by.Author.Name,
		"GIT_AUTHOR_EMAIL="+by.Author.Email,
		"GIT_COMMITTER_NAME="+by.Committer.Name,
		"GIT_COMMITTER_EMAIL="+by.Committer.Email,
	)
	hash, err := r.outputWith(ctx, environment, message, args...)
	if err != nil && by.Signed {
		return "", fmt.Errorf("signing a commit, as commit.gpgSign asks: %w; check user.signingKey and gpg.format", err)
	}
	return hash, err
}

// CreateTag puts a lightweight tag on a commit. It fails if the name is taken.
func (r Repo) CreateTag(ctx context.Context, name, commit string) error {
	const mustNotExist = "" // This is the old value that git checks the ref against.
	_, err := r.output(ctx, "update-ref", "refs/tags/"+name, commit, mustNotExist)
	return err
}
