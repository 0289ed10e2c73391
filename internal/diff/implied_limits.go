package diff

import (
	"math"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// impliesLimit reports whether a type's other keywords already keep every value within a limit, which then refuses
// nothing. Maintainers often add such limits to lower the estimated cost of their CEL rules: maxLength 5 to the enum of
// "Allow" and "Deny".
func impliesLimit(t *schema.Type, keyword string, limit finding.Limit) bool {
	possible := spanOf(t, keyword)
	if isLowerBound(keyword) {
		return possible.least > limit.Value || possible.least == limit.Value && !limit.IsExclusive
	}
	return possible.most < limit.Value || possible.most == limit.Value && !limit.IsExclusive
}

// span is the least and the most that some measure of a type's values can be, such as the length of its strings.
type span struct{ least, most float64 }

var (
	anySize   = span{0, math.Inf(1)}
	anyNumber = span{math.Inf(-1), math.Inf(1)}
	// emptySpan holds nothing, so that its union with another span is that span.
	emptySpan = span{math.Inf(1), math.Inf(-1)}
)

// exactly returns the range that holds only the given number, such as the length of a literal string.
func exactly(size float64) span { return span{size, size} }

// union returns the smallest range that covers both ranges. For example, the lengths that the pattern a|bcd can match
// are the union of 1 to 1 and 3 to 3, which is 1 to 3.
func (s span) union(other span) span {
	return span{min(s.least, other.least), max(s.most, other.most)}
}

// plus adds two ranges of lengths, which gives the possible lengths of one text followed by another.
func (s span) plus(other span) span { return span{s.least + other.least, s.most + other.most} }

// spanOf returns the range of possible values of the quantity that a keyword limits, such as a string's length for
// maxLength. It infers the range from the type's enum, pattern, format or fields, and not from its limits, so that the
// caller can tell whether a new limit refuses anything.
func spanOf(t *schema.Type, keyword string) span {
	switch keyword {
	case "minimum", "maximum":
		return numberSpan(t)
	case "minLength", "maxLength":
		return lengthSpan(t)
	case "minItems", "maxItems":
		return itemCountSpan(t)
	case "minProperties", "maxProperties":
		return fieldCountSpan(t)
	}
	return anySize
}

// numberSpan returns the smallest and largest number that a type's enum or int32 format allows. A new minimum or
// maximum outside that range refuses nothing.
func numberSpan(t *schema.Type) span {
	switch {
	case len(t.Enum) > 0:
		return enumNumberSpan(t.Enum)
	case t.Validation.Format == "int32":
		return span{math.MinInt32, math.MaxInt32}
	}
	return anyNumber
}

// enumNumberSpan returns the range from the smallest to the largest number in an enum, for telling whether a new
// minimum or maximum refuses any of them. Values that are not numbers are skipped, since those limits do not apply to
// them.
func enumNumberSpan(enum []schema.EnumValue) span {
	numbers := emptySpan
	for _, member := range enum {
		if number, err := strconv.ParseFloat(member.Value, 64); err == nil {
			numbers = numbers.union(exactly(number))
		}
	}
	return numbers
}

// lengthSpan returns the shortest and longest length that a string type's enum allows, or else its pattern and format.
// A new minLength or maxLength outside that range refuses nothing.
func lengthSpan(t *schema.Type) span {
	if len(t.Enum) > 0 {
		return enumLengthSpan(t.Enum)
	}

	lengths := patternSpan(t.Validation.Pattern)
	// The empty string is no date, UUID or the like, but it is valid base64.
	if format := t.Validation.Format; format != "" && format != "byte" {
		lengths.least = max(lengths.least, 1)
	}
	return lengths
}

// enumLengthSpan returns the range from the shortest to the longest string in an enum, for telling whether a new
// minLength or maxLength refuses any of them. Values that are not strings are skipped, since those limits do not apply
// to them.
func enumLengthSpan(enum []schema.EnumValue) span {
	lengths := emptySpan
	for _, member := range enum {
		if strings.HasPrefix(member.Value, `"`) {
			length := utf8.RuneCountInString(textOf(member))
			lengths = lengths.union(exactly(float64(length)))
		}
	}
	return lengths
}

// textOf returns the string that an enum's member holds, without the quotes and escapes of JSON.
func textOf(member schema.EnumValue) string { return document.Value{Raw: []byte(member.Value)}.Text() }

// itemCountSpan returns the range of how many items a list can have, for telling whether a new maxItems refuses
// anything. A set of enum values cannot have more items than the enum has values. Any other list can have any number.
func itemCountSpan(list *schema.Type) span {
	if list.Elem != nil && len(list.Elem.Enum) > 0 && list.Validation.Merge.ListType == "set" {
		return span{0, float64(len(list.Elem.Enum))}
	}
	return anySize
}

// fieldCountSpan returns the range of how many fields a stored object can have, for telling whether a new minProperties
// or maxProperties refuses anything. It has at least its required and defaulted fields and, if the server drops unknown
// fields, at most those that the schema lists.
func fieldCountSpan(object *schema.Type) span {
	counts := anySize
	if object.Shape != schema.Object {
		return counts
	}

	counts.least = float64(lists.Count(object.Fields, (*schema.Field).IsAlwaysThere))
	if !keepsUnknownFields(object) && !object.Validation.EmbeddedResource {
		counts.most = float64(len(object.Fields))
	}
	return counts
}

// patternSpan returns the range of lengths of the strings that match a pattern: 2 to 4 for ^[a-z]{2,4}$. A new limit on
// length outside that range refuses nothing. A pattern that is not anchored at both ends has no maximum, since it can
// match part of a longer string.
func patternSpan(pattern string) span {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return anySize
	}

	lengths := matchSpan(parsed)
	if !isAnchored(parsed) {
		lengths.most = anySize.most
	}
	return lengths
}

