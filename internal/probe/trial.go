package probe

import (
	"cmp"
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// trial is the probe of one subject that both releases have. One goroutine runs it.
type trial struct {
	ctx      context.Context
	key      schema.Key
	old, new side
	// within lists the old release's fields that are near enough to the top to be probed, and shared those of them that have a twin.
	within, shared []*field
	// plannable holds groups of fields that both releases plan together.
	plannable [][]*field
	// whyNoPlans is empty for a resource that both releases plan.
	whyNoPlans string

	// unnamed holds the names of the leaves whose errors do not tell that they are theirs.
	unnamed map[string]bool
	// repaired holds stored values that the new release took in place of those that it refused.
	repaired mending
	triedIDs bool
	// newFailure is what the new release said in the first plan that only the old one made.
	newFailure string

	coverage
	findings       []finding.Finding
	hangs          map[tfplugin.Call]tfplugin.Answer
	calls, crashes int
	// err is a fault that ends the whole probe.
	err error
}

// mostFields bounds a sample. A few resources nest the same blocks until they have tens of thousands.
const mostFields = 1500

func (p *prober) newTrial(ctx context.Context, key schema.Key, seeded bool) (*trial, error) {
	before, oldErr := p.old.body(key, seeded)
	after, newErr := p.new.body(key, seeded)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	t := &trial{ctx: ctx, key: key, unnamed: map[string]bool{}, repaired: mending{{}, {}}, coverage: coverage{}, hangs: map[tfplugin.Call]tfplugin.Answer{}}
	t.old, t.new = side{body: before, trial: t, release: p.old}, side{body: after, trial: t, release: p.new}
	pair(before, after)
	depths := make([]int, len(before.fields))
	for i, f := range before.fields {
		depths[i] = f.depth
	}
	slices.Sort(depths)
	isWithin := func(f *field) bool { return len(depths) <= mostFields || f.depth < max(depths[mostFields], 2) }
	t.within = where(before.fields, isWithin)
	t.shared = where(t.within, (*field).hasTwin)
	tooDeep := where(before.fields, (*field).hasTwin, (*field).isLeaf, func(f *field) bool { return !isWithin(f) })
	const reason = "it is nested too deep"
	t.leave(finding.OfValues, reason, tooDeep...)
	if key.Kind == schema.KindResource && !t.sourceSettlesPlans() {
		t.leave(finding.OfReplacement, reason, tooDeep...)
	}
	return t, nil
}

// run asks every question. noPlans, unless empty, says why the provider is not to be asked for plans.
func (t *trial) run(noPlans string) {
	t.probeValues()
	if t.key.Kind != schema.KindResource {
		return
	}
	if t.whyNoPlans = noPlans; noPlans == "" {
		t.findPlannable()
	}
	t.probeUpgrade()
	if t.canPlan() {
		t.probeReplay()
	} else {
		t.leave(finding.OfReplay, t.whyNoPlans, t.old.root)
	}
	if !t.sourceSettlesPlans() {
		t.probeDefaults()
		t.probeReplacement()
	}
}

func (t *trial) canPlan() bool { return t.key.Kind == schema.KindResource && t.whyNoPlans == "" }

// refusalToPlan is empty if both releases plan a selection, and otherwise says why not.
func (t *trial) refusalToPlan(s selection) string {
	config := s.sample(first)
	if plan := t.old.create(config); !plan.ok() {
		return t.old.release.explain("old", plan.Answer)
	}
	if plan := t.new.create(config); !plan.ok() {
		t.noteNewFailure(s, plan)
		return t.new.release.explain("new", plan.Answer)
	}
	return ""
}

// noteNewFailure keeps the failure of a plan that the old release made, unless the configuration itself has to change.
func (t *trial) noteNewFailure(s selection, failure outcome) {
	if t.newFailure == "" && len(where(s, t.canKeep)) == len(s) && t.bothTake(s.sample(first)) {
		t.newFailure = failure.Said()
	}
}

func (t *trial) findPlannable() {
	// Some providers say only in a plan which fields go together.
	for lessons, learnt := 0, true; lessons < mostLessons && learnt; lessons++ {
		config := t.old.least().sample(first)
		learnt = t.old.learnTies(t.old.create(config).Answer, config)
	}
	if t.whyNoPlans = t.refusalToPlan(t.old.least()); t.whyNoPlans != "" {
		return
	}
	for _, group := range partition(where(t.shared, (*field).isUsable)) {
		failed := t.inParts(group, func(part []*field) bool { return t.old.create(t.old.least(part...).sample(first)).ok() })
		t.plannable = append(t.plannable, where(group, func(f *field) bool {
			return !slices.ContainsFunc(failed, func(bad *field) bool { return bad.holds(f) })
		}))
	}
}

// canKeep reports whether a configuration can have a field, and stay as it is through the upgrade.
func (t *trial) canKeep(f *field) bool {
	for ; f != nil; f = f.parent {
		if !f.isUsable() && (f.nested || !f.required) || !f.hasTwin() || !fitsTwin(f) {
			return false
		}
	}
	return true
}

// fitsTwin reports whether a block that suits the old release needs nothing more or less under the new.
func fitsTwin(f *field) bool {
	return !slices.ContainsFunc(f.children, func(child *field) bool { return child.settable && child.required && !child.hasTwin() }) &&
		!slices.ContainsFunc(f.twin.children, func(child *field) bool {
			return child.settable && child.required && (!child.hasTwin() || !child.twin.required)
		})
}

func (t *trial) bothTake(config sample) bool {
	return len(t.old.validate(config).Errors) == 0 && len(t.new.validate(config).Errors) == 0
}
