// Package manifest reads a user's Kubernetes objects: those in files, and those that a cluster's export only has a record of.
package manifest

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// Manifest is one object. A document that is none lacks its version or its kind.
type Manifest struct {
	// Root is absent where a record has only the apiVersion.
	Root document.Node
	Kind schema.GroupVersionKind
	// Via names the record that the object was found in, and Doubt says why that may be out of date.
	Via, Doubt string
	// IsConfidential says that the record is a Helm release, none of whose values may be shown.
	IsConfidential bool

	// name has the namespace in front, and template is the Helm template that the object came from.
	name, template string
	// record is where a file has the record. Lines inside one are nowhere that a user could look.
	record document.Value
	// listLine is the line of the List or the array that holds the object, and 0 for an object that is a document by itself.
	listLine int
}

// HasKind reports whether the document has both an apiVersion and a kind, and so is a manifest at all.
func (m Manifest) HasKind() bool { return m.Kind.Version != "" && m.Kind.Kind != "" }

func objectsIn(documents []Document) []Manifest {
	var manifests []Manifest
	for _, outer := range documents {
		listLine := 0
		if outer.IsArray() || outer.Get("items").Exists() {
			_, listLine = outer.Position()
		}
		for _, root := range kube.Manifests([]document.Node{outer.Node}) {
			manifests = append(manifests, Manifest{Root: root, Kind: kindOf(root, outer.Node), name: nameOf(root), template: outer.template, listLine: listLine})
		}
	}
	return manifests
}

// kindOf falls back on the list around an item, since the API server leaves the kind off the items of a typed list.
func kindOf(root, outer document.Node) schema.GroupVersionKind {
	kind, listKind := root.Get("kind").Text(), outer.Get("kind").Text()
	if item, isList := strings.CutSuffix(listKind, "List"); isList && item != "" && outer.Get("items").Exists() && (kind == "" || kind == listKind) {
		return schema.KindOf(outer.Get("apiVersion").Text(), item)
	}
	return schema.KindOf(root.Get("apiVersion").Text(), kind)
}

func nameOf(root document.Node) string {
	metadata := root.Get("metadata").Open()
	if name := cmp.Or(metadata.Get("name").Text(), metadata.Get("generateName").Text()); name != "" {
		return strings.TrimPrefix(metadata.Get("namespace").Text()+"/"+name, "/")
	}
	return ""
}

// LooksLikeTemplate is the error for a member without a name, which is how YAML reads "{{ .Values.x }}".
const LooksLikeTemplate = "this looks like a template; give what it renders to, such as the output of helm template"

const noName = "(no name)"

// Label tells the object from others of its kind: its quoted name, and where it came from.
func (m Manifest) Label() string {
	label := noName
	if m.name != "" {
		label = strconv.Quote(m.name)
	}
	if m.template != "" {
		label += " from " + m.template
	}
	if m.Via != "" {
		label += " in " + m.Via
	}
	return label
}

// Address is namespace/name, or the name alone.
func (m Manifest) Address() string { return cmp.Or(m.name, noName) }

// Position is where a user finds a part of the object.
func (m Manifest) Position(part document.Value) (file string, line int) {
	return m.visible(part).Position()
}

// Errorf makes an error that begins with the position of a part of the object.
func (m Manifest) Errorf(part document.Value, format string, args ...any) error {
	return m.visible(part).Errorf(format, args...)
}

func (m Manifest) visible(part document.Value) document.Value {
	if m.Via != "" {
		return m.record
	}
	return part
}

// Head is the object's apiVersion or, where it takes that from a list, the whole.
func (m Manifest) Head() document.Value {
	if version := m.Root.Get("apiVersion"); version.Exists() {
		return version.Value
	}
	return m.Root.Value
}

// Place puts a finding at a part of the object.
func (m Manifest) Place(finding *diff.Finding, part document.Value) {
	finding.File, finding.Line = m.Position(part)
	finding.Address, finding.Via, finding.Doubt, finding.Uncertain = m.Address(), m.Via, m.Doubt, m.Doubt != ""
}
