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

// helmReleaseHandler is the lifecycle of a HelmRelease. Its outputs are its inputs and what Helm recorded.
type helmReleaseHandler struct{}

// check is a HelmRelease's part of Pulumi's Check call. It fills in the namespace, the name and the chart's checksum in
// inputs, and returns a failure if the timeout, the version or the chart is invalid.
// If the user gave no name, it takes that of a release which a killed run left behind, or generates one from seed.
func (h helmReleaseHandler) check(
	ctx context.Context, c *call, inputs resource.PropertyMap, seed []byte,
) (failures, error) {
	setDefault(inputs, c.cluster.Namespace, "namespace")
	findUnfinished := func() (string, error) {
		namespace := stringAt(inputs, "namespace")
		if namespace == "" {
			return "", nil // The namespace comes from another resource, and is not known yet.
		}
		return helm.FindUnfinished(ctx, c.cluster, namespace, c.creator())
	}
	if err := c.autoname(inputs, seed, findUnfinished, "name"); err != nil {
		return nil, err
	}

	if timeout := inputs["timeout"]; timeout.IsNumber() && timeout.NumberValue() <= 0 {
		return failureOf("timeout", "expected a number of seconds above 0"), nil
	}
	if inputs["repository"].IsNull() && !inputs["version"].IsNull() {
		return failureOf("version", "only a chart from a repository takes a version"), nil
	}
	if err := setChartDigest(inputs); err != nil {
		return failureOf("chart", err.Error()), nil
	}

	if inputs.ContainsUnknowns() {
		return nil, nil
	}
	return h.checkRenderedChart(ctx, c, inputs)
}

// setChartDigest adds a checksum of the chart's files to a HelmRelease's inputs, so that an edit to the chart
// shows as a changed input. The digest is unknown as long as it is not known which chart is meant.
func setChartDigest(inputs resource.PropertyMap) error {
	inputs["chartDigest"] = unknown
	if inputs["chart"].IsComputed() || inputs["repository"].IsComputed() || inputs["version"].IsComputed() {
		return nil
	}

	spec := helm.Spec{
		Chart:      stringAt(inputs, "chart"),
		Repository: stringAt(inputs, "repository"),
		Version:    stringAt(inputs, "version"),
	}
	digest, err := spec.Digest()
	if err != nil {
		return err
	}
	inputs["chartDigest"] = resource.NewProperty(digest)
	return nil
}

// checkRenderedChart renders a HelmRelease's chart, and checks that the cluster's Kubernetes release has the
// apiVersions of its objects. A chart that does not render is only a warning, because a template may look for something
// that an earlier step of this update creates. That catches a removed API before Helm installs anything.
func (helmReleaseHandler) checkRenderedChart(
	ctx context.Context, c *call, inputs resource.PropertyMap,
) (failures, error) {
	var spec helm.Spec
	if err := decode(inputs, &spec); err != nil {
		return nil, err
	}

	isUpgrade := len(c.oldInputs) > 0
	objects, err := helm.Render(ctx, c.cluster, spec, isUpgrade)
	if err != nil && !errors.Is(err, cluster.ErrUnreachable) {
		c.warn("the chart does not render against the cluster as it is now: " + err.Error())
	}
	return c.checkAPIVersions("chart", cluster.RefsOf(objects)...)
}

// diff tells Pulumi which inputs of a HelmRelease have changed. A new name or namespace replaces the release. If no
// input has changed but the last run failed or was killed, it reports "status" as changed, so that Pulumi runs the
// upgrade again.
func (helmReleaseHandler) diff(ctx context.Context, c *call) (changes, error) {
	namespace, name := splitID(c.id, c.cluster.Namespace)
	owned, err := inventoryIn(c.state)
	if err != nil {
		return nil, err
	}
	// The preview of a later create needs to know which resource holds these names.
	c.rememberManaged(owned.Resources...)
	c.rememberManaged(helm.RefOf(namespace, name))

	edits := c.inputChanges()
	edits.replaceOn("name", "namespace")
	if len(edits) > 0 {
		return edits, nil
	}

	live, _ := helm.Get(ctx, c.cluster, namespace, name)
	lastRunFailed := stringAt(c.state, "status") != helm.Deployed
	if lastRunFailed || c.isLeftByInterruptedRun(live) {
		edits["status"] = plugin.PropertyDiff{Kind: plugin.DiffUpdate}
	}
	return edits, nil
}

