// Package probe asks two builds of a Terraform provider for what their schemas do not show: whether state still
// upgrades, what is replaced, what the defaults are and which values are refused.
//
// All that it sends is invented, so it works in two steps. Large samples find suspects cheaply. Each suspect is
// then tried alone, in a valid configuration, in other processes and with other values, and what does not hold
// there is left undetermined.
//
// A few terms recur:
//
//   - A subject is a resource, a data source, an ephemeral resource or the provider block.
//   - A trial is the probe of one subject. It has two sides, which are that subject in the old and the new release.
//   - A field is an attribute or a block. A leaf is a field that has no fields inside it.
//   - A selection says which fields to set, and a sample gives them values. A sample is a configuration or a state.
//   - A seed is a real value from the config, for a field whose value cannot be invented.
//   - A replay simulates a user's upgrade: an object that the old release created is planned under the new one.
//
// To follow a probe, start at prober.run and go on to trial.run.
package probe

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Options are a probe's settings.
type Options struct {
	// Config has the seeds, the provider blocks and the renames that the user has stated.
	Config config.Config
	// Log, unless nil, is told of the progress.
	Log io.Writer
	// Only, unless nil, picks the subjects to be probed.
	Only func(schema.Key) bool

	// deadline is set by tests, in place of defaultDeadline.
	deadline time.Duration
	// noIsolation is set by tests, to pretend that a provider cannot be kept from the network for this reason.
	noIsolation error
}

// defaultDeadline is how long a provider may take for one answer.
const defaultDeadline = 10 * time.Second

// prober is one probe of two releases.
type prober struct {
	Options
	old, new *release
}

// newProber prepares a probe of two built providers. It starts no process yet. The caller has to close it.
func (o Options) newProber(before, after *schema.Schema) *prober {
	deadline := cmp.Or(o.deadline, defaultDeadline)
	return &prober{
		Options: o,
		old:     newRelease(before, o.Config, deadline),
		new:     newRelease(after, o.Config, deadline),
	}
}

// close ends the processes of both releases.
func (p *prober) close() {
	p.old.close()
	p.new.close()
}

// providerName returns the provider's short name, such as "helm".
func (p *prober) providerName() string { return p.new.providerKey.Name }

// subjects lists the subjects to be probed: those that both releases have and can be asked about.
func (p *prober) subjects() []schema.Key {
	return lists.Filter(p.old.schema.Keys(), func(key schema.Key) bool {
		if !CanValidate(key.Kind) || p.new.schema.Entries[key] == nil {
			return false
		}
		return p.Only == nil || p.Only(key)
	})
}

// isResource reports whether a subject is a managed resource, the only kind that has plans and state.
func isResource(key schema.Key) bool { return key.Kind == schema.KindResource }

// run is the whole probe. It checks the config's seeds, configures the providers where that is safe,
// and runs a trial of each subject. The result has the findings, and says how much was determined.
func (p *prober) run(ctx context.Context) (finding.Result, error) {
	gaps, err := p.checkSeeds()
	result := finding.Result{Gaps: gaps}
	if err != nil {
		return result, err
	}

	// A configured provider may call its service, so it is configured only if it can be kept from the network.
	noIsolation := cmp.Or(p.noIsolation, process.Isolation())
	if noIsolation != nil {
		result.Gaps = append(result.Gaps, finding.NotIsolated{Why: noIsolation})
	} else if err := p.configure(ctx); err != nil {
		return result, err
	}

	findings, total, err := p.probeSubjects(ctx, p.subjects())
	if err != nil {
		return result, err
	}
	p.old.cache.save()
	p.new.cache.save()

	result.Findings = findings
	result.Add(p.describeCoverage(total, noIsolation == nil))
	return result, nil
}

// probeSubjects probes the subjects in parallel, and shows the progress. It returns their findings in the order of the
// subjects, and the counts of what could and could not be determined, for the report.
func (p *prober) probeSubjects(ctx context.Context, subjects []schema.Key) ([]finding.Finding, tally, error) {
	display := newMeter(ctx, p.Log, p.providerName(), p.workSize(subjects...))
	defer display.step.End()

	whyNoPlans, err := p.whySkipAllPlans(ctx, subjects)
	if err != nil {
		return nil, tally{}, err
	}

	findings := make([][]finding.Finding, len(subjects))
	tallies := make([]tally, len(subjects))
	err = p.forEachTrial(ctx, subjects, func(i int, t *trial) {
		p.runWithAndWithoutSeeds(t, whyNoPlans)
		findings[i] = t.findings
		tallies[i] = t.tally()
		display.add(p.workSize(t.key))
	})
	if err != nil {
		return nil, tally{}, err
	}

	var total tally
	for _, one := range tallies {
		total.add(one)
	}
	return slices.Concat(findings...), total, nil
}

// runWithAndWithoutSeeds probes one subject with the real values that the config file gives its fields (their seeds). A
// seed for an optional field hides what happens where that field is left out, such as its default. So if there is one,
// the subject is probed again without such seeds, and those results are merged into t. whyNoPlans, unless empty, says
// why the provider is not to be asked for plans.
func (p *prober) runWithAndWithoutSeeds(t *trial, whyNoPlans string) {
	t.run(whyNoPlans)
	if !slices.ContainsFunc(t.old.fields, (*field).hasOptionalSeed) {
		return
	}

	unseeded, _ := p.newTrial(t.ctx, t.key, requiredSeedsOnly) // The subject has been decoded once without an error.
	unseeded.run(whyNoPlans)
	t.mergeUnseeded(unseeded)
}

// workSize estimates how much work some subjects take, as the size of their old schemas in bytes.
func (p *prober) workSize(subjects ...schema.Key) int {
	bytes := 0
	for _, key := range subjects {
		bytes += len(p.old.schema.Entries[key].Value.Raw)
	}
	return bytes
}

// forEachTrial makes a trial of each subject and hands it to run, with the subject's index. It uses all cores,
// and stops at the first trial that ends with an error.
func (p *prober) forEachTrial(ctx context.Context, subjects []schema.Key, run func(int, *trial)) error {
	// The largest go first, or one of them would be left running alone at the end.
	order := make([]int, len(subjects))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return p.workSize(subjects[b]) - p.workSize(subjects[a]) })

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, i := range order {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			t, err := p.newTrial(ctx, subjects[i], allSeeds)
			if err != nil {
				return err
			}
			run(i, t)
			return t.err
		})
	}
	return group.Wait()
}

// whySkipAllPlans plans a few resources of a large provider, to see whether planning the others is worth the time.
// It is not if nearly all crash or hang, since each of those costs a new process. It returns "" if plans are to be made.
func (p *prober) whySkipAllPlans(ctx context.Context, subjects []schema.Key) (string, error) {
	const (
		largeProvider    = 100 // This many resources make a provider large.
		resourcesToTry   = 16
		hopelessFailures = 14
	)
	resources := lists.Filter(subjects, isResource)
	if len(resources) < largeProvider {
		return "", nil
	}

	evenlySpread := make([]schema.Key, resourcesToTry)
	for i := range evenlySpread {
		evenlySpread[i] = resources[i*len(resources)/resourcesToTry]
	}

	hasFailed := make([]bool, resourcesToTry)
	err := p.forEachTrial(ctx, evenlySpread, func(i int, t *trial) {
		t.tryToPlan(t.old.minimalSelection())
		hasFailed[i] = t.crashes > 0 || len(t.hangs) > 0
	})

	failures := lists.Count(hasFailed, func(failed bool) bool { return failed })
	if failures < hopelessFailures {
		return "", err
	}
	return "nearly all of this provider's plans crash or hang here", err
}
