package changelog

import (
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

const (
	// linkTarget matches the address of a Markdown link, with its brackets.
	linkTarget = `\([^()\s]*\)`
	// pullPages matches the part of an address that stands before the number of a pull request or an issue, on any forge.
	pullPages = `/(?:pull|pulls|issues|merge_requests|pull-requests|pullrequest)/`
	// zeroWidthSpace is what escaping puts after a "#" or an "@", so that GitHub makes no link of it and notifies nobody.
	zeroWidthSpace = "&#8203;"
)

// These patterns match the ways in which entries refer to a pull request, a commit and an author. They capture nothing.
const (
	NumberLink = `\[(?:GH-|PR ?#?|\\?#|!)?\d+\]` + linkTarget + `|https?://[^\s()]+` + pullPages + `\d+|(?:GH-|#|!)\d+`
	CommitLink = "\\[`?[0-9a-f]{7,40}`?\\]" + linkTarget + `|\b[0-9a-f]{7}\b`
	AuthorLink = `\[@[\w-]+\]` + linkTarget + `|@[\w-]+(?:\[bot\])?`
)

var (
	// references matches the links that styles put after a note: "in #12", "[GH-12]", "#12, @someone",
	// "(0123abc)" and "by @someone".
	references = lazyregexp.New(`(?:\bin )?\[?(?:` + NumberLink + `)\]?(?:, @[\w-]+)*` +
		`|\[[0-9a-f]{7,40}\]` + linkTarget + `|\([0-9a-f]{7}(?:, [0-9a-f]{7})*\)` +
		`|\bby @\S+(?: and @\S+|, @\S+)* ?`)
	// numberOrHash captures the number of a pull request in its first group, or a commit's short hash in its second.
	numberOrHash = lazyregexp.New(`(?:GH-|#|!|` + pullPages + `)(\d+)|\b([0-9a-f]{7})[0-9a-f]*\b`)
	// decoration matches, in lower-case text, the mark of a break, an HTML entity, and all that is no letter or digit.
	decoration = lazyregexp.New(`\*\*breaking:\*\*|&[a-z]+;|[^\pL\pN]+`)
)

// BareText reduces an entry to its letters and digits in lower case, without the links and marks that a style adds.
// A note and its entry have the same bare text in any style: "**Breaking:** Drop `max_size` (#12)" gives "dropmaxsize".
func BareText(entry string) string {
	entry = strings.ReplaceAll(entry, zeroWidthSpace, "")
	entry = references.ReplaceAllString(entry, "")
	return decoration.ReplaceAllString(strings.ToLower(entry), "")
}

// changeID identifies the change that a note or an entry is about. It is a pull request's number, or a commit's short hash.
type changeID string

// changesLinkedIn lists the pull request numbers and short commit hashes in a text, such as "12" for "Fix it (#12)".
// They show which note a changelog entry belongs to, even after it was reworded.
func changesLinkedIn(text string) []changeID {
	text = strings.ReplaceAll(text, zeroWidthSpace, "")
	return lists.Map(numberOrHash.FindAllStringSubmatch(text, -1), func(match []string) changeID {
		// Only one of the two groups has matched.
		return changeID(match[1] + match[2])
	})
}

// changesOf lists the numbers of the pull requests and the short hashes of the commits that a note came from. A
// changelog entry that links any of them is taken to be the note's entry.
func changesOf(n note.Note) []changeID {
	var ids []changeID
	for _, number := range n.Numbers {
		ids = append(ids, changeID(strconv.Itoa(number)))
	}
	for _, commit := range n.Commits {
		ids = append(ids, changeID(ShortHash(commit)))
	}
	// The note of a pull request has no Commits, but some styles link the commit that merged it.
	if n.Commit != "" && len(n.Commits) == 0 {
		ids = append(ids, changeID(ShortHash(n.Commit)))
	}
	return ids
}

// ShortHash is the first seven characters of a commit's hash, as entries show it.
func ShortHash(commit string) string { return commit[:min(7, len(commit))] }

// NameOf is what a message to the user calls a note: by its pull request, or else its commit, or else its first line.
func NameOf(n note.Note) string {
	switch {
	case len(n.Numbers) > 0:
		return "#" + strconv.Itoa(n.Numbers[0])
	case len(n.Commits) > 0:
		return ShortHash(n.Commits[0])
	}
	return n.FirstLine()
}
