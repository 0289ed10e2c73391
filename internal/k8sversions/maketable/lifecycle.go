package main

import (
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"
	clientscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// aggregatorGroup has its Go types in k8s.io/kube-aggregator, so their absence here means nothing.
const aggregatorGroup = "apiregistration.k8s.io"

// lifecycle is what a Go type's methods say. Each is optional.
type lifecycle struct {
	introduced, deprecated, removed k8sversions.Release
	replacement                     kubeschema.GroupVersionKind
}

func lifecycleOf(object metav1.Object) lifecycle {
	minor := func(_, minor int) k8sversions.Release { return k8sversions.Release(minor) }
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

// lifecycles covers every type with an object's metadata. client-go's scheme lists those of k8s.io/api.
func lifecycles() (map[schema.GroupVersionKind]lifecycle, error) {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientscheme.AddToScheme, apiextensionsv1.AddToScheme, apiextensionsv1beta1.AddToScheme)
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

// addLifecycles adds deprecations, and the plans for releases past the newest spec. Up to there, the specs decide.
func addLifecycles(table *k8sversions.Table) error {
	all, err := lifecycles()
	if err != nil {
		return err
	}
	next := table.Newest() + 1
	inSpecs := slices.Clone(table.APIs)
	for kind, life := range all {
		newVersion := !slices.ContainsFunc(inSpecs, func(api *k8sversions.API) bool { return api.APIVersion() == kind.APIVersion() })
		if table.API(kind) == nil && (life.introduced >= next || life.introduced == 0 && newVersion) {
			first := max(life.introduced, next)
			table.Add(&k8sversions.API{GroupVersionKind: kind, Served: k8sversions.From(first), Introduced: first})
		}
	}
	for _, api := range table.APIs {
		life, hasType := all[api.GroupVersionKind]
		if !hasType && api.Group != aggregatorGroup {
			life.removed = next // Its type has been deleted.
		}
		apply(api, life, next)
	}
	return nil
}

func apply(api *k8sversions.API, life lifecycle, next k8sversions.Release) {
	if life.removed != 0 {
		api.Served = api.Served.Without(k8sversions.From(max(life.removed, next)))
	}
	if api.Introduced == 0 && life.introduced <= api.Served.First() {
		api.Introduced = life.introduced
	}
	if life.deprecated <= api.Served.Last() {
		api.Deprecated = life.deprecated
	}
	// Only the group is taken from a replacement: its version may be gone too, and one names a List kind.
	if to := life.replacement; to.Kind != "" && to.Group != api.Group {
		api.Successor = k8sversions.GroupKind{Group: to.Group, Kind: api.Kind}
	}
}
