package main

import (
	"errors"
	"path"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/specs"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// The linked k8s.io/api may be one release ahead of the newest spec. This file writes the spec that this release would
// have, so that both tables can treat it like any other.

// aggregatorGroup has its Go types in k8s.io/kube-aggregator, which is not linked. Its kinds are taken to be unchanged.
const aggregatorGroup = "apiregistration.k8s.io"

// withSpecFromGoTypes adds to Kubernetes' OpenAPI specs one that is made from the Go types of k8s.io/api in this
// program. It does so only if their release has no spec with every API, and the release before it has one.
func withSpecFromGoTypes(files []specFile) ([]specFile, error) {
	release, err := linkedRelease()
	if err != nil {
		return nil, err
	}

	// Without the release before it, there is nothing to start from. generate reports any gap in the specs.
	complete := lists.Filter(files, func(file specFile) bool { return hasEveryAPI(file.Spec) })
	hasOwnSpec := slices.ContainsFunc(complete, func(file specFile) bool { return file.Release == release })
	previous := slices.IndexFunc(complete, func(file specFile) bool { return file.Release == release-1 })
	if hasOwnSpec || previous < 0 {
		return files, nil
	}

	linked, err := linkedSpec(complete[previous], complete)
	if err != nil {
		return nil, err
	}
	return append(files, linked), nil
}

// linkedRelease returns the Kubernetes release of the linked k8s.io/api, whose v0.37.2 belongs to 1.37.
func linkedRelease() (kuberelease.Release, error) {
	build, ok := debug.ReadBuildInfo()
	if ok {
		for _, module := range build.Deps {
			if module.Path == "k8s.io/api" {
				return kuberelease.OfLibrary(module.Version)
			}
		}
	}
	return 0, errors.New("this build does not record its version of k8s.io/api")
}

// linkedSpec makes an OpenAPI spec for the release after previous, from the Go types of k8s.io/api in this program.
// previous supplies what Go types do not show, and history has the specs of all earlier releases. Each must have every
// API turned on.
func linkedSpec(previous specFile, history []specFile) (specFile, error) {
	earlier, err := definitionsOf(previous)
	if err != nil {
		return specFile{}, err
	}
	kinds, err := linkedKinds()
	if err != nil {
		return specFile{}, err
	}

	served := servedKinds(kinds, previous, history)
	var goTypes []reflect.Type
	for kind, goType := range kinds {
		// A spec also defines the bodies of requests, such as TokenRequest.
		if slices.Contains(served, kind) || earlier[definitionName(goType)] != nil {
			goTypes = append(goTypes, goType)
		}
	}

	all := withLinkedFields(earlier, goTypes)
	for _, kind := range served {
		if goType := kinds[kind]; goType != nil {
			all[definitionName(goType)].Kinds = []schema.GroupVersionKind{kind}
		}
	}
	return loadSpec(previous.Release+1, served, all)
}

// servedKinds returns the kinds that the release after previous serves with every API turned on. A Go type does not
// prove that: types stay for years after their removal, and some are only ever the body of a request. So a kind counts
// if the previous release served it or it is new, and its lifecycle does not say that it has been removed.
func servedKinds(kinds kindTypes, previous specFile, history []specFile) []schema.GroupVersionKind {
	knownVersions := map[string]bool{}
	for _, spec := range history {
		for _, kind := range spec.kinds() {
			knownVersions[kind.APIVersion()] = true
		}
	}

	release := previous.Release + 1
	servedBefore := previous.kinds()
	// The aggregator's Go types are not in this program, so its kinds are taken to be unchanged.
	served := lists.Filter(servedBefore, func(kind schema.GroupVersionKind) bool { return kind.Group == aggregatorGroup })
	for kind, goType := range kinds {
		life := lifecycleOf(goType)
		// A type that does not say when it came is new if no spec has had its group and version.
		isNew := life.introduced == release || life.introduced == 0 && !knownVersions[kind.APIVersion()]
		isRemoved := life.removed != 0 && life.removed <= release
		if (isNew || slices.Contains(servedBefore, kind)) && !isRemoved {
			served = append(served, kind)
		}
	}
	return served
}

// kinds returns the kinds that a spec serves.
func (f specFile) kinds() []schema.GroupVersionKind {
	var kinds []schema.GroupVersionKind
	for _, key := range f.Schema.Keys() {
		if key.Kind == schema.KindKind {
			// A key's name is like "apps/v1/Deployment". Clean drops the slash that Split leaves.
			apiVersion, name := path.Split(key.Name)
			kinds = append(kinds, schema.KindOf(path.Clean(apiVersion), name))
		}
	}
	return kinds
}

// pathItem is the part of an OpenAPI path that says which kind is served there.
type pathItem struct {
	Post struct {
		Kind schema.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
	} `json:"post"`
}

// loadSpec makes the OpenAPI spec of a Kubernetes release from the kinds that it serves and the definitions of its
// types. It writes the JSON and loads that, so that the tables can be made from it just as from a spec that Kubernetes
// published.
func loadSpec(release kuberelease.Release, served []schema.GroupVersionKind, all definitions) (specFile, error) {
	paths := map[string]pathItem{}
	for _, kind := range served {
		root := "/apis"
		if kind.Group == "" {
			root = "/api"
		}
		var item pathItem
		item.Post.Kind = kind
		// A real path ends in the kind's plural, such as "pods". The tables keep no plurals, so the kind's name will do.
		paths[path.Join(root, kind.String())] = item
	}

	data, err := json.Marshal(struct {
		Paths       map[string]pathItem `json:"paths"`
		Definitions definitions         `json:"definitions"`
	}{paths, all})
	if err != nil {
		return specFile{}, err
	}
	file := source.File{Name: "the spec made from k8s.io/api", Data: data}
	spec, err := specs.Load(source.Set{Name: file.Name, Files: []source.File{file}}, release)
	return specFile{Spec: spec, file: file}, err
}
