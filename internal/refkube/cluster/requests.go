package cluster

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// FieldManager is the name under which the server records the fields that the provider sets.
const FieldManager = "refkube"

var dryRun = []string{metav1.DryRunAll}

// IsAbsent reports whether an error says that an object, its namespace or its kind is not there.
func IsAbsent(err error) bool { return apierrors.IsNotFound(err) || errors.Is(err, ErrNotServed) }

// Get reads an object, in another version of its kind if the reference's is no longer served.
// It gives nil when there is no such object.
func (c *Cluster) Get(ctx context.Context, ref Ref) (*Object, error) {
	live, err := c.getWhole(ctx, ref)
	if live == nil {
		return nil, err
	}
	return tidy(live), nil
}

func (c *Cluster) getWhole(ctx context.Context, ref Ref) (*Object, error) {
	client, err := c.clientInAnyVersion(ctx, ref)
	var live *Object
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		live, err = client.Get(ctx, ref.Name, metav1.GetOptions{})
	}
	if IsAbsent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return live, nil
}

// List reads the objects of a reference's kind in its namespace, or in all of them if it names none.
func (c *Cluster) List(ctx context.Context, kind Ref, labelSelector string) ([]*Object, error) {
	client, err := c.client(ctx, kind)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	list, err := client.List(ctx, metav1.ListOptions{LabelSelector: labelSelector})
	if err != nil {
		return nil, err
	}
	objects := make([]*Object, len(list.Items))
	for i := range list.Items {
		objects[i] = tidy(&list.Items[i])
	}
	return objects, nil
}

// Apply writes an object by server-side apply.
func (c *Cluster) Apply(ctx context.Context, object *Object) (*Object, error) {
	return c.apply(ctx, object, metav1.ApplyOptions{Force: c.ForceConflicts})
}

// DryApply gives what Apply would make of an object. With force, it looks past field conflicts.
func (c *Cluster) DryApply(ctx context.Context, object *Object, force bool) (*Object, error) {
	return c.apply(ctx, object, metav1.ApplyOptions{Force: force || c.ForceConflicts, DryRun: dryRun})
}

func (c *Cluster) apply(ctx context.Context, object *Object, options metav1.ApplyOptions) (*Object, error) {
	client, err := c.client(ctx, RefOf(object))
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// A write that has started is seen through, or an object could exist that nobody recorded.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	options.FieldManager = FieldManager
	live, err := client.Apply(ctx, object.GetName(), Stored(object), options)
	if err != nil {
		return nil, explain(RefOf(object), err)
	}
	return tidy(live), nil
}

// DryCreate asks whether the server would take an object if nothing stood in its place.
func (c *Cluster) DryCreate(ctx context.Context, object *Object) error {
	client, err := c.client(ctx, RefOf(object))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, err = client.Create(ctx, Stored(object), metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict})
	// The server validates before it looks for the name. A Service's ports and addresses may be held by its predecessor.
	if err == nil || apierrors.IsAlreadyExists(err) || strings.Contains(err.Error(), "already allocated") {
		return nil
	}
	return explain(RefOf(object), err)
}

// ErrConflict marks an apply that would change fields which another manager owns.
var ErrConflict = errors.New("sets fields that another manager owns")

func explain(ref Ref, err error) error {
	var status apierrors.APIStatus
	if !errors.As(err, &status) || !apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict) {
		return fmt.Errorf("%s: %w", ref, err)
	}
	var fields strings.Builder
	for _, cause := range status.Status().Details.Causes {
		fmt.Fprintf(&fields, "  %s: owned by %s\n", strings.TrimPrefix(cause.Field, "."), strings.TrimPrefix(cause.Message, "conflict with "))
	}
	return fmt.Errorf("%s %w:\n%sRemove them from the program to leave them to that manager, or set refkube:forceConflicts to take them over",
		ref, ErrConflict, &fields)
}
