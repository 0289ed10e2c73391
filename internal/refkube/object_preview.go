package refkube

import (
	"context"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// revisionAnnotation is counted up by a Deployment's controller at each rollout.
const revisionAnnotation = "deployment.kubernetes.io/revision"

// unknownText stands for an unknown string in the metadata of an update's preview, and Check turns it back into an
// unknown value. Go programs, and YAML on an older runtime, lose a whole output if any of it is unknown.
// With a really unknown resourceVersion they would lose the name too, and every resource that is named
// after this one would seem to be replaced.
const unknownText = "[unknown until refkube updates it]"

// restoreUnknowns makes unknown each string that contains unknownText, the placeholder that another resource's
// preview gave for an unknown output. It edits maps and lists in place, and returns the result.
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

// preview predicts a typed resource's outputs after a create or an update, and returns the error that the real
// step is sure to meet, if any. What only the real step can tell, such as the status, is left unknown.
func (h objectHandler) preview(ctx context.Context, c *call) (resource.PropertyMap, error) {
	if c.isCreate() {
		return h.outputsFromInputs(c), h.dryRunCreate(ctx, c)
	}

	edits := c.inputChanges()
	outputs, err := h.dryRunUpdate(ctx, c)
	if outputs == nil {
		outputs = h.outputsFromInputsAndState(c, edits)
	}

	outputs["status"] = unknown
	if metadata := outputs["metadata"]; metadata.IsObject() {
		metadata.ObjectValue()["resourceVersion"] = resource.NewProperty(unknownText)

		startsRollout := h.kind.Kind == "Deployment" && edits.touches("spec.template")
		if startsRollout {
			resource.PropertyPath{"annotations", revisionAnnotation}.Add(metadata, resource.NewProperty(unknownText))
		}
	}
	return outputs, ignoreInconclusive(err)
}

// dryRunCreate returns the error that creating a typed resource's object is sure to meet: its name is taken,
// or the server refuses it. It skips each check that needs an input which is not known yet.
func (h objectHandler) dryRunCreate(ctx context.Context, c *call) error {
	ref := h.kind
	ref.Name = stringAt(c.inputs, "metadata", "name")
	if h.isNamespaced() {
		ref.Namespace = stringAt(c.inputs, "metadata", "namespace")
	}

	isNamespaceKnown := ref.Namespace != "" || !h.isNamespaced()
	if ref.Name != "" && isNamespaceKnown {
		_, nameErr := c.cluster.CheckName(ctx, ref, c.creator())
		if err := c.previewCreate(ctx, ref, nameErr, importOrDeleteAdvice); err != nil {
			return err
		}
	}

	if c.inputs.ContainsUnknowns() {
		return nil
	}
	wanted, err := objectOf(c.inputs)
	if err != nil {
		return err
	}
	return ignoreInconclusive(c.cluster.DryCreate(ctx, wanted))
}

// dryRunUpdate asks the server what an update would make of a typed resource's object, and returns that as outputs.
// It returns nil outputs if an input is not known yet, or if the dry run fails.
func (h objectHandler) dryRunUpdate(ctx context.Context, c *call) (resource.PropertyMap, error) {
	if c.inputs.ContainsUnknowns() {
		return nil, nil
	}
	wanted, err := h.objectToApply(ctx, c)
	if err != nil {
		return nil, err
	}
	updated, err := c.cluster.DryApply(ctx, wanted)
	if err != nil {
		return nil, err
	}

	outputs := propertiesOf(updated)
	if h.kind.Kind == "Service" {
		makeNewAllocationsUnknown(outputs, unwrapSecrets(c.inputs), unwrapSecrets(c.state))
	}
	return outputs, nil
}

// makeNewAllocationsUnknown edits the outputs of a Service's dry run. A dry run allocates no cluster IP or node port,
// and only shows made-up ones. So each such value becomes unknown, unless the inputs or the state already have it.
func makeNewAllocationsUnknown(outputs, inputs, state resource.PropertyMap) {
	var known []resource.PropertyValue
	for _, service := range []resource.PropertyMap{inputs, state} {
		for _, path := range allocatedPaths(service) {
			value, _ := path.Get(resource.NewProperty(service))
			known = append(known, value)
		}
	}

	for _, path := range allocatedPaths(outputs) {
		value, found := path.Get(resource.NewProperty(outputs))
		if found && !slices.ContainsFunc(known, value.DeepEquals) {
			path.Set(resource.NewProperty(outputs), unknown)
		}
	}
}

// allocatedPaths lists the places in a Service where the server may put a port or an address of its own choice.
func allocatedPaths(service resource.PropertyMap) []resource.PropertyPath {
	var paths []resource.PropertyPath
	if ports := valueAt(service, "spec", "ports"); ports.IsArray() {
		for i := range ports.ArrayValue() {
			paths = append(paths, resource.PropertyPath{"spec", "ports", i, "nodePort"})
		}
	}
	return append(paths,
		parsePath("spec.healthCheckNodePort"),
		parsePath("spec.clusterIP"),
		parsePath("spec.clusterIPs[0]"),
		parsePath("spec.clusterIPs[1]"),
	)
}

// outputsFromInputs predicts a typed resource's outputs for a preview, without asking the server.
// They are the inputs, with everything unknown that the server fills in or changes.
func (h objectHandler) outputsFromInputs(c *call) resource.PropertyMap {
	outputs := unwrapSecrets(c.inputs)
	delete(outputs, autonamedKey)

	if metadata := outputs["metadata"]; metadata.IsObject() {
		for _, name := range cluster.ServerMetadata {
			metadata.ObjectValue()[resource.PropertyKey(name)] = unknown
		}
	}
	outputs["spec"] = unknown // The server adds defaults to it.
	outputs["status"] = unknown
	if h.kind.IsSecret() {
		outputs["data"] = asSecret(unknown) // The server folds stringData into it.
	}
	return outputs
}

// outputsFromInputsAndState predicts a typed resource's outputs for the preview of an update that has no dry run.
// Whatever the edits to the inputs cannot change keeps its value from the state, and so stays known to dependents.
func (h objectHandler) outputsFromInputsAndState(c *call, edits changes) resource.PropertyMap {
	outputs := h.outputsFromInputs(c)
	if !edits.touches("spec") {
		outputs["spec"] = c.state["spec"]
	}
	if h.kind.IsSecret() && !edits.touches("data", "stringData") {
		outputs["data"] = c.state["data"]
	}

	recordedMetadata := unwrapSecretsIn(c.state["metadata"])
	if outputs["metadata"].IsObject() && recordedMetadata.IsObject() {
		h.predictMetadata(c, edits, outputs["metadata"].ObjectValue(), recordedMetadata.ObjectValue())
	}
	return outputs
}

// predictMetadata completes the metadata in an update's preview from the metadata that the state has recorded.
// The server's fields stay as they are, but for the generation, and other managers' labels and annotations stay too.
func (h objectHandler) predictMetadata(c *call, edits changes, metadata, recorded resource.PropertyMap) {
	for _, name := range cluster.ServerMetadata {
		metadata[resource.PropertyKey(name)] = recorded[resource.PropertyKey(name)]
	}

	editsDeploymentAnnotations := h.kind.Kind == "Deployment" && edits.touches("metadata.annotations")
	raisesGeneration := edits.touches("spec") || editsDeploymentAnnotations
	if generation := recorded["generation"]; generation.IsNumber() && raisesGeneration {
		metadata["generation"] = resource.NewProperty(generation.NumberValue() + 1)
	}

	for _, field := range []resource.PropertyKey{"labels", "annotations"} {
		if !metadata[field].IsComputed() {
			oldInput := valueAt(c.oldInputs, "metadata", string(field))
			metadata[field] = predictEntries(recorded[field], oldInput, metadata[field])
		}
	}
}

// predictEntries returns an object's labels or annotations as a server-side apply will leave them. The entries
// of the old input give way to those of the new input, and the other recorded entries, of other managers, stay.
func predictEntries(recorded, oldInput, newInput resource.PropertyValue) resource.PropertyValue {
	entriesOf := func(value resource.PropertyValue) resource.PropertyMap {
		entries, _ := value.V.(resource.PropertyMap)
		return entries
	}

	merged := entriesOf(recorded).Copy()
	for key := range entriesOf(oldInput) {
		delete(merged, key)
	}
	for key, value := range entriesOf(newInput) {
		if value.IsComputed() {
			value = resource.NewProperty(unknownText)
		}
		merged[key] = value
	}

	if len(merged) == 0 {
		return resource.NewNullProperty()
	}
	return resource.NewProperty(merged)
}
