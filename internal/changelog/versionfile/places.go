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

// matches reports whether the pattern selects the value whose path of keys is names. ["images", "0", "tag"] is selected
// by ["images", AnyName, "tag"], and by [AnyDepth, "tag"].
func (p KeyPattern) matches(names []string) bool {
	switch {
	case len(p) == 0 || len(names) == 0:
		return len(p) == len(names)
	case p[0] == AnyDepth:
		// The wildcard either ends here, or takes one more name.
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

// SetUnderKeys writes versions.Next into the text of a YAML, JSON, TOML or XML file, which errors call name. In each
// value that the keys select, such as image.tag, it replaces the first version number, whatever that is. found reports
// whether there was any. With an error, the text is returned as it was.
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
