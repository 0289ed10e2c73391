package kube

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// versionReader reads the versions of one CRD into the model.
type versionReader struct {
	converter
	// locator finds places in the CRD's spec.
	locator *document.Locator
	// sharedSubresources are those that a v1beta1 CRD declares once for all its versions.
	sharedSubresources map[string]jsontext.Value
	isBeta, isXRD      bool
	// prunes says that the server drops the fields that the schema does not list.
	prunes bool
}

// addVersions reads each of a CRD's versions, and adds them to its model in the order of the file.
func (r *versionReader) addVersions(crd *schema.CustomResource, versions []versionSpec) error {
	for i, from := range versions {
		version, err := r.readVersion(from, placeInSpec("versions").In(strconv.Itoa(i)))
		if err != nil {
			return err
		}
		if crd.Version(version.Name) != nil {
			return r.locator.Find(version.At).Errorf("the version %q appears twice", version.Name)
		}
		crd.Versions = append(crd.Versions, version)
	}
	return nil
}

// readVersion reads one version of a CRD, with its schema. The place is that of its item in spec.versions.
func (r *versionReader) readVersion(from versionSpec, at *document.Place) (*schema.Version, error) {
	if from.Name == "" {
		return nil, r.locator.Find(at).Errorf("this version has no name")
	}
	version := &schema.Version{
		Name:        from.Name,
		Served:      from.Served,
		Storage:     from.Storage,
		At:          at,
		Deprecation: schema.Deprecation{Is: from.Deprecated, Message: from.Warning},
	}
	if err := r.addSubresources(version, from.Subresources); err != nil {
		return nil, err
	}
	for _, field := range from.Selectable {
		version.SelectableFields = append(version.SelectableFields, field.JSONPath)
	}

	body, bodyAt := r.findSchema(version)
	version.NewServer = r.serverMaker(version, body)

	var err error
	version.Type, err = r.convertSchema(version, body, bodyAt)
	return version, err
}

// addSubresources records whether a version has the scale and status subresources, and the paths that scale uses.
// A version that declares none has those of the whole CRD.
func (r *versionReader) addSubresources(version *schema.Version, declared map[string]jsontext.Value) error {
	if declared == nil {
		declared = r.sharedSubresources
	}
	if scale := declared["scale"]; scale.Kind() == '{' {
		version.Subresources = append(version.Subresources, "scale")
		if err := json.Unmarshal(scale, &version.ScalePaths); err != nil {
			return r.locator.Find(version.At.In("subresources")).Errorf("the scale subresource's paths must be strings")
		}
	}
	if status := declared["status"]; status.Kind() == '{' {
		version.Subresources = append(version.Subresources, "status")
	}
	version.SetsStatusApart = r.isXRD || slices.Contains(version.Subresources, "status")
	return nil
}

// findSchema returns a version's openAPIV3Schema and its place. That is the version's own or, in a v1beta1 CRD,
// the one that all versions share. The value is absent if there is neither.
func (r *versionReader) findSchema(version *schema.Version) (document.Value, *document.Place) {
	for _, holder := range []*document.Place{version.At.In("schema"), placeInSpec("validation")} {
		value := r.locator.Find(holder).Open().Get("openAPIV3Schema").Value
		if value.Exists() {
			return value, holder.In("openAPIV3Schema")
		}
	}
	return document.Value{}, nil
}

// convertSchema turns a version's openAPIV3Schema into the type of its objects.
// Only a v1beta1 CRD may lack a schema, and it then accepts anything.
func (r *versionReader) convertSchema(version *schema.Version, value document.Value, at *document.Place) (*schema.Type, error) {
	if !value.Exists() {
		if r.isBeta {
			return &schema.Type{}, nil
		}
		return nil, r.locator.Find(version.At).Errorf("the version %s has no schema.openAPIV3Schema", version.Name)
	}

	root, err := decodeSchema(value)
	if err != nil {
		return nil, err
	}
	if r.isXRD {
		addCompositeFields(root)
	}
	addServerFields(root)

	body := r.typeOf(root, at)
	return body, r.err
}

// addServerFields adds to a CRD's schema the fields that the server gives every object, whether or not the schema
// lists them, so that starting or ceasing to list them is no change.
func addServerFields(root *spec.Schema) {
	metadata := root.Properties["metadata"]
	addStringFields(&metadata, "name", "generateName")
	addStringFields(root, "apiVersion", "kind")
	root.SetProperty("metadata", metadata)
}

// addStringFields makes a schema an object, and gives it a string property for each of the names that it lacks.
func addStringFields(object *spec.Schema, names ...string) {
	object.Type = []string{"object"}
	for _, name := range names {
		if _, listed := object.Properties[name]; !listed {
			object.SetProperty(name, *spec.StringProperty())
		}
	}
}
