package pullrequest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// kubernetesSupport returns a line of Markdown for each built-in Kubernetes API that the pull request drops or adds,
// with the Kubernetes releases that serve it. Reviewers see from this which cluster versions are affected. Dropped APIs
// come first.
func kubernetesSupport(findings []finding.Finding) []string {
	var dropped, added []finding.Finding
	for _, f := range lists.Filter(findings, isAboutWholeKindOrResource) {
		if f.Rule.Is(finding.Gone | finding.Rename) {
			dropped = append(dropped, f)
		} else if f.Rule.Is(finding.Addition) {
			added = append(added, f)
		}
	}

	var lines []string
	for _, api := range builtInAPIs(dropped) {
		lines = append(lines, "Drops "+describeSupport(api))
	}
	for _, api := range builtInAPIs(added) {
		lines = append(lines, "Adds "+describeSupport(api))
	}
	return lines
}

// isAboutWholeKindOrResource reports whether a finding is about a Kubernetes kind or a resource itself, and not about a field of one.
func isAboutWholeKindOrResource(f finding.Finding) bool {
	return f.Path.IsEmpty() && (f.Subject.Kind == schema.KindKind || f.Subject.Kind == schema.KindResource)
}

// builtInAPIs lists the built-in Kubernetes APIs that the findings are about, each once and sorted.
func builtInAPIs(findings []finding.Finding) []*k8sversions.API {
	apis := lists.Filter(lists.Distinct(findings, builtInAPI), func(api *k8sversions.API) bool { return api != nil })
	slices.SortFunc(apis, func(a, b *k8sversions.API) int {
		return k8sversions.CompareKinds(a.GroupVersionKind, b.GroupVersionKind)
	})
	return apis
}

// builtInAPI is the Kubernetes API that a finding's subject stands for, or nil if that is none of the built-in ones.
// The subject is a kind such as batch/v1/CronJob, or a Pulumi token such as kubernetes:batch/v1:CronJob.
func builtInAPI(f finding.Finding) *k8sversions.API {
	slash := strings.LastIndex(f.Subject.Name, "/")
	if slash < 0 {
		return nil
	}
	if f.Subject.Kind != schema.KindKind {
		return k8sversions.Embedded().APIOfToken(f.Subject.Name)
	}
	apiVersion, kind := f.Subject.Name[:slash], f.Subject.Name[slash+1:]
	return k8sversions.Embedded().API(schema.KindOf(apiVersion, kind))
}

// describeSupport names an API in Markdown, with the Kubernetes releases that serve it.
// If Kubernetes has removed it, a second sentence says what to use from then on.
func describeSupport(api *k8sversions.API) string {
	served := fmt.Sprintf("%s, served by Kubernetes %s.", apiName(api), api.Served)

	table := k8sversions.Embedded()
	removedIn := table.Removed(api)
	if removedIn == 0 {
		return served
	}
	replacement := table.Replacement(api.GroupVersionKind, kuberelease.Only(removedIn))
	if replacement == nil {
		return served
	}
	return served + fmt.Sprintf(" From %s, use %s.", removedIn, apiName(replacement))
}

// apiName is an API's name as Markdown code, such as `batch/v1 CronJob`.
func apiName(api *k8sversions.API) string { return text.Code(api.APIVersion() + " " + api.Kind) }
