package style

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/chloggen"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// chloggenLayout lays a release out as the tool chloggen does.
type chloggenLayout struct {
	reader note.Reader
	// sortsByComponent is false for the older versions of chloggen, which keep the order of the files' names.
	sortsByComponent bool
}

// FollowChloggen makes the style lay releases out as chloggen would. Two things are not in that tool's configuration,
// and are learnt from the changelog (file): how a heading spells the version, and whether entries are sorted by
// component, which depends on chloggen's version. isDraft identifies the sections that relbot may have written for the
// coming release, which are learnt from only if there are no others.
func (s *Style) FollowChloggen(reader note.Reader, file *edit.File, isDraft func(edit.Section) bool) {
	released := lists.Filter(samplesOf(file.Sections(), isDraft), func(one sample) bool { return one.Version != nil })
	s.chloggen = &chloggenLayout{reader: reader, sortsByComponent: sortsByComponent(released)}
	if len(released) == 0 {
		s.head = "## " + tagSlot // With no release to copy, a heading is the whole tag. A slot is a placeholder.
		return
	}

	// s.head is the pattern for a heading that Learn found in the changelog. It stays if chloggen's built-in template
	// could have written it, and it starts as the newest release's heading does. To compare the two, that heading's
	// version, tag and date are replaced with slots too.
	newest := released[0]
	newestWithSlots, _ := newest.generalise(newest.Head)
	startsLikeNewest := strings.HasPrefix(string(s.head), string(newestWithSlots.pattern))
	fitsBuiltInTemplate := reader.Chloggen.SummaryTemplate == "" && strings.HasPrefix(string(s.head), "## ")
	if fitsBuiltInTemplate && startsLikeNewest {
		return
	}

	// Otherwise the heading is just the version, with a "v" if the newest has one. If the repository has a template of
	// its own, that writes the rest.
	s.head = "## " + versionSlot
	if strings.Contains(newest.Heading, "v"+newest.Version.Original()) {
		s.head = "## v" + versionSlot
	}
}

// sortsByComponent reports whether a changelog's entries are sorted by component, as newer versions of chloggen write
// them. The newest of the released sections that shows an answer decides: by a list that is out of order, or by one
// that is sorted and has enough components for that to be no accident. It is true if none does.
func sortsByComponent(released []sample) bool {
	// Fewer components may be in order by chance.
	const fewestComponents = 4

	for _, section := range recent(released) {
		orders := lists.Map(section.lists, componentsOf)
		if !lists.All(orders, slices.IsSorted) {
			return false
		}
		hasEnoughComponents := func(order []string) bool { return len(slices.Compact(order)) >= fewestComponents }
		if slices.ContainsFunc(orders, hasEnoughComponents) {
			return true
		}
	}
	return true
}

// componentsOf lists the component of each entry in a changelog's list, to see whether they are sorted. It reads
// entries as chloggen writes them, such as "`agent`: Start faster. (#12)", and keeps the opening backtick. An entry
// without a component or an issue is skipped, since it did not come from a fragment.
func componentsOf(list entryList) []string {
	var components []string
	for _, item := range list.texts {
		component, rest, _ := strings.Cut(item, "`: ")
		if strings.HasPrefix(component, "`") && strings.Contains(rest, "(#") {
			components = append(components, component)
		}
	}
	return components
}

// render returns the text that chloggen would put into the changelog for a release. Notes from other sources follow the
// fragments of their type.
func (c *chloggenLayout) render(r changelog.Release, s Style) (string, error) {
	written := lists.Filter(r.Notes, isAsWritten)
	// chloggen reads the names that end in .yaml before those that end in .yml.
	slices.SortStableFunc(written, func(a, b note.Note) int {
		return cmp.Or(strings.Compare(path.Ext(a.File), path.Ext(b.File)), strings.Compare(a.File, b.File))
	})
	fragments := lists.Map(written, c.fragmentOf)
	if c.sortsByComponent {
		// chloggen's sort is not stable, so only the same one gives the same order within a component.
		slices.SortFunc(fragments, func(a, b chloggen.Fragment) int { return strings.Compare(a.Component, b.Component) })
	}

	others := changelog.Fold(lists.Reject(r.Notes, isAsWritten))
	fragments = append(fragments, lists.Map(others, c.fragmentOf)...)
	return c.reader.Chloggen.Render(strings.TrimLeft(s.heading(r), "# "), fragments)
}

// isAsWritten reports whether a note comes from a chloggen fragment that can be listed as its author wrote it, under
// its own change_type. It cannot if that type is unknown, or if the pull request has declared a break that the fragment
// does not.
func isAsWritten(n note.Note) bool {
	if n.Chloggen == nil || !slices.Contains(chloggen.Types(), n.Chloggen.ChangeType) {
		return false
	}
	return n.Chloggen.ChangeType == chloggen.Breaking || !n.IsBreaking()
}

// fragmentOf converts a note to the fragment that chloggen's layout prints, with unsafe markup such as raw HTML
// escaped. A note that came from a valid chloggen fragment keeps its fields. For any other, such as one about a schema
// change, the fields are worked out from the note.
func (c *chloggenLayout) fragmentOf(n note.Note) chloggen.Fragment {
	var fragment chloggen.Fragment
	if isAsWritten(n) {
		fragment = *n.Chloggen
		fragment.Note = escapeIfUnsafe(fragment.Note)
		fragment.SubText = escapeIfUnsafe(fragment.SubText)
		fragment.Issues = n.Numbers
	} else {
		fragment = c.reader.ChloggenFragment(n)
		fragment.Note, fragment.SubText, _ = strings.Cut(n.Unscoped().Markdown(), "\n")
	}

	// The component stands in a code span, which nothing in it may end.
	fragment.Component = strings.NewReplacer("`", "", "\n", " ").Replace(fragment.Component)
	return fragment
}

// insertAtMarker puts a new release below chloggen's line "<!-- next version -->", byte for byte as that tool would. It
// does nothing for unreleased changes. It also leaves a release that has to be merged with existing text to the caller:
// one that has a section already or, if takeUnreleased is set, takes over entries from under Unreleased.
func (s Style) insertAtMarker(file *edit.File, r changelog.Release, takeUnreleased bool) error {
	_, hasSection := file.Section(r.SemVer())
	unreleased, _ := file.Section(nil) // The section without a version is Unreleased.
	takesEntries := takeUnreleased && slices.ContainsFunc(unreleased.Parts(), isItem)
	if hasSection || takesEntries || r.Version == "" {
		return nil
	}

	release, err := s.chloggen.render(r, s)
	if err != nil {
		return err
	}
	// A template that writes no heading leaves the section to be made like any other.
	if head, _ := edit.SplitHead(release, r.SemVer()); head != "" {
		file.InsertBelow(chloggen.Marker, release) // This does nothing if the line is missing.
	}
	return nil
}
