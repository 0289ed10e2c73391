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

// demandedFields lists the fields that the API server demands of the object at a node, whatever the schema says. The
// custom resource's metadata always has a name, since the server makes one from generateName.
func demandedFields(object *node) []string {
	switch {
	case object.isCustomResource:
		return []string{"apiVersion", "kind", "metadata"}
	case validationOf(object.old).EmbeddedResource:
		return []string{"apiVersion", "kind"}
	case isRootMetadata(object):
		return []string{"name"}
	}
	return nil
}

// isDemandedByServer reports whether the API server demands a field of the object at a node under any schema, as it
// does the kind of a custom resource.
func isDemandedByServer(object *node, name string) bool {
	return slices.Contains(demandedFields(object), name)
}

// isMetadata reports whether a node holds the metadata of the custom resource, or of an object that is embedded in it.
// The server keeps the fields of those, whatever the schema declares.
func isMetadata(n *node) bool {
	return isRootMetadata(n) || n.name == "metadata" && n.parent != nil && validationOf(n.parent.old).EmbeddedResource
}

// typeOfField returns the type that the old or the new schema gives a field of the object at a node, or nil. Metadata
// has the fields name and generateName even if the schema does not declare them.
func typeOfField(object *node, name string, side schemaSide) *schema.Type {
	declared := memberType(object.typeIn(side), name)
	if declared == nil && isMetadata(object) {
		return memberType(memberType(embeddedResource, "metadata"), name)
	}
	return declared
}

// isRootMetadata reports whether a node holds the metadata of the custom resource itself.
func isRootMetadata(n *node) bool {
	return n.name == "metadata" && n.parent != nil && n.parent.isCustomResource
}

// meetsServerDemands returns the formula for the value at a node being one that the API server takes under any schema.
// A replica count of the scale subresource is an int32 and not negative, the resource has a valid name and the CRD's
// kind and apiVersion, and an embedded resource's kind and apiVersion are not empty.
func (p *problem) meetsServerDemands(n *node) formula {
	// Making the nodes of these fields puts them into the example, even if no rule mentions them.
	for _, name := range demandedFields(n) {
		p.field(n, name)
	}

	is := func(operator string, value constant) formula {
		compares := func(t term) formula { return p.satisfies(t, comparedWith(operator, value.Val)) }
		return p.ifScalarOfType(n, sortOf(value), compares)
	}
	isDemanded := n.parent != nil && isDemandedByServer(n.parent, n.name)

	switch {
	case p.isReplicaCount(n):
		isNotNegative := is(operators.GreaterEquals, constant{types.IntZero})
		fitsInt32 := is(operators.LessEquals, constant{types.Int(math.MaxInt32)})
		return p.And(isNotNegative, fitsInt32)
	case !isDemanded || n.isDefault || n.name == "metadata":
		// A default is fixed, so there is nothing to choose. metadata only has to be there, and its name has its own node.
		return logic.True
	case n.name == "name":
		return p.isValidName(n)
	case !n.parent.isCustomResource:
		// This is the kind or the apiVersion of an embedded resource.
		return is(operators.NotEquals, constant{types.String("")})
	case n.name == "kind":
		return is(operators.Equals, constant{types.String(p.kind.Kind)})
	}
	return is(operators.Equals, constant{types.String(p.kind.APIVersion())})
}

// isValidName returns the formula for a node holding a name that a custom resource can have.
func (p *problem) isValidName(n *node) formula {
	unknown := p.valueOf(n)
	unknown.preferred = types.String(exampleName) // The search tries this first.
	name := typedScalar{unknown, stringSort}
	isValid := p.And(
		p.satisfies(name, matching(namePattern)),
		p.satisfies(lengthOf(name), comparedWith(operators.LessEquals, types.Int(maxNameLength))),
	)

	// An update cannot rename an object, so in an example the stored object has the same name. A proof leaves that out to
	// save steps, which is sound, since it only allows more objects.
	if n.isStored && !p.isProving {
		metadata := p.field(p.root, "metadata")
		updatedName := typedScalar{p.valueOf(p.field(metadata, "name")), stringSort}
		return p.And(isValid, p.equal(name, updatedName))
	}
	return isValid
}

// isReplicaCount reports whether the old CRD's scale subresource reads a node as a number of replicas.
func (p *problem) isReplicaCount(n *node) bool {
	// A type that is judged alone, outside a whole object, has no path to compare.
	if p.isWithoutSurroundings || p.old.ScalePaths == nil {
		return false
	}

	var path []string
	for at := n; at.parent != nil; at = at.parent {
		path = slices.Insert(path, 0, at.name)
	}
	isAt := func(setting string) bool { return slices.Equal(path, apiserver.ScaleNames(p.old.ScalePaths[setting])) }
	return len(path) > 0 && (isAt("specReplicasPath") || isAt("statusReplicasPath"))
}
