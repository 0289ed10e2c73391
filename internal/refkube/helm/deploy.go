package helm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
	"helm.sh/helm/v4/pkg/storage/driver"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// keptRevisions is how many revisions an upgrade leaves in a release's history.
const keptRevisions = 10

// Install installs a Helm release and waits for its objects. The release is labelled with creator, the ID of the Pulumi
// resource, so that if this run is killed, the next one can recognize the release and install it again. If Helm
// recorded a revision, that is returned even with an error.
func Install(
	ctx context.Context, c *cluster.Cluster, spec Spec, creator string, progress cluster.Progress,
) (*Release, error) {
	return deploy(ctx, c, spec, creator, progress)
}

// Upgrade makes a new revision of a release that Pulumi's state has, and waits for its objects.
// If Helm has a revision on record, that is returned even with an error.
func Upgrade(ctx context.Context, c *cluster.Cluster, spec Spec, progress cluster.Progress) (*Release, error) {
	const noCreator = "" // Only a release that is being created is marked with a creator.
	return deploy(ctx, c, spec, noCreator, progress)
}

// revisionOptions are what Helm is told about a new revision, whether it comes from an install or an upgrade.
type revisionOptions struct {
	labels         map[string]string
	forceConflicts bool
	timeout        time.Duration
}

// deploy makes the next revision of a Helm release, by an install or an upgrade, and waits for its objects. creator is
// the ID of the Pulumi resource if that is being created, and "" for an update. It is stored in a label, by which the
// next run recognizes the release if this one is killed.
//
// While Helm works, deploy keeps changing a heartbeat label on the revision, so that other runs can tell that this one
// is alive. If an earlier run left a revision pending, deploy first watches that heartbeat for 20 seconds, and goes on
// only if it has stopped.
func deploy(
	ctx context.Context, c *cluster.Cluster, spec Spec, creator string, progress cluster.Progress,
) (*Release, error) {
	config, err := configure(c, spec.Namespace)
	if err != nil {
		return nil, err
	}
	loaded, err := spec.loadChart()
	if err != nil {
		return nil, err
	}

	// Helm gets the full timeout. Watching an earlier run's heartbeat must not count against it,
	// so the time that is left is noted here, and the context's deadline is dropped.
	timeout := timeLeft(ctx)
	ctx, stop := withoutDeadline(ctx)
	defer stop()
	last, err := awaitUnlocked(ctx, config, spec.Name, progress)
	if err != nil {
		return nil, err
	}

	revision := 1
	if last != nil {
		revision = last.Version + 1
	}
	stopHeartbeat, err := startHeartbeat(ctx, config, spec, revision)
	if err != nil {
		return nil, err
	}
	defer stopHeartbeat()

	options := revisionOptions{
		labels:         map[string]string{heartbeatLabel: heartbeatValue(revision, 0)},
		forceConflicts: spec.TakeOwnership || c.ForceConflicts,
		timeout:        timeout,
	}
	isCreate := creator != ""
	if isCreate {
		options.labels[cluster.CreatingMark] = creator
	}

	// An install that was cut short is done again, since an upgrade would leave out its install hooks.
	_, err = config.Releases.Deployed(spec.Name)
	hasDeployedRevision := err == nil
	if isCreate && !hasDeployedRevision {
		install := newInstall(ctx, config, spec, options)
		install.Replace = last != nil // This lets Helm reuse the name of the failed release.
		_, err = install.RunWithContext(ctx, loaded, spec.Values)
	} else {
		_, err = newUpgrade(ctx, config, spec, options).RunWithContext(ctx, spec.Name, loaded, spec.Values)
	}
	return readAfterDeploy(ctx, c, spec, creator, err)
}

