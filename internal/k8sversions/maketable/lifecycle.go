package main

import (
	"reflect"

	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// lifecycle is what the APILifecycle methods of a kind's Go type say. A type may lack any of them.
type lifecycle struct {
	introduced, deprecated, removed kuberelease.Release
	replacement                     kubeschema.GroupVersionKind
}

// lifecycleOf asks a Go type of k8s.io/api in which releases it is introduced, deprecated and removed,
// and what replaces it. The answer to a method that the type lacks is zero.
func lifecycleOf(goType reflect.Type) lifecycle {
	object := reflect.New(goType).Interface()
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

// addLifecycles adds to the table what Kubernetes' Go types say: deprecations, and the plans for releases past the
// newest spec. Up to that release, the specs decide what is served.
func addLifecycles(table *k8sversions.Table) error {
	kinds, err := linkedKinds()
	if err != nil {
		return err
	}

	next := table.Newest() + 1
	for kind, goType := range kinds {
		life := lifecycleOf(goType)
		api := table.API(kind)
		if api == nil && life.introduced >= next {
			api = &k8sversions.API{GroupVersionKind: kind, Served: kuberelease.From(life.introduced)}
			table.Add(api)
		}
		if api != nil {
			life.applyTo(api, next)
		}
	}
	return nil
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
