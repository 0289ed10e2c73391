package history

import (
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Removal is something that a release took away.
type Removal struct {
	policy.Place
	Rule       diff.RuleID `json:"rule"`
	Message    string      `json:"message"`
	RemovedIn  string      `json:"removedIn"`
	Deprecated bool        `json:"deprecated"`
	// DeprecatedIn is the release that deprecated it. Where the series does not
	// show that, DeprecatedBy is a release in which it was already deprecated.
	DeprecatedIn string `json:"deprecatedIn,omitempty"`
	DeprecatedBy string `json:"deprecatedBy,omitempty"`

	// change is what happened to it, in the finding's own words.
	change string
}

// countsAsRemoval reports whether the review lists a finding among the removals. Beside true removals,
// those are the findings whose rule has words of its own for that list, such as "No longer served from".
func countsAsRemoval(f diff.Finding) bool { return f.Rule.Is(diff.Removal) || f.Rule.Row().Event != "" }

// noteDeprecationsAndAdditions remembers the places that the release deprecated
// and added, so that a later removal can be traced back to the release that first warned of it.
func (r *releaseRecord) noteDeprecationsAndAdditions(findings []diff.Finding) {
	for _, f := range findings {
		if f.Rule.Is(diff.Deprecation) {
			r.deprecated[policy.PlaceOf(f)] = true
		} else if f.Rule.Is(diff.Addition) {
			r.added[policy.PlaceOf(f)] = true
		}
	}
}

// removal describes a finding of this release as a removal. If what
// it removes was deprecated, it looks back through the series for the release that did that.
func (r *releaseRecord) removal(f diff.Finding) Removal {
	removal := Removal{
		Place:      policy.PlaceOf(f),
		Rule:       f.Rule,
		Message:    f.Message,
		RemovedIn:  r.release.Name,
		Deprecated: f.WasDeprecated,
		change:     f.Wording.Change,
	}
	if !f.WasDeprecated {
		return removal
	}

	traceable := deprecationGivesFinding(r.formats[f.Schema], f)
	oldest := r.previous
	for earlier := r.previous; earlier != nil; earlier = earlier.previous {
		// If no release since has deprecated it, the one that added it did so with the deprecation in place.
		if earlier.deprecated[removal.Place] || (traceable && earlier.hasAdded(removal.Place)) {
			removal.DeprecatedIn = earlier.release.Name
			return removal
		}
		oldest = earlier
	}

	// Without a finding for it, only the release just before this one is known to have had it deprecated.
	removal.DeprecatedBy = r.previous.release.Name
	if traceable {
		removal.DeprecatedBy = oldest.release.Name
	}
	return removal
}

// deprecationGivesFinding reports whether deprecating what a finding removes would have given a finding at the
// same place. It would not in Kubernetes' own API, which deprecates in descriptions. Nor would it
// for a CRD's field or a whole CRD, since a CRD is deprecated one version at a time.
func deprecationGivesFinding(format schema.Format, removed diff.Finding) bool {
	switch format {
	case schema.Kubernetes:
		return false
	case schema.CRD:
		return removed.Path == "" && removed.SubjectKind != schema.KindCRD
	default:
		return true
	}
}

// hasAdded reports whether the release added a place, or one of its parents.
func (r *releaseRecord) hasAdded(place policy.Place) bool {
	for !r.added[place] {
		if place.Path == "" {
			return false
		}
		place.Path = diff.Parent(place.Path)
	}
	return true
}
