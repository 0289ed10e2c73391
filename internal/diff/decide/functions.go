package decide

import (
	"regexp"
	"slices"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// translateFunction returns the value of an operator or a function for some terms. A method's receiver is the first.
// Only those whose cases can be listed have a translation. All others are left to the server's CEL.
func (p *problem) translateFunction(function apiserver.Function, terms []term) value {
	var result value
	isTranslated := false
	switch len(terms) {
	case 0:
		result, isTranslated = always(optional{}), function.Name == "optional.none"
	case 1:
		result, isTranslated = p.translateUnary(function.Name, terms[0])
	case 2:
		result, isTranslated = p.translateBinary(function.Name, terms[0], terms[1])
	}
	if isTranslated {
		return result
	}
	return p.call(function, terms...)
}

// translateUnary translates a function of one term, and reports whether it could.
func (p *problem) translateUnary(name string, t term) (value, bool) {
	wrapped, isOptional := t.(optional)
	switch {
	case name == overloads.Size:
		return p.size(t)
	case name == overloads.TypeConvertDyn:
		return always(t), true
	case name == overloads.TypeConvertType && sortOf(t) == stringSort:
		return always(constant{types.StringType}), true
	case name == overloads.TypeConvertType && sortOf(t) == intSort:
		return always(constant{types.IntType}), true
	case name == overloads.TypeConvertString && sortOf(t) == stringSort, name == overloads.TypeConvertInt && sortOf(t) == intSort:
		return always(t), true
	case name == "optional.of":
		return always(optional{t}), true
	case name == "hasValue" && isOptional:
		return boolean(logic.Constant(wrapped.term != nil)), true
	case name == "value" && isOptional && wrapped.term == nil:
		return nil, true
	case name == "value" && isOptional:
		return always(wrapped.term), true
	}
	return nil, false
}

// size translates the size of a string, a list or a map.
func (p *problem) size(t term) (value, bool) {
	switch t := t.(type) {
	case leaf:
		return p.onlyIf(logic.Constant(t.sort == stringSort), always(lengthOf(t))), true
	case container:
		return always(p.sizeOf(t.slot)), t.shape().Shape != schema.Object
	case listing:
		return p.count(t), true
	case calculation:
		return always(lengthOf(t)), true
	}
	return nil, false
}

// translateBinary translates an operator or a function of two terms, and reports whether it could.
func (p *problem) translateBinary(name string, a, b term) (value, bool) {
	switch name {
	case operators.Equals:
		return boolean(p.equal(a, b)), true
	case operators.NotEquals:
		return boolean(logic.Not(p.equal(a, b))), true
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		return p.order(name, a, b)
	case operators.In:
		return p.contains(b, a)
	case operators.Index:
		return p.index(a, b), true
	case operators.OptIndex:
		return p.throughOptional(a, func(t term) value { return p.index(t, b) }), true
	case operators.OptSelect:
		field := string(b.(constant).Val.(types.String)) // The parser passes the field's name as a string.
		return p.throughOptional(a, func(t term) value { return p.selectField(t, field) }), true
	case overloads.Matches, overloads.StartsWith, overloads.EndsWith, overloads.Contains:
		return p.matchesText(name, a, b)
	}
	return nil, false
}

// contains translates "member in whole", for a list or a map.
func (p *problem) contains(whole, member term) (value, bool) {
	if held, isContainer := whole.(container); isContainer && held.shape().Shape == schema.Map {
		return boolean(p.anyOccupant(p.entriesAt(held.slot, member))), true
	}

	list, isList := p.listingOf(whole)
	if !isList {
		return nil, false
	}
	return boolean(p.anyElement(list, func(e element) formula {
		return p.And(e.when, p.areEqual(always(member), e.value))
	})), true
}

// matchesText translates the functions that look for a constant in a string. Each is the same as some pattern.
func (p *problem) matchesText(name string, text, sought term) (value, bool) {
	known, _ := sought.(constant)
	soughtText, isText := known.Val.(types.String)
	// Other types have a method named contains too, so a calculation's result need not be a string.
	_, isCalculation := text.(calculation)
	if !isText || sortOf(text) != stringSort && (!isCalculation || name == overloads.Contains) {
		return nil, false
	}

	pattern := regexp.QuoteMeta(string(soughtText))
	switch name {
	case overloads.Matches:
		pattern = string(soughtText)
	case overloads.StartsWith:
		pattern = "^" + pattern
	case overloads.EndsWith:
		pattern += "$"
	}
	if !isPattern(pattern) {
		return nil, false
	}
	return boolean(p.satisfies(text, matching(pattern))), true
}

// neverFailing lists the functions that give a result for every string. Any other may fail, as duration("soon") does.
var neverFailing = []string{
	"lowerAscii", "upperAscii", "trim", "split", "replace", overloads.Contains, overloads.StartsWith, overloads.EndsWith,
	"isURL", "isIP", "isCIDR", "isQuantity", "isSemver",
}

// call returns the value of a function that is left to the server's CEL.
func (p *problem) call(function apiserver.Function, terms ...term) value {
	apply := function.Call
	if !function.Exists() {
		apply = nil
	}

	values := lists.Map(terms, func(t term) value { return p.flattened(always(t)) })
	return p.thenAll(values, func(arguments []term) value {
		for _, argument := range arguments {
			if text, isLeaf := argument.(leaf); isLeaf && text.sort == stringSort {
				text.suggestTexts(sampleTexts)
			}
		}

		result := calculate(function.Name, apply, arguments...)
		takesNumber := slices.ContainsFunc(arguments, func(t term) bool { return sortOf(t).isNumeric() })
		if slices.Contains(neverFailing, function.Name) && !takesNumber {
			return p.applied(result)
		}
		return p.mayFail(result)
	})
}

// applied returns the value of a calculation that gives a result for all its inputs. It is computed at once if they are known.
func (p *problem) applied(t calculation) value {
	if t.apply == nil || !lists.All(t.arguments, isConstant) {
		return always(t)
	}

	result := p.compute(t)
	if types.IsError(result) {
		return nil
	}
	if wrapped, isOptional := result.(*types.Optional); isOptional {
		return always(optionalOf(wrapped))
	}
	return always(constant{result})
}

// optionalOf returns the term for an optional value that is known.
func optionalOf(known *types.Optional) term {
	if !known.HasValue() {
		return optional{}
	}
	return optional{constant{known.GetValue()}}
}

// mayFail returns the value of a calculation that may give an error.
func (p *problem) mayFail(t calculation) value {
	return p.then(p.applied(t), func(result term) value {
		if _, isUnknown := result.(calculation); isUnknown {
			return value{{p.succeeds(t), t}}
		}
		return always(result)
	})
}

// flattened rewrites the short lists in a value as calculations on their items, so that the server's CEL can take them.
func (p *problem) flattened(v value) value {
	makeList := func(items ...ref.Val) ref.Val { return types.NewRefValList(types.DefaultTypeAdapter, items) }

	return p.then(v, func(t term) value {
		held, isContainer := t.(container)
		_, isListing := t.(listing)
		if !isListing && (!isContainer || held.shape().Shape != schema.List) {
			return always(t)
		}
		list, _ := p.listingOf(t)
		if list.others != nil {
			return always(t)
		}

		// An element that may be missing is an optional value here, so that each combination is one alternative.
		elements := lists.Map(list.elements, func(e element) value { return p.asOptional(p.onlyIf(e.when, p.flattened(e.value))) })
		return p.thenAll(elements, func(terms []term) value {
			var items []term
			for _, t := range terms {
				if item := t.(optional).term; item != nil {
					items = append(items, item)
				}
			}
			return p.applied(calculate("[]", makeList, items...))
		})
	})
}

// asWritten returns an operator of CEL as users write it, such as + for _+_, and any other name unchanged.
func asWritten(name string) string {
	if symbol, isOperator := operators.FindReverse(name); isOperator && symbol != "" {
		return symbol
	}
	if name == operators.Index {
		return "[]"
	}
	return name
}
