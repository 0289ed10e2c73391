package kube

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Manifests replaces each List among documents with its items, and so too each array, which is what "jq .items" prints.
func Manifests(documents []document.Node) []document.Node {
	var manifests []document.Node
	for _, root := range documents {
		if root.IsArray() {
			for _, item := range root.Open().Members {
				manifests = append(manifests, Manifests([]document.Node{item.Open()})...)
			}
			continue
		}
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

var crdKind = regexp.MustCompile(`kind"? *: *["']?(?:CustomResourceDefinition|` + xrdKind + `)`)

// DeclaresCRD tells by its words whether a file, which need not be valid, holds a CRD.
func DeclaresCRD(data []byte) bool {
	return bytes.Contains(data, []byte("ResourceDefinition")) && crdKind.Match(data)
}

// RecognisesCRD reports whether a manifest is a CRD, or Crossplane's form of one. A patch for one, which has no names, is not.
func RecognisesCRD(root document.Node) bool {
	if kind := root.Get("kind").Text(); !strings.HasPrefix(kind, "CustomResourceDefinition") && kind != xrdKind {
		return false
	}
	spec := root.Get("spec").Open()
	// A CRD that was cut short after its metadata must not pass for one, so only kubebuilder's two patches do.
	patches := spec.Get("conversion").Exists() || !spec.Exists() && bytes.Contains(root.Get("metadata").Raw, []byte("/inject-ca-from"))
	return !patches || spec.Get("group").Exists() || spec.Get("names").Exists()
}

// manifest is a document that defines a kind. An XRD with claims defines two.
type manifest struct {
	root document.Node
	// names is the key, in the spec, of the kind's names.
	names string
}

func (m manifest) isXRD() bool { return m.root.Get("kind").Text() == xrdKind }

func (m manifest) isBeta() bool {
	return m.root.Get("apiVersion").Text() == "apiextensions.k8s.io/v1beta1"
}

// LoadCRDs indexes CRDs by their names.
func LoadCRDs(documents []document.Node) (*schema.Schema, error) {
	loaded := &schema.Schema{Format: schema.CRD, Entries: map[schema.Key]*schema.Entry{}}
	for _, root := range documents {
		m, spec := manifest{root, "names"}, root.Get("spec").Open()
		switch apiVersion := root.Get("apiVersion").Text(); {
		case m.isXRD() && !strings.HasPrefix(apiVersion, xrdGroup+"/"):
			return nil, root.Errorf("an XRD's apiVersion is in %s, and %q is not", xrdGroup, apiVersion)
		case !m.isXRD() && apiVersion != "apiextensions.k8s.io/v1" && !m.isBeta():
			return nil, root.Errorf("a CRD's apiVersion is apiextensions.k8s.io/v1 or v1beta1, not %q", apiVersion)
		}
		err := m.addTo(loaded, spec)
		if err == nil && m.isXRD() && spec.Get(claimNames).Exists() {
			err = manifest{root, claimNames}.addTo(loaded, spec)
		}
		if err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

func (m manifest) addTo(loaded *schema.Schema, spec document.Node) error {
	names := spec.Get(m.names).Open()
	if spec.Get("group").Text() == "" || names.Get("plural").Text() == "" || names.Get("kind").Text() == "" {
		return m.root.Errorf("the CRD lacks spec.group, spec.%s.plural or spec.%[1]s.kind", m.names)
	}
	if !bytes.ContainsRune(spec.Get("versions").Raw, '{') && !spec.Get("version").Exists() {
		return m.root.Errorf("the CRD has no versions")
	}
	key := schema.Key{Kind: schema.KindCRD, Name: names.Get("plural").Text() + "." + spec.Get("group").Text()}
	if first := loaded.Entries[key]; first == nil {
		loaded.Entries[key] = &schema.Entry{Key: key, Value: spec.Value, Annex: m.root.Value, Defines: names.Get("kind").Text(), Decode: m.decode}
	} else if document.Canonical(first.Value.Raw) != document.Canonical(spec.Raw) {
		path, line := first.Value.Position()
		return m.root.Errorf("the CRD %s is defined differently at %s:%d", key.Name, path, line)
	}
	return nil
}
