package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ExistsError says that an object cannot be created, because its name is taken by an object
// that the same creator did not leave there.
type ExistsError struct {
	Ref Ref
	// MayBeOurs reports whether refkube may have made the existing object, for whichever resource.
	MayBeOurs bool
}

func (e *ExistsError) Error() string { return e.Ref.String() + " already exists" }

// CheckName checks whether an object may be created under ref's name. It changes nothing. creator is the ID of the
// Pulumi resource that wants to create it, with which that resource marks its objects until their create is done.
//
// If the name is free, CheckName returns nil. If the existing object has that creator's mark, because a run was killed,
// or if the user has annotated it with refkube/adopt, it may be taken over, and is returned. Any other object is an
// ExistsError, because an object that was taken over by accident would later be deleted with the resource.
func (c *Cluster) CheckName(ctx context.Context, ref Ref, creator string) (*Object, error) {
	existing, err := c.getWithBookkeeping(ctx, ref)
	if err != nil || existing == nil {
		return nil, err
	}
	if CreatorOf(existing) == creator || isMarkedForAdoption(existing) {
		return stripBookkeeping(existing), nil
	}
	return nil, &ExistsError{Ref: ref, MayBeOurs: mayBeMadeByRefkube(existing)}
}

// mayBeMadeByRefkube reports whether refkube may have created an object, judging by the managers in its managedFields.
// When a name is taken, that decides which advice the user gets, and whether a preview fails or only warns.
func mayBeMadeByRefkube(object *Object) bool {
	entries := object.GetManagedFields()
	if len(entries) == 0 {
		// An object without fields, such as an empty ConfigMap, has no managers.
		return true
	}
	return slices.ContainsFunc(entries, func(entry metav1.ManagedFieldsEntry) bool {
		// Helm's storage names no manager when it writes a revision, so the server records the program's name.
		return entry.Manager == FieldManager || strings.HasPrefix(entry.Manager, "pulumi-resource-"+FieldManager)
	})
}

// Create applies a new object, and returns it as the cluster has it. The object is marked with creator, the ID of the
// Pulumi resource, until Unmark is called, so that a later run can recognize it if this one is killed.
//
// If the name is taken, Create fails with an ExistsError, with two exceptions. An object that the user has annotated
// with refkube/adopt is taken over. So is one that has this creator's mark from a killed run, and then resumed is true.
func (c *Cluster) Create(
	ctx context.Context, object *Object, creator string, progress Progress,
) (live *Object, resumed bool, err error) {
	ref := RefOf(object)
	existing, err := c.CheckName(ctx, ref, creator)
	if err != nil {
		return nil, false, err
	}
	marked, err := withCreatingMark(object, creator)
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", ref, err)
	}

	if existing != nil && isMarkedForAdoption(existing) {
		// An adopted object gets no creator's mark, so that a later run never deletes it as a leftover.
		live, err = c.Apply(ctx, object)
		return live, false, err
	}

	resumed = existing != nil
	if resumed && c.mustRecreateLeftover(ctx, existing, marked) {
		if err := c.Delete(ctx, []Ref{ref}, progress); err != nil {
			return nil, false, err
		}
	}
	live, err = c.Apply(ctx, marked)
	return live, resumed, err
}

// mustRecreateLeftover reports whether the object that an interrupted create left has to go before wanted can be
// applied. That is so if a user has begun to delete it, or if the program has since changed an immutable field:
// the server refuses wanted as an update, but would accept it as a new object.
// A Namespace or CRD is not recreated for a changed field, since all that it holds would be deleted with it.
func (c *Cluster) mustRecreateLeftover(ctx context.Context, leftover, wanted *Object) bool {
	_, updateErr := c.DryForceApply(ctx, wanted)
	if leftover.GetDeletionTimestamp() != nil {
		return true
	}
	if !apierrors.IsInvalid(updateErr) || RefOf(wanted).IsNamespaceOrCRD() {
		return false
	}
	return c.DryCreate(ctx, wanted) == nil
}
