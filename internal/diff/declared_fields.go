package diff

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// declaredFields is what two providers' sources declare of one field. Both are nil unless both are known.
type declaredFields struct {
	old, new *declared.Field
	// isReplacementNoted says that a block around the field has begun to force replacement, which covers the field too.
	isReplacementNoted bool
	// isSuppressedAround says that a block around the field has diff suppression in the new release, which covers it too.
	isSuppressedAround bool
}

// areKnown reports whether there are declarations to compare.
func (d declaredFields) areKnown() bool { return d.old != nil }

// inside steps from the declarations of a block to those of one of its fields, which may have been renamed from oldName
// to newName. It remembers whether the block suppresses diffs, since that covers the field too.
func (d declaredFields) inside(oldName, newName string) declaredFields {
	if d.areKnown() {
		d.isSuppressedAround = d.isSuppressedAround || d.new.SuppressesDiff
		d.old, d.new = d.old.Child(oldName), d.new.Child(newName)
	}
	return d
}

// compareDeclarations compares what two providers' sources declare of a field that both have.
func (w *walker) compareDeclarations(s site, before, after *schema.Field) {
	if w.subject.Kind == schema.KindResource {
		w.comparePlanning(s, after)
	}

	// Values of another type are all different, and the finding on the type says so.
	if !s.direction.IsInput() || !before.Type.IsWrittenLike(after.Type) {
		return
	}
	w.compareChoices(s.withDirection(schema.Input))
	if mayBeLeftOut(before) && mayBeLeftOut(after) {
		w.compareDeclaredDefaults(s.withDirection(schema.Input), before.Type, after.Type)
	}
}

// mayBeLeftOut reports whether a configuration can do without a Terraform field. A member of an object type always may:
// the schema shows it as required, but SDKv2 lets the object be written as a block, in which it is not.
func mayBeLeftOut(field *schema.Field) bool {
	return !field.Required.IsInput() || field.Terraform.Syntax == schema.Member
}

// hasMovedLibrary reports whether the walker's subject has gone from SDKv2 to the framework, or back.
func (w *walker) hasMovedLibrary() bool {
	return w.oldDeclarations.Library != w.newDeclarations.Library
}

// compareDeclaredReplacement notes that editing a field now replaces its resource in more cases than before, as with a
// new ForceNew or RequiresReplace in the provider's source. It reports whether it noted that.
func (w *walker) compareDeclaredReplacement(s site) bool {
	was, is := s.declared.old, s.declared.new
	isEditable := w.subject.Kind == schema.KindResource && s.direction.IsInput()
	// A plan modifier of the provider's own, which is now gone, may have done the same.
	mayHaveReplaced := was.OwnModifiers > is.OwnModifiers
	// The degrees rise from never, through sometimes and if configured, to always.
	replacesMoreOften := is.Replacement > was.Replacement
	if !isEditable || !replacesMoreOften || mayHaveReplaced {
		return false
	}

	// A RequiresReplaceIf that comes with a move to the framework probably does what SDKv2's CustomizeDiff did before.
	// Only a probe can tell.
	if is.Replacement == declared.SometimesReplaces && w.hasMovedLibrary() && w.oldDeclarations.HasPlanCode {
		return false
	}

	d := w.note(s.withDirection(schema.Input), finding.ReplacementForced)
	switch {
	case is.Replacement == declared.SometimesReplaces:
		d.remark(finding.Statement{Form: finding.ForSomeChanges})
	case was.Replacement == declared.ReplacesIfConfigured:
		// Every edit replaced the resource already, except taking the value out of the configuration.
		d.remark(finding.Statement{Form: finding.WhenRemoved})
	}
	return true
}

