package probe

import (
	"cmp"
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Pair asks two releases about a user's own state and configuration. No answer is kept on disk.
type Pair struct{ prober *prober }

// Open readies both releases as a probe does. They have to be built providers.
func (o Options) Open(ctx context.Context, before, after *schema.Schema) (Pair, error) {
	p := Pair{o.newProber(before, after)}
	if canIsolate := process.Isolation() == nil; canIsolate {
		if err := p.prober.configure(ctx); err != nil {
			p.Close()
			return Pair{}, err
		}
	}
	return p, nil
}

// Close ends the providers' processes.
func (p Pair) Close() { p.prober.close() }

// Upgraded is what became of a state. It holds none of the provider's words, which may quote the state.
type Upgraded struct {
	// Fails and Crashes are of the new release.
	Fails, Crashes bool
	// Doubt, unless empty, says why the failure may not be the new release's fault.
	Doubt string
}

// Upgrade hands a resource's stored attributes to the new release.
func (p Pair) Upgrade(ctx context.Context, key schema.Key, version uint64, state []byte) (Upgraded, error) {
	t, err := p.prober.newTrial(ctx, key, false)
	if err != nil {
		return Upgraded{}, err
	}
	outcome := t.new.again().upgradeJSON(state, version)
	upgraded := Upgraded{Fails: !outcome.ok(), Crashes: outcome.Crashed}
	switch {
	case outcome.ok():
	case outcome.Hung, aboutNetwork.MatchString(outcome.Said()):
		upgraded.Doubt = "the upgrader hangs, or needs the network"
	case t.new.release.mayLackSetUp(outcome.Said()):
		upgraded.Doubt = "the upgrader may need a configured provider"
	case !t.old.again().upgradeJSON(state, version).ok():
		upgraded.Doubt = "the old release refuses this state too"
	}
	return upgraded, t.err
}

// NewlyRefused lists what only the new release has against a configuration, which valueOf builds for each release's type.
func (p Pair) NewlyRefused(ctx context.Context, key schema.Key, valueOf func(*schema.Type) cty.Value) ([]tfplugin.Error, error) {
	t, err := p.prober.newTrial(ctx, key, false)
	if err != nil {
		return nil, err
	}
	validate := func(s side) []tfplugin.Error {
		return s.again().ask(tfplugin.Question{Call: validations[key.Kind], Config: s.encode(valueOf(s.root.Type))}).Errors
	}
	before, after := validate(t.old), validate(t.new)
	return slices.DeleteFunc(after, func(fault tfplugin.Error) bool {
		return slices.ContainsFunc(before, func(known tfplugin.Error) bool { return known == fault || known.Path == fault.Path && known.Path != "" })
	}), cmp.Or(t.err, ctx.Err())
}

// CanValidate reports whether providers check the configurations of a kind of subject.
func CanValidate(kind schema.SubjectKind) bool {
	_, can := validations[kind]
	return can
}
