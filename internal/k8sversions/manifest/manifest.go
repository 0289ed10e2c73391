// Package manifest reads a user's Kubernetes objects: those in files, and those that a cluster's export only has
// a record of. A record is kubectl's last-applied annotation, an entry of managedFields, or a stored Helm release.
package manifest

import (
	"cmp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// Manifest is one Kubernetes object. Any other document is held in the same type, and lacks its version or its kind.
type Manifest struct {
	// Root is absent where a record has only the apiVersion.
	Root document.Node
	Kind schema.GroupVersionKind
	// Via names the record that the object was found in, and Doubt says why that may be out of date.
	Via, Doubt text.Rich
	// IsConfidential says that the record is a Helm release, none of whose values may be shown.
	IsConfidential bool

	// name has the namespace in front, and template is the Helm template that the object came from.
	name, template string
	// record is where a file has the record. Lines inside one are nowhere that a user could look.
	record document.Value
	// listLine is the line of the List or the array that holds the object.
	// It is 0 for an object that is a document by itself.
	listLine int
}

// HasKind reports whether the document has both an apiVersion and a kind, and so is a manifest at all.
func (m Manifest) HasKind() bool { return m.Kind.Version != "" && m.Kind.Kind != "" }

// IsExported reports whether the object comes from a cluster, which gives each one a UID, a version and a time.
func (m Manifest) IsExported() bool {
	metadata := m.Root.Get("metadata").Open()
	return metadata.Get("uid").Exists() || metadata.Get("resourceVersion").Exists() || metadata.Get("creationTimestamp").Exists()
}

// Embedded returns the manifest of an object that is written inside this one, such as a base in a Crossplane
// Composition. root is that inner object, and name is what reports call it.
func (m Manifest) Embedded(root document.Node, name string) Manifest {
	m.Root = root
	m.Kind = kindOf(root, root)
	m.name = name
	return m
}

// In returns the Kubernetes objects in a file that has been parsed already. Each knows its Helm template, if the file
// names one. Documents without a kind are left out.
func In(file document.Parsed) []Manifest {
	documents := withTemplates(file.Documents, sectionsOf(file.Data))
	return lists.Filter(objectsIn(documents), Manifest.HasKind)
}

// objectsIn returns the Kubernetes objects in some parsed documents: each document itself, or its items if it is a List
// or an array. An item remembers the line of its list, by which the exports of two clusters in one file are told apart.
func objectsIn(documents []Document) []Manifest {
	var manifests []Manifest
	for _, outer := range documents {
		listLine := 0
		if outer.IsArray() || outer.Get("items").Exists() {
			_, listLine = outer.Position()
		}
		for _, root := range kube.Manifests([]document.Node{outer.Node}) {
			manifests = append(manifests, Manifest{
				Root:     root,
				Kind:     kindOf(root, outer.Node),
				name:     nameOf(root),
				template: outer.template,
				listLine: listLine,
			})
		}
	}
	return manifests
}

// kindOf returns the apiVersion and kind of an object in the document outer. The API server leaves those off the items
// of a typed list, so an item of a DeploymentList is taken to be a Deployment in the list's apiVersion.
func kindOf(object, outer document.Node) schema.GroupVersionKind {
	kind := object.Get("kind").Text()
	listKind := outer.Get("kind").Text()

	itemKind, endsInList := strings.CutSuffix(listKind, "List")
	isTypedList := endsInList && itemKind != "" && outer.Get("items").Exists()
	lacksOwnKind := kind == "" || kind == listKind // kube.Manifests gives a CRD the kind of its list.
	if isTypedList && lacksOwnKind {
		return schema.KindOf(outer.Get("apiVersion").Text(), itemKind)
	}
	return schema.KindOf(object.Get("apiVersion").Text(), kind)
}

// nameOf returns an object's "namespace/name", or its name alone if it has no namespace.
// A generateName stands in for a missing name. Without either, the result is "".
func nameOf(object document.Node) string {
	metadata := object.Get("metadata").Open()
	name := cmp.Or(metadata.Get("name").Text(), metadata.Get("generateName").Text())
	if name == "" {
		return ""
	}
	return withNamespace(metadata.Get("namespace").Text(), name)
}

// withNamespace returns "namespace/name", or the name alone if the namespace is empty.
func withNamespace(namespace, name string) string {
	return strings.TrimPrefix(namespace+"/"+name, "/")
}

// LooksLikeTemplate is the error for a member without a name, which is how YAML reads "{{ .Values.x }}".
const LooksLikeTemplate = "this looks like a template; give what it renders to, such as the output of helm template"

const noName = "(no name)"

// Identity returns what tells the object from the user's others, as a fact for a finding.
func (m Manifest) Identity() finding.Label {
	return finding.Label{Name: m.name, Template: m.template, Via: m.Via}
}

// Label names the object in an error message, in the words that a finding's sentence has for it.
func (m Manifest) Label() text.Rich { return phrase.Label(m.Identity()) }

// Address returns the object's "namespace/name", its name alone, or "(no name)".
func (m Manifest) Address() string { return cmp.Or(m.name, noName) }

// Position returns the file and line where a user finds a part of the object. For an object that was decoded from an
// annotation or a stored Helm release, that is the line of the encoded text.
func (m Manifest) Position(part document.Value) (file string, line int) {
	return m.valueInFile(part).Position()
}

// File returns the path of the user's file that holds the object, whether as plain text or encoded in an annotation or
// a stored Helm release.
func (m Manifest) File() string {
	file, _ := m.Position(m.Root.Value)
	return file
}

// Errorf makes an error that begins with the position of a part of the object.
func (m Manifest) Errorf(part document.Value, format string, args ...any) error {
	return m.valueInFile(part).Errorf(format, args...)
}

// valueInFile returns the value in the user's file whose line should be shown for a part of the object. That is usually
// the part itself. But if the object was decoded from text inside another, such as a stored Helm release, the part has
// no line in the file, so the value that holds the encoded text is returned. Via is set only for such objects.
func (m Manifest) valueInFile(part document.Value) document.Value {
	if m.Via != "" {
		return m.record
	}
	return part
}

// Head returns the value whose line a finding about the whole object should show: its apiVersion. An item of a typed
// list, such as a DeploymentList, may have none, and then it is the object itself.
func (m Manifest) Head() document.Value {
	if version := m.Root.Get("apiVersion"); version.Exists() {
		return version.Value
	}
	return m.Root.Value
}

// Place points a finding at a part of the object, so that the user can find it: its file, its line and the object's name.
// Via and Doubt are set only for an object that is known from a cluster's record of it, such as managedFields. They
// name that record, and say whether it may be out of date.
func (m Manifest) Place(f *finding.Finding, part document.Value) {
	f.File, f.Line = m.Position(part)
	f.Hit = finding.Hit{Address: m.Address(), Via: m.Via, Doubt: m.Doubt}
}
