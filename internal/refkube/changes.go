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

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// changes maps property paths to what happens to them.
type changes map[string]plugin.PropertyDiff

func changesBetween(before, after resource.PropertyMap, ofInputs bool) changes {
	found := changes{}
	maps.Copy(found, plugin.NewDetailedDiffFromObjectDiff(reveal(before).Diff(reveal(after), resource.IsInternalPropertyKey), ofInputs))
	return found
}

func changesBetweenObjects(before, after *cluster.Object) changes {
	return changesBetween(propertiesOf(cluster.Declared(before)), propertiesOf(cluster.Declared(after)), false)
}

// touching lists the changes at, below or above any of the paths.
func (c changes) touching(paths ...string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(changed string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool {
			return parsePath(path).Contains(parsePath(changed)) || parsePath(changed).Contains(parsePath(path))
		})
	})
}

func (c changes) replaceOn(paths ...string) {
	for _, changed := range c.touching(paths...) {
		c[changed] = c[changed].ToReplace()
	}
}

// parsePath is for paths that a PropertyPath printed, or that the engine has checked.
func parsePath(path string) resource.PropertyPath {
	parsed, _ := resource.ParsePropertyPath(path)
	return parsed
}

var wireKinds = map[plugin.DiffKind]pulumirpc.PropertyDiff_Kind{
	plugin.DiffAdd: pulumirpc.PropertyDiff_ADD, plugin.DiffAddReplace: pulumirpc.PropertyDiff_ADD_REPLACE,
	plugin.DiffDelete: pulumirpc.PropertyDiff_DELETE, plugin.DiffDeleteReplace: pulumirpc.PropertyDiff_DELETE_REPLACE,
	plugin.DiffUpdate: pulumirpc.PropertyDiff_UPDATE, plugin.DiffUpdateReplace: pulumirpc.PropertyDiff_UPDATE_REPLACE,
}

func (c changes) response() *pulumirpc.DiffResponse {
	response := &pulumirpc.DiffResponse{
		Changes: pulumirpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true, DetailedDiff: map[string]*pulumirpc.PropertyDiff{},
	}
	for _, path := range slices.Sorted(maps.Keys(c)) {
		change, top := c[path], path
		if parsed := parsePath(path); len(parsed) > 0 {
			top = fmt.Sprint(parsed[0])
		}
		response.Changes = pulumirpc.DiffResponse_DIFF_SOME
		response.DetailedDiff[path] = &pulumirpc.PropertyDiff{Kind: wireKinds[change.Kind], InputDiff: change.InputDiff}
		response.Diffs = slices.Compact(append(response.Diffs, top))
		if change.Kind.IsReplace() {
			response.Replaces = slices.Compact(append(response.Replaces, top))
		}
	}
	return response
}

// refusal is the error of a dry run if the real run would meet it too. By then, what is absent may
// have been created, and the credentials may be stronger than those of a preview.
func refusal(err error) error {
	if cluster.IsAbsent(err) || apierrors.IsForbidden(err) || errors.Is(err, cluster.ErrUnreachable) {
		return nil
	}
	return err
}
