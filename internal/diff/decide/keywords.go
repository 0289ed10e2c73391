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

// constrain adds to the problem what the old CRD demands of one field or item of the unknown object, wherever the
// object has it: the server's own demands, the type's keywords and its CEL rules. That keeps the search to objects that
// used to be valid. The fields and items inside it are constrained separately.
func (p *problem) constrain(n *node) {
	if n.isConstrained {
		return
	}
	n.isConstrained = true
	require := func(f formula) { p.Require(p.Implies(n.exists, f)) }

	p.prepareForExample(n) // The object has this node, so an example needs a value for it.
	require(p.meetsServerDemands(n))
	// Some attempts want an object that only the new CEL rules refuse, so it has to meet the new keywords too.
	if p.meetsNewKeywords && n.new != nil {
		require(p.meetsAll(n, n.new, underNew))
	}
	if n.old == nil {
		return
	}

	require(p.meetsAll(n, n.old, underOld))
	require(p.fitsInEnumSet(n)) // A set of an enum's values cannot be longer than the enum.
	for _, rule := range validationOf(n.old).Rules {
		// Where no earlier object is modelled, a rule that reads oldSelf is judged as for a create. A real object may have
		// got past it by an update, so a proof may not rely on it.
		hasNoPredecessor := p.storedRoot == nil || n.isStored
		isJudgedAsCreate := p.parsed(rule).readsOldSelf && hasNoPredecessor
		if !isJudgedAsCreate || !p.isProving {
			require(p.passesRule(n, rule, underOld))
		}
	}
}

// meetsAll returns the formula for the value at a node meeting all of a type's own keywords, such as enum and
// maxLength. It leaves out CEL rules, and the keywords of the type's fields and items.
func (p *problem) meetsAll(n *node, t *schema.Type, side schemaSide) formula {
	meetsAll := logic.True
	for _, keyword := range ownKeywords {
		meetsAll = p.And(meetsAll, p.meets(n, t, keyword, side))
	}
	return meetsAll
}

// meets returns the formula for the value at a node of the unknown object meeting one keyword of a type. It is true if
// the type lacks the keyword, or if that does not apply to such a value, as a pattern does not to a number. side says
// whose defaults and pruning the value is read with.
func (p *problem) meets(n *node, t *schema.Type, keyword Keyword, side schemaSide) formula {
	switch keyword {
	case Type:
		return p.hasType(n, t)
	case Enum:
		return p.isInEnum(n, t)
	case Required:
		return p.hasRequired(n, t, side)
	case Pattern:
		return p.matchesPattern(n, validationOf(t).Pattern)
	case Format:
		return p.hasFormat(n, validationOf(t).Format)
	case MultipleOf:
		return p.isMultiple(n, validationOf(t).MultipleOf)
	case Unique:
		return p.hasUniqueItems(n, t, side)
	case "allOf", "anyOf", "oneOf", "not":
		return p.meetsBranches(n, keyword, validationOf(t).BranchTypes[string(keyword)], side)
	}
	return p.isWithinLimit(n, validationOf(t), string(keyword), side)
}

// scalarIn returns the string, number or boolean at a node of the unknown object, as the manifest has it. There is one
// possible result for each CEL type that it can have, so an int-or-string has two. There is none for an object, a list
// or a map. A node that takes any JSON has one more, of noScalarSort, for when it holds one of those.
func (p *problem) scalarIn(n *node) value {
	sorts := sortsOf(n.shape())
	switch {
	case len(sorts) == 0:
		return nil
	case n.isDefault:
		return always(constant{asValue(n.defaultValue, n.shape())})
	case len(sorts) == 1:
		return always(typedScalar{p.valueOf(n), sorts[0]})
	}

	unknown := p.valueOf(n)
	var result value
	for _, sort := range sorts {
		hasSort := p.scalarPasses(unknown, ofSort(sort))
		result = append(result, alternative{when: hasSort, term: typedScalar{scalar: unknown, sort: sort}})
	}
	return result
}

