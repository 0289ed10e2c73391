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

// FollowChloggen makes the style lay releases out as chloggen would. That tool is given the heading's words with each
// run, and its versions differ in their order, so both are taken from the changelog.
func (s *Style) FollowChloggen(reader note.Reader, file *edit.File, isDraft func(edit.Section) bool) {
	released := lists.Filter(samplesOf(file.Sections(), isDraft), func(one sample) bool { return one.Version != nil })
	s.chloggen = &chloggenLayout{reader: reader, sortsByComponent: sortsByComponent(released)}
	if len(released) == 0 {
		s.head = "## " + tagSlot
		return
	}

	// A template of the repository's own writes whatever else the headings have.
	newest := released[0]
	model, _ := newest.generalise(newest.Head)
	keepsHead := reader.Chloggen.SummaryTemplate == "" && strings.HasPrefix(string(s.head), "## ")
	if keepsHead && strings.HasPrefix(string(s.head), string(model.pattern)) {
		return
	}
	s.head = "## " + versionSlot
	if strings.Contains(newest.Heading, "v"+newest.Version.Original()) {
		s.head = "## v" + versionSlot
	}
}

// sortsByComponent reports whether a changelog's newest list that shows an order has its entries by component.
// It is true if no list shows one.
func sortsByComponent(released []sample) bool {
	// Fewer components may be in order by chance.
	const fewestComponents = 4

	for _, section := range recent(released) {
		orders := lists.Map(section.lists, componentsOf)
		if !lists.All(orders, slices.IsSorted) {
			return false
		}
		if slices.ContainsFunc(orders, func(order []string) bool { return len(slices.Compact(order)) >= fewestComponents }) {
			return true
		}
	}
	return true
}

// componentsOf lists the components of a list's entries, in order. Only an entry that links an issue can be a fragment's.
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

// isAsWritten reports whether a note is a chloggen fragment that can be listed as it is. It cannot if its type is
// unknown, or if the pull request has declared a break that the fragment does not.
func isAsWritten(n note.Note) bool {
	if n.Chloggen == nil || !slices.Contains(chloggen.Types(), n.Chloggen.ChangeType) {
		return false
	}
	return n.Chloggen.ChangeType == chloggen.Breaking || !n.IsBreaking()
}

// fragmentOf returns what chloggen's layout is given for a note, with its text made safe to publish.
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

// insertAtMarker puts a new release below chloggen's marker, byte for byte as that tool would. It does nothing where the
// changelog has no marker, or has entries already that the release has to be merged with.
func (s Style) insertAtMarker(file *edit.File, r changelog.Release, takeUnreleased bool) error {
	_, hasSection := file.Section(r.SemVer())
	unreleased, _ := file.Section(nil)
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
		file.InsertBelow(chloggen.Marker, release)
	}
	return nil
}
