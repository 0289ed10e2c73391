package support

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/scan"
	"github.com/schemarelease/schemarelease/internal/release/install"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// rangeOfProviders works out which Kubernetes releases serve all the kinds that some Pulumi providers have resources
// for. A kind counts as served if any of the provider's apiVersions for it is. This takes the place of "installs on"
// for a release that ships no manifests.
//
// Two sorts of kind do not count. One is off by default in each of those apiVersions. The other was removed before the
// newest kind arrived, as PodSecurityPolicy may be: it is only kept for old clusters, and no release serves both.
func rangeOfProviders(providers []*schema.Schema) install.Range {
	table := k8sversions.Embedded()

	var limits []install.Limit
	for _, provider := range providers {
		resources := lists.Reject(table.Provider(provider).Resources, func(r k8sversions.Resource) bool {
			return r.API.Default == k8sversions.Off
		})
		for _, ofKind := range lists.Groups(resources, kindAfterMoves) {
			limits = append(limits, limitOfKind(provider, ofKind))
		}
	}

	served := func(limit install.Limit) kuberelease.Releases { return table.Specs.Without(limit.Refusing) }
	var lastArrival kuberelease.Release
	for _, limit := range limits {
		lastArrival = max(lastArrival, served(limit).First())
	}
	current := lists.Filter(limits, func(limit install.Limit) bool { return served(limit).Last() >= lastArrival })
	return install.Range{Limits: current, Checked: len(current)}
}

// kindAfterMoves returns a resource's kind in the group where it ended up, so that the Ingress of extensions and that of
// networking.k8s.io are one kind.
func kindAfterMoves(resource k8sversions.Resource) k8sversions.GroupKind {
	api := resource.API
	if api.Successor.Kind == api.Kind {
		return api.Successor
	}
	return k8sversions.GroupKind{Group: api.Group, Kind: api.Kind}
}

// limitOfKind returns the Kubernetes releases that serve a kind in none of a Pulumi provider's apiVersions, as a limit
// on the provider's range. resources are the provider's resources for that kind. The limit points at the schema's entry
// for the one that Kubernetes served first, since that sets the minimum.
func limitOfKind(provider *schema.Schema, resources []k8sversions.Resource) install.Limit {
	refusing := k8sversions.Embedded().KnownOrPlanned()
	for _, resource := range resources {
		refusing = refusing.Without(resource.API.Served)
	}

	first := slices.MinFunc(resources, func(a, b k8sversions.Resource) int {
		return int(a.API.Served.First() - b.API.Served.First())
	})
	key := schema.Key{Kind: schema.KindResource, Name: first.Tokens[0]}
	limit := scan.Limit{Object: scan.Object{Subject: key}, Refusing: refusing}
	limit.File, limit.Line = provider.Entries[key].Value.Position()
	return install.Limit{Limit: limit}
}
