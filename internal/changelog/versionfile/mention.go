// Package versionfile finds a project's own version in a file, among those of its dependencies, and changes it.
package versionfile

import (
	"regexp"
	"slices"
	"strings"
)

// mention is a place where a text has a version.
type mention struct {
	// version is the whole of it, with any suffix such as "-rc.2", and without a "v" in front.
	version string
	// start is an offset in the text, and line counts from 1.
	start, line int
	// key is the way to the value that holds it, such as "image.tag". It is empty in a comment, and in a file that has no keys.
	key string
	// isAlone says that it is all of the span in which it was found, but for a "v".
	isAlone bool
}

func (m mention) end() int { return m.start + len(m.version) }

var (
	// dottedNumber captures all the numbers that are joined by dots, so that no part of an address such as 10.1.4.0 is taken for a version.
	dottedNumber = regexp.MustCompile(`(\d+(?:\.\d+)+)[0-9A-Za-z]*(?:[-+][0-9A-Za-z]+(?:[-+.][0-9A-Za-z]+)*)?`)
	// anotherRelease matches the suffixes that make a version another one: "-rc.2", "rc1", "-0.20260102" or "+build".
	// Others name a flavour or a file of the same release, as in 1.4.0-alpine and acme-1.4.0-linux.tgz.
	anotherRelease = regexp.MustCompile(`(?i)^(?:[0-9a-z+]|[-.]\d|-(?:a|b|m|rc|alpha|beta|pre|preview|dev|devel|snapshot|nightly|next|canary)(?:[^a-z]|$))`)
)

// versionIn is the version that a word begins with. numbers is the word's first three numbers.
func (v Versions) versionIn(word, numbers string) string {
	// A known pre-release is tried first, since its own suffix may be any word.
	for _, version := range slices.Concat([]string{v.Next, v.Previous}, v.Interim) {
		suffix, found := strings.CutPrefix(word, version)
		if found && len(version) > len(numbers) && !anotherRelease.MatchString(suffix) {
			return version
		}
	}
	if anotherRelease.MatchString(word[len(numbers):]) {
		return word
	}
	return numbers
}

// mentionsIn lists the versions in a text, in order.
func (v Versions) mentionsIn(text string) []mention {
	return v.mentionsWithin(text, [][2]int{{0, len(text)}})
}

// mentionsWithin lists the versions in some spans of a text, each of which is a start and an end. They have to be in order.
func (v Versions) mentionsWithin(text string, spans [][2]int) []mention {
	var mentions []mention
	line, counted := 1, 0
	for _, span := range spans {
		part := text[span[0]:span[1]]
		for _, match := range dottedNumber.FindAllStringSubmatchIndex(part, -1) {
			word, numbers := part[match[0]:match[1]], part[match[2]:match[3]]
			if strings.Count(numbers, ".") != 2 {
				continue
			}
			start := span[0] + match[0]
			line += strings.Count(text[counted:start], "\n")
			counted = start
			mentions = append(mentions, mention{version: v.versionIn(word, numbers), start: start, line: line, isAlone: strings.TrimPrefix(part, "v") == word})
		}
	}
	return mentions
}

// replaced is the text with another in place of each of some mentions. with is given the mention's position in the list.
func replaced(text string, mentions []mention, with func(position int) string) string {
	var out strings.Builder
	done := 0
	for i, m := range mentions {
		out.WriteString(text[done:m.start])
		out.WriteString(with(i))
		done = m.end()
	}
	out.WriteString(text[done:])
	return out.String()
}

// filter lists the mentions that pass a test.
func filter(mentions []mention, keep func(mention) bool) []mention {
	var kept []mention
	for _, m := range mentions {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

// ReplaceAll puts next in place of every mention of old. It leaves alone a longer version, such as 1.4.0-rc.2 for 1.4.0.
func ReplaceAll(text, old, next string) string {
	same := filter(Versions{Previous: old}.mentionsIn(text), func(m mention) bool { return m.version == old })
	return replaced(text, same, func(int) string { return next })
}
