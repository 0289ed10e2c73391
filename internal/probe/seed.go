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

// This file puts the config's real values into a subject's fields, and tells the user of those that are wrong.
// The arguments of the provider block are treated as seeds too.

// seedMismatch is a value in the config that does not fit a release's schema.
type seedMismatch struct {
	// line is where the config has the value.
	line    int
	path    string
	problem string
}

// applySeed stores a value from the config file as the field's seed: the real value that samples use in place of
// invented ones. For a block, it does so for the fields inside. It skips the values that do not fit the schema, and
// returns them.
func (f *field) applySeed(cfg config.Config, given config.Argument) []seedMismatch {
	if f.hasInnerFields() {
		return f.applyBlockSeed(cfg, given)
	}

	seed, err := convert.Convert(untypedValue(cfg, given), f.valueType)
	if err != nil {
		problem := fmt.Sprintf("%s takes a %s", f.path, phrase.TypeName(f.Type))
		return []seedMismatch{{line: given.Line, path: f.path, problem: problem}}
	}
	f.seed = seed
	return nil
}

// applyBlockSeed is applySeed for a nested field. Its seed is a mapping, or a list of just one.
func (f *field) applyBlockSeed(cfg config.Config, given config.Argument) []seedMismatch {
	if len(given.Items) == 1 {
		given = given.Items[0]
	}
	if given.Text != nil || given.Items != nil {
		return []seedMismatch{{line: given.Line, path: f.path, problem: `this takes one block of "key: value" pairs`}}
	}
	f.seed = cty.EmptyObjectVal

	var mismatches []seedMismatch
	childNames := lists.Map(f.children, func(child *field) string { return child.Name })
	for _, name := range slices.Sorted(maps.Keys(given.Members)) {
		member := given.Members[name]
		at := slices.Index(childNames, name)
		if at < 0 {
			problem := fmt.Sprintf("there is no argument %q%s", name, text.Suggest(name, childNames))
			mismatches = append(mismatches, seedMismatch{line: member.Line, path: f.path + "." + name, problem: problem})
			continue
		}
		mismatches = append(mismatches, f.children[at].applySeed(cfg, member)...)
	}
	return mismatches
}

