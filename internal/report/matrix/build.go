package matrix

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Query chooses a matrix's columns and rows.
type Query struct {
	Releases k8sversions.Releases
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

type builder struct {
	Query
	table   *k8sversions.Table
	columns []k8sversions.Release
}

// Build answers a query from a table.
func Build(table *k8sversions.Table, query Query) (Matrix, error) {
	b := builder{Query: query, table: table, columns: query.Releases.List()}
	matrix := newMatrix("Kubernetes kinds by release", table, query.Releases)
	apis, err := b.chosenAPIs()
	if err != nil {
		return Matrix{}, err
	}
	switch {
	case query.Provider != nil:
		err = b.addProvider(&matrix, apis)
	case len(query.Fields) > 0:
		matrix.Title = "Kubernetes fields by release"
		matrix.Rows, err = b.fieldRows(apis)
	default:
		matrix.Rows = b.kindRows(apis)
	}
	matrix.Notes = append(matrix.Notes, b.limits(matrix)...)
	return matrix, err
}

// chosenAPIs are all the versions that the named kinds ever had, or else whatever the releases serve.
func (b builder) chosenAPIs() ([]*k8sversions.API, error) {
	var known []string
	for _, api := range b.table.APIs {
		known = append(known, api.Kind, api.String())
	}
	for _, name := range b.Kinds {
		if !slices.ContainsFunc(b.table.APIs, func(api *k8sversions.API) bool { return isNamed(api, name) }) {
			return nil, fmt.Errorf("no release from %s serves the kind %q%s", b.table.Specs, name, text.Suggest(name, known))
		}
	}
	return slices.DeleteFunc(slices.Clone(b.table.APIs), func(api *k8sversions.API) bool {
		if len(b.Kinds) == 0 {
			return b.Provider == nil && api.Served.And(b.Releases).IsEmpty()
		}
		return !slices.ContainsFunc(b.Kinds, func(name string) bool { return isNamed(api, name) })
	}), nil
}

func isNamed(api *k8sversions.API, name string) bool {
	return slices.ContainsFunc([]string{api.Kind, api.String(), cmp.Or(api.Group, "core") + "/" + api.Kind}, func(form string) bool {
		return strings.EqualFold(form, name)
	})
}

func (b builder) kindRows(apis []*k8sversions.API) []Row {
	rows := []Row{}
	for _, api := range apis {
		if row := b.kindRow(api); !b.Changed || row.Changes() {
			rows = append(rows, row)
		}
	}
	return rows
}

func (b builder) fieldRows(apis []*k8sversions.API) ([]Row, error) {
	var rows []Row
	matched := map[string]bool{}
	for _, api := range apis {
		seen := map[string]bool{}
		for _, pattern := range b.Fields {
			b.eachMatch(b.table.Shape(api), pattern, func(name string, field, parent k8sversions.Shape) {
				row := b.fieldRow(api, name, field.Releases())
				// A field that comes and goes with its parent is no change of its own.
				ownChange := row.Changes() && !parent.Releases().Without(field.Releases()).And(b.Releases).IsEmpty()
				if !seen[name] && (!b.Changed || ownChange) {
					rows = append(rows, row)
				}
				matched[pattern], seen[name] = true, true
			})
		}
	}
	for _, pattern := range b.Fields {
		if !matched[pattern] {
			return nil, b.noSuchField(apis, pattern)
		}
	}
	return rows, nil
}

func (b builder) eachMatch(top k8sversions.Shape, pattern string, visit func(name string, field, parent k8sversions.Shape)) {
	fixed, _, isGlob := strings.Cut(pattern, "*")
	if !isGlob {
		if field := top.Field(pattern); pattern != "" && !field.Releases().IsEmpty() {
			visit(pattern, field, top.Field(diff.Parent(pattern)))
		}
		return
	}
	top.Walk(func(name string, field, parent k8sversions.Shape) bool {
		if matches, _ := path.Match(pattern, name); matches && !field.Releases().And(b.Releases).IsEmpty() {
			visit(name, field, parent)
		}
		return strings.HasPrefix(name, fixed) || strings.HasPrefix(fixed, name+".")
	})
}

func (b builder) noSuchField(apis []*k8sversions.API, pattern string) error {
	var siblings []string
	for _, api := range apis {
		for _, name := range b.table.Shape(api).Field(diff.Parent(pattern)).Names() {
			siblings = append(siblings, diff.Child(diff.Parent(pattern), name))
		}
	}
	return fmt.Errorf("%s has no field %q in any release%s", cmp.Or(text.List(b.Kinds, "or"), "Kubernetes"), pattern, text.Suggest(pattern, siblings))
}

func (b builder) addProvider(matrix *Matrix, chosen []*k8sversions.API) error {
	provider, name := b.table.Provider(b.Provider), b.Provider.Package.Name
	if len(provider.Resources) == 0 {
		return fmt.Errorf("the provider %s has no resource with a Kubernetes kind's token, such as %[1]s:apps/v1:Deployment", name)
	}
	matrix.Title = "Resources of the " + name + " provider by Kubernetes release"
	for _, resource := range provider.Resources {
		if row := b.kindRow(resource.API); slices.Contains(chosen, resource.API) && (!b.Changed || row.Changes()) {
			row.Resources = resource.Tokens
			matrix.Rows = append(matrix.Rows, row)
		}
	}
	matrix.Lacks = b.kindRows(slices.DeleteFunc(b.table.Lacks(provider, b.Releases), func(api *k8sversions.API) bool { return !slices.Contains(chosen, api) }))
	matrix.OtherResources = provider.Others

	// The user's specs may lack a built-in kind altogether, and then none of them serves it.
	var unserved, foreign []string
	for _, token := range provider.Others {
		if api := k8sversions.Embedded().APIOfToken(token); api == nil {
			foreign = append(foreign, token)
		} else if !slices.Contains(unserved, api.String()) {
			unserved = append(unserved, api.String())
		}
	}
	switch all := provider.ServesAll(b.table.Specs); {
	case len(unserved) > 0:
		matrix.Notes = append(matrix.Notes, "In the provider, and in none of the specs: "+text.List(unserved, "and")+".")
	case all.IsEmpty():
		matrix.Notes = append(matrix.Notes, fmt.Sprintf("No one release serves all of the provider's %s.", text.Count(len(provider.Resources), "kind")))
	default:
		matrix.Notes = append(matrix.Notes, fmt.Sprintf("Releases that serve every kind that the provider has: %s.", all))
	}
	if len(foreign) > 0 {
		matrix.Notes = append(matrix.Notes, "Resources that match no served kind: "+text.List(foreign, "and")+".")
	}
	return nil
}

// limits says where the matrix goes beyond its data.
func (b builder) limits(matrix Matrix) []string {
	var notes []string
	if b.Releases.First() < b.table.Oldest() {
		notes = append(notes, fmt.Sprintf("The table starts at %s, and knows nothing of earlier releases.", b.table.Oldest()))
	}
	hasPlans := slices.ContainsFunc(slices.Concat(matrix.Rows, matrix.Lacks), func(row Row) bool { return len(row.Planned) > 0 })
	if hasPlans || b.Releases.Last() > b.table.Newest() {
		notes = append(notes, fmt.Sprintf("* marks a plan: the table has no spec past %s, and plans cover kinds but not fields.", b.table.Newest()))
	}
	return notes
}
