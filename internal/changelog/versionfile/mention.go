// Package versionfile finds a project's own version in a file, among those of its dependencies, and changes it.
package versionfile

import (
	"regexp"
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
}

func (m mention) end() int { return m.start + len(m.version) }

// dottedNumber captures all the numbers that are joined by dots, so that no part of an address such as 10.1.4.0 is taken for a version.
var dottedNumber = regexp.MustCompile(`(\d+(?:\.\d+)+)[0-9A-Za-z]*(?:[-+][0-9A-Za-z]+(?:[-+.][0-9A-Za-z]+)*)?`)

// mentionsIn lists the versions in a text, in order.
func mentionsIn(text string) []mention {
	return mentionsWithin(text, [][2]int{{0, len(text)}})
}

// mentionsWithin lists the versions in some spans of a text, each of which is a start and an end. They have to be in order.
func mentionsWithin(text string, spans [][2]int) []mention {
	var mentions []mention
	line, counted := 1, 0
	for _, span := range spans {
		part := text[span[0]:span[1]]
		for _, match := range dottedNumber.FindAllStringSubmatchIndex(part, -1) {
			if numbers := part[match[2]:match[3]]; strings.Count(numbers, ".") != 2 {
				continue
			}
			start := span[0] + match[0]
			line += strings.Count(text[counted:start], "\n")
			counted = start
			mentions = append(mentions, mention{version: part[match[0]:match[1]], start: start, line: line})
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
	same := filter(mentionsIn(text), func(m mention) bool { return m.version == old })
	return replaced(text, same, func(int) string { return next })
}
