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

// Progress is told what a wait is for, each time that changes.
type Progress func(message string)

// Await waits until an object that was just applied is ready, has failed, or the context ends.
// It gives the object as it was last seen, with an error too.
func (c *Cluster) Await(ctx context.Context, live *Object, progress Progress) (*Object, error) {
	ref := RefOf(live)
	var state readiness
	settled := func(seen *Object) bool {
		before := state
		if live, state = seen, readinessOf(seen); state.phase == pending && state != before {
			progress(fmt.Sprintf("waiting for %s: %s", ref, state.message))
		}
		return state.phase != pending
	}
	for done := settled(live); !done; {
		if done = c.follow(ctx, live, settled); done {
			break
		}
		if err := Sleep(ctx, time.Second); err != nil {
			return live, fmt.Errorf("%w while waiting for %s: %s%s", err, ref, state.message, c.podTrouble(ctx, live))
		}
		switch seen, err := c.Get(ctx, ref); {
		case err == nil && seen == nil:
			return live, fmt.Errorf("%s was deleted before it became ready", ref)
		case err == nil:
			done = settled(seen)
		case !isTransient(err):
			return live, err
		}
	}
	if state.phase == failed {
		return live, fmt.Errorf("%s failed: %s%s", ref, state.message, c.podTrouble(ctx, live))
	}
	return live, nil
}

// follow shows each new state of an object to settled, until that is content or the watch ends.
// Polling alone would miss the end of a Job that is removed as soon as it finishes.
func (c *Cluster) follow(ctx context.Context, from *Object, settled func(*Object) bool) bool {
	client, err := c.client(ctx, RefOf(from))
	if err != nil {
		return false
	}
	events, err := client.Watch(ctx, metav1.ListOptions{
		FieldSelector: fields.OneTermEqualSelector("metadata.name", from.GetName()).String(), ResourceVersion: from.GetResourceVersion(),
	})
	if err != nil {
		return false
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		object, ok := event.Object.(*Object)
		if !ok || event.Type == watch.Error || event.Type == watch.Deleted {
			break
		}
		if settled(tidy(object)) {
			return true
		}
	}
	return false
}

// isTransient reports whether a wait should outlast an error, as it should a restart of the API server.
func isTransient(err error) bool {
	return !apierrors.IsForbidden(err) && !apierrors.IsUnauthorized(err) && !errors.Is(err, ErrUnreachable)
}

// podTrouble ends a message with what is wrong with one of a workload's pods, if anything is.
func (c *Cluster) podTrouble(ctx context.Context, workload *Object) string {
	selector, _, _ := unstructured.NestedStringMap(workload.Object, "spec", "selector", "matchLabels")
	if len(selector) == 0 {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	pods, _ := c.List(ctx, Ref{APIVersion: "v1", Kind: "Pod", Namespace: workload.GetNamespace()}, labels.Set(selector).String())
	for _, pod := range pods {
		if trouble := troubleOf(pod); trouble != "" {
			return "; pod " + pod.GetName() + ": " + trouble
		}
	}
	return ""
}
