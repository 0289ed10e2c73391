package decide

import (
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// This file has what a CEL rule sees of the unknown object: its values, their fields and their items.

// asContainer returns the term for the whole object, list or map at a node of the unknown object, as the old or the new
// schema reads it.
func (p *problem) asContainer(n *node, side schemaSide) container {
	return container{node: n, side: side, dependsOnSide: p.readsDifferently(n.old, n.new)}
}

// read returns what a CEL rule sees at a node of the unknown object that is set, under the old or the new schema. That
// may differ from what the manifest has: a string with a format such as duration is converted, and an integer becomes a
// double where the type is number. Nothing is known of a value that does not fit the type which the rule expects.
func (p *problem) read(n *node, side schemaSide) value {
	expected := n.typeIn(side) // The rule was written for this type.
	held := n.shape()          // The manifest's value has this one, which is mostly the old schema's.
	// If an unknown value spoils a proof, the report gives the keyword as the reason.
	unknownBecauseOf := func(keyword Keyword) value { return always(p.newUnknownTerm(string(keyword))) }

	switch {
	case expected == nil, !canHold(expected, held):
		return unknownBecauseOf(Type)
	case p.isProving && side == underNew && keepsNewNulls(n):
		// The rule now sees null items that the old CRD dropped or replaced, and a proof does not model those.
		return unknownBecauseOf(Nullable)
	case isContainerType(held):
		return always(p.asContainer(n, side))
	}

	format := validationOf(expected).Format
	return p.then(p.scalarIn(n), func(t term) value {
		switch {
		case sortOf(t) == stringSort && expected.Shape == schema.String && apiserver.IsConverted(format):
			convert := func(arguments ...ref.Val) ref.Val {
				text, _ := arguments[0].(types.String)
				return apiserver.Convert(string(text), format)
			}
			converted := calculate("format "+format, convert, t)
			if apiserver.MayFailToConvert(format) {
				return p.mayFail(converted)
			}
			return p.evaluatedIfConstant(converted)
		case sortOf(t) == intSort && expected.Shape == schema.Number:
			toDouble := apiserver.Function{Name: overloads.TypeConvertDouble}
			return p.evaluatedIfConstant(calculate(toDouble.Name, toDouble.Call, t))
		}
		return always(t)
	})
}

// canHold reports whether a CEL rule that expects the type seen can be run on values of the type held. They need the
// same shape, except that a number may be an integer, and an int-or-string (a union) either of its two. It is false if
// held takes anything or only names another type, since its values' shape is then not known.
func canHold(seen, held *schema.Type) bool {
	switch {
	case held.Shape == schema.Any, held.Shape == schema.Named:
		return false
	case seen.Shape == schema.Union:
		return held.Shape == schema.Union || held.Shape == schema.String || held.Shape == schema.Integer
	case seen.Shape == schema.Number:
		return held.Shape == schema.Number || held.Shape == schema.Integer
	}
	return seen.Shape == held.Shape
}

// readItem returns what a rule sees in an item or an entry that is there. Unlike a field, it may be null.
func (p *problem) readItem(item *node, side schemaSide) value {
	ifNull := value{{when: item.isNull, term: constant{types.NullValue}}}
	content := p.read(item, side)
	ifNotNull := p.onlyIf(logic.Not(item.isNull), content)
	return p.withEqualResultsMerged(append(ifNull, ifNotNull...))
}

// readAll returns what a CEL rule sees as the result of looking up a field, a key or an index. It is given the nodes
// that may hold the value, each under a condition, such as a written field and its default. The result fails if no
// condition holds.
func (p *problem) readAll(possible []possibleNode, side schemaSide) value {
	var result value
	for _, source := range possible {
		switch {
		case source.when == logic.False:
		case source.isItem:
			result = append(result, p.onlyIf(source.when, p.readItem(source.node, side))...)
		default:
			result = append(result, p.onlyIf(source.when, p.read(source.node, side))...)
		}
	}
	return p.withEqualResultsMerged(result)
}

// readField returns what a rule sees in an object's field. It fails if the field is left out or null.
func (p *problem) readField(object container, name string) value {
	possible := p.nodesOfMember(object.node, name, object.side)
	return p.readAll(possible, object.side)
}

// selectField returns the value of the CEL expression "t.name". That is a field if t is an object, and otherwise the
// same as t["name"]. name is as the rule writes it, with escapes such as __dash__.
func (p *problem) selectField(t term, name string) value {
	if _, isOptional := t.(optional); isOptional {
		return p.throughOptional(t, func(inner term) value { return p.selectField(inner, name) })
	}
	whole, isContainer := t.(container)
	if !isContainer || whole.shape().Shape != schema.Object {
		return p.index(t, constant{types.String(name)})
	}

	// A rule that reads an undeclared field does not compile, unless Crossplane adds the field when it makes the CRD. Its
	// type is not known then, so it may hold anything or be left out.
	name = apiserver.FieldName(name)
	if typeOfField(whole.node, name, whole.side) == nil {
		// If this spoils a proof, the report has no function or keyword to name as the reason.
		return p.unknownOrError(nothingToBlame)
	}
	return p.readField(whole, name)
}

// index returns the value of "t[key]".
func (p *problem) index(t, key term) value {
	switch t := t.(type) {
	case optional:
		return p.throughOptional(t, func(inner term) value { return p.index(inner, key) })
	case container:
		return p.indexContainer(t, key)
	}
	return p.call(apiserver.Function{Name: operators.Index}, t, key)
}

// indexContainer returns the value of "whole[key]" for a part of the unknown object: a list's item at an index, or a
// map's entry with a key. Indexing an object has no translation, so its result is unknown and may be an error.
func (p *problem) indexContainer(whole container, key term) value {
	switch whole.shape().Shape {
	case schema.Map:
		return p.readAll(p.entriesAt(whole.node, key), whole.side)
	case schema.List:
		return p.readAll(p.itemsAt(whole.node, key), whole.side)
	}
	return p.mayFail(calculate(operators.Index, nil, whole, key))
}

// asOptional wraps a CEL expression's value in an optional, as "self.?a" does for "self.a". The result holds the value
// where the expression succeeds, is empty where it fails, and so never fails itself.
func (p *problem) asOptional(v value) value {
	result := value{{logic.Not(p.isDefined(v)), optional{}}}
	for _, a := range v {
		result = append(result, alternative{a.when, optional{a.term}})
	}
	return p.withEqualResultsMerged(result)
}

// throughOptional translates a step of an optional chain, such as "t.?name" or "t[?key]". lookUp selects the field or
// the index, in t itself or, if t is an optional, in what it holds. The result is an optional, which is empty if t is,
// or if the lookup fails.
func (p *problem) throughOptional(t term, lookUp func(term) value) value {
	wrapped, isOptional := t.(optional)
	switch {
	case !isOptional:
		return p.asOptional(lookUp(t))
	case wrapped.isEmpty():
		return always(optional{})
	}
	return p.asOptional(lookUp(wrapped.term))
}
