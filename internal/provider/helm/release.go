package helm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
	"helm.sh/helm/v4/pkg/release/common"
	release "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"

	"github.com/schemarelease/schemarelease/internal/provider/cluster"
)

// Deployed is the status of a release whose last install or upgrade succeeded.
const Deployed = string(common.StatusDeployed)

const keptRevisions = 10

// Release is the latest revision that Helm has recorded.
type Release struct {
	Revision  int            `json:"revision"`
	Status    string         `json:"status"`
	Resources []cluster.Ref  `json:"resources"`
	Values    map[string]any `json:"-"`
}

// Get reads a release, and gives nil when there is none.
func Get(ctx context.Context, c *cluster.Cluster, namespace, name string) (*Release, error) {
	config, err := configure(c, namespace)
	if err != nil {
		return nil, err
	}
	stored, err := config.Releases.Last(name)
	if errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return describe(ctx, c, stored.(*release.Release))
}

func describe(ctx context.Context, c *cluster.Cluster, stored *release.Release) (*Release, error) {
	described := &Release{Revision: stored.Version, Status: stored.Info.Status.String(), Values: stored.Config, Resources: []cluster.Ref{}}
	objects, err := cluster.Parse(stored.Manifest)
	if err != nil {
		return described, fmt.Errorf("the manifest of release %s: %w", stored.Name, err)
	}
	for _, object := range objects {
		if err := c.Place(ctx, object, stored.Namespace); err != nil && !cluster.IsAbsent(err) {
			return described, err
		}
		described.Resources = append(described.Resources, cluster.RefOf(object))
	}
	return described, nil
}

// Install makes a new release and waits for its objects. A release that Helm recorded is given with an error too.
func Install(ctx context.Context, c *cluster.Cluster, spec Spec) (*Release, error) {
	if existing, err := Get(ctx, c, spec.Namespace, spec.Name); err != nil {
		return nil, err
	} else if existing != nil {
		return nil, fmt.Errorf("release %s/%s already exists, and this resource does not manage it; import it, uninstall it or choose another name", spec.Namespace, spec.Name)
	}
	config, err := configure(c, spec.Namespace)
	if err != nil {
		return nil, err
	}
	loaded, err := spec.load()
	if err != nil {
		return nil, err
	}
	install := action.NewInstall(config)
	install.ReleaseName, install.Namespace = spec.Name, spec.Namespace
	install.TakeOwnership, install.ForceConflicts = spec.TakeOwnership, spec.TakeOwnership || c.ForceConflicts
	install.WaitStrategy, install.WaitForJobs, install.Timeout = kube.StatusWatcherStrategy, true, timeLeft(ctx)
	ctx, stop := withoutDeadline(ctx)
	defer stop()
	_, err = install.RunWithContext(ctx, loaded, spec.Values)
	return outcome(ctx, c, spec, err)
}

// Upgrade is Install for a release that exists.
func Upgrade(ctx context.Context, c *cluster.Cluster, spec Spec) (*Release, error) {
	config, err := configure(c, spec.Namespace)
	if err != nil {
		return nil, err
	}
	loaded, err := spec.load()
	if err != nil {
		return nil, err
	}
	upgrade := action.NewUpgrade(config)
	// Unless told to reset them, Helm keeps the old values when the new ones are empty.
	upgrade.Namespace, upgrade.ResetValues, upgrade.MaxHistory = spec.Namespace, true, keptRevisions
	upgrade.TakeOwnership = spec.TakeOwnership
	if spec.TakeOwnership || c.ForceConflicts {
		upgrade.ServerSideApply, upgrade.ForceConflicts = "true", true
	}
	upgrade.WaitStrategy, upgrade.WaitForJobs, upgrade.Timeout = kube.StatusWatcherStrategy, true, timeLeft(ctx)
	ctx, stop := withoutDeadline(ctx)
	defer stop()
	_, err = upgrade.RunWithContext(ctx, spec.Name, loaded, spec.Values)
	return outcome(ctx, c, spec, err)
}

// outcome reads what Helm recorded, even after cancellation.
func outcome(ctx context.Context, c *cluster.Cluster, spec Spec, failure error) (*Release, error) {
	recorded, err := Get(context.WithoutCancel(ctx), c, spec.Namespace, spec.Name)
	if failure != nil {
		err = fmt.Errorf("release %s/%s: %w", spec.Namespace, spec.Name, failure)
	}
	return recorded, err
}

// Uninstall removes a release and waits until its objects are gone. One that is not there is done.
func Uninstall(ctx context.Context, c *cluster.Cluster, namespace, name string) error {
	config, err := configure(c, namespace)
	if err != nil {
		return err
	}
	uninstall := action.NewUninstall(config)
	uninstall.WaitStrategy, uninstall.Timeout = kube.StatusWatcherStrategy, timeLeft(ctx)
	uninstall.DeletionPropagation, uninstall.WaitOptions = "background", []kube.WaitOption{kube.WithWaitContext(ctx)}
	if _, err := uninstall.Run(name); err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
		return fmt.Errorf("release %s/%s: %w", namespace, name, err)
	}
	return nil
}

// timeLeft is 0, which Helm takes as its default, for a context without a deadline.
func timeLeft(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return max(time.Until(deadline), time.Millisecond)
	}
	return 0
}

// withoutDeadline passes on cancellation alone. Helm's own timeout names the objects that are not ready.
func withoutDeadline(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		if errors.Is(parent.Err(), context.Canceled) {
			cancel()
		}
	})
	return ctx, func() { stop(); cancel() }
}
