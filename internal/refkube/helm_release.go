package refkube

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
	"github.com/schemarelease/schemarelease/internal/refkube/helm"
)

// helmRelease is the lifecycle of a HelmRelease. Its outputs are its inputs and what Helm recorded.
type helmRelease struct{}

func (helmRelease) check(ctx context.Context, c *call, inputs resource.PropertyMap, seed []byte) (failures, error) {
	fill(inputs, c.cluster.Namespace, "namespace")
	unfinished := func() (string, error) {
		if namespace := textAt(inputs, "namespace"); namespace != "" {
			return helm.Unfinished(ctx, c.cluster, namespace, c.creator())
		}
		return "", nil
	}
	if err := c.fillName(inputs, seed, unfinished, "name"); err != nil {
		return nil, err
	}
	if timeout := inputs["timeout"]; timeout.IsNumber() && timeout.NumberValue() <= 0 {
		return failures{{Property: "timeout", Reason: "expected a number of seconds above 0"}}, nil
	}
	if inputs["repository"].IsNull() && !inputs["version"].IsNull() {
		return failures{{Property: "version", Reason: "only a chart from a repository takes a version"}}, nil
	}
	inputs["chartDigest"] = unknown
	if !inputs["chart"].IsComputed() && !inputs["repository"].IsComputed() && !inputs["version"].IsComputed() {
		digest, err := helm.Spec{Chart: textAt(inputs, "chart"), Repository: textAt(inputs, "repository"), Version: textAt(inputs, "version")}.Digest()
		if err != nil {
			return failures{{Property: "chart", Reason: err.Error()}}, nil //nolint:nilerr // It is reported as a failure of the property.
		}
		inputs["chartDigest"] = resource.NewProperty(digest)
	}
	if inputs.ContainsUnknowns() {
		return nil, nil
	}
	var spec helm.Spec
	if err := decode(inputs, &spec); err != nil {
		return nil, err
	}
	objects, err := helm.Render(ctx, c.cluster, spec, len(c.oldInputs) > 0)
	if err != nil && !errors.Is(err, cluster.ErrUnreachable) {
		// A template may look for something that an earlier step of this update creates.
		c.warn("the chart does not render against the cluster as it is now: " + err.Error())
	}
	return c.checkVersions("chart", refsOf(objects)...)
}

func (helmRelease) diff(ctx context.Context, c *call) (changes, error) {
	namespace, name := splitID(c.id, c.cluster.Namespace)
	owned, err := inventoryIn(c.state)
	if err != nil {
		return nil, err
	}
	c.noteHeld(append(owned.Resources, helm.RefOf(namespace, name))...)
	edits := changesBetween(c.oldInputs, c.inputs, true)
	edits.replaceOn("name", "namespace")
	if len(edits) > 0 {
		return edits, nil
	}
	// A revision of ours that the state lacks is that of an interrupted run, whose program may have differed.
	live, _ := helm.Get(ctx, c.cluster, namespace, name)
	if textAt(c.state, "status") != helm.Deployed || live != nil && (live.Unfinished() || live.Ours && !isRecorded(c, live)) {
		edits["status"] = plugin.PropertyDiff{Kind: plugin.DiffUpdate}
	}
	return edits, nil
}

func isRecorded(c *call, release *helm.Release) bool {
	return valueAt(c.state, "revision").V == float64(release.Revision)
}

func importOrUninstall(release cluster.Ref) string {
	return fmt.Sprintf("To manage it here, set the option `import: %s`. To have it made anew, run `helm uninstall %s --namespace %s`",
		release.ID(), release.Name, release.Namespace)
}

func takeOwnershipOrDelete(ref cluster.Ref) string {
	return "To add it to the release, set `takeOwnership: true`. " + deleteAdvice(ref)
}

