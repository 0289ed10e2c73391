package probe

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// The providers' declarations and the probe often show the same fact. This file makes one finding of the two.

// addProbe merges the result of a probe into that of the comparison of its schemas.
func addProbe(result *finding.Result, probed finding.Result) {
	// The probe says for itself what it has not seen.
	result.Unseen = ""
	result.Gaps = lists.Reject(result.Gaps, func(gap finding.Gap) bool {
		return finding.IsGap[finding.NotProbed](gap) || finding.IsGap[finding.CodeNotRun](gap) || finding.IsGap[finding.OperationsUnseen](gap)
	})

	bySubject := map[schema.Key][]*finding.Finding{}
	for i := range result.Findings {
		f := &result.Findings[i]
		bySubject[resourceOf(f.Subject)] = append(bySubject[resourceOf(f.Subject)], f)
	}

	var further []finding.Finding
	for _, shown := range probed.Findings {
		known := bySubject[shown.Subject]
		if at := slices.IndexFunc(known, func(f *finding.Finding) bool { return isSameFact(f, &shown) }); at >= 0 {
			absorb(known[at], shown)
			continue
		}

		// A new default and the replacement that it leads to are one edit.
		for _, f := range known {
			if shown.Rule == finding.ReplacedOnUpgrade && f.Rule == finding.DefaultChanged && f.Path == shown.Path {
				f.JoinCause(shown.Cause)
			}
		}
		further = append(further, shown)
	}
	probed.Findings = further
	result.Add(probed)
}

// resourceOf returns the resource that an identity belongs to, and any other subject as it is.
func resourceOf(subject schema.Key) schema.Key {
	if subject.Kind == schema.KindIdentity {
		subject.Kind = schema.KindResource
	}
	return subject
}

// isSameFact reports whether a finding of the probe shows what the declarations of the same subject have.
func isSameFact(declared, shown *finding.Finding) bool {
	switch declared.Rule {
	case finding.DefaultChanged, finding.ReplacementForced:
		areNested := declared.Path.IsWithin(shown.Path) || shown.Path.IsWithin(declared.Path)
		return shown.Rule == declared.Rule && areNested && declared.Change.Form != finding.EnvironmentDropped
	case finding.ReplacingInputAdded:
		return shown.Path == declared.Path && (shown.Rule == finding.ReplacingInputAdded || shown.Rule == finding.ReplacedOnUpgrade)
	case finding.UpgraderMissing:
		isOfIdentity := declared.Subject.Kind == schema.KindIdentity
		return shown.Rule == finding.StateUpgradeFails && isOfIdentity == (shown.Change.Form == finding.IdentityUpgradeFails)
	case finding.ValueRefused, finding.EnumValueRemoved, finding.ConstraintTightened:
		return shown.Rule == finding.ValueRefused && isSameRefusal(declared, shown)
	}
	return false
}

// aspect is the side of a configuration that a validator looks at.
type aspect int

const (
	ofValue aspect = iota
	ofCase
	ofItems
	ofCombination
)

// aspectOf returns what a finding about validation is about.
func aspectOf(f *finding.Finding) aspect {
	switch f.Change.Form {
	case finding.NowCaseSensitive:
		return ofCase
	case finding.LimitAdded, finding.LimitLowered, finding.LimitRaised, finding.ItemsLimited, finding.ItemsRequired:
		return ofItems
	case finding.NowConflicts, finding.NowNeeds, finding.CombinationRefused:
		return ofCombination
	}
	return ofValue
}

// isSameRefusal reports whether two findings on one subject are about the same validator.
func isSameRefusal(declared, shown *finding.Finding) bool {
	if aspectOf(declared) != aspectOf(shown) {
		return false
	}
	if declared.Path == shown.Path {
		return true
	}

	// Any of the fields in a combination may be the one that its finding is at.
	involved := func(f *finding.Finding) []string { return append(f.Quoted(), f.Path.String()) }
	overlap := slices.ContainsFunc(involved(shown), func(path string) bool { return slices.Contains(involved(declared), path) })
	return aspectOf(shown) == ofCombination && (overlap || shown.Path.IsEmpty())
}

// absorb makes one finding of two on the same fact. It has the probe's evidence, and a waiver may name either.
func absorb(into *finding.Finding, shown finding.Finding) {
	// The probe has seen the harm itself, where the declarations only lead to it.
	if shown.Rule.Is(finding.OnUpgrade) {
		*into, shown = shown, *into
	} else {
		into.Evidence = shown.Evidence
	}

	if shown.Rule != into.Rule {
		into.OtherRule = shown.Rule
	}
	for _, cause := range shown.CauseIDs() {
		into.AddOtherCause(cause)
	}
}

// mergeNewValidation makes one cause of all the validators that a release adds to attributes which took any value.
// Providers add those by the dozen, mostly to refuse early what the service always has.
func mergeNewValidation(findings []finding.Finding) {
	var validated []*finding.Finding
	for i := range findings {
		if findings[i].Change.WasUnchecked {
			validated = append(validated, &findings[i])
		}
	}
	finding.MergeCauses(validated, finding.CauseID("whole", string(finding.ValueRefused)))
}
