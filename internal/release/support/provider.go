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

// rangeOfProviders returns the Kubernetes releases that serve each kind of some Pulumi providers, in at least one of the
// apiVersions that the provider has for it.
//
// Two sorts of kind do not count. One is off by default in each of those apiVersions. The other was removed before the
// newest kind arrived, and is only kept for old clusters.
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

// limitOfKind returns the limit of the releases that serve none of a provider's resources for one kind. It points at the
// resource that arrived first.
func limitOfKind(provider *schema.Schema, resources []k8sversions.Resource) install.Limit {
	refusing := kuberelease.From(k8sversions.Embedded().Oldest())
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