// untypedValue turns a value of the config into strings, tuples and objects, which can be converted to a field's type.
// It expands ${path.root} in each text.
func untypedValue(cfg config.Config, given config.Argument) cty.Value {
	switch {
	case given.Text != nil:
		return cty.StringVal(cfg.Expand(*given.Text))
	case given.Items != nil:
		return cty.TupleVal(lists.Map(given.Items, func(item config.Argument) cty.Value { return untypedValue(cfg, item) }))
	case given.Members != nil:
		members := map[string]cty.Value{}
		for name, member := range given.Members {
			members[name] = untypedValue(cfg, member)
		}
		return cty.ObjectVal(members)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// checkSeeds checks the real values that the config file gives for resources (their seeds) and for provider blocks
// against both schemas. A value that fits neither is an error. A resource or provider name that is unknown here is only
// a gap, since it may be for another release. It is not even that if the config has other providers, since it may be
// for one of those.
func (p *prober) checkSeeds() ([]finding.Gap, error) {
	resourceKeys := lists.Filter(slices.Concat(p.old.schema.Keys(), p.new.schema.Keys()), isResource)
	resources := lists.Map(resourceKeys, func(key schema.Key) string { return key.Name })
	providerCount := lists.Count(p.Config.Schemas, func(entry config.Schema) bool { return entry.Binary() != "" })
	isOnlyProvider := providerCount < 2

	var gaps []finding.Gap
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(p.Config.Probe.Seeds)) {
		seed := p.Config.Probe.Seeds[name]
		switch {
		case slices.Contains(resources, name):
			key := schema.Key{Kind: schema.KindResource, Name: name, Provider: p.providerName()}
			errs = append(errs, p.checkSeedFits(key, seed))
		case isOnlyProvider:
			gaps = append(gaps, p.unusedSeed(schema.KindResource, name, seed, resources))
		}
	}

	for _, name := range slices.Sorted(maps.Keys(p.Config.Probe.Providers)) {
		arguments := p.Config.Probe.Providers[name]
		switch {
		case name == p.providerName():
			errs = append(errs, p.checkSeedFits(p.new.providerKey, arguments))
		case isOnlyProvider:
			gaps = append(gaps, p.unusedSeed(schema.KindProvider, name, arguments, []string{p.providerName()}))
		}
	}
	return gaps, errors.Join(errs...)
}

// unusedSeed returns the gap that tells the user of values in the config file for a resource or a provider that neither
// release has. The name may be mistyped, so it suggests the nearest of validNames.
func (p *prober) unusedSeed(kind schema.SubjectKind, name string, given config.Argument, validNames []string) finding.Gap {
	return finding.SeedUnused{
		File:     p.Config.Name(),
		Line:     given.Line,
		Provider: p.providerName(),
		Subject:  schema.Key{Kind: kind, Name: name},
		Nearest:  text.Nearest(name, validNames),
	}
}

// checkSeedFits returns an error for the first of the config's values for a subject that fits neither release.
// A value that fits only one is meant for that one.
func (p *prober) checkSeedFits(key schema.Key, given config.Argument) error {
	var mismatchesByRelease [][]seedMismatch
	for _, r := range []*release{p.old, p.new} {
		entry := r.schema.Entries[key]
		if entry == nil {
			continue
		}
		b, err := newBody(entry)
		if err != nil {
			return err
		}
		mismatchesByRelease = append(mismatchesByRelease, b.root.applySeed(p.Config, given))
	}

	for _, mismatch := range slices.Concat(mismatchesByRelease...) {
		if lists.All(mismatchesByRelease, mismatch.isAmong) {
			return fmt.Errorf("%s:%d: in %s %s, %s", p.Config.Name(), mismatch.line, key.Kind.Noun(), key.Name, mismatch.problem)
		}
	}
	return nil
}

// isAmong reports whether one of some mismatches is about the same value of the config, whatever its problem is.
func (m seedMismatch) isAmong(others []seedMismatch) bool {
	return slices.ContainsFunc(others, func(other seedMismatch) bool { return other.line == m.line && other.path == m.path })
}

// checkSeedsAreValid ends the probe over a seed that the validators of both releases refuse, which would spoil every sample.
func (t *trial) checkSeedsAreValid() {
	if !t.old.root.hasSeed() {
		return
	}
	config := t.smallestValidSelection().withValues(firstValidValue)
	oldAnswer := t.old.validate(config)
	newAnswer := t.new.validate(config)

	refusedByOld := lists.Map(oldAnswer.Errors, t.old.blamedField)
	for _, diagnostic := range newAnswer.Errors {
		f := t.old.blamedField(diagnostic)
		if f.isLeaf() && f.hasSeed() && slices.Contains(refusedByOld, f) {
			t.fail(t.invalidSeedError(f, diagnostic))
			return
		}
	}
}

// invalidSeedError words the error for a value in the config file (a seed) that the validators of both releases refuse.
// It has the line of the resource's entry there, and the new release's reason.
func (t *trial) invalidSeedError(f *field, diagnostic tfplugin.Error) error {
	cfg := t.old.release.config
	line := cfg.Probe.Seeds[t.key.Name].Line
	return fmt.Errorf("%s:%d: neither release takes this %s of %s: %s", cfg.Name(), line, f.path, t.key.Name, diagnostic.Text)
}

// mergeUnseeded adds the results of a trial of the same resource without its optional seeds, which has seen what happens
// where those fields are left out. Whatever either trial has determined counts as determined.
func (t *trial) mergeUnseeded(unseeded *trial) {
	// Real values are the better judge of an upgrader, so a failure without them counts only if they decided nothing.
	isUpgradeDetermined := !t.isUndetermined(finding.OfUpgrade, t.old.root)
	for _, f := range unseeded.findings {
		if f.Rule == finding.StateUpgradeFails && isUpgradeDetermined {
			continue
		}
		t.addFinding(f)
	}

	for topic, reasons := range unseeded.coverage {
		for path, reason := range reasons {
			_, wasAsked := t.coverage[topic][path]
			if !wasAsked || reason == "" {
				t.setCoverage(topic, path, reason)
			}
		}
	}

	t.newPlanError = cmp.Or(t.newPlanError, unseeded.newPlanError)
	t.err = cmp.Or(t.err, unseeded.err)
}
