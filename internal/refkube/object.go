package refkube

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// objectHandler is the lifecycle of every typed resource, such as refkube:apps/v1:Deployment.
// The resource's inputs and outputs are the Kubernetes object itself.
type objectHandler struct{ kind cluster.Ref }

// isNamespaced reports whether objects of the handler's kind live in a namespace. It need not ask the cluster: of the
// few kinds that have a Pulumi resource type of their own in refkube, only Namespace itself is cluster-scoped.
func (h objectHandler) isNamespaced() bool { return h.kind.Kind != "Namespace" }

// ref returns the apiVersion, kind, namespace and name of the Kubernetes object behind a Pulumi resource. The namespace
// and name come from the resource's ID, such as "shop/web".
func (h objectHandler) ref(c *call) cluster.Ref {
	ref := h.kind
	if h.isNamespaced() {
		ref.Namespace, ref.Name = splitID(c.id, c.cluster.Namespace)
	} else {
		ref.Name = c.id
	}
	return ref
}

// objectOf converts the Pulumi inputs or outputs of a single-object resource, such as a Deployment, to the Kubernetes
// object that is sent to the cluster. The properties must hold no unknown value.
func objectOf(properties resource.PropertyMap) (*cluster.Object, error) {
	object := &cluster.Object{}
	return object, decode(properties, &object.Object)
}

// propertiesOf converts a Kubernetes object to Pulumi properties.
// It marks a Secret's data as secret, whether or not the program did.
func propertiesOf(object *cluster.Object) resource.PropertyMap {
	properties := resource.NewPropertyMapFromMap(object.Object)
	markSecretData(cluster.RefOf(object), properties)
	return properties
}

// check is the part of Pulumi's Check call for a single Kubernetes object. It fills in the apiVersion, kind, namespace
// and name in inputs, marks a Secret's data as secret, and checks that the cluster's Kubernetes version serves the
// apiVersion.
// If the user gave no name, it takes that of an object which a killed run left behind, or generates one from seed.
func (h objectHandler) check(ctx context.Context, c *call, inputs resource.PropertyMap, seed []byte) (failures, error) {
	setDefault(inputs, h.kind.APIVersion, "apiVersion")
	setDefault(inputs, h.kind.Kind, "kind")
	if h.isNamespaced() {
		setDefault(inputs, c.cluster.Namespace, "metadata", "namespace")
	}

	findUnfinished := func() (string, error) {
		return h.findUnfinished(ctx, c, stringAt(inputs, "metadata", "namespace"))
	}
	if err := c.autoname(inputs, seed, findUnfinished, "metadata", "name"); err != nil {
		return nil, err
	}

	markSecretData(h.kind, inputs)
	return c.checkAPIVersions("apiVersion", h.kind)
}

// findUnfinished returns the name of the object that a killed create of this Pulumi resource left in a namespace. A
// resource with a generated name reuses it, so that it takes that object over instead of making a second one. The
// result is "" if there is no such object, or if the namespace is not known yet.
func (h objectHandler) findUnfinished(ctx context.Context, c *call, namespace string) (string, error) {
	if namespace == "" && h.isNamespaced() {
		return "", nil
	}
	kind := h.kind
	kind.Namespace = namespace

	unfinished, err := c.cluster.ListUnfinished(ctx, kind, c.creator())
	if len(unfinished) == 0 {
		return "", err
	}
	return unfinished[0].GetName(), nil
}

// diff tells Pulumi which fields of a single Kubernetes object an update would change.
func (h objectHandler) diff(ctx context.Context, c *call) (changes, error) {
	c.rememberManaged(h.ref(c)) // The preview of a later create needs to know who holds this name.
	recorded, err := objectOf(c.state)
	if err != nil {
		return nil, err
	}

	found, err := h.diffInputs(ctx, c, recorded)
	if err == nil && len(found) == 0 && cluster.IsMarked(recorded) {
		// The user imported an object that a killed create left, so it still has the creator's mark.
		// Report a change, because an update removes the mark.
		found["metadata"] = plugin.PropertyDiff{Kind: plugin.DiffUpdate}
	}
	return found, err
}

// diffInputs works out what the user's edits to an object's inputs will do. recorded is the object in Pulumi's state. A
// new name or namespace replaces the object. Other edits are tried in a dry run on the server, if it answers and every
// input is known. Failing that, each edit counts as a change, and one to an immutable field as a replacement.
func (h objectHandler) diffInputs(ctx context.Context, c *call, recorded *cluster.Object) (changes, error) {
	edits := c.inputChanges()
	if len(edits) == 0 {
		return edits, nil
	}

	identity := []string{"metadata.name", "metadata.namespace"}
	if edits.touches(identity...) {
		edits.replaceOn(identity...)
		return edits, nil
	}

	_, connectErr := c.cluster.Version()
	if connectErr != nil || c.inputs.ContainsUnknowns() {
		edits.replaceOn(immutableFields(recorded)...)
		return edits, ignoreInconclusive(connectErr)
	}
	return h.diffOnServer(ctx, c, edits, recorded)
}

