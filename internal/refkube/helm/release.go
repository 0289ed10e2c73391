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

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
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
	// Ours reports whether the provider began the revision, rather than the helm program.
	Ours    bool `json:"-"`
	creator string
}

// Unfinished reports whether the release still has its creator's mark.
func (r *Release) Unfinished() bool { return r.creator != "" }

// Get reads a release, and gives nil when there is none.
func Get(ctx context.Context, c *cluster.Cluster, namespace, name string) (*Release, error) {
	config, err := configure(c, namespace)
	if err != nil {
		return nil, err
	}
	stored, err := latest(config, name)
	if err != nil || stored == nil {
		return nil, err
	}
	return describe(ctx, c, stored)
}

// latest gives nil when there is no revision.
func latest(config *action.Configuration, name string) (*release.Release, error) {
	stored, err := config.Releases.Last(name)
	if errors.Is(err, driver.ErrReleaseNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return stored.(*release.Release), nil
}

func describe(ctx context.Context, c *cluster.Cluster, stored *release.Release) (*Release, error) {
	described := &Release{
		Revision: stored.Version, Status: stored.Info.Status.String(), Values: stored.Config, Resources: []cluster.Ref{},
		Ours: beatsFor(stored.Labels, stored.Version), creator: stored.Labels[cluster.CreatingMark],
	}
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

// RefOf names a release as if it were an object.
func RefOf(namespace, name string) cluster.Ref {
	return cluster.Ref{Kind: "release", Namespace: namespace, Name: name}
}

// Claim is cluster.Claim for a release. It reports whether there is one that the creator left.
func Claim(ctx context.Context, c *cluster.Cluster, namespace, name, creator string) (bool, error) {
	existing, err := Get(ctx, c, namespace, name)
	if err != nil || existing == nil {
		return false, err
	}
	_, err = c.Claim(ctx, recordOf(namespace, name, existing.Revision), creator)
	if taken, ok := errors.AsType[*cluster.ExistsError](err); ok {
		taken.Ref = RefOf(namespace, name)
	}
	return err == nil, err
}

// Unfinished gives the name of a release that still has a creator's mark, if there is one.
func Unfinished(ctx context.Context, c *cluster.Cluster, namespace, creator string) (string, error) {
	records, err := c.Unfinished(ctx, recordOf(namespace, "", 0), creator)
	if len(records) == 0 {
		return "", err
	}
	return records[0].GetLabels()["name"], nil
}

// Unmark is cluster.Unmark for every revision of a release. It goes through Helm, whose user need not be allowed to patch.
func Unmark(c *cluster.Cluster, namespace, name string) error {
	config, err := configure(c, namespace)
	if err != nil {
		return err
	}
	history, err := config.Releases.History(name)
	for _, revision := range history {
		if stored := revision.(*release.Release); err == nil && stored.Labels[cluster.CreatingMark] != "" {
			delete(stored.Labels, cluster.CreatingMark)
			err = config.Releases.Update(stored)
		}
	}
	return err
}

// Install makes a release, or goes on with one that the creator can Claim, and waits for its objects.
// A release that Helm recorded is given with an error too.
func Install(ctx context.Context, c *cluster.Cluster, spec Spec, creator string, progress cluster.Progress) (*Release, error) {
	return deploy(ctx, c, spec, map[string]string{cluster.CreatingMark: creator}, progress)
}

// Upgrade is Install for a release that is in the state.
func Upgrade(ctx context.Context, c *cluster.Cluster, spec Spec, progress cluster.Progress) (*Release, error) {
	return deploy(ctx, c, spec, map[string]string{}, progress)
}

func deploy(ctx context.Context, c *cluster.Cluster, spec Spec, labels map[string]string, progress cluster.Progress) (*Release, error) {
	config, err := configure(c, spec.Namespace)
	if err != nil {
		return nil, err
	}
	loaded, err := spec.load()
	if err != nil {
		return nil, err
	}
	// Watching a pending revision takes nothing from the timeout, which may be shorter.
	timeout := timeLeft(ctx)
	ctx, stop := withoutDeadline(ctx)
	defer stop()
	last, err := unlock(ctx, config, spec.Name, progress)
	if err != nil {
		return nil, err
	}
	revision := 1
	if last != nil {
		revision = last.Version + 1
	}
	labels[heartbeatLabel] = heartbeat(revision, 0)
	stopBeating, err := keepAlive(ctx, config, spec, revision)
	if err != nil {
		return nil, err
	}
	defer stopBeating()
	// Helm returns when it is cancelled, but would go on waiting, and later record the revision as deployed.
	waiting := []kube.WaitOption{kube.WithWaitContext(ctx)}
	force := spec.TakeOwnership || c.ForceConflicts

	// An install that was cut short is done again, since an upgrade would leave out its hooks.
	if _, notDeployed := config.Releases.Deployed(spec.Name); labels[cluster.CreatingMark] != "" && notDeployed != nil {
		install := action.NewInstall(config)
		install.ReleaseName, install.Namespace, install.Labels, install.Replace = spec.Name, spec.Namespace, labels, last != nil
		install.TakeOwnership, install.ForceConflicts = spec.TakeOwnership, force
		install.WaitStrategy, install.WaitOptions, install.WaitForJobs, install.Timeout = kube.StatusWatcherStrategy, waiting, true, timeout
		_, err = install.RunWithContext(ctx, loaded, spec.Values)
		return outcome(ctx, c, spec, labels[cluster.CreatingMark], err)
	}
	upgrade := action.NewUpgrade(config)
	// Unless told to reset them, Helm keeps the old values when the new ones are empty.
	upgrade.Namespace, upgrade.Labels, upgrade.ResetValues, upgrade.MaxHistory = spec.Namespace, labels, true, keptRevisions
	upgrade.TakeOwnership = spec.TakeOwnership
	if force {
		upgrade.ServerSideApply, upgrade.ForceConflicts = "true", true
	}
	upgrade.WaitStrategy, upgrade.WaitOptions, upgrade.WaitForJobs, upgrade.Timeout = kube.StatusWatcherStrategy, waiting, true, timeout
	_, err = upgrade.RunWithContext(ctx, spec.Name, loaded, spec.Values)
	return outcome(ctx, c, spec, labels[cluster.CreatingMark], err)
}

// outcome reads what Helm recorded, even after cancellation.
func outcome(ctx context.Context, c *cluster.Cluster, spec Spec, creator string, failure error) (*Release, error) {
	recorded, err := Get(context.WithoutCancel(ctx), c, spec.Namespace, spec.Name)
	if failure != nil {
		err = fmt.Errorf("release %s/%s: %w", spec.Namespace, spec.Name, failure)
		// Someone else may have taken the name since it was claimed.
		if recorded != nil && creator != "" && recorded.creator != creator {
			return nil, err
		}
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