// ifScalarOfType returns the formula for a keyword that applies only to scalars of one type, as pattern does to
// strings: if the value at the node has the wanted type, then holds is true of it. Integers and doubles count as one
// type here.
func (p *problem) ifScalarOfType(n *node, wanted sort, holds func(term) formula) formula {
	result := logic.True
	for _, a := range p.scalarIn(n) {
		if sortOf(a.term) == wanted || sortOf(a.term).isNumeric() && wanted.isNumeric() {
			result = p.And(result, p.Implies(a.when, holds(a.term)))
		}
	}
	return result
}

// ifNumber returns the formula for a keyword that applies only to numbers: if the value at the node is an integer or a
// double, then holds is true of it.
func (p *problem) ifNumber(n *node, holds func(term) formula) formula {
	const anyNumber = intSort // ifScalarOfType counts integers and doubles as one type.
	return p.ifScalarOfType(n, anyNumber, holds)
}

// ifOfShape returns the formula for a keyword that applies only to some shapes, as maxItems does to lists. That is
// holds() if the node has one of those shapes, and true if it has another. A node that takes anything may hold an
// object or a list whose content is not modelled, and for that case the result is a stand-in, named after the keyword.
func (p *problem) ifOfShape(n *node, keyword Keyword, holds func() formula, shapes ...schema.Shape) formula {
	for _, shape := range shapes {
		if n.shape().Shape == shape {
			return holds()
		}
	}
	holdsContainer := p.holdsUntypedContainer(n)
	if holdsContainer == logic.False {
		return logic.True
	}
	return p.Implies(holdsContainer, p.mayMeet(keyword))
}

// holdsUntypedContainer returns the formula for a node that takes any JSON holding an object or a list. Such a node is
// modelled as a scalar with one more possible result, of noScalarSort, which stands for both. The formula is false for
// any other node.
func (p *problem) holdsUntypedContainer(n *node) formula {
	isContainer := func(held term) formula { return logic.Constant(sortOf(held) == noScalarSort) }
	return p.anyResult(p.scalarIn(n), isContainer)
}

// mayMeet returns a new stand-in for a value meeting a keyword, where the value is not modelled. The search may make it
// true or false, and a report blames the keyword if a proof fails because of it.
func (p *problem) mayMeet(keyword Keyword) formula {
	verdict := p.newUnknownTerm(string(keyword))
	return p.isTrue(always(verdict))
}

// hasType returns the formula for the value at a node meeting the keyword "type" of t, whatever its fields and items
// are. An integer is a number too, and a whole number is an integer.
func (p *problem) hasType(n *node, t *schema.Type) formula {
	isObject := func(t *schema.Type) bool { return t.Shape == schema.Object || t.Shape == schema.Map }
	// Two unions may have different members, so their shape alone says nothing.
	hasSameShape := t.Shape == n.shape().Shape && t.Shape != schema.Union
	switch {
	case t.Shape == schema.Any, hasSameShape, isObject(t) && isObject(n.shape()):
		return logic.True
	case isContainerType(t):
		// t wants an object, a list or a map, and the node has another shape. It can still fit if it takes any JSON. Such a
		// node is modelled as a scalar, with one result of noScalarSort for all containers. That does not tell an object
		// from a list, so a stand-in does.
		return p.anyResult(p.scalarIn(n), func(held term) formula {
			isContainer := logic.Constant(sortOf(held) == noScalarSort)
			hasWantedShape := p.mayMeet(Type)
			return p.And(isContainer, hasWantedShape)
		})
	}

	return p.anyResult(p.scalarIn(n), func(held term) formula {
		fits := logic.False
		for _, wanted := range sortsOf(t) {
			switch {
			case sortOf(held) == wanted, sortOf(held) == intSort && wanted == doubleSort:
				fits = logic.True
			case sortOf(held) == doubleSort && wanted == intSort:
				fits = p.Or(fits, p.isMultiple(n, 1))
			}
		}
		return fits
	})
}

