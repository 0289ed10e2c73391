package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/diff/decide"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareObjects compares the fields of two objects. Fields are sorted by name, so one pass through both lists
// pairs those that keep their names, and leaves those that only one side has.
func (w *walker) compareObjects(s site, before, after *schema.Type) {
	var removed, added []*schema.Field
	oldFields, newFields := before.Fields, after.Fields
	for len(oldFields) > 0 && len(newFields) > 0 {
		was, is := oldFields[0], newFields[0]
		switch {
		case was.Name == is.Name:
			w.within(was.Name, func() { w.compareField(s, was, is, after) })
			oldFields = oldFields[1:]
			newFields = newFields[1:]
		case was.Name < is.Name:
			removed = append(removed, was)
			oldFields = oldFields[1:]
		default:
			added = append(added, is)
			newFields = newFields[1:]
		}
	}
	removed = append(removed, oldFields...)
	added = append(added, newFields...)

	w.compareUnpairedFields(s, before, after, removed, added)
}

// compareUnpairedFields takes the fields that only one of two objects has by name.
// It looks for renames among them, and notes the rest as removed or added.
func (w *walker) compareUnpairedFields(s site, before, after *schema.Type, removed, added []*schema.Field) {
	renamedTo := w.findFieldRenames(removed, added)

	for _, field := range removed {
		w.within(field.Name, func() {
			if successor := renamedTo[field]; successor != nil {
				w.compareRenamedField(s, field, successor)
			} else {
				w.noteFieldRemoved(s, field, after)
			}
		})
	}

	if len(renamedTo) > 0 {
		added = lists.Without(added, slices.Collect(maps.Values(renamedTo)))
	}
	isParentOpen := keepsUnknownFields(before) && keepsUnknownFields(after)
	for _, field := range added {
		w.within(field.Name, func() { w.noteFieldAdded(s, field, isParentOpen) })
	}
}

// keepsUnknownFields reports whether the API server stores the fields of an object that its schema does not list.
func keepsUnknownFields(t *schema.Type) bool {
	return t.Validation != nil && t.Validation.PreserveUnknown
}

// noteFieldAdded notes a field that only the new side has. That is safe, except in three cases: users have to set it,
// its default replaces existing resources, or isParentOpen. The last means that the enclosing CRD object
// keeps unknown fields, so users may already have stored a value of another type under this name.
func (w *walker) noteFieldAdded(parent site, field *schema.Field, isParentOpen bool) {
	s := w.siteOfField(parent, field).pointingAt(field.At)
	// Outside Pulumi this lists every language if the field is required, and none otherwise.
	requiringSDKs := sdksRequiringOnly(field, nil, schema.Input)
	replacingDefault := w.replacingDefault(s, field)

	switch {
	case s.direction.IsInput() && len(requiringSDKs) > 0 && !w.serverSupplies(field):
		w.noteRequiredFieldAdded(s.withDirection(schema.Input), field, requiringSDKs)
	case replacingDefault != "":
		w.note(s.withDirection(schema.Input), finding.ReplacingInputAdded).to(finding.Value(replacingDefault))
	case isParentOpen && w.isFormat(schema.CRD) && field.Type.Shape != schema.Any:
		d := w.note(s, finding.ValidationChanged).as(finding.AddedUnderOpenField)
		w.askWhetherRefuses(d, reportEvenIfNoneRefused, decide.Type, nil, field.Type)
	case (isParentOpen || parent.isEmbeddedMetadata) && w.isFormat(schema.CRD):
		// The field takes every type that was stored under its name, but its limits may still refuse a value.
		d := w.note(s, finding.ValidationChanged).as(finding.AddedUnderOpenField)
		w.askWhetherRefuses(d, safeIfNoneRefused, decide.AllKeywords, nil, field.Type)
	case w.serverSupplies(field):
		d := w.note(s, finding.PropertyAdded).as(finding.Added)
		w.askWhetherRefuses(d, defaultOfNewField, decide.Default, nil, field.Type)
		d.question.defaultValue = field.Default
	default:
		w.note(s, finding.PropertyAdded).as(finding.Added)
	}
}

