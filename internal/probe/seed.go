package probe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// misfitting is a value in the config that a release has no place for.
type misfitting struct {
	line  int
	path  string
	cause string
}

// sow gives a field, and those inside it, the config's values. It lists those that do not fit.
func (f *field) sow(cfg config.Config, given config.Argument) (faults []misfitting) {
	if f.isLeaf() {
		seed, err := convert.Convert(untyped(cfg, given), f.valueType)
		if err != nil {
			return []misfitting{{given.Line, f.path, fmt.Sprintf("%s takes a %s", f.path, phrase.TypeName(f.Type))}}
		}
		f.seed = seed
		return nil
	}
	if len(given.Items) == 1 {
		given = given.Items[0]
	}
	if given.Text != nil || given.Items != nil {
		return []misfitting{{given.Line, f.path, `this takes one block of "key: value" pairs`}}
	}
	f.seed = cty.EmptyObjectVal
	names := lists.Distinct(f.children, func(child *field) string { return child.Name })
	for _, name := range slices.Sorted(maps.Keys(given.Members)) {
		if at := slices.Index(names, name); at >= 0 {
			faults = append(faults, f.children[at].sow(cfg, given.Members[name])...)
		} else {
			faults = append(faults, misfitting{given.Members[name].Line, f.path + "." + name, fmt.Sprintf("there is no argument %q%s", name, text.Suggest(name, names))})
		}
	}
	return faults
}

func untyped(cfg config.Config, given config.Argument) cty.Value {
	switch {
	case given.Text != nil:
		return cty.StringVal(cfg.Expand(*given.Text))
	case given.Items != nil:
		items := make([]cty.Value, len(given.Items))
		for i, item := range given.Items {
			items[i] = untyped(cfg, item)
		}
		return cty.TupleVal(items)
	case given.Members != nil:
		members := map[string]cty.Value{}
		for name, member := range given.Members {
			members[name] = untyped(cfg, member)
		}
		return cty.ObjectVal(members)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// checkArguments refuses the config's values for a subject that fit neither release. One that only one has is for that one.
func (p *prober) checkArguments(key schema.Key, given config.Argument) error {
	var faults [][]misfitting
	for _, r := range []*release{p.old, p.new} {
		if entry := r.schema.Entries[key]; entry != nil {
			b, err := newBody(entry)
			if err != nil {
				return err
			}
			faults = append(faults, b.root.sow(p.Config, given))
		}
	}
	for _, fault := range slices.Concat(faults...) {
		isElsewhere := func(other misfitting) bool { return other.line == fault.line && other.path == fault.path }
		if !slices.ContainsFunc(faults, func(others []misfitting) bool { return !slices.ContainsFunc(others, isElsewhere) }) {
			return fmt.Errorf("%s:%d: in %s %s, %s", p.Config.Name(), fault.line, key.Kind.Noun(), key.Name, fault.cause)
		}
	}
	return nil
}

// checkSeeds refuses seeds that do not fit, and tells of those that may be for another provider, or another release.
func (p *prober) checkSeeds() (gaps []finding.Gap, err error) {
	var resources []string
	for _, key := range slices.Concat(p.old.schema.Keys(), p.new.schema.Keys()) {
		if key.Kind == schema.KindResource {
			resources = append(resources, key.Name)
		}
	}
	unused := func(kind schema.SubjectKind, given map[string]config.Argument, name string, valid []string) {
		gaps = append(gaps, finding.SeedUnused{
			File: p.Config.Name(), Line: given[name].Line, Provider: p.name(),
			Subject: schema.Key{Kind: kind, Name: name}, Nearest: text.Nearest(name, valid),
		})
	}
	settings, isAlone := p.Config.Probe, len(slices.DeleteFunc(slices.Clone(p.Config.Schemas), func(s config.Schema) bool { return s.Binary() == "" })) < 2
	for _, name := range slices.Sorted(maps.Keys(settings.Seeds)) {
		if slices.Contains(resources, name) {
			err = errors.Join(err, p.checkArguments(schema.Key{Kind: schema.KindResource, Name: name, Provider: p.name()}, settings.Seeds[name]))
		} else if isAlone {
			unused(schema.KindResource, settings.Seeds, name, resources)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Providers)) {
		if name == p.name() {
			err = errors.Join(err, p.checkArguments(p.new.provider, settings.Providers[name]))
		} else if isAlone {
			unused(schema.KindProvider, settings.Providers, name, []string{p.name()})
		}
	}
	return gaps, err
}

// checkSeedsAreValid ends the probe over a seed that neither release takes, which would spoil every sample.
func (t *trial) checkSeedsAreValid() {
	if t.old.root.seed == cty.NilVal {
		return
	}
	config := t.complete().sample(first)
	before, after := t.old.validate(config), t.new.validate(config)
	for _, complaint := range after.Errors {
		f := t.old.blamed(complaint)
		if f.isLeaf() && f.seed != cty.NilVal && slices.ContainsFunc(before.Errors, func(other tfplugin.Error) bool { return t.old.blamed(other) == f }) {
			cfg := t.old.release.config
			t.err = cmp.Or(t.err, fmt.Errorf("%s:%d: neither release takes this %s of %s: %s", cfg.Name(), cfg.Probe.Seeds[t.key.Name].Line, f.path, t.key.Name, complaint.Text))
		}
	}
}

// isSetForItsSeed reports whether a configuration could do without the field, but for its seed.
func (f *field) isSetForItsSeed() bool { return f.isAlwaysSet() && !f.required }

// absorb takes in a trial of the same resource without its optional seeds, which sees what happens where they are left out.
func (t *trial) absorb(unseeded *trial) {
	for _, f := range unseeded.findings {
		// Real values are the better judge of an upgrader.
		if f.Rule != finding.StateUpgradeFails || t.isLeft(finding.OfUpgrade, t.old.root) {
			t.add(f)
		}
	}
	for about, reasons := range unseeded.coverage {
		for path, reason := range reasons {
			if _, asked := t.coverage[about][path]; !asked || reason == "" {
				t.leave(about, reason, unseeded.old.byPath[path])
			}
		}
	}
	t.newFailure, t.err = cmp.Or(t.newFailure, unseeded.newFailure), cmp.Or(t.err, unseeded.err)
}
