package provider

import (
	"context"
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/schemarelease/schemarelease/internal/provider/cluster"
)

// revisionAnnotation is counted up by a Deployment's controller.
const revisionAnnotation = "deployment.kubernetes.io/revision"

func (o object) preview(ctx context.Context, c *call) (resource.PropertyMap, error) {
	outputs := o.guess(c)
	if c.id == "" {
		return outputs, o.rehearseCreate(ctx, c)
	}
	if c.inputs.ContainsUnknowns() {
		return outputs, nil
	}
	wanted, err := o.wanted(ctx, c)
	if err != nil {
		return outputs, refusal(err)
	}
	result, err := c.cluster.DryApply(ctx, wanted, false)
	if err != nil {
		return outputs, refusal(err)
	}
	return foresee(result, wanted, c.state), nil
}

func (o object) rehearseCreate(ctx context.Context, c *call) error {
	ref := o.kind
	ref.Name = textAt(c.inputs, "metadata", "name")
	if o.isNamespaced() {
		ref.Namespace = textAt(c.inputs, "metadata", "namespace")
	}
	var taken error
	if ref.Name != "" && (ref.Namespace != "" || !o.isNamespaced()) {
		_, err := c.cluster.Claim(ctx, ref, c.creator())
		taken = c.foreseeTaken(err, importOrDelete)
	}
	if taken != nil || c.inputs.ContainsUnknowns() {
		return taken
	}
	wanted, err := objectOf(c.inputs)
	return errors.Join(err, refusal(c.cluster.DryCreate(ctx, wanted)))
}

// guess gives the outputs that follow from the inputs and the state alone.
func (o object) guess(c *call) resource.PropertyMap {
	outputs := reveal(c.inputs)
	delete(outputs, autonamedKey)
	if outputs["metadata"].IsObject() {
		metadata := outputs["metadata"].ObjectValue()
		for _, name := range cluster.ServerMetadata {
			metadata[resource.PropertyKey(name)] = unknown
		}
		for _, name := range []string{"uid", "creationTimestamp"} {
			if lasting := valueAt(c.state, "metadata", name); lasting.IsString() {
				metadata[resource.PropertyKey(name)] = lasting
			}
		}
	}
	// The server adds defaults to a spec, and folds stringData into data.
	outputs["spec"], outputs["status"] = unknown, unknown
	if o.kind.IsSecret() {
		outputs["data"] = secret(unknown)
	}
	return outputs
}

// foresee gives the outputs of an update from its dry run, without what the real run will make otherwise.
func foresee(result, wanted *cluster.Object, state resource.PropertyMap) resource.PropertyMap {
	outputs := hideChosen(resource.NewPropertyValue(result.Object), resource.NewPropertyValue(cluster.Stored(wanted).Object),
		resource.NewProperty(reveal(state))).ObjectValue()
	metadata := outputs["metadata"].ObjectValue()
	outputs["status"], metadata["resourceVersion"] = unknown, unknown
	if annotations := metadata["annotations"]; metadata["generation"].IsComputed() && annotations.IsObject() && annotations.ObjectValue().HasValue(revisionAnnotation) {
		annotations.ObjectValue()[revisionAnnotation] = unknown
	}
	concealData(cluster.RefOf(result), outputs)
	return outputs
}

// hideChosen makes unknown each value that is neither written by the program nor as recorded.
// The server chose it, and may choose anew: a dry run allocates no port or address.
func hideChosen(value, written, recorded resource.PropertyValue) resource.PropertyValue {
	at := func(key any, parent resource.PropertyValue) resource.PropertyValue {
		child, _ := resource.PropertyPath{key}.Get(parent)
		return child
	}
	switch {
	case value.IsObject():
		for key, field := range value.ObjectValue() {
			value.ObjectValue()[key] = hideChosen(field, at(string(key), written), at(string(key), recorded))
		}
	case value.IsArray():
		for i, item := range value.ArrayValue() {
			value.ArrayValue()[i] = hideChosen(item, at(i, written), at(i, recorded))
		}
	case written.IsNull() && !value.DeepEquals(recorded):
		return unknown
	}
	return value
}