// isInEnum returns the formula for the value at a node being in a type's enum, which is true if the type has none. An
// enum of objects or lists is not modelled, and gets a stand-in.
func (p *problem) isInEnum(n *node, t *schema.Type) formula {
	if len(t.Enum) == 0 {
		return logic.True
	}
	if isContainerType(n.shape()) {
		return p.booleanStandIn(fmt.Sprint(n.id, t.Enum), obstacleBlaming(string(Enum)))
	}
	// The search picks a value from the old enum, so it meets that, unless the enum lists only null and leaves nothing to
	// pick. A node that holds the schema's default is not picked, and has to be checked like any other value.
	if t == n.old && !n.isDefault {
		hasValuesToPick := p.valueOf(n).listedValues != nil
		return logic.Constant(hasValuesToPick)
	}

	isListed := among(enumValuesOf(t))
	return p.anyResult(p.scalarIn(n), func(held term) formula { return p.satisfies(held, isListed) })
}

// hasRequired returns the formula for the object or the map at a node having the fields that a type requires. It is
// true for a value of any other shape, to which "required" does not apply.
func (p *problem) hasRequired(n *node, t *schema.Type, side schemaSide) formula {
	hasAll := logic.True
	for _, field := range t.Fields {
		if isRequiredByKeyword(field) {
			has := func() formula { return p.hasMember(n, field.Name, side) }
			// If the node takes any JSON, this is a stand-in, which a report calls by the keyword's name.
			hasIfObject := p.ifOfShape(n, Required, has, schema.Object, schema.Map)
			hasAll = p.And(hasAll, hasIfObject)
		}
	}
	return hasAll
}

// matchesPattern returns the formula for the string at a node matching a pattern. It is true if there is no pattern, or
// if the value is no string. A pattern that is not a valid regular expression gets a stand-in, which the search may
// make true or false.
func (p *problem) matchesPattern(n *node, pattern string) formula {
	if pattern == "" {
		return logic.True
	}
	return p.ifScalarOfType(n, stringSort, func(text term) formula {
		if !isPattern(pattern) {
			key := text.id() + pattern // An unchanged pattern gets the same stand-in under both schemas.
			return p.booleanStandIn(key, unreadable)
		}
		return p.satisfies(text, matching(pattern))
	})
}

// isPattern reports whether a text is a regular expression that the server takes.
func isPattern(pattern string) bool {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil
}

