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

// CheckName checks that creator may create an object under ref's name. It changes nothing.
//
// If the name is free, it returns nil. If an interrupted create by the same creator left an object, or a user
// has marked one for adoption, it returns that object. Any other object is an ExistsError,
// because an object that was adopted by accident would later be deleted with the resource.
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

// mayBeMadeByRefkube reports whether an object's field managers leave it possible that refkube created it.
func mayBeMadeByRefkube(object *Object) bool {
	entries := object.GetManagedFields()
	if len(entries) == 0 {
		// An object without fields, such as an empty ConfigMap, has no managers.
		return true
	}
	return slices.ContainsFunc(entries, func(entry metav1.ManagedFieldsEntry) bool {
		// Helm's storage names no manager when it writes a revision, so the server goes by the program's name.
		return entry.Manager == FieldManager || strings.HasPrefix(entry.Manager, "pulumi-resource-"+FieldManager)
	})
}

// Create applies a new object, marked with its creator until Unmark is called. It fails with an ExistsError
// if the name is taken (see CheckName). The result resumed is true if an interrupted create
// by the same creator had left the object behind.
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
		// An adopted object gets no creator's mark, so that it is never deleted to make room.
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
