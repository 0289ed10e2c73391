package kube

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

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
	isPatch := (spec.Get("conversion").Exists() || !spec.Exists() && root.Get("metadata").Open().Get("annotations").Exists()) &&
		!spec.Get("group").Exists() && !spec.Get("names").Exists()
	return !isPatch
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

// crdSpec covers both v1 and v1beta1, where the top level may speak for every version.
type crdSpec struct {
	Group string `json:"group"`
	Scope string `json:"scope"`
	Names struct {
		Kind       string   `json:"kind"`
		ListKind   string   `json:"listKind"`
		Plural     string   `json:"plural"`
		Singular   string   `json:"singular"`
		ShortNames []string `json:"shortNames"`
		Categories []string `json:"categories"`
	} `json:"names"`
	Conversion struct {
		Strategy string `json:"strategy"`
	} `json:"conversion"`
	Versions        []versionSpec             `json:"versions"`
	Version         string                    `json:"version"`
	Subresources    map[string]jsontext.Value `json:"subresources"`
	PreserveUnknown *bool                     `json:"preserveUnknownFields"`
}

type versionSpec struct {
	Name         string                    `json:"name"`
	Served       bool                      `json:"served"`
	Storage      bool                      `json:"storage"`
	Deprecated   bool                      `json:"deprecated"`
	Warning      string                    `json:"deprecationWarning"`
	Subresources map[string]jsontext.Value `json:"subresources"`
	Selectable   []struct {
		JSONPath string `json:"jsonPath"`
	} `json:"selectableFields"`
}

func decodeCRD(entry *schema.Entry) (*schema.Subject, error) {
	var spec crdSpec
	if err := document.Decode(entry.Value, &spec); err != nil {
		return nil, err
	}
	crd := &schema.CustomResource{
		Group: spec.Group, Kind: spec.Names.Kind, Plural: spec.Names.Plural, Scope: cmp.Or(spec.Scope, "Namespaced"),
		ListKind: cmp.Or(spec.Names.ListKind, spec.Names.Kind+"List"), Singular: cmp.Or(spec.Names.Singular, strings.ToLower(spec.Names.Kind)),
		ShortNames: spec.Names.ShortNames, Categories: spec.Names.Categories, Conversion: spec.Conversion.Strategy,
	}
	if len(spec.Versions) == 0 {
		spec.Versions = []versionSpec{{Name: spec.Version, Served: true, Storage: true}}
	}
	reader := versionReader{
		converter: converter{value: entry.Value}, isBeta: strings.HasSuffix(entry.Annex.Text(), "beta1"),
		locator: document.NewLocator(entry.Value), shared: spec.Subresources,
	}
	if crd.NeverPrunes = reader.isBeta; spec.PreserveUnknown != nil {
		crd.NeverPrunes = *spec.PreserveUnknown
	}
	var top *document.Place
	for i, from := range spec.Versions {
		version, err := reader.read(from, top.In("versions").In(strconv.Itoa(i)))
		if err != nil {
			return nil, err
		}
		if crd.Version(version.Name) != nil {
			return nil, reader.locator.Find(version.At).Errorf("the version %q appears twice", version.Name)
		}
		crd.Versions = append(crd.Versions, version)
	}
	if !slices.ContainsFunc(crd.Versions, func(v *schema.Version) bool { return v.Storage }) {
		return nil, entry.Value.Errorf("the CRD %s has no storage version; is the file cut short?", entry.Name)
	}
	slices.SortFunc(crd.Versions, func(a, b *schema.Version) int { return schema.CompareVersions(a.Name, b.Name) })
	return &schema.Subject{CRD: crd}, nil
}

type versionReader struct {
	converter
	locator *document.Locator
	shared  map[string]jsontext.Value
	isBeta  bool
}

func (r *versionReader) read(from versionSpec, at *document.Place) (*schema.Version, error) {
	if from.Name == "" {
		return nil, r.locator.Find(at).Errorf("this version has no name")
	}
	version := &schema.Version{
		Name: from.Name, Served: from.Served, Storage: from.Storage, At: at,
		Deprecation: schema.Deprecation{Is: from.Deprecated, Message: from.Warning},
	}
	if from.Subresources == nil {
		from.Subresources = r.shared
	}
	for _, name := range []string{"scale", "status"} {
		if settings := from.Subresources[name]; settings.Kind() == '{' {
			version.Subresources = append(version.Subresources, name)
		}
	}
	version.ScalePaths = document.Canonical(from.Subresources["scale"])
	for _, field := range from.Selectable {
		version.SelectableFields = append(version.SelectableFields, field.JSONPath)
	}
	var err error
	version.Type, err = r.bodyOf(version)
	return version, err
}

func (r *versionReader) bodyOf(version *schema.Version) (*schema.Type, error) {
	var top *document.Place
	for _, holder := range []*document.Place{version.At.In("schema"), top.In("validation")} {
		value := r.locator.Find(holder).Open().Get("openAPIV3Schema").Value
		if !value.Exists() {
			continue
		}
		decoded, err := decodeSchema(value)
		if err != nil {
			return nil, err
		}
		if len(decoded.Type) == 0 {
			decoded.Type = []string{"object"}
		}
		body := r.typeOf(decoded, holder.In("openAPIV3Schema"))
		// The server supplies these whether or not the schema lists them.
		for name, shape := range map[string]schema.Shape{"apiVersion": schema.String, "kind": schema.String, "metadata": schema.Object} {
			if body.Shape == schema.Object && body.Field(name) == nil {
				body.Fields = schema.NewObject(append(body.Fields, &schema.Field{Name: name, Type: &schema.Type{Shape: shape}})).Fields
			}
		}
		return body, r.err
	}
	if !r.isBeta {
		return nil, r.locator.Find(version.At).Errorf("the version %s has no schema.openAPIV3Schema", version.Name)
	}
	return &schema.Type{}, nil
}
