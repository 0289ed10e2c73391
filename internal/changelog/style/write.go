package style

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Section renders a release as a section of a changelog. head is its heading, with any lines that the style always puts
// next to it, and body is the rest. They are separate because an existing section keeps its own heading.
func (s Style) Section(r changelog.Release) (head, body string, err error) {
	var whole string
	switch {
	case s.Template != nil:
		whole, err = s.executeTemplate(r)
	case s.Changie != nil:
		whole, err = s.Changie.Render(r, s)
	case s.chloggen != nil:
		whole, err = s.chloggen.render(r, s)
	case s.Name == GitHub:
		return s.heading(r), s.gitHubBody(r, "###"), nil
	default:
		return s.heading(r), s.groupedBody(r), nil
	}

	// A template or a tool's formats need not write a heading that names the version.
	head, body = edit.SplitHead(whole, r.SemVer())
	if head == "" {
		head = s.heading(r)
	}
	body = strings.Trim(body, "\r\n")
	if body != "" {
		body += "\n"
	}
	return head, body, err
}

var errUnclosedBlock = errors.New("a comment or a code sample above the release is never closed, and would swallow it")

// Write adds to a changelog whatever it lacks of a release, and keeps what people have written there. takeUnreleased
// makes the entries under Unreleased part of the release. The remarks are sentences for the user.
func (s Style) Write(file *edit.File, r changelog.Release, takeUnreleased bool) (remarks []string, err error) {
	if s.usesChangie() {
		return s.writeUnderChangiesHeadings(file, r, takeUnreleased)
	}
	return s.write(file, r, takeUnreleased)
}

// write does the work of Write, for a text whose headings are known to be headings.
func (s Style) write(file *edit.File, r changelog.Release, takeUnreleased bool) (remarks []string, err error) {
	head, body, err := s.Section(r)
	if err != nil {
		return nil, err
	}
	if !s.InSeries {
		s.startChangelog(file)
	}

	hadEntries := hasEntriesFor(file, r, takeUnreleased)
	if s.chloggen != nil && s.Template == nil {
		if err := s.insertAtMarker(file, r, takeUnreleased); err != nil {
			return nil, err
		}
	}
	err = openSection(file, edit.Opening{
		Version:        r.SemVer(),
		Head:           head,
		Body:           s.withBlankLinesAbove(body),
		Date:           s.date.format(r.Date),
		TakeUnreleased: takeUnreleased,
	})
	if err != nil {
		return nil, err
	}
	if hadEntries {
		if err := s.addWaitingFragments(file, r); err != nil {
			return nil, err
		}
	}

	merged, remarks, err := s.mergeMissing(file, r, body)
	if err != nil {
		return nil, err
	}
	section, found := file.Section(r.SemVer())
	if !found || s.isInUnclosedCodeBlock(file, r, merged) {
		return nil, errUnclosedBlock
	}

	// A template or a tool's formats have links of their own, and may mark a break in a way of their own.
	if !s.isCustom() {
		s.defineLinks(file, r)
		for _, n := range r.Understated(section.Body) {
			remarks = append(remarks, "The section does not list this as a breaking change: "+n.FirstLine())
		}
	}
	return append(remarks, remarksOnStaleSections(file, r)...), nil
}

// AddUnreleased puts the notes of some unreleased changes under the changelog's Unreleased heading, which has to exist.
// It returns their entries. Unlike Write, it adds a note even if an existing entry links the same pull request.
func (s Style) AddUnreleased(file *edit.File, r changelog.Release) (entries string, err error) {
	entries, err = s.bodyOf(r.Notes, r)
	if err != nil {
		return "", err
	}
	// The section with a nil version is Unreleased. s.rank gives the order of headings, for placing a new one.
	file.Merge(nil, entries, s.rank)
	return entries, nil
}

