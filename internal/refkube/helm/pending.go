package helm

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/release/common"
	release "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// A pending revision is Helm's lock on a release, and nothing in it says whether the process that began it
// still runs. So while the provider works on a revision, it counts up a heartbeat label on it. A later run
// only watches whether the label changes, so no two clocks are compared.
const (
	heartbeatLabel    = "refkube/heartbeat"
	heartbeatInterval = 4 * time.Second
	// deadAfter is how long a heartbeat must stand still for its process to count as dead.
	deadAfter = 5 * heartbeatInterval
)

// heartbeatValue returns the value of a Helm revision's heartbeat label, such as "3.7" for the seventh beat of revision
// 3. refkube keeps raising the count while it works, so that another run can tell whether this one is alive. The
// revision is included because Helm copies labels to later revisions.
func heartbeatValue(revision, count int) string { return fmt.Sprintf("%d.%d", revision, count) }

// hasOwnHeartbeat reports whether refkube, rather than the helm program, began a revision of a Helm release. refkube
// gives its revisions a heartbeat label that starts with their number, such as "3.7" on revision 3. A revision that the
// helm program begins has no such label, or one that it inherited with an earlier number.
func hasOwnHeartbeat(labels map[string]string, revision int) bool {
	return strings.HasPrefix(labels[heartbeatLabel], strconv.Itoa(revision)+".")
}

// startHeartbeat counts up a pending revision's heartbeat label in the background, until stop is called.
// That shows other runs of refkube that this one is still working on the revision.
func startHeartbeat(
	ctx context.Context, config *action.Configuration, spec Spec, revision int,
) (stop func(), err error) {
	clientSet, err := config.KubernetesClientSet()
	if err != nil {
		return nil, err
	}
	secrets := clientSet.CoreV1().Secrets(spec.Namespace)
	secretName := revisionSecret(spec.Namespace, spec.Name, revision).Name

	// Errors are dropped, because the next beat makes up for one that fails.
	count := 0
	beat := func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, deadAfter/2)
		defer cancel()

		secret, err := secrets.Get(ctx, secretName, metav1.GetOptions{})
		if err != nil {
			return
		}
		if !common.Status(secret.Labels["status"]).IsPending() || !hasOwnHeartbeat(secret.Labels, revision) {
			return
		}
		count++
		secret.Labels[heartbeatLabel] = heartbeatValue(revision, count)
		// An update, unlike a patch, needs no permission that Helm does not need too.
		_, _ = secrets.Update(ctx, secret, metav1.UpdateOptions{})
	}

	ctx, stop = context.WithCancel(ctx)
	go wait.UntilWithContext(ctx, beat, heartbeatInterval)
	return stop, nil
}

// CheckNotLocked returns an error if another program, such as helm, has left the release pending.
// An upgrade would fail at once with the same error, so a preview can report it.
func CheckNotLocked(c *cluster.Cluster, namespace, name string) error {
	config, err := configure(c, namespace)
	if err != nil {
		return err
	}
	last, err := latestRevision(config, name)
	if err != nil {
		return err
	}
	return checkNotPendingElsewhere(last)
}

// checkNotPendingElsewhere returns an error if a Helm release's last revision is pending, which locks the release, and
// a program other than refkube began it. refkube's own revisions have a heartbeat label that shows whether their run is
// alive. For any other, only the user can know, so the error says how to unlock the release.
func checkNotPendingElsewhere(last *release.Release) error {
	if last == nil || !last.Info.Status.IsPending() || hasOwnHeartbeat(last.Labels, last.Version) {
		return nil
	}

	remedy := fmt.Sprintf("`helm rollback %s %d --namespace %s`, and then `pulumi up`",
		last.Name, last.Version-1, last.Namespace)
	if last.Version == 1 {
		remedy = fmt.Sprintf("`helm uninstall %s --namespace %s`, and then `pulumi up --refresh`",
			last.Name, last.Namespace)
	}
	return fmt.Errorf("release %s/%s is %s, and refkube cannot tell whether the program that began revision %d "+
		"still runs. If it does, wait for it. If not, run %s",
		last.Namespace, last.Name, last.Info.Status, last.Version, remedy)
}

// awaitUnlocked makes sure that a Helm release can be changed, and returns its latest revision, or nil if there is no
// release. Helm refuses to change a release while a revision is pending, even if the run that began it was killed.
//
// A live run of refkube keeps changing a heartbeat label on its pending revision, so awaitUnlocked watches that label.
// If it changes, another run is at work, which is an error. If it stays the same for deadAfter, that run has died, and
// the revision is marked as failed, as Helm would have done on Ctrl-C.
func awaitUnlocked(
	ctx context.Context, config *action.Configuration, name string, progress cluster.Progress,
) (*release.Release, error) {
	var firstSeen *release.Release
	start := time.Now()
	for {
		last, err := latestRevision(config, name)
		if err != nil || last == nil || !last.Info.Status.IsPending() {
			return last, err
		}
		if err := checkNotPendingElsewhere(last); err != nil {
			return nil, err
		}

		switch {
		case firstSeen == nil:
			firstSeen = last
			progress(fmt.Sprintf("revision %d is %s; watching it for %s to be sure that nothing works on it",
				last.Version, last.Info.Status, deadAfter))
		case last.Labels[heartbeatLabel] != firstSeen.Labels[heartbeatLabel]:
			return nil, fmt.Errorf("release %s/%s is %s, and another run of refkube is still working on it. "+
				"Run `pulumi up` again when that has ended", last.Namespace, name, last.Info.Status)
		case time.Since(start) >= deadAfter:
			last.SetStatus(common.StatusFailed, "Interrupted")
			return last, config.Releases.Update(last)
		}

		if err := cluster.Sleep(ctx, time.Second); err != nil {
			return nil, fmt.Errorf("%w while watching release %s/%s", err, last.Namespace, name)
		}
	}
}
