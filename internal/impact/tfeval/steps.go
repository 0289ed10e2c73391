package tfeval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// step picks an attribute or an element from a value, which is called its container.
type step struct {
	// id is the same for each time that one step in the user's code is taken. It points into the syntax tree.
	id  any
	key cty.Value
	at  hcl.Range
	// table identifies the container, where that is known to be the same wherever it is named.
	table tableID
}

// tableID identifies a named value, or a part of one that constant steps lead to, under one release.
type tableID struct {
	named any
	steps string
	isNew bool
}

// tableIn returns the key under which anyEntry may cache its result for an indexed collection, such as the local.queues
// of local.queues[each.key]. Only a reference that begins with a local, a variable or an output has the same value
// wherever it is named. For any other expression the key's named is nil, and nothing is cached.
func (e *evaluation) tableIn(expr hclsyntax.Expression, ctx *hcl.EvalContext) tableID {
	reference, isReference := expr.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || !e.isSampling() {
		return tableID{}
	}
	if _, isBound := boundValue(reference.Traversal.RootName(), ctx); isBound {
		return tableID{}
	}
	steps := hclwrite.TokensForTraversal(reference.Traversal).Bytes()
	return tableID{named: e.names(reference.Traversal).ID, steps: string(steps), isNew: e.isNew}
}

// anyEntry returns one value that stands for any element of a collection, for a step such as local.queues[each.key]
// that could pick any. It is cached for a named collection, since each of a thousand resources may pick from a table of
// a thousand.
func (e *evaluation) anyEntry(container cty.Value, s step) cty.Value {
	element, isCached := e.log.shapes.anyEntries[s.table]
	if !isCached {
		element = e.either(s.id, s.at, elementsOf(container))
	}

	// A cached result is not logged again, so one from a branch that the log ignores is not kept.
	if s.table.named != nil && e.log.keeps(e.setting) {
		e.log.shapes.anyEntries[s.table] = element
	}
	return element
}

// name returns the attribute or the key that a step picks, or "" if that is a position or is not known.
func (s step) name() string {
	if !isCertain(s.key) || s.key.IsNull() || s.key.Type() != cty.String {
		return ""
	}
	name, _ := s.key.Unmark()
	return name.AsString()
}

// reference evaluates a reference such as local.queues.jobs.arn.
func (e *evaluation) reference(traversal hcl.Traversal, ctx *hcl.EvalContext) cty.Value {
	if value, isBound := boundValue(traversal.RootName(), ctx); isBound {
		return e.traverse(value, traversal[1:])
	}

	named := e.names(traversal)
	return e.traverse(e.ownValue(named.Values), traversal[named.Length:])
}

// boundValue returns the value that a for expression has given a name, and reports whether one has.
func boundValue(name string, ctx *hcl.EvalContext) (cty.Value, bool) {
	for scope := ctx; scope != nil; scope = scope.Parent() {
		if value, isBound := scope.Variables[name]; isBound {
			return value, true
		}
	}
	return cty.NilVal, false
}

// ownValue returns the one of two values that is for this evaluation's release.
func (e *evaluation) ownValue(values Values) cty.Value {
	if e.isNew {
		return values.New
	}
	return values.Old
}

// traverse takes the steps of a traversal, one after the other.
func (e *evaluation) traverse(value cty.Value, traversal hcl.Traversal) cty.Value {
	for i, traverser := range traversal {
		s := step{id: &traversal[i], at: traverser.SourceRange()}
		switch traverser := traverser.(type) {
		case hcl.TraverseRoot:
			s.key = cty.StringVal(traverser.Name)
		case hcl.TraverseAttr:
			s.key = cty.StringVal(traverser.Name)
		case hcl.TraverseIndex:
			s.key = traverser.Key
		}
		value = e.take(value, s)
	}
	return value
}

// take takes one step, such as .name or [0], on a value, and logs how that went. If the step reads a provider's field,
// the result is marked with the field and with the step. If it fails, that is counted, and the result is unknown.
func (e *evaluation) take(container cty.Value, s step) cty.Value {
	e.doubtUnless(isCertain(container) && isCertain(s.key))

	result, isPossible := e.pick(container, s)
	var fields []finding.Place
	if isPossible && e.isSampling() {
		result, fields = e.asField(container, s.name(), result)
	}
	for _, field := range fields {
		result = result.Mark(Naming{Place: field, At: s.at})
	}
	e.log.stepped(s, e.setting, stepResult{container: container, value: result, fields: fields, hasFailed: !isPossible})

	if !isPossible {
		e.failures++
		return cty.DynamicVal
	}
	return result
}

