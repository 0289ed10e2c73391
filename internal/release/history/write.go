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
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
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
			out.WriteString(text.Line("  - "+item.String()) + "\n")
		}
	}
	return out.String()
}

// Markdown is the review as GitHub-flavoured Markdown. Unless all is set, long lists of removals are cut.
func (h History) Markdown(all bool) string {
	var out strings.Builder
	out.WriteString("### " + text.Markdown(h.headline()) + "\n\n")

	table := h.table(text.Markdown)
	alignments := slices.Repeat([]string{"---"}, len(table[0]))
	out.WriteString(text.MarkdownTable(table, alignments))

	for _, section := range h.sections(all) {
		out.WriteString("\n#### " + text.Markdown(section.heading) + "\n\n")
		for _, item := range section.items {
			out.WriteString("- " + item.Markdown() + "\n")
		}
	}
	return out.String()
}

// headline sums the review up: how many releases it covers, which got too small a bump, and which shipped a defect.
func (h History) headline() string {
	defective := h.namesOf(func(release Release) bool { return release.Defects > 0 })
	if len(defective) == 0 {
		return h.bumpsSummary()
	}
	return h.bumpsSummary() + " " + text.List(defective, "and") + " shipped a defect, which no bump makes acceptable."
}

// namesOf names the reviewed releases that pass a test.
func (h History) namesOf(test func(Release) bool) []string {
	return lists.Map(lists.Filter(h.Releases, test), func(release Release) string { return release.Name })
}

// bumpsSummary returns the opening of the review, such as
// "12 releases after v1.0.0. v1.3.0 needed a larger bump than it got." If no bump was too small it says so, but only of
// releases that were compared in full, and only if their versions are known (Got is not empty).
func (h History) bumpsSummary() string {
	summary := text.Count(len(h.Releases), "release") + " after " + h.First + "."
	incomplete := lists.Count(h.Releases, func(release Release) bool { return len(release.NotCompared) > 0 })
	if incomplete > 0 {
		summary += fmt.Sprintf(" %d could not be compared, or only in part.", incomplete)
	}

	tooSmall := h.namesOf(func(release Release) bool { return release.TooSmall })
	switch {
	case len(tooSmall) == 1:
		return summary + " " + tooSmall[0] + " needed a larger bump than it got."
	case len(tooSmall) > 1:
		return summary + " " + text.List(tooSmall, "and") + " needed larger bumps than they got."
	case h.Releases[0].Got == "" || incomplete == len(h.Releases):
		return summary
	case incomplete > 0:
		return summary + " None of the others needed a larger bump than it got."
	}
	return summary + " None needed a larger bump than it got."
}

// table is the cells of the review's table: a header, and a row for each release.
// escape makes a release's name safe for the output's format.
func (h History) table(escape func(string) string) [][]string {
	rows := [][]string{{"Release", "After", "Breaking", "Risky", "Safe", "Waived", "Needed", "Got"}}
	for _, release := range h.Releases {
		names := []string{escape(release.Name), escape(release.Previous)}
		bumps := []string{release.neededCell(), release.gotCell()}
		rows = append(rows, slices.Concat(names, release.countCells(), bumps))
	}
	return rows
}

// countCells are the table's counts of a release's breaking, risky, safe and waived causes.
// A release that was not compared gets dashes, since zeros would make it look clean.
func (r Release) countCells() []string {
	if !r.Compared {
		return []string{"-", "-", "-", "-"}
	}
	return lists.Map([]int{r.Causes.Breaking, r.Causes.Risky, r.Causes.Safe, r.Causes.Waived}, strconv.Itoa)
}

// neededCell is the table's cell for the bump that a release needed, which says so if not all its schemas were compared.
func (r Release) neededCell() string {
	if !r.Compared {
		return "not compared"
	}
	if len(r.NotCompared) > 0 {
		return string(r.Needed) + " (compared in part)"
	}
	return string(r.Needed)
}

// gotCell is the table's cell for the bump that a release got, which says so if that was too small.
func (r Release) gotCell() string {
	got := cmp.Or(string(r.Got), "unknown")
	if r.TooSmall {
		return got + " (too small)"
	}
	return got
}

// section is a list under a heading.
type section struct {
	heading string
	items   []text.Rich
}

