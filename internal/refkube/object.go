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

// object is the lifecycle of every typed resource. Its inputs and outputs are the Kubernetes object itself.
type object struct{ kind cluster.Ref }

func (o object) isNamespaced() bool { return o.kind.Kind != "Namespace" }

func (o object) ref(c *call) cluster.Ref {
	ref := o.kind
	if ref.Name = c.id; o.isNamespaced() {
		ref.Namespace, ref.Name = splitID(c.id, c.cluster.Namespace)
	}
	return ref
}

func objectOf(properties resource.PropertyMap) (*cluster.Object, error) {
	object := &cluster.Object{}
	return object, decode(properties, &object.Object)
}

// propertiesOf marks a Secret's data as secret, whether or not the program did.
func propertiesOf(object *cluster.Object) resource.PropertyMap {
	properties := resource.NewPropertyMapFromMap(object.Object)
	concealData(cluster.RefOf(object), properties)
	return properties
}

func concealData(kind cluster.Ref, properties resource.PropertyMap) {
	for _, key := range secretFields {
		if kind.IsSecret() && !properties[key].IsNull() {
			properties[key] = secret(properties[key])
		}
	}
}

func (o object) check(ctx context.Context, c *call, inputs resource.PropertyMap, seed []byte) (failures, error) {
	fill(inputs, o.kind.APIVersion, "apiVersion")
	fill(inputs, o.kind.Kind, "kind")
	if o.isNamespaced() {
		fill(inputs, c.cluster.Namespace, "metadata", "namespace")
	}
	unfinished := func() (string, error) {
		kind := o.kind
		if kind.Namespace = textAt(inputs, "metadata", "namespace"); kind.Namespace == "" && o.isNamespaced() {
			return "", nil
		}
		left, err := c.cluster.Unfinished(ctx, kind, c.creator())
		if len(left) == 0 {
			return "", err
		}
		return left[0].GetName(), nil
	}
	if err := c.fillName(inputs, seed, unfinished, "metadata", "name"); err != nil {
		return nil, err
	}
	concealData(o.kind, inputs)
	return c.checkVersions("apiVersion", o.kind)
}

func (o object) diff(ctx context.Context, c *call) (changes, error) {
	c.noteHeld(o.ref(c))
	recorded, err := objectOf(c.state)
	if err != nil {
		return nil, err
	}
	found, err := o.diffInputs(ctx, c, recorded)
	if err == nil && len(found) == 0 && cluster.IsMarked(recorded) {
		// It was imported in the middle of its create, which an update ends.
		found["metadata"] = plugin.PropertyDiff{Kind: plugin.DiffUpdate}
	}
	return found, err
}

func (o object) diffInputs(ctx context.Context, c *call, recorded *cluster.Object) (changes, error) {
	edits := changesBetween(c.oldInputs, c.inputs, true)
	if len(edits) == 0 {
		return edits, nil
	}
	if identity := []string{"metadata.name", "metadata.namespace"}; len(edits.touching(identity...)) > 0 {
		edits.replaceOn(identity...)
		return edits, nil
	}
	if _, err := c.cluster.Version(); err != nil || c.inputs.ContainsUnknowns() {
		edits.replaceOn(immutableFields(recorded)...)
		return edits, refusal(err)
	}
	return o.diffOnServer(ctx, c, edits, recorded)
}

