package schema

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/version"
)

// ServedKind is a kind in a Kubernetes OpenAPI spec.
type ServedKind struct {
	GroupVersionKind
	// Definition names the entry that gives its shape.
	Definition string
	// Plural, Namespaced and Subresources come from the spec's paths. Plural is empty in a spec that has none.
	Plural       string
	Namespaced   bool
	Subresources []string
	// Payloads names the definitions that its subresources take, such as Scale.
	Payloads []string
}

// GroupVersionKind identifies a kind. The core group is "".
type GroupVersionKind struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// KindOf identifies a kind by a manifest's apiVersion and kind. An apiVersion without a slash is in the core group.
func KindOf(apiVersion, kind string) GroupVersionKind {
	group, version, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		return GroupVersionKind{Version: apiVersion, Kind: kind}
	}
	return GroupVersionKind{Group: group, Version: version, Kind: kind}
}

// APIVersion returns the apiVersion of a manifest: "apps/v1", or "v1".
func (k GroupVersionKind) APIVersion() string {
	if k.Group == "" {
		return k.Version
	}
	return k.Group + "/" + k.Version
}

// String returns the kind's name in keys and findings: "apps/v1/Deployment".
func (k GroupVersionKind) String() string { return k.APIVersion() + "/" + k.Kind }

// IsAlpha reports whether an API version is an alpha, such as v1alpha2.
func IsAlpha(version string) bool { return strings.Contains(version, "alpha") }

// CompareVersions orders API versions as Kubernetes does: alphas, betas, then stable ones, each by number.
// It returns -1, 0 or 1.
func CompareVersions(a, b string) int {
	return cmp.Compare(version.CompareKubeAwareVersionStrings(a, b), 0)
}
