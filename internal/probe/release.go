package probe

import (
	"context"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// release is one of the two binaries, with its schema and its running processes. All trials share it.
type release struct {
	schema *schema.Schema
	// providerKey is the key of the provider block in schema.
	providerKey schema.Key
	config      config.Config

	// mainPool takes the ordinary questions, whose answers are kept in cache.
	mainPool *tfplugin.Provider
	// recheckPool takes the questions that confirm a suspicion. It has other processes, in another home folder.
	recheckPool *tfplugin.Provider
	cache       *answerCache
}

// newRelease prepares to ask the binary that a schema came from. deadline is how long one answer may take.
func newRelease(loaded *schema.Schema, cfg config.Config, deadline time.Duration) *release {
	return &release{
		schema:      loaded,
		providerKey: loaded.ProviderBlock(),
		config:      cfg,
		mainPool:    &tfplugin.Provider{Binary: loaded.Dump.Binary, Deadline: deadline},
		recheckPool: &tfplugin.Provider{Binary: loaded.Dump.Binary, Deadline: deadline},
		cache:       loadAnswerCache(loaded.Dump.Answers),
	}
}

// close ends the release's processes. A later question starts a new one.
func (r *release) close() {
	r.mainPool.Close()
	r.recheckPool.Close()
}

// hasSettings reports whether the provider block takes any argument. One that cannot be decoded is assumed to.
func (r *release) hasSettings() bool {
	subject, err := r.schema.Entries[r.providerKey].Subject()
	return err != nil || len(subject.Part(schema.Body).Fields) > 0
}

// isConfigured reports whether the release's processes are given a provider block when they start.
func (r *release) isConfigured() bool { return r.mainPool.Config != nil }

// ask answers a question from the cache or else from the main pool. It caches an answer that would be the same next time.
func (r *release) ask(ctx context.Context, q tfplugin.Question) (tfplugin.Answer, error) {
	key := keyOf(r.mainPool.Config, q)
	if answer, isCached := r.cache.get(key); isCached {
		return answer, nil
	}

	answer, err := r.mainPool.Ask(ctx, q)
	if answer.Lasting {
		r.cache.put(key, answer)
	}
	return answer, err
}

// seeding says which of the config's seeds a resource gets.
type seeding int

const (
	// allSeeds applies every seed that fits.
	allSeeds seeding = iota
	// requiredSeedsOnly omits the seeds of the fields that a configuration can leave out.
	requiredSeedsOnly
)

// seededBody returns the fields of a subject in this release. Those of a resource have their seeds from the config.
func (r *release) seededBody(key schema.Key, seeds seeding) (*body, error) {
	b, err := newBody(r.schema.Entries[key])
	if err != nil {
		return nil, err
	}
	seed, isSeeded := r.config.Probe.Seeds[key.Name]
	if !isSeeded || !isResource(key) {
		return b, nil
	}

	_ = b.root.applySeed(r.config, seed) // checkSeeds reports the values that fit neither release.
	if seeds == requiredSeedsOnly {
		for _, f := range lists.Filter(b.fields, (*field).hasOptionalSeed) {
			f.seed = cty.NilVal
		}
	}
	return b, nil
}

// explainFailedPlan words a plan's failure for the report. oldOrNew is what the report calls this release.
func (r *release) explainFailedPlan(oldOrNew string, failure tfplugin.Answer) string {
	if failure.Crashed && !r.isConfigured() {
		return "the " + oldOrNew + " release crashes in a plan, perhaps for lack of a configuration"
	}
	return "the " + oldOrNew + " release does not plan it: " + failure.Said()
}
