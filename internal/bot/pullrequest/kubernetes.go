package pullrequest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// kubernetesSupport has a line of Markdown for each built-in Kubernetes API that the findings
// drop or add, with the releases that serve it. Those that are dropped come first.
func kubernetesSupport(findings []diff.Finding) []string {
	dropped, added := map[*k8sversions.API]bool{}, map[*k8sversions.API]bool{}
	for _, finding := range findings {
		switch {
		case finding.Path != "" || finding.SubjectKind != schema.KindKind && finding.SubjectKind != schema.KindResource:
		case finding.Rule.Is(diff.Gone | diff.Rename):
			dropped[builtInAPI(finding)] = true
		case finding.Rule.Is(diff.Addition):
			added[builtInAPI(finding)] = true
		}
	}
	return append(supportLines("Drops", dropped), supportLines("Adds", added)...)
}

// builtInAPI is the API that a finding's subject stands for, or nil.
func builtInAPI(finding diff.Finding) *k8sversions.API {
	at := strings.LastIndex(finding.Subject, "/")
	switch {
	case at < 0:
		return nil
	case finding.SubjectKind == schema.KindKind:
		return k8sversions.Embedded().API(schema.KindOf(finding.Subject[:at], finding.Subject[at+1:]))
	}
	return k8sversions.Embedded().APIOfToken(finding.Subject)
}

func supportLines(verb string, apis map[*k8sversions.API]bool) []string {
	delete(apis, nil)
	var lines []string
	for _, api := range slices.SortedFunc(maps.Keys(apis), func(a, b *k8sversions.API) int {
		return k8sversions.CompareKinds(a.GroupVersionKind, b.GroupVersionKind)
	}) {
		table := k8sversions.Embedded()
		line := fmt.Sprintf("%s %s, served by Kubernetes %s.", verb, apiName(api), api.Served)
		if removed := table.Removed(api); removed != 0 {
			if replacement := table.Replacement(api.GroupVersionKind, k8sversions.Only(removed)); replacement != nil {
				line += fmt.Sprintf(" From %s, use %s.", removed, apiName(replacement))
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func apiName(api *k8sversions.API) string { return text.Code(api.APIVersion() + " " + api.Kind) }
