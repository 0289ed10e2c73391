package probe

import (
	"context"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
)

// configure gives both releases the config's provider block. Without one, only a provider that has no settings is
// configured: any other could go looking for credentials.
func (p *prober) configure(ctx context.Context) error {
	given, isGiven := p.Config.Probe.Providers[p.name()]
	for _, r := range []*release{p.old, p.new} {
		if !isGiven && r.hasSettings() {
			continue
		}
		b, err := newBody(r.schema.Entries[r.provider])
		if err != nil {
			return err
		}
		_ = b.root.sow(p.Config, given) // checkSeeds has seen to what neither release takes.
		block, err := msgpack.Marshal(b.root.valueFrom(nil, seedOrNull), b.root.valueType)
		if err != nil {
			return err
		}
		if err := r.configure(ctx, block); errors.Is(err, tfplugin.ErrNotConfigured) && isGiven {
			return fmt.Errorf("%s:%d: %w", p.Config.Name(), given.Line, err)
		} else if err != nil && !errors.Is(err, tfplugin.ErrNotConfigured) {
			return err
		}
	}
	return nil
}

// configure has a block validated and, if it passes, given to every process from then on.
func (r *release) configure(ctx context.Context, block []byte) error {
	validation := tfplugin.Question{Call: tfplugin.ValidateProvider, Config: block}
	if answer, err := r.ask(ctx, validation, false); err != nil {
		return err
	} else if len(answer.Errors) > 0 {
		return fmt.Errorf("%w: %s", tfplugin.ErrNotConfigured, answer.Said())
	}
	r.close()
	r.usual.Config, r.other.Config = block, block
	// Any question shows whether a process takes it.
	_, err := r.ask(ctx, validation, false)
	if err != nil {
		r.usual.Config, r.other.Config = nil, nil
	}
	return err
}

func seedOrNull(f *field) cty.Value {
	if f.seed == cty.NilVal {
		return cty.NullVal(f.valueType)
	}
	return f.seed
}
