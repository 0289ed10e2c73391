package kube

import (
	"bytes"
	"strings"

	"github.com/schemarelease/schemarelease/internal/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Manifests replaces each List among documents with its items.
func Manifests(documents []document.Node) []document.Node {
	var manifests []document.Node
	for _, root := range documents {
		if !strings.HasSuffix(root.Get("kind").Text(), "List") || !root.Get("items").Exists() {
			manifests = append(manifests, root)
			continue
		}
		var items []document.Node
		for _, item := range root.Get("items").Open().Members {
			manifest := item.Open()
			if kind := root.Get("kind"); kind.Text() == "CustomResourceDefinitionList" && !manifest.Get("kind").Exists() {
				// The API server leaves the apiVersion and kind off the items of a typed list.
				manifest.Members = append(manifest.Members, root.Get("apiVersion"), kind)
			}
			items = append(items, manifest)
		}
		manifests = append(manifests, Manifests(items)...)
	}
	return manifests
}

// RecognisesCRD reports whether a manifest is a CRD. A patch for one, which has no names, is not.
func RecognisesCRD(root document.Node) bool {
	if !strings.HasPrefix(root.Get("kind").Text(), "CustomResourceDefinition") {
		return false
	}
	spec := root.Get("spec").Open()
	// A CRD that was cut short after its metadata must not pass for one, so only kubebuilder's two patches do.
	patches := spec.Get("conversion").Exists() || !spec.Exists() && bytes.Contains(root.Get("metadata").Raw, []byte("/inject-ca-from"))
	return !patches || spec.Get("group").Exists() || spec.Get("names").Exists()
}

// LoadCRDs indexes CRDs by their names.
func LoadCRDs(documents []document.Node) (*schema.Schema, error) {
	loaded := &schema.Schema{Format: schema.CRD, Entries: map[schema.Key]*schema.Entry{}}
	for _, root := range documents {
		apiVersion := root.Get("apiVersion").Text()
		if apiVersion != "apiextensions.k8s.io/v1" && apiVersion != "apiextensions.k8s.io/v1beta1" {
			return nil, root.Errorf("a CRD's apiVersion is apiextensions.k8s.io/v1 or v1beta1, not %q", apiVersion)
		}
		spec := root.Get("spec").Open()
		names := spec.Get("names").Open()
		if spec.Get("group").Text() == "" || names.Get("plural").Text() == "" || names.Get("kind").Text() == "" {
			return nil, root.Errorf("the CRD lacks spec.group, spec.names.plural or spec.names.kind")
		}
		if !bytes.ContainsRune(spec.Get("versions").Raw, '{') && !spec.Get("version").Exists() {
			return nil, root.Errorf("the CRD has no versions")
		}
		key := schema.Key{Kind: schema.KindCRD, Name: names.Get("plural").Text() + "." + spec.Get("group").Text()}
		if first := loaded.Entries[key]; first != nil {
			if document.Canonical(first.Value.Raw) == document.Canonical(spec.Raw) {
				continue
			}
			path, line := first.Value.Position()
			return nil, root.Errorf("the CRD %s is defined differently at %s:%d", key.Name, path, line)
		}
		loaded.Entries[key] = &schema.Entry{Key: key, Value: spec.Value, Annex: root.Get("apiVersion").Value, Decode: decodeCRD}
	}
	return loaded, nil
}
