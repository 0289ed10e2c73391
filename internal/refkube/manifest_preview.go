package refkube

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// diff tells Pulumi which inputs of a Manifest have changed, and so whether it needs an update. An edit to the YAML
// that changes no object in the cluster, such as a new comment, is reported as no change.
func (h manifestHandler) diff(ctx context.Context, c *call) (changes, error) {
	edits := c.inputChanges()
	owned, err := inventoryIn(c.state)
	c.rememberManaged(owned.Resources...) // The preview of a later create needs to know who holds these names.
	if err != nil || c.inputs.ContainsUnknowns() {
		return edits, err
	}
	objects, err := c.parseManifest(c.inputs)
	if err != nil {
		return nil, err
	}

	if len(objects) != len(owned.Resources) {
		if len(edits) == 0 {
			// A failed run did not create or delete some object, so ask for an update although the inputs are the same.
			edits["resources"] = plugin.PropertyDiff{Kind: plugin.DiffUpdate}
		}
		return edits, nil
	}

	isUpToDate := func(object *cluster.Object) bool { return h.isUpToDate(ctx, c, object, owned) }
	if len(edits) > 0 && lists.All(objects, isUpToDate) {
		return changes{}, nil
	}
	return edits, nil
}

// isUpToDate reports whether applying one of a Manifest's objects would do nothing: the Manifest manages it already, in
// the same apiVersion, and a dry run gives the object that the cluster has. That lets a cosmetic edit to the YAML pass
// without an update. After any error it reports false.
func (manifestHandler) isUpToDate(ctx context.Context, c *call, object *cluster.Object, owned inventory) bool {
	if err := c.resolveNamespace(ctx, object); err != nil {
		return false
	}
	ref := cluster.RefOf(object)
	if !slices.Contains(owned.Resources, ref) {
		return false
	}

	live, err := c.cluster.Get(ctx, ref)
	if err != nil || live == nil {
		return false
	}
	updated, err := c.cluster.DryForceApply(ctx, object)
	return err == nil && len(changesBetweenObjects(live, updated)) == 0
}

// preview predicts a Manifest's output, the list of its objects, for `pulumi preview`. It returns an error if the real
// update is sure to fail, because a name is taken or the server refuses an object in a dry run. The list is unknown if
// an input is, or if the cluster cannot yet say whether some kind is namespaced, as when its CRD is not installed.
func (h manifestHandler) preview(ctx context.Context, c *call) (resource.PropertyMap, error) {
	unknownOutputs := resource.PropertyMap{"resources": unknown}
	if c.inputs.ContainsUnknowns() {
		return unknownOutputs, nil
	}
	objects, owned, err := c.wantedAndOwned()
	if err != nil {
		return nil, err
	}

	allResolved := true
	var createErrs error
	for _, object := range objects {
		if err := c.resolveNamespace(ctx, object); err != nil {
			if ignoreInconclusive(err) != nil {
				return nil, err
			}
			allResolved = false
			continue
		}

		ref := cluster.RefOf(object)
		if !owned.has(ref) {
			_, nameErr := c.cluster.CheckName(ctx, ref, c.creator())
			createErrs = errors.Join(createErrs, c.previewCreate(ctx, ref, nameErr, adoptOrDeleteAdvice))
		}

		// A custom resource gets no dry run, since this very update may change its CRD.
		if ref.IsBuiltIn() {
			if err := ignoreInconclusive(h.dryRun(ctx, c, object, owned)); err != nil {
				return nil, err
			}
		}
	}

	if !allResolved || createErrs != nil {
		return unknownOutputs, createErrs
	}
	return encode(inventory{Resources: cluster.RefsOf(objects)})
}

// dryRun asks the server whether it would accept one of a Manifest's objects, as a new object or as an update.
// If the object will have to be recreated for an immutable field, that is a warning rather than an error.
func (h manifestHandler) dryRun(ctx context.Context, c *call, object *cluster.Object, owned inventory) error {
	ref := cluster.RefOf(object)
	if !owned.has(ref) {
		return c.cluster.DryCreate(ctx, object)
	}

	_, err := c.cluster.DryApply(ctx, object)
	if h.mustRecreate(ctx, c, err, object) {
		c.warn(fmt.Sprintf("%s will be deleted and created again, because an immutable field changes", ref))
		return nil
	}
	return err
}
