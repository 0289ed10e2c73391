package impact

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// unknownField is a field of a Kubernetes object whose value a placeholder or a patch gives.
type unknownField struct {
	usage.Site
	path finding.Path
}

// unknownFieldsOf lists the fields of a manifest whose values a placeholder or a patch gives, in a fixed order. A
// change that depends on one of those cannot be decided.
func (k *kubeMatcher) unknownFieldsOf(object *kubeObject) []unknownField {
	if !object.isIncomplete() {
		return nil
	}
	return k.unknownFieldsIn(object.Arguments(), k.Old.Part(object.Key, schema.Body), finding.Path{})
}

// unknownFieldsIn lists the fields at any depth of a value in a manifest that a placeholder or a patch fills in. path
// leads to the value. Paths are written as findings have them, without the positions in lists or the keys of maps, and
// oldType tells which members are such keys.
func (k *kubeMatcher) unknownFieldsIn(value *usage.Value, oldType *schema.Type, path finding.Path) []unknownField {
	if value.Form == usage.Unknown {
		return []unknownField{{Site: value.Site, path: path}}
	}

	body := k.Old.Body(oldType)
	var fields []unknownField
	for _, item := range value.Items {
		fields = append(fields, k.unknownFieldsIn(item, body.Elem, path)...)
	}
	for _, name := range slices.Sorted(maps.Keys(value.Members)) {
		memberPath := path
		if body.Shape != schema.Map {
			memberPath = path.Child(name)
		}
		fields = append(fields, k.unknownFieldsIn(value.Members[name], typeOfMember(body, name), memberPath)...)
	}
	return fields
}

// typeOfMember returns the type of an object's field or of a map's values. It is Any for a member that t does not declare.
func typeOfMember(t *schema.Type, name string) *schema.Type {
	if field := t.Field(name); field != nil {
		return field.Type
	}
	return cmp.Or(t.Elem, schema.Scalar(schema.Any))
}

// namedAt is the name of a field, and the site that writes it.
type namedAt struct {
	site usage.Site
	name string
}

// withdrawHitsOnUnknowns takes back the uncertain hits on manifests that depend on what a placeholder or a patch gives,
// and marks their changes as undecided instead. Such manifests are too common to fail a run for. A hit stays if a patch
// names a field that was removed or renamed, since that is wrong whatever the value.
func (k *kubeMatcher) withdrawHitsOnUnknowns(objects []*kubeObject) {
	incompleteObjects := map[*usage.Object]*kubeObject{}
	// These fields are certainly written, though a placeholder or a patch gives their values.
	isNamed := map[namedAt]bool{}
	for _, object := range objects {
		if !object.isIncomplete() || len(k.changesForUsersOf[object.Key.Name]) == 0 {
			continue
		}
		incompleteObjects[object.Object] = object
		for _, field := range k.unknownFieldsOf(object) {
			isNamed[namedAt{field.Site, field.path.Leaf()}] = true
		}
	}

	var kept []hit
	for _, h := range k.hits {
		object := incompleteObjects[h.object]
		// An unchecked hit is uncertain even for a known value, since the schemas do not tell which values are taken.
		mayBeDueToUnknown := !h.isCertain() && !h.isUnchecked
		// The hit of a safe change, which is a deprecation, fails no run, and so can stay.
		turnsOnUnknown := object != nil && mayBeDueToUnknown && h.change.Severity != finding.Safe
		namesRemovedField := removesOrRenames(h.change) && isNamed[namedAt{h.Site, h.change.Path.Leaf()}]
		if turnsOnUnknown && !namesRemovedField {
			k.leaveUndecidedDueTo(h.change, object.whyIncomplete, h.Site)
		} else {
			kept = append(kept, h)
		}
	}
	k.hits = kept
}

// findDecidingUnknown looks among a manifest's unknown fields, which a placeholder or a patch fills in, for one that
// decides whether a change to the CRD refuses the manifest. That is the changed field itself, or one that a changed CEL
// rule or a branch of an anyOf may read. It reports whether there is one.
func (k *kubeMatcher) findDecidingUnknown(change *finding.Finding, unknowns []unknownField) (unknownField, bool) {
	if len(unknowns) == 0 {
		return unknownField{}, false
	}

	// A field that is now required only has to be there, whatever its value.
	isNewlyRequired := change.Audience() == finding.WhoLeavesItOut
	// owner is the path of the object that the rule calls self.
	owner, ruleText := k.validationTextOf(change)
	depth := len(owner.Names())
	for _, field := range unknowns {
		isChanged := field.path == change.Path && !isNewlyRequired
		isRead := field.path.IsWithin(owner) && mayRead(ruleText, field.path.Names()[depth:])
		if isChanged || isRead {
			return field, true
		}
	}
	return unknownField{}, false
}

