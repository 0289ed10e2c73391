// Package versionfile finds a project's own version in a file, among those of its dependencies, and changes it.
package versionfile

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// mention is a place where a text has a version.
type mention struct {
	// version is the whole of it, with any suffix such as "-rc.2", and without a "v" in front.
	version string
	// start is an offset in the text, and line counts from 1.
	start, line int
	// key is the path of the value that holds it, such as "image.tag".
	// It is empty in a comment, and in a file that has no keys.
	key string
	// names are the steps of that path, which may have dots of their own.
	names []string
	// isFirstInValue says that the value has no other version before this one.
	isFirstInValue bool
	// fillsSpan says that it is all of the span in which it was found, but for a "v".
	fillsSpan bool
}

// end returns the offset in the file's text just past this occurrence of a version number.
func (m mention) end() int { return m.start + len(m.version) }

// span is the bytes [start, end) of a text.
type span struct{ start, end int }

var (
	// dottedNumber matches a word such as "1.4.0-rc.2". It captures all the numbers that are joined by dots,
	// so that no part of an address such as 10.1.4.0 is taken for a version.
	dottedNumber = lazyregexp.New(`(\d+(?:\.\d+)+)[0-9A-Za-z]*(?:[-+][0-9A-Za-z]+(?:[-+.][0-9A-Za-z]+)*)?`)
	// anotherRelease matches the suffixes that make a version another one: "-rc.2", "rc1", "-0.20260102" or "+build".
	// Others name a flavour or a file of the same release, as in 1.4.0-alpine and acme-1.4.0-linux.tgz.
	anotherRelease = lazyregexp.New(`(?i)^(?:[0-9a-z+]|[-.]\d|` +
		`-(?:a|b|m|rc|alpha|beta|pre|preview|dev|devel|snapshot|nightly|next|canary)(?:[^a-z]|$))`)
)

// versionAtStart decides how much of a word is the version, and so would be replaced in a release. For "1.4.0-alpine" it
// returns "1.4.0", since the suffix only names a variant. For "1.4.0-rc.2" it returns the whole word, since that is a
// different release. numbers is the word's leading "1.4.0".
func (v Versions) versionAtStart(word, numbers string) string {
	// The project's own pre-releases are tried first, since their suffixes may be any word, as in 1.4.0-mybranch.
	for _, version := range slices.Concat([]string{v.Next, v.Previous}, v.Interim) {
		rest, found := strings.CutPrefix(word, version)
		hasSuffix := len(version) > len(numbers)
		if found && hasSuffix && !anotherRelease.MatchString(rest) {
			return version
		}
	}

	if anotherRelease.MatchString(word[len(numbers):]) {
		return word
	}
	return numbers
}

// mentionsIn lists all the versions in a text, the project's or not, in order.
func (v Versions) mentionsIn(text string) []mention {
	return v.mentionsWithin(text, []span{{start: 0, end: len(text)}})
}

// mentionsWithin finds the version numbers of three parts, such as 1.4.0, in some byte ranges of a text, with the offset
// and line of each. They are the candidates for the project's own version. The ranges must be in order.
func (v Versions) mentionsWithin(text string, spans []span) []mention {
	var mentions []mention
	line, countedUpTo := 1, 0
	for _, s := range spans {
		part := text[s.start:s.end]
		for _, match := range dottedNumber.FindAllStringSubmatchIndex(part, -1) {
			word, numbers := part[match[0]:match[1]], part[match[2]:match[3]]
			if strings.Count(numbers, ".") != 2 {
				continue
			}

			start := s.start + match[0]
			line += strings.Count(text[countedUpTo:start], "\n")
			countedUpTo = start
			mentions = append(mentions, mention{
				version:   v.versionAtStart(word, numbers),
				start:     start,
				line:      line,
				fillsSpan: strings.TrimPrefix(part, "v") == word,
			})
		}
	}
	return mentions
}

// replaceMentions returns the text with each of the given occurrences of a version number replaced. replacement is
// called with the occurrence's index in mentions, and returns its new text. The mentions must be in the order of the
// text.
func replaceMentions(text string, mentions []mention, replacement func(index int) string) string {
	var out strings.Builder
	copiedUpTo := 0
	for i, m := range mentions {
		out.WriteString(text[copiedUpTo:m.start])
		out.WriteString(replacement(i))
		copiedUpTo = m.end()
	}
	out.WriteString(text[copiedUpTo:])
	return out.String()
}

// ReplaceAll replaces every occurrence of the version old in a text with next, as when a changelog's section is
// renumbered. Unlike strings.ReplaceAll, it leaves alone a different version that contains old, such as 1.4.0-rc.2 or
// 11.4.0 for 1.4.0.
func ReplaceAll(text, old, next string) string {
	mentions := Versions{Previous: old}.mentionsIn(text)
	ofOld := lists.Filter(mentions, func(m mention) bool { return m.version == old })
	return replaceMentions(text, ofOld, func(int) string { return next })
}
