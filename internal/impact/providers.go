package impact

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// askProviders puts the user's own state and values to the providers. Their answers take the place of what was guessed.
func (m *matcher) askProviders(ctx context.Context, options probe.Options, objects []*usage.Object) error {
	pair, err := options.Open(ctx, m.Old, m.New)
	if err != nil {
		return err
	}
	defer pair.Close()
	for _, o := range objects {
		switch {
		case err != nil || m.Old.Entries[o.Key] == nil || m.New.Entries[o.Key] == nil:
		case o.Stored == nil && probe.CanValidate(o.Key.Kind):
			err = m.askValidators(ctx, pair, o)
		case o.Stored != nil && o.Key.Kind == schema.KindResource:
			err = m.askUpgrader(ctx, pair, o)
		}
	}
	return err
}

// dropHits takes back an object's hits that are picked.
func (m *matcher) dropHits(o *usage.Object, picks func(hit) bool) {
	m.hits = slices.DeleteFunc(m.hits, func(h hit) bool { return h.object == o && picks(h) })
}

func (m *matcher) hasHit(o *usage.Object, picks func(hit) bool) bool {
	return slices.ContainsFunc(m.hits, func(h hit) bool { return h.object == o && picks(h) })
}

func (m *matcher) askUpgrader(ctx context.Context, pair probe.Pair, o *usage.Object) error {
	if m.hasHit(o, func(h hit) bool { return h.change.Rule == finding.StateVersionLowered }) {
		return nil
	}
	failure := m.ownChange(finding.StateUpgradeFails, finding.Place{Subject: o.Key}, finding.WholeSubject, "")
	if o.Stored.Attributes == nil {
		m.add(failure, o, o.Site, finding.Stores, "it is stored in a form from before Terraform 0.12, which was not tried")
		return nil
	}
	upgraded, err := pair.Upgrade(ctx, o.Key, o.Stored.Version, o.Stored.Attributes)
	m.dropHits(o, func(h hit) bool {
		return h.change.Rule == finding.StateUpgradeFails || h.change.Rule == finding.StoredTypeChanged
	})
	if !upgraded.Fails {
		return err
	}
	answer := "an error"
	if upgraded.Crashes {
		answer = "a crash"
	}
	m.hits = append(m.hits, hit{
		change: failure, Site: o.Site, use: finding.Stores, doubt: text.Plain(upgraded.Doubt), object: o,
		evidence: finding.Evidence{Input: "this state", Answer: answer + ", whose text may quote the state; a plan prints it"},
	})
	return err
}

func (m *matcher) askValidators(ctx context.Context, pair probe.Pair, o *usage.Object) error {
	misfits := m.hasHit(o, func(h hit) bool {
		return h.change.Severity == finding.Breaking && h.doubt == "" && !h.change.Rule.Is(finding.OnUpgrade)
	})
	refusals, err := pair.NewlyRefused(ctx, o.Key, func(t *schema.Type) cty.Value { return typed(o.Arguments(), t) })
	m.dropHits(o, func(h hit) bool { return h.change.Rule == finding.ValueRefused && h.doubt == notChecked })
	for _, refusal := range refusals {
		at, v := finding.Place{Subject: o.Key, Path: finding.ParsePath(refusal.Path)}, o.Arguments()
		// Where a block does not fit the schema, other complaints mostly follow from that.
		if misfits && !slices.ContainsFunc(m.at[at], func(f *finding.Finding) bool { return f.Rule == finding.ValueRefused }) {
			continue
		}
		for _, name := range at.Path.Names() {
			if holder := append(slices.Clip(v.Items), v)[0]; holder.Members[name] != nil {
				v = holder.Members[name]
			}
		}
		change := m.ownChange(finding.ValueRefused, at, finding.Attribute, finding.OwnValueRefused)
		m.dropHits(o, func(h hit) bool { return h.change == change && h.doubt != "" })
		m.hits = append(m.hits, hit{
			change: change, Site: v.Site, use: finding.Refused, object: o,
			evidence: finding.Evidence{Input: "this configuration", Answer: text.Brief(refusal.Text, 600)},
		})
	}
	return err
}

// typed is a value as a provider gets it. What does not fit the type is left unknown, which validators pass over.
func typed(v *usage.Value, t *schema.Type) cty.Value {
	of := probe.ValueType(t)
	var value cty.Value
	switch {
	case v == nil || v.Form == usage.Null:
		return cty.NullVal(of)
	case v.Form == usage.Unknown, v.Doubt != "" && !v.Repeats, v.Syntax == usage.LabelledBlocks, slices.ContainsFunc(v.Items, func(item *usage.Value) bool { return item.Repeats }):
		return cty.UnknownVal(of)
	case v.Form == usage.List && t.Shape == schema.Object && len(v.Items) == 1:
		return typed(v.Items[0], t)
	case v.Form == usage.Record && t.IsSequence():
		value = cty.TupleVal([]cty.Value{typed(v, t.Elem)})
	case v.Form == usage.Record && t.Shape == schema.Object:
		value = typedObject(v, t)
	case v.Form == usage.Record && t.Shape == schema.Map:
		members := map[string]cty.Value{}
		for name, member := range v.Members {
			members[name] = typed(member, t.Elem)
		}
		value = cty.ObjectVal(members)
	case v.Form == usage.List && t.IsSequence():
		var items []cty.Value
		for _, item := range v.Items {
			items = append(items, typed(item, t.Elem))
		}
		value = cty.TupleVal(items)
	default:
		scalar := ctyjson.SimpleJSONValue{Value: cty.DynamicVal}
		if v.Form != usage.Scalar || scalar.UnmarshalJSON([]byte(v.Literal)) != nil {
			return cty.UnknownVal(of)
		}
		value = scalar.Value
	}
	if converted, err := convert.Convert(value, of); err == nil {
		return converted
	}
	return cty.UnknownVal(of)
}

func typedObject(v *usage.Value, t *schema.Type) cty.Value {
	attributes := map[string]cty.Value{}
	for _, field := range t.Fields {
		member := v.Members[field.Name]
		// Terraform sends no blocks as an empty collection, and a group as one without arguments.
		switch isAbsentBlock := member == nil && field.Terraform.Syntax == schema.Block; {
		case isAbsentBlock && field.Type.IsSequence():
			member = &usage.Value{Form: usage.List}
		case isAbsentBlock && (field.Type.Shape == schema.Map || field.Terraform.Group):
			member = &usage.Value{Form: usage.Record}
		}
		attributes[field.Name] = typed(member, field.Type)
	}
	return cty.ObjectVal(attributes)
}
