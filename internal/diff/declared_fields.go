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

// inside returns the declarations of a field in this one, by its old name and its new one.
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

// mayBeLeftOut reports whether a configuration can do without a Terraform field. The members of an object type
// count as required, but SDKv2 lets them be written as a block, in which they are not.
func mayBeLeftOut(field *schema.Field) bool {
	return !field.Required.IsInput() || field.Terraform.Syntax == schema.Member
}

// hasMovedLibrary reports whether the walker's subject has gone from SDKv2 to the framework, or back.
func (w *walker) hasMovedLibrary() bool {
	return w.oldDeclarations.Library != w.newDeclarations.Library
}

// compareDeclaredReplacement notes that a change to a field has begun to replace its resource, and reports whether it has.
func (w *walker) compareDeclaredReplacement(s site) bool {
	was, is := s.declared.old, s.declared.new
	isEditable := w.subject.Kind == schema.KindResource && s.direction.IsInput()
	// A plan modifier of the provider's own, which is now gone, may have done the same.
	mayHaveReplaced := was.OwnModifiers > is.OwnModifiers
	if !isEditable || is.Replacement <= was.Replacement || mayHaveReplaced {
		return false
	}

	// On a move to the framework, a condition is likely to come from CustomizeDiff, which a probe can tell.
	if is.Replacement == declared.SometimesReplaces && w.hasMovedLibrary() && w.oldDeclarations.HasPlanCode {
		return false
	}

	d := w.note(s.withDirection(schema.Input), finding.ReplacementForced)
	switch {
	case is.Replacement == declared.SometimesReplaces:
		d.remark(finding.Statement{Form: finding.ForSomeChanges})
	case was.Replacement == declared.ReplacesIfConfigured:
		d.remark(finding.Statement{Form: finding.WhenRemoved})
	}
	return true
}

// comparePlanning notes the changes that make a plan show a difference in a field of a resource, where it showed none.
func (w *walker) comparePlanning(s site, after *schema.Field) {
	was, is := s.declared.old, s.declared.new
	// A new plan modifier may do what was declared before.
	mayBeReplaced := is.OwnModifiers > was.OwnModifiers

	isStillSuppressed := is.SuppressesDiff || s.declared.isSuppressedAround
	if was.SuppressesDiff && !isStillSuppressed && !mayBeReplaced && s.direction.IsInput() {
		w.note(s, finding.DiffSuppressionRemoved)
	}
	if is.HasStateFunc && !was.HasStateFunc && s.direction.IsInput() {
		w.note(s, finding.StateFuncAdded)
	}

	// SDKv2 keeps every computed value. A value that is not computed, or has a default, is never unknown.
	canBeUnknown := !isOnSDK(w.newDeclarations) && after.Terraform.Computed && is.Default == "" && !is.DefaultVaries
	if was.KeepsState && !is.KeepsState && canBeUnknown && !mayBeReplaced {
		w.note(s, finding.UnknownOnUpdate)
	}
}

// compareDeclaredDefaults notes that a field has another default, or takes it from other environment variables.
func (w *walker) compareDeclaredDefaults(s site, before, after *schema.Type) {
	was, is := s.declared.old, s.declared.new
	if w.hasDefaultMovedToCode(was, is) {
		return
	}

	dropped := lists.Without(was.Environment, is.Environment)
	if is.HasDefaultFunc {
		dropped = lists.Reject(dropped, w.mayBeJoinedFromParts)
	}
	if len(dropped) > 0 {
		d := w.note(s, finding.DefaultChanged).as(finding.EnvironmentDropped).from(finding.Names(dropped))
		if added := lists.Without(is.Environment, was.Environment); len(added) > 0 {
			d.remark(finding.Statement{Form: finding.ButFromVariables, New: finding.Names(added)})
		}
	}

	oldDefault, newDefault := effectiveDefault(was, w.oldDeclarations), effectiveDefault(is, w.newDeclarations)
	if was.DefaultVaries || is.DefaultVaries || isSameOnSharedFields(oldDefault, newDefault, before, after) {
		return
	}
	// SDKv2 does not tell an empty value from none, so it already had the one that the framework now declares.
	if w.hasMovedLibrary() && oldDefault == "" && slices.Contains([]string{emptyText, "[]", "{}"}, newDefault) {
		return
	}
	w.compareDefaults(s, oldDefault, newDefault)
}

// isNamedInSource reports whether the new provider's source has the name of an environment variable, or a part of one.
func (w *walker) isNamedInSource(name string) bool {
	_, isNamed := slices.BinarySearch(w.new.Dump.Declared.NamedVariables, name)
	return isNamed
}

// mayBeJoinedFromParts reports whether the new source has a variable's name only in two parts, as in prefix + "USER".
// The provider has then not been tried with it.
func (w *walker) mayBeJoinedFromParts(variable string) bool {
	for split := range len(variable) {
		if w.isNamedInSource(variable[:split]) && w.isNamedInSource(variable[split:]) {
			return !w.isNamedInSource(variable)
		}
	}
	return false
}

// hasDefaultMovedToCode reports whether a default may only have moved between the declarations and the provider's code.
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
		return is.OwnModifiers > was.OwnModifiers
	}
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

// isSameOnSharedFields reports whether two defaults differ at most in the attributes that only one release's objects have.
func isSameOnSharedFields(oldDefault, newDefault string, before, after *schema.Type) bool {
	var was, is any
	if json.Unmarshal([]byte(oldDefault), &was) != nil || json.Unmarshal([]byte(newDefault), &is) != nil {
		return oldDefault == newDefault
	}
	dropUnshared(was, before, after)
	dropUnshared(is, after, before)
	return reflect.DeepEqual(was, is)
}

// dropUnshared takes out of a decoded value of one type the attributes that another type lacks.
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

// compareChoices compares the values that a field's validators list. A validator that lists none is left to the probe.
func (w *walker) compareChoices(s site) {
	was, is := s.declared.old, s.declared.new
	switch {
	case is.Choices == nil:
		return
	case was.Choices == nil && !was.HasValidator:
		// The service may have refused every other value all along, so this is no certain break.
		d := w.note(s, finding.ValueRefused).as(finding.ChoicesRequired).to(finding.Choices{Values: is.Choices, IsAny: true})
		d.Change.WasUnchecked = true
		return
	case was.Choices == nil:
		return
	}

	lost := choicesRefusedBy(is, was.Choices)
	if len(lost) > 0 {
		d := w.note(s, finding.EnumValueRemoved).as(finding.ChoicesLost).from(finding.Choices{Values: lost, IsAny: true})
		// Attributes of any name may share one list.
		d.because(string(d.Rule), d.ChangeKey())
	}
	if was.IgnoresCase && !is.IgnoresCase {
		w.note(s, finding.ConstraintTightened).as(finding.NowCaseSensitive).to(finding.Choices{Values: is.Choices, IsAny: true})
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
