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

// unknownFieldsOf lists the unknown fields of an object, in order.
func (k *kubeMatcher) unknownFieldsOf(object *kubeObject) []unknownField {
	if object.incomplete == 0 {
		return nil
	}
	return k.unknownFieldsIn(object.Arguments(), k.Old.Part(object.Key, schema.Body), finding.Path{})
}

// unknownFieldsIn lists the unknown fields in a value at a path. Its old type tells a map's keys, which are no part of a path.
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

// withdrawHitsOnUnknowns leaves a change undecided, in place of an uncertain hit, where it turns on what a placeholder or
// a patch gives. Such manifests are too common to fail a run for. A removed field that a patch names stays a hit.
func (k *kubeMatcher) withdrawHitsOnUnknowns(objects []*kubeObject) {
	incomplete := map[*usage.Object]*kubeObject{}
	isNamed := map[namedAt]bool{}
	for _, object := range objects {
		if object.incomplete == 0 || len(k.changesReaching[object.Key.Name]) == 0 {
			continue
		}
		incomplete[object.Object] = object
		for _, field := range k.unknownFieldsOf(object) {
			isNamed[namedAt{field.Site, field.path.Leaf()}] = true
		}
	}

	var kept []hit
	for _, h := range k.hits {
		object := incomplete[h.object]
		turnsOnUnknown := object != nil && !h.isCertain() && !h.isUnchecked && h.change.Severity != finding.Safe
		namesRemovedField := losesName(h.change) && isNamed[namedAt{h.Site, h.change.Path.Leaf()}]
		if turnsOnUnknown && !namesRemovedField {
			k.leaveOpen(h.change, object.incomplete, h.Site)
		} else {
			kept = append(kept, h)
		}
	}
	k.hits = kept
}

// decidingField returns an unknown field on which it depends whether a change to a CRD refuses an object, if there is
// one: the changed field itself, or one that a changed CEL rule or a branch of an anyOf reads.
func (k *kubeMatcher) decidingField(change *finding.Finding, unknowns []unknownField) (unknownField, bool) {
	if len(unknowns) == 0 {
		return unknownField{}, false
	}

	owner, condition := k.conditionOf(change)
	depth := len(owner.Names())
	for _, field := range unknowns {
		isChanged := field.path == change.Path && change.Audience() != finding.WhoLeavesItOut
		if isChanged || field.path.IsWithin(owner) && mayRead(condition, field.path.Names()[depth:]) {
			return field, true
		}
	}
	return unknownField{}, false
}

// conditionOf returns the text of the CEL rule or the branches that a change is to, and the path of the object that has
// them. For a field that a CEL rule requires, that is the conditions under which it may be left out. It may be "".
func (k *kubeMatcher) conditionOf(change *finding.Finding) (owner finding.Path, condition string) {
	if demand := k.demandOf(change); demand != nil {
		owner = change.Path
		for range demand.Depth {
			owner = owner.Parent()
		}
		return owner, strings.Join(demand.Unless, " ")
	}
	if change.Audience() == finding.WhoHasAnOldValue {
		return change.Path, change.Change.Before + " " + change.Change.After
	}
	return change.Path, ""
}

// demandOf returns the CEL rule that requires a field, if a change is to when that field is required, and otherwise nil.
func (m *matcher) demandOf(change *finding.Finding) *schema.Demand {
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
	// selection matches a chain of names in CEL, such as self.tls.key. If the last is a function's, it takes the "(" too.
	selection = lazyregexp.New(`\w+(?:\.\??\w+)*\(?`)
	// plainName matches a field's name that CEL writes without escapes.
	plainName = lazyregexp.New(`^[A-Za-z0-9]+$`)
)

// mayRead reports whether a condition on an object may read the field that some names lead to from there. It may if it
// names that field, or takes a value on the way as a whole, as self.a == self.b takes both. It errs towards yes.
func mayRead(condition string, names []string) bool {
	onTheWay := append([]string{"self"}, names...)
	field := onTheWay[len(onTheWay)-1]

	for _, chain := range selection.FindAllString(condition, -1) {
		selected := strings.FieldsFunc(chain, func(r rune) bool { return r == '.' || r == '?' })
		if strings.HasSuffix(chain, "(") {
			selected = selected[:len(selected)-1]
		}
		// CEL writes a field that is one of its own keywords as __namespace__.
		selected = lists.Map(selected, func(name string) string { return strings.Trim(name, "_") })

		takesWhole := len(selected) > 0 && slices.Contains(onTheWay, selected[len(selected)-1])
		if takesWhole || slices.Contains(selected, field) || !lists.All(names, plainName.MatchString) {
			return true
		}
	}
	return false
}

// withStandIns returns a value in a form that encodes as JSON, with a stand-in of the right type for each unknown part.
// The API server runs no CEL rule on an object with a value of the wrong type, which a placeholder may be.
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

// standInFor returns some value of a CRD's type. An object gets only the fields that it requires.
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
