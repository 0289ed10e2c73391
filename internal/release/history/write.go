package history

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Text is the review for a terminal. Unless all is set, long lists of removals are cut.
func (h History) Text(all bool) string {
	var out strings.Builder
	out.WriteString(text.Line(h.headline()) + "\n\n")
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range h.table(text.Line) {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // A strings.Builder takes every write.
	for _, section := range h.sections(all) {
		out.WriteString("\n" + text.Line(section.heading) + "\n")
		for _, item := range section.items {
			out.WriteString(text.Line("  - "+item) + "\n")
		}
	}
	return out.String()
}

// Markdown is the review as GitHub-flavoured Markdown.
func (h History) Markdown(all bool) string {
	var out strings.Builder
	out.WriteString("### " + text.Markdown(h.headline()) + "\n\n")
	for i, row := range h.table(text.Markdown) {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			out.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
		}
	}
	for _, section := range h.sections(all) {
		out.WriteString("\n#### " + text.Markdown(section.heading) + "\n\n")
		for _, item := range section.items {
			out.WriteString("- " + text.Prose(item) + "\n")
		}
	}
	return out.String()
}

func (h History) headline() string {
	var defective []string
	for _, release := range h.Releases {
		if release.Defects > 0 {
			defective = append(defective, release.Name)
		}
	}
	if len(defective) == 0 {
		return h.bumpsSentence()
	}
	return h.bumpsSentence() + " " + text.List(defective, "and") + " shipped a defect, which no bump makes acceptable."
}

func (h History) bumpsSentence() string {
	var tooSmall []string
	gaps := 0
	for _, release := range h.Releases {
		if release.TooSmall {
			tooSmall = append(tooSmall, release.Name)
		}
		if len(release.NotCompared) > 0 {
			gaps++
		}
	}
	series, none := text.Count(len(h.Releases), "release")+" after "+h.First+".", " None"
	if gaps > 0 {
		series, none = fmt.Sprintf("%s %d could not be compared, or only in part.", series, gaps), " None of the others"
	}
	switch {
	case len(tooSmall) == 1:
		return series + " " + tooSmall[0] + " needed a larger bump than it got."
	case len(tooSmall) > 1:
		return series + " " + text.List(tooSmall, "and") + " needed larger bumps than they got."
	case h.Releases[0].Got == "", gaps == len(h.Releases):
		return series
	}
	return series + none + " needed a larger bump than it got."
}

func (h History) table(inert func(string) string) [][]string {
	rows := [][]string{{"Release", "After", "Breaking", "Risky", "Safe", "Waived", "Needed", "Got"}}
	for _, release := range h.Releases {
		got := cmp.Or(string(release.Got), "unknown")
		if release.TooSmall {
			got += " (too small)"
		}
		counts, needed := release.Causes, string(release.Needed)
		cells := []string{strconv.Itoa(counts.Breaking), strconv.Itoa(counts.Risky), strconv.Itoa(counts.Safe), strconv.Itoa(counts.Waived)}
		if !release.Compared {
			cells, needed = []string{"-", "-", "-", "-"}, "not compared"
		} else if len(release.NotCompared) > 0 {
			needed += " (compared in part)"
		}
		rows = append(rows, slices.Concat([]string{inert(release.Name), inert(release.Previous)}, cells, []string{needed, got}))
	}
	return rows
}

type section struct {
	heading string
	items   []string
}

func (h History) sections(all bool) []section {
	stops := section{heading: "Upgrades that cannot skip a release"}
	for _, stop := range h.Stops {
		stops.items = append(stops.items, stop.sentence())
	}
	sections := slices.Concat([]section{h.gaps(), stops}, h.removalSections(all), []section{{"Warnings", h.Warnings}, {"Not checked", h.NotChecked}})
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.items) == 0 })
}

// gaps gives each reason that releases were not compared, once.
func (h History) gaps() section {
	gaps, names := section{heading: "Not compared"}, map[string][]string{}
	for _, release := range h.Releases {
		for _, reason := range release.NotCompared {
			gaps.items, names[reason] = lists.Union(gaps.items, reason), append(names[reason], release.Name)
		}
	}
	for i, reason := range gaps.items {
		gaps.items[i] = text.Some(names[reason], 5) + ": " + reason
	}
	return gaps
}

func (s Stop) sentence() string {
	facts := fmt.Sprintf("%s stored %s until %s, and %s drops it.", s.CRD, s.Version, s.LastStoredIn, s.DroppedIn)
	if len(s.Via) == 0 {
		return facts + " No release in between can migrate the stored objects."
	}
	return facts + " Upgrade to " + text.List(s.Via, "or") + " first, and migrate the stored objects there."
}

// removalsShown is how many removals with the same story are listed.
const removalsShown = 20

// removalSections groups the removals by release, and by when they had been deprecated.
func (h History) removalSections(all bool) []section {
	several := slices.ContainsFunc(h.Removals, func(r Removal) bool { return r.Schema != h.Removals[0].Schema })
	var sections []section
	for _, removal := range h.Removals {
		heading := removal.story()
		at := slices.IndexFunc(sections, func(s section) bool { return s.heading == heading })
		if at < 0 {
			at, sections = len(sections), append(sections, section{heading: heading})
		}
		sections[at].items = append(sections[at].items, removal.label(several))
	}
	for i := range sections {
		items := sections[i].items
		if sections[i].heading += fmt.Sprintf(" (%d)", len(items)); len(items) > removalsShown && !all {
			sections[i].items = append(sections[i].items[:removalsShown], fmt.Sprintf("and %d more, which --all lists", len(items)-removalsShown))
		}
	}
	return sections
}

func (r Removal) story() string {
	event := cmp.Or(r.Rule.Row().Event, "Removed in") + " " + r.RemovedIn
	switch {
	case r.Rule.Is(diff.OnUpgrade):
		return event
	case r.DeprecatedIn != "":
		return event + ", deprecated in " + r.DeprecatedIn
	case r.Deprecated:
		return event + ", deprecated in " + r.DeprecatedBy + " or earlier"
	}
	return event + ", not marked deprecated"
}

func (r Removal) label(withSchema bool) string {
	label := r.String()
	if r.SubjectKind != schema.KindKind {
		label = r.SubjectKind.Noun() + " " + label
	}
	if !r.Rule.Is(diff.Gone) && r.Rule.Row().Event == "" {
		label += " (" + r.change + ")"
	}
	if withSchema {
		return "(" + r.Schema + ") " + label
	}
	return label
}
