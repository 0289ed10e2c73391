package probe

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// coverage says, for each topic and path, why that was not determined. It has "" for what was.
type coverage map[finding.ProbeTopic]map[string]string

func (c coverage) settle(about finding.ProbeTopic, f *field) { c.leave(about, "", f) }

func (c coverage) leave(about finding.ProbeTopic, reason string, fields ...*field) {
	if c[about] == nil {
		c[about] = map[string]string{}
	}
	for _, f := range fields {
		c[about][f.path] = reason
	}
}

func (c coverage) isLeft(about finding.ProbeTopic, f *field) bool { return c[about][f.path] != "" }

// tally is coverage in numbers, and in gaps for what was left.
type tally struct {
	determined, asked [finding.ProbeTopics]int
	// doubted names the resources whose upgrade failed, perhaps through the probe's fault.
	doubted []string
	// unplanned names those that only the old release plans, each with the new one's error.
	unplanned []finding.FailedPlan
	// planned counts the resources that both releases plan.
	planned      int
	undetermined []finding.Gap
}

func (t *trial) tally() (sum tally) {
	c, key := t.coverage, t.key
	if t.isLeft(finding.OfUpgrade, t.old.root) && t.new.version >= t.old.version {
		sum.doubted = []string{key.Name}
	}
	if t.newFailure != "" {
		sum.unplanned = []finding.FailedPlan{{Resource: key.Name, Error: t.newFailure}}
	}
	if t.canPlan() {
		sum.planned = 1
	}
	for about := range finding.ProbeTopics {
		left := map[string][]string{}
		for path, reason := range c[about] {
			if sum.asked[about]++; reason == "" {
				sum.determined[about]++
			} else {
				left[reason] = append(left[reason], path)
			}
		}
		for _, reason := range slices.Sorted(maps.Keys(left)) {
			gap := finding.Undetermined{Subject: key, Topic: about, Reason: brief(reason)}
			if paths := slices.Sorted(slices.Values(left[reason])); len(paths) < len(c[about]) || len(paths) == 1 && paths[0] != "" {
				gap.Paths = paths
			}
			sum.undetermined = append(sum.undetermined, gap)
		}
	}
	return sum
}

func (t *tally) add(other tally) {
	for about := range finding.ProbeTopics {
		t.determined[about] += other.determined[about]
		t.asked[about] += other.asked[about]
	}
	t.doubted, t.unplanned = append(t.doubted, other.doubted...), append(t.unplanned, other.unplanned...)
	t.planned, t.undetermined = t.planned+other.planned, append(t.undetermined, other.undetermined...)
}

// account tells how far the probe got, and what would take it further.
func (p *prober) account(sum tally, mayConfigure bool) finding.Result {
	coverage := finding.ProbeCoverage{Provider: p.name(), Determined: sum.determined, Asked: sum.asked, HasDetails: len(sum.undetermined) > 0}
	coverage.IsBeyondSource = p.old.schema.Dump.Declared != nil && p.new.schema.Dump.Declared != nil
	result := finding.Result{Coverage: []finding.Gap{coverage}, Details: sum.undetermined}

	resources := sum.asked[finding.OfReplay]
	if sum.planned == 0 && resources > 0 && !coverage.IsBeyondSource {
		result.Unseen = finding.UnseenIn(schema.Terraform)
	}
	if len(sum.doubted) > 0 {
		result.Gaps = append(result.Gaps, finding.UpgradeDoubted{Resources: sum.doubted})
	}
	if len(sum.unplanned) > 0 {
		result.Gaps = append(result.Gaps, finding.PlannedOnlyByOld{Resources: sum.unplanned})
	}
	if plannedTooFew := 3*sum.planned < 2*resources; mayConfigure && plannedTooFew {
		result.Gaps = append(result.Gaps, finding.Unplanned{Count: resources - sum.planned, IsConfigured: p.new.isConfigured()})
	}
	result.Gaps = append(result.Gaps, finding.OperationsUnseen{})
	return result
}
