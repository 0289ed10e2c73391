package collect

import (
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/changelog"
)

// mergeMessage is what a host wrote in a commit's message as it merged a pull request.
type mergeMessage struct {
	forge         changelog.Forge
	number        int
	title, branch string
}

const (
	// numberPart captures a pull request's number.
	numberPart = `(?P<number>[1-9]\d{0,8})`
	// titleInBody captures the body's first line, unless that is one of the host's own.
	titleInBody = `.*\n\s*(?:(?:Approved-by:|\* ).*|(?P<title>.*))`
)

// mergeForm is one way in which a host words the message of a merge.
type mergeForm struct {
	forge changelog.Forge
	// pattern matches a subject, a line end and a body. Its groups are "number", and any of "title" and "branch".
	pattern *lazyregexp.Regexp
}

// mergeForms are tried in order.
var mergeForms = []mergeForm{
	// "Merge pull request #12 in ACME/repo from topic to main"
	{changelog.Bitbucket, lazyregexp.New(
		`^Merge pull request #` + numberPart + ` in \S+ from (?P<branch>\S+) to `)},
	// "Merge pull request #12 from user/topic", and then the title
	{changelog.GitHub, lazyregexp.New(
		`^Merge pull request #` + numberPart + `(?: from (?:[^/\s]+/)?(?P<branch>\S+))?.*\n\s*(?P<title>.*)`)},
	// "Merge pull request 12 from topic into main", and then the title
	{changelog.Azure, lazyregexp.New(
		`^Merge pull request ` + numberPart + ` from (?P<branch>\S+) into .*\n\s*(?P<title>.*)`)},
	// Gitea's "Merge pull request 'Title' (#12) from topic into main"
	{changelog.GitHub, lazyregexp.New(
		`^Merge pull request '(?P<title>.*)' \(#` + numberPart + `\) from `)},
	// "Merge branch 'topic' into 'main'", any title, and then "See merge request acme/repo!12"
	{changelog.GitLab, lazyregexp.New(
		`^Merge branch '(?P<branch>.*)' into .*\n\s*(?:(?P<title>.*)\n(?s:.*))??See merge request \S*!` + numberPart + `\b`)},
	// The title, and then "See merge request acme/repo!12"
	{changelog.GitLab, lazyregexp.New(
		`^(?P<title>.*)(?s:.*)\nSee merge request \S*!` + numberPart + `\b`)},
	// "Merged in topic (pull request #12)", and then the title
	{changelog.Bitbucket, lazyregexp.New(
		`^Merged in (?P<branch>\S+) \(pull request #` + numberPart + `\)` + titleInBody)},
	// "Pull request #12: Title"
	{changelog.Bitbucket, lazyregexp.New(`^Pull request #` + numberPart + `: (?P<title>.*)`)},
	// "Merged PR 12: Title"
	{changelog.Azure, lazyregexp.New(`^Merged PR ` + numberPart + `: (?P<title>.*)`)},
}

// parseMergeMessage finds the pull request's number, title and branch in a message that a host such as GitHub or
// GitLab wrote as it merged. It gives the zero value for any other message.
func parseMergeMessage(subject, body string) mergeMessage {
	// This saves trying every pattern on every commit.
	mayBeMerge := strings.HasPrefix(subject, "Merge") || strings.HasPrefix(subject, "Pull request") ||
		strings.Contains(body, "See merge request")
	if !mayBeMerge {
		return mergeMessage{}
	}

	message := subject + "\n" + strings.ReplaceAll(body, "\r", "")
	for _, form := range mergeForms {
		if merge, ok := form.parse(message); ok {
			return merge
		}
	}
	return mergeMessage{}
}

// parse reads a commit's whole message, and reports whether it has this form. Parts that the form lacks stay empty.
func (form mergeForm) parse(message string) (mergeMessage, bool) {
	match := form.pattern.FindStringSubmatch(message)
	if match == nil {
		return mergeMessage{}, false
	}
	group := func(name string) string {
		index := form.pattern.SubexpIndex(name)
		if index < 0 {
			return ""
		}
		return strings.TrimSpace(match[index])
	}

	number, _ := strconv.Atoi(group("number")) // The pattern captures nine digits at most.
	return mergeMessage{forge: form.forge, number: number, title: group("title"), branch: group("branch")}, true
}
