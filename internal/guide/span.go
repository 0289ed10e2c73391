package guide

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"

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

// spanOfReleases is the range of a plan.
func spanOfReleases(p *plan.Plan) span {
	start, _ := versioning.ParseTag(p.Start.Name)
	return span{from: cmp.Or(spelt(start), fmt.Sprintf("%.12s", p.Start.Commit)), to: spelt(p.Version)}
}

// spelt writes a version in one way, however its tag or its file does. It is empty for the zero Tag.
func spelt(version versioning.Tag) string {
	if !version.Exists() {
		return ""
	}
	return "v" + version.Version.String()
}

// spanOfSources is the range between two SOURCE arguments. old is the schema in the first.
func spanOfSources(before, after string, old *schema.Schema) span {
	s := span{from: spelt(history.VersionIn(before)), to: spelt(history.VersionIn(after))}
	if s.from != "" && s.from != s.to {
		return s
	}

	hash := sha256.New()
	for _, key := range old.Keys() {
		hash.Write(old.Entries[key].Value.Raw)
	}
	s.from = fmt.Sprintf("%.6x", hash.Sum(nil))
	return s
}

func (s span) String() string {
	if s.to == "" {
		return "the changes since " + s.from
	}
	return s.from + " to " + s.to
}

var recordedSpan = regexp.MustCompile(`^<!-- schemarelease:guide from=(\S+) to=(\S*) `)

// inRecord is the span as the guide's last line holds it.
func (s span) inRecord() string {
	return "from=" + url.QueryEscape(s.from) + " to=" + url.QueryEscape(s.to)
}

// spanIn reads the span in a guide's record, if that has one.
func spanIn(record string) (s span, found bool) {
	match := recordedSpan.FindStringSubmatch(record)
	if match == nil {
		return span{}, false
	}
	// What a person has garbled reads as empty, and so as another range.
	s.from, _ = url.QueryUnescape(match[1])
	s.to, _ = url.QueryUnescape(match[2])
	return s, true
}

// spanByTitle recovers the span of a record that lists only IDs, as those of format version 1 do. The title's ID
// is among them even if the title has been edited since, so it tries each title that this guide could have had.
func (g *Guide) spanByTitle(recorded map[string]bool) (s span, found bool) {
	if g.From == "" {
		return span{}, false // Such a title names no releases.
	}
	ends := []string{g.To}
	if start, isRelease := versioning.ParseTag(g.From); isRelease {
		ends = append(ends, start.Next(versioning.BumpPatch).Name, start.Next(versioning.BumpMinor).Name, start.Next(versioning.BumpMajor).Name)
	}
	for _, end := range ends {
		title := blocksOf([]string{titleOf(g.From, end)}, func(id string) bool { return recorded[id] })[0]
		switch {
		case title.id != "" && end == g.To:
			return g.span, true
		case title.id != "":
			version, _ := versioning.ParseTag(end)
			return span{from: g.span.from, to: spelt(version)}, true
		}
	}
	return span{}, false
}

// requireSameSpan refuses to update a file whose generated parts are for another range.
// fresh has the IDs of the blocks that this guide generates.
func (g *Guide) requireSameSpan(name string, earlier record, fresh map[string]bool) error {
	losesNothing := true
	for id := range earlier.ids {
		losesNothing = losesNothing && fresh[id]
	}
	if losesNothing || g.Replaces {
		return nil
	}
	const waysOut = "Give this guide another --output, or add --replace to turn that file into it"

	was, found := spanIn(earlier.line)
	if !found {
		was, found = g.spanByTitle(earlier.ids)
	}
	switch {
	case !found:
		return fmt.Errorf("%s does not show that it is the guide for %s, and is left as it is. %s", name, g.span, waysOut)
	case was.from != g.span.from, !g.takesThePlaceOf(was.to):
		return fmt.Errorf("%s is the guide for %s, not for %s, and is left as it is. %s", name, was, g.span, waysOut)
	}
	return nil
}

// takesThePlaceOf reports whether the guide's end is the release that an earlier run called by a version.
// A release's number can change until it is tagged, and a candidate leads to its release.
func (g *Guide) takesThePlaceOf(version string) bool {
	was, hadVersion := versioning.ParseTag(version)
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
	case g.releases == nil || g.releases.Find(was.With(versioning.Core(was.Version))).Exists():
		return false
	}
	// An untagged version may fall again when a break is undone. It does not fall to a release that is out.
	return was.Version.LessThan(is.Version) || !g.releases.Find(is).Exists() || g.endsAtHead
}
