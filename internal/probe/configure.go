package probe

import (
	"context"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/config"
)

// configure gives both releases the config's provider block. Without one, only a provider that has no settings is
// configured: any other could go looking for credentials.
func (p *prober) configure(ctx context.Context) error {
	arguments, isGiven := p.Config.Probe.Providers[p.providerName()]
	for _, r := range []*release{p.old, p.new} {
		if !isGiven && r.hasSettings() {
			continue
		}
		block, err := r.encodeProviderBlock(arguments)
		if err != nil {
			return err
		}

		err = r.configure(ctx, block)
		isRefused := errors.Is(err, tfplugin.ErrNotConfigured)
		if isRefused && isGiven {
			return fmt.Errorf("%s:%d: %w", p.Config.Name(), arguments.Line, err)
		}
		// A provider that refuses a block which the user did not ask for just stays unconfigured.
		if err != nil && !isRefused {
			return err
		}
	}
	return nil
}

// encodeProviderBlock returns a provider block in MessagePack, with the config's arguments and no invented ones.
func (r *release) encodeProviderBlock(arguments config.Argument) ([]byte, error) {
	b, err := newBody(r.schema.Entries[r.providerKey])
	if err != nil {
		return nil, err
	}

	_ = b.root.applySeed(r.config, arguments) // checkSeeds reports the values that fit neither release.
	return msgpack.Marshal(b.root.buildValue(nil, seedOrNull), b.root.valueType)
}

// seedOrNull returns the value that the config file gives an attribute (its seed), or else null. It fills the provider
// block, in which nothing may be invented.
func seedOrNull(f *field) cty.Value {
	if f.hasSeed() {
		return f.seed
	}
	return cty.NullVal(f.valueType)
}

// configure has a provider block validated and, if it passes, given to every process from then on.
// If the provider refuses it, the error is tfplugin.ErrNotConfigured and the release stays unconfigured.
func (r *release) configure(ctx context.Context, block []byte) error {
	validation := tfplugin.Question{Call: tfplugin.ValidateProvider, Config: block}
	answer, err := r.ask(ctx, validation)
	if err != nil {
		return err
	}
	if len(answer.Errors) > 0 {
		return fmt.Errorf("%w: %s", tfplugin.ErrNotConfigured, answer.Said())
	}

	// A process is configured when it starts, so those that are running have to go.
	r.close()
	r.setProviderBlock(block)

	// Any question shows whether a new process takes the block.
	_, err = r.ask(ctx, validation)
	if err != nil {
		r.setProviderBlock(nil)
	}
	return err
}

// setProviderBlock sets the configuration of the processes that start from now on. With nil they get none.
func (r *release) setProviderBlock(block []byte) {
	r.mainPool.Config = block
	r.recheckPool.Config = block
}
