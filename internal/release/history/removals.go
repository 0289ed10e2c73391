package history

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Removal is something that a release took away.
type Removal struct {
	Schema      string             `json:"schema,omitempty"`
	SubjectKind schema.SubjectKind `json:"subjectKind"`
	Subject     string             `json:"subject"`
	Path        string             `json:"path"`
	Rule        finding.RuleID     `json:"rule"`
	Message     string             `json:"message"`
	RemovedIn   string             `json:"removedIn"`
	Deprecated  bool               `json:"deprecated"`
	// DeprecatedIn is the release that deprecated it. Where the series does not
	// show that, DeprecatedBy is a release in which it was already deprecated.
	DeprecatedIn string `json:"deprecatedIn,omitempty"`
	DeprecatedBy string `json:"deprecatedBy,omitempty"`

	// change is the finding that tells of it.
	change *finding.Finding
}

// countsAsRemoval reports whether the review lists a finding among the removals. Besides rules that are marked as
// removals, that includes any rule with an Event, which is a heading to use in place of "Removed in", such as
// "No longer served from".
func countsAsRemoval(f finding.Finding) bool {
	return f.Rule.Is(finding.Removal) || f.Rule.Row().Event != ""
}

// noteDeprecationsAndAdditions remembers the places that the release deprecated
// and added, so that a later removal can be traced back to the release that first warned of it.
func (r *releaseRecord) noteDeprecationsAndAdditions(findings []finding.Finding) {
	for _, f := range findings {
		if f.Rule.Is(finding.Deprecation) {
			r.deprecated[f.PlaceInSchema()] = true
		} else if f.Rule.Is(finding.Addition) {
			r.added[f.PlaceInSchema()] = true
		}
	}
}

// removal turns one of this release's findings into an entry in the review's list of removals. If the removed thing was
// deprecated, it searches the earlier releases for when that happened. It sets DeprecatedIn if it finds the exact
// release, and otherwise DeprecatedBy, which means "in this release or earlier".
func (r *releaseRecord) removal(f finding.Finding) Removal {
	removal := Removal{
		Schema:      f.Schema,
		SubjectKind: f.Subject.Kind,
		Subject:     f.Subject.Name,
		Path:        f.Path.String(),
		Rule:        f.Rule,
		Message:     phrase.Message(&f),
		RemovedIn:   r.release.Name,
		Deprecated:  f.Change.WasDeprecated,
		change:      &f,
	}
	if !f.Change.WasDeprecated {
		return removal
	}

	// Some deprecations give no finding, and so cannot be traced through the records of earlier releases.
	traceable := deprecationGivesFinding(r.formats[f.Schema], f)
	oldest := r.previous
	for earlier := r.previous; earlier != nil; earlier = earlier.previous {
		// Reaching the release that added it means that it was deprecated from the start.
		if earlier.deprecated[f.PlaceInSchema()] || (traceable && earlier.hasAdded(f.PlaceInSchema())) {
			removal.DeprecatedIn = earlier.release.Name
			return removal
		}
		oldest = earlier
	}

	// A traceable deprecation that was not found is older than the whole series. Any other is only
	// known to have been there in the previous release.
	removal.DeprecatedBy = r.previous.release.Name
	if traceable {
		removal.DeprecatedBy = oldest.release.Name
	}
	return removal
}

// deprecationGivesFinding reports whether the deprecation of a removed thing would have shown as a finding at the same
// place, so that a review can find the release that deprecated it. It would not for Kubernetes' own API, which deprecates
// only in descriptions. Nor would it for a CRD's field or a whole CRD, since a CRD is deprecated one version at a time.
func deprecationGivesFinding(format schema.Format, removed finding.Finding) bool {
	switch format {
	case schema.Kubernetes:
		return false
	case schema.CRD:
		return removed.Path.IsEmpty() && removed.Subject.Kind != schema.KindCRD
	default:
		return true
	}
}

// hasAdded reports whether the release added a place, or one of its parents. The search for the release that deprecated a
// field ends at the one that added it.
func (r *releaseRecord) hasAdded(place finding.PlaceInSchema) bool {
	for !r.added[place] {
		if place.Path.IsEmpty() {
			return false
		}
		place.Path = place.Path.Parent()
	}
	return true
}
