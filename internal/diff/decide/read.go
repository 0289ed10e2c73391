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

// containerOf returns the term for the value in a slot as a whole.
func (p *problem) containerOf(s *slot, v view) container {
	return container{slot: s, view: v, isViewed: p.readsDifferently(s.old, s.new)}
}

// read returns what a rule sees in a slot that is set.
func (p *problem) read(s *slot, v view) value {
	seen, held := s.typeIn(v), s.shape()
	switch {
	case seen == nil, !canHold(seen, held):
		return always(p.unknowable(string(Type)))
	case p.isProving && v == underNew && keepsNewNulls(s):
		return always(p.unknowable(string(Nullable)))
	case len(sortsOf(held)) == 0:
		return always(p.containerOf(s, v))
	}

	format := validationOf(seen).Format
	return p.then(p.scalarIn(s), func(t term) value {
		switch {
		case sortOf(t) == stringSort && seen.Shape == schema.String && apiserver.IsConverted(format):
			convert := func(arguments ...ref.Val) ref.Val {
				text, _ := arguments[0].(types.String)
				return apiserver.Convert(string(text), format)
			}
			converted := calculate("format "+format, convert, t)
			if apiserver.MayFailToConvert(format) {
				return p.mayFail(converted)
			}
			return p.applied(converted)
		case sortOf(t) == intSort && seen.Shape == schema.Number:
			return p.applied(calculate(overloads.TypeConvertDouble, apiserver.Function{Name: overloads.TypeConvertDouble}.Call, t))
		}
		return always(t)
	})
}

// canHold reports whether a rule that expects one type can be run on the values of another.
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
func (p *problem) readItem(item *slot, v view) value {
	isNull := value{{item.isNull, constant{types.NullValue}}}
	return p.merged(append(isNull, p.onlyIf(logic.Not(item.isNull), p.read(item, v))...))
}

// readAll returns what a rule sees in whichever of some slots supplies the value. It fails if none does.
func (p *problem) readAll(occupants []occupant, v view) value {
	var result value
	for _, o := range occupants {
		switch {
		case o.when == logic.False:
		case o.isItem:
			result = append(result, p.onlyIf(o.when, p.readItem(o.slot, v))...)
		default:
			result = append(result, p.onlyIf(o.when, p.read(o.slot, v))...)
		}
	}
	return p.merged(result)
}

// readField returns what a rule sees in an object's field. It fails if the field is left out or null.
func (p *problem) readField(object container, name string) value {
	occupants, _ := p.members(object.slot, name, object.view)
	return p.readAll(occupants, object.view)
}

// selectField returns the value of "t.name", where name is as the rule writes it.
func (p *problem) selectField(t term, name string) value {
	if _, isOptional := t.(optional); isOptional {
		return p.throughOptional(t, func(inner term) value { return p.selectField(inner, name) })
	}
	whole, isContainer := t.(container)
	if !isContainer || whole.shape().Shape != schema.Object {
		return p.index(t, constant{types.String(name)})
	}

	// A rule that reads an undeclared field does not compile, unless Crossplane adds the field to the CRD.
	name = apiserver.FieldName(name)
	if typeOfField(whole.slot, name, whole.view) == nil {
		return p.mayFail(p.unknowable(""))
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

// indexContainer returns a list's item at an index, or a map's entry with a key.
func (p *problem) indexContainer(whole container, key term) value {
	switch whole.shape().Shape {
	case schema.Map:
		return p.readAll(p.entriesAt(whole.slot, key), whole.view)
	case schema.List:
		return p.readAll(p.itemsAt(whole.slot, key), whole.view)
	}
	return p.mayFail(calculate(operators.Index, nil, whole, key))
}

// asOptional returns the optional value that holds another, and holds nothing where that one fails.
func (p *problem) asOptional(v value) value {
	result := value{{logic.Not(p.isDefined(v)), optional{}}}
	for _, a := range v {
		result = append(result, alternative{a.when, optional{a.term}})
	}
	return p.merged(result)
}

// throughOptional looks something up in an optional value. The result is optional too, and empty if either lacks it.
func (p *problem) throughOptional(t term, lookUp func(term) value) value {
	wrapped, isOptional := t.(optional)
	switch {
	case !isOptional:
		return p.asOptional(lookUp(t))
	case wrapped.term == nil:
		return always(optional{})
	}
	return p.asOptional(lookUp(wrapped.term))
}
