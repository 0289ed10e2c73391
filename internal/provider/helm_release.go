package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"

	"github.com/schemarelease/schemarelease/internal/provider/cluster"
	"github.com/schemarelease/schemarelease/internal/provider/helm"
)

// helmRelease is the lifecycle of a HelmRelease. Its outputs are its inputs and what Helm recorded.
type helmRelease struct{}

func (helmRelease) check(ctx context.Context, c *call, inputs resource.PropertyMap, seed []byte) (failures, error) {
	fill(inputs, c.cluster.Namespace, "namespace")
	if err := c.fillName(inputs, seed, "name"); err != nil {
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

func (helmRelease) diff(_ context.Context, c *call) (changes, error) {
	edits := changesBetween(c.oldInputs, c.inputs, true)
	edits.replaceOn("name", "namespace")
	if len(edits) == 0 && textAt(c.state, "status") != helm.Deployed {
		edits["status"] = plugin.PropertyDiff{Kind: plugin.DiffUpdate}
	}
	return edits, nil
}

func (helmRelease) preview(_ context.Context, c *call) (resource.PropertyMap, error) {
	outputs := reveal(c.inputs)
	delete(outputs, autonamedKey)
	outputs["revision"], outputs["status"], outputs["resources"] = unknown, unknown, unknown
	return outputs, nil
}

func (h helmRelease) apply(ctx context.Context, c *call) (*outcome, error) {
	var spec helm.Spec
	if err := decode(c.inputs, &spec); err != nil {
		return nil, err
	}
	run, verb := helm.Upgrade, "upgrading"
	if c.id == "" {
		run, verb = helm.Install, "installing"
	}
	c.progress(fmt.Sprintf("%s release %s/%s and waiting for its objects", verb, spec.Namespace, spec.Name))
	release, err := run(ctx, c.cluster, spec)
	// An upgrade that fails before it makes a revision has changed nothing.
	if release == nil || err != nil && valueAt(c.state, "revision").V == float64(release.Revision) {
		return nil, err
	}
	applied, describeErr := h.describe(reveal(c.inputs), release)
	return applied, errors.Join(err, describeErr)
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
