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
	"k8s.io/client-go/discovery"

	"github.com/schemarelease/schemarelease/internal/provider/cluster"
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
