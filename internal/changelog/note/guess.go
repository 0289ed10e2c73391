package note

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// clue says that a text which matches a pattern is of a kind.
type clue struct {
	pattern *lazyregexp.Regexp
	kind    Kind
}

// newClue makes a rule for guessing a note's kind: a text that matches the regular expression, ignoring case, is of that
// kind.
func newClue(kind Kind, pattern string) clue {
	return clue{pattern: lazyregexp.New(`(?i)` + pattern), kind: kind}
}

// kindByClues guesses a note's kind from a title, a label or a heading. Each clue pairs a regular expression with a
// kind, and the first one that matches s decides.
func kindByClues(clues []clue, s string) (kind Kind, found bool) {
	for _, c := range clues {
		if c.pattern.MatchString(s) {
			return c.kind, true
		}
	}
	return "", false
}

// atStart anchors a pattern at a title's first word, which may follow a scope: "helm_release: Fix" or "[helm] Fix".
const atStart = `^(\S+: +|\[[^\]]*\] +)?`

// upkeepClue matches a title about work on the repository itself, such as "Fix flaky tests" or "Update CODEOWNERS".
var upkeepClue = newClue(Other,
	`\b(github actions?|ci-mgmt|codeowners|golangci|eslint|linters?|linting|`+
		`(smoke|unit|flaky|acceptance|e2e|integration) tests?|nightly build|(cron|ci|release) workflows?|gen-sdk)|`+
		`\bCI\b|`+
		atStart+`(fix|add|update)\w* (the )?(tests?|formatting|lint)$`)

// dependencyClue matches a title such as "Bump yaml", "Update all dependencies" or "Update yaml to v3.0.1".
var dependencyClue = newClue(Dependency,
	atStart+`(bump\w*|upgrade|update (module|dependency))\b|`+
		atStart+`(updat|combin)\w+ (.* )?(dependenc(y|ies)|deps|`+
		`(to|→|->) `+"`?"+`(v\d|\d+\.\d|[0-9a-f]{7})\S*( ?[\[(][^\])]*[\])])?$)`)

// wordingClues tell a kind from a note's first line. The first that matches wins, so "Fix a typo" is documentation.
var wordingClues = []clue{
	newClue(Breaking, `^\W*breaking( changes?)?[:\]*]|[\[(]breaking( change)?[\])]`),
	newClue(Security, `\bCVE-\d|\bGHSA-|[\[(]security[\])]`),
	newClue(Notice, `^revert "`),
	upkeepClue,
	newClue(Docs, `\b(typos?|readme|changelog\.md)\b|\b(docs|documentation)\W*$|`+atStart+`(document|docs)\b`),
	dependencyClue,
	newClue(Deprecation, atStart+`deprecat`),
	newClue(Bug, atStart+`(fix(e[sd])?|bugfix|correct(s|ed)?|prevent(s|ed)?|resolve[sd]?)\b`),
	newClue(Feature, atStart+`(add(s|ed)?|introduce[sd]?|implement(s|ed)?|supports?|new)\b`),
	newClue(Enhancement, atStart+`(improve[sd]?|allow(s|ed)?|enable[sd]?|expose[sd]?|extend(s|ed)?|speed up)\b`),
}

// IsUpkeep guesses whether a title describes maintenance of the repository itself, such as "Fix flaky tests". Users are
// not affected by such work, so a changelog may leave it out.
func IsUpkeep(title string) bool { return upkeepClue.pattern.MatchString(title) }

// IsUpdate guesses whether a title describes a dependency update, such as "Bump yaml" or "Update yaml to v3.0.1".
func IsUpdate(title string) bool { return dependencyClue.pattern.MatchString(title) }

// GuessKind returns the kind that the first line of a note's text suggests, for notes whose author gave no type: Bug for
// "Fix a crash". It returns fallback if the wording suggests none.
func GuessKind(wording string, fallback Kind) Kind {
	firstLine, _, _ := strings.Cut(wording, "\n")
	if kind, ok := kindByClues(wordingClues, firstLine); ok {
		return kind
	}
	return fallback
}

// labelClues tell a kind from a pull request's label, which may have a prefix: "bug", "kind/bug" or "type: bug".
var labelClues = []clue{
	newClue(None, `^(release-note[-/]none|(skip|no)[- ]changelog|impact/no-changelog-required)$`),
	newClue(Breaking, `(^|/|: ?)(breaking([- ]change)?|release-note-action-required)$`),
	newClue(Security, `(^|/|: ?)security$`),
	newClue(Deprecation, `(^|/|: ?)deprecation$`),
	newClue(Feature, `(^|/|: ?)(feature|new-resource|new-data-source)$`),
	newClue(Enhancement, `(^|/|: ?)enhancement$`),
	newClue(Bug, `(^|/|: ?)(bug|regression)$`),
	newClue(Dependency, `(^|/|: ?)dependencies$`),
	newClue(Docs, `(^|/|: ?)(docs|documentation)$`),
}

// KindOfLabels returns the note kind that a pull request's labels declare, such as Bug for "kind/bug", or None for
// "skip-changelog". If several labels declare one, the most important wins.
func KindOfLabels(labels []string) (kind Kind, found bool) {
	for _, label := range labels {
		named, ok := kindByClues(labelClues, label)
		if !ok {
			continue
		}
		if !found || labelOutranks(named, kind) {
			kind = named
			found = true
		}
	}
	return kind, found
}

// labelOutranks reports whether a label of kind a wins over one of kind b on the same pull request.
// A break wins over everything, then a label such as skip-changelog, and then the more important kind.
func labelOutranks(a, b Kind) bool {
	switch {
	case a == Breaking || b == Breaking:
		return a == Breaking
	case a == None || b == None:
		return a == None
	default:
		return a.Rank() < b.Rank()
	}
}

// headingClues tell a kind from a heading such as "Bug fixes". The first that matches wins.
var headingClues = []clue{
	newClue(Enhancement, `non-?breaking`),
	newClue(Breaking, `\b(breaking|removed|removals?|important|action required)\b`),
	newClue(Security, `\bsecurity\b`),
	newClue(Deprecation, `\bdeprecat(ed|ions?)\b`),
	newClue(Hotfix, `\bhotfix(es)?\b`),
	newClue(Bug, `\b(bugs?|bugfix(es)?|fix(e[sd])?)\b`),
	newClue(Feature, `\b(features?|feat|added|new|major changes)\b`),
	newClue(Enhancement, `\b(enhancements?|improvements?|improved|changed)\b`),
	newClue(Docs, `\b(docs?|documentation)\b`),
	newClue(Dependency, `\b(dependenc(y|ies)|deps)\b`),
	newClue(Notice, `\bnotes?\b`),
	newClue(Other, `\b(others?|misc\w*|internal|chores?|maintenance)\b`),
}

// KindOfHeading returns the note kind that a changelog's heading or the name of a changie kind stands for, such as Bug
// for "Bug fixes" or "Fixed". It reports false for a heading that it does not recognise.
func KindOfHeading(heading string) (Kind, bool) {
	return kindByClues(headingClues, strings.ReplaceAll(heading, "_", " "))
}
