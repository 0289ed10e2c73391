package matrix

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Query chooses a matrix's columns and rows.
type Query struct {
	Releases kuberelease.Releases
	// Kinds are each a kind in any case, with or without its group or apiVersion: "cronjob", "batch/v1/CronJob".
	Kinds []string
	// Fields are dotted paths, in which * stands for any text. With any, the rows are fields.
	Fields []string
	// Changed keeps only the rows that differ between the releases.
	Changed bool
	// Provider, a Pulumi schema, limits the rows to its resources.
	Provider *schema.Schema
	// FromSpecs says that the table is of the user's specs, between which there may be gaps.
	FromSpecs bool
}

// builder makes the rows that a query asks of the lifecycle table.
type builder struct {
	Query
	table   *k8sversions.Table
	columns []kuberelease.Release
}

// Build makes the matrix that a query asks for, from the table of what each Kubernetes release serves.
// Its rows are a provider's resources if the query has a provider, fields if it names any, and otherwise kinds.
func Build(table *k8sversions.Table, query Query) (Matrix, error) {
	b := builder{Query: query, table: table, columns: query.Releases.List()}
	apis, err := b.chosenAPIs()
	if err != nil {
		return Matrix{}, err
	}

	matrix := newMatrix("Kubernetes kinds by release", table, query.Releases)
	switch {
	case query.Provider != nil:
		err = b.addProvider(&matrix, apis)
	case len(query.Fields) > 0:
		matrix.Title = "Kubernetes fields by release"
		matrix.Rows, err = b.fieldRows(apis)
	default:
		matrix.Rows = b.kindRows(apis)
	}
	matrix.Notes = append(matrix.Notes, b.coverageNotes(matrix)...)
	return matrix, err
}

// chosenAPIs returns the APIs, each a kind in one apiVersion, that the matrix may have rows for. If the query names
// kinds, that is every version those kinds ever had. Otherwise it is every API that one of the query's releases serves.
// With a provider it is all APIs, since the provider's resources narrow them down later.
func (b builder) chosenAPIs() ([]*k8sversions.API, error) {
	if err := b.checkKindsExist(); err != nil {
		return nil, err
	}

	return lists.Filter(b.table.APIs, func(api *k8sversions.API) bool {
		if len(b.Kinds) > 0 {
			return slices.ContainsFunc(b.Kinds, func(name string) bool { return isNamed(api, name) })
		}
		return b.Provider != nil || b.anyColumnIn(api.Served)
	}), nil
}

// checkKindsExist refuses a query for a kind that the table does not have, and suggests a similar name.
func (b builder) checkKindsExist() error {
	for _, name := range b.Kinds {
		if slices.ContainsFunc(b.table.APIs, func(api *k8sversions.API) bool { return isNamed(api, name) }) {
			continue
		}

		var known []string
		for _, api := range b.table.APIs {
			known = append(known, api.Kind, api.String())
		}
		return fmt.Errorf("no release from %s serves the kind %q%s", b.table.Specs, name, text.Suggest(name, known))
	}
	return nil
}

// isNamed reports whether a name that the user gave means this API. In any case of letters, it may be
// "CronJob", "batch/CronJob" or "batch/v1/CronJob". The group that has no name is called "core".
func isNamed(api *k8sversions.API, name string) bool {
	withGroup := cmp.Or(api.Group, "core") + "/" + api.Kind
	return strings.EqualFold(name, api.Kind) ||
		strings.EqualFold(name, withGroup) ||
		strings.EqualFold(name, api.String())
}

// anyColumnIn reports whether any release that the matrix shows is among the given ones.
func (b builder) anyColumnIn(releases kuberelease.Releases) bool {
	return !releases.And(b.Releases).IsEmpty()
}

// kindRows makes a row for each API, or only for those that change if the query says so.
func (b builder) kindRows(apis []*k8sversions.API) []Row {
	rows := []Row{} // JSON is to show no rows as [], not as null.
	for _, api := range apis {
		row := b.kindRow(api)
		if !b.Changed || row.Changes() {
			rows = append(rows, row)
		}
	}
	return rows
}

