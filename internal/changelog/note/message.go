package note

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
)

// squashedCommit matches a commit as "git merge --squash" lists it, up to its subject.
var squashedCommit = regexp.MustCompile(`(?m)^commit [0-9a-f]{40,64}\n(?:\w+: .*\n)+\n {4}`)

// ownWords is a commit's message or a pull request's description, less what it quotes:
// templates keep their examples in comments, and bots fold away other projects' release notes.
func ownWords(body string) string {
	if body = lineEnds.Replace(body); squashedCommit.MatchString(body) {
		body = strings.ReplaceAll(squashedCommit.ReplaceAllString(body, "* "), "\n    ", "\n")
	}
	return markdown.Unquoted(body)
}

var (
	footerStart = regexp.MustCompile(`^ {0,3}(?:[*-] )?(?:\*\*)?BREAKING[ -]CHANGES?(?::\*\*|\*\*:|:)\s*(.*)$`)
	// A footer ends at the next one, at a description's next heading, or at the next commit that a squash lists.
	footerEnd   = regexp.MustCompile(`^([A-Za-z][\w-]*(: | #)\S|-----|#{1,6} |See merge request |\* (feat|fix|chore|docs|test|ci|build|refactor|perf|style)(\(.*\))?!?: )`)
	saysNoBreak = regexp.MustCompile(`(?i)^[\s*_(-]*((none( (expected|intended|known|identified))?|no|n/?a|not applicable|no breaking changes?)[*_)]* *($|\n|[.,;!(–—]|- )|` +
		`(nil|nothing|false|-)[*_).]* *($|\n))`)
	listedCommit = regexp.MustCompile(`^( {0,3}[*-] +(?:[0-9a-f]{7,40} +)?)?(\S.*)$`)
)

// breakingFooter is the text of a message's BREAKING CHANGE footers. One that says "none" declares nothing.
func breakingFooter(body string) (detail string, found bool) {
	if !strings.Contains(body, "BREAKING") {
		return "", false
	}
	body = ownWords(body)
	var footers []string
	inside, inCode := false, markdown.CodeLines(body)
	for i, line := range splitLines(body) {
		if match := footerStart.FindStringSubmatch(line); match != nil && !inCode[i] {
			inside, footers = true, append(footers, match[1])
		} else if inside = inside && (inCode[i] || !footerEnd.MatchString(line)); inside {
			footers[len(footers)-1] += "\n" + line
		}
	}
	for _, footer := range footers {
		if !saysNoBreak.MatchString(footer) {
			detail, found = detail+footer+"\n", true
		}
	}
	return strings.TrimSpace(detail), found
}

// listedBreaks is the commits in a squash's message that are marked as breaks. A sign
// counts only where the message is a list of commits: in a description it is a mere warning.
func (r Reader) listedBreaks(body string) (notes []Note) {
	if !strings.Contains(body, "!:") && !strings.Contains(body, "!(") && !strings.Contains(body, "* ") && !strings.HasPrefix(body, "Squashed commit") {
		return nil
	}
	body = ownWords(body)
	inCode, isList := markdown.CodeLines(body), strings.HasPrefix(strings.TrimSpace(strings.TrimPrefix(body, "Squashed commit of the following:")), "* ")
	for i, line := range splitLines(body) {
		match := listedCommit.FindStringSubmatch(line)
		if match == nil || inCode[i] {
			continue
		}
		n, ok := r.OfPart(match[2], "")
		isMarked := n.Source == FromConventional && strings.Contains(match[2], "!") && (match[1] != "" || conventionalTypes[n.Type] != "")
		if ok && n.Kind == Breaking && (isMarked || isList && match[1] == "* " && !footerStart.MatchString(line)) {
			notes = append(notes, n)
		}
	}
	return notes
}

var (
	// overrideBlock is how release-please, and releaser-pleaser, let a message name the commits that it stands for.
	overrideBlock = regexp.MustCompile("(?s)BEGIN_COMMIT_OVERRIDE\\s(.*?)END_COMMIT_OVERRIDE|```rp-commits\\s(.*?)```")
	ownNumber     = regexp.MustCompile(` *\(#\d+\)$`)
)

// overrides is the Conventional Commits that take the place of a change's title.
func (r Reader) overrides(body string) (notes []Note) {
	if !strings.Contains(body, "COMMIT_OVERRIDE") && !strings.Contains(body, "rp-commits") {
		return nil
	}
	match := overrideBlock.FindStringSubmatch(ownWords(body))
	if match == nil {
		return nil
	}
	// Each commit's message runs up to the next subject.
	lines := splitLines(match[1] + match[2])
	for i, line := range slices.Backward(lines) {
		subject := ownNumber.ReplaceAllString(strings.TrimSpace(line), "")
		if _, isSubject := r.Conventional(subject, ""); isSubject {
			n, _ := r.Conventional(subject, strings.Join(lines[i+1:], "\n"))
			notes, lines = slices.Insert(notes, 0, n), lines[:i]
		}
	}
	return notes
}