// comparePlanning notes the changes to a field's declarations that make a Terraform plan show a difference where it
// showed none: a lost diff suppression, a new StateFunc, or a computed value that now becomes unknown in an update.
func (w *walker) comparePlanning(s site, after *schema.Field) {
	was, is := s.declared.old, s.declared.new
	// A new plan modifier may do what was declared before.
	hasNewModifier := is.OwnModifiers > was.OwnModifiers

	isStillSuppressed := is.SuppressesDiff || s.declared.isSuppressedAround
	if was.SuppressesDiff && !isStillSuppressed && !hasNewModifier && s.direction.IsInput() {
		w.note(s, finding.DiffSuppressionRemoved)
	}
	if is.HasStateFunc && !was.HasStateFunc && s.direction.IsInput() {
		w.note(s, finding.StateFuncAdded)
	}

	// SDKv2 keeps every computed value. A value that is not computed, or has a default, is never unknown.
	canBeUnknown := !isOnSDK(w.newDeclarations) && after.Terraform.Computed && is.Default == "" && !is.DefaultVaries
	if was.KeepsState && !is.KeepsState && canBeUnknown && !hasNewModifier {
		w.note(s, finding.UnknownOnUpdate)
	}
}

// compareDeclaredDefaults notes that a Terraform field has another default, or takes it from other environment
// variables. It notes nothing if the default may only have moved into or out of code that the hook cannot read, such as
// a plan modifier.
func (w *walker) compareDeclaredDefaults(s site, before, after *schema.Type) {
	was, is := s.declared.old, s.declared.new
	if w.hasDefaultMovedToCode(was, is) {
		return
	}

	dropped := lists.Without(was.Environment, is.Environment)
	if is.HasDefaultFunc {
		// The function may still read a variable whose name it builds from parts, which the hook cannot see.
		dropped = lists.Reject(dropped, w.mayBeJoinedFromParts)
	}
	if len(dropped) > 0 {
		d := w.note(s, finding.DefaultChanged)
		d.as(finding.EnvironmentDropped).from(finding.Names(dropped))
		if added := lists.Without(is.Environment, was.Environment); len(added) > 0 {
			d.remark(finding.Statement{Form: finding.ButFromVariables, New: finding.Names(added)})
		}
	}

	oldDefault, newDefault := effectiveDefault(was, w.oldDeclarations), effectiveDefault(is, w.newDeclarations)
	differsFromRunToRun := was.DefaultVaries || is.DefaultVaries
	if differsFromRunToRun || areDefaultsEquivalent(oldDefault, newDefault, before, after) {
		return
	}
	// SDKv2 does not tell an empty value from none, so it already had the one that the framework now declares.
	gainsEmptyDefault := oldDefault == "" && slices.Contains([]string{emptyText, "[]", "{}"}, newDefault)
	if w.hasMovedLibrary() && gainsEmptyDefault {
		return
	}
	w.compareDefaults(s, oldDefault, newDefault)
}

// isNamedInSource reports whether the new provider's source has a string literal with just this text, which is the name
// of an environment variable or a part of one.
func (w *walker) isNamedInSource(name string) bool {
	_, isNamed := slices.BinarySearch(w.new.Dump.Declared.NamedVariables, name)
	return isNamed
}

// mayBeJoinedFromParts reports whether the new source has an environment variable's name only in two parts, as "ACME_"
// + "USER" for ACME_USER. The hook tries only the names that the source spells out, so the provider may read this
// variable although its declarations lack it.
func (w *walker) mayBeJoinedFromParts(variable string) bool {
	for split := range len(variable) {
		if w.isNamedInSource(variable[:split]) && w.isNamedInSource(variable[split:]) {
			return !w.isNamedInSource(variable)
		}
	}
	return false
}

// hasDefaultMovedToCode reports whether a field's default may only have moved between the declarations and code that
// the hook cannot read, such as a plan modifier of the provider's own. A difference between the old declaration (was)
// and the new one (is) then proves no change.
func (w *walker) hasDefaultMovedToCode(was, is *declared.Field) bool {
	declaresNone := func(field *declared.Field) bool { return field.Default == "" && len(field.Environment) == 0 }

	switch {
	case w.subject.Kind != schema.KindResource && w.hasMovedLibrary():
		// The framework has defaults only in resources.
		return true
	case declaresNone(is) && len(was.Environment) > 0 && w.subject.Kind == schema.KindProvider:
		// A provider that is getting ready for the framework reads its variables when it is configured.
		return lists.All(was.Environment, w.isNamedInSource)
	case declaresNone(is):
		// A new plan modifier may set the default that is no longer declared.
		return is.OwnModifiers > was.OwnModifiers
	}
	// A plan modifier that is gone may have set the default that is now declared.
	return declaresNone(was) && was.OwnModifiers > is.OwnModifiers
}

