package matrix

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding/wire"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/release/support"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// supportJSON is the table of a project's releases as programs read it.
type supportJSON struct {
	FormatVersion int `json:"formatVersion"`
	// CheckedTo is the newest Kubernetes release that was checked.
	CheckedTo kuberelease.Release `json:"checkedTo"`
	Releases  []releaseJSON       `json:"releases"`
	Warnings  []text.Rich         `json:"warnings"`
}

// releaseJSON is one of the project's releases.
type releaseJSON struct {
	Name         string              `json:"name"`
	InstallsFrom kuberelease.Release `json:"installsFrom,omitzero"`
	InstallsTo   kuberelease.Release `json:"installsTo,omitzero"`
	Reasons      []reasonJSON        `json:"reasons"`
	// FieldsOff are the releases in the range on which some of its fields do not work by default.
	FieldsOff  []kuberelease.Release `json:"fieldsOff,omitempty"`
	NotChecked []text.Rich           `json:"notChecked,omitempty"`

	Declared  []kuberelease.Release `json:"declared,omitempty"`
	Tested    []kuberelease.Release `json:"tested,omitempty"`
	BuiltWith kuberelease.Release   `json:"builtWith,omitzero"`
	// Sources are the lines that those three come from.
	Sources []sourceJSON `json:"sources,omitempty"`
	// Overstated are the declared releases on which it does not install.
	Overstated []kuberelease.Release `json:"overstated,omitempty"`
}

// reasonJSON is a manifest that sets an end of a range.
type reasonJSON struct {
	End        support.End         `json:"end"`
	Kubernetes kuberelease.Release `json:"kubernetes"`
	File       string              `json:"file,omitempty"`
	Line       int                 `json:"line,omitzero"`
	Message    text.Rich           `json:"message"`
}

// sourceJSON is a line in which the repository says something of Kubernetes' releases.
type sourceJSON struct {
	// Of is "declared", "tested" or "builtWith".
	Of      string `json:"of"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Written string `json:"written"`
}

// asJSON returns the table in the form that programs read.
func (s Support) asJSON() supportJSON {
	return supportJSON{
		FormatVersion: wire.FormatVersion,
		CheckedTo:     k8sversions.Embedded().Newest(),
		Releases:      lists.Map(s.Rows, releaseAsJSON),
		Warnings:      s.Warnings(),
	}
}

// releaseAsJSON converts the row of one of the project's releases into its form in the JSON output. That lists versions
// one by one, so a declared range without an end, such as "1.30 and later", stops at the newest known Kubernetes.
func releaseAsJSON(row support.Row) releaseJSON {
	declared := row.Declared.Releases
	if declared.IsOpen() {
		// A range that starts after the newest known release keeps its first one.
		last := max(declared.First(), k8sversions.Embedded().Newest())
		declared = declared.And(kuberelease.Between(1, last))
	}

	release := releaseJSON{
		Name:         row.Name,
		InstallsFrom: row.From,
		InstallsTo:   row.To,
		FieldsOff:    row.Dropping.List(),
		NotChecked:   row.NotChecked,
		Declared:     declared.List(),
		Tested:       row.TestedReleases().List(),
		BuiltWith:    row.BuiltWith.Releases.First(),
		Overstated:   row.Overstated().List(),
	}
	for _, reason := range row.Reasons {
		release.Reasons = append(release.Reasons, reasonJSON{
			End: reason.End, Kubernetes: reason.Kubernetes, File: reason.File, Line: reason.Line, Message: reason.Message,
		})
	}
	release.addSources("declared", row.Declared)
	release.addSources("tested", row.Tested...)
	release.addSources("builtWith", row.BuiltWith)
	return release
}

// addSources adds to a release's JSON the file and line of each claim, so that a program can tell where the repository
// names those Kubernetes versions. of is the JSON field that the claims fill, such as "tested". A claim without
// versions is skipped.
func (r *releaseJSON) addSources(of string, claims ...support.Claim) {
	for _, claim := range claims {
		if !claim.Releases.IsEmpty() {
			r.Sources = append(r.Sources, sourceJSON{Of: of, File: claim.File, Line: claim.Line, Written: claim.Written})
		}
	}
}
