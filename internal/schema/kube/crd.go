package kube

import (
	"bytes"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// crdKind matches the line that gives the kind of a CRD or a Crossplane XRD, in YAML or in JSON:
// `kind: CustomResourceDefinition` or `"kind": "CompositeResourceDefinition"`.
var crdKind = lazyregexp.New(`kind"? *: *["']?(?:CustomResourceDefinition|` + xrdKind + `)`)

// DeclaresCRD reports whether a file holds a CRD. It only searches the text,
// so it is quick, and works on a file that cannot be parsed, such as a Helm template.
func DeclaresCRD(data []byte) bool {
	return bytes.Contains(data, []byte("ResourceDefinition")) && crdKind.Match(data)
}

// RecognisesCRD reports whether a manifest is a CRD, or Crossplane's form of one (an XRD).
// A kustomize patch for a CRD has the same kind, and does not count.
func RecognisesCRD(root document.Node) bool {
	kind := root.Get("kind").Text()
	if !strings.HasPrefix(kind, "CustomResourceDefinition") && kind != xrdKind {
		return false
	}
	return !isKubebuilderPatch(root)
}

// IsCRDPatch reports whether a manifest has the kind of a CRD, and is only a patch that kustomize applies to one.
func IsCRDPatch(root document.Node) bool {
	return root.Get("kind").Text() == "CustomResourceDefinition" && isKubebuilderPatch(root)
}

// isKubebuilderPatch reports whether a manifest of kind CustomResourceDefinition is one of the two patches that
// kubebuilder writes: for the conversion webhook, or for injecting a CA. The lack of a group and names is not enough,
// because a CRD that was cut short after its metadata must be reported, and not passed over as a patch.
func isKubebuilderPatch(root document.Node) bool {
	spec := root.Get("spec").Open()
	if spec.Get("group").Exists() || spec.Get("names").Exists() {
		return false
	}
	if spec.Exists() {
		return spec.Get("conversion").Exists()
	}
	return bytes.Contains(root.Get("metadata").Raw, []byte("/inject-ca-from"))
}

// These keys of a spec hold the names of a kind. Only an XRD has the second.
const (
	namesKey      = "names"
	claimNamesKey = "claimNames"
)

// crdManifest is a CRD or an XRD, as the definition of one kind.
// An XRD that offers a claim defines two kinds, and has a crdManifest for each.
type crdManifest struct {
	root document.Node
	// namesKey is the key, in the spec, of this kind's names.
	namesKey string
}

// isXRD reports whether the manifest is a Crossplane CompositeResourceDefinition.
func (m crdManifest) isXRD() bool { return m.root.Get("kind").Text() == xrdKind }

// isBeta reports whether the manifest is a CRD in the old v1beta1 form.
func (m crdManifest) isBeta() bool {
	return m.root.Get("apiVersion").Text() == "apiextensions.k8s.io/v1beta1"
}

// LoadCRDs indexes CRDs and Crossplane XRDs by their names, such as "queues.example.com".
// Their versions and schemas are decoded later, when a comparison needs them.
func LoadCRDs(documents []document.Node) (*schema.Schema, error) {
	loaded := &schema.Schema{Format: schema.CRD, Entries: map[schema.Key]*schema.Entry{}}
	for _, root := range documents {
		manifest := crdManifest{root: root, namesKey: namesKey}
		if err := manifest.checkAPIVersion(); err != nil {
			return nil, err
		}

		spec := root.Get("spec").Open()
		if err := manifest.addTo(loaded, spec); err != nil {
			return nil, err
		}
		if manifest.isXRD() && spec.Get(claimNamesKey).Exists() {
			claim := crdManifest{root: root, namesKey: claimNamesKey}
			if err := claim.addTo(loaded, spec); err != nil {
				return nil, err
			}
		}
	}
	return loaded, nil
}

// checkAPIVersion returns an error if the manifest's apiVersion is not valid for a CRD or, if it is one, for a
// Crossplane CompositeResourceDefinition (XRD).
func (m crdManifest) checkAPIVersion() error {
	apiVersion := m.root.Get("apiVersion").Text()
	switch {
	case m.isXRD() && !strings.HasPrefix(apiVersion, xrdGroup+"/"):
		return m.root.Errorf("an XRD's apiVersion is in %s, and %q is not", xrdGroup, apiVersion)
	case !m.isXRD() && apiVersion != "apiextensions.k8s.io/v1" && !m.isBeta():
		return m.root.Errorf("a CRD's apiVersion is apiextensions.k8s.io/v1 or v1beta1, not %q", apiVersion)
	}
	return nil
}

// addTo adds a CRD to the schema as an entry named "plural.group", without decoding its versions. It returns an error
// if the CRD lacks its names or versions. The same CRD may appear twice, as in a folder that has both single files and
// a bundle of them all, but only if both copies have the same spec.
func (m crdManifest) addTo(loaded *schema.Schema, spec document.Node) error {
	group := spec.Get("group").Text()
	names := spec.Get(m.namesKey).Open()
	plural := names.Get("plural").Text()
	kind := names.Get("kind").Text()
	if group == "" || plural == "" || kind == "" {
		return m.root.Errorf("the CRD lacks spec.group, spec.%s.plural or spec.%[1]s.kind", m.namesKey)
	}

	// A brace shows that the list has an item, without the cost of reading it.
	hasVersions := bytes.ContainsRune(spec.Get("versions").Raw, '{') || spec.Get("version").Exists()
	if !hasVersions {
		return m.root.Errorf("the CRD has no versions")
	}

	key := schema.Key{Kind: schema.KindCRD, Name: plural + "." + group}
	first := loaded.Entries[key]
	if first == nil {
		loaded.Entries[key] = &schema.Entry{Key: key, Value: spec.Value, Annex: m.root.Value, Defines: kind, Decode: m.decode}
		return nil
	}
	if document.Canonical(first.Value.Raw) != document.Canonical(spec.Raw) {
		path, line := first.Value.Position()
		return m.root.Errorf("the CRD %s is defined differently at %s:%d", key.Name, path, line)
	}
	return nil
}
