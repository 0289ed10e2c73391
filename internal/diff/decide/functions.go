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
		if function.Name == "optional.none" {
			return always(optional{})
		}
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

// translateUnary translates a CEL function of one argument whose result follows without running it: size, type, a
// conversion that changes nothing, or a function on optional values. It reports false for any other, which is left to
// the server's CEL.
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
	case name == "value" && isOptional && wrapped.isEmpty():
		return nil, true // Taking the value of an empty optional always fails.
	case name == "value" && isOptional:
		return always(wrapped.term), true
	}
	return nil, false
}

// size translates CEL's size() of a string, a list or a map. The size of any other scalar fails. For a constant or an
// object it reports false, and the caller then ignores the value and has the server's CEL run the function.
func (p *problem) size(t term) (value, bool) {
	switch t := t.(type) {
	case typedScalar:
		isString := logic.Constant(t.sort == stringSort)
		length := always(lengthOf(t))
		return p.onlyIf(isString, length), true
	case container:
		isListOrMap := t.shape().Shape != schema.Object
		return always(p.sizeOf(t.node)), isListOrMap
	case iterable:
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

// contains translates CEL's "member in whole", which looks among a map's keys or a list's items. It reports false if
// whole is neither, or if its items cannot be gone through.
func (p *problem) contains(whole, member term) (value, bool) {
	if held, isContainer := whole.(container); isContainer && held.shape().Shape == schema.Map {
		return boolean(p.anyFound(p.entriesAt(held.node, member))), true
	}

	list, isList := p.iterableOf(whole)
	if !isList {
		return nil, false
	}
	return boolean(p.anyElement(list, func(e element) formula {
		return p.And(e.when, p.areEqual(always(member), e.value))
	})), true
}

// matchesText translates matches, startsWith, endsWith and contains into a check of a pattern, whose cases can be
// listed: "self.startsWith('a.')" becomes ^a\. for example. It reports false unless sought is a constant string and
// text is surely a string.
func (p *problem) matchesText(name string, text, sought term) (value, bool) {
	known, _ := sought.(constant)
	soughtText, isText := known.Val.(types.String)
	// Other types have a method named contains too, so a calculation's result need not be a string.
	_, isCalculation := text.(calculation)
	isOnString := sortOf(text) == stringSort || isCalculation && name != overloads.Contains
	if !isText || !isOnString {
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

// call returns the value of a function that has no translation, such as duration(self). That is a calculation, which
// the server's CEL computes from samples, or which gets a stand-in in a proof. A string argument gets samples that
// CEL's functions parse, such as "1s" and "1Gi".
func (p *problem) call(function apiserver.Function, terms ...term) value {
	apply := function.Call
	if !function.Exists() {
		apply = nil // The result cannot be computed, and so always gets a stand-in.
	}

	values := lists.Map(terms, func(t term) value { return p.asCELArgument(always(t)) })
	return p.thenAll(values, func(arguments []term) value {
		for _, argument := range arguments {
			if text, isScalar := argument.(typedScalar); isScalar && text.sort == stringSort {
				text.suggestTexts(sampleTexts)
			}
		}

		result := calculate(function.Name, apply, arguments...)
		// neverFailing holds only for strings, and an int-or-string may be a number.
		takesNumber := slices.ContainsFunc(arguments, func(t term) bool { return sortOf(t).isNumeric() })
		if slices.Contains(neverFailing, function.Name) && !takesNumber {
			return p.evaluatedIfConstant(result)
		}
		return p.mayFail(result)
	})
}

// evaluatedIfConstant returns the value of a function call. If all arguments are constants, as in duration("1s"), and
// we have code for the function, it runs that at once. Otherwise the value is the call itself, to be worked out later,
// and is assumed to succeed. Use mayFail for a function that can give an error.
func (p *problem) evaluatedIfConstant(t calculation) value {
	canBeRun := t.apply != nil
	if !canBeRun || !lists.All(t.arguments, isConstant) {
		return always(t)
	}

	result := p.compute(t)
	if types.IsError(result) {
		return nil // A value with no possible result always fails.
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

// mayFail returns the value of a function call that may give an error, as duration(self) does for "soon". It has the
// call as its result, under the condition that the call succeeds. A call on constants is run at once.
func (p *problem) mayFail(t calculation) value {
	results := p.evaluatedIfConstant(t)
	return p.then(results, func(result term) value {
		if call, isStillUnknown := result.(calculation); isStillUnknown {
			return value{{when: p.succeeds(call), term: call}}
		}
		return always(result)
	})
}

// unknownOrError returns the value of a part of CEL that has no translation: it may give anything, or fail. name is
// what users call that part, such as "sortBy", or is empty. If the unknown value spoils a proof, the report gives that
// name as the reason.
func (p *problem) unknownOrError(name string) value { return p.mayFail(p.newUnknownTerm(name)) }

// asCELArgument prepares a value to be an argument for the server's CEL, which cannot take a list whose length is
// unknown. It splits such a list into a case for each set of items that it may have, such as [], [a] and [a, b], each a
// calculation that builds the list. It leaves other values alone, and also a proof's lists that may have more items
// than are modelled.
func (p *problem) asCELArgument(v value) value {
	makeList := func(items ...ref.Val) ref.Val { return types.NewRefValList(types.DefaultTypeAdapter, items) }

	return p.then(v, func(t term) value {
		held, isContainer := t.(container)
		_, isIterable := t.(iterable)
		isListInObject := isContainer && held.shape().Shape == schema.List
		isList := isListInObject || isIterable // An iterable is a list that the rule builds, as with filter.
		if !isList {
			return always(t)
		}
		list, _ := p.iterableOf(t)
		if list.unmodelled != nil {
			return always(t)
		}

		// Each element becomes an optional, which is empty where the list lacks it. Being there and being missing are then
		// two of its possible results, and thenAll goes through every combination of those.
		elements := lists.Map(list.elements, func(e element) value {
			ifPresent := p.onlyIf(e.when, p.asCELArgument(e.value))
			return p.asOptional(ifPresent)
		})
		return p.thenAll(elements, func(terms []term) value {
			var items []term
			for _, t := range terms {
				if item := t.(optional).term; item != nil {
					items = append(items, item)
				}
			}
			literal := calculate("[]", makeList, items...)
			return p.evaluatedIfConstant(literal)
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
