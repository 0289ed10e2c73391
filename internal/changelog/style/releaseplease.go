package style

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/releaseplease"
)

// FollowReleasePlease makes the style group its entries as the tool release-please would, so that a changelog which
// that tool has kept goes on in the same form. It returns the Conventional Commit types, such as "feat", that the
// sections give a heading.
func (s *Style) FollowReleasePlease(sections []releaseplease.Section) (types []string) {
	// The form of the headings is kept only where it was learnt from the changelog.
	format := "### %s"
	wasLearnt := s.Name == ""
	if wasLearnt && s.layout == layoutHeaded {
		format = s.format
	}
	g := grouping{layout: layoutHeaded, format: format, established: true, byCommitType: true, listsEachUpdate: true}
	addGroup := func(title string, kinds ...note.Kind) {
		line := fmt.Sprintf(format, note.Plain(title))
		g.groups = append(g.groups, group{title: title, line: line, kinds: kinds, inUse: true})
	}

	addGroup("⚠ BREAKING CHANGES", note.Breaking)
	for _, section := range sections {
		if g.groupTitled(section.Title) < 0 {
			addGroup(section.Title, groupOfHeading(section.Title, "").kinds...)
		}
		at := g.groupTitled(section.Title)
		g.groups[at].types = append(g.groups[at].types, section.Type)
		types = append(types, section.Type)
	}
	g.addMissingGroups(commonGroups)

	s.Name = "" // It is no longer a built-in style.
	s.grouping = g
	s.entry.sorted = true
	return types
}
