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

// gridReleases returns the Kubernetes releases that get a column each in the grid form of the table. Unless the layout
// names them, they are the newest six. Older ones are added, up to twelve in all, to show where a row's range starts or
// ends, or where its declared support starts.
func (s Support) gridReleases() []kuberelease.Release {
	const fewest, most = 6, 12
	if !s.Layout.Versions.IsEmpty() {
		return s.Layout.Versions.List()
	}

	newest := k8sversions.Embedded().Newest()
	oldestShown := newest - most + 1
	first := newest - fewest + 1
	for _, row := range s.Rows {
		// The start of a range shows only beside the release before it. An end that a row lacks is 0, and is skipped.
		beforeStart := row.From - 1
		for _, edge := range []kuberelease.Release{beforeStart, row.To, row.Declared.Releases.First()} {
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

// markIn returns the grid's symbol for one of the project's releases (row) on one Kubernetes release. It tells whether
// the release installs there, and whether the repository declares that as supported. It is "unknown" if the row could
// not be checked, or if the built-in table has no spec of that Kubernetes release.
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
	releases := s.gridReleases()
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

// rangeColumns returns the columns for the usual form of the table, whose cells are ranges of Kubernetes versions such
// as "1.31 and later". A column that would be empty for all of the project's releases is left out.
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

// rangeCells returns the ranges of Kubernetes versions that the given columns show for one of the project's releases,
// with a dash where the repository says nothing.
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

// Warnings returns a line for each release that claims to support Kubernetes versions on which it does not install, or
// that needs an API turned on. Consecutive releases with the same warnings share a line.
func (s Support) Warnings() []text.Rich { return s.perRelease(warningsOf) }

// Unchecked returns a line for each release that has no range of Kubernetes versions because something could not be
// read. The line names the release and what was not checked. Consecutive releases with the same text share a line.
func (s Support) Unchecked() []text.Rich {
	return s.perRelease(func(row support.Row) []text.Rich { return row.NotChecked })
}

// warningsOf returns the warnings about one of the project's releases: that it declares support for Kubernetes versions
// on which it does not install, and that it needs APIs which are off by default. The caller adds the release's name.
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

// notes returns the text under the table, which says what its ranges mean and up to which Kubernetes they were checked.
// It keeps a reader from taking "installs on" for a promise of support.
func (s Support) notes() []text.Rich {
	meaning := text.Rich("A release installs where the API server accepts all that it ships. That is no promise of support.")
	if s.isOfProvider() {
		meaning = "The range is where Kubernetes serves each of the provider's kinds. That is no promise of support."
	}
	return []text.Rich{text.Richf("%s The newest Kubernetes that was checked is %s.", meaning, k8sversions.Embedded().Newest())}
}

// explanationsOf says why one of the project's releases installs on just its range of Kubernetes versions: which
// manifest sets each end, and where some of its fields are off by default. For a release without a known range, it says
// what could not be read. withLineNumbers adds the line to the name of each file.
func explanationsOf(row support.Row, withLineNumbers bool) []text.Rich {
	if !row.IsKnown() {
		return row.NotChecked
	}

	// Several manifests may set one end, and the first stands for them. One manifest may set both ends.
	byEnd := lists.Groups(row.Reasons, func(reason support.Reason) support.Reason {
		return support.Reason{End: reason.End, Kubernetes: reason.Kubernetes}
	})
	sentences := lists.Distinct(byEnd, func(reasons []support.Reason) text.Rich { return sentenceOf(reasons[0], withLineNumbers) })
	if !row.Dropping.IsEmpty() {
		sentences = append(sentences, text.Richf("On %s, some of its fields do not work by default.", row.Dropping))
	}
	return sentences
}

// sentenceOf returns the sentence for a manifest that limits a release's range of Kubernetes versions, such as "Kind X
// needs Kubernetes 1.25 or later, in `crd.yaml`." withLineNumbers adds the line to the file's name.
func sentenceOf(reason support.Reason, withLineNumbers bool) text.Rich {
	sentence := reason.Message.Capitalised()
	switch {
	case reason.File == "":
		return sentence + "."
	case withLineNumbers && reason.Line > 0:
		return text.Richf("%s, at `%s:%d`.", sentence, reason.File, reason.Line)
	}
	return text.Richf("%s, in `%s`.", sentence, reason.File)
}

// explanations returns the list "What sets each range" under the table, which says for each release what limits its
// Kubernetes versions. withLineNumbers adds the line to the name of each file.
func (s Support) explanations(withLineNumbers bool) []text.Rich {
	return s.perRelease(func(row support.Row) []text.Rich { return explanationsOf(row, withLineNumbers) })
}

// perRelease returns a line for each of the project's releases of which sentencesOf says anything, with the release's
// name in front. Consecutive releases with the same sentences share a line, as in "`v1.2.0` to `v1.4.0`: …".
func (s Support) perRelease(sentencesOf func(support.Row) []text.Rich) []text.Rich {
	ofRows := lists.Map(s.Rows, func(row support.Row) text.Rich { return text.JoinRich(sentencesOf(row), " ") })

	var runs []text.Rich
	for first := 0; first < len(ofRows); {
		last := first
		for last+1 < len(ofRows) && ofRows[last+1] == ofRows[first] {
			last++
		}

		names := text.AsCode(s.Rows[first].Name)
		if last > first {
			// The rows have the newest release first.
			names = text.AsCode(s.Rows[last].Name) + " to " + names
		}
		if ofRows[first] != "" {
			runs = append(runs, names+": "+ofRows[first])
		}
		first = last + 1
	}
	return runs
}
