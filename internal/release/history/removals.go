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

// countsAsRemoval reports whether the review lists a finding among the removals. Beside true removals,
// those are the findings whose rule has words of its own for that list, such as "No longer served from".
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

// removal describes a finding of this release as a removal. If what
// it removes was deprecated, it looks back through the series for the release that did that.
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

	traceable := deprecationGivesFinding(r.formats[f.Schema], f)
	oldest := r.previous
	for earlier := r.previous; earlier != nil; earlier = earlier.previous {
		// If no release since has deprecated it, the one that added it did so with the deprecation in place.
		if earlier.deprecated[f.PlaceInSchema()] || (traceable && earlier.hasAdded(f.PlaceInSchema())) {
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

// hasAdded reports whether the release added a place, or one of its parents.
func (r *releaseRecord) hasAdded(place finding.PlaceInSchema) bool {
	for !r.added[place] {
		if place.Path.IsEmpty() {
			return false
		}
		place.Path = place.Path.Parent()
	}
	return true
}
