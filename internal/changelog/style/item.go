package style

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/text"
)

var (
	removalWording = regexp.MustCompile(`(?i)^(\S+: +)?(remov|drop)`)
	saysBreaking   = regexp.MustCompile(`(?i)^\W*breaking`)
	endsParagraph  = regexp.MustCompile("^\\s*($|[*+-] |\\d+[.)] |```|~~~|[>|]|#+ )")
)

// item is a note as a list item. Its links follow its first paragraph, and the rest is indented under it.
func (s Style) item(n note.Note, repository string) string {
	lines := strings.Split(n.Markdown(), "\n")
	opening := slices.IndexFunc(lines, endsParagraph.MatchString)
	switch {
	case opening == 0:
		lines, opening = slices.Insert(lines, 0, ""), 1
	case opening < 0:
		opening = len(lines)
	}
	if n.Kind == note.Breaking && s.Name != HashiCorp && !saysBreaking.MatchString(lines[0]) {
		lines[0] = "**Breaking:** " + lines[0]
	}
	lines[opening-1] = strings.TrimRight(lines[opening-1], " ") + s.links(n, repository)
	if lines[0] = strings.TrimSpace(lines[0]); lines[0] == "" {
		lines = lines[1:]
	}
	return s.marker + " " + indent(2, strings.Join(lines, "\n")) + "\n"
}

// indent puts spaces before each line that is not the first, or blank.
func indent(spaces int, s string) string {
	lines := strings.Split(s, "\n")
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = strings.Repeat(" ", max(spaces, 0)) + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

// links is what follows a note's text, with a space before it.
func (s Style) links(n note.Note, repository string) string {
	var links, commits []string
	for _, number := range n.Numbers {
		links = append(links, s.numberLink(number, repository))
	}
	for _, commit := range n.Commits {
		if short := changelog.ShortHash(commit); repository == "" {
			commits = append(commits, short)
		} else {
			commits = append(commits, "["+short+"]("+repository+"/commit/"+commit+")")
		}
	}
	out := ""
	if s.Name == GitHub && len(n.Authors) > 0 {
		var mentions []string
		for _, login := range n.Authors {
			mentions = append(mentions, "@"+login)
		}
		out = " by " + text.List(mentions, "and")
	}
	switch {
	case len(links) == 0:
	case s.Name == HashiCorp:
		out += " " + strings.Join(links, " ")
	case s.Name == GitHub:
		out += " in " + strings.Join(links, ", ")
	default:
		out += " (" + strings.Join(links, ", ") + ")"
	}
	if len(commits) > 0 {
		out += " (" + strings.Join(commits, ", ") + ")"
	}
	return out
}

// numberLink links a number. GitHub leads /issues/N to a pull request, and /pull/N to an issue.
func (s Style) numberLink(number int, repository string) string {
	switch {
	case s.Name == HashiCorp && repository == "":
		return fmt.Sprintf("[GH-%d]", number)
	case s.Name == HashiCorp:
		return fmt.Sprintf("[[GH-%d](%s/issues/%d)]", number, repository, number)
	case repository == "":
		return fmt.Sprintf("#%d", number)
	case s.Name == GitHub:
		return fmt.Sprintf("%s/pull/%d", repository, number)
	}
	return fmt.Sprintf("[#%d](%s/pull/%d)", number, repository, number)
}
