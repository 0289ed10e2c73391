package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file does Terraform's own part of a plan.

// object is a resource as Terraform stores it.
type object struct {
	state cty.Value
	// private is the provider's own data, which Terraform hands back with each plan.
	private []byte
}

// change is a plan for an object that exists.
type change struct {
	outcome
	prior cty.Value
	// replacing lists the fields for which Terraform would replace the object. The root stands for no field in particular.
	replacing []*field
}

// create plans a new object.
func (s side) create(config sample) outcome {
	return s.update(object{state: cty.NullVal(s.root.valueType)}, config).outcome
}

// update plans a configuration against a state.
func (s side) update(stored object, config sample) change {
	prior := stored.state
	configured := s.root.valueFrom(config, first)
	c := change{prior: prior, outcome: s.stateFor(tfplugin.Question{
		Call: tfplugin.Plan, Prior: s.encode(prior), Private: stored.private, Config: s.encode(configured), Proposed: s.encode(s.root.proposed(prior, configured)),
	})}
	if !c.ok() || prior.IsNull() {
		return c
	}
	for _, path := range c.Replace {
		// Terraform heeds only the paths whose values change, and those that are write-only, whose values it does not know.
		if f := s.byPath[path]; f != nil && (c.alters(f) || f.Terraform.WriteOnly) && !slices.Contains(c.replacing, f) {
			c.replacing = append(c.replacing, f)
		}
	}
	// SDKv2 adds the id to every replacement.
	if at := slices.Index(c.replacing, s.id()); at >= 0 && c.Legacy {
		if c.replacing = slices.Delete(c.replacing, at, at+1); len(c.replacing) == 0 {
			c.replacing = []*field{s.root}
		}
	}
	return c
}

// planned is a field's value in a plan, as Terraform shows it.
func (o outcome) planned(f *field) string {
	return cmp.Or(literal(f.in(o.state)), "(known after apply)")
}

func (c change) alters(f *field) bool { return !f.in(c.prior).RawEquals(f.in(c.state)) }

// replacedFor is the field in replacing that is f or holds it, or nil.
func (c change) replacedFor(f *field) *field {
	if at := slices.IndexFunc(c.replacing, func(named *field) bool { return named.holds(f) }); at >= 0 {
		return c.replacing[at]
	}
	return nil
}

// proposed is the configuration, with the prior values of the computed attributes that it leaves out.
func (f *field) proposed(prior, config cty.Value) cty.Value {
	switch {
	case config.IsNull() && f.Terraform.Computed:
		return prior
	case !f.hasOwnFields():
		return config
	}
	was, is := item(prior), item(config)
	if was.IsNull() || is.IsNull() {
		return config
	}
	attributes := make(map[string]cty.Value, len(f.children))
	for _, child := range f.children {
		attributes[child.Name] = child.proposed(was.GetAttr(child.Name), is.GetAttr(child.Name))
	}
	merged := cty.ObjectVal(attributes)
	// An item of a set has no identity but its value, so one that changed is a new one.
	if f.valueType.IsSetType() && !merged.RawEquals(was) {
		return config
	}
	return wrap(f.valueType, merged, int(max(f.Terraform.MinItems, 1)))
}

// hasOwnFields tells blocks and nested attributes from attributes whose type is an object.
func (f *field) hasOwnFields() bool {
	return len(f.children) > 0 && f.children[0].Terraform.Syntax != schema.Member
}

// applied is the object that a plan might lead to, with invented values for those that it leaves unknown.
func (s side) applied(plan outcome, valueOf func(*field) cty.Value) object {
	valueOf = s.trial.stored(valueOf)
	if plan.state.IsWhollyKnown() {
		return plan.object()
	}
	state, _ := cty.Transform(plan.state, func(steps cty.Path, value cty.Value) (cty.Value, error) { // Only this function could fail it.
		if value.IsKnown() {
			return value, nil
		}
		var names []string
		for _, step := range steps {
			if attribute, ok := step.(cty.GetAttrStep); ok {
				names = append(names, attribute.Name)
			}
		}
		// An output is likely to be there, and an optional block not.
		if f := s.byPath[strings.Join(names, ".")]; f != nil && (f.isLeaf() || !f.settable) {
			if invented := f.valueFrom(f.withAllInside().sample(valueOf), valueOf); invented.Type().Equals(value.Type()) {
				return invented, nil
			}
		}
		return empty(value.Type()), nil
	})
	return object{state, plan.Private}
}
