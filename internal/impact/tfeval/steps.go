package tfeval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// step picks an attribute or an element from a value, which is called its holder.
type step struct {
	// id is the same for each time that one step in the user's code is taken. It points into the syntax tree.
	id  any
	key cty.Value
	at  hcl.Range
	// table identifies the holder, where that is known to be the same wherever it is named.
	table tableID
}

// tableID identifies a named value, or a part of one that constant steps lead to, under one release.
type tableID struct {
	named any
	steps string
	isNew bool
}

// tableIn returns the identity of what an expression refers to. It is the zero value if that has none.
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

// anyRow returns the value that stands for any element of a step's holder. It is worked out once for a table that has
// an identity, since each of a thousand resources may pick its row from a table of a thousand.
func (e *evaluation) anyRow(holder cty.Value, s step) cty.Value {
	row, isKnown := e.log.shapes.anyRows[s.table]
	if !isKnown {
		row = e.either(s.id, s.at, elementsOf(holder))
	}
	if s.table.named != nil && e.log.keeps(e.setting) {
		e.log.shapes.anyRows[s.table] = row
	}
	return row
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

// take picks from a value what a step asks for, and logs how that went.
func (e *evaluation) take(holder cty.Value, s step) cty.Value {
	e.doubtUnless(isCertain(holder) && isCertain(s.key))

	result, isPossible := e.pick(holder, s)
	var fields []finding.Place
	if isPossible && e.isSampling() {
		result, fields = e.asField(holder, s.name(), result)
	}
	for _, field := range fields {
		result = result.Mark(Naming{Place: field, At: s.at})
	}
	e.log.stepped(s, e.setting, stepResult{holder: holder, value: result, fields: fields, hasFailed: !isPossible})

	if !isPossible {
		e.failures++
		return cty.DynamicVal
	}
	return result
}

// pick returns the part of a value that a step asks for, and reports whether the step is possible.
func (e *evaluation) pick(holder cty.Value, s step) (cty.Value, bool) {
	if e.isSampling() && hasElements(holder) && !s.key.IsNull() {
		if result, isPossible, isSample := e.pickFromSample(holder, s); isSample {
			return result, isPossible
		}
	}

	bare, _ := holder.Unmark()
	var result cty.Value
	var diagnostics hcl.Diagnostics
	if s.name() != "" && holder.Type().IsObjectType() {
		// Unlike Index, this checks the name and keeps the attribute's type even if the object is unknown.
		result, diagnostics = hcl.GetAttr(bare, s.name(), &s.at)
	} else {
		result, diagnostics = hcl.Index(bare, computedFrom(s.key, false, s.key), &s.at)
	}
	return asElementOf(holder, result), !diagnostics.HasErrors()
}

// pickFromSample takes a step where HCL alone would give up or go wrong, because the holder is a sample or the key is
// not known. The result is then any of the elements that could be meant. isSample is false for any other step.
func (e *evaluation) pickFromSample(holder cty.Value, s step) (result cty.Value, isPossible, isSample bool) {
	isPosition := s.key.Type() == cty.Number
	isKeyKnown := isCertain(s.key)
	origins := objectOrigins(holder)
	holderType := holder.Type()

	switch {
	case holder.HasMark(undeclared) && !hasAttribute(holder, s.name()) && (s.name() == "" || isInBrackets(s)):
		return withoutMark(holder, undeclared).Mark(sampled), true, true
	case isPosition && (len(origins) > 0 || holderType.IsMapType() && len(originsOf(holder)) > 0):
		// HCL would turn the position into a key, which a provider's object or map does not have.
		return cty.DynamicVal, false, true
	case len(origins) > 0 && !isKeyKnown:
		e.log.handedOn(s.id, s.at, e.setting, holder)
		return computedFrom(cty.DynamicVal, false, holder), true, true
	case holderType.IsSetType(), isSequence(holderType) && s.name() != "":
		return cty.NilVal, false, false
	case !isKeyKnown, isSequence(holderType) && holder.HasMark(sampled):
		if !isKeyKnown {
			// The key may be a position or a name, so it may no longer suit the holder.
			e.log.measured(s.id, s.at, e.setting, holder)
		}
		return e.anyRow(holder, s).WithMarks(asSources(s.key.Marks(), false)), true, true
	case holder.HasMark(sampled) && !hasAttribute(holder, s.name()):
		candidates := underSampleKeys(holder)
		return e.either(s.id, s.at, candidates), true, len(candidates) > 0
	}
	return cty.NilVal, false, false
}

// isInBrackets reports whether a step is written as ["name"], and not as .name.
func isInBrackets(s step) bool {
	traverser, isInTraversal := s.id.(*hcl.Traverser)
	if !isInTraversal {
		return true
	}
	_, isIndex := (*traverser).(hcl.TraverseIndex)
	return isIndex
}

// hasAttribute reports whether a known value is an object or a map with a member of the given name.
func hasAttribute(holder cty.Value, name string) bool {
	if holder.Type().IsObjectType() {
		return holder.Type().HasAttribute(name)
	}
	bare, _ := holder.Unmark()
	return bare.Type().IsMapType() && bare.HasIndex(cty.StringVal(name)).True()
}

// withoutMark takes one mark off a value.
func withoutMark(value cty.Value, mark flag) cty.Value {
	bare, marks := value.Unmark()
	delete(marks, mark)
	return bare.WithMarks(marks)
}

// underSampleKeys lists the members of an object or a map that stand for those under any key.
func underSampleKeys(holder cty.Value) []cty.Value {
	var members []cty.Value
	bare, _ := holder.Unmark()
	for key, member := range bare.Elements() {
		if isSampleKey(key) {
			members = append(members, asElementOf(holder, member))
		}
	}
	return members
}

// asField gives a value that was picked by name from one of a provider's objects the shape and the origin of that
// field, and returns the field's place too. There are several places if the holder may be one of several objects.
func (e *evaluation) asField(holder cty.Value, name string, picked cty.Value) (cty.Value, []finding.Place) {
	// The provider's attributes are unknown, so a known one was put there by something like merge.
	if picked.IsKnown() {
		return picked, nil
	}

	result := picked
	var places []finding.Place
	for _, o := range objectOrigins(holder) {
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
