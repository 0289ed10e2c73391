package main

import (
	"context"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// foundNotes is where "schemadiff init" has found a repository's release notes.
type foundNotes struct {
	locate.Found
	locate.Fragments
}

// findNotes looks for the changelog and the folder of fragments in a repository's working tree, for "schemadiff init".
// repo.Dir has to be the repository's root.
func findNotes(ctx context.Context, repo git.Repo) (foundNotes, error) {
	entries, err := repo.WorkingFiles(ctx)
	if err != nil {
		return foundNotes{}, err
	}
	searched := locate.Repository{Files: tree.Disk(repo.Dir), Entries: entries, Clone: repo}
	found := searched.FindChangelog(ctx, ".")

	// The fragments that recent releases deleted reveal a folder that is empty just now.
	consumed := searched.Released(ctx, found.Changelog)
	fragments := searched.FindFragments(".", consumed)
	return foundNotes{found, fragments}, nil
}

// unusualChangelog returns the changelog's path, for the new config to name. It returns "" for the usual CHANGELOG.md,
// which needs no setting.
func (n foundNotes) unusualChangelog() string {
	if n.Changelog == locate.UsualName {
		return ""
	}
	return string(n.Changelog)
}

// announce tells the user where relbot will find the notes, if that is unusual, and which ones it cannot use.
func (n foundNotes) announce(env command.Env) {
	var sentences []string
	if changelog := n.unusualChangelog(); changelog != "" {
		sentences = append(sentences, "The changelog is "+changelog+".")
	}
	if n.Dir != "" {
		sentences = append(sentences, "The next release's notes are the files in "+n.Dir+"/.")
	}
	if n.Unwritable != "" {
		sentences = append(sentences, "The release notes are kept in a form that relbot does not write, as in "+n.Unwritable+".")
	}
	for _, dir := range n.Unread {
		sentences = append(sentences, locate.UnreadWarning(dir))
	}

	for _, sentence := range sentences {
		fmt.Fprintln(env.Stderr, text.Line(sentence))
	}
}