// newInstall prepares a Helm install that waits for all of the release's objects, including Jobs.
func newInstall(ctx context.Context, config *action.Configuration, spec Spec, options revisionOptions) *action.Install {
	install := action.NewInstall(config)
	install.ReleaseName = spec.Name
	install.Namespace = spec.Namespace
	install.Labels = options.labels
	install.TakeOwnership = spec.TakeOwnership
	install.ForceConflicts = options.forceConflicts

	install.WaitStrategy = kube.StatusWatcherStrategy
	install.WaitOptions = stopWaitingWith(ctx)
	install.WaitForJobs = true
	install.Timeout = options.timeout
	return install
}

// newUpgrade prepares a Helm upgrade that waits for all of the release's objects, including Jobs.
func newUpgrade(ctx context.Context, config *action.Configuration, spec Spec, options revisionOptions) *action.Upgrade {
	upgrade := action.NewUpgrade(config)
	upgrade.Namespace = spec.Namespace
	upgrade.Labels = options.labels
	upgrade.ResetValues = true // Otherwise, Helm keeps the old values when the new ones are empty.
	upgrade.MaxHistory = keptRevisions
	upgrade.TakeOwnership = spec.TakeOwnership
	if options.forceConflicts {
		upgrade.ServerSideApply = "true"
		upgrade.ForceConflicts = true
	}

	upgrade.WaitStrategy = kube.StatusWatcherStrategy
	upgrade.WaitOptions = stopWaitingWith(ctx)
	upgrade.WaitForJobs = true
	upgrade.Timeout = options.timeout
	return upgrade
}

// stopWaitingWith makes Helm's wait for objects end when the context does. Without it, a cancelled action returns,
// but Helm goes on waiting in the background, and later records the revision as deployed.
func stopWaitingWith(ctx context.Context) []kube.WaitOption {
	return []kube.WaitOption{kube.WithWaitContext(ctx)}
}

// readAfterDeploy reads the Helm release that an install or upgrade left, even after cancellation, so that Pulumi's
// state can record it. If Helm failed with deployErr, that error is returned together with the release. creator is the
// ID with which an install labelled the release, and "" for an upgrade.
func readAfterDeploy(
	ctx context.Context, c *cluster.Cluster, spec Spec, creator string, deployErr error,
) (*Release, error) {
	recorded, err := Get(context.WithoutCancel(ctx), c, spec.Namespace, spec.Name)
	if deployErr == nil {
		return recorded, err
	}

	deployErr = fmt.Errorf("release %s/%s: %w", spec.Namespace, spec.Name, deployErr)
	// Someone else may have taken the name since it was checked, and their release must stay out of the state.
	if recorded != nil && creator != "" && recorded.creator != creator {
		return nil, deployErr
	}
	return recorded, deployErr
}

// Uninstall removes a release and waits until its objects are gone. A release that does not exist is no error.
func Uninstall(ctx context.Context, c *cluster.Cluster, namespace, name string) error {
	config, err := configure(c, namespace)
	if err != nil {
		return err
	}

	uninstall := action.NewUninstall(config)
	uninstall.DeletionPropagation = "background"
	uninstall.WaitStrategy = kube.StatusWatcherStrategy
	uninstall.WaitOptions = stopWaitingWith(ctx)
	uninstall.Timeout = timeLeft(ctx)

	_, err = uninstall.Run(name)
	if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
		return fmt.Errorf("release %s/%s: %w", namespace, name, err)
	}
	return nil
}

// timeLeft turns a context's deadline into a timeout for Helm.
// For a context without a deadline it returns 0, which Helm takes as its default.
func timeLeft(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return max(time.Until(deadline), time.Millisecond)
	}
	return 0
}

// withoutDeadline returns a context that ends when its parent is cancelled, but not when the parent times out,
// and a function that releases it. Helm should reach its own timeout instead, because that error
// names the objects that are not ready.
func withoutDeadline(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stopFollowing := context.AfterFunc(parent, func() {
		if errors.Is(parent.Err(), context.Canceled) {
			cancel()
		}
	})
	return ctx, func() {
		stopFollowing()
		cancel()
	}
}
