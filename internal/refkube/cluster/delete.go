package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Delete removes objects and waits until they are gone. An object that does not exist counts as deleted. Namespaces and
// CRDs are deleted only once the other objects are gone, since those may still need them.
func (c *Cluster) Delete(ctx context.Context, refs []Ref, progress Progress) error {
	if err := c.deleteBatch(ctx, lists.Reject(refs, Ref.IsNamespaceOrCRD), progress); err != nil {
		return err
	}
	return c.deleteBatch(ctx, lists.Filter(refs, Ref.IsNamespaceOrCRD), progress)
}

// deleteBatch asks the server to delete all of the objects, the last one first, and then waits for each to go. The
// order undoes that of their creation, and asking for all before waiting lets them shut down at the same time.
func (c *Cluster) deleteBatch(ctx context.Context, refs []Ref, progress Progress) error {
	for _, ref := range slices.Backward(refs) {
		if err := c.requestDeletion(ctx, ref); err != nil {
			return err
		}
	}
	for _, ref := range refs {
		if err := c.awaitDeletion(ctx, ref, progress); err != nil {
			return err
		}
	}
	return nil
}

// requestDeletion asks the server to delete an object and its dependents, and does not wait for that.
// It is no error if the object, or its whole kind, is already gone.
func (c *Cluster) requestDeletion(ctx context.Context, ref Ref) error {
	client, err := c.clientInAnyVersion(ctx, ref)
	if err == nil {
		// Without a policy, a Job leaves its pods behind.
		options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
		err = client.Delete(ctx, ref.Name, options)
	}
	if IsAbsent(err) {
		return nil
	}
	return err
}

// awaitDeletion polls until an object whose deletion was requested is gone, or the context ends.
// Meanwhile it tells the user what holds the object, such as a finalizer.
func (c *Cluster) awaitDeletion(ctx context.Context, ref Ref, progress Progress) error {
	reason := "the server has not removed it"
	reportedReason := ""
	for {
		live, err := c.Get(ctx, ref)
		if ctx.Err() != nil {
			return fmt.Errorf("%w while waiting for %s to be deleted: %s", context.Cause(ctx), ref, reason)
		}
		if err != nil && !isTransient(err) {
			return err
		}
		if err == nil {
			// An object that is not being deleted is a new one, which a controller has put in the old one's place.
			if live == nil || live.GetDeletionTimestamp() == nil {
				return nil
			}
			if finalizers := live.GetFinalizers(); len(finalizers) > 0 {
				reason = "it is held by the finalizer " + strings.Join(finalizers, ", ")
			}
		}

		if reason != reportedReason {
			reportedReason = reason
			progress(fmt.Sprintf("waiting for %s to be deleted: %s", ref, reason))
		}
		_ = Sleep(ctx, 500*time.Millisecond) // The next round reports the end of the context.
	}
}
