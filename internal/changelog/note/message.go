package note

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
)

// squashedCommit matches the header of a commit as "git merge --squash" lists it: the line "commit HASH",
// lines such as "Author: …", and the indentation of the subject.
var squashedCommit = lazyregexp.New(`(?m)^commit [0-9a-f]{40,64}\n(?:\w+: .*\n)+\n {4}`)

// withoutQuotedText removes the parts of a commit message or a pull request's description that must not be read as
// release notes: HTML comments, blockquotes and <details> sections. Templates keep their examples in comments, and bots
// put other projects' release notes in <details>.
//
// It also rewrites the commits that "git merge --squash" lists as items such as "* fix: a crash", so that later steps
// need only know the form of GitHub's squashes.
func withoutQuotedText(body string) string {
	body = toLF.Replace(body)
	if squashedCommit.MatchString(body) {
		body = squashedCommit.ReplaceAllString(body, "* ")
		body = strings.ReplaceAll(body, "\n    ", "\n")
	}
	return markdown.Unquoted(body)
}

var (
	// footerStart matches a line such as "BREAKING CHANGE: set x" or "- **BREAKING-CHANGES:** set x",
	// and captures what follows the colon.
	footerStart = lazyregexp.New(`^ {0,3}(?:[*-] )?(?:\*\*)?BREAKING[ -]CHANGES?(?::\*\*|\*\*:|:)\s*(.*)$`)
	// footerEnd matches a line that is no longer part of a footer: the next footer ("Refs: #3"), a rule,
	// a description's next heading, GitLab's closing line, or the next commit that a squash lists ("* fix: a").
	footerEnd = lazyregexp.New(`^([A-Za-z][\w-]*(: | #)\S|-----|#{1,6} |See merge request |` +
		`\* (feat|fix|chore|docs|test|ci|build|refactor|perf|style)(\(.*\))?!?: )`)
	// saysNoBreak matches a footer's text that denies any break, such as "none", "N/A" or "No, it is internal".
	// It does not match "none of the old flags work".
	saysNoBreak = lazyregexp.New(`(?i)^[\s*_(-]*(` +
		`(none( (expected|intended|known|identified))?|no|n/?a|not applicable|no breaking changes?)` +
		`[*_)]* *($|\n|[.,;!(–—]|- )|` +
		`(nil|nothing|false|-)[*_).]* *($|\n))`)
)

// declaredBreak reports whether a message declares a break in BREAKING CHANGE footers, and joins their texts.
// A footer that says "none" declares nothing, and neither does one that the message only quotes.
func declaredBreak(body string) (detail string, found bool) {
	if !strings.Contains(body, "BREAKING") {
		return "", false
	}
	footers := lists.Reject(breakingFooters(withoutQuotedText(body)), saysNoBreak.MatchString)
	return strings.TrimSpace(strings.Join(footers, "\n")), len(footers) > 0
}

// breakingFooters lists the text of each BREAKING CHANGE footer in a message. A footer may run over many lines.
// A line in a code sample neither starts one nor ends one.
func breakingFooters(body string) []string {
	var footers []string
	inCode := markdown.CodeLines(body)
	inFooter := false
	for i, line := range splitLines(body) {
		start := footerStart.FindStringSubmatch(line)
		switch {
		case start != nil && !inCode[i]:
			footers = append(footers, start[1])
			inFooter = true
		case inFooter && (inCode[i] || !footerEnd.MatchString(line)):
			footers[len(footers)-1] += "\n" + line
		default:
			inFooter = false
		}
	}
	return footers
}

// listedCommit matches a line that may name a commit, such as "* 1a2b3c4 feat!: drop x".
// It captures the bullet with any hash, which may both be absent, and then the subject.
var listedCommit = lazyregexp.New(`^( {0,3}[*-] +(?:[0-9a-f]{7,40} +)?)?(\S.*)$`)

