package decide

import (
	"fmt"
	"math"
	"regexp/syntax"
	"strings"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// This file turns a schema's keywords into formulas.

// ownKeywords are those that a type applies to its own value. The types of its fields and items have theirs.
var ownKeywords = append([]Keyword{
	Enum, Required, Pattern, Format, MultipleOf, Unique,
	"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
}, branchKeywords...)

// constrain adds to the problem what the old CRD demands of the value in a slot, if there is one.
func (p *problem) constrain(s *slot) {
	if s.isConstrained {
		return
	}
	s.isConstrained = true
	require := func(f formula) { p.Require(p.Implies(s.exists, f)) }

	p.prepareForExample(s)
	require(p.meetsServerDemands(s))
	if p.meetsNewKeywords && s.new != nil {
		require(p.meetsAll(s, s.new, underNew))
	}
	if s.old == nil {
		return
	}

	require(p.meetsAll(s, s.old, underOld))
	require(p.fitsInEnumSet(s))
	for _, rule := range validationOf(s.old).Rules {
		// An update gets past the rules that only a create has to pass, so a proof may not rely on those.
		isOnlyForCreates := p.parsed(rule).readsOldSelf && (p.storedRoot == nil || s.isStored)
		if !isOnlyForCreates || !p.isProving {
			require(p.passesRule(s, rule, underOld))
		}
	}
}

// meetsAll returns the formula for the value in a slot meeting all of a type's own keywords.
func (p *problem) meetsAll(s *slot, t *schema.Type, v view) formula {
	meetsAll := logic.True
	for _, keyword := range ownKeywords {
		meetsAll = p.And(meetsAll, p.meets(s, t, keyword, v))
	}
	return meetsAll
}

// meets returns the formula for the value in a slot meeting one keyword of a type. It is true if the type lacks the
// keyword, or if that is for values of another sort.
func (p *problem) meets(s *slot, t *schema.Type, keyword Keyword, v view) formula {
	switch keyword {
	case Type:
		return p.hasType(s, t)
	case Enum:
		return p.isInEnum(s, t)
	case Required:
		return p.hasRequired(s, t, v)
	case Pattern:
		return p.matchesPattern(s, validationOf(t).Pattern)
	case Format:
		return p.hasFormat(s, validationOf(t).Format)
	case MultipleOf:
		return p.isMultiple(s, validationOf(t).MultipleOf)
	case Unique:
		return p.hasUniqueItems(s, t, v)
	case "allOf", "anyOf", "oneOf", "not":
		return p.meetsBranches(s, keyword, validationOf(t).BranchTypes[string(keyword)], v)
	}
	return p.isWithinLimit(s, validationOf(t), string(keyword), v)
}

// scalarIn returns the value in a slot as it is written, with an alternative for each sort that it can have.
// It has none for an object, a list or a map.
func (p *problem) scalarIn(s *slot) value {
	sorts := sortsOf(s.shape())
	switch {
	case len(sorts) == 0:
		return nil
	case s.isDefault:
		return always(constant{asValue(s.defaultValue, s.shape())})
	case len(sorts) == 1:
		return always(leaf{p.valueOf(s), sorts[0]})
	}

	var result value
	for _, sort := range sorts {
		result = append(result, alternative{p.test(p.valueOf(s), ofSort(sort)), leaf{p.valueOf(s), sort}})
	}
	return result
}

// forSort returns the formula for something holding of the value in a slot, if that has a sort. Integers and doubles
// count as one sort here.
func (p *problem) forSort(s *slot, wanted sort, holds func(term) formula) formula {
	result := logic.True
	for _, a := range p.scalarIn(s) {
		if sortOf(a.term) == wanted || sortOf(a.term).isNumeric() && wanted.isNumeric() {
			result = p.And(result, p.Implies(a.when, holds(a.term)))
		}
	}
	return result
}

// forShape returns the formula for something holding of the value in a slot, if that has one of some shapes. The answer is
// unknown for a slot that takes anything.
func (p *problem) forShape(s *slot, keyword Keyword, holds func() formula, shapes ...schema.Shape) formula {
	for _, shape := range shapes {
		if s.shape().Shape == shape {
			return holds()
		}
	}
	isOther := p.forSome(p.scalarIn(s), func(t term) formula { return logic.Constant(sortOf(t) == otherSort) })
	if isOther == logic.False {
		return logic.True
	}
	return p.Implies(isOther, p.isTrue(always(p.unknowable(string(keyword)))))
}

// hasType returns the formula for the value in a slot being of a type, whatever its fields and items are.
func (p *problem) hasType(s *slot, t *schema.Type) formula {
	isObject := func(t *schema.Type) bool { return t.Shape == schema.Object || t.Shape == schema.Map }
	switch {
	case t.Shape == schema.Any, t.Shape == s.shape().Shape && t.Shape != schema.Union, isObject(t) && isObject(s.shape()):
		return logic.True
	case len(sortsOf(t)) == 0:
		return p.forSome(p.scalarIn(s), func(held term) formula {
			return p.And(logic.Constant(sortOf(held) == otherSort), p.isTrue(always(p.unknowable(string(Type)))))
		})
	}

	return p.forSome(p.scalarIn(s), func(held term) formula {
		fits := logic.False
		for _, wanted := range sortsOf(t) {
			switch {
			case sortOf(held) == wanted, sortOf(held) == intSort && wanted == doubleSort:
				fits = logic.True
			case sortOf(held) == doubleSort && wanted == intSort:
				fits = p.Or(fits, p.isMultiple(s, 1))
			}
		}
		return fits
	})
}

// isInEnum returns the formula for the value in a slot being one of a type's enum.
func (p *problem) isInEnum(s *slot, t *schema.Type) formula {
	if len(t.Enum) == 0 {
		return logic.True
	}
	if len(sortsOf(s.shape())) == 0 {
		return p.unknownTruth(fmt.Sprint(s.id, t.Enum), casesUnknown(string(Enum)))
	}
	// The candidates are the values of the old enum, so that one needs no formula.
	if t == s.old && !s.isDefault {
		return logic.Constant(p.valueOf(s).only != nil)
	}

	isListed := among(enumValuesOf(t))
	return p.forSome(p.scalarIn(s), func(held term) formula { return p.satisfies(held, isListed) })
}

// hasRequired returns the formula for the object in a slot having the fields that a type requires.
func (p *problem) hasRequired(s *slot, t *schema.Type, v view) formula {
	hasAll := logic.True
	for _, field := range t.Fields {
		if isRequiredByKeyword(field) {
			has := func() formula { return p.hasMember(s, field.Name, v) }
			hasAll = p.And(hasAll, p.forShape(s, Required, has, schema.Object, schema.Map))
		}
	}
	return hasAll
}

// matchesPattern returns the formula for the string in a slot matching a pattern.
func (p *problem) matchesPattern(s *slot, pattern string) formula {
	if pattern == "" {
		return logic.True
	}
	return p.forSort(s, stringSort, func(text term) formula {
		if !isPattern(pattern) {
			return p.unknownTruth(text.id()+pattern, unreadable)
		}
		return p.satisfies(text, matching(pattern))
	})
}

// isPattern reports whether a text is a regular expression that the server takes.
func isPattern(pattern string) bool {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil
}

// hasFormat returns the formula for the value in a slot having a format, such as int32 or uuid.
func (p *problem) hasFormat(s *slot, format string) formula {
	isBetween := func(least, most ref.Val) formula {
		return p.forSort(s, intSort, func(n term) formula {
			return p.And(p.satisfies(n, comparedWith(operators.GreaterEquals, least)), p.satisfies(n, comparedWith(operators.LessEquals, most)))
		})
	}
	switch format {
	case "":
		return logic.True
	case "int32":
		return isBetween(types.Int(math.MinInt32), types.Int(math.MaxInt32))
	case "float":
		return isBetween(types.Double(-math.MaxFloat32), types.Double(math.MaxFloat32))
	}

	if pattern := apiserver.PatternOfFormat(format); pattern != "" {
		return p.matchesPattern(s, pattern)
	}

	validate := func(arguments ...ref.Val) ref.Val {
		text, isText := arguments[0].(types.String)
		return types.Bool(isText && apiserver.HasFormat(string(text), format))
	}
	return p.forSort(s, stringSort, func(text term) formula {
		samples := formatSamples[strings.ReplaceAll(format, "-", "")]
		if unknown, isLeaf := text.(leaf); isLeaf && len(samples) > 0 {
			unknown.formatted = samples[0]
			unknown.suggestTexts(samples)
		}
		isValid := p.isTrue(p.applied(calculate("format: "+format, validate, text)))
		if apiserver.HasFormat("", format) {
			return isValid
		}
		return p.And(isValid, p.satisfies(lengthOf(text), comparedWith(operators.Greater, types.IntZero)))
	})
}

// isMultiple returns the formula for the number in a slot being a multiple of a factor, which is 0 for none.
func (p *problem) isMultiple(s *slot, factor float64) formula {
	if factor == 0 {
		return logic.True
	}

	divides := func(arguments ...ref.Val) ref.Val {
		return types.Bool(sortOfValue(arguments[0]).isNumeric() && schema.IsMultipleOf(asFloat(arguments[0]), factor))
	}
	return p.forSort(s, intSort, func(n term) formula {
		if sortOf(n) == intSort && factor == 1 {
			return logic.True
		}
		return p.isTrue(p.applied(calculate(string(MultipleOf), divides, n, constant{types.Double(factor)})))
	})
}

// isWithinLimit returns the formula for the value in a slot keeping to a limit such as maxLength, if there is one.
func (p *problem) isWithinLimit(s *slot, validation *schema.Validation, keyword string, v view) formula {
	limit, hasLimit := validation.Bounds[keyword]
	if !hasLimit {
		return logic.True
	}

	isLower := strings.HasPrefix(keyword, "min")
	operator := operators.LessEquals
	switch {
	case keyword == "minimum" && validation.ExclusiveMinimum:
		operator = operators.Greater
	case keyword == "maximum" && validation.ExclusiveMaximum:
		operator = operators.Less
	case isLower:
		operator = operators.GreaterEquals
	}
	isWithin := func(t term) formula { return p.satisfies(t, comparedWith(operator, asNumber(limit))) }

	switch keyword {
	case "minimum", "maximum":
		return p.forSort(s, intSort, isWithin)
	case "minLength", "maxLength":
		return p.forSort(s, stringSort, func(text term) formula { return isWithin(lengthOf(text)) })
	case "minItems", "maxItems":
		return p.forShape(s, Keyword(keyword), func() formula { return isWithin(p.sizeOf(s)) }, schema.List)
	}

	hasFields := func() formula {
		if isLower {
			return p.hasFieldsAtLeast(s, int(limit), v)
		}
		return logic.Not(p.hasFieldsAtLeast(s, int(min(limit, math.MaxInt32))+1, v))
	}
	return p.forShape(s, Keyword(keyword), hasFields, schema.Object, schema.Map)
}

// asNumber returns a limit as an integer if it is one.
func asNumber(limit float64) ref.Val {
	if limit == math.Trunc(limit) && math.Abs(limit) < math.MaxInt64 {
		return types.Int(limit)
	}
	return types.Double(limit)
}

// hasFieldsAtLeast returns the formula for the object or the map in a slot having a number of members, or more.
func (p *problem) hasFieldsAtLeast(s *slot, count int, v view) formula {
	switch {
	case count <= 0:
		return logic.True
	case s.shape().Shape == schema.Map:
		return p.hasMoreThan(s, count-1)
	}

	var hasField []formula
	for _, name := range s.fieldNames() {
		hasField = append(hasField, p.hasMember(s, name, v))
	}
	hasUnknown := p.keepsUnknownFields(s, underOld) && p.keepsUnknownFields(s, v)

	hasEnough := logic.False
	for known, hasKnown := range p.AtLeast(hasField, min(count, len(hasField))) {
		switch {
		case known >= count:
			return p.Or(hasEnough, hasKnown)
		case hasUnknown:
			hasEnough = p.Or(hasEnough, p.And(hasKnown, p.hasMoreThan(s, count-known-1)))
		}
	}
	return hasEnough
}