// fieldRows makes a row for each field of the APIs that one of the query's patterns matches.
// A pattern that matches no field at all is an error.
func (b builder) fieldRows(apis []*k8sversions.API) ([]Row, error) {
	var rows []Row
	patternMatched := map[string]bool{}
	for _, api := range apis {
		seenPaths := map[string]bool{}
		for _, pattern := range b.Fields {
			for _, match := range b.matchFields(b.table.Shape(api), pattern) {
				patternMatched[pattern] = true
				if seenPaths[match.path] {
					continue
				}
				seenPaths[match.path] = true

				row := b.fieldRow(api, match.path, match.field.Releases())
				if !b.Changed || (row.Changes() && b.differsFromParent(match)) {
					rows = append(rows, row)
				}
			}
		}
	}

	for _, pattern := range b.Fields {
		if !patternMatched[pattern] {
			return nil, b.noSuchFieldError(apis, pattern)
		}
	}
	return rows, nil
}

// fieldMatch is a field of a kind that a pattern matches, with the field that holds it.
type fieldMatch struct {
	path          string
	field, parent k8sversions.Shape
}

// differsFromParent reports whether some release in the matrix has a field's parent but not the field. When only changed
// rows are wanted, that leaves out the many fields that merely appear and disappear with their parent.
func (b builder) differsFromParent(match fieldMatch) bool {
	return b.anyColumnIn(match.parent.Releases().Without(match.field.Releases()))
}

// matchFields lists the fields of a kind that a pattern matches. A plain path such as "spec.suspend" matches a field
// that any release has. A pattern such as "spec.*Policy" matches only fields that a release in the matrix has.
func (b builder) matchFields(kind k8sversions.Shape, pattern string) []fieldMatch {
	prefix, _, isGlob := strings.Cut(pattern, "*")
	if !isGlob {
		field := kind.Field(pattern)
		if pattern == "" || field.Releases().IsEmpty() {
			return nil
		}
		return []fieldMatch{{path: pattern, field: field, parent: kind.Field(finding.ParsePath(pattern).Parent().String())}}
	}

	var matches []fieldMatch
	kind.Walk(func(fieldPath string, field, parent k8sversions.Shape) bool {
		fits, _ := path.Match(pattern, fieldPath) // A malformed pattern matches nothing.
		if fits && b.anyColumnIn(field.Releases()) {
			matches = append(matches, fieldMatch{path: fieldPath, field: field, parent: parent})
		}
		mayHoldMatches := strings.HasPrefix(fieldPath, prefix) || strings.HasPrefix(prefix, fieldPath+".")
		return mayHoldMatches
	})
	return matches
}

// noSuchFieldError says that a pattern matches no field of the APIs, and suggests a field with the same parent.
func (b builder) noSuchFieldError(apis []*k8sversions.API, pattern string) error {
	parent := finding.ParsePath(pattern).Parent()
	var siblings []string
	for _, api := range apis {
		for _, name := range b.table.Shape(api).Field(parent.String()).Names() {
			siblings = append(siblings, parent.Child(name).String())
		}
	}

	searched := cmp.Or(text.List(b.Kinds, "or"), "Kubernetes")
	return fmt.Errorf("%s has no field %q in any release%s", searched, pattern, text.Suggest(pattern, siblings))
}

// coverageNotes are the notes that warn where a matrix goes beyond the table's specs:
// back before the oldest release, or on into what Kubernetes has only planned.
func (b builder) coverageNotes(matrix Matrix) []text.Rich {
	var notes []text.Rich
	if b.Releases.First() < b.table.Oldest() {
		const tooOld = "The table starts at %s, and knows nothing of earlier releases."
		notes = append(notes, text.Richf(tooOld, b.table.Oldest()))
	}

	hasPlans := slices.ContainsFunc(matrix.allRows(), func(row Row) bool { return len(row.Planned) > 0 })
	if hasPlans || b.Releases.Last() > b.table.Newest() {
		const tooNew = "* marks a plan: the table has no spec past %s, and plans cover kinds but not fields."
		notes = append(notes, text.Richf(tooNew, b.table.Newest()))
	}
	return notes
}
