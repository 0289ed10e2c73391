package style

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Section is a release as it stands in a changelog: its heading with the lines that go with it, and what follows.
func (s Style) Section(r changelog.Release) (head, body string, err error) {
	var out string
	switch {
	case s.Template != nil:
		out, err = s.execute(r)
	case s.Changie != nil:
		out, err = s.Changie.Render(r, s)
	case s.Name == GitHub:
		return s.heading(r), s.gitHubBody(r, "###"), nil
	default:
		return s.heading(r), s.groupedBody(r), nil
	}
	head, body = edit.SplitHead(out, r.SemVer())
	if body = strings.Trim(body, "\r\n"); body != "" {
		body += "\n"
	}
	return cmp.Or(head, s.heading(r)), body, err
}

var errSwallowed = errors.New("a comment or a code sample above the release is never closed, and would swallow it")

// Write adds to a changelog whatever it lacks of a release. takeUnreleased makes the entries
// under Unreleased part of the release. The remarks are sentences for whoever ran it.
func (s Style) Write(file *edit.File, r changelog.Release, takeUnreleased bool) (remarks []string, err error) {
	head, body, err := s.Section(r)
	if err != nil {
		return nil, err
	}
	version := r.SemVer()
	if file.IsEmpty() && s.Name != HashiCorp {
		file.Append("# Changelog")
	}
	if s.Name == KeepAChangelog && !s.isCustom() && len(file.Sections()) == 0 {
		file.Open(edit.Opening{Head: s.pending})
	}
	hadEntries := hasEntriesFor(file, r, takeUnreleased)
	file.Open(edit.Opening{Version: version, Head: head, Body: s.spaced(body), Date: s.date.format(r.Date), TakeUnreleased: takeUnreleased})
	section, found := file.Section(version)
	if own, _ := edit.SplitHead(head, version); own == "" {
		return nil, fmt.Errorf("the heading %q does not name the version, so it could not be found again", head)
	} else if !found {
		return nil, errSwallowed
	}
	if hadEntries {
		if err := s.addWaiting(file, r); err != nil {
			return nil, err
		}
		section, _ = file.Section(version)
	}
	// A section that holds every line is left alone, whatever a template would make of fewer notes.
	whole := file.Clone()
	if whole.Merge(version, body, s.rank); section.Body == "" {
		*file = *whole
	} else if !bytes.Equal(whole.Bytes(), file.Bytes()) {
		if body, remarks, err = s.remainder(r, section.Body); err != nil {
			return nil, err
		}
		file.Merge(version, body, s.rank)
	}
	if section, found = file.Section(version); !found || s.isSwallowed(file, r, body) {
		return nil, errSwallowed
	}
	if s.target != "" && !s.isCustom() {
		s.addLinks(file, r)
	}
	// A template may mark a break in a way of its own.
	if !s.isCustom() {
		for _, n := range r.Understated(section.Body) {
			remarks = append(remarks, "The section does not list this as a breaking change: "+n.FirstLine())
		}
	}
	return append(remarks, overlaps(file, r)...), nil
}

// hasEntriesFor reports whether the release's section will start from entries that the file has already.
func hasEntriesFor(file *edit.File, r changelog.Release, takeUnreleased bool) bool {
	own, _ := file.Section(r.SemVer())
	unreleased, _ := file.Section(nil)
	return own.Body != "" || takeUnreleased && unreleased.Body != ""
}

// isSwallowed reports whether a code sample that was left open above has taken in what was written.
func (s Style) isSwallowed(file *edit.File, r changelog.Release, body string) bool {
	if len(markdown.Fences(body)) == 0 {
		return false
	}
	again := file.Clone()
	again.Merge(r.SemVer(), body, s.rank)
	return !bytes.Equal(again.Bytes(), file.Bytes())
}

// overlaps points out a section that an earlier run wrote for these changes, before they needed a higher version.
func overlaps(file *edit.File, r changelog.Release) (remarks []string) {
	previous, ok := versioning.ParseTag(r.PreviousTag)
	version := r.SemVer()
	if !ok || version == nil {
		return nil
	}
	for _, section := range file.Sections() {
		other := section.Version
		if other == nil || other.Prerelease() != "" || !other.GreaterThan(previous.Version) || !other.LessThan(version) ||
			r.Released.Find(versioning.Tag{Version: other}).Exists() {
			continue
		}
		if rest, _ := r.Without(section.Body); len(rest.Notes) < len(r.Notes) {
			remarks = append(remarks, fmt.Sprintf("The section of %s lists some of the same changes. If %s was never released, delete it.", other, other))
		}
	}
	return remarks
}

// remainder is the body of what a section does not say yet.
func (s Style) remainder(r changelog.Release, section string) (body string, remarks []string, err error) {
	rest, reworded := r.Without(section)
	byChangie := s.Changie != nil && s.Template == nil
	if byChangie {
		isThere := s.Finder(section, r)
		rest.Notes, reworded = slices.DeleteFunc(rest.Notes, isThere), slices.DeleteFunc(reworded, isThere)
	}
	if len(reworded) > 0 {
		var links []string
		for _, n := range reworded {
			links = append(links, changelog.NameOf(n))
		}
		remarks = append(remarks, "Kept the section's own wording for "+text.List(slices.Compact(links), "and")+".")
	}
	if old := changelog.ReportHeading.FindString(section); old != "" && s.Name == GitHub && !s.isCustom() {
		if current := s.schemaReport(r); current != "" && !strings.HasPrefix(current, old) {
			remarks = append(remarks, "The schema report in the section is out of date. Delete it to have it written again.")
		}
		s.WithoutReport = true
	}
	if strings.Contains(section, k8sversions.SupportedHeading) {
		rest.Kubernetes = nil
	}
	if s.isCustom() && len(rest.Notes) == 0 {
		return "", remarks, nil
	} else if byChangie {
		body, err = s.Changie.entries(rest, s)
		return body, remarks, err
	}
	if strings.Contains(section, fullChangelog) || s.foot != "" && strings.Contains(section, s.fill(s.foot, r)) {
		s.foot = ""
	}
	if _, body, err = s.Section(rest); strings.Contains(section, fullChangelog) {
		body = strings.TrimSuffix(body, fullChangelog+r.CompareURL()+"\n")
	}
	return body, remarks, err
}

func (s Style) addLinks(file *edit.File, r changelog.Release) {
	if label, target := s.definition(r); target != "" {
		file.Link(label, target)
	}
	sections := file.Sections()
	if r.Version == "" || len(sections) < 2 || sections[0].Version != nil || sections[1].Version == nil || !sections[1].Version.Equal(r.SemVer()) {
		return
	}
	file.MoveUnreleasedLink(changelog.EscapeRef(r.Tag))
	label, target := s.definition(changelog.Release{Repository: r.Repository, Forge: r.Forge, PreviousTag: r.Tag, Tag: "HEAD"})
	if target != "" && strings.Contains(strings.ToLower(sections[0].Heading), "[unreleased]") {
		file.Link(label, target)
	}
}