// isLeftByInterruptedRun reports whether a Helm release's latest revision comes from a run of refkube that was killed:
// it still has the creator's mark, or refkube began it but Pulumi's state has not recorded it. Such a release needs an
// upgrade even if the inputs are unchanged, since the killed run may have deployed other inputs.
// live is nil if the cluster has no such release.
func (c *call) isLeftByInterruptedRun(live *helm.Release) bool {
	if live == nil {
		return false
	}
	return live.IsUnfinished() || (live.BegunByProvider && !c.isRecordedRevision(live))
}

// isRecordedRevision reports whether a release's latest revision is the one that Pulumi's state has recorded. If it is
// not, an install, upgrade or rollback has happened that Pulumi does not know of yet.
func (c *call) isRecordedRevision(release *helm.Release) bool {
	return valueAt(c.state, "revision").V == float64(release.Revision)
}

// importOrUninstallAdvice tells the user what to do when a HelmRelease's name is taken.
func importOrUninstallAdvice(release cluster.Ref) string {
	return fmt.Sprintf("To manage it here, set the option `import: %s`. "+
		"To have it made anew, run `helm uninstall %s --namespace %s`", release.ID(), release.Name, release.Namespace)
}

// takeOwnershipOrDeleteAdvice tells the user what to do when the name of one of a chart's objects is taken.
func takeOwnershipOrDeleteAdvice(ref cluster.Ref) string {
	return "To add it to the release, set `takeOwnership: true`. " + deleteAdvice(ref)
}

// preview predicts a HelmRelease's outputs for `pulumi preview`. They are its inputs, with the revision, status and
// objects unknown. It returns an error if the real install or upgrade is sure to fail: the name of the release or of
// one of its objects is taken, or another program has left the release pending.
func (h helmReleaseHandler) preview(ctx context.Context, c *call) (resource.PropertyMap, error) {
	outputs := unwrapSecrets(c.inputs)
	delete(outputs, autonamedKey)
	outputs["revision"] = unknown
	outputs["status"] = unknown
	outputs["resources"] = unknown

	namespace := stringAt(c.inputs, "namespace")
	name := stringAt(c.inputs, "name")
	if namespace == "" || name == "" {
		return outputs, nil // One of them is not known yet.
	}

	if c.isCreate() {
		_, nameErr := helm.CheckName(ctx, c.cluster, namespace, name, c.creator())
		err := c.previewCreate(ctx, helm.RefOf(namespace, name), nameErr, importOrUninstallAdvice)
		// If nameErr was not fatal, the name is taken for now or could not be checked. The checks below
		// would then look at the wrong release, or fail in the same way.
		if err != nil || nameErr != nil {
			return outputs, err
		}
	}
	if err := helm.CheckNotLocked(c.cluster, namespace, name); err != nil {
		return outputs, ignoreInconclusive(err)
	}
	if c.inputs.ContainsUnknowns() {
		return outputs, nil
	}
	return outputs, h.previewNewObjects(ctx, c)
}

// previewNewObjects renders the chart, and returns an error for each object that the release does not have yet
// and whose name is taken in the cluster, since Helm would refuse to install it.
func (helmReleaseHandler) previewNewObjects(ctx context.Context, c *call) error {
	var spec helm.Spec
	owned, stateErr := inventoryIn(c.state)
	inputsErr := decode(c.inputs, &spec)
	if err := errors.Join(stateErr, inputsErr); err != nil {
		return err
	}

	// Check has already warned of a chart that does not render.
	isUpgrade := !c.isCreate()
	objects, _ := helm.Render(ctx, c.cluster, spec, isUpgrade)

	var takenErrs error
	for _, object := range objects {
		err := c.cluster.ResolveNamespace(ctx, object, spec.Namespace)
		if err != nil || owned.has(cluster.RefOf(object)) {
			continue
		}
		nameErr := helm.CheckOwnership(ctx, c.cluster, spec, object)
		takenErrs = errors.Join(takenErrs, c.previewTakenName(nameErr, takeOwnershipOrDeleteAdvice))
	}
	return takenErrs
}

