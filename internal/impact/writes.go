package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// writing walks what one object sets, beside the old side's types.
type writing struct {
	*matcher
	object *usage.Object
	// entered has the named types that the walk is in, inside an unknown value. Those may hold themselves.
	entered map[string]bool
}

func (w *writing) all() {
	root, arguments := w.Old.Part(w.object.Key, w.object.Role), w.object.Arguments()
	if root != nil && (arguments.Form != usage.Unknown || w.object.Stored == nil) {
		w.walk([]finding.Place{{Subject: w.object.Key}}, root, arguments, "")
	}
}

// walk goes into a value. places are its names: one under the subject, and one under each named type on the way.
func (w *writing) walk(places []finding.Place, t *schema.Type, v *usage.Value, doubt text.Rich) {
	switch doubt = cmp.Or(doubt, v.Doubt); {
	case v.Form == usage.Null:
	case t.Shape == schema.Named:
		w.enter(places, t, v, doubt)
	case t.Shape == schema.Union:
		for _, member := range w.membersFor(t, v) {
			w.walk(places, member, v, doubt)
		}
	case v.Form == usage.List:
		for _, item := range v.Items {
			w.walk(places, elementOf(t), item, doubt)
		}
	case t.Shape == schema.Map && v.Form == usage.Record:
		for _, member := range v.Parts() {
			w.walk(places, t.Elem, member, doubt)
		}
	case t.Elem != nil:
		w.walk(places, t.Elem, v, doubt)
	case t.Shape == schema.Object && v.Form != usage.Scalar:
		w.fields(places, t, v, doubt)
	}
}

func (w *writing) enter(places []finding.Place, t *schema.Type, v *usage.Value, doubt text.Rich) {
	if v.Form == usage.Unknown {
		if w.entered[t.Ref.Name] {
			return
		} else if w.entered == nil {
			w.entered = map[string]bool{}
			defer func() { w.entered = nil }()
		}
		w.entered[t.Ref.Name] = true
	}
	own := finding.Place{Subject: schema.TypeKey(t.Ref.Name)}
	for _, f := range w.at[own] {
		w.judge(f, v, v, doubt)
	}
	w.walk(append(slices.Clip(places), own), w.Old.Body(t), v, doubt)
}

// membersFor lists the members of a union that a value may be meant as.
func (w *writing) membersFor(union *schema.Type, v *usage.Value) []*schema.Type {
	chosen := ""
	if by := union.Discriminator; by != nil && v.Members[by.Property] != nil {
		chosen = by.Mapping[strings.Trim(v.Members[by.Property].Literal, `"`)]
	}
	members := slices.DeleteFunc(slices.Clone(union.Members), func(member *schema.Type) bool {
		body := w.Old.Body(member)
		isForeign := func(name string) bool { return body.Shape == schema.Object && body.Field(name) == nil }
		return w.fitOf(w.Old, v, member, member) == misfit || slices.ContainsFunc(slices.Collect(maps.Keys(v.Members)), isForeign) ||
			chosen != "" && member.Ref != nil && member.Ref.Name != chosen
	})
	// An enum beside its base type limits nothing.
	if v.Form != usage.Record && slices.ContainsFunc(members, func(member *schema.Type) bool { return member.Shape <= schema.Boolean }) {
		return slices.DeleteFunc(members, func(member *schema.Type) bool { return len(w.Old.Body(member).Enum) > 0 })
	}
	return members
}

func (w *writing) fields(places []finding.Place, object *schema.Type, v *usage.Value, doubt text.Rich) {
	member := func(name string) *usage.Value {
		if v.Form == usage.Unknown {
			return &usage.Value{Site: v.Site, Doubt: v.Doubt, MayBeNull: true, Implied: true}
		}
		return v.Members[name]
	}
	for _, place := range places {
		for _, f := range w.within[place] {
			w.judge(f, v, member(f.Path.Leaf()), doubt)
			// What has its new name may still have its old shape.
			if renamed := v.Members[f.NewName()]; renamed != nil && w.object.Stored == nil {
				if was, is := w.Fields(f.Place, w.object.Role); was != nil && is != nil && w.shapeFit(renamed, is, is) == misfit {
					w.sets(f, was, renamed, "")
				}
			}
		}
	}
	for _, field := range object.Fields {
		if value := member(field.Name); value != nil && !field.Terraform.ReadOnly {
			inner := make([]finding.Place, len(places))
			for i, place := range places {
				inner[i] = place.In(field.Name)
			}
			w.walk(inner, field.Type, value, doubt)
		}
	}
}

