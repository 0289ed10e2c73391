package style

import (
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

type section struct {
	Type    string `json:"type"`
	Section string `json:"section"`
	Hidden  bool   `json:"hidden"`
}

type releasePleasePackage struct {
	Sections []section `json:"changelog-sections"`
}

// defaultSections apply where the configuration lists none.
var defaultSections = []section{
	{Type: "feat", Section: "Features"}, {Type: "feature", Section: "Features"}, {Type: "fix", Section: "Bug Fixes"},
	{Type: "perf", Section: "Performance Improvements"}, {Type: "deps", Section: "Dependencies"}, {Type: "revert", Section: "Reverts"},
}

// FollowReleasePlease takes the groups, and the commit types that have entries, from release-please's configuration.
// folder is the package's path. It gives the types that have a section.
func (s *Style) FollowReleasePlease(file note.File, folder string) (types []string, err error) {
	var config struct {
		releasePleasePackage
		Packages map[string]releasePleasePackage `json:"packages"`
	}
	if err := document.UnmarshalJSON(file.Path, file.Data, &config); err != nil {
		return nil, err
	}
	sections := defaultSections
	for _, listed := range [][]section{config.Sections, config.Packages[folder].Sections} {
		if listed != nil {
			sections = listed
		}
	}
	if s.Name != "" || s.layout != headed {
		s.format = "### %s"
	}
	g := grouping{format: s.format, settled: true, byType: true, listsEachUpdate: true}
	add := func(title string, kinds ...note.Kind) {
		g.groups = append(g.groups, group{title: title, line: fmt.Sprintf(g.format, note.Plain(title)), kinds: kinds, usual: true})
	}
	add("⚠ BREAKING CHANGES", note.Breaking)
	for _, one := range slices.DeleteFunc(slices.Clone(sections), func(one section) bool { return one.Hidden || one.Section == "" }) {
		if g.groupTitled(one.Section) < 0 {
			add(one.Section, groupNamed(one.Section, "").kinds...)
		}
		at := g.groupTitled(one.Section)
		g.groups[at].types, types = append(g.groups[at].types, one.Type), append(types, one.Type)
	}
	g.borrow(commonGroups)
	s.Name, s.grouping, s.entry.sorted = "", g, true
	return types, nil
}