// validationTextOf returns the text in which to look for the fields that a changed validation of a CRD reads, and the
// path of the object (owner) that the text calls self. For an edited CEL rule or anyOf, that is its old and new text
// together. For a field that a CEL rule requires, it is the conditions under which the field may be left out. A change
// without such a text gives "".
func (k *kubeMatcher) validationTextOf(change *finding.Finding) (owner finding.Path, condition string) {
	if demand := k.celRuleRequiring(change); demand != nil {
		owner = change.Path
		// The rule belongs to an object that is Depth levels above the field.
		for range demand.Depth {
			owner = owner.Parent()
		}
		return owner, strings.Join(demand.Unless, " ")
	}
	// Edits of CEL rules and of anyOf concern users whose value may no longer be allowed. So do other changes, such as
	// a new limit, but their texts do no harm to the search.
	changesAllowedValues := change.Audience() == finding.WhoHasAnOldValue
	if changesAllowedValues {
		return change.Path, change.Change.Before + " " + change.Change.After
	}
	return change.Path, ""
}

// celRuleRequiring returns the new CRD's CEL rule that requires a changed field, such as "has(self.name) ||
// self.anonymous", or nil if there is none. self.anonymous is an exception there: a case in which name may be left out.
// Only two kinds of change get a rule: one that concerns users who leave the field out, and an edit of its exceptions.
func (m *matcher) celRuleRequiring(change *finding.Finding) *schema.Demand {
	if change.Audience() != finding.WhoLeavesItOut && change.Change.Form != finding.ExceptionsChanged {
		return nil
	}
	_, newField := m.Fields(change.Place, schema.Body)
	if newField == nil {
		return nil
	}
	return newField.Demand
}

var (
	// dottedNames matches a chain of names in CEL, such as self.tls.key. If the last is a function's, it takes the "("
	// too.
	dottedNames = lazyregexp.New(`\w+(?:\.\??\w+)*\(?`)
	// plainName matches a field's name that CEL writes without escapes.
	plainName = lazyregexp.New(`^[A-Za-z0-9]+$`)
)

// mayRead reports whether a CEL condition may read a field. names is the field's path from the object that the
// condition calls self, such as [tls key]. The condition may read that if it names it, as in "has(self.tls.key)", or
// uses an object around it whole, as in "self.tls == oldSelf.tls". It only searches the text, and errs towards yes.
func mayRead(condition string, names []string) bool {
	onTheWay := append([]string{"self"}, names...)
	field := onTheWay[len(onTheWay)-1]
	// CEL spells a field such as "max-size" with escapes, which this search does not undo. If the path has such a
	// field, any identifier in the condition counts as reading it.
	isSpeltOtherwiseInCEL := !lists.All(names, plainName.MatchString)

	for _, chain := range dottedNames.FindAllString(condition, -1) {
		selected := strings.FieldsFunc(chain, func(r rune) bool { return r == '.' || r == '?' })
		if strings.HasSuffix(chain, "(") {
			selected = selected[:len(selected)-1] // The last name is a function's, as in self.tls.size().
		}
		// CEL writes a field that is one of its own keywords as __namespace__.
		selected = lists.Map(selected, func(name string) string { return strings.Trim(name, "_") })

		takesWhole := len(selected) > 0 && slices.Contains(onTheWay, selected[len(selected)-1])
		if takesWhole || slices.Contains(selected, field) || isSpeltOtherwiseInCEL {
			return true
		}
	}
	return false
}

// withStandIns returns a manifest's value of type t in a form that encodes as JSON, so that the API server's code can
// validate it. Each part that a placeholder or a patch gives is replaced by a made-up value of the right type, since
// the server runs no CEL rule on an object with a value of the wrong type.
func withStandIns(value *usage.Value, t *schema.Type) any {
	switch value.Form {
	case usage.Unknown:
		return standInFor(t)
	case usage.Scalar:
		return json.RawMessage(value.Literal)
	case usage.List:
		items := make([]any, len(value.Items))
		for i, item := range value.Items {
			items[i] = withStandIns(item, t.Element())
		}
		return items
	case usage.Record:
		members := map[string]any{}
		for name, member := range value.Members {
			// In a patch, null deletes a field.
			if member.IsSet() || !value.Partial {
				members[name] = withStandIns(member, typeOfMember(t, name))
			}
		}
		return members
	}
	return nil
}

// standInFor makes up a value of a CRD's type, to take the place of a placeholder when a manifest is validated. It need
// only have the right type, and may break other limits. An object gets only the fields that it requires.
func standInFor(t *schema.Type) any {
	switch {
	case len(t.Enum) > 0:
		return json.RawMessage(t.Enum[0].Value)
	case t.Shape == schema.Integer, t.Shape == schema.Number:
		return 1
	case t.Shape == schema.Boolean:
		return false
	case t.IsSequence():
		return []any{}
	case t.Shape == schema.Object, t.Shape == schema.Map:
		members := map[string]any{}
		for _, field := range t.Fields {
			if field.Required.IsInput() {
				members[field.Name] = standInFor(field.Type)
			}
		}
		return members
	}
	return "x"
}