// judge holds a change against the value that is written for its field, or nil. doubt is on whether the holder is there.
func (w *writing) judge(f *finding.Finding, holder, v *usage.Value, doubt text.Rich) {
	if !f.Direction.IsInput() && !f.Path.IsEmpty() || f.Direction == schema.Output || f.Role == schema.StateInputs || f.Role == schema.ListInputs || !w.speaksItsLanguage(f, w.object) {
		return
	}
	was, is := w.Fields(f.Place, w.object.Role)
	if w.object.Stored != nil && was != nil && v != nil && was.Default != "" && v.Literal == was.Default {
		v = &usage.Value{Site: v.Site, Form: v.Form, Literal: v.Literal, MayBeNull: true, Doubt: "the stack has the old default, which the provider may have filled in"}
	}
	isSet := v != nil && v.Form != usage.Null
	// Terraform refuses a name or a syntax wherever it is written, even for null or for no blocks at all.
	isWritten := v != nil && v.Syntax != usage.Either
	switch audience := f.Audience(); {
	case audience == finding.WhoLeavesItOut, !isSet && audience == finding.WhoHasAnOldValue && is != nil && is.Terraform.MinItems > 0:
		if is != nil && !holder.Partial {
			w.judgeOmission(f, holder, v, doubt)
		}
	case was == nil || !isSet && !isWritten:
	case f.Rule.Is(finding.Gone) || f.NewName() != "":
		if isWritten {
			w.sets(f, was, v, "")
		} else {
			w.sets(f, was, v, cmp.Or(doubtOfPresence(v), doubt))
		}
	case audience == finding.WhoHasItsOldShape && is != nil:
		w.judgeFit(f, was, v, w.shapeFit(v, was, is), doubt)
	case !isSet:
	case audience == finding.WhoHasAnOldValue && is != nil:
		w.judgeFit(f, was, v, w.valueFit(f, v, is), doubt)
	case audience == finding.WhoUsesIt, audience == finding.WhoSetsIt:
		w.sets(f, was, v, cmp.Or(doubtOfPresence(v), doubt))
	}
}

// doubtOfPresence is empty for a value that is sure to be there.
func doubtOfPresence(v *usage.Value) text.Rich {
	switch {
	case v.MayBeNull:
		return v.Doubt
	case v.Syntax == usage.Blocks && !slices.ContainsFunc(v.Items, func(item *usage.Value) bool { return !item.Repeats }):
		return v.Items[0].Doubt
	}
	return ""
}

func (w *writing) judgeOmission(f *finding.Finding, holder, v *usage.Value, doubt text.Rich) {
	switch {
	case w.isTerraformState() && f.Severity != finding.Breaking:
	case w.isTerraformState() && (v == nil || v.Form == usage.Null):
		w.add(f, w.object, holder.Site, finding.Omits, "state does not tell an empty value from none")
	case v == nil:
		if f.Severity == finding.Breaking && holder.Repeats {
			doubt = "" // Validation looks into it, however often it comes.
		}
		w.add(f, w.object, holder.Site, finding.Omits, doubt)
	case v.Form == usage.Null:
		w.add(f, w.object, v.Site, finding.Omits, doubt)
	case doubtOfPresence(v) != "":
		w.add(f, w.object, v.Site, finding.Omits, doubtOfPresence(v))
	}
}

const notChecked = "the value is not checked"

func (w *writing) judgeFit(f *finding.Finding, was *schema.Field, v *usage.Value, verdict fit, doubt text.Rich) {
	switch {
	case verdict == fits:
	case verdict == unsure:
		w.sets(f, was, v, cmp.Or(firstDoubt(v), notChecked))
	case f.Rule == finding.SyntaxChanged:
		w.sets(f, was, v, "")
	default:
		w.sets(f, was, v, cmp.Or(v.Doubt, doubt))
	}
}

func firstDoubt(v *usage.Value) text.Rich {
	doubt := v.Doubt
	for _, item := range v.Items {
		doubt = cmp.Or(doubt, firstDoubt(item))
	}
	return doubt
}

func (w *writing) isTerraformState() bool { return w.object.Stored != nil && w.is(schema.Terraform) }

func (w *writing) sets(f *finding.Finding, was *schema.Field, v *usage.Value, doubt text.Rich) {
	switch {
	case v.Implied && f.Severity == finding.Safe:
	case !w.isTerraformState():
		w.add(f, w.object, v.Site, finding.Sets, doubt)
	case !was.Terraform.Computed && f.Severity != finding.Safe:
		w.add(f, w.object, v.Site, finding.Stores, "state does not show whether the configuration sets it")
	}
}
