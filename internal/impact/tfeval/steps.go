package tfeval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// step picks an attribute or an element from a value, which is called its container.
type step struct {
	// id is the same for each time that one step in the user's code is taken. It points into the syntax tree.
	id  any
	key cty.Value
	at  hcl.Range
	// cacheKey identifies the container, where that is known to be the same wherever it is named.
	cacheKey collectionKey
}

// collectionKey identifies a named value, or a part of one that constant steps lead to, under one release.
type collectionKey struct {
	// definition is the local, variable or output that the reference begins with, or nil.
	definition any
	steps      string
	isNew      bool
}

// isCacheable reports whether the key is for a local, a variable or an output, or a part of one. Those have the same
// value wherever they are named, so what is worked out from them may be cached. Any other expression's key has no
// definition.
func (k collectionKey) isCacheable() bool { return k.definition != nil }

// cacheKeyOf returns the key under which a sample of a collection's elements is cached, for an index such as
// local.queues[each.key]. expr is the collection. Only a reference that begins with a local, a variable or an output
// has the same value wherever it stands, so any other expression gets a key that is not cacheable. So does every
// expression unless releases are compared, since no samples are made then.
func (e *evaluation) cacheKeyOf(expr hclsyntax.Expression, ctx *hcl.EvalContext) collectionKey {
	reference, isReference := expr.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || !e.isComparingReleases() {
		return collectionKey{}
	}
	if _, isBound := boundValue(reference.Traversal.RootName(), ctx); isBound {
		return collectionKey{} // It is the variable of a for expression, which changes with each round.
	}

	definition := e.resolveName(reference.Traversal).ID // It is nil for all but a local, a variable or an output.
	steps := hclwrite.TokensForTraversal(reference.Traversal).Bytes()
	return collectionKey{definition: definition, steps: string(steps), isNew: e.isNew}
}