// diffOnServer returns the fields that an update would really change. It compares the object in the cluster with the
// result of a dry run, so that defaults and other spellings of a value, such as 0.5 for 500m, are no change.
//
// edits are the differences between the old and the new inputs, and are the answer if the object is gone or the server
// refuses the dry run. recorded is the object in Pulumi's state.
func (h objectHandler) diffOnServer(
	ctx context.Context, c *call, edits changes, recorded *cluster.Object,
) (changes, error) {
	live, err := c.cluster.Get(ctx, h.ref(c))
	if err != nil || live == nil {
		return edits, ignoreInconclusive(err)
	}
	previous, previousErr := objectOf(c.oldInputs)
	wanted, wantedErr := h.objectToApply(ctx, c)
	if err := errors.Join(previousErr, wantedErr); err != nil {
		return nil, err
	}

	updated, err := c.cluster.DryForceApply(ctx, wanted)
	if err != nil {
		if c.needsReplacing(ctx, err, edits, live, wanted) {
			edits.replaceOn(immutableFields(live)...)
			return edits, nil
		}
		return edits, ignoreInconclusive(err)
	}

	// The server keeps a Secret's stringData in data. Move it back, so that the diff names the keys that the user wrote.
	updated = cluster.RestoreStringData(updated, previous, wanted)
	found := changesBetweenObjects(cluster.RestoreStringData(live, previous, wanted), updated)

	// An edit that the cluster already has, such as another apiVersion, must still reach the state.
	sinceRecorded := changesBetweenObjects(cluster.RestoreStringData(recorded, previous, wanted), updated)
	for path := range edits {
		if change, ok := sinceRecorded[path]; ok {
			found[path] = change
		}
	}

	// The outputs have no stringData, so the engine has to take the old value that it shows from the old inputs.
	for _, path := range found.pathsTouching("stringData") {
		found[path] = plugin.PropertyDiff{Kind: found[path].Kind, InputDiff: true}
	}
	return found, nil
}

// objectToApply returns the object that the resource's inputs describe. The fields in the ignoreChanges option
// take their live values, because applying the program's values would undo what others have changed.
func (h objectHandler) objectToApply(ctx context.Context, c *call) (*cluster.Object, error) {
	wanted, err := objectOf(c.inputs)
	if err != nil || len(c.ignoreChanges) == 0 {
		return wanted, err
	}
	live, err := c.cluster.Get(ctx, h.ref(c))
	if err != nil || live == nil {
		return wanted, err
	}

	inputs := unwrapSecrets(c.inputs)
	liveInputs := resource.NewPropertyMapFromMap(liveValuesOfWrittenFields(live, wanted))
	for _, path := range c.ignoreChanges {
		parsePath(path).Reset(liveInputs, inputs)
	}
	return objectOf(inputs)
}

// importOrDeleteAdvice returns the end of the error for a single-object resource whose name is taken in the cluster. It
// tells the user how to import the existing object, or how to delete it.
func importOrDeleteAdvice(ref cluster.Ref) string {
	return fmt.Sprintf("To manage it here, set the option `import: %s`. %s", ref.ID(), deleteAdvice(ref))
}

// apply is Pulumi's create or update of a single Kubernetes object. It writes the object, waits until it is ready, and
// then removes the creator's mark, which a new object carries in case the run is killed. If the wait fails, it still
// returns the object with the error, so that Pulumi's state records it.
func (h objectHandler) apply(ctx context.Context, c *call) (*outcome, error) {
	wanted, err := h.objectToApply(ctx, c)
	if err != nil {
		return nil, err
	}

	var live *cluster.Object
	if c.isCreate() {
		live, err = c.create(ctx, wanted)
	} else {
		live, err = c.cluster.Apply(ctx, wanted)
	}
	if err != nil {
		return nil, explainTakenName(err, importOrDeleteAdvice)
	}

	live, awaitErr := c.cluster.Await(ctx, live, c.progress)
	unmarkErr := c.unmark(ctx, live)
	return &outcome{id: cluster.RefOf(live).ID(), outputs: propertiesOf(live)}, errors.Join(awaitErr, unmarkErr)
}

// read looks up a resource's Kubernetes object for `pulumi refresh` or an import, and returns nil if it is gone. The
// outputs are the whole object. For a refresh, the inputs are the cluster's values of the fields that the program sets,
// so that the next diff shows what others have changed. An import has no inputs yet, and gets every field that a user
// can set.
func (h objectHandler) read(ctx context.Context, c *call) (*outcome, error) {
	live, err := c.cluster.Get(ctx, h.ref(c))
	if err != nil || live == nil {
		return nil, err
	}
	result := &outcome{id: cluster.RefOf(live).ID(), outputs: propertiesOf(live)}

	isImport := len(c.inputs) == 0
	if isImport {
		imported := cluster.WithoutServerFields(live)
		// The controller counts this up, so a program that set it would conflict at the next rollout.
		unstructured.RemoveNestedField(imported.Object, "metadata", "annotations", revisionAnnotation)
		result.inputs = propertiesOf(imported)
		return result, nil
	}

	written, err := objectOf(c.inputs)
	if err != nil {
		return nil, err
	}
	result.inputs = propertiesOf(liveAsWritten(live, written))
	if isAutonamed(c.inputs) {
		result.inputs[autonamedKey] = c.inputs[autonamedKey]
	}
	result.notReady = cluster.CheckReady(live)
	return result, nil
}

// delete removes the Kubernetes object behind a Pulumi resource, and waits until it is gone.
func (h objectHandler) delete(ctx context.Context, c *call) error {
	return c.cluster.Delete(ctx, []cluster.Ref{h.ref(c)}, c.progress)
}
