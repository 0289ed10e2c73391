package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Delete removes objects, last first, and waits until they are gone. One that is not there is done.
// Namespaces and CRDs go once the rest has.
func (c *Cluster) Delete(ctx context.Context, refs []Ref, progress Progress) error {
	for _, foundations := range []bool{false, true} {
		batch := slices.DeleteFunc(slices.Clone(refs), func(ref Ref) bool { return ref.IsFoundation() != foundations })
		for _, ref := range slices.Backward(batch) {
			if err := c.requestDeletion(ctx, ref); err != nil {
				return err
			}
		}
		for _, ref := range batch {
			if err := c.awaitDeletion(ctx, ref, progress); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Cluster) requestDeletion(ctx context.Context, ref Ref) error {
	client, err := c.clientInAnyVersion(ctx, ref)
	if err == nil {
		// Without a policy, a Job leaves its pods behind.
		err = client.Delete(ctx, ref.Name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	}
	if IsAbsent(err) {
		return nil
	}
	return err
}

func (c *Cluster) awaitDeletion(ctx context.Context, ref Ref, progress Progress) error {
	held := "the server has not removed it"
	for reported := ""; ; {
		live, err := c.Get(ctx, ref)
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("%w while waiting for %s to be deleted: %s", context.Cause(ctx), ref, held)
		case err != nil && !isTransient(err):
			return err
		case err == nil && (live == nil || live.GetDeletionTimestamp() == nil):
			// A controller may already have put another object in its place.
			return nil
		case err == nil && len(live.GetFinalizers()) > 0:
			held = "it is held by the finalizer " + strings.Join(live.GetFinalizers(), ", ")
		}
		if held != reported {
			reported = held
			progress(fmt.Sprintf("waiting for %s to be deleted: %s", ref, held))
		}
		_ = Sleep(ctx, 500*time.Millisecond) // The next round reports the end of the context.
	}
}
