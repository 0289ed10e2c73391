package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func (c *comparison) compareTerraform() error {
	c.notChecked(finding.NotProbed{})
	changed, removed, added := c.partition()
	removed, added = hideChildren(removed), hideChildren(added)
	if c.new.Dump.OpenTofu && !c.old.Dump.OpenTofu {
		removed = c.dropUnshown(removed, c.new, finding.NewSide)
	}
	if c.old.Dump.OpenTofu && !c.new.Dump.OpenTofu {
		added = c.dropUnshown(added, c.old, finding.OldSide)
	}
	isWhole := func(key schema.Key) bool { return key.Kind == schema.KindProvider || key.Kind == schema.KindSchema }
	c.findRenames(slices.DeleteFunc(slices.Clone(removed), isWhole), slices.Clone(added))
	successors := slices.Collect(maps.Values(c.renamed))
	walkers := slices.Concat(
		inParallel(slices.Concat(changed, slices.SortedFunc(maps.Keys(c.renamed), schema.Key.Compare)), c.terraformPair),
		inParallel(slices.DeleteFunc(removed, c.isRenamed), c.terraformRemoved),
		inParallel(lists.Without(added, successors), c.subjectAdded),
	)
	several := c.holdsSeveralProviders()
	for _, w := range walkers {
		// Two providers may share names, as google and google-beta do, and a function's name has no prefix.
		if key := w.subject; several && key.Kind != schema.KindProvider && !strings.HasPrefix(key.Name, key.Provider+"_") {
			w.qualifier = &finding.Statement{Form: finding.OfProvider, About: finding.Name(key.Provider)}
		}
	}
	if err := c.collect(walkers...); err != nil {
		return err
	}
	if several {
		for i := range c.result.Findings {
			c.result.Findings[i].AmongProviders = true
		}
	}
	return nil
}

func (c *comparison) holdsSeveralProviders() bool {
	first := ""
	for key := range c.new.Entries {
		if first = cmp.Or(first, key.Provider); key.Provider != first {
			return true
		}
	}
	return false
}

// hideChildren drops what came or went with its provider, and identities that did so with their resource.
func hideChildren(keys []schema.Key) []schema.Key {
	listed := make(map[schema.Key]bool, len(keys))
	for _, key := range keys {
		listed[key] = true
	}
	return slices.DeleteFunc(keys, func(key schema.Key) bool {
		return key.Kind != schema.KindProvider && listed[schema.Key{Kind: schema.KindProvider, Name: key.Provider, Provider: key.Provider}] ||
			key.Kind == schema.KindIdentity && listed[schema.Key{Kind: schema.KindResource, Name: key.Name, Provider: key.Provider}]
	})
}

// terraformRemoved reports what is gone. A section without members is left out of a dump, as is one that its program does not know.
func (c *comparison) terraformRemoved(key schema.Key) *walker {
	if c.new.Dump.Shows[key.Kind] || key.Kind == schema.KindSchema || c.old.Dump.Generated && c.new.Dump.Generated {
		return c.subjectRemoved(key)
	}
	w := c.newWalker(key, c.old.Entries[key])
	w.note(site{}, finding.SectionVanished).because(string(finding.SectionVanished), string(key.Kind)).InOld = true
	return w
}

// dropUnshown drops the keys of the sections that OpenTofu's dump lacks beside Terraform's. Both print functions.
func (c *comparison) dropUnshown(keys []schema.Key, lacking *schema.Schema, side finding.Side) []schema.Key {
	names := map[schema.SubjectKind][]string{}
	keys = slices.DeleteFunc(keys, func(key schema.Key) bool {
		if lacking.Dump.Shows[key.Kind] || key.Kind == schema.KindFunction || key.Kind == schema.KindSchema {
			return false
		}
		names[key.Kind] = append(names[key.Kind], key.Name)
		return true
	})
	for _, kind := range slices.Sorted(maps.Keys(names)) {
		c.notChecked(finding.SectionUnshown{Side: side, Kind: kind, Subjects: names[kind]})
	}
	return keys
}

func (c *comparison) terraformPair(key schema.Key) *walker { return c.walkPair(key, terraformSubjects) }

func terraformSubjects(w *walker, before, after *schema.Subject, _ bool) {
	if w.subject.Kind == schema.KindFunction {
		w.terraformFunction(before, after)
		return
	}
	w.part(site{role: schema.Body, direction: schema.Input}, before, after)
	if w.subject.Kind == schema.KindResource || w.subject.Kind == schema.KindIdentity {
		w.stateVersions(before.StateVersion, after.StateVersion)
	}
}

func (w *walker) stateVersions(before, after uint64) {
	switch s := (site{at: top.In("version")}); {
	case after < before:
		w.note(s, finding.StateVersionLowered).from(finding.Count(before)).to(finding.Count(after))
	case after > before:
		w.note(s, finding.StateVersionRaised).from(finding.Count(before)).to(finding.Count(after))
	case len(w.retypedInState) > 0:
		w.note(s, finding.StoredTypeChanged).about(finding.Names(w.retypedInState)).to(finding.Count(after))
	}
}

func (w *walker) terraformFunction(before, after *schema.Subject) {
	result := site{role: schema.Outputs, direction: schema.Output, element: finding.FunctionResult, at: top.In("return_type")}
	w.part(result, before, after)
	was, is := before.Function, after.Function
	if len(was.Parameters) != len(is.Parameters) {
		w.note(site{direction: schema.Input}, finding.SignatureChanged).as(finding.ParametersChanged).from(finding.Count(len(was.Parameters))).to(finding.Count(len(is.Parameters)))
		return
	}
	for i, parameter := range was.Parameters {
		w.parameter(parameter, is.Parameters[i])
	}
	switch {
	case was.Variadic != nil && is.Variadic != nil:
		w.parameter(was.Variadic, is.Variadic)
	case was.Variadic != nil:
		w.note(site{direction: schema.Input}, finding.SignatureChanged).as(finding.VariadicRemoved).from(finding.Name(was.Variadic.Name))
	case is.Variadic != nil:
		w.note(site{direction: schema.Input}, finding.ConstraintLoosened).as(finding.VariadicAdded).to(finding.Name(is.Variadic.Name))
	}
}

// parameter compares two parameters in the same position. Their names are only documentation.
func (w *walker) parameter(before, after *schema.Field) {
	s := site{direction: schema.Input, element: finding.Parameter, at: after.At, before: before.Type, after: after.Type}
	w.within(before.Name, func() {
		w.types(s, before.Type, after.Type)
		if after.Required.IsInput() && !before.Required.IsInput() {
			w.note(s, finding.ConstraintTightened).as(finding.NullRefused)
		} else if before.Required.IsInput() && !after.Required.IsInput() {
			w.note(s, finding.ConstraintLoosened).as(finding.NullAccepted)
		}
	})
}