// isAnchored reports whether a regular expression begins with ^ and ends with $, and so has to match a whole string.
func isAnchored(re *syntax.Regexp) bool {
	if re.Op != syntax.OpConcat {
		return false
	}
	first, last := re.Sub[0], re.Sub[len(re.Sub)-1]
	return first.Op == syntax.OpBeginText && last.Op == syntax.OpEndText
}

// matchSpan returns the fewest and the most characters that a regular expression can match, for telling whether a
// pattern already implies a limit on length. The range may be wider than the true one, but never narrower.
func matchSpan(re *syntax.Regexp) span {
	switch re.Op {
	case syntax.OpLiteral:
		return exactly(float64(len(re.Rune)))
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return exactly(1)
	case syntax.OpStar:
		return anySize
	case syntax.OpPlus:
		return span{matchSpan(re.Sub[0]).least, anySize.most}
	case syntax.OpQuest:
		return span{0, matchSpan(re.Sub[0]).most}
	case syntax.OpRepeat:
		return matchSpan(re.Sub[0]).repeated(re.Min, re.Max)
	case syntax.OpAlternate:
		lengths := emptySpan
		for _, alternative := range re.Sub {
			lengths = lengths.union(matchSpan(alternative))
		}
		return lengths
	}

	// What is left is a sequence or a group, or something without parts that matches no character, such as an anchor.
	lengths := exactly(0)
	for _, part := range re.Sub {
		lengths = lengths.plus(matchSpan(part))
	}
	return lengths
}

// repeated returns the range of lengths of a repetition, such as {2,4} in a regular expression, given the range s for
// one occurrence. regexp/syntax sets mostTimes to -1 for an open end, as in {2,}. That has no maximum, and {0} is
// treated the same way.
func (s span) repeated(leastTimes, mostTimes int) span {
	least := s.least * float64(leastTimes)
	if mostTimes <= 0 {
		return span{least, anySize.most}
	}
	return span{least, s.most * float64(mostTimes)}
}

// matchesWholeEnum reports whether there is an enum, and a pattern matches every value of it. The pattern then refuses nothing.
func matchesWholeEnum(pattern string, enum []schema.EnumValue) bool {
	if len(enum) == 0 {
		return false
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return false
	}
	return lists.All(enum, func(member schema.EnumValue) bool { return compiled.MatchString(textOf(member)) })
}
