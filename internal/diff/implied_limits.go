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

// impliesLimit reports whether a type's other keywords already keep every value within a limit, which then refuses nothing.
// Maintainers often add such limits to lower the estimated cost of their CEL rules: maxLength 5 to the enum of "Allow" and "Deny".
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

// exactly is the span that holds one size and no other.
func exactly(size float64) span { return span{size, size} }

// union is the smallest span that holds both. It is that of a value which is either of two things.
func (s span) union(other span) span {
	return span{min(s.least, other.least), max(s.most, other.most)}
}

// plus is the span of the length of one text followed by another.
func (s span) plus(other span) span { return span{s.least + other.least, s.most + other.most} }

// spanOf is the span of the measure that a keyword limits, such as a string's length for maxLength.
// It goes by all that the type says but its limits.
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

// numberSpan is how small and how large a type's numbers can be, by its enum or its format.
func numberSpan(t *schema.Type) span {
	switch {
	case len(t.Enum) > 0:
		return enumNumberSpan(t.Enum)
	case t.Validation.Format == "int32":
		return span{math.MinInt32, math.MaxInt32}
	}
	return anyNumber
}

// enumNumberSpan is the span of an enum's numbers. Its other values do not count, since a minimum or a maximum passes over them.
func enumNumberSpan(enum []schema.EnumValue) span {
	numbers := emptySpan
	for _, member := range enum {
		if number, err := strconv.ParseFloat(member.Value, 64); err == nil {
			numbers = numbers.union(exactly(number))
		}
	}
	return numbers
}

// lengthSpan is how short and how long a type's strings can be, by its enum, or else by its pattern and its format.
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

// enumLengthSpan is the span of the lengths of an enum's strings. Its other values do not count, since a limit on length
// passes over them.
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

// textOf is the string that an enum's member holds, without the quotes and escapes of JSON.
func textOf(member schema.EnumValue) string { return document.Value{Raw: []byte(member.Value)}.Text() }

// itemCountSpan is how many items a list can have. A set of an enum's values cannot have more than the enum does.
func itemCountSpan(list *schema.Type) span {
	if list.Elem != nil && len(list.Elem.Enum) > 0 && list.Validation.Merge.ListType == "set" {
		return span{0, float64(len(list.Elem.Enum))}
	}
	return anySize
}

// fieldCountSpan is how many fields a stored object can have: at least those that are always there
// and, if the server drops unknown ones, at most those that the schema lists.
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

// patternSpan is how short and how long a string that matches a pattern can be: from 2 to 4 for ^[a-z]{2,4}$.
// A pattern that is not anchored at both ends can match a part of a string of any length.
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

// matchSpan is how few and how many characters a regular expression can match.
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

// repeated is the span of the length of a text that is repeated some number of times, as by {2,4} in a regular expression.
// Unless mostTimes is positive, the length has no upper end.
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
