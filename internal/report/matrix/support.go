package matrix

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/release/support"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Support is the table of a project's releases against Kubernetes' releases.
type Support struct {
	// Rows has the newest release first.
	Rows   []support.Row
	Layout SupportLayout
}

const supportTitle = "Kubernetes versions by release"

// columns returns the Kubernetes releases of the grid. Unless the layout names them, they are the newest few, and as many
// more as it takes to show where a range starts, or that one ends.
func (s Support) columns() []kuberelease.Release {
	const fewest, most = 6, 12
	if !s.Layout.Versions.IsEmpty() {
		return s.Layout.Versions.List()
	}

	newest := k8sversions.Embedded().Newest()
	oldestShown := newest - most + 1
	first := newest - fewest + 1
	for _, row := range s.Rows {
		for _, edge := range []kuberelease.Release{row.From - 1, row.To, row.Declared.Releases.First()} {
			if edge >= oldestShown {
				first = min(first, edge)
			}
		}
	}
	return kuberelease.Between(first, newest).List()
}

// These are the states of a cell in the grid. Whether a release installs and whether it is supported are two questions,
// so each pair of answers has its own mark.
var (
	supportedMark  = mark{"supported", "declared as supported, and installs", "yes", "✓", "✅", "32"}
	installsMark   = mark{"installs", "installs, but is not declared as supported", "inst", "○", "🔹", "34"}
	overstatedMark = mark{"overstated", "declared as supported, but does not install", "FAIL", "!", "⚠️", "31"}
	refusesMark    = mark{"refuses", "does not install", "-", "–", "–", "2"}
	unknownMark    = markOf(k8sversions.Unknown)
)

// markIn returns the mark of a row's release on one Kubernetes release.
func markIn(row support.Row, release kuberelease.Release) mark {
	isDeclared := row.Declared.Releases.Has(release)
	switch {
	case !row.IsKnown() || !k8sversions.Embedded().Specs.Has(release):
		return unknownMark
	case row.Installs.Has(release) && isDeclared:
		return supportedMark
	case row.Installs.Has(release):
		return installsMark
	case isDeclared:
		return overstatedMark
	}
	return refusesMark
}

// marksOf returns a row's cells in a grid that has a column for each of some releases.
func marksOf(row support.Row, releases []kuberelease.Release) []mark {
	return lists.Map(releases, func(release kuberelease.Release) mark { return markIn(row, release) })
}

// legend lists the marks that appear in the grid.
func (s Support) legend() []mark {
	releases := s.columns()
	var used []mark
	for _, row := range s.Rows {
		used = append(used, marksOf(row, releases)...)
	}

	all := []mark{supportedMark, installsMark, overstatedMark, refusesMark, unknownMark}
	return lists.Filter(all, func(m mark) bool { return slices.Contains(used, m) })
}

// rangeColumn is one column of the table of ranges.
type rangeColumn struct {
	heading string
	// cell returns "" where the repository says nothing.
	cell func(support.Row) string
}

// rangeColumns returns the columns of the table of ranges, without those in which no release says anything.
func (s Support) rangeColumns() []rangeColumn {
	installs := "Installs on"
	if s.isOfProvider() {
		installs = "Its kinds are served by"
	}
	all := []rangeColumn{
		{installs, installsCell},
		{"Declared as supported", func(row support.Row) string { return row.Declared.String() }},
		{"Tested on", func(row support.Row) string { return row.TestedReleases().String() }},
		{"Built with client-go for", func(row support.Row) string { return row.BuiltWith.Releases.String() }},
	}
	return lists.Filter(all, func(column rangeColumn) bool {
		return slices.ContainsFunc(s.Rows, func(row support.Row) bool { return column.cell(row) != "" })
	})
}

// rangeHeadings returns the headings of some columns.
func rangeHeadings(columns []rangeColumn) []string {
	return lists.Map(columns, func(column rangeColumn) string { return column.heading })
}

// rangeCells returns a row's cells in some columns.
func rangeCells(row support.Row, columns []rangeColumn) []string {
	return lists.Map(columns, func(column rangeColumn) string { return cmp.Or(column.cell(row), "–") })
}

// installsCell says where a release installs: "1.31 and later".
func installsCell(row support.Row) string {
	switch {
	case !row.IsKnown():
		return "not known"
	case row.From == 0:
		return "none"
	}
	return row.Range().String()
}

