package probe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// A provider tells what it wants only in its errors. This file reads from their text which fields they are about, and
// which values and limits they name. The patterns follow the SDKs' stock validators.

var (
	// setSubscript matches the plugin framework's step into an item of a set, as in `rule[Value({"port":1})]`.
	setSubscript = lazyregexp.New(`\[Value\(.*?\)\]`)
	// subscript matches any step into a collection, such as that one, [0], [*], ["key"] or SDKv2's ".0".
	subscript = lazyregexp.New(setSubscript.String() + `|\[(?:\d+|\*|"[^"]*")\]|\.\d+\b`)
	// dottedName matches what could be a name or a path. In the framework's paths, the step "<" goes up to the parent.
	dottedName = lazyregexp.New(`[a-z][a-z0-9_]*(?:\.(?:[a-z][a-z0-9_]*|<))*`)
	// stepDownAndUp matches a name and the "<" that undoes it, such as the start of "mode.<.size".
	stepDownAndUp = lazyregexp.New(`[a-z0-9_]+\.<\.`)
	// quotedText captures a text in any of the three kinds of quotes.
	quotedText = lazyregexp.New("\"([^\"]*)\"|`([^`]*)`|'([^']*)'")
	// unquotedChoices captures a list of choices, as in "one of [A B]", "must be A, B or C" and the pattern "^(A|B)$".
	unquotedChoices = lazyregexp.New(`(?i)(?:one of|values are|values|must be)(?: the following)?:? *` +
		`(?:\[([^"\]]+)\]|([\w./-]+(?:(?:,| or|, or) [\w./-]+)+))` +
		`|[(^]([\w-]+(?:\|[\w-]+)+)[)$]`)
	// choiceSeparators turns what parts the choices in such a list into spaces.
	choiceSeparators = strings.NewReplacer(",", " ", " or ", " ", "|", " ")
	// wholeNumber captures an integer that stands by itself, and so is no index in a path.
	wholeNumber = lazyregexp.New(`(?:^|[\s(]|\s\[)(-?\d+)\b`)
	// aboutLimits matches the words of an error about a limit on a number, a length or a size.
	aboutLimits = lazyregexp.New(`(?i)\b(?:at least|at most|between|range|length|characters|m(?:ax|in)imum|` +
		`(?:greater|less|more|longer|shorter) than|exceed)\b`)
	// variableText matches the addresses and numbers by which two errors with the same cause can differ.
	variableText = lazyregexp.New(`0x[0-9a-f]+|\d+`)
)

// namePrefixes are what may come just before a field's name in an error.
var namePrefixes = []string{
	`"`, "`", "[", ",", ", ", " or ", "of: ", "expected ", " of ", " for ", "conflicts with ", "Attribute ", "Block ",
}

// namesIn lists what may be the names and paths of fields in an error's text, without their subscripts.
// For "expected rule.0.port to be at least 1", the list has "rule.port".
func namesIn(message string) []string {
	// An error may quote the probe's long filler text, which would pass for a name.
	message = strings.ReplaceAll(message, longText, "")
	message = subscript.ReplaceAllString(message, "")

	var names []string
	for _, match := range dottedName.FindAllStringIndex(message, -1) {
		start, end := match[0], match[1]
		name := message[start:end]
		if !looksLikeName(name, message[:start]) {
			continue
		}

		// In the framework's relative paths "<" goes up a level, so "rule.mode.<.size" is "rule.size".
		for stepDownAndUp.MatchString(name) {
			name = stepDownAndUp.ReplaceAllString(name, "")
		}
		names = append(names, name)
	}
	return names
}

// looksLikeName reports whether a word of an error is likely to be a field's name. Names such as "value" and "type"
// are also plain words, so one without a dot or an underscore counts only at the start, or after one of namePrefixes.
func looksLikeName(word, textBefore string) bool {
	if strings.ContainsAny(word, "._") || textBefore == "" {
		return true
	}
	return slices.ContainsFunc(namePrefixes, func(prefix string) bool { return strings.HasSuffix(textBefore, prefix) })
}

// mentionedFields lists the fields that an error's text names, each once.
func (b *body) mentionedFields(diagnostic tfplugin.Error) []*field {
	atPath := b.byPath[diagnostic.Path]

	var mentioned []*field
	for _, name := range namesIn(diagnostic.Text) {
		if f := b.resolveName(name, atPath); f != nil {
			mentioned = lists.Union(mentioned, f)
		}
	}
	return mentioned
}

