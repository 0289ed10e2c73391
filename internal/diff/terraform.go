package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// UnseenIn names what can change in a release, and matters, but that no schema of a format shows.
func UnseenIn(format schema.Format) string {
	if format == schema.Terraform {
		return "defaults and replacement"
	}
	return ""
}

// NotProbed is among what was not checked, unless a probe has run.
const NotProbed = "A Terraform dump does not show defaults, ForceNew or validators, so changes to those are not seen. With two built providers, --probe asks for them."

// AddProbe adds what the two providers themselves said, in place of the note that a dump does not show it.
func (r *Result) AddProbe(probed Result) {
	r.NotChecked, r.Unseen = lists.Without(r.NotChecked, []string{NotProbed}), ""
	r.Add(probed)
	Sort(r.Findings)
}

func (c *comparison) compareTerraform() error {
	c.notChecked(NotProbed)
	changed, removed, added := c.partition()
	removed, added = hideChildren(removed), hideChildren(added)
	if c.new.Dump.OpenTofu && !c.old.Dump.OpenTofu {
		removed = c.dropUnshown(removed, c.new, "new")
	}
	if c.old.Dump.OpenTofu && !c.new.Dump.OpenTofu {
		added = c.dropUnshown(added, c.old, "old")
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
			w.qualifier = "(provider " + key.Provider + ")"
		}
	}
	if err := c.collect(walkers...); err != nil {
		return err
	}
	if several {
		for i := range c.result.Findings {
			c.result.Findings[i].ShownProvider = c.result.Findings[i].Provider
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
	w.note(site{}, SectionVanished, "is gone from the dump, with its whole section").because(string(SectionVanished), string(key.Kind)).InOld = true
	return w
}

// dropUnshown drops the keys of the sections that OpenTofu's dump lacks beside Terraform's. Both print functions.
func (c *comparison) dropUnshown(keys []schema.Key, lacking *schema.Schema, side string) []schema.Key {
	names := map[schema.SubjectKind][]string{}
	keys = slices.DeleteFunc(keys, func(key schema.Key) bool {
		if lacking.Dump.Shows[key.Kind] || key.Kind == schema.KindFunction || key.Kind == schema.KindSchema {
			return false
		}
		names[key.Kind] = append(names[key.Kind], key.Name)
		return true
	})
	for _, kind := range slices.Sorted(maps.Keys(names)) {
		c.notChecked("The %s dump has no %s section, which OpenTofu leaves out. Not compared: %s.",
			side, kind.Noun(), some(names[kind]))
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
		w.note(s, StateVersionLowered, "lowered its state version from %d to %d", before, after)
	case after > before:
		w.note(s, StateVersionRaised, "raised its state version from %d to %d", before, after)
	case len(w.retypedInState) > 0:
		w.note(s, StoredTypeChanged, "stores %s in another type, but its state version is still %d", some(w.retypedInState), after)
	}
}

func (w *walker) terraformFunction(before, after *schema.Subject) {
	result := site{role: schema.Outputs, direction: schema.Output, noun: "the result of", at: top.In("return_type")}
	w.part(result, before, after)
	was, is := before.Function, after.Function
	if len(was.Parameters) != len(is.Parameters) {
		w.note(site{direction: schema.Input}, SignatureChanged, "takes %s instead of %d", text.Count(len(is.Parameters), "parameter"), len(was.Parameters))
		return
	}
	for i, parameter := range was.Parameters {
		w.parameter(parameter, is.Parameters[i])
	}
	switch {
	case was.Variadic != nil && is.Variadic != nil:
		w.parameter(was.Variadic, is.Variadic)
	case was.Variadic != nil:
		w.note(site{direction: schema.Input}, SignatureChanged, "lost its variadic parameter %s", was.Variadic.Name)
	case is.Variadic != nil:
		w.note(site{direction: schema.Input}, ConstraintLoosened, "gained the variadic parameter %s", is.Variadic.Name)
	}
}

// parameter compares two parameters in the same position. Their names are only documentation.
func (w *walker) parameter(before, after *schema.Field) {
	s := site{direction: schema.Input, noun: "parameter", at: after.At, before: before.Type, after: after.Type}
	w.within(before.Name, func() {
		w.types(s, before.Type, after.Type)
		if after.Required.IsInput() && !before.Required.IsInput() {
			w.note(s, ConstraintTightened, "no longer takes null")
		} else if before.Required.IsInput() && !after.Required.IsInput() {
			w.note(s, ConstraintLoosened, "now takes null")
		}
	})
}
