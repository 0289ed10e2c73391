package probe

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// trial is the probe of one subject that both releases have. One goroutine runs it.
type trial struct {
	ctx      context.Context
	key      schema.Key
	old, new side

	// probedFields lists the old release's fields, except those that are nested too deep to be probed.
	probedFields []*field
	// sharedFields lists those of probedFields that have a counterpart in the new release.
	sharedFields []*field
	// plannableGroups has groups of shared fields that the old release is known to plan together.
	plannableGroups [][]*field
	// whyNoPlans says why a resource cannot be planned. It is empty for one that both releases plan.
	whyNoPlans string

	// namesWithVagueErrors has the names of the leaves whose errors do not say which field they are about.
	namesWithVagueErrors map[string]bool
	// stateOverrides has stored values that the new release accepted, in place of the invented ones that it refused.
	stateOverrides overrides
	// hasTriedOtherIDs says that repairIDForPlan has had its one turn.
	hasTriedOtherIDs bool
	// newPlanError is the new release's error in the first plan that only the old release could make.
	newPlanError string

	coverage
	findings []finding.Finding
	// hangs has the answer for each kind of call that has hung, which is then not made again.
	hangs map[tfplugin.Call]tfplugin.Answer
	// calls counts the questions to both releases, cached or not, and crashes those that ended a process.
	calls, crashes int
	// err is a fault that ends the whole probe.
	err error
}

// newTrial prepares the probe of a subject that both releases have. It asks the providers nothing yet.
func (p *prober) newTrial(ctx context.Context, key schema.Key, seeds seeding) (*trial, error) {
	before, err := p.old.seededBody(key, seeds)
	if err != nil {
		return nil, err
	}
	after, err := p.new.seededBody(key, seeds)
	if err != nil {
		return nil, err
	}
	linkCounterparts(before, after)

	t := &trial{
		ctx:                  ctx,
		key:                  key,
		namesWithVagueErrors: map[string]bool{},
		stateOverrides:       newOverrides(),
		coverage:             coverage{},
		hangs:                map[tfplugin.Call]tfplugin.Answer{},
	}
	t.old = side{body: before, trial: t, release: p.old}
	t.new = side{body: after, trial: t, release: p.new}
	t.chooseFields()
	return t, nil
}

// chooseFields decides which of the subject's fields are probed: all but those that are nested too deep in a very large
// schema. The attributes that it leaves out become gaps, on their values and, unless the Go source settles that, on
// whether they force replacement.
func (t *trial) chooseFields() {
	maxDepth := maxProbedDepth(t.old.fields)
	t.probedFields = lists.Filter(t.old.fields, func(f *field) bool { return f.depth <= maxDepth })
	t.sharedFields = lists.Filter(t.probedFields, (*field).hasCounterpart)

	const reason = "it is nested too deep"
	tooDeep := lists.Filter(t.old.fields, func(f *field) bool { return f.depth > maxDepth && f.isLeaf() && f.hasCounterpart() })
	t.markUndetermined(finding.OfValues, reason, tooDeep...)
	if isResource(t.key) && !t.sourceSettlesPlans() {
		t.markUndetermined(finding.OfReplacement, reason, tooDeep...)
	}
}

// maxFields bounds the size of a sample. A few resources nest the same blocks until they have tens of thousands of fields.
const maxFields = 1500

// maxProbedDepth returns how many levels of nesting can be probed before a sample has more than maxFields fields. That
// is at least the top level, and math.MaxInt if all the fields fit.
func maxProbedDepth(fields []*field) int {
	if len(fields) <= maxFields {
		return math.MaxInt
	}

	depths := lists.Map(fields, func(f *field) int { return f.depth })
	slices.Sort(depths)
	firstDepthTooLarge := depths[maxFields]
	return max(firstDepthTooLarge-1, 1)
}

// run asks every question about the subject. Values come first, since the other steps need valid ones.
// whyNoPlans, unless empty, says why the provider is not to be asked for plans at all.
func (t *trial) run(whyNoPlans string) {
	t.probeValues()
	if !isResource(t.key) {
		return
	}

	t.whyNoPlans = whyNoPlans
	if t.canPlan() {
		t.findPlannableGroups()
	}

	t.probeUpgrade()
	if t.canPlan() {
		t.probeReplay()
	} else {
		t.markUndetermined(finding.OfReplay, t.whyNoPlans, t.old.root)
	}

	if !t.sourceSettlesPlans() {
		t.probeDefaults()
		t.probeReplacement()
	}
}

