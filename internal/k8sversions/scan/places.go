package scan

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// place holds what the table says of one path in a kind, such as a Pod's spec.containers. A large CRD has the same few
// paths many thousand times, so each place is worked out once, when a manifest first reaches it.
type place struct {
	path  finding.Path
	shape k8sversions.Shape
	// having are the releases that have the field. lacking are those that have the object around it, but not the field,
	// so that a missing object gives one finding, and not one for each of its fields.
	having, lacking kuberelease.Releases
	// refusing are those that do not serve the kind, or that lack this field or one around it.
	refusing kuberelease.Releases
	// gates are the feature gates that the field may need.
	gates []k8sversions.GateUse
	// hasFields says that there are declared fields to check inside the value, and hasFixedKeys that it is an object
	// of such fields, rather than a map or a list.
	hasFields, hasFixedKeys bool
	// isLenient says that a server drops an unknown field here without complaint, even under strict validation.
	isLenient bool

	// fields, mapValue and listItem are the places inside this one that have been reached so far.
	fields             map[string]*place
	mapValue, listItem *place
}

// rootPlace returns the place from which a walk over a manifest of a kind starts. The releases that do not serve the
// kind refuse it, and every place inside inherits those.
func rootPlace(table *k8sversions.Table, api *k8sversions.API) *place {
	outside := &place{refusing: kuberelease.From(1).Without(api.Served)}
	return outside.inner(finding.Path{}, table.Shape(api))
}

// inner returns a new place inside p, for a field, a list's items or a map's values. shape is what the lifecycle table
// says of it in each Kubernetes release. The releases that refuse p refuse it too, and it is lenient with unknown
// fields if p is.
func (p *place) inner(path finding.Path, shape k8sversions.Shape) *place {
	return &place{
		path:         path,
		shape:        shape,
		having:       shape.Releases(),
		refusing:     p.refusing,
		hasFields:    shape.HasFields(),
		hasFixedKeys: !shape.ReleasesWithFixedFields().IsEmpty(),
		isLenient:    p.isLenient,
		fields:       map[string]*place{},
	}
}

// shortName returns the field's path, or only its name in a CRD's schema, where the path is a long run of "properties".
func (p *place) shortName() string {
	if slices.Contains(p.path.Names(), "openAPIV3Schema") {
		return p.path.Leaf()
	}
	return p.path.String()
}

// item returns the place of a list's items. An index is no part of a path, so a finding names "spec.containers.image".
func (p *place) item() *place {
	if p.listItem == nil {
		p.listItem = p.inner(p.path, p.shape.Item())
	}
	return p.listItem
}

// member returns the place of the value under a key of an object or a map. It is worked out once and kept, since
// manifests reach the same few places many times. All values of a map share one.
func (p *place) member(key []byte) *place {
	// The keys of a map are the user's own, and are no part of a field's path.
	if !p.hasFixedKeys {
		if p.mapValue == nil {
			p.mapValue = p.inner(p.path, p.shape.Member(string(key)))
		}
		return p.mapValue
	}

	field := p.fields[string(key)]
	if field == nil {
		field = p.newField(string(key))
		p.fields[string(key)] = field
	}
	return field
}

// nestedSchemaKeywords are the keywords of a CRD's schema that hold another schema, although Kubernetes' specs leave
// their type open, since they may also hold a list or a boolean. A server decodes them leniently.
var nestedSchemaKeywords = []string{"items", "additionalProperties"}

// newField works out what the lifecycle table says of a field of the object p: which Kubernetes releases have the
// field, which refuse a manifest that sets it, and which feature gates it may need. A place here is a path in a kind,
// with those facts.
func (p *place) newField(name string) *place {
	path := p.path.Child(name)
	if p.shape.Is("JSONSchemaProps") && slices.Contains(nestedSchemaKeywords, name) {
		// In a CRD's schema, "items" and "additionalProperties" hold another schema, though Kubernetes' specs do not
		// say so. A server drops unknown keywords there without complaint.
		nested := p.inner(path, p.shape)
		nested.isLenient = true
		return nested
	}

	shape := p.shape.Member(name)
	field := p.inner(path, shape)
	// A release lacks the field if p is an object with fixed fields there, and not a map, and this is not one of them.
	field.lacking = p.shape.ReleasesWithFixedFields().Without(field.having)
	// It refuses the manifest if it lacks the field, or already refuses the object around it.
	field.refusing = p.refusing.Or(field.lacking)
	field.gates = shape.Gates()
	return field
}
