package probe

import (
	"context"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// release is one of the two binaries.
type release struct {
	schema *schema.Schema
	// provider is the key of its provider block.
	provider schema.Key
	config   config.Config
	// usual takes the questions whose answers are kept, and other gives second opinions.
	usual, other *tfplugin.Provider
	answers      *answers
}

func newRelease(loaded *schema.Schema, cfg config.Config, deadline time.Duration) *release {
	r := &release{
		schema: loaded, provider: loaded.ProviderBlock(), config: cfg, answers: readAnswers(loaded.Dump.Answers),
		usual: &tfplugin.Provider{Binary: loaded.Dump.Binary, Deadline: deadline}, other: &tfplugin.Provider{Binary: loaded.Dump.Binary, Deadline: deadline},
	}
	return r
}

func (r *release) close() {
	r.usual.Close()
	r.other.Close()
}

// hasSettings reports whether the provider block takes any argument.
func (r *release) hasSettings() bool {
	subject, err := r.schema.Entries[r.provider].Subject()
	return err != nil || len(subject.Part(schema.Body).Fields) > 0
}

func (r *release) isConfigured() bool { return r.usual.Config != nil }

func (r *release) ask(ctx context.Context, q tfplugin.Question, afresh bool) (tfplugin.Answer, error) {
	if afresh {
		return r.other.Ask(ctx, q)
	}
	key := keyOf(r.usual.Config, q)
	if answer, known := r.answers.get(key); known {
		return answer, nil
	}
	answer, err := r.usual.Ask(ctx, q)
	if answer.Lasting {
		r.answers.put(key, answer)
	}
	return answer, err
}

// body is a subject's fields, with the config's seeds. Unless seeded, it lacks those that a configuration can leave out.
func (r *release) body(key schema.Key, seeded bool) (*body, error) {
	b, err := newBody(r.schema.Entries[key])
	if seed, given := r.config.Probe.Seeds[key.Name]; err == nil && given && key.Kind == schema.KindResource {
		_ = b.root.sow(r.config, seed) // checkSeeds has seen to what neither release takes.
		if !seeded {
			for _, f := range where(b.fields, (*field).isSetForItsSeed) {
				f.seed = cty.NilVal
			}
		}
	}
	return b, err
}

// explain words a plan that failed.
func (r *release) explain(which string, failure tfplugin.Answer) string {
	if failure.Crashed && !r.isConfigured() {
		return "the " + which + " release crashes in a plan, perhaps for lack of a configuration"
	}
	return "the " + which + " release does not plan it: " + failure.Said()
}
