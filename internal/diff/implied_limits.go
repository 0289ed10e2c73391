package diff

import (
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// span is the least and the most that a measure of a type's values can be.
type span struct{ least, most float64 }

var anySize = span{0, math.Inf(1)}

// isImplied reports whether a type's other keywords already keep every value within a limit, which then refuses nothing.
func isImplied(t *schema.Type, keyword string, bound finding.Limit) bool {
	within := spanOf(t, keyword[len("min"):])
	if strings.HasPrefix(keyword, "min") {
		return within.least > bound.Value || within.least == bound.Value && !bound.IsExclusive
	}
	return within.most < bound.Value || within.most == bound.Value && !bound.IsExclusive
}

// spanOf takes the measure as it ends a keyword: Length, Items, Properties, or the "imum" of a number.
func spanOf(t *schema.Type, measure string) span {
	switch {
	case len(t.Enum) > 0 && (measure == "Length" || measure == "imum"):
		return enumSpan(t.Enum, measure)
	case measure == "Length":
		lengths := patternSpan(t.Validation.Pattern)
		if format := t.Validation.Format; format != "" && format != "byte" {
			lengths.least = max(lengths.least, 1)
		}
		return lengths
	case measure == "Items" && t.Elem != nil && len(t.Elem.Enum) > 0 && t.Validation.Merge.ListType == "set":
		return span{0, float64(len(t.Elem.Enum))}
	case measure == "Properties" && t.Shape == schema.Object:
		return fieldSpan(t)
	case measure != "imum":
		return anySize
	case t.Validation.Format == "int32":
		return span{math.MinInt32, math.MaxInt32}
	}
	return span{math.Inf(-1), math.Inf(1)}
}

func enumSpan(enum []schema.EnumValue, measure string) span {
	all := span{math.Inf(1), math.Inf(-1)}
	for _, member := range enum {
		// A limit passes over the values of other types.
		size, err := strconv.ParseFloat(member.Value, 64)
		if measure == "Length" && strings.HasPrefix(member.Value, `"`) {
			size = float64(utf8.RuneCountInString(textOf(member)))
		} else if measure == "Length" || err != nil {
			continue
		}
		all = span{min(all.least, size), max(all.most, size)}
	}
	return all
}

func textOf(member schema.EnumValue) string { return document.Value{Raw: []byte(member.Value)}.Text() }

func fieldSpan(object *schema.Type) span {
	fields := anySize
	if !keepsUnknown(object) && !object.Validation.EmbeddedResource {
		fields.most = float64(len(object.Fields))
	}
	for _, field := range object.Fields {
		if field.IsAlwaysThere() {
			fields.least++
		}
	}
	return fields
}

// patternSpan is how long a string that matches can be. Only a pattern that is tied to both ends sets a most.
func patternSpan(pattern string) span {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return anySize
	}
	lengths := matchSpan(parsed)
	if parsed.Op != syntax.OpConcat || parsed.Sub[0].Op != syntax.OpBeginText || parsed.Sub[len(parsed.Sub)-1].Op != syntax.OpEndText {
		lengths.most = anySize.most
	}
	return lengths
}

func matchSpan(re *syntax.Regexp) span {
	var all span
	for i, sub := range re.Sub {
		if one := matchSpan(sub); re.Op == syntax.OpAlternate && i > 0 {
			all = span{min(all.least, one.least), max(all.most, one.most)}
		} else {
			all = span{all.least + one.least, all.most + one.most}
		}
	}
	switch re.Op {
	case syntax.OpLiteral:
		return span{float64(len(re.Rune)), float64(len(re.Rune))}
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return span{1, 1}
	case syntax.OpStar:
		return anySize
	case syntax.OpPlus:
		return span{all.least, anySize.most}
	case syntax.OpQuest:
		return span{0, all.most}
	case syntax.OpRepeat:
		if re.Max <= 0 {
			return span{all.least * float64(re.Min), anySize.most}
		}
		return span{all.least * float64(re.Min), all.most * float64(re.Max)}
	}
	return all
}

// matchesEveryValue reports whether all of an enum matches a pattern, which then refuses nothing.
func matchesEveryValue(enum []schema.EnumValue, pattern string) bool {
	if len(enum) == 0 {
		return false
	}
	compiled, err := regexp.Compile(pattern)
	return err == nil && !slices.ContainsFunc(enum, func(member schema.EnumValue) bool { return !compiled.MatchString(textOf(member)) })
}
