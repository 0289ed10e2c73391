package helm

import (
	"cmp"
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

// A pending revision is Helm's lock, and nothing in it says whether its holder lives. So while the provider
// works on a revision, it counts up this label, whose value is REVISION.COUNT. No two clocks are compared.
const (
	heartbeatLabel = "refkube/heartbeat"
	heartbeatEvery = 4 * time.Second
	deadAfter      = 5 * heartbeatEvery
)

func heartbeat(revision, count int) string { return fmt.Sprintf("%d.%d", revision, count) }

// beatsFor reports whether the provider began a revision. One that the helm program begins inherits an earlier one's labels.
func beatsFor(labels map[string]string, revision int) bool {
	return strings.HasPrefix(labels[heartbeatLabel], strconv.Itoa(revision)+".")
}

// recordOf is the Secret in which Helm keeps a revision. Its labels are the revision's.
func recordOf(namespace, name string, revision int) cluster.Ref {
	return cluster.Ref{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: fmt.Sprintf("sh.helm.release.v1.%s.v%d", name, revision)}
}

// keepAlive beats for a revision until stop is called.
func keepAlive(ctx context.Context, config *action.Configuration, spec Spec, revision int) (stop func(), err error) {
	clients, err := config.KubernetesClientSet()
	if err != nil {
		return nil, err
	}
	secrets := clients.CoreV1().Secrets(spec.Namespace)
	ctx, stop = context.WithCancel(ctx)
	count := 0
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, deadAfter/2)
		defer cancel()
		// A beat that fails is made up for by the next. An update, unlike a patch, needs no right that Helm does not.
		record, err := secrets.Get(ctx, recordOf(spec.Namespace, spec.Name, revision).Name, metav1.GetOptions{})
		if err == nil && common.Status(record.Labels["status"]).IsPending() && beatsFor(record.Labels, revision) {
			count++
			record.Labels[heartbeatLabel] = heartbeat(revision, count)
			_, _ = secrets.Update(ctx, record, metav1.UpdateOptions{})
		}
	}, heartbeatEvery)
	return stop, nil
}

// CheckNotLocked gives the error that an upgrade would meet at once.
func CheckNotLocked(c *cluster.Cluster, namespace, name string) error {
	config, err := configure(c, namespace)
	if err != nil {
		return err
	}
	last, err := latest(config, name)
	return cmp.Or(err, checkNotLocked(last))
}

// checkNotLocked refuses a revision that is pending in other hands, where there is no telling whether they are still at work.
func checkNotLocked(last *release.Release) error {
	if last == nil || !last.Info.Status.IsPending() || beatsFor(last.Labels, last.Version) {
		return nil
	}
	remedy := fmt.Sprintf("`helm rollback %s %d --namespace %s`, and then `pulumi up`", last.Name, last.Version-1, last.Namespace)
	if last.Version == 1 {
		remedy = fmt.Sprintf("`helm uninstall %s --namespace %s`, and then `pulumi up --refresh`", last.Name, last.Namespace)
	}
	return fmt.Errorf("release %s/%s is %s, and refkube cannot tell whether the program that began revision %d still runs. If it does, wait for it. If not, run %s",
		last.Namespace, last.Name, last.Info.Status, last.Version, remedy)
}

// unlock gives the latest revision once it is not pending. It fails one whose heartbeat has stopped, as Helm would have on Ctrl-C.
func unlock(ctx context.Context, config *action.Configuration, name string, progress cluster.Progress) (*release.Release, error) {
	var first *release.Release
	for start := time.Now(); ; {
		last, err := latest(config, name)
		if err != nil || last == nil || !last.Info.Status.IsPending() {
			return last, err
		}
		if err := checkNotLocked(last); err != nil {
			return nil, err
		}
		switch {
		case first == nil:
			first = last
			progress(fmt.Sprintf("revision %d is %s; watching it for %s to be sure that nothing works on it", last.Version, last.Info.Status, deadAfter))
		case last.Labels[heartbeatLabel] != first.Labels[heartbeatLabel]:
			return nil, fmt.Errorf("release %s/%s is %s, and another run of refkube is still working on it. Run `pulumi up` again when that has ended",
				last.Namespace, name, last.Info.Status)
		case time.Since(start) >= deadAfter:
			last.SetStatus(common.StatusFailed, "Interrupted")
			return last, config.Releases.Update(last)
		}
		if err := cluster.Sleep(ctx, time.Second); err != nil {
			return nil, fmt.Errorf("%w while watching release %s/%s", err, last.Namespace, name)
		}
	}
}
