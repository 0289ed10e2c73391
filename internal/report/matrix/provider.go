package matrix

import (
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

// addProvider fills a matrix for the query's Pulumi provider: a row for each chosen kind that it has a resource for,
// a second table of the served kinds that it lacks, and notes on which releases it fits.
func (b builder) addProvider(matrix *Matrix, chosen []*k8sversions.API) error {
	name := b.Provider.Package.Name
	provider := b.table.Provider(b.Provider)
	if len(provider.Resources) == 0 {
		return fmt.Errorf(
			"the provider %s has no resource with a Kubernetes kind's token, such as %[1]s:apps/v1:Deployment", name)
	}
	isChosen := func(api *k8sversions.API) bool { return slices.Contains(chosen, api) }

	matrix.Title = "Resources of the " + name + " provider by Kubernetes release"
	for _, resource := range provider.Resources {
		row := b.kindRow(resource.API)
		if isChosen(resource.API) && (!b.Changed || row.Changes()) {
			row.Resources = resource.Tokens
			matrix.Rows = append(matrix.Rows, row)
		}
	}
	matrix.Lacks = b.kindRows(lists.Filter(b.table.Lacks(provider, b.Releases), isChosen))
	matrix.OtherResources = provider.Others
	matrix.Notes = append(matrix.Notes, b.providerNotes(provider)...)
	return nil
}

// providerNotes returns the sentences under a provider's matrix. They say which Kubernetes releases serve every kind that
// the provider has a resource for, or why none does, and name the resources that match no Kubernetes kind.
func (b builder) providerNotes(provider k8sversions.Provider) []text.Rich {
	unservedKinds, foreignTokens := splitUnmatchedTokens(provider.Others)
	servingAll := provider.ServesAll(b.table.Specs)

	var notes []text.Rich
	switch {
	case len(unservedKinds) > 0:
		notes = append(notes, "In the provider, and in none of the specs: "+text.List(text.EachAsCode(unservedKinds), "and")+".")
	case servingAll.IsEmpty():
		kinds := text.Count(len(provider.Resources), "kind")
		notes = append(notes, text.Richf("No one release serves all of the provider's %s.", kinds))
	default:
		notes = append(notes, text.Richf("Releases that serve every kind that the provider has: %s.", servingAll))
	}

	if len(foreignTokens) > 0 {
		notes = append(notes, "Resources that match no served kind: "+text.List(text.EachAsCode(foreignTokens), "and")+".")
	}
	return notes
}

// splitUnmatchedTokens divides the tokens of a provider's resources that match no kind in the matrix's table, which may
// have been built from the user's own specs. builtInKinds names those that the embedded table does know, so the user's
// specs just lack them. foreignTokens are the rest, which are not Kubernetes kinds at all.
func splitUnmatchedTokens(tokens []string) (builtInKinds, foreignTokens []string) {
	for _, token := range tokens {
		api := k8sversions.Embedded().APIOfToken(token)
		if api == nil {
			foreignTokens = append(foreignTokens, token)
		} else if !slices.Contains(builtInKinds, api.String()) {
			builtInKinds = append(builtInKinds, api.String())
		}
	}
	return builtInKinds, foreignTokens
}
