package finding

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// Result is what a comparison found, and what it could not look at.
type Result struct {
	Findings []Finding
	// Coverage says how far each probe got.
	Coverage []Gap
	// Gaps are what was not checked. Details are further gaps, which are so many that only --all lists them.
	Gaps, Details []Gap
	// Unseen is for the headline, which must not call a release clean when its schema cannot show that.
	Unseen Unseen
}

// Add takes in another result, and leaves the findings unsorted.
func (r *Result) Add(other Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Coverage = append(r.Coverage, other.Coverage...)
	r.Gaps = append(r.Gaps, other.Gaps...)
	r.Details = append(r.Details, other.Details...)
	r.Unseen = cmp.Or(r.Unseen, other.Unseen)
}

// Unseen names what can change in a release, and matters, but that no schema of a format shows.
// The JSON report holds its value.
type Unseen string

// UnseenIn returns the words for the important changes that schemas of a format cannot show, or "" if there are none. A
// report's headline includes them, so that "no changes" does not promise too much.
func UnseenIn(format schema.Format) Unseen {
	if format == schema.Terraform {
		return "defaults and replacement"
	}
	return ""
}