// startChangelog gives a new changelog what the style has above the releases: a title and, for Keep a Changelog,
// an Unreleased section. HashiCorp's changelogs have no title.
func (s Style) startChangelog(file *edit.File) {
	if file.IsEmpty() && s.Name != HashiCorp {
		file.Append("# Changelog")
	}
	if s.Name == KeepAChangelog && !s.isCustom() && len(file.Sections()) == 0 {
		file.Open(edit.Opening{Head: s.unreleasedHead})
	}
}

// hasEntriesFor reports whether a changelog already has text for a release, which new entries have to be merged with:
// in the release's own section or, if takeUnreleased is set, under Unreleased.
func hasEntriesFor(file *edit.File, r changelog.Release, takeUnreleased bool) bool {
	own, _ := file.Section(r.SemVer())
	unreleased, _ := file.Section(nil)
	return own.Body != "" || (takeUnreleased && unreleased.Body != "")
}

// openSection makes sure that a changelog has a release's section. It fails if a later run could not find that section.
func openSection(file *edit.File, opening edit.Opening) error {
	file.Open(opening)
	if own, _ := edit.SplitHead(opening.Head, opening.Version); own == "" {
		return fmt.Errorf("the heading %q does not name the version, so it could not be found again", opening.Head)
	}
	if _, found := file.Section(opening.Version); !found {
		return errUnclosedBlock
	}
	return nil
}

// mergeMissing adds to a release's section of the changelog whatever it still lacks. body is the release's complete
// rendered text. An empty section gets all of it, and one with entries gets only the notes that it does not cover yet,
// even in other words. It returns the text that was merged, so that the caller can check that it arrived, and remarks
// for the user.
func (s Style) mergeMissing(
	file *edit.File, r changelog.Release, body string,
) (merged string, remarks []string, err error) {
	section, _ := file.Section(r.SemVer())
	if section.Body == "" {
		file.Merge(r.SemVer(), body, s.rank)
		return body, nil, nil
	}
	// A section that holds every line is left alone, whatever a template would make of fewer notes.
	if s.holdsEveryLine(file, r, body) {
		return body, nil, nil
	}

	missing, remarks, err := s.missingFrom(section.Body, r)
	if err != nil {
		return "", nil, err
	}
	file.Merge(r.SemVer(), missing, s.rank)
	return missing, remarks, nil
}

// holdsEveryLine reports whether a release's section has all of body already, so that merging it would change nothing.
func (s Style) holdsEveryLine(file *edit.File, r changelog.Release, body string) bool {
	trial := file.Clone()
	trial.Merge(r.SemVer(), body, s.rank)
	return bytes.Equal(trial.Bytes(), file.Bytes())
}

// isInUnclosedCodeBlock reports whether text that was just written to a release's section has landed in a code block
// that was left open higher up in the changelog, so that the write can be refused. That shows when the text has a code
// fence of its own: the fence closes the open block, and the section, when it is parsed again, lacks some of the text.
func (s Style) isInUnclosedCodeBlock(file *edit.File, r changelog.Release, written string) bool {
	return len(markdown.Fences(written)) > 0 && !s.holdsEveryLine(file, r, written)
}

// remarksOnStaleSections returns a remark for each section that an earlier run probably wrote for the same changes
// under a lower version, such as 1.3.0 before a break made the release 2.0.0, so that the user can delete it. Such a
// section is between the previous release and this one, has no tag, and lists some of the release's notes.
func remarksOnStaleSections(file *edit.File, r changelog.Release) []string {
	previous, ok := versioning.ParseTag(r.PreviousTag)
	version := r.SemVer()
	if !ok || version == nil {
		return nil
	}

	var remarks []string
	for _, section := range file.Sections() {
		other := section.Version
		if other == nil || other.Prerelease() != "" {
			continue
		}
		isBetween := other.GreaterThan(previous.Version) && other.LessThan(version)
		if !isBetween || r.Released.Find(versioning.Tag{Version: other}).Exists() {
			continue
		}
		if rest, _ := r.Without(section.Body); len(rest.Notes) < len(r.Notes) {
			remarks = append(remarks, fmt.Sprintf(
				"The section of %s lists some of the same changes. If %s was never released, delete it.", other, other))
		}
	}
	return remarks
}

