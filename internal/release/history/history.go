// Package history reviews a series of releases: the bump that each needed and got,
// when each removal had been deprecated, and which upgrades cannot skip a release.
package history

import (
	"slices"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/finding/wire"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// History is the review. Its JSON form is the report that programs read.
type History struct {
	FormatVersion int `json:"formatVersion"`
	// First is the release that the series starts from.
	First      string      `json:"first"`
	Releases   []Release   `json:"releases"`
	Removals   []Removal   `json:"removals"`
	Stops      []Stop      `json:"requiredStops"`
	NotChecked []text.Rich `json:"notChecked"`
	Warnings   []text.Rich `json:"warnings,omitempty"`
	// Habits is for "schemadiff init", and no part of the report.
	Habits Habits `json:"-"`

	// undetermined has a sentence for each thing that a probe could not settle.
	undetermined []text.Rich
}

// InFull returns the review as --all shows it. Its "not checked" list then also names each thing that a probe could not
// determine, which is too long a list to show by default.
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
	// Compared says that at least one schema was.
	Compared bool `json:"compared"`
	// NotCompared has a sentence for what was not. Needed is then only a minimum.
	NotCompared []text.Rich `json:"notCompared,omitempty"`
}

// unknownBump is what a release needed, where what was not compared could change the answer from "none".
const unknownBump versioning.Bump = "unknown"

// releaseRecord is a release in the series, with what the review of later releases needs to know of it.
type releaseRecord struct {
	release versioning.Release
	// previous is the release that this one was compared with. It is nil where the series begins.
	previous *releaseRecord
	// unreadable says that one of its schemas could not be read.
	unreadable bool
	// deprecated and added hold the places that this release deprecated and brought in.
	deprecated, added map[finding.PlaceInSchema]bool
	// formats gives the format of each schema that changed.
	formats map[string]schema.Format
	// noLongerStored lists the CRD versions that stopped being the storage version in this release.
	noLongerStored []crdVersion
	stops          []Stop
}

// newRecord starts the record of a release that is about to be compared with previous, which is nil for the first.
func newRecord(release versioning.Release, previous *releaseRecord) *releaseRecord {
	return &releaseRecord{
		release:    release,
		previous:   previous,
		deprecated: map[finding.PlaceInSchema]bool{},
		added:      map[finding.PlaceInSchema]bool{},
		formats:    map[string]schema.Format{},
	}
}

// inspect records what a review needs to know of a schema and cannot learn from its findings. That is its format, for
// tracing deprecations, and any change to a CRD's storage versions, which can force users to stop at a release when they
// upgrade. It is called with both sides of each schema that this release may have changed.
func (r *releaseRecord) inspect(schemaName string, before, after *schema.Schema) error {
	r.formats[schemaName] = after.Format
	if after.Format != schema.CRD {
		return nil
	}
	stops, err := r.followStorage(schemaName, before, after)
	r.stops = append(r.stops, stops...)
	return err
}

// reviewer builds a History, one release after another.
type reviewer struct {
	History
	cfg config.Config
	now time.Time
}

// newReviewer starts a review with no releases yet, of the series that begins with first.
func newReviewer(first versioning.Tag, cfg config.Config, now time.Time) *reviewer {
	return &reviewer{History: History{FormatVersion: wire.FormatVersion, First: first.Name}, cfg: cfg, now: now}
}

// releaseChanges is what came of comparing a release with the one before it.
type releaseChanges struct {
	finding.Result
	// compared says that at least one schema was, and notCompared has a sentence for each that was not.
	compared    bool
	notCompared []text.Rich
}

// add adds one release to the review. It applies the config to the release's findings, and appends the release's row of
// the table, the upgrades that cannot skip a release ("stops"), its removals and its gaps.
func (r *reviewer) add(record *releaseRecord, changes releaseChanges) {
	verdict := policy.Judge(r.cfg, "", changes.Result, policy.Options{
		Now:     r.now,
		Version: record.release.Version,
		Follows: record.previous.release.Tag,
		FailOn:  policy.FailNever,
	})
	r.Releases = append(r.Releases, r.summarize(record, verdict, changes))
	r.Stops = append(r.Stops, record.stops...)
	if changes.compared {
		r.Habits.add(record.previous.release.Tag, record.release.Tag, verdict.Findings)
	}

	// The raw findings are used here, since the config may switch off the rules for deprecations.
	record.noteDeprecationsAndAdditions(changes.Findings)
	for _, f := range lists.Filter(verdict.Findings, countsAsRemoval) {
		r.Removals = append(r.Removals, record.removal(f))
	}

	r.addNotChecked(record.release.Name, changes.Result)
}

// summarize makes a release's row in the review: how many changes it had, the bump that they needed, and the one it got.
// The needed bump is unknown if nothing was compared, or if no change was found and some schema was skipped.
func (r *reviewer) summarize(record *releaseRecord, verdict policy.Verdict, changes releaseChanges) Release {
	previous := record.previous.release.Tag
	row := Release{
		Name:        record.release.Name,
		Previous:    previous.Name,
		Summary:     verdict.Summary,
		Causes:      verdict.Causes,
		Defects:     len(verdict.OpenDefects()),
		Compared:    changes.compared,
		NotCompared: changes.notCompared,
	}
	if record.release.Exists() && previous.Exists() {
		row.Got = versioning.Step(previous.Version, record.release.Version)
	}

	needed := policy.Needs(r.cfg, verdict.Findings, previous, row.Got)
	cleanOnlyInPart := needed == versioning.BumpNone && len(changes.notCompared) > 0
	if !changes.compared || cleanOnlyInPart {
		row.Needed = unknownBump
		return row
	}
	row.Needed = needed
	row.TooSmall = row.Got != "" && needed.Exceeds(row.Got)
	return row
}

// addNotChecked adds the gaps of one release's comparison to the review. Ordinary gaps tend to repeat in every release,
// so each is listed once. A probe's coverage and its undetermined details differ between releases, so they are prefixed
// with the release's name. The details are kept apart, for --all.
func (r *reviewer) addNotChecked(releaseName string, result finding.Result) {
	inRelease := func(gap finding.Gap) text.Rich { return phrase.Gap(finding.InRelease{Release: releaseName, Gap: gap}) }
	r.NotChecked = lists.Union(r.NotChecked, phrase.Gaps(result.Gaps)...)
	r.NotChecked = append(r.NotChecked, lists.Distinct(result.Coverage, inRelease)...)
	r.undetermined = append(r.undetermined, lists.Distinct(result.Details, inRelease)...)
}
