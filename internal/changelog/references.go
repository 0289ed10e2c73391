package changelog

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

const (
	target    = `\([^()\s]*\)`
	pullPages = `/(?:pull|pulls|issues|merge_requests|pull-requests|pullrequest)/`
)

// These patterns match the ways in which entries name a pull request, a commit and an author. They capture nothing.
const (
	NumberLink = `\[(?:GH-|PR ?#?|#|!)?\d+\]` + target + `|https?://[^\s()]+` + pullPages + `\d+|(?:GH-|#|!)\d+`
	CommitLink = "\\[`?[0-9a-f]{7,40}`?\\]" + target + `|\b[0-9a-f]{7}\b`
	AuthorLink = `\[@[\w-]+\]` + target + `|@[\w-]+(?:\[bot\])?`
)

var (
	// references matches what the styles put around a note: links, authors and the mark of a break.
	references = regexp.MustCompile(`(?:\bin )?\[?(?:` + NumberLink + `)\]?|\[[0-9a-f]{7,40}\]` + target + `|\([0-9a-f]{7}(?:, [0-9a-f]{7})*\)|` +
		`\bby @\S+(?: and @\S+|, @\S+)* ?`)
	referenceIDs = regexp.MustCompile(`(?:GH-|#|!|` + pullPages + `)(\d+)|\b([0-9a-f]{7})[0-9a-f]*\b`)
	decoration   = regexp.MustCompile(`\*\*breaking:\*\*|&[a-z]+;|[^\pL\pN]+`)
)

// BareText is an entry's letters and digits, without what a style adds to it.
func BareText(entry string) string {
	return decoration.ReplaceAllString(strings.ToLower(references.ReplaceAllString(strings.ReplaceAll(entry, "&#8203;", ""), "")), "")
}

func idsIn(entry string) []string {
	var ids []string
	for _, match := range referenceIDs.FindAllStringSubmatch(strings.ReplaceAll(entry, "&#8203;", ""), -1) {
		ids = append(ids, match[1]+match[2])
	}
	return ids
}

func idsOf(n note.Note) []string {
	var ids []string
	for _, number := range n.Numbers {
		ids = append(ids, strconv.Itoa(number))
	}
	for _, commit := range n.Commits {
		ids = append(ids, ShortHash(commit))
	}
	if n.Commit != "" && len(n.Commits) == 0 {
		ids = append(ids, ShortHash(n.Commit))
	}
	return ids
}

// ShortHash is a commit's hash as entries show it.
func ShortHash(commit string) string { return commit[:min(7, len(commit))] }

// NameOf is what messages call a note: its pull request, its commit or its first line.
func NameOf(n note.Note) string {
	switch {
	case len(n.Numbers) > 0:
		return "#" + strconv.Itoa(n.Numbers[0])
	case len(n.Commits) > 0:
		return ShortHash(n.Commits[0])
	}
	return n.FirstLine()
}
