package collect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/releaseplease"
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
	// otherProjectParts are the commits that were taken out of parts, since they count only for other projects.
	otherProjectParts []*commit

	fragmentNotes []note.Note
	// otherProjectNotes are those of the fragments that it added for another of changie's projects.
	otherProjectNotes []note.Note
	// entries are the list items that the change added to the changelog.
	entries []string
	// files are those that it touches, as far as they are the project's. They are read only where they may matter.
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

// title returns the title of a pull request or a lone commit, from which its note may be made. It prefers the title in
// the merge or squash commit (ch.head), then the one from GitHub's API, and then one made up from the merged commit or
// branch. A pull request that was merged by rebasing has no such commit, and so only GitHub's title.
func (ch *change) title() string {
	if ch.head == nil {
		return ch.pull.Title
	}
	return cmp.Or(ch.head.title, ch.pull.Title, ch.head.fallbackTitle())
}

// author returns the GitHub login of the change's author, for crediting them in the changelog. It comes from GitHub's
// API, or else from a commit's users.noreply.github.com address. It is "" if neither has it.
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

// authorNames lists the names by which the change's author can be matched against changelog.exclude, or recognised as a
// bot: the GitHub login, and the name and email address from git.
func (ch *change) authorNames() []string {
	names := []string{ch.author()}
	// The author of a merge commit is whoever merged it, so the change's first commit is used.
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

// releaseAs returns the version that a footer such as "Release-As: 2.0.0" asks for in the change's commits or
// description, if any. A bot's dependency update asks for none, since its texts quote another project's commits.
func (ch *change) releaseAs() releaseplease.Request {
	if ch.isDependencyUpdateByBot() {
		return releaseplease.Request{}
	}
	messages := lists.Map(ch.commits(), func(c *commit) string { return c.Body })
	return releaseplease.RequestIn(ch.label(), append(messages, ch.pull.Body))
}

// withCredits returns a copy of a note with the details of the change that it came from, which its changelog entry may
// link or mention: the pull request, or else the commit, and the author and labels. A note that already has a number or
// an author, as from its fragment's name, keeps it.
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
	if author := ch.author(); author != "" && n.Authors == nil {
		n.Authors = []string{author}
	}
	n.Labels = ch.pull.Labels
	// A note made from a title is not needed if the change added its own entries to the changelog, so it carries those along.
	if n.Source.IsPlain() {
		n.Entries = ch.entries
	}
	return n
}
