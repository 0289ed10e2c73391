package refkube

import (
	"context"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// revisionAnnotation is counted up by a Deployment's controller.
const revisionAnnotation = "deployment.kubernetes.io/revision"

// unknownText stands for an unknown string in the metadata of an update's preview, and Check turns it back into an unknown value.
// Go programs, and YAML on an older runtime, lose a whole output if any of it is unknown. They would lose
// the name with the resourceVersion, and every resource that is named after this one would seem to be replaced.
const unknownText = "[unknown until refkube updates it]"

// restoreUnknowns makes unknown each string that was made from unknownText. It edits its argument.
func restoreUnknowns(value resource.PropertyValue) resource.PropertyValue {
	switch {
	case value.IsObject():
		for key, field := range value.ObjectValue() {
			value.ObjectValue()[key] = restoreUnknowns(field)
		}
	case value.IsArray():
		for i, item := range value.ArrayValue() {
			value.ArrayValue()[i] = restoreUnknowns(item)
		}
	case value.IsString() && strings.Contains(value.StringValue(), unknownText):
		return unknown
	}
	return value
}

func (o object) preview(ctx context.Context, c *call) (resource.PropertyMap, error) {
	if c.id == "" {
		return o.guessCreate(c), o.rehearseCreate(ctx, c)
	}
	edits := changesBetween(c.oldInputs, c.inputs, true)
	outputs, err := o.rehearseUpdate(ctx, c)
	if outputs == nil {
		outputs = o.guessUpdate(c, edits)
	}
	outputs["status"] = unknown
	if metadata := outputs["metadata"]; metadata.IsObject() {
		metadata.ObjectValue()["resourceVersion"] = resource.NewProperty(unknownText)
		if o.kind.Kind == "Deployment" && len(edits.touching("spec.template")) > 0 {
			resource.PropertyPath{"annotations", revisionAnnotation}.Add(metadata, resource.NewProperty(unknownText))
		}
	}
	return outputs, refusal(err)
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
		taken = c.foreseeCreate(ctx, ref, err, importOrDelete)
	}
	if taken != nil || c.inputs.ContainsUnknowns() {
		return taken
	}
	wanted, err := objectOf(c.inputs)
	if err != nil {
		return err
	}
	return refusal(c.cluster.DryCreate(ctx, wanted))
}

// rehearseUpdate gives the outputs of a dry run, or nil if there can be none.
func (o object) rehearseUpdate(ctx context.Context, c *call) (resource.PropertyMap, error) {
	if c.inputs.ContainsUnknowns() {
		return nil, nil
	}
	wanted, err := o.wanted(ctx, c)
	if err != nil {
		return nil, err
	}
	result, err := c.cluster.DryApply(ctx, wanted, false)
	if err != nil {
		return nil, err
	}
	outputs := propertiesOf(result)
	if o.kind.Kind == "Service" {
		hideAllocations(outputs, reveal(c.inputs), reveal(c.state))
	}
	return outputs, nil
}

// hideAllocations makes unknown the addresses and ports that a Service gains, for which a dry run has only stand-ins.
func hideAllocations(outputs, inputs, state resource.PropertyMap) {
	allocated := func(service resource.PropertyMap) (paths []resource.PropertyPath) {
		if ports := valueAt(service, "spec", "ports"); ports.IsArray() {
			for i := range ports.ArrayValue() {
				paths = append(paths, resource.PropertyPath{"spec", "ports", i, "nodePort"})
			}
		}
		return append(paths, parsePath("spec.healthCheckNodePort"), parsePath("spec.clusterIP"), parsePath("spec.clusterIPs[0]"), parsePath("spec.clusterIPs[1]"))
	}
	var settled []resource.PropertyValue
	for _, service := range []resource.PropertyMap{inputs, state} {
		for _, path := range allocated(service) {
			value, _ := path.Get(resource.NewProperty(service))
			settled = append(settled, value)
		}
	}
	for _, path := range allocated(outputs) {
		if value, found := path.Get(resource.NewProperty(outputs)); found && !slices.ContainsFunc(settled, value.DeepEquals) {
			path.Set(resource.NewProperty(outputs), unknown)
		}
	}
}

// guessCreate gives the outputs that follow from the inputs alone.
func (o object) guessCreate(c *call) resource.PropertyMap {
	outputs := reveal(c.inputs)
	delete(outputs, autonamedKey)
	if outputs["metadata"].IsObject() {
		for _, name := range cluster.ServerMetadata {
			outputs["metadata"].ObjectValue()[resource.PropertyKey(name)] = unknown
		}
	}
	// The server adds defaults to a spec, and folds stringData into data.
	outputs["spec"], outputs["status"] = unknown, unknown
	if o.kind.IsSecret() {
		outputs["data"] = secret(unknown)
	}
	return outputs
}

// guessUpdate is guessCreate with what the edits leave as it is in the state.
func (o object) guessUpdate(c *call, edits changes) resource.PropertyMap {
	outputs, recorded := o.guessCreate(c), reveal(c.state)
	if len(edits.touching("spec")) == 0 {
		outputs["spec"] = c.state["spec"]
	}
	if o.kind.IsSecret() && len(edits.touching("data", "stringData")) == 0 {
		outputs["data"] = c.state["data"]
	}
	if !outputs["metadata"].IsObject() || !recorded["metadata"].IsObject() {
		return outputs
	}
	metadata, before := outputs["metadata"].ObjectValue(), recorded["metadata"].ObjectValue()
	for _, name := range cluster.ServerMetadata {
		metadata[resource.PropertyKey(name)] = before[resource.PropertyKey(name)]
	}
	counts := len(edits.touching("spec")) > 0 || o.kind.Kind == "Deployment" && len(edits.touching("metadata.annotations")) > 0
	if generation := before["generation"]; generation.IsNumber() && counts {
		metadata["generation"] = resource.NewProperty(generation.NumberValue() + 1)
	}
	for _, name := range []resource.PropertyKey{"labels", "annotations"} {
		if !metadata[name].IsComputed() {
			metadata[name] = mergeTexts(before[name], valueAt(c.oldInputs, "metadata", string(name)), metadata[name])
		}
	}
	return outputs
}

// mergeTexts gives labels or annotations as an apply leaves them: those of other managers stay.
func mergeTexts(recorded, before, after resource.PropertyValue) resource.PropertyValue {
	entriesOf := func(value resource.PropertyValue) resource.PropertyMap {
		entries, _ := value.V.(resource.PropertyMap)
		return entries
	}
	merged := entriesOf(recorded).Copy()
	for key := range entriesOf(before) {
		delete(merged, key)
	}
	for key, value := range entriesOf(after) {
		if merged[key] = value; value.IsComputed() {
			merged[key] = resource.NewProperty(unknownText)
		}
	}
	if len(merged) == 0 {
		return resource.NewNullProperty()
	}
	return resource.NewProperty(merged)
}