// apply is Pulumi's create or update of a HelmRelease: it installs or upgrades the release, and waits for its objects.
// If Helm made a revision that failed, that is returned together with the error, so that Pulumi's state records it and
// the next run upgrades it.
func (h helmReleaseHandler) apply(ctx context.Context, c *call) (*outcome, error) {
	var spec helm.Spec
	if err := decode(c.inputs, &spec); err != nil {
		return nil, err
	}

	release, err := h.installOrUpgrade(ctx, c, spec)
	if release == nil {
		return nil, err
	}
	if err != nil && c.isRecordedRevision(release) {
		// The upgrade failed before it made a revision, so it has changed nothing.
		return nil, err
	}

	// A new release carries the creator's mark until it is reported to Pulumi. If the Pulumi engine has died,
	// nothing will be recorded, so the mark stays for the next run to find.
	if release.IsUnfinished() && !c.engineIsGone() {
		err = errors.Join(err, helm.Unmark(c.cluster, spec.Namespace, spec.Name))
	}
	result, outcomeErr := releaseOutcome(unwrapSecrets(c.inputs), release)
	return result, errors.Join(err, outcomeErr)
}

// installOrUpgrade upgrades the release of a resource that exists. For a new resource, it checks that the name
// is free, or was left by an interrupted run of the same resource, and installs the release.
func (helmReleaseHandler) installOrUpgrade(ctx context.Context, c *call, spec helm.Spec) (*helm.Release, error) {
	ref := helm.RefOf(spec.Namespace, spec.Name)
	if !c.isCreate() {
		c.progress(fmt.Sprintf("upgrading %s and waiting for its objects", ref))
		return helm.Upgrade(ctx, c.cluster, spec, c.progress)
	}

	resumed, err := helm.CheckName(ctx, c.cluster, spec.Namespace, spec.Name, c.creator())
	if err != nil {
		return nil, explainTakenName(err, importOrUninstallAdvice)
	}
	if resumed {
		c.warnOfResumedCreate(ref)
	}
	c.progress(fmt.Sprintf("installing %s and waiting for its objects", ref))
	return helm.Install(ctx, c.cluster, spec, c.creator(), c.progress)
}

// releaseOutcome returns what the state records of a HelmRelease. Its ID is "namespace/name",
// and its outputs are its inputs together with the revision, status and objects that Helm recorded.
func releaseOutcome(inputs resource.PropertyMap, release *helm.Release) (*outcome, error) {
	outputs, err := encode(release)
	if err != nil {
		return nil, err
	}
	maps.Copy(outputs, inputs)
	delete(outputs, autonamedKey)

	id := stringAt(inputs, "namespace") + "/" + stringAt(inputs, "name")
	return &outcome{id: id, inputs: inputs, outputs: outputs}, nil
}

// read returns a HelmRelease as Helm has recorded it, for a refresh or an import, or nil if it is gone.
// If the release's values differ from the program's, the inputs take the release's, so that a diff shows the drift.
func (helmReleaseHandler) read(ctx context.Context, c *call) (*outcome, error) {
	namespace, name := splitID(c.id, c.cluster.Namespace)
	release, err := helm.Get(ctx, c.cluster, namespace, name)
	if err != nil || release == nil {
		return nil, err
	}

	inputs := unwrapSecrets(c.inputs)
	setDefault(inputs, namespace, "namespace")
	setDefault(inputs, name, "name")

	liveValues := resource.NewProperty(resource.NewPropertyMapFromMap(release.Values))
	neitherHasValues := len(release.Values) == 0 && inputs["values"].IsNull()
	if !neitherHasValues && !liveValues.DeepEquals(inputs["values"]) {
		// Nothing says which of the values that someone else set are secret, so all of them are.
		inputs["values"] = asSecret(liveValues)
	}
	return releaseOutcome(inputs, release)
}

// delete uninstalls a HelmRelease, and waits until its objects are gone.
func (helmReleaseHandler) delete(ctx context.Context, c *call) error {
	namespace, name := splitID(c.id, c.cluster.Namespace)
	c.progress(fmt.Sprintf("uninstalling release %s and waiting for its objects to go", c.id))
	return helm.Uninstall(ctx, c.cluster, namespace, name)
}
