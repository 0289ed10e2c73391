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

// spanOfReleases is the range of a plan. A start that is no release is named by its commit.
func spanOfReleases(p *plan.Plan) span {
	start, _ := versioning.ParseTag(p.Start.Name)
	shortCommit := fmt.Sprintf("%.12s", p.Start.Commit)
	return span{from: cmp.Or(canonicalVersion(start), shortCommit), to: canonicalVersion(p.Version)}
}

// spanOfSources is the range between two SOURCE arguments, by the versions in their names.
// Where those do not tell the start, it is named by a hash of old, the schema in the first source.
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

// requireSameSpan gives an error unless a file's record shows that it was written for this guide's range.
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

// spanByTitle recovers the range of a record that lists only IDs, as those of earlier releases do. The title's ID is among
// them even if the title has been edited since, so it tries each title that this guide could have had. It is nil if none fits.
func (g *Guide) spanByTitle(isRecorded map[string]bool) *span {
	if g.From == "" {
		return nil // Such a title names no releases.
	}
	wasTitled := func(to string) bool { return isRecorded[blockID(wordsOf(titleOf(g.From, to)), 0)] }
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

// endsAtSameRelease reports whether the guide ends at the release for which an earlier run recorded a version.
// The two versions may differ, since a release's number can change until it is tagged, and a candidate leads to its release.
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
	// The number of an untagged release falls again when a break is undone, but not to that of a past release.
	isPastRelease := !was.Version.LessThan(is.Version) && g.releases.Find(is).Exists() && !g.endsAtHead
	return !wasReleased && !isPastRelease
}
