package main

import (
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// aggregatorGroup has its Go types in k8s.io/kube-aggregator, so their absence here means nothing.
const aggregatorGroup = "apiregistration.k8s.io"

// lifecycle is what the APILifecycle methods of a kind's Go type say. A type may lack any of them.
type lifecycle struct {
	introduced, deprecated, removed kuberelease.Release
	replacement                     kubeschema.GroupVersionKind
}

// lifecycleOf asks a Go type of k8s.io/api in which releases it is introduced, deprecated and removed,
// and what replaces it. The answer to a method that the type lacks is zero.
func lifecycleOf(object metav1.Object) lifecycle {
	minor := func(_, minor int) kuberelease.Release { return kuberelease.Release(minor) }
	var life lifecycle
	if o, ok := object.(interface{ APILifecycleIntroduced() (int, int) }); ok {
		life.introduced = minor(o.APILifecycleIntroduced())
	}
	if o, ok := object.(interface{ APILifecycleDeprecated() (int, int) }); ok {
		life.deprecated = minor(o.APILifecycleDeprecated())
	}
	if o, ok := object.(interface{ APILifecycleRemoved() (int, int) }); ok {
		life.removed = minor(o.APILifecycleRemoved())
	}
	if o, ok := object.(interface {
		APILifecycleReplacement() kubeschema.GroupVersionKind
	}); ok {
		life.replacement = o.APILifecycleReplacement()
	}
	return life
}

// allLifecycles returns the lifecycle of every built-in kind that has a Go type with an object's metadata.
// client-go's scheme lists those of k8s.io/api, and the types of CRDs themselves are added to it.
func allLifecycles() (map[schema.GroupVersionKind]lifecycle, error) {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		clientscheme.AddToScheme, apiextensionsv1.AddToScheme, apiextensionsv1beta1.AddToScheme,
	)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, err
	}

	all := map[schema.GroupVersionKind]lifecycle{}
	for kind, goType := range scheme.AllKnownTypes() {
		if object, ok := reflect.New(goType).Interface().(metav1.Object); ok {
			all[schema.GroupVersionKind(kind)] = lifecycleOf(object)
		}
	}
	return all, nil
}

// addLifecycles adds to the table what Kubernetes' Go types say: deprecations, and the plans for releases past the
// newest spec. Up to that release, the specs decide what is served.
func addLifecycles(table *k8sversions.Table) error {
	lifecycles, err := allLifecycles()
	if err != nil {
		return err
	}
	addUpcomingKinds(table, lifecycles)

	next := table.Newest() + 1
	for _, api := range table.APIs {
		life, hasType := lifecycles[api.GroupVersionKind]
		if !hasType && api.Group != aggregatorGroup {
			life.removed = next // Its type has been deleted.
		}
		life.applyTo(api, next)
	}
	return nil
}

// addUpcomingKinds adds to the lifecycle table the kinds that will arrive after the newest Kubernetes release with a
// spec, which only their Go types in k8s.io/api tell of. A type that does not say when it is introduced counts as
// upcoming only if no spec has its apiVersion. If one does, the type is taken for one that is never served, such as a
// request's body.
func addUpcomingKinds(table *k8sversions.Table, lifecycles map[schema.GroupVersionKind]lifecycle) {
	versionsInSpecs := map[string]bool{}
	for _, api := range table.APIs {
		versionsInSpecs[api.APIVersion()] = true
	}

	next := table.Newest() + 1
	for kind, life := range lifecycles {
		isUpcoming := life.introduced >= next || life.introduced == 0 && !versionsInSpecs[kind.APIVersion()]
		if isUpcoming && table.API(kind) == nil {
			first := max(life.introduced, next)
			table.Add(&k8sversions.API{GroupVersionKind: kind, Served: kuberelease.From(first), Introduced: first})
		}
	}
}

// applyTo adds what a kind's Go type in k8s.io/api says of its introduction, deprecation, removal and replacement to
// its entry in the lifecycle table. The OpenAPI specs show what was really served, so a claim that contradicts them is
// ignored. next is the first release without a spec, and so the earliest in which a planned removal can take effect. A
// release of zero means "not stated".
func (l lifecycle) applyTo(api *k8sversions.API, next kuberelease.Release) {
	if l.removed != 0 {
		api.Served = api.Served.Without(kuberelease.From(max(l.removed, next)))
	}
	if api.Introduced == 0 && l.introduced <= api.Served.First() {
		api.Introduced = l.introduced
	}
	if l.deprecated <= api.Served.Last() {
		api.Deprecated = l.deprecated
	}
	// Only the group is taken from a replacement: its version may be gone too, and one type names a List kind by mistake.
	if l.replacement.Kind != "" && l.replacement.Group != api.Group {
		api.Successor = k8sversions.GroupKind{Group: l.replacement.Group, Kind: api.Kind}
	}
}