// sections are the lists that follow the table, without the empty ones. Unless all is set, long lists of removals are cut.
func (h History) sections(all bool) []section {
	sections := []section{
		{heading: "Not compared", items: h.reasonsNotCompared()},
		{heading: "Upgrades that cannot skip a release", items: lists.Map(h.Stops, Stop.explanation)},
	}
	sections = append(sections, h.removalSections(all)...)
	sections = append(sections,
		section{heading: "Warnings", items: h.Warnings},
		section{heading: "Not checked", items: h.NotChecked},
	)
	return lists.Filter(sections, func(s section) bool { return len(s.items) > 0 })
}

// reasonsNotCompared gives each reason that releases were not compared once, after the names of those releases.
func (h History) reasonsNotCompared() []text.Rich {
	var reasons []text.Rich
	releasesOf := map[text.Rich][]string{}
	for _, release := range h.Releases {
		for _, reason := range release.NotCompared {
			if releasesOf[reason] == nil {
				reasons = append(reasons, reason)
			}
			releasesOf[reason] = append(releasesOf[reason], release.Name)
		}
	}
	return lists.Map(reasons, func(reason text.Rich) text.Rich {
		return text.Richf("%s: %s", text.Some(releasesOf[reason], 5), reason)
	})
}

// explanation tells users why they cannot upgrade in one step, and at which release to migrate their stored objects.
func (s Stop) explanation() text.Rich {
	facts := text.Richf("`%s` stored %s until %s, and %s drops it.", s.CRD, s.Version, s.LastStoredIn, s.DroppedIn)
	if len(s.Via) == 0 {
		return facts + " No release in between can migrate the stored objects."
	}
	return facts + text.Richf(" Upgrade to %s first, and migrate the stored objects there.", text.List(s.Via, "or"))
}

// removalsShown is how many removals are listed under one heading, without --all.
const removalsShown = 20

// removalSections groups the removals by release, and by when they had been deprecated.
// Unless all is set, a long group is cut.
func (h History) removalSections(all bool) []section {
	severalSchemas := slices.ContainsFunc(h.Removals, func(r Removal) bool { return r.Schema != h.Removals[0].Schema })

	var sections []section
	for _, group := range lists.Groups(h.Removals, Removal.heading) {
		items := lists.Map(group, func(r Removal) text.Rich { return r.label(severalSchemas) })
		if len(group) > removalsShown && !all {
			items = append(items[:removalsShown], text.Richf("and %d more, which `--all` lists", len(group)-removalsShown))
		}
		heading := fmt.Sprintf("%s (%d)", group[0].heading(), len(group))
		sections = append(sections, section{heading: heading, items: items})
	}
	return sections
}

// heading says when something was removed and when it had been deprecated, as in "Removed in v2.0.0, deprecated in
// v1.4.0". It leaves the deprecation out for a change that breaks the upgrade itself, which no warning would help.
func (r Removal) heading() string {
	// Some rules have their own words in place of "Removed in", such as "No longer served from".
	event := cmp.Or(r.Rule.Row().Event, "Removed in") + " " + r.RemovedIn
	switch {
	case r.Rule.Is(finding.OnUpgrade):
		return event
	case r.DeprecatedIn != "":
		return event + ", deprecated in " + r.DeprecatedIn
	case r.Deprecated:
		return event + ", deprecated in " + r.DeprecatedBy + " or earlier"
	}
	return event + ", not marked deprecated"
}

// label returns a removal's line in the review, such as "resource `acme_queue`". A Kubernetes kind needs no noun before
// it. If the thing was not simply deleted, and the heading above does not say what happened, the change follows in
// parentheses. withSchema puts the schema's name first.
func (r Removal) label(withSchema bool) text.Rich {
	label := text.AsCode(r.change.Address(finding.Bare))
	if r.SubjectKind != schema.KindKind {
		label = text.Richf("%s %s", r.SubjectKind.Noun(), label)
	}
	headingTellsChange := r.Rule.Is(finding.Gone) || r.Rule.Row().Event != ""
	if !headingTellsChange {
		label += " (" + phrase.WordsOf(r.change).Change + ")"
	}
	if withSchema {
		return text.Richf("(%s) %s", r.Schema, label)
	}
	return label
}
