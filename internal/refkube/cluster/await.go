package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/watch"
)

// Progress tells the user what a wait is for. It is called each time that changes.
type Progress func(message string)

// readinessTracker holds the latest known state of an object that is being waited for.
type readinessTracker struct {
	ref      Ref
	progress Progress

	live  *Object
	state readiness
}

// observe records the newest copy of an object that is being waited for. If the object is still not ready, and the
// reason has changed, it shows the user the new reason.
func (t *readinessTracker) observe(live *Object) {
	previous := t.state
	t.live = live
	t.state = readinessOf(live)
	if t.isPending() && t.state != previous {
		t.progress(fmt.Sprintf("waiting for %s: %s", t.ref, t.state.message))
	}
}

// isPending reports whether the object, as last seen, was neither ready nor failed.
func (t *readinessTracker) isPending() bool { return t.state.phase == pending }

// Await waits until an object that was just applied is ready or has failed, or until the context ends.
// It returns the object as it was last seen, even with an error.
func (c *Cluster) Await(ctx context.Context, live *Object, progress Progress) (*Object, error) {
	ref := RefOf(live)
	tracker := &readinessTracker{ref: ref, progress: progress}
	tracker.observe(live)

	for tracker.isPending() {
		c.watchWhilePending(ctx, tracker)
		if !tracker.isPending() {
			break
		}

		// The watch ended or could not start, so read the object once before trying another watch.
		if err := Sleep(ctx, time.Second); err != nil {
			reason := tracker.state.message + c.podProblemSuffix(ctx, tracker.live)
			return tracker.live, fmt.Errorf("%w while waiting for %s: %s", err, ref, reason)
		}
		latest, err := c.Get(ctx, ref)
		if err != nil {
			if isTransient(err) {
				continue
			}
			return tracker.live, err
		}
		if latest == nil {
			return tracker.live, fmt.Errorf("%s was deleted before it became ready", ref)
		}
		tracker.observe(latest)
	}

	if tracker.state.phase == failed {
		reason := tracker.state.message + c.podProblemSuffix(ctx, tracker.live)
		return tracker.live, fmt.Errorf("%s failed: %s", ref, reason)
	}
	return tracker.live, nil
}

// watchWhilePending passes each new state of an object to the tracker, until the object is ready or has failed,
// or the watch ends. Polling alone would miss the end of a Job that is removed as soon as it finishes.
// Errors are dropped, because the caller falls back on polling.
func (c *Cluster) watchWhilePending(ctx context.Context, tracker *readinessTracker) {
	client, err := c.client(ctx, RefOf(tracker.live))
	if err != nil {
		return
	}
	events, err := client.Watch(ctx, metav1.ListOptions{
		FieldSelector:   fields.OneTermEqualSelector("metadata.name", tracker.live.GetName()).String(),
		ResourceVersion: tracker.live.GetResourceVersion(),
	})
	if err != nil {
		return
	}
	defer events.Stop()

	for event := range events.ResultChan() {
		object, ok := event.Object.(*Object)
		if !ok || event.Type == watch.Error || event.Type == watch.Deleted {
			return
		}
		tracker.observe(stripBookkeeping(object))
		if !tracker.isPending() {
			return
		}
	}
}

// isTransient reports whether a failed request is worth repeating during a wait, as it is while the API server
// restarts. Every error counts, except refused credentials, missing permissions, and a cluster that never answered at
// all.
func isTransient(err error) bool {
	return !apierrors.IsForbidden(err) && !apierrors.IsUnauthorized(err) && !errors.Is(err, ErrUnreachable)
}

// podProblemSuffix returns the end of an error message that says what is wrong with one of a workload's pods,
// such as "; pod web-1: container app exited with 1 (Error)". It is empty if no pod has a problem.
// It works after the context has ended, since that is when a timeout has to be explained.
func (c *Cluster) podProblemSuffix(ctx context.Context, workload *Object) string {
	selector, _, _ := unstructured.NestedStringMap(workload.Object, "spec", "selector", "matchLabels")
	if len(selector) == 0 {
		return ""
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	podKind := Ref{APIVersion: "v1", Kind: "Pod", Namespace: workload.GetNamespace()}
	pods, _ := c.List(ctx, podKind, labels.Set(selector).String())

	for _, pod := range pods {
		if problem := podProblem(pod); problem != "" {
			return "; pod " + pod.GetName() + ": " + problem
		}
	}
	return ""
}
