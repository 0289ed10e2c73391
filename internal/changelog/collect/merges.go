package collect

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
)

// merge is what a host wrote in a commit's message as it merged a pull request.
type merge struct {
	forge         changelog.Forge
	number        int
	title, branch string
}

const (
	numberPart = `(?P<number>[1-9]\d{0,8})`
	// titleInBody is the body's first line, unless that is one of the host's own.
	titleInBody = `.*\n\s*(?:(?:Approved-by:|\* ).*|(?P<title>.*))`
)

// mergeMessages match a subject, a line end and a body.
var mergeMessages = []struct {
	forge   changelog.Forge
	pattern *regexp.Regexp
}{
	{changelog.Bitbucket, regexp.MustCompile(`^Merge pull request #` + numberPart + ` in \S+ from (?P<branch>\S+) to `)},
	{changelog.GitHub, regexp.MustCompile(`^Merge pull request #` + numberPart + `(?: from (?:[^/\s]+/)?(?P<branch>\S+))?.*\n\s*(?P<title>.*)`)},
	{changelog.Azure, regexp.MustCompile(`^Merge pull request ` + numberPart + ` from (?P<branch>\S+) into .*\n\s*(?P<title>.*)`)},
	// Gitea
	{changelog.GitHub, regexp.MustCompile(`^Merge pull request '(?P<title>.*)' \(#` + numberPart + `\) from `)},
	{changelog.GitLab, regexp.MustCompile(`^Merge branch '(?P<branch>.*)' into .*\n\s*(?:(?P<title>.*)\n(?s:.*))??See merge request \S*!` + numberPart + `\b`)},
	{changelog.GitLab, regexp.MustCompile(`^(?P<title>.*)(?s:.*)\nSee merge request \S*!` + numberPart + `\b`)},
	{changelog.Bitbucket, regexp.MustCompile(`^Merged in (?P<branch>\S+) \(pull request #` + numberPart + `\)` + titleInBody)},
	{changelog.Bitbucket, regexp.MustCompile(`^Pull request #` + numberPart + `: (?P<title>.*)`)},
	{changelog.Azure, regexp.MustCompile(`^Merged PR ` + numberPart + `: (?P<title>.*)`)},
}

// mergeOf reads a commit's message. It gives the zero merge for one that no host wrote.
func mergeOf(subject, body string) merge {
	if !strings.HasPrefix(subject, "Merge") && !strings.HasPrefix(subject, "Pull request") && !strings.Contains(body, "See merge request") {
		return merge{}
	}
	for _, form := range mergeMessages {
		match := form.pattern.FindStringSubmatch(subject + "\n" + strings.ReplaceAll(body, "\r", ""))
		if match == nil {
			continue
		}
		part := func(name string) string {
			if at := form.pattern.SubexpIndex(name); at >= 0 {
				return strings.TrimSpace(match[at])
			}
			return ""
		}
		number, _ := strconv.Atoi(part("number"))
		return merge{form.forge, number, part("title"), part("branch")}
	}
	return merge{}
}