// hasFormat returns the formula for the value at a node having a format. A number's format, such as int32, becomes a
// range. A string's format becomes a regular expression, if there is one that takes the same strings. Any other, such
// as date-time, is left to the server's validator, and the string gets valid samples to try.
func (p *problem) hasFormat(n *node, format string) formula {
	isBetween := func(least, most ref.Val) formula {
		return p.ifNumber(n, func(number term) formula {
			isLargeEnough := p.satisfies(number, comparedWith(operators.GreaterEquals, least))
			isSmallEnough := p.satisfies(number, comparedWith(operators.LessEquals, most))
			return p.And(isLargeEnough, isSmallEnough)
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
		return p.matchesPattern(n, pattern)
	}

	validate := func(arguments ...ref.Val) ref.Val {
		text, isText := arguments[0].(types.String)
		return types.Bool(isText && apiserver.HasFormat(string(text), format))
	}
	return p.ifScalarOfType(n, stringSort, func(text term) formula {
		name := strings.ReplaceAll(format, "-", "") // To the server, date-time and datetime are the same format.
		samples := formatSamples[name]
		if unknown, isScalar := text.(typedScalar); isScalar && len(samples) > 0 {
			// The scalar keeps a valid sample, from which longer ones are made to try against limits on length.
			unknown.formatSample = samples[0]
			unknown.suggestTexts(samples)
		}
		// This is a call of the validator, to be run once the search has chosen the string.
		validation := calculate("format: "+format, validate, text)
		verdict := p.evaluatedIfConstant(validation)
		isValid := p.isTrue(verdict)
		if apiserver.HasFormat("", format) {
			return isValid
		}

		// A proof has only a stand-in for the validator, so it has to be told that a valid string is not empty.
		isNotEmpty := p.satisfies(lengthOf(text), comparedWith(operators.Greater, types.IntZero))
		return p.And(isValid, isNotEmpty)
	})
}

// isMultiple returns the formula for the number at a node being a multiple of a factor, which is 0 for none.
func (p *problem) isMultiple(n *node, factor float64) formula {
	if factor == 0 {
		return logic.True
	}

	divides := func(arguments ...ref.Val) ref.Val {
		return types.Bool(sortOfValue(arguments[0]).isNumeric() && schema.IsMultipleOf(asFloat(arguments[0]), factor))
	}
	return p.ifNumber(n, func(number term) formula {
		if sortOf(number) == intSort && factor == 1 {
			return logic.True
		}
		isDivisible := calculate(string(MultipleOf), divides, number, constant{types.Double(factor)})
		return p.isTrue(p.evaluatedIfConstant(isDivisible))
	})
}

// isWithinLimit returns the formula for the value at a node keeping to a limit such as maxLength, if there is one.
func (p *problem) isWithinLimit(n *node, validation *schema.Validation, keyword string, side schemaSide) formula {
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
		return p.ifNumber(n, isWithin)
	case "minLength", "maxLength":
		return p.ifScalarOfType(n, stringSort, func(text term) formula { return isWithin(lengthOf(text)) })
	case "minItems", "maxItems":
		return p.ifOfShape(n, Keyword(keyword), func() formula { return isWithin(p.sizeOf(n)) }, schema.List)
	}

	// What is left is minProperties and maxProperties.
	count := int(min(limit, math.MaxInt32)) // The cap keeps a huge limit from overflowing.
	hasFields := func() formula {
		if isLower {
			return p.hasFieldsAtLeast(n, count, side)
		}
		return logic.Not(p.hasFieldsAtLeast(n, count+1, side))
	}
	return p.ifOfShape(n, Keyword(keyword), hasFields, schema.Object, schema.Map)
}

// asNumber returns a limit as an integer if it is one.
func asNumber(limit float64) ref.Val {
	if limit == math.Trunc(limit) && math.Abs(limit) < math.MaxInt64 {
		return types.Int(limit)
	}
	return types.Double(limit)
}

// hasFieldsAtLeast returns the formula for the object or the map at a node having count members or more, for
// minProperties and maxProperties. An object's undeclared fields count too, unless the server prunes them.
func (p *problem) hasFieldsAtLeast(n *node, count int, side schemaSide) formula {
	switch {
	case count <= 0:
		return logic.True
	case n.shape().Shape == schema.Map:
		return p.hasMoreThan(n, count-1)
	}

	var hasField []formula
	for _, name := range n.fieldNames() {
		hasField = append(hasField, p.hasMember(n, name, side))
	}
	// The object has to be one that the old CRD stored, so it has undeclared fields only if that kept them too.
	hasUnknown := p.keepsUnknownFields(n, underOld) && p.keepsUnknownFields(n, side)

	// For each number of named fields that the object may have, undeclared ones have to make up the rest.
	hasEnough := logic.False
	atLeast := p.AtLeast(hasField, min(count, len(hasField))) // atLeast[i] says that i or more named fields are there.
	for known, hasKnown := range atLeast {
		switch {
		case known >= count:
			return p.Or(hasEnough, hasKnown)
		case hasUnknown:
			hasRestUndeclared := p.hasMoreThan(n, count-known-1) // An object's size counts only its undeclared fields.
			hasEnough = p.Or(hasEnough, p.And(hasKnown, hasRestUndeclared))
		}
	}
	return hasEnough
}
