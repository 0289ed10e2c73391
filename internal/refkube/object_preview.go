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

// restoreUnknowns turns each string that contains the placeholder unknownText back into a Pulumi unknown value. A
// preview gives that placeholder for metadata such as resourceVersion, because some languages lose a whole output if
// part of it is unknown. When it arrives as another resource's input, it must not be taken for real text. Maps and
// lists are edited in place.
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

// preview predicts the outputs of a single Kubernetes object for `pulumi preview`, from a dry run if possible. It
// returns an error if the real create or update is sure to fail. What only the real step can tell, such as the status,
// is left unknown.
func (h objectHandler) preview(ctx context.Context, c *call) (resource.PropertyMap, error) {
	if c.isCreate() {
		return h.outputsFromInputs(c), h.dryRunCreate(ctx, c)
	}

	edits := c.inputChanges()
	outputs, err := h.dryRunUpdate(ctx, c)
	if outputs == nil {
		outputs = h.outputsFromInputsAndState(c, edits)
	}

	// The metadata gets a placeholder text in place of unknown values. Some languages lose a whole output
	// if part of it is unknown, and dependent resources need the name.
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

// dryRunCreate lets a Pulumi preview fail early if the create of a Kubernetes object is sure to fail, because its name
// is taken or the server refuses it in a dry run. It skips each check that needs an input which is not known yet.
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

// dryRunUpdate returns the outputs for the preview of a Kubernetes object's update, by asking the server for a dry run.
// The outputs are nil if an input is not known yet or the dry run fails, and the caller then has to predict them.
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

// allocatedPaths returns the paths of the node ports and cluster IPs in a Service, which the API server chooses if the
// user does not. A dry run only makes such values up, so a preview must not show them as known.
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

// outputsFromInputs predicts the outputs of a single Kubernetes object for a Pulumi preview, without asking the server.
// They are a copy of the inputs, in which everything that the server fills in or changes is marked as unknown.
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

// outputsFromInputsAndState predicts the outputs of a single Kubernetes object for the preview of an update, when no
// dry run is possible. edits are the changes to the inputs. Whatever they cannot affect keeps its value from Pulumi's
// state, so that resources which depend on it do not seem to change.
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

// predictMetadata fills in metadata, in place, with what an object's metadata will be after an update. It is for a
// preview that cannot make a dry run. Fields that the server writes, such as uid, are copied from recorded, the
// metadata in Pulumi's state, and the generation goes up by one if the edits will raise it. Labels and annotations that
// other tools have set are kept.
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

// predictEntries returns an object's labels or annotations as a server-side apply will leave them, for a preview. It
// starts from those recorded in Pulumi's state, removes the keys of the old input, and adds the new input. So the keys
// that other tools have set stay.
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
			// Some languages would lose all of the metadata to one unknown value, so a placeholder stands for it.
			value = resource.NewProperty(unknownText)
		}
		merged[key] = value
	}

	if len(merged) == 0 {
		return resource.NewNullProperty()
	}
	return resource.NewProperty(merged)
}
