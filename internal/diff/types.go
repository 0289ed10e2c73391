package diff

import (
	"github.com/schemarelease/schemarelease/internal/diff/decide"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareTypes compares the old and the new type at one place, and everything inside them.
func (w *walker) compareTypes(s site, before, after *schema.Type) {
	// Simple types such as string are shared by pointer, so most unchanged fields stop here.
	if before == after {
		return
	}

	w.comparePlainness(s, before.Plain, after.Plain)
	w.compareConstants(s, before.Const, after.Const)
	w.compareUnknownKeywords(s, before.Unknown, after.Unknown)

	switch {
	case before.Shape == schema.Named && after.Shape == schema.Named:
		w.compareReferences(s, before, after)
	case before.Shape == schema.Union || after.Shape == schema.Union:
		w.compareUnions(s, before, after)
	case before.Shape == after.Shape:
		w.compareSameShape(s, before, after)
	default:
		w.compareDifferentShapes(s, before, after)
	}
}

// comparePlainness notes a Pulumi input that has gained or lost the "plain" flag. A plain input accepts only ordinary
// values, and not the outputs of other resources. Losing the flag accepts more, but still breaks Go code, where a
// string is not a pulumi.StringInput.
func (w *walker) comparePlainness(s site, wasPlain, isPlain bool) {
	if wasPlain == isPlain || !s.direction.IsInput() {
		return
	}
	if isPlain {
		w.note(s, finding.PlainEnabled)
	} else {
		w.note(s.withDirection(schema.Input), finding.SDKTypeChanged).as(finding.NoLongerPlain).inSDKs(schema.Go)
	}
}

// compareConstants notes a change to the only value that a type admits. Each is canonical JSON, or empty for none.
func (w *walker) compareConstants(s site, before, after string) {
	switch {
	case before == after:
		return
	case after == "":
		w.note(s, finding.ConstraintLoosened).as(finding.ConstantRemoved).from(finding.Value(before))
	case before == "":
		w.note(s, finding.ConstraintTightened).as(finding.ConstantAdded).to(finding.Value(after))
	default:
		w.note(s, finding.ConstChanged).from(finding.Value(before)).to(finding.Value(after))
	}
}

// compareConstraints compares what limits the values of two types beyond their shapes: enums, and the API server's checks.
func (w *walker) compareConstraints(s site, before, after *schema.Type) {
	w.compareEnums(s, before, after)
	w.compareValidation(s, before, after)
}

// compareSameShape compares two types of one shape, such as two lists: their constraints, and then what they hold.
func (w *walker) compareSameShape(s site, before, after *schema.Type) {
	w.compareConstraints(s, before, after)

	switch {
	case before.Elem != nil:
		w.compareTypes(s, before.Elem, after.Elem)
	case before.Shape == schema.Object:
		w.compareObjects(s, before, after)
	case before.Shape == schema.Opaque:
		w.compareOpaque(s, before.Ref, after.Ref)
	case before.Shape == schema.Tuple:
		w.compareTuples(s, before.Members, after.Members)
	}
}

// compareTuples compares the members of two tuples by position. A tuple of another length is another type.
func (w *walker) compareTuples(s site, before, after []*schema.Type) {
	if len(before) != len(after) {
		w.noteRetyping(s, finding.TypeChanged)
		return
	}
	for i := range before {
		w.compareTypes(s, before[i], after[i])
	}
}

// compareDifferentShapes compares two types of different shapes, neither of which is a union. Where the new type
// still holds what the old one did, as a list of objects does after a single object, it goes on to compare that.
func (w *walker) compareDifferentShapes(s site, before, after *schema.Type) {
	oldBody, newBody := w.definitionIn(w.old, before), w.definitionIn(w.new, after)
	switch {
	case newBody == nil:
		// The driver reports a reference that leads nowhere, once for all its fields.
		w.suppressRemovalOfTypesIn(before)
	case oldBody == nil:
		w.noteRetyping(s, finding.TypeChanged)
		w.suppressRemovalOfTypesIn(before)

	case w.isOnlyNamedOrInlined(oldBody, newBody):
		w.compareDefinitions(s, oldBody, newBody)

	case w.isFormat(schema.CRD) && before.Shape == schema.Object && after.Shape == schema.Map && !keepsUnknownFields(before):
		w.compareObjectWithMap(s, before, after)

	case w.changesOnlyCardinality(before, after):
		w.askAboutType(w.note(s, finding.CardinalityChanged).as(cardinalityForm(after)), s)
		w.suppressRemovalOfTypesIn(before)
		s.ignoresTypeNames = true
		w.compareTypes(s, itemType(before), itemType(after))

	case before.Elem != nil && after.Elem != nil && w.areAlike(before.Elem, after.Elem):
		// One sort of collection has given way to another, such as a list to a set.
		w.noteRetyping(s, finding.TypeChanged)
		s.ignoresTypeNames = true
		w.compareTypes(s, before.Elem, after.Elem)

	case w.isFormat(schema.Pulumi) && s.direction == schema.Input && oldBody.Shape == schema.Integer && after.Shape == schema.Number:
		// Every value still fits, but Go does not take a pulumi.Int for a pulumi.Float64.
		w.noteRetyping(s, finding.SDKTypeChanged)

	default:
		w.compareByValues(s, before, after)
	}
}

// isOnlyNamedOrInlined reports whether a change between an inline type and a reference to a named type should be judged
// only by the two definitions, and not reported as a change of type. That is so in Kubernetes, whose users never see a
// definition's name. In Pulumi it is so when a scalar becomes an enum or the reverse, which the rules for enums cover.
func (w *walker) isOnlyNamedOrInlined(oldBody, newBody *schema.Type) bool {
	if oldBody.Shape != newBody.Shape {
		return false
	}
	return w.describesKubernetesObjects() || len(oldBody.Enum) > 0 || len(newBody.Enum) > 0
}

// changesOnlyCardinality reports whether a single value has become a list or a set of much the same thing, or the reverse.
func (w *walker) changesOnlyCardinality(before, after *schema.Type) bool {
	if before.IsSequence() == after.IsSequence() || before.Shape == schema.Any || after.Shape == schema.Any {
		return false
	}
	return w.areAlike(itemType(before), itemType(after))
}

// compareObjectWithMap compares an object in a CRD with the map that has taken its place. The map takes the names of
// the old fields as keys, so each field is compared with the map's values, and loses any default that it had.
func (w *walker) compareObjectWithMap(s site, object, newMap *schema.Type) {
	w.noteRetyping(s, finding.TypeWidened)
	w.compareValidation(s, object, newMap)

	for _, field := range object.Fields {
		w.within(field.Name, func() {
			inField := s.withTypes(field.Type, newMap.Elem)
			w.compareDefaults(inField, field.Default, "")
			w.compareTypes(inField, field.Type, newMap.Elem)
		})
	}
}

// compareByValues notes a change between two types of unrelated shapes, such as an integer and a number. It reports the
// type as widened if it accepts more values, as narrowed if fewer, and otherwise as changed.
func (w *walker) compareByValues(s site, before, after *schema.Type) {
	rule, differ := w.ruleForValues(before, after)
	if !differ {
		rule = finding.TypeChanged
	}
	w.noteRetyping(s, rule)

	// A wider type may come with a new limit, which refuses old values after all.
	if after.Shape == schema.Any || isNumeric(before) && isNumeric(after) {
		w.compareConstraints(s, before, after)
	}
}

// retypingForms has the form of statement for each rule that tells of a change of type.
var retypingForms = map[finding.RuleID]finding.Form{
	finding.TypeChanged:    finding.Retyped,
	finding.TypeWidened:    finding.Widened,
	finding.TypeNarrowed:   finding.Narrowed,
	finding.SDKTypeChanged: finding.Widened,
}

// noteRetyping notes that the current field's type has changed, and in which Pulumi SDKs that stops code from
// compiling. rule is type-changed, type-widened, type-narrowed or sdk-type-changed.
func (w *walker) noteRetyping(s site, rule finding.RuleID) {
	d := w.note(s, rule)
	d.Change.Statement = finding.Retyping(retypingForms[rule], s.oldFieldType, s.newFieldType)
	d.Cause = finding.RetypingCause(d.Change.Statement)
	d.retypedIn = w.sdksRetypedBy(s, rule)
	if rule == finding.SDKTypeChanged {
		d.inSDKs(schema.Go, schema.Java)
	}
	w.askAboutType(d, s)

	// Removing a named type breaks code, so only a finding that breaks something may replace the finding on that removal.
	breaksReaders := len(d.retypedIn) > 0 && s.direction.IsOutput()
	if d.Severity == finding.Breaking || breaksReaders {
		w.suppressRemovalOfTypesIn(s.oldFieldType)
	}
}

// askAboutType leaves a question on the draft of a CRD field's change of type, so that package decide looks for an
// object that the server now refuses. A wider type takes every old value, so there the question is whether a CEL rule
// that reads the value now fails.
func (w *walker) askAboutType(d *draft, s site) {
	if !w.isFormat(schema.CRD) {
		return
	}

	// In two lists, or two maps, it is the items whose type has changed.
	was, is := s.oldFieldType, s.newFieldType
	for was.Elem != nil && was.Shape == is.Shape {
		was, is = was.Elem, is.Elem
	}

	if d.Rule == finding.TypeWidened {
		w.askWhetherRefuses(d, riskyIfUndecided, decide.Reading, was, is)
	} else {
		w.askWhetherRefuses(d, reportEvenIfNoneRefused, decide.Type, was, is)
	}
}

// isNumeric reports whether a type is an integer or a number.
func isNumeric(t *schema.Type) bool { return t.Shape == schema.Integer || t.Shape == schema.Number }

// itemType returns the element type of a list or a set, and any other type unchanged. That lets a single value be
// compared with the items of the list that replaced it.
func itemType(t *schema.Type) *schema.Type {
	if t.IsSequence() {
		return t.Elem
	}
	return t
}

// cardinalityForm chooses the wording for a finding on a single value that became a list, or a list that became a
// single value or object. after is the field's new type.
func cardinalityForm(after *schema.Type) finding.Form {
	switch {
	case after.IsSequence():
		return finding.SingleToList
	case after.Shape == schema.Object:
		return finding.ListToObject
	}
	return finding.ListToSingle
}
