package helm

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	release "helm.sh/helm/v4/pkg/release/v1"
	"k8s.io/client-go/discovery"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// Render gives the objects that a chart's templates make for this cluster. Helm's own dry runs will not do:
// one imagines API versions that the cluster lacks, and the other stops at the first kind that it lacks.
func Render(ctx context.Context, c *cluster.Cluster, spec Spec, isUpgrade bool) ([]*cluster.Object, error) {
	capabilities, err := capabilitiesOf(c)
	if err != nil {
		return nil, err
	}
	loaded, err := spec.load()
	if err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependencies(loaded, spec.Values); err != nil {
		return nil, err
	}
	options := common.ReleaseOptions{Name: spec.Name, Namespace: spec.Namespace, Revision: 1, IsInstall: !isUpgrade, IsUpgrade: isUpgrade}
	values, err := util.ToRenderValues(loaded, spec.Values, options, capabilities)
	if err != nil {
		return nil, err
	}
	files, err := engine.New(c.Config).RenderWithContext(ctx, loaded, values)
	if err != nil {
		return nil, err
	}
	var all []*cluster.Object
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasSuffix(name, "NOTES.txt") {
			continue
		}
		objects, err := cluster.Parse(files[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}

// CheckOwnership gives a cluster.ExistsError if Helm would refuse a rendered object, because another is in its place.
func CheckOwnership(ctx context.Context, c *cluster.Cluster, spec Spec, object *cluster.Object) error {
	if spec.TakeOwnership || object.GetAnnotations()[release.HookAnnotation] != "" {
		return nil
	}
	live, err := c.Get(ctx, cluster.RefOf(object))
	if err != nil || live == nil {
		return err
	}
	if owner := live.GetAnnotations(); owner["meta.helm.sh/release-name"] == spec.Name && owner["meta.helm.sh/release-namespace"] == spec.Namespace {
		return nil
	}
	return &cluster.ExistsError{Ref: cluster.RefOf(object)}
}

func capabilitiesOf(c *cluster.Cluster) (*common.Capabilities, error) {
	version, err := c.Version()
	if err != nil {
		return nil, err
	}
	client, err := discovery.NewDiscoveryClientForConfig(c.Config)
	if err != nil {
		return nil, err
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = common.KubeVersion{Version: version.GitVersion, Major: version.Major, Minor: version.Minor}
	capabilities.APIVersions, err = action.GetVersionSet(client)
	return capabilities, err
}
