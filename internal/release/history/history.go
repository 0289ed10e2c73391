// Package history reviews a series of releases: the bump that each needed and got,
// when each removal had been deprecated, and which upgrades cannot skip a release.
package history

import (
	"slices"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// History is the review. Its JSON form is the report that programs read.
type History struct {
	FormatVersion int `json:"formatVersion"`
	// First is the release that the series starts from.
	First      string    `json:"first"`
	Releases   []Release `json:"releases"`
	Removals   []Removal `json:"removals"`
	Stops      []Stop    `json:"requiredStops"`
	NotChecked []string  `json:"notChecked"`
	Warnings   []string  `json:"warnings,omitempty"`

	undetermined []string
}

// InFull has what the probes left undetermined among what was not checked.
func (h History) InFull() History {
	h.NotChecked = slices.Concat(h.NotChecked, h.undetermined)
	return h
}

// Release is one release, against the one before it.
type Release struct {
	Name     string          `json:"name"`
	Previous string          `json:"previous"`
	Summary  policy.Summary  `json:"summary"`
	Causes   policy.Summary  `json:"causes"`
	Needed   versioning.Bump `json:"needed"`
	// Got is empty when the releases' versions are not known.
	Got      versioning.Bump `json:"got,omitempty"`
	TooSmall bool            `json:"tooSmall"`
	// Defects counts the causes that no bump makes acceptable, and that are not waived.
	Defects int `json:"defects,omitzero"`
	// Compared says that at least one schema was. NotCompared has a sentence for what was not, and Needed is then only a minimum.
	Compared    bool     `json:"compared"`
	NotCompared []string `json:"notCompared,omitempty"`
}

// unknownBump is what a release needed, where what was not compared could change the answer from "none".
const unknownBump versioning.Bump = "unknown"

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

	change string
}

// step is a release, with what later releases need to know of it.
type step struct {
	release  versioning.Release
	previous *step
	// faulty says that one of its schemas could not be read.
	faulty bool
	// deprecated and added hold the places that this release deprecated and brought in.
	deprecated, added map[policy.Place]bool
	// formats gives the format of each schema that changed.
	formats map[string]schema.Format
	// unstored lists the CRD versions that stopped being the storage version.
	unstored []storedVersion
	stops    []Stop
}

func newStep(release versioning.Release, previous *step) *step {
	return &step{release: release, previous: previous, deprecated: map[policy.Place]bool{}, added: map[policy.Place]bool{}, formats: map[string]schema.Format{}}
}

// reviewer builds a History, one release after another.
type reviewer struct {
	History
	cfg config.Config
	now time.Time
}

func newReviewer(first versioning.Tag, cfg config.Config, now time.Time) *reviewer {
	return &reviewer{History: History{FormatVersion: policy.FormatVersion, First: first.Name}, cfg: cfg, now: now}
}

// inspect notes what findings do not tell of one schema.
func (s *step) inspect(name string, before, after *schema.Schema) error {
	if s.formats[name] = after.Format; after.Format != schema.CRD {
		return nil
	}
	stops, err := s.followStorage(name, before, after)
	s.stops = append(s.stops, stops...)
	return err
}

func (r *reviewer) add(s *step, result diff.Result, compared bool, notCompared []string) {
	previous := s.previous.release.Tag
	verdict := policy.Judge(r.cfg, "", result, policy.Options{Now: r.now, Version: s.release.Version, Follows: previous, FailOn: policy.FailNever})
	release := Release{Name: s.release.Name, Previous: previous.Name, Summary: verdict.Summary, Causes: verdict.Causes, Compared: compared, NotCompared: notCompared}
	if s.release.Exists() && previous.Exists() {
		release.Got = versioning.Step(previous.Version, s.release.Version)
	}
	release.Needed = policy.Needs(r.cfg, verdict.Findings, previous, release.Got)
	release.Defects = len(verdict.OpenDefects())
	release.TooSmall = release.Got != "" && release.Needed.Exceeds(release.Got)
	if !compared || len(notCompared) > 0 && release.Needed == versioning.BumpNone {
		release.Needed, release.TooSmall = unknownBump, false
	}
	r.Releases, r.Stops = append(r.Releases, release), append(r.Stops, s.stops...)

	// The findings as they were before the config, which may switch deprecations off.
	for _, finding := range result.Findings {
		switch place := policy.PlaceOf(finding); {
		case finding.Rule.Is(diff.Deprecation):
			s.deprecated[place] = true
		case finding.Rule.Is(diff.Addition):
			s.added[place] = true
		}
	}
	for _, finding := range verdict.Findings {
		if finding.Rule.Is(diff.Removal) || finding.Rule.Row().Event != "" {
			r.Removals = append(r.Removals, s.removal(finding))
		}
	}
	r.NotChecked = lists.Union(r.NotChecked, result.NotChecked...)
	inRelease := func(sentence string) string { return s.release.Name + ": " + sentence }
	r.NotChecked = append(r.NotChecked, lists.Distinct(result.Coverage, inRelease)...)
	r.undetermined = append(r.undetermined, lists.Distinct(result.Undetermined, inRelease)...)
}

func (s *step) removal(finding diff.Finding) Removal {
	removal := Removal{Place: policy.PlaceOf(finding), Rule: finding.Rule, Message: finding.Message, RemovedIn: s.release.Name, Deprecated: finding.WasDeprecated, change: finding.Wording.Change}
	if !finding.WasDeprecated {
		return removal
	}
	// Kubernetes deprecates in descriptions and a CRD version by version, and neither gives a finding at this place.
	format := s.formats[finding.Schema]
	unseen := format == schema.Kubernetes || format == schema.CRD && (finding.Path != "" || finding.SubjectKind == schema.KindCRD)
	for earlier := s.previous; earlier != nil; earlier = earlier.previous {
		if earlier.deprecated[removal.Place] || !unseen && earlier.broughtIn(removal.Place) {
			removal.DeprecatedIn, removal.DeprecatedBy = earlier.release.Name, ""
			break
		}
		if !unseen || removal.DeprecatedBy == "" {
			removal.DeprecatedBy = earlier.release.Name
		}
	}
	return removal
}

// broughtIn reports whether the release added a place, or one of its parents.
func (s *step) broughtIn(place policy.Place) bool {
	for !s.added[place] {
		if place.Path == "" {
			return false
		}
		place.Path = diff.Parent(place.Path)
	}
	return true
}
