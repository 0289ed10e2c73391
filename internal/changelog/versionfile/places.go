package versionfile

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// KeyPattern selects values in YAML, JSON, TOML or XML by the names and list positions that lead to them, as
// ["images", AnyName, "tag"] selects the tag of each image.
type KeyPattern []string

// The wildcards of a KeyPattern.
const (
	// AnyName stands for one name or position.
	AnyName = "*"
	// AnyDepth stands for any number of them, or none.
	AnyDepth = "**"
)

// String joins the pattern's steps with dots.
func (p KeyPattern) String() string { return strings.Join(p, ".") }

// matches reports whether the pattern selects the value that some names lead to.
func (p KeyPattern) matches(names []string) bool {
	switch {
	case len(p) == 0 || len(names) == 0:
		return len(p) == len(names)
	case p[0] == AnyDepth:
		return p[1:].matches(names) || p.matches(names[1:])
	default:
		return (p[0] == AnyName || p[0] == names[0]) && p[1:].matches(names[1:])
	}
}

// Keys select values in a file of some format.
type Keys struct {
	Format   Format
	Patterns []KeyPattern
}

// SetUnderKeys puts versions.Next into each value that the keys select, in place of the value's first version,
// whatever that is. It reports whether there is any such version. With an error, the text is returned as it was.
func SetUnderKeys(name, text string, keys Keys, versions Versions) (edited string, found bool, err error) {
	mentions, _, err := versions.mentionsInFormat(keys.Format, name, text)
	if err != nil {
		return text, false, err
	}

	selected := lists.Filter(mentions, func(m mention) bool {
		return m.isFirstInValue && slices.ContainsFunc(keys.Patterns, func(p KeyPattern) bool { return p.matches(m.names) })
	})
	return replaceMentions(text, selected, func(int) string { return versions.Next }), len(selected) > 0, nil
}

// SetFirst puts versions.Next in place of the first version in a text, whatever that is. A text without any is returned
// as it is.
func SetFirst(text string, versions Versions) string {
	mentions := versions.mentionsIn(text)
	if len(mentions) == 0 {
		return text
	}
	return replaceMentions(text, mentions[:1], func(int) string { return versions.Next })
}
