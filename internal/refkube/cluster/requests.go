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
// It returns nil when there is no such object.
func (c *Cluster) Get(ctx context.Context, ref Ref) (*Object, error) {
	live, err := c.getWithBookkeeping(ctx, ref)
	if live == nil {
		return nil, err
	}
	return stripBookkeeping(live), nil
}

// getWithBookkeeping reads an object exactly as the server has it. Unlike Get, it keeps managedFields, which show who
// wrote the object. It returns nil when there is no such object.
func (c *Cluster) getWithBookkeeping(ctx context.Context, ref Ref) (*Object, error) {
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
		objects[i] = stripBookkeeping(&list.Items[i])
	}
	return objects, nil
}

// Apply writes an object by server-side apply.
func (c *Cluster) Apply(ctx context.Context, object *Object) (*Object, error) {
	return c.apply(ctx, object, metav1.ApplyOptions{Force: c.ForceConflicts})
}

// DryApply returns what Apply would make of an object, without changing anything.
func (c *Cluster) DryApply(ctx context.Context, object *Object) (*Object, error) {
	return c.apply(ctx, object, metav1.ApplyOptions{Force: c.ForceConflicts, DryRun: dryRun})
}

// DryForceApply returns what applying an object would make of it if no other manager owned any of its fields.
// It changes nothing. It is for comparisons, which a field conflict should not stop.
func (c *Cluster) DryForceApply(ctx context.Context, object *Object) (*Object, error) {
	return c.apply(ctx, object, metav1.ApplyOptions{Force: true, DryRun: dryRun})
}

// apply sends a server-side apply as the field manager refkube, and returns the resulting object.
func (c *Cluster) apply(ctx context.Context, object *Object, options metav1.ApplyOptions) (*Object, error) {
	client, err := c.client(ctx, RefOf(object))
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}

	// A write that has started is never cancelled, or an object could exist that nobody recorded.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	options.FieldManager = FieldManager
	live, err := client.Apply(ctx, object.GetName(), foldStringData(object), options)
	if err != nil {
		return nil, explainWriteError(RefOf(object), err)
	}
	return stripBookkeeping(live), nil
}

// DryCreate asks the server, in a dry run, whether it would accept an object as a new one
// if no object of that name existed. It returns the server's objection, if there is one.
func (c *Cluster) DryCreate(ctx context.Context, object *Object) error {
	client, err := c.client(ctx, RefOf(object))
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	options := metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict}
	_, err = client.Create(ctx, foldStringData(object), options)

	// The server validates before it looks for the name, so "already exists" means that the object is valid.
	if err == nil || apierrors.IsAlreadyExists(err) {
		return nil
	}
	// A Service's ports and addresses may be held by the Service that it is to replace.
	if strings.Contains(err.Error(), "already allocated") {
		return nil
	}
	return explainWriteError(RefOf(object), err)
}

// ErrConflict marks an apply that would change fields which another manager owns.
var ErrConflict = errors.New("sets fields that another manager owns")

// explainWriteError adds the object's name to the error of a write. A field conflict becomes an ErrConflict
// that lists each field with the manager that owns it, and says what the user can do.
func explainWriteError(ref Ref, err error) error {
	var status apierrors.APIStatus
	if !errors.As(err, &status) || !apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict) {
		return fmt.Errorf("%s: %w", ref, err)
	}

	var conflicts strings.Builder
	for _, cause := range status.Status().Details.Causes {
		field := strings.TrimPrefix(cause.Field, ".")
		manager := strings.TrimPrefix(cause.Message, "conflict with ")
		fmt.Fprintf(&conflicts, "  %s: owned by %s\n", field, manager)
	}
	const advice = "Remove them from the program to leave them to that manager, " +
		"or set refkube:forceConflicts to take them over"
	return fmt.Errorf("%s %w:\n%s%s", ref, ErrConflict, &conflicts, advice)
}
