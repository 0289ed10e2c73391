package refkube

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// changes maps property paths, such as "spec.replicas", to what happens to them.
type changes map[string]plugin.PropertyDiff

// inputChanges returns the properties that the user's Pulumi program has changed since the last update, by comparing
// the resource's new inputs with those in the state. It does not ask the cluster.
func (c *call) inputChanges() changes {
	const isInputDiff = true
	return changesBetween(c.oldInputs, c.inputs, isInputDiff)
}

// changesBetweenObjects returns the fields in which two Kubernetes objects differ. It ignores what only the server
// writes, such as status and resourceVersion, since a change there is no reason for an update.
func changesBetweenObjects(before, after *cluster.Object) changes {
	declaredBefore := propertiesOf(cluster.WithoutServerFields(before))
	declaredAfter := propertiesOf(cluster.WithoutServerFields(after))

	const isInputDiff = false
	return changesBetween(declaredBefore, declaredAfter, isInputDiff)
}

// changesBetween returns the path of each property that was added, removed or updated, for Pulumi to show in its diff.
// A value that only became secret is no change. The result is never nil, so callers can add to it.
// isInputDiff tells the Pulumi engine to take the old values that it shows from the old inputs, not from the old
// outputs.
func changesBetween(before, after resource.PropertyMap, isInputDiff bool) changes {
	objectDiff := unwrapSecrets(before).Diff(unwrapSecrets(after), resource.IsInternalPropertyKey)
	found := changes{}
	maps.Copy(found, plugin.NewDetailedDiffFromObjectDiff(objectDiff, isInputDiff))
	return found
}

// pathsTouching lists, in order, the changed paths that are at, below or above any of the given ones.
// For example, changes to "spec" and to "spec.template.metadata" both touch "spec.template".
func (c changes) pathsTouching(paths ...string) []string {
	return lists.Filter(slices.Sorted(maps.Keys(c)), func(changed string) bool {
		return slices.ContainsFunc(paths, func(path string) bool {
			return parsePath(path).Contains(parsePath(changed)) || parsePath(changed).Contains(parsePath(path))
		})
	})
}

// touches reports whether anything changes at, below or above any of the property paths. For example, a change to
// "spec.template.metadata" touches "spec.template", and so does the removal of all of "spec".
func (c changes) touches(paths ...string) bool { return len(c.pathsTouching(paths...)) > 0 }

// replaceOn marks each change at, below or above any of the property paths as one that makes Pulumi replace the
// resource. It is for fields that cannot be updated in place, such as "metadata.name".
func (c changes) replaceOn(paths ...string) {
	for _, changed := range c.pathsTouching(paths...) {
		c[changed] = c[changed].ToReplace()
	}
}

// parsePath parses a property path, such as `spec.ports[0].name`, that is known to be valid:
// it is a constant, a PropertyPath printed it, or the engine has checked it.
func parsePath(path string) resource.PropertyPath {
	parsed, _ := resource.ParsePropertyPath(path)
	return parsed
}

// rpcDiffKinds gives the protocol's name for each kind of change.
var rpcDiffKinds = map[plugin.DiffKind]pulumirpc.PropertyDiff_Kind{
	plugin.DiffAdd:           pulumirpc.PropertyDiff_ADD,
	plugin.DiffAddReplace:    pulumirpc.PropertyDiff_ADD_REPLACE,
	plugin.DiffDelete:        pulumirpc.PropertyDiff_DELETE,
	plugin.DiffDeleteReplace: pulumirpc.PropertyDiff_DELETE_REPLACE,
	plugin.DiffUpdate:        pulumirpc.PropertyDiff_UPDATE,
	plugin.DiffUpdateReplace: pulumirpc.PropertyDiff_UPDATE_REPLACE,
}

// toResponse turns changes into the answer to the engine's Diff call. Besides each changed path,
// the answer lists the top-level properties that change, and those that cause a replacement.
func (c changes) toResponse() *pulumirpc.DiffResponse {
	response := &pulumirpc.DiffResponse{
		Changes:         pulumirpc.DiffResponse_DIFF_NONE,
		HasDetailedDiff: true,
		DetailedDiff:    map[string]*pulumirpc.PropertyDiff{},
	}
	if len(c) > 0 {
		response.Changes = pulumirpc.DiffResponse_DIFF_SOME
	}

	for _, path := range slices.Sorted(maps.Keys(c)) {
		change := c[path]
		response.DetailedDiff[path] = &pulumirpc.PropertyDiff{Kind: rpcDiffKinds[change.Kind], InputDiff: change.InputDiff}

		topLevel := path
		if parsed := parsePath(path); len(parsed) > 0 {
			topLevel = fmt.Sprint(parsed[0])
		}
		response.Diffs = append(response.Diffs, topLevel)
		if change.Kind.IsReplace() {
			response.Replaces = append(response.Replaces, topLevel)
		}
	}
	response.Diffs = slices.Compact(response.Diffs)
	response.Replaces = slices.Compact(response.Replaces)
	return response
}

// ignoreInconclusive returns nil for an error that should not fail a Pulumi preview, and returns any other unchanged.
// It drops "not found", "forbidden" and "unreachable", because the real update may still succeed: an earlier step may
// create the missing namespace, kind or cluster, and the update may run with stronger credentials.
func ignoreInconclusive(err error) error {
	if cluster.IsAbsent(err) || apierrors.IsForbidden(err) || errors.Is(err, cluster.ErrUnreachable) {
		return nil
	}
	return err
}
