package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// objects pairs the fields of two objects by name, then by likeness.
func (w *walker) objects(s site, before, after *schema.Type) {
	var removed, added []*schema.Field
	olds, news := before.Fields, after.Fields
	for len(olds) > 0 || len(news) > 0 {
		switch {
		case len(news) == 0 || len(olds) > 0 && olds[0].Name < news[0].Name:
			removed, olds = append(removed, olds[0]), olds[1:]
		case len(olds) == 0 || news[0].Name < olds[0].Name:
			added, news = append(added, news[0]), news[1:]
		default:
			w.within(olds[0].Name, func() { w.field(s, olds[0], news[0], after) })
			olds, news = olds[1:], news[1:]
		}
	}
	successors := w.successors(removed, added)
	for _, field := range removed {
		w.within(field.Name, func() {
			if successor := successors[field]; successor == nil {
				w.fieldRemoved(s, field, after)
			} else {
				w.fieldRenamed(s, field, successor)
			}
		})
	}
	if len(successors) > 0 {
		added = lists.Without(added, slices.Collect(maps.Values(successors)))
	}
	for _, field := range added {
		w.within(field.Name, func() { w.fieldAdded(s, field, keepsUnknown(before) && keepsUnknown(after)) })
	}
}

// into is the site of a field. In Terraform the field's own flags decide its direction.
func (w *walker) into(s site, field *schema.Field) site {
	s.element = finding.WholeSubject
	if !w.is(schema.Terraform) {
		return s
	}
	s.element = finding.Attribute
	switch flags := field.Terraform; {
	case flags.Syntax == schema.Block:
		s.element = finding.Block
	case flags.Syntax == schema.Member || s.direction == schema.Output:
	case flags.ReadOnly:
		s.direction = schema.Output
	case flags.Computed:
		s.direction = schema.Both
	default:
		s.direction = schema.Input
	}
	return s
}

// mustSupply reports whether users have to write a field.
func (w *walker) mustSupply(field *schema.Field) bool {
	return field.Required.IsInput() && !w.serverSupplies(field)
}

// serverSupplies reports whether a field has a default that the API server fills in before it validates.
func (w *walker) serverSupplies(field *schema.Field) bool {
	return w.is(schema.CRD) && field.Default != ""
}

func keepsUnknown(t *schema.Type) bool { return t.Validation != nil && t.Validation.PreserveUnknown }

// fieldAdded notes a new field. Under an open parent, users could already store any value by its name.
func (w *walker) fieldAdded(s site, field *schema.Field, openParent bool) {
	s = w.into(s, field).pointingAt(field.At)
	if requiring := requiredOnlyIn(field, nil, schema.Input); s.direction.IsInput() && len(requiring) > 0 && !w.serverSupplies(field) {
		if s.direction = schema.Input; !slices.Contains(requiring, schema.NodeJS) {
			requiring = lists.Without(requiring, onlyGo) // Go leaves the check to the provider.
		}
		w.note(s, s.demandedBy(requiring, finding.RequiredInputAdded)).as(finding.AddedAsRequired).byRuleOf(field).in(requiring...).because(string(finding.RequiredInputAdded), finding.Stem(field.Name))
		return
	}
	if s.use&asResourceInput != 0 && field.Default != "" && field.Pulumi != nil && field.Pulumi.Replacement != schema.NoReplacement {
		s.direction = schema.Input
		w.note(s, finding.ReplacingInputAdded).to(finding.Value(field.Default))
		return
	}
	if openParent && w.is(schema.CRD) && field.Type.Shape != schema.Any {
		w.note(s, finding.ValidationChanged).as(finding.AddedUnderOpenField)
		return
	}
	w.note(s, finding.PropertyAdded).as(finding.Added)
}

func (w *walker) fieldRemoved(s site, field *schema.Field, parent *schema.Type) {
	s = w.into(s, field)
	if keepsUnknown(parent) {
		w.note(s, finding.PropertyUndeclared)
		return
	}
	w.explain(field.Type)
	w.noteRemoval(s, finding.PropertyRemoved, field.Deprecation, w.siblingIn(field.Deprecation, parent, field.Name)).as(finding.Removed).
		because(string(finding.PropertyRemoved), finding.Stem(field.Name), fmt.Sprint(field.Type.Shape, field.Type.Innermost().Shape), field.Description)
}

// noteRemoval notes that something is gone, whether users were warned, and what they can use instead.
func (w *walker) noteRemoval(s site, rule finding.RuleID, warning schema.Deprecation, replacement string) *note {
	n := w.note(s, rule)
	if warning.Is {
		n.remark(finding.Statement{Form: finding.AfterDeprecation})
	}
	// Only here does a schema have a way to declare a deprecation.
	canWarn := rule != finding.TypeRemoved && (!w.isKubernetes() || w.is(schema.CRD) && len(w.path) == 0)
	n.Change.Unannounced = canWarn && !warning.Is
	n.Change.WasDeprecated, n.Change.Deprecation, n.Change.Replacement = warning.Is, warning.Message, replacement
	return n
}

