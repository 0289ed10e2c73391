package matrix

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// csvRecords is the matrix as CSV, with a line of headings. The leading columns are the same for every query,
// and one for each release follows. The list of supported versions has a record for each release instead.
func (m Matrix) csvRecords() [][]string {
	if m.ListOnly {
		records := [][]string{{"release", "released", "endOfLife"}}
		for _, column := range slices.Backward(m.Releases) {
			records = append(records, []string{column.Release.String(), column.Released, column.EndOfLife})
		}
		return records
	}

	headings := []string{
		"apiVersion", "kind", "field", "resource",
		"introduced", "deprecated", "removed",
		"planned", "default", "replacement",
	}
	headings = append(headings, lists.Map(m.Releases, Column.Label)...)
	return append([][]string{headings}, lists.Map(m.allRows(), m.csvRecord)...)
}

// csvRecord is one row as CSV, in the order of the headings in csvRecords. Of several resources it names the first.
func (m Matrix) csvRecord(row Row) []string {
	resource := ""
	if len(row.Resources) > 0 {
		resource = row.Resources[0]
	}

	record := []string{
		row.APIVersion, row.Kind, row.Field, resource,
		releaseOrBlank(row.Introduced), releaseOrBlank(row.Deprecated), releaseOrBlank(row.Removed),
		strings.Join(row.Planned, " "), string(row.Default), row.Replacement,
	}
	for _, column := range m.Releases {
		record = append(record, string(row.States[column.Release]))
	}
	return lists.Map(record, spreadsheetText)
}

// releaseOrBlank is a release as text, such as "1.25", or "" for the zero that stands for none.
func releaseOrBlank(release kuberelease.Release) string {
	if release == 0 {
		return ""
	}
	return release.String()
}

// spreadsheetText keeps a spreadsheet from running a cell as a formula,
// by putting an apostrophe before one that starts with =, +, - or @.
func spreadsheetText(cell string) string {
	cell = text.Visible(cell)
	trimmed := strings.TrimSpace(cell)
	if trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + cell
	}
	return cell
}
