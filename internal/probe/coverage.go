package probe

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file keeps count of what the probe has determined, so that a report never passes a gap off as "no change".

// coverage records what a trial has looked at, by topic and then by the path of a field. The entry is "" for what was
// determined, and otherwise the reason why not. A topic about the whole resource has the root's path.
type coverage map[finding.ProbeTopic]map[string]string

// markDetermined records that the probe got an answer on a topic, such as defaults, for a field, whether or not that is
// a finding. The report counts these, to say how much was checked.
func (c coverage) markDetermined(topic finding.ProbeTopic, f *field) {
	c.setCoverage(topic, f.path, "")
}

// markUndetermined records why the probe got no answer on a topic, such as defaults, for some fields. The report lists
// them as gaps.
func (c coverage) markUndetermined(topic finding.ProbeTopic, reason string, fields ...*field) {
	for _, f := range fields {
		c.setCoverage(topic, f.path, reason)
	}
}

// setCoverage writes an entry, in place of any earlier one.
func (c coverage) setCoverage(topic finding.ProbeTopic, path, reason string) {
	if c[topic] == nil {
		c[topic] = map[string]string{}
	}
	c[topic][path] = reason
}

// isUndetermined reports whether the probe has recorded a reason why it got no answer on a topic, such as defaults, for
// a field. It is false for a field that has not been looked at yet.
func (c coverage) isUndetermined(topic finding.ProbeTopic, f *field) bool {
	return c[topic][f.path] != ""
}

// tally is the coverage of one or more trials, in the form that a report needs.
type tally struct {
	// asked counts, for each topic, the resources or attributes that were looked at, and determined those with an answer.
	determined, asked [finding.ProbeTopics]int
	// doubtedUpgrades names the resources whose upgrade failed, perhaps through the probe's fault.
	doubtedUpgrades []string
	// plannedOnlyByOld names the resources that only the old release plans, each with the new one's error.
	plannedOnlyByOld []finding.FailedPlan
	// plannedByBoth counts the resources that both releases plan.
	plannedByBoth int
	// undetermined has a gap for each subject, topic and reason.
	undetermined []finding.Gap
}

// tally sums up the coverage of a trial that has run.
func (t *trial) tally() tally {
	var sum tally
	// A lowered state version leaves the upgrade undetermined too, but then none was tried.
	if t.isUndetermined(finding.OfUpgrade, t.old.root) && t.new.stateVersion >= t.old.stateVersion {
		sum.doubtedUpgrades = []string{t.key.Name}
	}
	if t.newPlanError != "" {
		sum.plannedOnlyByOld = []finding.FailedPlan{{Resource: t.key.Name, Error: t.newPlanError}}
	}
	if t.canPlan() {
		sum.plannedByBoth = 1
	}

	for topic := range finding.ProbeTopics {
		for _, reason := range t.coverage[topic] {
			sum.asked[topic]++
			if reason == "" {
				sum.determined[topic]++
			}
		}
		sum.undetermined = append(sum.undetermined, t.gapsOn(topic)...)
	}
	return sum
}

// gapsOn lists for the report what the probe of this subject could not determine on a topic, such as defaults. The
// fields that share a reason make one gap.
func (t *trial) gapsOn(topic finding.ProbeTopic) []finding.Gap {
	pathsByReason := map[string][]string{}
	for path, reason := range t.coverage[topic] {
		if reason != "" {
			pathsByReason[reason] = append(pathsByReason[reason], path)
		}
	}

	var gaps []finding.Gap
	for _, reason := range slices.Sorted(maps.Keys(pathsByReason)) {
		gap := finding.Undetermined{Subject: t.key, Topic: topic, Reason: shortenMessage(reason)}

		// A reason that holds for the whole subject needs no list of its attributes, unless there is just one.
		paths := slices.Sorted(slices.Values(pathsByReason[reason]))
		isPartOfSubject := len(paths) < len(t.coverage[topic])
		isSingleAttribute := len(paths) == 1 && paths[0] != ""
		if isPartOfSubject || isSingleAttribute {
			gap.Paths = paths
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

// add counts another tally into this one.
func (t *tally) add(other tally) {
	for topic := range finding.ProbeTopics {
		t.determined[topic] += other.determined[topic]
		t.asked[topic] += other.asked[topic]
	}
	t.doubtedUpgrades = append(t.doubtedUpgrades, other.doubtedUpgrades...)
	t.plannedOnlyByOld = append(t.plannedOnlyByOld, other.plannedOnlyByOld...)
	t.plannedByBoth += other.plannedByBoth
	t.undetermined = append(t.undetermined, other.undetermined...)
}

// describeCoverage returns the part of the result that tells how far the probe got, and what would take it further.
// mayConfigure says that providers can be configured on this system, so that advice to do so is of use.
func (p *prober) describeCoverage(total tally, mayConfigure bool) finding.Result {
	haveDeclarations := p.old.schema.Dump.Declared != nil && p.new.schema.Dump.Declared != nil
	summary := finding.ProbeCoverage{
		Provider:       p.providerName(),
		Determined:     total.determined,
		Asked:          total.asked,
		HasDetails:     len(total.undetermined) > 0,
		IsBeyondSource: haveDeclarations,
	}
	result := finding.Result{Coverage: []finding.Gap{summary}, Details: total.undetermined}

	resources := total.asked[finding.OfReplay]
	if resources > 0 && total.plannedByBoth == 0 && !haveDeclarations {
		result.Unseen = finding.UnseenIn(schema.Terraform)
	}

	if len(total.doubtedUpgrades) > 0 {
		result.Gaps = append(result.Gaps, finding.UpgradeDoubted{Resources: total.doubtedUpgrades})
	}
	if len(total.plannedOnlyByOld) > 0 {
		result.Gaps = append(result.Gaps, finding.PlannedOnlyByOld{Resources: total.plannedOnlyByOld})
	}
	plannedUnderTwoThirds := 3*total.plannedByBoth < 2*resources
	if mayConfigure && plannedUnderTwoThirds {
		unplanned := finding.Unplanned{Count: resources - total.plannedByBoth, IsConfigured: p.new.isConfigured()}
		result.Gaps = append(result.Gaps, unplanned)
	}
	result.Gaps = append(result.Gaps, finding.OperationsUnseen{})
	return result
}
