package probe

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// The providers' declarations and the probe often show the same fact. This file makes one finding of the two.

// mergeProbeResult adds the result of a probe to that of the comparison of its schemas. Where both show the same
// change, such as a new default, the two findings become one, which has the probe's evidence.
func mergeProbeResult(result *finding.Result, probed finding.Result) {
	// The probe says for itself what it has not seen.
	result.Unseen = ""
	result.Gaps = lists.Reject(result.Gaps, isSupersededByProbe)

	bySubject := map[schema.Key][]*finding.Finding{}
	for i := range result.Findings {
		f := &result.Findings[i]
		subject := f.Subject.Owner()
		bySubject[subject] = append(bySubject[subject], f)
	}

	var unmerged []finding.Finding
	for _, shown := range probed.Findings {
		known := bySubject[shown.Subject]
		at := slices.IndexFunc(known, func(f *finding.Finding) bool { return isSameFact(f, &shown) })
		if at >= 0 {
			mergeFinding(known[at], shown)
			continue
		}

		// A new default and the replacement that it leads to are one edit.
		for _, f := range known {
			if shown.Rule == finding.ReplacedOnUpgrade && f.Rule == finding.DefaultChanged && f.Path == shown.Path {
				f.JoinCause(shown.Cause)
			}
		}
		unmerged = append(unmerged, shown)
	}

	probed.Findings = unmerged
	result.Add(probed)
}

// isSupersededByProbe reports whether a gap from comparing the schemas has to go once a probe has run: either it says
// that something was not run, which now has been, or the probe's result has the same gap.
func isSupersededByProbe(gap finding.Gap) bool {
	return finding.IsGap[finding.NotProbed](gap) ||
		finding.IsGap[finding.CodeNotRun](gap) ||
		finding.IsGap[finding.OperationsUnseen](gap)
}

// isSameFact reports whether two findings on one subject are about the same change.
// declared comes from the schemas or the providers' source, and shown from the probe.
func isSameFact(declared, shown *finding.Finding) bool {
	switch declared.Rule {
	case finding.DefaultChanged, finding.ReplacementForced:
		// One may be at a block, and the other at an attribute in it.
		areNested := declared.Path.IsWithin(shown.Path) || shown.Path.IsWithin(declared.Path)
		// The probe does not try environment variables, so it never shows that a default has stopped reading one.
		isAboutEnvironment := declared.Change.Form == finding.EnvironmentDropped
		return shown.Rule == declared.Rule && areNested && !isAboutEnvironment
	case finding.ReplacingInputAdded:
		isReplacement := shown.Rule == finding.ReplacingInputAdded || shown.Rule == finding.ReplacedOnUpgrade
		return isReplacement && shown.Path == declared.Path
	case finding.UpgraderMissing:
		// A resource has separate upgraders for its state and for its identity.
		isDeclaredOfIdentity := declared.Subject.Kind == schema.KindIdentity
		isShownOfIdentity := shown.Change.Form == finding.IdentityUpgradeFails
		return shown.Rule == finding.StateUpgradeFails && isDeclaredOfIdentity == isShownOfIdentity
	case finding.ValueRefused, finding.EnumValueRemoved, finding.ConstraintTightened:
		return shown.Rule == finding.ValueRefused && isSameRefusal(declared, shown)
	}
	return false
}

// aspect is what a validator checks: a value, its upper or lower case, the number of items, or a combination of fields.
type aspect int

const (
	ofValue aspect = iota
	ofCase
	ofItems
	ofCombination
)

// aspectOf tells what the validator behind a finding checks: the value, its upper or lower case, the number of items,
// or a combination of fields. Two findings can be about the same validator only if they agree in this.
func aspectOf(f *finding.Finding) aspect {
	switch f.Change.Form {
	case finding.NowCaseSensitive:
		return ofCase
	case finding.LimitAdded, finding.LimitLowered, finding.LimitRaised:
		// These come from comparing the schemas, and a Terraform schema's only limits are min_items and max_items.
		return ofItems
	case finding.ItemsLimited, finding.ItemsRequired, finding.ItemsRefused:
		return ofItems
	case finding.NowConflicts, finding.NowNeeds, finding.CombinationRefused:
		return ofCombination
	}
	return ofValue
}

// isSameRefusal reports whether two findings on one subject are about the same validator. declared comes from the
// schemas or the providers' source, and shown from the probe. They have to check the same thing at the same path or,
// for a combination of fields, to have a field in common.
func isSameRefusal(declared, shown *finding.Finding) bool {
	if aspectOf(declared) != aspectOf(shown) {
		return false
	}
	if aspectOf(shown) != ofCombination {
		return declared.Path == shown.Path
	}

	// Fields that now conflict (NowConflicts) and fields that now need each other (NowNeeds) are different changes. The
	// probe says CombinationRefused where it cannot tell which it has met, and that matches either.
	mayBeSameForm := shown.Change.Form == declared.Change.Form || shown.Change.Form == finding.CombinationRefused
	if !mayBeSameForm {
		return false
	}

	// A finding is at any one of the fields in its combination, and its message quotes the paths of the others.
	involved := func(f *finding.Finding) []string { return append(f.Quoted(), f.Path.String()) }
	isInDeclared := func(path string) bool { return slices.Contains(involved(declared), path) }
	// The probe names no field if even the smallest configuration is refused, and that fits any combination.
	isAtSubject := shown.Path.IsEmpty()
	return isAtSubject || slices.ContainsFunc(involved(shown), isInDeclared)
}

// mergeFinding makes one finding of two on the same fact, and stores it in declared. declared comes from the schemas or
// the providers' source, and shown from the probe. The result has the probe's evidence, and keeps the rule, the path
// and the causes of both, since a waiver may name either's.
func mergeFinding(declared *finding.Finding, shown finding.Finding) {
	kept, dropped := *declared, shown
	if shown.Rule.Is(finding.OnUpgrade) {
		// The probe has seen the harm itself, where the declarations only lead to it.
		kept, dropped = shown, *declared
	}

	kept.Evidence = shown.Evidence
	kept.Twin = &finding.Twin{Rule: dropped.Rule, Path: dropped.Path}
	for _, cause := range dropped.CauseIDs() {
		kept.AddOtherCause(cause)
	}
	*declared = kept
}

// mergeCausesOfNewValidators makes one cause of all the validators that a release adds to attributes which took any
// value before. Providers add those by the dozen, mostly to catch values that their service would have refused anyway.
func mergeCausesOfNewValidators(findings []finding.Finding) {
	var validated []*finding.Finding
	for i := range findings {
		if findings[i].Change.WasUnchecked {
			validated = append(validated, &findings[i])
		}
	}
	// The cause covers the whole provider, so its ID is made from a fixed word and the rule. Users' waivers hold the
	// ID, so the word must not change.
	finding.MergeCauses(validated, finding.CauseID("whole", string(finding.ValueRefused)))
}