// diffOnServer compares the live object with a dry run, so that defaults and other spellings of a value are no change.
func (o object) diffOnServer(ctx context.Context, c *call, edits changes, recorded *cluster.Object) (changes, error) {
	live, err := c.cluster.Get(ctx, o.ref(c))
	if err != nil || live == nil {
		return edits, refusal(err)
	}
	previous, previousErr := objectOf(c.oldInputs)
	wanted, err := o.wanted(ctx, c)
	if err := errors.Join(previousErr, err); err != nil {
		return nil, err
	}
	result, err := c.cluster.DryApply(ctx, wanted, true)
	if err != nil {
		if c.needsReplacing(ctx, err, edits, live, wanted) {
			edits.replaceOn(immutableFields(live)...)
			return edits, nil
		}
		return edits, refusal(err)
	}
	result = cluster.AsWritten(result, previous, wanted)
	found := changesBetweenObjects(cluster.AsWritten(live, previous, wanted), result)
	// An edit that the cluster already has, such as another apiVersion, must still reach the state.
	stale := changesBetweenObjects(cluster.AsWritten(recorded, previous, wanted), result)
	for path := range edits {
		if change, ok := stale[path]; ok {
			found[path] = change
		}
	}
	// The outputs have no stringData to show an old value from.
	for _, path := range found.touching("stringData") {
		found[path] = plugin.PropertyDiff{Kind: found[path].Kind, InputDiff: true}
	}
	return found, nil
}

// wanted is the object to apply. Ignored fields take their live values, or applying would undo others' changes.
func (o object) wanted(ctx context.Context, c *call) (*cluster.Object, error) {
	wanted, err := objectOf(c.inputs)
	if err != nil || len(c.ignoreChanges) == 0 {
		return wanted, err
	}
	live, err := c.cluster.Get(ctx, o.ref(c))
	if err != nil || live == nil {
		return wanted, err
	}
	inputs := reveal(c.inputs)
	current := resource.NewPropertyMapFromMap(project(cluster.AsWritten(live, wanted).Object, wanted.Object).(map[string]any))
	for _, path := range c.ignoreChanges {
		parsePath(path).Reset(current, inputs)
	}
	return objectOf(inputs)
}

func importOrDelete(ref cluster.Ref) string {
	return fmt.Sprintf("To manage it here, set the option `import: %s`. %s", ref.ID(), deleteAdvice(ref))
}

func (o object) apply(ctx context.Context, c *call) (*outcome, error) {
	wanted, err := o.wanted(ctx, c)
	if err != nil {
		return nil, err
	}
	write := c.cluster.Apply
	if c.id == "" {
		write = c.create
	}
	live, err := write(ctx, wanted)
	if err != nil {
		return nil, explainTaken(err, importOrDelete)
	}
	live, err = c.cluster.Await(ctx, live, c.progress)
	err = errors.Join(err, c.unmark(ctx, live))
	return &outcome{id: cluster.RefOf(live).ID(), outputs: propertiesOf(live)}, err
}

func (o object) read(ctx context.Context, c *call) (*outcome, error) {
	live, err := c.cluster.Get(ctx, o.ref(c))
	if err != nil || live == nil {
		return nil, err
	}
	read := &outcome{id: cluster.RefOf(live).ID(), outputs: propertiesOf(live)}
	if len(c.inputs) == 0 {
		imported := cluster.Declared(live)
		// The controller counts this up, so a program that set it would conflict at the next rollout.
		unstructured.RemoveNestedField(imported.Object, "metadata", "annotations", revisionAnnotation)
		read.inputs = propertiesOf(imported)
		return read, nil
	}
	written, err := objectOf(c.inputs)
	if err != nil {
		return nil, err
	}
	read.inputs, read.unready = propertiesOf(drifted(live, written)), cluster.Unready(live)
	if isAutonamed(c.inputs) {
		read.inputs[autonamedKey] = c.inputs[autonamedKey]
	}
	return read, nil
}

// drifted is the written object with the values that the cluster has now.
func drifted(live, written *cluster.Object) *cluster.Object {
	object := &cluster.Object{Object: project(cluster.AsWritten(live, written).Object, written.Object).(map[string]any)}
	object.SetAPIVersion(written.GetAPIVersion())
	return object
}

func (o object) delete(ctx context.Context, c *call) error {
	return c.cluster.Delete(ctx, []cluster.Ref{o.ref(c)}, c.progress)
}