// pick returns the part of a value that a step such as .name or [0] asks for, and reports whether the step is possible.
// HCL takes the step, unless the value is a made-up sample or the key is unknown, which need rules of their own.
func (e *evaluation) pick(container cty.Value, s step) (cty.Value, bool) {
	if e.isSampling() && hasElements(container) && !s.key.IsNull() {
		if result, isPossible, isHandled := e.pickFromSample(container, s); isHandled {
			return result, isPossible
		}
	}

	bare, _ := container.Unmark()
	var result cty.Value
	var diagnostics hcl.Diagnostics
	if s.name() != "" && container.Type().IsObjectType() {
		// Unlike Index, this checks the name and keeps the attribute's type even if the object is unknown.
		result, diagnostics = hcl.GetAttr(bare, s.name(), &s.at)
	} else {
		result, diagnostics = hcl.Index(bare, computedFrom(s.key, false, s.key), &s.at)
	}
	return asElementOf(container, result), !diagnostics.HasErrors()
}

// pickFromSample takes a step such as .name or [0] where HCL would give up or go wrong, because the value is a made-up
// sample or the key is unknown. The result stands for any element that could be meant, and isPossible is false if the
// step would fail in a plan. isHandled is false for a step that is left to HCL.
func (e *evaluation) pickFromSample(container cty.Value, s step) (result cty.Value, isPossible, isHandled bool) {
	isPosition := s.key.Type() == cty.Number
	isKeyKnown := isCertain(s.key)
	origins := objectOrigins(container)
	holderType := container.Type()

	switch {
	case container.HasMark(undeclared) && !hasAttribute(container, s.name()) && (s.name() == "" || isInBrackets(s)):
		// The resource's block was not read, so an index that is no attribute is taken to pick one of its instances.
		return withoutMark(container, undeclared).Mark(sampled), true, true
	case isPosition && (len(origins) > 0 || holderType.IsMapType() && len(originsOf(container)) > 0):
		// HCL would turn the position into a key, which a provider's object or map does not have.
		return cty.DynamicVal, false, true
	case len(origins) > 0 && !isKeyKnown:
		// queue[var.name] may read any of the object's fields.
		e.log.handedOn(s.id, s.at, e.setting, container)
		return computedFrom(cty.DynamicVal, false, container), true, true
	case holderType.IsSetType(), isSequence(holderType) && s.name() != "":
		// HCL judges an index into a set, and a name on a list, without regard to the elements.
		return cty.NilVal, false, false
	case !isKeyKnown, isSequence(holderType) && container.HasMark(sampled):
		if !isKeyKnown {
			// The key may be a position or a name, so it may no longer suit the container.
			e.log.measured(s.id, s.at, e.setting, container)
		}
		return e.anyEntry(container, s).WithMarks(derivedMarks(s.key.Marks(), false)), true, true
	case container.HasMark(sampled) && !hasAttribute(container, s.name()):
		// The name may be one of those for which a made-up key stands.
		candidates := underSampleKeys(container)
		return e.either(s.id, s.at, candidates), true, len(candidates) > 0
	}
	return cty.NilVal, false, false
}

// isInBrackets reports whether a step is written as an index, such as ["name"], and not as .name. A step outside a
// traversal, such as a computed index or the key of lookup, counts as an index.
func isInBrackets(s step) bool {
	traverser, isInTraversal := s.id.(*hcl.Traverser)
	if !isInTraversal {
		return true
	}
	_, isIndex := (*traverser).(hcl.TraverseIndex)
	return isIndex
}

// hasAttribute reports whether a known value is an object or a map with a member of the given name.
func hasAttribute(container cty.Value, name string) bool {
	if container.Type().IsObjectType() {
		return container.Type().HasAttribute(name)
	}
	bare, _ := container.Unmark()
	return bare.Type().IsMapType() && bare.HasIndex(cty.StringVal(name)).True()
}

// withoutMark takes one mark off a value.
func withoutMark(value cty.Value, mark flag) cty.Value {
	bare, marks := value.Unmark()
	delete(marks, mark)
	return bare.WithMarks(marks)
}

// underSampleKeys lists the members of an object or a map whose keys were made up because the real ones are unknown. A
// step that asks for any name may mean one of them.
func underSampleKeys(container cty.Value) []cty.Value {
	var members []cty.Value
	bare, _ := container.Unmark()
	for key, member := range bare.Elements() {
		if isSampleKey(key) {
			members = append(members, asElementOf(container, member))
		}
	}
	return members
}

// asField replaces an attribute that was picked from one of a provider's objects, and so is just unknown, by a value
// with that field's shape and marks, so that later steps can be traced too. It also returns the field's place, or
// several if the object may be one of several. Any other picked value is returned as it is, with no place.
func (e *evaluation) asField(container cty.Value, name string, picked cty.Value) (cty.Value, []finding.Place) {
	// The provider's attributes are unknown, so a known one was put there by something like merge.
	if picked.IsKnown() {
		return picked, nil
	}

	result := picked
	var places []finding.Place
	for _, o := range objectOrigins(container) {
		field := o.innermost.Field(name)
		if field == nil {
			continue
		}

		value := e.log.shapes.valueOf(o.place.In(name), field.Type)
		if len(places) == 0 {
			result = value.WithMarks(withoutOrigins(picked))
		} else {
			result = result.WithSameMarks(value)
		}
		places = append(places, o.place.In(name))
	}
	return result, places
}
