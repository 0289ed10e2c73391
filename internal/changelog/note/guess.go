package note

import (
	"regexp"
	"strings"
)

type clue struct {
	pattern *regexp.Regexp
	kind    Kind
}

func clueTo(kind Kind, pattern string) clue { return clue{regexp.MustCompile(`(?i)` + pattern), kind} }

func firstClue(clues []clue, s string) (Kind, bool) {
	for _, c := range clues {
		if c.pattern.MatchString(s) {
			return c.kind, true
		}
	}
	return "", false
}

// A wording clue may follow a scope, as in "`helm_release`: Fix a crash".
const start = `^(\S+: +|\[[^\]]*\] +)?`

// upkeep is work on the repository itself.
var upkeep = clueTo(Other, `\b(github actions?|ci-mgmt|codeowners|golangci|eslint|linters?|linting|(smoke|unit|flaky|acceptance|e2e|integration) tests?|nightly build|(cron|ci|release) workflows?|gen-sdk)|\bCI\b|`+
	start+`(fix|add|update)\w* (the )?(tests?|formatting|lint)$`)

var update = clueTo(Dependency, start+`(bump\w*|upgrade|update (module|dependency))\b|`+
	start+`(updat|combin)\w+ (.* )?(dependenc(y|ies)|deps|(to|→|->) `+"`?"+`(v\d|\d+\.\d|[0-9a-f]{7})\S*( ?[\[(][^\])]*[\])])?$)`)

var wordingClues = []clue{
	clueTo(Breaking, `^\W*breaking( changes?)?[:\]*]|[\[(]breaking( change)?[\])]`),
	clueTo(Security, `\bCVE-\d|\bGHSA-|[\[(]security[\])]`),
	clueTo(Notice, `^revert "`),
	upkeep,
	clueTo(Docs, `\b(typos?|readme|changelog\.md)\b|\b(docs|documentation)\W*$|`+start+`(document|docs)\b`),
	update,
	clueTo(Deprecation, start+`deprecat`),
	clueTo(Bug, start+`(fix(e[sd])?|bugfix|correct(s|ed)?|prevent(s|ed)?|resolve[sd]?)\b`),
	clueTo(Feature, start+`(add(s|ed)?|introduce[sd]?|implement(s|ed)?|supports?|new)\b`),
	clueTo(Enhancement, start+`(improve[sd]?|allow(s|ed)?|enable[sd]?|expose[sd]?|extend(s|ed)?|speed up)\b`),
}

// IsUpkeep reports whether a title tells of work on the repository itself, such as its tests or workflows.
func IsUpkeep(title string) bool { return upkeep.pattern.MatchString(title) }

// IsUpdate reports whether a title tells of a dependency's update.
func IsUpdate(title string) bool { return update.pattern.MatchString(title) }

// Guess tells the kind of a note that has no type from its wording.
func Guess(wording string, otherwise Kind) Kind {
	firstLine, _, _ := strings.Cut(wording, "\n")
	if kind, ok := firstClue(wordingClues, firstLine); ok {
		return kind
	}
	return otherwise
}

var labelClues = []clue{
	clueTo(None, `^(release-note[-/]none|(skip|no)[- ]changelog|impact/no-changelog-required)$`),
	clueTo(Breaking, `(^|/|: ?)(breaking([- ]change)?|release-note-action-required)$`),
	clueTo(Security, `(^|/|: ?)security$`),
	clueTo(Deprecation, `(^|/|: ?)deprecation$`),
	clueTo(Feature, `(^|/|: ?)(feature|new-resource|new-data-source)$`),
	clueTo(Enhancement, `(^|/|: ?)enhancement$`),
	clueTo(Bug, `(^|/|: ?)(bug|regression)$`),
	clueTo(Dependency, `(^|/|: ?)dependencies$`),
	clueTo(Docs, `(^|/|: ?)(docs|documentation)$`),
}

// KindOfLabels is the most important kind that a pull request's labels name.
func KindOfLabels(labels []string) (kind Kind, found bool) {
	for _, label := range labels {
		named, ok := firstClue(labelClues, label)
		if ok && (!found || named == Breaking || kind != Breaking && (named == None || kind != None && named.Rank() < kind.Rank())) {
			kind, found = named, true
		}
	}
	return kind, found
}

var headingClues = []clue{
	clueTo(Enhancement, `non-?breaking`),
	clueTo(Breaking, `\b(breaking|removed|removals?|important|action required)\b`),
	clueTo(Security, `\bsecurity\b`),
	clueTo(Deprecation, `\bdeprecat(ed|ions?)\b`),
	clueTo(Hotfix, `\bhotfix(es)?\b`),
	clueTo(Bug, `\b(bugs?|bugfix(es)?|fix(e[sd])?)\b`),
	clueTo(Feature, `\b(features?|feat|added|new|major changes)\b`),
	clueTo(Enhancement, `\b(enhancements?|improvements?|improved|changed)\b`),
	clueTo(Docs, `\b(docs?|documentation)\b`),
	clueTo(Dependency, `\b(dependenc(y|ies)|deps)\b`),
	clueTo(Notice, `\bnotes?\b`),
	clueTo(Other, `\b(others?|misc\w*|internal|chores?|maintenance)\b`),
}

// KindOfHeading is the kind that a changelog's heading, or a changie kind, stands for.
func KindOfHeading(heading string) (Kind, bool) {
	return firstClue(headingClues, strings.ReplaceAll(heading, "_", " "))
}