// emptyText is the empty string as JSON.
const emptyText = `""`

// effectiveDefault returns a field's default as JSON, or "" for none. To SDKv2, an empty text is none.
func effectiveDefault(field *declared.Field, of *declared.Subject) string {
	if isOnSDK(of) && field.Default == emptyText {
		return ""
	}
	return field.Default
}

// areDefaultsEquivalent reports whether a field's old and new default, as JSON, are equal once the attributes that only
// one of its two types has are left out. So {"a":1} and {"a":1,"b":null} are the same if b is a new attribute.
func areDefaultsEquivalent(oldDefault, newDefault string, before, after *schema.Type) bool {
	var was, is any
	if json.Unmarshal([]byte(oldDefault), &was) != nil || json.Unmarshal([]byte(newDefault), &is) != nil {
		return oldDefault == newDefault
	}
	dropUnshared(was, before, after)
	dropUnshared(is, after, before)
	return reflect.DeepEqual(was, is)
}

// dropUnshared deletes from a decoded JSON value, in place and at any depth, the attributes that its own type has and
// the other type lacks. Two releases' defaults can then be compared on the attributes that they share.
func dropUnshared(value any, own, other *schema.Type) {
	if own.Elem != nil && other.Elem != nil {
		elements, _ := value.([]any)
		if byKey, isMap := value.(map[string]any); isMap {
			elements = slices.Collect(maps.Values(byKey))
		}
		for _, element := range elements {
			dropUnshared(element, own.Elem, other.Elem)
		}
		return
	}

	object, _ := value.(map[string]any)
	for _, field := range own.Fields {
		if counterpart := other.Field(field.Name); counterpart != nil {
			dropUnshared(object[field.Name], field.Type, counterpart.Type)
		} else {
			delete(object, field.Name)
		}
	}
}

// compareChoices notes changes to the list of values that a Terraform field's validator allows, as with StringInSlice
// or OneOf. It also notes a list on a field that had no validator at all. Any other validator without a list is left to
// the probe.
func (w *walker) compareChoices(s site) {
	was, is := s.declared.old, s.declared.new
	// A sentence joins these values with "or".
	anyOf := func(values []string) finding.Choices { return finding.Choices{Values: values, IsAny: true} }
	switch {
	case is.Choices == nil:
		return
	case was.Choices == nil && !was.HasValidator:
		// The service may have refused every other value all along, so this is no certain break.
		d := w.note(s, finding.ValueRefused).as(finding.ChoicesRequired).to(anyOf(is.Choices))
		d.Change.WasUnchecked = true
		return
	case was.Choices == nil:
		return
	}

	lost := choicesRefusedBy(is, was.Choices)
	if len(lost) > 0 {
		d := w.note(s, finding.EnumValueRemoved).as(finding.ChoicesLost).from(anyOf(lost))
		// Attributes of any name may share one list, so the cause's ID is made from the rule and the lost values alone.
		d.because(string(d.Rule), d.ChangeKey())
	}
	if was.IgnoresCase && !is.IgnoresCase {
		w.note(s, finding.ConstraintTightened).as(finding.NowCaseSensitive).to(anyOf(is.Choices))
	}
	if gained := choicesRefusedBy(was, is.Choices); len(gained) > 0 {
		w.note(s, finding.EnumValueAdded).to(finding.Values(gained))
	}
}

// choicesRefusedBy lists those of some values that are not among a field's choices.
func choicesRefusedBy(field *declared.Field, values []string) []string {
	spelling := func(value string) string {
		if field.IgnoresCase {
			return strings.ToLower(value)
		}
		return value
	}
	isChoice := setOf(lists.Map(field.Choices, spelling))
	return lists.Reject(lists.WithoutRepeats(values), func(value string) bool { return isChoice[spelling(value)] })
}