// missingFrom renders the part of a release that its existing section does not cover yet, for the caller to merge in.
// Entries that people have reworded, and a schema report that is out of date, are not replaced. The remarks tell the
// user of those.
func (s Style) missingFrom(section string, r changelog.Release) (body string, remarks []string, err error) {
	rest, reworded := r.Without(section)
	isThere := s.Finder(section, r)
	rest.Notes = lists.Reject(rest.Notes, isThere)
	reworded = lists.Reject(reworded, isThere)
	if strings.Contains(section, k8sversions.SupportedHeading) {
		rest.Kubernetes = nil
	}

	if len(reworded) > 0 {
		names := slices.Compact(lists.Map(reworded, changelog.NameOf))
		remarks = append(remarks, "Kept the section's own wording for "+text.List(names, "and")+".")
	}
	if old := s.reportHeadingIn(section); old != "" {
		if current := s.schemaReport(r); current != "" && !strings.HasPrefix(current, old) {
			remarks = append(remarks, "The schema report in the section is out of date. Delete it to have it written again.")
		}
	}

	switch {
	case s.isCustom() && len(rest.Notes) == 0:
		return "", remarks, nil
	case s.usesChangie():
		body, err = s.Changie.renderEntries(rest, s)
		return body, remarks, err
	}
	_, body, err = s.withoutPartsAlreadyIn(section, r).Section(rest)
	// The github style and templates write their "Full Changelog" line as part of the body.
	if strings.Contains(section, fullChangelog) {
		body = strings.TrimSuffix(body, fullChangelog+r.CompareURL()+"\n")
	}
	return body, remarks, err
}

// reportHeadingIn returns the first line of the report of schema changes that the github style has written into a
// section, so that the report is not written twice, and one that is out of date can be noticed. It returns "" if there
// is none, and in any other style.
func (s Style) reportHeadingIn(section string) string {
	if s.Name != GitHub || s.isCustom() {
		return ""
	}
	return changelog.ReportHeading.FindString(section)
}

// withoutPartsAlreadyIn returns a copy of the style that leaves out the schema report and the closing line where a release's
// section has them already, so that it does not get them twice.
func (s Style) withoutPartsAlreadyIn(section string, r changelog.Release) Style {
	if s.reportHeadingIn(section) != "" {
		s.WithoutReport = true
	}
	hasOwnFoot := s.foot != "" && strings.Contains(section, s.fillSlots(s.foot, r))
	if hasOwnFoot || strings.Contains(section, fullChangelog) {
		s.foot = ""
	}
	return s
}

// defineLinks adds the line that defines the link of a release's heading, in a style that has such lines. If the
// release is the newest, it also makes the link of the Unreleased heading compare from the release's tag.
func (s Style) defineLinks(file *edit.File, r changelog.Release) {
	if s.linkTarget == "" {
		return
	}
	if label, target := s.linkDefinition(r); target != "" {
		file.Link(label, target)
	}

	sections := file.Sections()
	if r.Version == "" || len(sections) < 2 {
		return
	}
	top, next := sections[0], sections[1]
	isRightBelowUnreleased := top.Version == nil && next.Version != nil && next.Version.Equal(r.SemVer())
	if !isRightBelowUnreleased {
		return
	}

	file.MoveUnreleasedLink(changelog.EscapeRef(r.Tag))
	unreleased := changelog.Release{Repository: r.Repository, Forge: r.Forge, PreviousTag: r.Tag, Tag: "HEAD"}
	label, target := s.linkDefinition(unreleased)
	if target != "" && strings.Contains(strings.ToLower(top.Heading), "[unreleased]") {
		file.Link(label, target)
	}
}
