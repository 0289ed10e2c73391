package kube

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// crdSpec covers both v1 and v1beta1, where the top level may speak for every version.
type crdSpec struct {
	Group      string    `json:"group"`
	Scope      string    `json:"scope"`
	Names      kindNames `json:"names"`
	Conversion struct {
		Strategy string `json:"strategy"`
	} `json:"conversion"`
	Versions        []versionSpec             `json:"versions"`
	Version         string                    `json:"version"`
	Subresources    map[string]jsontext.Value `json:"subresources"`
	PreserveUnknown *bool                     `json:"preserveUnknownFields"`
}

type kindNames struct {
	Kind       string   `json:"kind"`
	ListKind   string   `json:"listKind"`
	Plural     string   `json:"plural"`
	Singular   string   `json:"singular"`
	ShortNames []string `json:"shortNames"`
	Categories []string `json:"categories"`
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

func (m manifest) decode(entry *schema.Entry) (*schema.Subject, error) {
	var spec crdSpec
	if err := document.Decode(entry.Value, &spec); err != nil {
		return nil, err
	}
	var composite xrdSpec
	if m.isXRD() {
		if err := document.Decode(entry.Value, &composite); err != nil {
			return nil, err
		}
		composite.complete(&spec, m)
	}
	crd := &schema.CustomResource{
		IsBeta: m.isBeta(), ConnectionKeys: composite.ConnectionKeys,
		Refusals: sync.OnceValue(func() []schema.Refusal { return m.refusals(spec) }), AppliedBytes: m.appliedBytes,
		Group: spec.Group, Kind: spec.Names.Kind, Plural: spec.Names.Plural, Scope: cmp.Or(spec.Scope, "Namespaced"),
		ListKind: cmp.Or(spec.Names.ListKind, spec.Names.Kind+"List"), Singular: cmp.Or(spec.Names.Singular, strings.ToLower(spec.Names.Kind)),
		ShortNames: spec.Names.ShortNames, Categories: spec.Names.Categories, Conversion: spec.Conversion.Strategy,
	}
	if len(spec.Versions) == 0 {
		spec.Versions = []versionSpec{{Name: spec.Version, Served: true, Storage: true}}
	}
	reader := versionReader{
		converter: converter{value: entry.Value}, isBeta: crd.IsBeta, isXRD: m.isXRD(),
		locator: document.NewLocator(entry.Value), shared: spec.Subresources,
	}
	if crd.NeverPrunes = reader.isBeta; spec.PreserveUnknown != nil {
		crd.NeverPrunes = *spec.PreserveUnknown
	}
	reader.prunes = !crd.NeverPrunes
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
	if stored := slices.DeleteFunc(slices.Clone(crd.Versions), func(v *schema.Version) bool { return !v.Storage }); len(stored) != 1 {
		if m.isXRD() {
			return nil, entry.Value.Errorf("the XRD %s has %d referenceable versions, and must have one", entry.Name, len(stored))
		}
		return nil, entry.Value.Errorf("the CRD %s has %d storage versions, and must have one", entry.Name, len(stored))
	}
	if crd.Scope != "Namespaced" && crd.Scope != "Cluster" {
		return nil, reader.locator.Find(top.In("scope")).Errorf("the scope is Namespaced or Cluster, not %q", crd.Scope)
	}
	slices.SortFunc(crd.Versions, func(a, b *schema.Version) int { return schema.CompareVersions(a.Name, b.Name) })
	return &schema.Subject{CRD: crd, Unknown: composite.policies()}, nil
}

type versionReader struct {
	converter
	locator               *document.Locator
	shared                map[string]jsontext.Value
	isBeta, isXRD, prunes bool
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
	if scale := from.Subresources["scale"]; scale.Kind() == '{' && json.Unmarshal(scale, &version.ScalePaths) != nil {
		return nil, r.locator.Find(at.In("subresources")).Errorf("the scale subresource's paths must be strings")
	}
	for _, field := range from.Selectable {
		version.SelectableFields = append(version.SelectableFields, field.JSONPath)
	}
	body, bodyAt := r.schemaOf(version)
	version.Admit = r.admission(version, body)
	var err error
	version.Type, err = r.bodyOf(version, body, bodyAt)
	return version, err
}

// schemaOf is a version's own schema or, in a v1beta1 CRD, the one that all share. It may be absent.
func (r *versionReader) schemaOf(version *schema.Version) (document.Value, *document.Place) {
	var top *document.Place
	for _, holder := range []*document.Place{version.At.In("schema"), top.In("validation")} {
		if value := r.locator.Find(holder).Open().Get("openAPIV3Schema").Value; value.Exists() {
			return value, holder.In("openAPIV3Schema")
		}
	}
	return document.Value{}, nil
}

func (r *versionReader) bodyOf(version *schema.Version, value document.Value, at *document.Place) (*schema.Type, error) {
	switch {
	case !value.Exists() && r.isBeta:
		return &schema.Type{}, nil
	case !value.Exists():
		return nil, r.locator.Find(version.At).Errorf("the version %s has no schema.openAPIV3Schema", version.Name)
	}
	decoded, err := decodeSchema(value)
	if err != nil {
		return nil, err
	}
	if r.isXRD {
		decoded = asComposed(decoded)
	}
	body := r.typeOf(withServerFields(decoded), at)
	return body, r.err
}

// withServerFields adds the fields that every object has, whether or not its schema lists them.
func withServerFields(root *spec.Schema) *spec.Schema {
	supply := func(object *spec.Schema, names ...string) {
		object.Type = []string{"object"}
		for _, name := range names {
			if _, listed := object.Properties[name]; !listed {
				object.SetProperty(name, *spec.StringProperty())
			}
		}
	}
	metadata := root.Properties["metadata"]
	supply(&metadata, "name", "generateName")
	supply(root, "apiVersion", "kind")
	return root.SetProperty("metadata", metadata)
}
