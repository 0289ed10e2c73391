package guide

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/release/history"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// span is the range of releases that a guide is for. A guide's file records it, so that no run for another range replaces the guide.
type span struct {
	// from is a version or, for a start that has none, the beginning of a commit's or a schema's hash.
	from string
	// to is a version, or empty where the end has none.
	to string
}

// String names the range in an error message.
func (s span) String() string {
	if s.to == "" {
		return "the changes since " + s.from
	}
	return s.from + " to " + s.to
}

// spanOfReleases returns the range of versions that a plan covers, which a guide's file records so that a run for
// another range does not overwrite it. If the start is not a version tag, its short commit hash is used.
func spanOfReleases(p *plan.Plan) span {
	start, _ := versioning.ParseTag(p.Start.Name)
	shortCommit := fmt.Sprintf("%.12s", p.Start.Commit)
	return span{from: cmp.Or(canonicalVersion(start), shortCommit), to: canonicalVersion(p.Version)}
}

// spanOfSources returns the range of versions for a guide between two schema files or URLs, which the guide's file
// records so that a run for another range does not overwrite it. The versions come from the names before and after. If
// before has none, or the same as after, a hash of the old schema identifies the start.
func spanOfSources(before, after string, old *schema.Schema) span {
	from := canonicalVersion(history.VersionIn(before))
	to := canonicalVersion(history.VersionIn(after))
	if from != "" && from != to {
		return span{from: from, to: to}
	}

	hash := sha256.New()
	for _, key := range old.Keys() {
		hash.Write(old.Entries[key].Value.Raw)
	}
	return span{from: fmt.Sprintf("%.6x", hash.Sum(nil)), to: to}
}

// canonicalVersion writes a version as v1.2.3, however its tag or its file spells it. It is empty for the zero Tag.
func canonicalVersion(version versioning.Tag) string {
	if !version.Exists() {
		return ""
	}
	return "v" + version.Version.String()
}

// requireSameSpan returns an error unless the record in the last line of an existing guide shows that it was written
// for the same range of releases as g. That keeps a run for v2 to v3 from overwriting the guide for v1 to v2.
func (g *Guide) requireSameSpan(name string, recorded record) error {
	const waysOut = "Give this guide another --output, or add --replace to turn that file into it"

	earlier := recorded.span
	if earlier == nil {
		earlier = g.spanByTitle(recorded.ids)
	}
	if earlier == nil {
		return fmt.Errorf("%s does not show that it is the guide for %s, and is left as it is. %s", name, g.span, waysOut)
	}
	if earlier.from != g.span.from || !g.endsAtSameRelease(earlier.to) {
		return fmt.Errorf("%s is the guide for %s, not for %s, and is left as it is. %s", name, earlier, g.span, waysOut)
	}
	return nil
}

// spanByTitle works out which range of releases an existing guide is for, if an older relbot wrote it and recorded only
// the hashes of its blocks (isRecorded). The title names the range, and its hash is recorded even if it was edited
// since. So this hashes the likely titles: from g's start to g's end, or to the next patch, minor or major version. It
// returns nil if none is recorded.
func (g *Guide) spanByTitle(isRecorded map[string]bool) *span {
	if g.From == "" {
		return nil // Such a title names no releases.
	}
	wasTitled := func(to string) bool { return isRecorded[blockID(normalisedText(titleOf(g.From, to)), 0)] }
	if wasTitled(g.To) {
		return &g.span
	}

	start, isRelease := versioning.ParseTag(g.From)
	if !isRelease {
		return nil
	}
	for _, bump := range []versioning.Bump{versioning.BumpPatch, versioning.BumpMinor, versioning.BumpMajor} {
		if next := start.Next(bump); wasTitled(next.Name) {
			return &span{from: g.span.from, to: canonicalVersion(next)}
		}
	}
	return nil
}

// endsAtSameRelease reports whether this guide ends at the same release as an existing guide's file, which recorded
// recordedVersion as its end, so that the file may be updated. The numbers may differ: a planned 1.3.0 can become 2.0.0
// until it is tagged, and 2.0.0-rc.1 leads to 2.0.0. A file that recorded no version fits any end.
func (g *Guide) endsAtSameRelease(recordedVersion string) bool {
	was, hadVersion := versioning.ParseTag(recordedVersion)
	is, hasVersion := versioning.ParseTag(g.span.to)
	switch {
	case !hadVersion:
		return true
	case !hasVersion:
		return false
	case was.Version.Equal(is.Version):
		return true
	case was.IsPrerelease() && versioning.Core(was.Version).Equal(versioning.Core(is.Version)):
		return was.Version.LessThan(is.Version)
	}

	// Only a repository's tags can show that the earlier number was never released.
	if g.releases == nil {
		return false
	}
	wasReleased := g.releases.Find(was.With(versioning.Core(was.Version))).Exists()
	// The next version may also fall, as when a break is reverted. But a lower version that is tagged, and that the
	// user has named as the end, is a different and earlier release.
	isPastRelease := !was.Version.LessThan(is.Version) && g.releases.Find(is).Exists() && !g.endsAtHead
	return !wasReleased && !isPastRelease
}
