package decide

import (
	"math"
	"slices"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// This file has what the API server demands of an object under any schema.

// embeddedResource has the fields that an object with x-kubernetes-embedded-resource has without declaring them.
var embeddedResource = schema.NewObject([]*schema.Field{
	{Name: "apiVersion", Type: schema.Scalar(schema.String)},
	{Name: "kind", Type: schema.Scalar(schema.String)},
	{Name: "metadata", Type: schema.NewObject([]*schema.Field{
		{Name: "name", Type: schema.Scalar(schema.String)},
		{Name: "generateName", Type: schema.Scalar(schema.String)},
	})},
})

// The name of a custom resource has to be a DNS subdomain.
const (
	namePattern   = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	maxNameLength = 253
)

// exampleName is the name of a refused object, unless the name is what it is refused for.
const exampleName = "example"

// demandedFields lists the fields that a slot's object always has. A name counts, since the server makes one from generateName.
func demandedFields(object *slot) []string {
	switch {
	case object.isResource:
		return []string{"apiVersion", "kind", "metadata"}
	case validationOf(object.old).EmbeddedResource:
		return []string{"apiVersion", "kind"}
	case isRootMetadata(object):
		return []string{"name"}
	}
	return nil
}

// isDemandedByServer reports whether a slot's object always has a field.
func isDemandedByServer(object *slot, name string) bool {
	return slices.Contains(demandedFields(object), name)
}

// isMetadata reports whether a slot holds the metadata of the custom resource, or of an object that is embedded in it.
// The server keeps the fields of those, whatever the schema declares.
func isMetadata(s *slot) bool {
	return isRootMetadata(s) || s.name == "metadata" && s.parent != nil && validationOf(s.parent.old).EmbeddedResource
}

// typeOfField returns the type that one schema gives a field of a slot's object, or nil. Metadata has its name in any case.
func typeOfField(object *slot, name string, v view) *schema.Type {
	declared := memberType(object.typeIn(v), name)
	if declared == nil && isMetadata(object) {
		return memberType(memberType(embeddedResource, "metadata"), name)
	}
	return declared
}

// isRootMetadata reports whether a slot holds the metadata of the custom resource itself.
func isRootMetadata(s *slot) bool {
	return s.name == "metadata" && s.parent != nil && s.parent.isResource
}

// meetsServerDemands returns the formula for the value in a slot being one that the server takes under any schema.
func (p *problem) meetsServerDemands(s *slot) formula {
	for _, name := range demandedFields(s) {
		p.field(s, name)
	}

	is := func(operator string, value constant) formula {
		return p.forSort(s, sortOf(value), func(t term) formula { return p.satisfies(t, comparedWith(operator, value.Val)) })
	}
	isDemanded := s.parent != nil && isDemandedByServer(s.parent, s.name)

	switch {
	case p.isReplicaCount(s):
		return p.And(is(operators.GreaterEquals, constant{types.IntZero}), is(operators.LessEquals, constant{types.Int(math.MaxInt32)}))
	case !isDemanded || s.isDefault || s.name == "metadata":
		return logic.True
	case s.name == "name":
		return p.isValidName(s)
	case !s.parent.isResource:
		return is(operators.NotEquals, constant{types.String("")})
	case s.name == "kind":
		return is(operators.Equals, constant{types.String(p.kind.Kind)})
	}
	return is(operators.Equals, constant{types.String(p.kind.APIVersion())})
}

// isValidName returns the formula for a slot holding a name that a custom resource can have.
func (p *problem) isValidName(s *slot) formula {
	name := leaf{p.valueOf(s), stringSort}
	name.preferred = types.String(exampleName)
	isValid := p.And(
		p.satisfies(name, matching(namePattern)),
		p.satisfies(lengthOf(name), comparedWith(operators.LessEquals, types.Int(maxNameLength))),
	)

	// An update cannot rename an object. No proof has been seen to need that, and spelling it out is not free.
	if s.isStored && !p.isProving {
		updatedName := leaf{p.valueOf(p.field(p.field(p.root, "metadata"), "name")), stringSort}
		return p.And(isValid, p.equal(name, updatedName))
	}
	return isValid
}

// isReplicaCount reports whether the old CRD's scale subresource reads a slot as a number of replicas.
func (p *problem) isReplicaCount(s *slot) bool {
	if p.isAlone || p.old.ScalePaths == nil {
		return false
	}

	var path []string
	for at := s; at.parent != nil; at = at.parent {
		path = slices.Insert(path, 0, at.name)
	}
	isAt := func(setting string) bool { return slices.Equal(path, apiserver.ScaleNames(p.old.ScalePaths[setting])) }
	return len(path) > 0 && (isAt("specReplicasPath") || isAt("statusReplicasPath"))
}
