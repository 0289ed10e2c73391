package style

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

// releasePleaseSection is an item of "changelog-sections": a type of Conventional Commit, and the title it stands under.
type releasePleaseSection struct {
	Type    string `json:"type"`
	Section string `json:"section"`
	Hidden  bool   `json:"hidden"`
}

type releasePleasePackage struct {
	Sections []releasePleaseSection `json:"changelog-sections"`
}

// defaultReleasePleaseSections apply where the configuration lists none.
var defaultReleasePleaseSections = []releasePleaseSection{
	{Type: "feat", Section: "Features"},
	{Type: "feature", Section: "Features"},
	{Type: "fix", Section: "Bug Fixes"},
	{Type: "perf", Section: "Performance Improvements"},
	{Type: "deps", Section: "Dependencies"},
	{Type: "revert", Section: "Reverts"},
}

// FollowReleasePlease makes the style group its entries as the tool release-please would, so that a changelog which
// that tool has kept goes on in the same form. file is its configuration, and folder picks one of the packages in it.
// It returns the Conventional Commit types, such as "feat", that the configuration gives a heading.
func (s *Style) FollowReleasePlease(file note.File, folder string) (types []string, err error) {
	sections, err := releasePleaseSections(file, folder)
	if err != nil {
		return nil, err
	}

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
		if section.Hidden || section.Section == "" {
			continue
		}
		if g.groupTitled(section.Section) < 0 {
			addGroup(section.Section, groupOfHeading(section.Section, "").kinds...)
		}
		at := g.groupTitled(section.Section)
		g.groups[at].types = append(g.groups[at].types, section.Type)
		types = append(types, section.Type)
	}
	g.addMissingGroups(commonGroups)

	s.Name = "" // It is no longer a built-in style.
	s.grouping = g
	s.entry.sorted = true
	return types, nil
}

// releasePleaseSections reads "changelog-sections" from release-please's configuration: those of the package in a
// folder, or else those at the top level, or else that tool's defaults.
func releasePleaseSections(file note.File, folder string) ([]releasePleaseSection, error) {
	var parsed struct {
		releasePleasePackage
		Packages map[string]releasePleasePackage `json:"packages"`
	}
	if err := document.UnmarshalJSON(file.Path, file.Data, &parsed); err != nil {
		return nil, err
	}

	if own := parsed.Packages[folder].Sections; own != nil {
		return own, nil
	}
	if parsed.Sections != nil {
		return parsed.Sections, nil
	}
	return defaultReleasePleaseSections, nil
}
