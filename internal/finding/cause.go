package finding

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Cause is one edit, with its findings: what people count, read and waive. Where the config waives
// some of an edit's findings or makes them safe, those form a Cause of their own.
type Cause struct {
	// Findings has the lead first, and then the others in the order of Sort.
	Findings []*Finding
}

// Lead is the finding that stands for the cause.
func (c Cause) Lead() *Finding { return c.Findings[0] }

// CauseIDs lists every ID by which a waiver may name the finding's cause, with the one that reports show first.
func (f *Finding) CauseIDs() []string { return append([]string{f.Cause}, f.OtherCauses...) }

// HasCause reports whether a waiver that holds the given cause ID names this finding. The ID may be the one that
// reports show, or a further one, such as the ID that the finding had before its cause was merged with others.
func (f *Finding) HasCause(id string) bool {
	return f.Cause == id || slices.Contains(f.OtherCauses, id)
}

// AddOtherCause lets a waiver name the finding by a further ID.
func (f *Finding) AddOtherCause(id string) {
	if !f.HasCause(id) {
		// Copies of a finding share the list, so it must not grow in place.
		f.OtherCauses = append(slices.Clip(f.OtherCauses), id)
	}
}

// JoinCause makes the finding a part of a larger edit, whose cause is mergedID. The ID that it had becomes one of its
// other causes, so that the waivers which hold that ID go on matching.
func (f *Finding) JoinCause(mergedID string) {
	single := f.Cause
	f.Cause = mergedID
	f.AddOtherCause(single)
}

// MergeCauses makes one cause of the findings. Reports show it as mergedID, unless the findings already shared an ID,
// which then stays. Either way, a waiver can name a finding by its earlier ID or by mergedID, so it goes on working
// when a release gains or loses a part of the edit.
func MergeCauses(findings []*Finding, mergedID string) {
	isOneCause := lists.All(findings, func(f *Finding) bool { return f.Cause == findings[0].Cause })
	for _, f := range findings {
		if isOneCause {
			f.AddOtherCause(mergedID)
		} else {
			f.JoinCause(mergedID)
		}
	}
}

// Causes groups sorted findings, and keeps their order. The causes point into the given list.
func Causes(findings []Finding) []Cause {
	return CausesOf(findings, func(*Finding) bool { return true })
}

// CausesOf groups the findings that pass a test into causes, in order. Findings of one edit share a cause ID, but those
// that the config has waived or made safe form separate causes, since reports list them in other sections. The causes
// point into the given slice.
func CausesOf(findings []Finding, passes func(*Finding) bool) []Cause {
	var passing []*Finding
	for i := range findings {
		if passes(&findings[i]) {
			passing = append(passing, &findings[i])
		}
	}

	type identity struct {
		id               string
		isWaived, isSafe bool
	}
	groups := lists.Groups(passing, func(f *Finding) identity {
		return identity{id: f.Cause, isWaived: f.IsWaived(), isSafe: f.Severity == Safe && !f.IsWaived()}
	})
	return lists.Map(groups, withLeadFirst)
}

// Any reports whether any of the findings passes a test.
func Any(findings []Finding, passes func(*Finding) bool) bool {
	for i := range findings {
		if passes(&findings[i]) {
			return true
		}
	}
	return false
}

// withLeadFirst returns the Cause for one edit's findings. It picks the lead, the finding that best stands for the edit,
// and moves it to the front of the slice. The others keep their order.
func withLeadFirst(findings []*Finding) Cause {
	lead := slices.MinFunc(findings, compareAsLead)
	at := slices.Index(findings, lead)
	copy(findings[1:], findings[:at])
	findings[0] = lead
	return Cause{findings}
}

// compareAsLead orders a cause's findings by how well each would stand for the rest in a report:
// the worst, then one that affects every SDK, then a resource before its functions and data sources.
func compareAsLead(a, b *Finding) int {
	return cmp.Or(
		CompareHarm(a, b),
		lists.TrueFirst(a.AffectsEverySDK(), b.AffectsEverySDK()),
		lists.TrueFirst(a.Subject.Kind == schema.KindResource, b.Subject.Kind == schema.KindResource),
	)
}
