package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file does Terraform's own part of a plan, and stands in for the apply that the probe never makes.

// storedObject is a resource as Terraform stores it.
type storedObject struct {
	state cty.Value
	// private is the provider's own data, which Terraform hands back with each plan.
	private []byte
}

// updatePlan is a plan for an object that exists. Its state is the planned one.
type updatePlan struct {
	stateAnswer
	// prior is the state that the plan starts from.
	prior cty.Value
	// requiresReplace lists the fields for which Terraform would replace the object. The root stands for none in particular.
	requiresReplace []*field
}

// planCreate plans a new object.
func (s side) planCreate(config sample) stateAnswer {
	nothing := storedObject{state: cty.NullVal(s.root.valueType)}
	return s.planUpdate(nothing, config).stateAnswer
}

// planUpdate has the release plan a configuration against a stored object, as Terraform would, and works out which
// fields force a replacement. A null stored state makes it the plan of a creation, which replaces nothing.
func (s side) planUpdate(stored storedObject, config sample) updatePlan {
	prior := stored.state
	configValue := s.root.buildValue(config, firstValidValue)
	answer := s.askForState(tfplugin.Question{
		Call:     tfplugin.Plan,
		Prior:    s.encode(prior),
		Private:  stored.private,
		Config:   s.encode(configValue),
		Proposed: s.encode(s.root.proposedNew(prior, configValue)),
	})

	plan := updatePlan{stateAnswer: answer, prior: prior}
	if plan.ok() && !prior.IsNull() {
		plan.requiresReplace = s.fieldsRequiringReplace(plan)
	}
	return plan
}

// fieldsRequiringReplace lists those of the paths in a provider's plan for which Terraform would replace the object.
func (s side) fieldsRequiringReplace(plan updatePlan) []*field {
	var fields []*field
	for _, path := range plan.Replace {
		f := s.byPath[path]
		if f == nil || slices.Contains(fields, f) {
			continue
		}
		// Terraform heeds only the paths whose values change, and those that are write-only, whose values it does not know.
		if plan.changes(f) || f.Terraform.WriteOnly {
			fields = append(fields, f)
		}
	}

	// SDKv2 (a legacy plan) adds the id to every replacement, so there the id says nothing of the reason.
	// If it names nothing else, the root stands for a replacement with no field to blame.
	if !plan.Legacy || !slices.Contains(fields, s.id()) {
		return fields
	}
	if len(fields) == 1 {
		return []*field{s.root}
	}
	return lists.Without(fields, []*field{s.id()})
}

// formatPlanned writes a field's value in a plan as Terraform shows it.
func (a stateAnswer) formatPlanned(f *field) string {
	return cmp.Or(literal(f.valueIn(a.state)), "(known after apply)")
}

// changes reports whether the plan gives a field another value than it had.
func (p updatePlan) changes(f *field) bool { return !f.valueIn(p.prior).RawEquals(f.valueIn(p.state)) }

// replaces reports whether Terraform would replace the object.
func (p updatePlan) replaces() bool { return len(p.requiresReplace) > 0 }

// keepsObject reports whether the plan succeeded, and leaves the object as it is or updates it in place.
func (p updatePlan) keepsObject() bool { return p.ok() && !p.replaces() }

// updatesInPlace reports whether the plan succeeded, and changes a field without replacing the object.
func (p updatePlan) updatesInPlace(f *field) bool { return p.keepsObject() && p.changes(f) }

// replacedFor returns the field for which the plan replaces the object, if that is f or a block around f, and otherwise
// nil.
func (p updatePlan) replacedFor(f *field) *field {
	for _, named := range p.requiresReplace {
		if named.contains(f) {
			return named
		}
	}
	return nil
}

// describeReplacement words the evidence that a plan replaces the object because of the field f, such as "plans to
// replace it: size goes from 1 to 2". A write-only field has no stored value to show. The root has no path, and is
// called "the object".
func (p updatePlan) describeReplacement(f *field) string {
	if f.Terraform.WriteOnly {
		return "plans to replace it for the write-only " + f.path
	}
	name := cmp.Or(f.path, "the object")
	return "plans to replace it: " + name + " goes from " + literal(f.valueIn(p.prior)) + " to " + p.formatPlanned(f)
}

// proposedNew returns the field's part of the new state that Terraform proposes to a provider.
// That is the configuration, with the prior values of the computed attributes that it leaves out.
func (f *field) proposedNew(prior, config cty.Value) cty.Value {
	if config.IsNull() && f.Terraform.Computed {
		return prior
	}
	if !f.hasNestedSchema() {
		return config
	}
	priorItem, configItem := firstItem(prior), firstItem(config)
	if priorItem.IsNull() || configItem.IsNull() {
		return config
	}

	attributes := make(map[string]cty.Value, len(f.children))
	for _, child := range f.children {
		attributes[child.Name] = child.proposedNew(priorItem.GetAttr(child.Name), configItem.GetAttr(child.Name))
	}
	merged := cty.ObjectVal(attributes)

	// An item of a set has no identity but its value, so one that changed is a new one.
	if f.valueType.IsSetType() && !merged.RawEquals(priorItem) {
		return config
	}
	return wrapValue(f.valueType, merged, f.itemCount())
}

// hasNestedSchema reports whether the field is a block or a nested attribute, whose children can each be computed.
// It is false for a plain attribute whose type is an object.
func (f *field) hasNestedSchema() bool {
	return len(f.children) > 0 && f.children[0].Terraform.Syntax != schema.Member
}

// simulateApply returns the object that applying a plan might lead to. What the plan leaves unknown comes from valueOf.
func (s side) simulateApply(plan stateAnswer, valueOf valueSource) storedObject {
	if plan.state.IsWhollyKnown() {
		return plan.asStoredObject()
	}

	storedValueOf := s.trial.forState(valueOf)
	fillUnknown := func(path cty.Path, value cty.Value) (cty.Value, error) {
		if value.IsKnown() {
			return value, nil
		}
		return s.inventComputedValue(path, value.Type(), storedValueOf), nil
	}
	state, _ := cty.Transform(plan.state, fillUnknown) // Only fillUnknown could fail it.
	return storedObject{state: state, private: plan.Private}
}

// inventComputedValue makes up what an apply would have stored at a path that a plan leaves unknown, since the probe
// never applies. The result has the type wanted, and valueOf supplies attributes' values. An output is likely to be
// there after an apply, so it is filled in. An optional block is not, so it is left empty. The result is also empty if
// no value of that type can be made.
func (b *body) inventComputedValue(path cty.Path, wanted cty.Type, valueOf valueSource) cty.Value {
	f := b.byPath[dottedPath(path)]
	if f == nil || f.isSettableBlock() {
		return emptyValue(wanted)
	}

	// The field and all those inside it get a value by path, and buildValue nests these. It asks its second argument
	// only for a value that is missing or does not fit.
	valuesByPath := f.withDescendants().withValues(valueOf)
	invented := f.buildValue(valuesByPath, valueOf)
	if !invented.Type().Equals(wanted) {
		return emptyValue(wanted)
	}
	return invented
}

// isSettableBlock reports whether the field is a block, or an attribute of objects, that a configuration can set.
func (f *field) isSettableBlock() bool { return f.hasInnerFields() && f.isSettable }

// dottedPath writes a path into a value as a field's path, without its indexes and keys. So rule[0].port is "rule.port".
func dottedPath(path cty.Path) string {
	var names []string
	for _, step := range path {
		if attribute, isAttribute := step.(cty.GetAttrStep); isAttribute {
			names = append(names, attribute.Name)
		}
	}
	return strings.Join(names, ".")
}