// fail records a fault that ends the whole probe. The first one is kept.
func (t *trial) fail(err error) { t.err = cmp.Or(t.err, err) }

// bothAccept reports whether both releases validate a configuration without an error.
func (t *trial) bothAccept(config sample) bool { return t.old.accepts(config) && t.new.accepts(config) }

// canPlan reports whether the subject is a resource, and nothing is known that keeps it from being planned.
func (t *trial) canPlan() bool { return isResource(t.key) && t.whyNoPlans == "" }

// findPlannableGroups checks that both releases plan the resource's smallest configuration, and sets whyNoPlans if not.
// It then splits the fields into large groups that the old release plans together, and drops any field that makes a
// plan fail. Later steps can thus test a whole group with one plan.
func (t *trial) findPlannableGroups() {
	// Some providers say only in a plan which fields conflict or need each other. That is recorded on the fields, so
	// each round's configuration obeys it, until a plan's errors teach nothing new.
	for range maxCorrections {
		config := t.old.minimalSelection().withValues(firstValidValue)
		plan := t.old.planCreate(config)
		hasLearnt := t.old.learnConflictsAndNeeds(plan.Answer, config)
		if !hasLearnt {
			break
		}
	}

	t.whyNoPlans = t.tryToPlan(t.old.minimalSelection())
	if !t.canPlan() {
		return
	}

	oldReleasePlans := func(fields []*field) bool {
		config := t.old.minimalSelection(fields...).withValues(firstValidValue)
		return t.old.planCreate(config).ok()
	}
	for _, group := range splitByConflicts(lists.Filter(t.sharedFields, (*field).isSettableInBoth)) {
		failed := t.tryTogetherThenInHalves(group, oldReleasePlans)
		plannable := lists.Reject(group, func(f *field) bool {
			return slices.ContainsFunc(failed, func(bad *field) bool { return bad.contains(f) })
		})
		t.plannableGroups = append(t.plannableGroups, plannable)
	}
}

// tryToPlan has both releases plan the creation of a resource that sets the selected fields. It returns why one of them
// does not, in words for the report, or "" if both do.
func (t *trial) tryToPlan(s selection) (whyNot string) {
	config := s.withValues(firstValidValue)
	oldPlan := t.old.planCreate(config)
	if !oldPlan.ok() {
		return t.old.release.explainFailedPlan("old", oldPlan.Answer)
	}

	newPlan := t.new.planCreate(config)
	if !newPlan.ok() {
		t.noteNewPlanError(s, newPlan)
		return t.new.release.explainFailedPlan("new", newPlan.Answer)
	}
	return ""
}

// noteNewPlanError keeps for the report the new release's first failure to plan a selection that the old one planned.
// A configuration that is not valid, or that users have to change anyway, does not count.
func (t *trial) noteNewPlanError(s selection, failure stateAnswer) {
	if t.newPlanError != "" || !lists.All(s, (*field).needsNoEditToUpgrade) {
		return
	}
	if t.bothAccept(s.withValues(firstValidValue)) {
		t.newPlanError = failure.Said()
	}
}

// needsNoEditToUpgrade reports whether a configuration can set a field of the old release, and stay as it is through
// the upgrade. That has to hold for each field around it too.
func (f *field) needsNoEditToUpgrade() bool {
	for ; f != nil; f = f.parent {
		if !f.hasCounterpart() || !f.requiredChildrenNeedNoEdit() {
			return false
		}
		// A required leaf is in every configuration, whether or not a valid value was found for it.
		isRequiredLeaf := f.isLeaf() && f.isRequired
		if !f.isSettableInBoth() && !isRequiredLeaf {
			return false
		}
	}
	return true
}

// requiredChildrenNeedNoEdit reports whether users can keep a block of the old release as it is, as far as required
// fields go: none that it required is gone or written differently, and the new release requires no further one. The
// block has to be in both releases.
func (f *field) requiredChildrenNeedNoEdit() bool {
	isRequiredButGone := func(oldChild *field) bool {
		return oldChild.isSettable && oldChild.isRequired && !oldChild.hasCounterpart()
	}
	isNewlyRequired := func(newChild *field) bool {
		wasRequired := newChild.hasCounterpart() && newChild.counterpart.isRequired
		return newChild.isSettable && newChild.isRequired && !wasRequired
	}
	return !slices.ContainsFunc(f.children, isRequiredButGone) && !slices.ContainsFunc(f.counterpart.children, isNewlyRequired)
}