// listedBreaks returns a note for each breaking commit that the message of a squash merge lists, such as
// "* feat!: drop x". Without this, a break that only one of the squashed commits declared would be lost. An emoji such
// as ⚠️ marks a break only if the message starts with a list of commits, since in a description it is just a warning.
func (r Reader) listedBreaks(body string) []Note {
	if !mayListBreaks(body) {
		return nil
	}
	body = withoutQuotedText(body)
	inCode := markdown.CodeLines(body)
	isCommitList := opensWithCommitList(body)

	var notes []Note
	for i, line := range splitLines(body) {
		match := listedCommit.FindStringSubmatch(line)
		if match == nil || inCode[i] {
			continue
		}
		bullet, subject := match[1], match[2]
		n, ok := r.OfPart(subject, "")
		if !ok || n.Kind != Breaking {
			continue
		}

		// Prose such as "Wow!: fast" has the form of a Conventional Commit, but neither a bullet nor a known type.
		looksLikeCommit := bullet != "" || conventionalTypes[n.Type] != ""
		hasExclamationMark := n.Source == FromConventional && strings.Contains(subject, "!")
		isItemOfCommitList := isCommitList && bullet == "* " && !footerStart.MatchString(line)
		if (hasExclamationMark && looksLikeCommit) || isItemOfCommitList {
			notes = append(notes, n)
		}
	}
	return notes
}

// mayListBreaks is a quick test of whether a message could list a squashed commit that is breaking. It saves parsing
// most messages as Markdown. It looks for the "!" of a Conventional Commit, as in "feat!:" or "feat!(api):", and for
// signs of a list of commits.
func mayListBreaks(body string) bool {
	hasExclamationMark := strings.Contains(body, "!:") || strings.Contains(body, "!(")
	return hasExclamationMark || strings.Contains(body, "* ") || strings.HasPrefix(body, "Squashed commit")
}

// opensWithCommitList reports whether a message opens with a "* " list, as that of a squash does.
func opensWithCommitList(body string) bool {
	body = strings.TrimPrefix(body, "Squashed commit of the following:")
	return strings.HasPrefix(strings.TrimSpace(body), "* ")
}

// trailingPullNumber matches the " (#12)" that ends a squash's subject.
var trailingPullNumber = lazyregexp.New(` *\(#\d+\)$`)

// overrideNotes returns a note for each Conventional Commit in the override block of a commit message or a pull
// request's description. The tools release-please and releaser-pleaser let authors write such a block to replace the
// note that the change's title would give. It returns nil if there is no such block.
func (r Reader) overrideNotes(body string) []Note {
	if !strings.Contains(body, "COMMIT_OVERRIDE") && !strings.Contains(body, "rp-commits") {
		return nil
	}
	lines := splitLines(overrideBlock(withoutQuotedText(body)))

	// Each commit's message runs up to the next subject, so the lines are read from the last.
	var notes []Note
	messageEnd := len(lines)
	for i, line := range slices.Backward(lines) {
		subject := trailingPullNumber.ReplaceAllString(strings.TrimSpace(line), "")
		if _, isSubject := r.Conventional(subject, ""); !isSubject {
			continue
		}
		n, _ := r.Conventional(subject, strings.Join(lines[i+1:messageEnd], "\n"))
		notes = append(notes, n)
		messageEnd = i
	}
	slices.Reverse(notes)
	return notes
}

// overrideBlock returns the content of a message's first override block, or "" if it has none. In such a block, authors
// list the commit messages to use for the changelog in place of the title. The tool release-please marks it with
// BEGIN_COMMIT_OVERRIDE and END_COMMIT_OVERRIDE, and releaser-pleaser uses a code block in the language rp-commits.
func overrideBlock(body string) string {
	fenced, fencedAt, hasFenced := markdown.FindLooseBlock(body, "rp-commits")
	before, afterBegin, _ := strings.Cut(body, "BEGIN_COMMIT_OVERRIDE")
	marked, _, isMarked := strings.Cut(afterBegin, "END_COMMIT_OVERRIDE")
	if !isMarked || (hasFenced && fencedAt < len(before)) {
		return fenced
	}
	return marked
}