func (h helmRelease) preview(ctx context.Context, c *call) (resource.PropertyMap, error) {
	outputs := reveal(c.inputs)
	delete(outputs, autonamedKey)
	outputs["revision"], outputs["status"], outputs["resources"] = unknown, unknown, unknown
	namespace, name := textAt(c.inputs, "namespace"), textAt(c.inputs, "name")
	if namespace == "" || name == "" {
		return outputs, nil
	}
	if c.id == "" {
		_, claimErr := helm.Claim(ctx, c.cluster, namespace, name, c.creator())
		if err := c.foreseeCreate(ctx, helm.RefOf(namespace, name), claimErr, importOrUninstall); err != nil || claimErr != nil {
			return outputs, err
		}
	}
	if err := helm.CheckNotLocked(c.cluster, namespace, name); err != nil || c.inputs.ContainsUnknowns() {
		return outputs, refusal(err)
	}
	return outputs, h.rehearse(ctx, c)
}

// rehearse looks for objects that stand in the way of those that the release does not have yet.
func (helmRelease) rehearse(ctx context.Context, c *call) error {
	var spec helm.Spec
	owned, err := inventoryIn(c.state)
	if err := errors.Join(err, decode(c.inputs, &spec)); err != nil {
		return err
	}
	// Check has warned of a chart that does not render.
	objects, _ := helm.Render(ctx, c.cluster, spec, c.id != "")
	for _, object := range objects {
		if c.cluster.Place(ctx, object, spec.Namespace) == nil && !owned.has(cluster.RefOf(object)) {
			err = errors.Join(err, c.foreseeTaken(helm.CheckOwnership(ctx, c.cluster, spec, object), takeOwnershipOrDelete))
		}
	}
	return err
}

func (h helmRelease) apply(ctx context.Context, c *call) (*outcome, error) {
	var spec helm.Spec
	if err := decode(c.inputs, &spec); err != nil {
		return nil, err
	}
	release, err := h.deploy(ctx, c, spec)
	// An upgrade that fails before it makes a revision has changed nothing.
	if release == nil || err != nil && isRecorded(c, release) {
		return nil, err
	}
	if release.Unfinished() && !c.engineIsGone() {
		err = errors.Join(err, helm.Unmark(c.cluster, spec.Namespace, spec.Name))
	}
	applied, describeErr := h.describe(reveal(c.inputs), release)
	return applied, errors.Join(err, describeErr)
}

func (helmRelease) deploy(ctx context.Context, c *call, spec helm.Spec) (*helm.Release, error) {
	ref := helm.RefOf(spec.Namespace, spec.Name)
	if c.id != "" {
		c.progress(fmt.Sprintf("upgrading %s and waiting for its objects", ref))
		return helm.Upgrade(ctx, c.cluster, spec, c.progress)
	}
	resumed, err := helm.Claim(ctx, c.cluster, spec.Namespace, spec.Name, c.creator())
	if err != nil {
		return nil, explainTaken(err, importOrUninstall)
	}
	if resumed {
		c.noteResumed(ref)
	}
	c.progress(fmt.Sprintf("installing %s and waiting for its objects", ref))
	return helm.Install(ctx, c.cluster, spec, c.creator(), c.progress)
}

func (helmRelease) describe(inputs resource.PropertyMap, release *helm.Release) (*outcome, error) {
	outputs, err := encode(release)
	if err != nil {
		return nil, err
	}
	maps.Copy(outputs, inputs)
	delete(outputs, autonamedKey)
	return &outcome{id: textAt(inputs, "namespace") + "/" + textAt(inputs, "name"), inputs: inputs, outputs: outputs}, nil
}

func (h helmRelease) read(ctx context.Context, c *call) (*outcome, error) {
	namespace, name := splitID(c.id, c.cluster.Namespace)
	release, err := helm.Get(ctx, c.cluster, namespace, name)
	if err != nil || release == nil {
		return nil, err
	}
	inputs := reveal(c.inputs)
	fill(inputs, namespace, "namespace")
	fill(inputs, name, "name")
	values := resource.NewProperty(resource.NewPropertyMapFromMap(release.Values))
	if unset := len(release.Values) == 0 && inputs["values"].IsNull(); !unset && !values.DeepEquals(inputs["values"]) {
		// Nothing says which of the values that someone else set are secret.
		inputs["values"] = secret(values)
	}
	return h.describe(inputs, release)
}

func (helmRelease) delete(ctx context.Context, c *call) error {
	namespace, name := splitID(c.id, c.cluster.Namespace)
	c.progress(fmt.Sprintf("uninstalling release %s and waiting for its objects to go", c.id))
	return helm.Uninstall(ctx, c.cluster, namespace, name)
}