// replacingDefault returns the default of a new field, as JSON, if a change to that field replaces its resource.
// Existing resources would get the default on upgrade, and so be replaced. Otherwise it returns "". s has the
// declarations of the object that holds the field.
func (w *walker) replacingDefault(s site, field *schema.Field) string {
	if s.use.has(asResourceInput) && field.Pulumi != nil && field.Pulumi.Replacement != schema.NoReplacement {
		return field.Default
	}

	// A Terraform state upgrader may store the default, which only a probe can tell.
	if !s.declared.areKnown() || w.subject.Kind != schema.KindResource || w.isUpgraded {
		return ""
	}
	added := s.declared.new.Child(field.Name)
	if added.Replacement != declared.AlwaysReplaces {
		return ""
	}
	return effectiveDefault(added, w.newDeclarations)
}

// noteRequiredFieldAdded notes a new field that users have to set. requiringSDKs lists the Pulumi SDKs that declare it
// as required, which are the ones that the finding affects. In other formats it lists all the languages.
func (w *walker) noteRequiredFieldAdded(s site, field *schema.Field, requiringSDKs []schema.Language) {
	// Go code compiles without a required field, so it breaks only if the provider really needs the field.
	// The Node.js SDK has its own list of required fields, which shows whether it does.
	if !slices.Contains(requiringSDKs, schema.NodeJS) {
		requiringSDKs = lists.Without(requiringSDKs, onlyGo)
	}

	rule := s.ruleForRequiredInput(requiringSDKs, finding.RequiredInputAdded)
	d := w.note(s, rule).as(finding.AddedAsRequired).remarkOnCELRule(field).inSDKs(requiringSDKs...)
	d.because(string(finding.RequiredInputAdded), finding.Stem(field.Name))
	w.askWhetherRequired(d, safeIfNoneRefused, nil, field)
}

// noteFieldRemoved notes a field that the new side lacks. If the enclosing Kubernetes object keeps unknown fields, the
// server still stores the field and only stops validating it, which is reported under a milder rule.
func (w *walker) noteFieldRemoved(parent site, field *schema.Field, newParent *schema.Type) {
	s := w.siteOfField(parent, field)
	if keepsUnknownFields(newParent) {
		w.note(s, finding.PropertyUndeclared)
		return
	}

	w.suppressRemovalOfTypesIn(field.Type)
	d := w.noteRemoval(s, finding.PropertyRemoved, field.Deprecation, w.replacementField(field, newParent)).as(finding.Removed)

	// Removed fields with the same name, shapes and description are taken for copies of one, and so for one edit.
	shapes := fmt.Sprint(field.Type.Shape, field.Type.Innermost().Shape)
	d.because(string(finding.PropertyRemoved), finding.Stem(field.Name), shapes, field.Description)
}

// compareRenamedField notes a field's new name, and goes on to compare what the two fields hold.
func (w *walker) compareRenamedField(parent site, before, after *schema.Field) {
	s := w.siteOfField(parent, before).pointingAt(after.At).withTypes(before.Type, after.Type)
	s.declared = parent.declared.inside(before.Name, after.Name)
	s.ignoresTypeNames = true // A field's types are usually renamed with it, which needs no further finding.

	d := w.noteFieldRenamed(s, before, after).replacedBy(after.Name)
	d.Change.WasDeprecated = before.Deprecation.Is

	w.suppressRemovalOfTypesIn(before.Type)
	w.compareTypes(s, itemType(before.Type), itemType(after.Type))
}

// noteFieldRenamed notes a field's new name, along with any new form that users have to write it in:
// a Terraform block may have become an attribute, and "rule" may have become the list "rules".
func (w *walker) noteFieldRenamed(s site, before, after *schema.Field) *draft {
	switch {
	case isBlock(before) && !isBlock(after):
		d := w.note(s, finding.PropertyRenamed).as(finding.RenamedAndRewrite)
		return d.from(finding.Name(howWritten(before))).to(finding.Name(howWritten(after)))
	case before.Type.IsSequence() != after.Type.IsSequence():
		d := w.note(s, finding.CardinalityChanged).as(cardinalityForm(after.Type))
		return d.remark(finding.Statement{Form: finding.UnderNewName, New: finding.Name(after.Name)})
	}
	return w.note(s, finding.PropertyRenamed).as(finding.Renamed).to(finding.Name(after.Name))
}
