// Package probe asks two builds of a Terraform provider for what their schemas do not show: whether state still
// upgrades, what is replaced, what the defaults are and which values are refused.
//
// All that it sends is invented, so it works in two steps. Large samples find suspects cheaply. Each suspect is
// then tried alone, in a valid configuration, in other processes and with other values, and what does not hold
// there is left undetermined.
package probe

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Options are a probe's settings.
type Options struct {
	Config config.Config
	// Log, unless nil, is told of the progress.
	Log io.Writer
	// Only, unless nil, picks the subjects to be probed.
	Only func(schema.Key) bool

	// Tests set these: how long an answer may take, and why a provider cannot be kept from the network.
	deadline    time.Duration
	noIsolation error
}

const defaultDeadline = 10 * time.Second

// prober is one probe of two releases.
type prober struct {
	Options
	old, new *release
}

func (o Options) newProber(before, after *schema.Schema) *prober {
	deadline := cmp.Or(o.deadline, defaultDeadline)
	return &prober{o, newRelease(before, o.Config, deadline), newRelease(after, o.Config, deadline)}
}

func (p *prober) close() {
	p.old.close()
	p.new.close()
}

func (p *prober) name() string { return p.new.provider.Name }

// subjects lists what both releases have and can be asked about.
func (p *prober) subjects() []schema.Key {
	return slices.DeleteFunc(p.old.schema.Keys(), func(key schema.Key) bool {
		_, canAsk := validations[key.Kind]
		return !canAsk || p.new.schema.Entries[key] == nil || p.Only != nil && !p.Only(key)
	})
}

func (p *prober) run(ctx context.Context) (result finding.Result, err error) {
	if result.Gaps, err = p.checkSeeds(); err != nil {
		return result, err
	}
	noIsolation := cmp.Or(p.noIsolation, process.Isolation())
	if noIsolation != nil {
		result.Gaps = append(result.Gaps, finding.NotIsolated{Why: noIsolation})
	} else if err := p.configure(ctx); err != nil {
		return result, err
	}
	subjects := p.subjects()
	shown := newProgress(p.Log, p.name(), p.size(subjects...))
	defer shown.clear()
	noPlans, err := p.tryPlans(ctx, subjects)
	if err != nil {
		return result, err
	}
	findings, tallies := make([][]finding.Finding, len(subjects)), make([]tally, len(subjects))
	err = p.each(ctx, subjects, func(i int, t *trial) {
		if t.run(noPlans); slices.ContainsFunc(t.old.fields, (*field).isSetForItsSeed) {
			unseeded, _ := p.newTrial(t.ctx, t.key, false) // It has been decoded once.
			unseeded.run(noPlans)
			t.absorb(unseeded)
		}
		findings[i], tallies[i] = t.findings, t.tally()
		shown.add(p.size(t.key))
	})
	if err != nil {
		return result, err
	}
	p.old.answers.write()
	p.new.answers.write()
	var sum tally
	for _, one := range tallies {
		sum.add(one)
	}
	result.Findings = slices.Concat(findings...)
	result.Add(p.account(sum, noIsolation == nil))
	return result, nil
}

// size is a measure of the work that subjects take.
func (p *prober) size(subjects ...schema.Key) (bytes int) {
	for _, key := range subjects {
		bytes += len(p.old.schema.Entries[key].Value.Raw)
	}
	return bytes
}

// each runs a trial of each subject, on all cores.
func (p *prober) each(ctx context.Context, subjects []schema.Key, run func(int, *trial)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	// The largest go first, or one of them would be left running alone at the end.
	order := make([]int, len(subjects))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return p.size(subjects[b]) - p.size(subjects[a]) })
	for _, i := range order {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			t, err := p.newTrial(ctx, subjects[i], true)
			if err != nil {
				return err
			}
			run(i, t)
			return t.err
		})
	}
	return group.Wait()
}

// tryPlans says why a large provider is not to be asked for plans: nearly all crash or hang, and each costs a new process.
func (p *prober) tryPlans(ctx context.Context, subjects []schema.Key) (noPlans string, err error) {
	const tried, hopeless, large = 16, 14, 100
	resources := slices.DeleteFunc(slices.Clone(subjects), func(key schema.Key) bool { return key.Kind != schema.KindResource })
	if len(resources) < large {
		return "", nil
	}
	spread, failed := make([]schema.Key, tried), make([]bool, tried)
	for i := range spread {
		spread[i] = resources[i*len(resources)/tried]
	}
	err = p.each(ctx, spread, func(i int, t *trial) {
		t.refusalToPlan(t.old.least())
		failed[i] = t.crashes+len(t.hangs) > 0
	})
	if len(slices.DeleteFunc(failed, func(did bool) bool { return !did })) < hopeless {
		return "", err
	}
	return "nearly all of this provider's plans crash or hang here", err
}