// isOfProvider reports whether the ranges are those of a Pulumi provider, which is not installed in a cluster.
func (s Support) isOfProvider() bool {
	known := lists.Filter(s.Rows, support.Row.IsKnown)
	return len(known) > 0 && lists.All(known, func(row support.Row) bool { return row.IsOfProvider })
}

// Warnings returns a sentence about the releases that declare more than they install on, or that need an API turned on.
func (s Support) Warnings() []text.Rich { return s.inRuns(warningsOf) }

// Unchecked returns a sentence about the releases that have no range because something could not be read.
func (s Support) Unchecked() []text.Rich {
	return s.inRuns(func(row support.Row) []text.Rich { return row.NotChecked })
}

// warningsOf returns the warnings about one release, which follow its name.
func warningsOf(row support.Row) []text.Rich {
	var warnings []text.Rich
	if overstated := row.Overstated(); !overstated.IsEmpty() {
		fault := "the release does not install there"
		if row.IsOfProvider {
			fault = "some of the provider's kinds are not served there"
		}
		warnings = append(warnings, text.Richf("Kubernetes %s is declared as supported, in `%s`, but %s.",
			overstated, row.Declared.File, fault))
	}
	if len(row.OffByDefault) > 0 {
		const apisShown = 3
		warnings = append(warnings, text.Richf("It installs only where the cluster turns on %s.",
			text.SomeAsCode(row.OffByDefault, apisShown)))
	}
	return warnings
}

// notes returns the sentences that belong under the table. They keep a reader from taking one column for another.
func (s Support) notes() []text.Rich {
	meaning := text.Rich("A release installs where the API server accepts all that it ships. That is no promise of support.")
	if s.isOfProvider() {
		meaning = "The range is where Kubernetes serves each of the provider's kinds. That is no promise of support."
	}
	return []text.Rich{text.Richf("%s The newest Kubernetes that was checked is %s.", meaning, k8sversions.Embedded().Newest())}
}

// explanationsOf returns a sentence for each end of a row's range, or for each thing that kept it from being checked.
// withLines adds the line to the name of each file.
func explanationsOf(row support.Row, withLines bool) []text.Rich {
	if !row.IsKnown() {
		return row.NotChecked
	}

	// Several manifests may set one end, and the first stands for them. One manifest may set both ends.
	byEnd := lists.Groups(row.Reasons, func(reason support.Reason) support.Reason {
		return support.Reason{End: reason.End, Kubernetes: reason.Kubernetes}
	})
	sentences := lists.Distinct(byEnd, func(reasons []support.Reason) text.Rich { return sentenceOf(reasons[0], withLines) })
	if !row.Dropping.IsEmpty() {
		sentences = append(sentences, text.Richf("On %s, some of its fields do not work by default.", row.Dropping))
	}
	return sentences
}

// sentenceOf returns a reason as a sentence that ends in its file, and in the line too if withLines is set.
func sentenceOf(reason support.Reason, withLines bool) text.Rich {
	sentence := reason.Message.Capitalised()
	switch {
	case reason.File == "":
		return sentence + "."
	case withLines && reason.Line > 0:
		return text.Richf("%s, at `%s:%d`.", sentence, reason.File, reason.Line)
	}
	return text.Richf("%s, in `%s`.", sentence, reason.File)
}

// explanations returns the sentences that say what sets the range of each release.
func (s Support) explanations(withLines bool) []text.Rich {
	return s.inRuns(func(row support.Row) []text.Rich { return explanationsOf(row, withLines) })
}

// inRuns returns what sentencesOf says of each row, after the row's name. Releases that follow one another are named
// together where it says the same of them.
func (s Support) inRuns(sentencesOf func(support.Row) []text.Rich) []text.Rich {
	ofRows := lists.Map(s.Rows, func(row support.Row) text.Rich { return text.JoinRich(sentencesOf(row), " ") })

	var runs []text.Rich
	for first := 0; first < len(ofRows); {
		last := first
		for last+1 < len(ofRows) && ofRows[last+1] == ofRows[first] {
			last++
		}

		names := text.AsCode(s.Rows[first].Name)
		if last > first {
			names = text.AsCode(s.Rows[last].Name) + " to " + names
		}
		if ofRows[first] != "" {
			runs = append(runs, names+": "+ofRows[first])
		}
		first = last + 1
	}
	return runs
}