// cachedAnyElement returns one value that stands for any element of a collection, for a step such as
// local.queues[each.key] that could pick any. It is cached for a named collection, since each of a thousand resources
// may pick from a table of a thousand.
func (e *evaluation) cachedAnyElement(container cty.Value, s step) cty.Value {
	element, isCached := e.log.shapes.anyEntries[s.cacheKey]
	if !isCached {
		element = e.standInForAny(s.id, s.at, elementsOf(container))
	}

	// Making the sample also writes to the log, which a hit in the cache does not repeat. In a branch that is not taken
	// nothing was written, so the sample must be made again next time.
	if s.cacheKey.isCacheable() && e.log.isRecording(e.tryOrConditional) {
		e.log.shapes.anyEntries[s.cacheKey] = element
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

	named := e.resolveName(traversal)
	stepsAfterName := traversal[named.Length:] // These are .jobs.arn, after local.queues.
	return e.traverse(e.valueInThisRelease(named.Values), stepsAfterName)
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

// valueInThisRelease returns the one of two values that is for this evaluation's release.
func (e *evaluation) valueInThisRelease(values Values) cty.Value {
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
		value = e.takeStep(value, s)
	}
	return value
}

// takeStep takes one step, such as .name or [0], on a value, and logs how that went. If it fails, that is counted, and
// the result is unknown. When releases are compared and the step reads a provider's field, the result gets that field's
// shape. It is also marked with the field and the step, so that later failures can be traced to them.
func (e *evaluation) takeStep(container cty.Value, s step) cty.Value {
	// The step may work here and fail on the real values, so a try around it has to consider its next argument too.
	e.noteMayFailInPlanUnless(isCertain(container) && isCertain(s.key))

	result, isPossible := e.pick(container, s)
	var fields []finding.Place
	if isPossible && e.isComparingReleases() {
		result, fields = e.asProviderField(container, s.name(), result)
	}
	for _, field := range fields {
		result = result.Mark(Naming{Place: field, At: s.at})
	}
	e.log.addStep(s, e.tryOrConditional, stepResult{container: container, value: result, fields: fields, hasFailed: !isPossible})

	if !isPossible {
		e.failures++
		return cty.DynamicVal
	}
	return result
}

// pick returns the part of a value that a step such as .name or [0] asks for, and reports whether the step is possible.
// When releases are compared, pickFromSample first sees to made-up values and unknown keys. HCL takes all other steps.
func (e *evaluation) pick(container cty.Value, s step) (cty.Value, bool) {
	if e.isComparingReleases() && hasElements(container) && !s.key.IsNull() {
		result, verdict := e.pickFromSample(container, s)
		if verdict != leftToHCL {
			return result, verdict == stepWorks
		}
	}

	bare, _ := container.Unmark()
	var result cty.Value
	var diagnostics hcl.Diagnostics
	if s.name() != "" && container.Type().IsObjectType() {
		// Unlike Index, this checks the name and keeps the attribute's type even if the object is unknown.
		result, diagnostics = hcl.GetAttr(bare, s.name(), &s.at)
	} else {
		// HCL copies the key's marks to the result, so table[queue.name] would pass for the field queue.name. The key's
		// mark "is this field" is therefore changed to "is made from this field".
		bareKey, _ := s.key.UnmarkDeep()
		key := markedAsDependingOn(bareKey, s.key)
		result, diagnostics = hcl.Index(bare, key, &s.at)
	}
	return withMarksOfCollection(container, result), !diagnostics.HasErrors()
}

// stepVerdict is what pickFromSample makes of a step.
type stepVerdict uint8

const (
	leftToHCL stepVerdict = iota
	stepWorks
	stepFails
)

// pickFromSample takes a step such as .name or [0] where HCL would give up or go wrong, because the value is a made-up
// sample or the key is unknown. The result stands for any element that could be meant. The verdict says whether the
// step would work in a plan, or that it is left to HCL.
func (e *evaluation) pickFromSample(container cty.Value, s step) (cty.Value, stepVerdict) {
	isPosition := s.key.Type() == cty.Number
	isKeyKnown := isCertain(s.key)
	containerType := container.Type()
	isProviderObject := len(providerObjectsOf(container)) > 0
	isProviderMap := containerType.IsMapType() && len(originsOf(container)) > 0
	hasName := s.name() != "" // A position or an unknown key has none.
	isIndex := !hasName || isInBrackets(s)

	switch {
	case container.HasMark(blockNotRead) && !hasAttribute(container, s.name()) && isIndex:
		// The resource's block was not read, so an index that is no attribute is taken to pick one of its instances.
		return withoutMark(container, blockNotRead).Mark(mayDifferInPlan), stepWorks
	case isPosition && (isProviderObject || isProviderMap):
		// HCL would turn the position into a key, which a provider's object or map does not have.
		return cty.DynamicVal, stepFails
	case isProviderObject && !isKeyKnown:
		// queue[var.name] may read any of the object's fields.
		e.log.addUseOfWhole(s.id, s.at, e.tryOrConditional, container)
		return markedAsMadeFrom(cty.DynamicVal, withoutContents, container), stepWorks
	case containerType.IsSetType(), isSequence(containerType) && hasName:
		// HCL judges an index into a set, and a name on a list, without regard to the elements.
		return cty.NilVal, leftToHCL
	case !isKeyKnown, isSequence(containerType) && container.HasMark(mayDifferInPlan):
		if !isKeyKnown {
			// The key may be a position or a name, so it may no longer suit the container.
			e.log.addUseOfShape(s.id, s.at, e.tryOrConditional, container)
		}
		element := e.cachedAnyElement(container, s)
		return markedAsDependingOn(element, s.key), stepWorks // A sensitive key makes the result sensitive.
	case container.HasMark(mayDifferInPlan) && !hasAttribute(container, s.name()):
		// Where a map's real keys are unknown, it has a made-up one. The name could be any real key, so it picks that.
		candidates := membersWithMadeUpKeys(container)
		if len(candidates) > 0 {
			return e.standInForAny(s.id, s.at, candidates), stepWorks
		}
	}
	return cty.NilVal, leftToHCL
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

// membersWithMadeUpKeys lists the members of an object or a map whose keys were made up because the real ones are
// unknown. A step that asks for any name may mean one of them.
func membersWithMadeUpKeys(container cty.Value) []cty.Value {
	var members []cty.Value
	bare, _ := container.Unmark()
	for key, member := range bare.Elements() {
		if isMadeUpKey(key) {
			members = append(members, withMarksOfCollection(container, member))
		}
	}
	return members
}

// asProviderField replaces an attribute that was picked from one of a provider's objects, and so is just unknown, by a
// value with that field's shape and marks, so that later steps can be traced too. It also returns the field's place, or
// several if the object may be one of several. Any other picked value is returned as it is, with no place.
func (e *evaluation) asProviderField(container cty.Value, name string, picked cty.Value) (cty.Value, []finding.Place) {
	// The provider's attributes are unknown, so a known one was put there by something like merge.
	if picked.IsKnown() {
		return picked, nil
	}

	result := picked
	var places []finding.Place
	for _, o := range providerObjectsOf(container) {
		objectType := o.innermost // This is the object's type in the provider's schema.
		field := objectType.Field(name)
		if field == nil {
			continue
		}

		// The first field gives the result its shape, and takes over the picked value's marks. Any other only adds its
		// own mark, since one value has to stand for them all.
		value := e.sampleOfField(o.place.In(name), field.Type)
		if len(places) == 0 {
			result = value.WithMarks(inheritableMarks(picked))
		} else {
			result = result.WithSameMarks(value)
		}
		places = append(places, o.place.In(name))
	}
	return result, places
}

// sampleOfField returns a made-up value of a field's type, marked with the field's place. It is only for an evaluation
// that compares releases, whose log holds the cache of such values.
func (e *evaluation) sampleOfField(place finding.Place, fieldType *schema.Type) cty.Value {
	return e.log.shapes.valueOf(place, fieldType)
}
