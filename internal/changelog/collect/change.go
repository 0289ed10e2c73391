package collect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// change is a pull request, a commit outside any, or a fragment that no commit of the range explains.
type change struct {
	// number is the pull request's, or 0. pull is what GitHub knows of it, if it was asked.
	number int
	pull   github.MergedPull
	// head is the squash, the merge or the lone commit. A rebased pull request has only parts.
	head *commit
	// parts are the commits inside the pull request, oldest first.
	parts []*commit

	fragmentNotes []note.Note
	// otherProjectNotes are those of the fragments that it added for another of changie's projects.
	otherProjectNotes []note.Note
	// entries are the list items that the change added to the changelog.
	entries []string
	// files are those that it touches, where the config asks about them.
	files []string
}

// label names a change in messages: "#12", or else its commit's short hash, or else its fragment's path.
// It is empty for a fragment that has neither a commit nor a note.
func (ch *change) label() string {
	switch {
	case ch.number > 0:
		return "#" + strconv.Itoa(ch.number)
	case ch.head != nil:
		return ch.head.label()
	case len(ch.fragmentNotes) > 0:
		return ch.fragmentNotes[0].File
	default:
		return ""
	}
}

// title is the change's title as git recorded it, or else as GitHub has it, or else one that is made up from the merge.
func (ch *change) title() string {
	if ch.head == nil {
		return ch.pull.Title
	}
	return cmp.Or(ch.head.title, ch.pull.Title, ch.head.fallbackTitle())
}

// author is the GitHub login of the change's author, or "" if neither GitHub nor the commit's email address tells it.
func (ch *change) author() string {
	if ch.pull.Author == "" && ch.head != nil {
		return ch.head.authorLogin()
	}
	return ch.pull.Author
}

// commits lists the commits inside the pull request that were not reverted, and then its merge, squash or lone commit.
func (ch *change) commits() []*commit {
	commits := lists.Reject(ch.parts, (*commit).isCancelled)
	if ch.head != nil {
		commits = append(commits, ch.head)
	}
	return commits
}

// authorNames lists all that the change's author is known by: a GitHub login, and a name and an email address from git.
func (ch *change) authorNames() []string {
	names := []string{ch.author()}
	// A merge's author only merged it, so the first of its commits tells.
	if commits := ch.commits(); len(commits) > 0 {
		names = append(names, commits[0].AuthorName, commits[0].AuthorEmail)
	}
	return names
}

// exclusionFacts is what the rules of changelog.exclude are matched against.
func (ch *change) exclusionFacts() changelog.Change {
	return changelog.Change{Title: ch.title(), Authors: ch.authorNames(), Labels: ch.pull.Labels, Files: ch.files}
}

// isDependencyUpdateByBot reports whether a bot such as Dependabot made the change to update a dependency.
// Its messages and description copy the dependency's release notes, in whatever form, so they must not be read as ours.
func (ch *change) isDependencyUpdateByBot() bool {
	if !slices.ContainsFunc(ch.authorNames(), changelog.IsBot) {
		return false
	}
	return note.IsUpdate(ch.title()) || strings.Contains(ch.title(), "(deps")
}

// withCredits returns a note with what its entry may link to or mention:
// the change's pull request, or else its commit, and its author and labels.
func (ch *change) withCredits(n note.Note) note.Note {
	if len(n.Numbers) == 0 {
		if ch.number > 0 {
			n.Numbers = []int{ch.number}
		} else if ch.head != nil {
			n.Commits = []string{ch.head.Hash}
		}
	}
	if ch.head != nil {
		n.Commit = ch.head.Hash
	}
	if author := ch.author(); author != "" {
		n.Authors = []string{author}
	}
	n.Labels = ch.pull.Labels
	if n.Source.IsPlain() {
		n.Entries = ch.entries
	}
	return n
}
