package k8sversions

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Provider is the resources of a Pulumi provider, matched with Kubernetes' kinds.
type Provider struct {
	// Resources are those that stand for a built-in kind, in the table's order.
	Resources []Resource
	// Others are the tokens of the rest, such as a Helm release.
	Others []string
}

// Resource is one kind that a provider manages.
type Resource struct {
	API *API
	// Tokens holds the resource's own token first, then those of its List and Patch forms.
	Tokens []string
}

// Provider sorts the resources in a Pulumi provider's schema into those that stand for a built-in Kubernetes kind, such
// as "kubernetes:apps/v1:Deployment", and the others. The supported-version matrix uses that to show which Kubernetes
// releases the provider works with.
func (t *Table) Provider(pulumi *schema.Schema) Provider {
	var provider Provider
	tokens := map[*API][]string{}
	for _, key := range pulumi.Keys() {
		if key.Kind != schema.KindResource {
			continue
		}
		if api := t.APIOfToken(key.Name); api != nil {
			tokens[api] = append(tokens[api], key.Name)
		} else {
			provider.Others = append(provider.Others, key.Name)
		}
	}

	for _, api := range t.APIs {
		if tokens[api] != nil {
			provider.Resources = append(provider.Resources, Resource{API: api, Tokens: tokens[api]})
		}
	}
	return provider
}

// APIOfToken finds the kind behind a Pulumi token such as "kubernetes:apps/v1:Deployment", or returns nil.
// The core group is "core", and another may be cut at its first dot, as in "rbac/v1". DeploymentList and
// DeploymentPatch both stand for Deployment.
func (t *Table) APIOfToken(token string) *API {
	parts := strings.Split(token, ":")
	if len(parts) != 3 {
		return nil
	}
	module, name := parts[1], parts[2]
	wanted := schema.KindOf(strings.TrimPrefix(module, "core/"), name)

	for _, suffix := range []string{"", "List", "Patch"} {
		kind := strings.TrimSuffix(wanted.Kind, suffix)
		for _, api := range t.APIs {
			if api.Kind != kind || api.Version != wanted.Version {
				continue
			}
			if api.Group == wanted.Group || strings.HasPrefix(api.Group, wanted.Group+".") {
				return api
			}
		}
	}
	return nil
}

// ServesAll returns the Kubernetes releases, among those given, that serve the kind of every one of a Pulumi provider's
// resources. Those are the releases on which the whole provider can be used.
func (p Provider) ServesAll(among kuberelease.Releases) kuberelease.Releases {
	for _, resource := range p.Resources {
		among = among.And(resource.API.Served)
	}
	return among
}

// Lacks returns the built-in kinds that one of the given Kubernetes releases serves, and that a Pulumi provider has no
// resource for. The supported-version matrix lists them as missing from the provider.
func (t *Table) Lacks(provider Provider, among kuberelease.Releases) []*API {
	return lists.Filter(t.APIs, func(api *API) bool {
		isServed := !api.Served.And(among).IsEmpty()
		return isServed && !slices.ContainsFunc(provider.Resources, func(r Resource) bool { return r.API == api })
	})
}
