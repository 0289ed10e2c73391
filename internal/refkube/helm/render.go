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

// Render returns the objects that a chart's templates make for this cluster, without installing anything. Helm's own
// dry runs will not do: the client's assumes API versions that the cluster lacks, and the server's stops at the first
// kind that the cluster lacks. Previews use the objects to find removed apiVersions and taken names.
func Render(ctx context.Context, c *cluster.Cluster, spec Spec, isUpgrade bool) ([]*cluster.Object, error) {
	capabilities, err := capabilitiesOf(c)
	if err != nil {
		return nil, err
	}
	loaded, err := spec.loadChart()
	if err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependencies(loaded, spec.Values); err != nil {
		return nil, err
	}

	options := common.ReleaseOptions{
		Name:      spec.Name,
		Namespace: spec.Namespace,
		Revision:  1,
		IsInstall: !isUpgrade,
		IsUpgrade: isUpgrade,
	}
	values, err := util.ToRenderValues(loaded, spec.Values, options, capabilities)
	if err != nil {
		return nil, err
	}
	files, err := engine.New(c.Config).RenderWithContext(ctx, loaded, values)
	if err != nil {
		return nil, err
	}
	return parseRendered(files)
}

// parseRendered returns the objects in a chart's rendered templates, which are given by file name.
// It skips NOTES.txt, which is a message for the user and not YAML.
func parseRendered(files map[string]string) ([]*cluster.Object, error) {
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

// CheckOwnership returns a cluster.ExistsError if Helm would refuse to install a rendered object,
// because the cluster has an object of that name that does not belong to the release.
func CheckOwnership(ctx context.Context, c *cluster.Cluster, spec Spec, object *cluster.Object) error {
	isHook := object.GetAnnotations()[release.HookAnnotation] != ""
	if spec.TakeOwnership || isHook {
		return nil
	}
	live, err := c.Get(ctx, cluster.RefOf(object))
	if err != nil || live == nil {
		return err
	}

	annotations := live.GetAnnotations()
	belongsToRelease := annotations["meta.helm.sh/release-name"] == spec.Name &&
		annotations["meta.helm.sh/release-namespace"] == spec.Namespace
	if belongsToRelease {
		return nil
	}
	return &cluster.ExistsError{Ref: cluster.RefOf(object)}
}

// capabilitiesOf asks the cluster for what a chart's templates see as .Capabilities:
// its Kubernetes version and the API versions that it serves.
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
	capabilities.KubeVersion = common.KubeVersion{
		Version: version.GitVersion,
		Major:   version.Major,
		Minor:   version.Minor,
	}
	capabilities.APIVersions, err = action.GetVersionSet(client)
	return capabilities, err
}