func (w *walker) fieldRenamed(s site, before, after *schema.Field) {
	s = w.into(s, before).pointingAt(after.At)
	s.before, s.after, s.absorbing = before.Type, after.Type, true
	var n *note
	switch {
	case before.Terraform.Syntax != after.Terraform.Syntax && before.Terraform.Syntax == schema.Block:
		n = w.note(s, finding.PropertyRenamed).as(finding.RenamedAndRewrite).from(finding.Name(usage(before))).to(finding.Name(usage(after)))
	case before.Type.IsSequence() != after.Type.IsSequence():
		n = w.note(s, finding.CardinalityChanged).as(cardinality(after.Type))
		n.remark(finding.Statement{Form: finding.UnderNewName, New: finding.Name(after.Name)})
	default:
		n = w.note(s, finding.PropertyRenamed).as(finding.Renamed).to(finding.Name(after.Name))
	}
	n.Change.Replacement, n.Change.WasDeprecated = after.Name, before.Deprecation.Is
	w.explain(before.Type)
	w.types(s, element(before.Type), element(after.Type))
}

func (w *walker) field(outer site, before, after *schema.Field, parent *schema.Type) {
	s := w.into(outer, before).pointingAt(after.At)
	s.before, s.after = before.Type, after.Type
	switch w.old.Format {
	case schema.Terraform:
		w.terraformField(s, outer.direction, before, after)
	case schema.Pulumi:
		w.pulumiPresence(s, before, after)
		w.defaults(s, before.Default, after.Default)
		w.pulumiField(s, before.Pulumi, after.Pulumi)
		w.types(s, before.Type, after.Type)
	default:
		w.presence(s, before, after)
		w.defaults(s, before.Default, after.Default)
		w.types(s, before.Type, after.Type)
	}
	w.secrecy(s, before.Secret, after.Secret)
	if before.Deprecation.Is != after.Deprecation.Is {
		w.deprecation(s, before.Deprecation, after.Deprecation, w.siblingIn(after.Deprecation, parent, after.Name))
	}
}

// presence compares whether users have to write a field.
func (w *walker) presence(s site, before, after *schema.Field) {
	switch was, is := w.mustSupply(before), w.mustSupply(after); {
	case was && is:
		w.excuses(s, before, after)
	case was == is:
	case was:
		w.note(s, finding.InputOptional)
	case w.is(schema.Kubernetes):
		w.note(s, finding.RequiredDeclared).among(finding.Statement{Form: finding.FieldsRequired})
	default:
		w.note(s, finding.InputRequired).as(finding.NowRequired).byRuleOf(after)
	}
}

func (w *walker) defaults(s site, before, after string) {
	if before != after && !w.ignoreDefaults {
		n := w.note(s, finding.DefaultChanged)
		n.Change.Statement = finding.DefaultChange(before, after)
		if before != "" && after != "" && (finding.Value(before).IsLong() || finding.Value(after).IsLong()) {
			n.Change.Before, n.Change.After = before, after
		}
	}
}

func (w *walker) secrecy(s site, before, after bool) {
	switch {
	case before == after:
	case w.is(schema.Terraform) && after:
		w.note(s, finding.SensitiveAdded)
	case w.is(schema.Terraform):
		w.note(s, finding.SecretRemoved).as(finding.NoLongerSensitive)
	case after:
		w.note(s, finding.SecretAdded)
	default:
		w.note(s, finding.SecretRemoved)
	}
}

func (w *walker) deprecation(s site, before, after schema.Deprecation, replacement string) {
	switch {
	case before.Is == after.Is || before.InProse || after.InProse:
	case after.Is:
		n := w.note(s, finding.Deprecated)
		n.Change.Deprecation, n.Change.Replacement = after.Message, replacement
	default:
		w.note(s, finding.DeprecationLifted)
	}
}

// unknown is the safety net: it reports a change to any keyword that no rule covers.
func (w *walker) unknown(s site, before, after map[string]string) {
	if len(before) == 0 && len(after) == 0 {
		return
	}
	for _, keyword := range keysOfBoth(before, after) {
		if before[keyword] != after[keyword] {
			n := w.note(s, finding.UnexplainedChange).as(finding.KeywordChanged).about(finding.Name(keyword))
			n.Change.Before, n.Change.After = before[keyword], after[keyword]
		}
	}
}

func keysOfBoth[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