// resolveName returns the field that a name or a path in an error stands for, or nil. near is the field that the error
// is attached to, if any. A name without dots is looked for inside that field, then beside it, and then at the top level.
func (b *body) resolveName(name string, near *field) *field {
	if near == nil || near.isRoot() || strings.Contains(name, ".") {
		return b.byPath[name]
	}

	inside := near.path + "." + name
	beside := strings.TrimSuffix(near.path, near.Name) + name
	return cmp.Or(b.byPath[inside], b.byPath[beside], b.byPath[name])
}

// blamedField returns the field that a validation error is about, as near as that is certain. It goes by the error's
// path where that can be trusted, and otherwise by an attribute that its text names. Failing both, it returns a block
// around the attribute, or the root, which stands for the whole subject.
func (b *body) blamedField(diagnostic tfplugin.Error) *field {
	// SDKv2's paths stop at a set, and below this depth it overwrites them. Older SDKs give none.
	const trustedDepth = 3
	atPath := cmp.Or(b.byPath[diagnostic.Path], b.root)
	if atPath.isLeaf() && atPath.depth <= trustedDepth {
		return atPath
	}

	block := atPath
	for block.depth > trustedDepth {
		block = block.parent
	}
	for _, f := range b.mentionedFields(diagnostic) {
		if f.isLeaf() && block.contains(f) {
			return f
		}
	}
	return block
}

// valuesOfferedIn lists the values for an attribute that an error or a description offers: its choices and, for a
// number, its limits. For "expected mode to be one of [FAST SLOW]", they are FAST and SLOW. They are only guesses, to
// be tried.
func (f *field) valuesOfferedIn(message string) []string {
	// The framework's paths quote a set's items, which are no offers, and some of its errors quote each choice twice.
	message = setSubscript.ReplaceAllString(message, "")
	message = strings.ReplaceAll(message, `\"`, "")

	// In both patterns, only one group of a match is not empty.
	var values []string
	for _, match := range quotedText.FindAllStringSubmatch(message, -1) {
		values = append(values, cmp.Or(match[1:]...))
	}
	for _, match := range unquotedChoices.FindAllStringSubmatch(message, -1) {
		choices := choiceSeparators.Replace(cmp.Or(match[1:]...))
		values = append(values, strings.Fields(choices)...)
	}
	if f.Type.Innermost().Shape == schema.Number {
		values = append(values, numbersIn(message)...)
	}

	// An error quotes what it was given, so without a limit each offer could lead to a longer one.
	const maxLength, maxValues = 64, 200
	values = lists.Reject(values, func(value string) bool {
		// A text with a backslash or a brace is likelier to be a regular expression or a printed object than a value.
		looksLikeCode := strings.ContainsAny(value, `\{`)
		if len(value) > maxLength || looksLikeCode {
			return true
		}
		// An error also quotes the leaf's own name or path.
		return value == f.Name || subscript.ReplaceAllString(value, "") == f.path
	})
	return lists.WithoutRepeats(firstFew(values, maxValues))
}

// firstFew returns the first n items, or all if there are no more.
func firstFew[Item any](items []Item, n int) []Item { return items[:min(len(items), n)] }

// numbersIn lists the integers in an error's text.
func numbersIn(message string) []string {
	return lists.Map(wholeNumber.FindAllStringSubmatch(message, -1), func(match []string) string { return match[1] })
}

// newLimits lists up to two numbers that may be a validator's new limits: those that the new release's error has, and
// the old one's lacks. For "expected size to be in the range (1 - 32), got 60" and no old error, they are 1 and 32. It
// lists none if the new error is not about a limit.
func newLimits(oldMessage, newMessage string) []int {
	const maxLimits = 2
	demand, _, _ := strings.Cut(newMessage, ", got")
	if !aboutLimits.MatchString(demand) {
		return nil
	}

	oldNumbers := numbersIn(oldMessage)
	var limits []int
	for _, number := range numbersIn(demand) {
		limit, err := strconv.Atoi(number)
		if err == nil && !slices.Contains(oldNumbers, number) {
			limits = append(limits, limit)
		}
	}
	return firstFew(limits, maxLimits)
}

// diagnosticsNotIn lists the errors or warnings whose text none of the others has.
func diagnosticsNotIn(diagnostics, others []tfplugin.Error) []tfplugin.Error {
	return lists.Reject(diagnostics, func(diagnostic tfplugin.Error) bool {
		return slices.ContainsFunc(others, func(other tfplugin.Error) bool { return other.Text == diagnostic.Text })
	})
}
