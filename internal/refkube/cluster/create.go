package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

const (
	// CreatingMark names an object's creator from the first write until Unmark. If the process
	// dies in between, it is the proof that lets the same creator go on.
	CreatingMark = "refkube/creating"
	// adoptMark is the annotation by which a user hands an object to whoever is to create it.
	adoptMark = "refkube/adopt"
)

// ExistsError says that a name is taken by something that its would-be creator did not leave there.
type ExistsError struct {
	Ref Ref
	// MayBeOurs reports whether this program may have made it, for whichever resource.
	MayBeOurs bool
}

func (e *ExistsError) Error() string { return e.Ref.String() + " already exists" }

// AdoptCommand hands an object to the next Create.
func AdoptCommand(ref Ref) string { return Kubectl("annotate", ref) + " " + adoptMark + "=true" }

// Kubectl is a command on an object, for a message.
func Kubectl(verb string, ref Ref) string {
	command := fmt.Sprintf("kubectl %s %s %s", verb, strings.ToLower(ref.GroupKind()), ref.Name)
	if ref.Namespace != "" {
		command += " --namespace " + ref.Namespace
	}
	return command
}

// isMarkedByLabel is the rule, since a label can be searched for and starts no rollout. The exceptions get an annotation:
// an operator may copy labels into a selector that can never change, and two kinds take their pods' labels only if they have none.
func isMarkedByLabel(kind Ref) bool {
	return k8sversions.Embedded().HasGroup(kind.GroupVersionKind().Group) && kind.GroupKind() != "Job.batch" && kind.GroupKind() != "ReplicationController"
}

func markPath(object *Object) []string {
	if isMarkedByLabel(RefOf(object)) {
		return []string{"metadata", "labels", CreatingMark}
	}
	return []string{"metadata", "annotations", CreatingMark}
}

// CreatorOf gives the creator that an object's mark names, if it has one.
func CreatorOf(object *Object) string {
	creator, _, _ := unstructured.NestedString(object.Object, markPath(object)...)
	return creator
}

func isHandedOver(object *Object) bool { return object.GetAnnotations()[adoptMark] == "true" }

// IsMarked reports whether Unmark has anything to do.
func IsMarked(object *Object) bool { return CreatorOf(object) != "" || isHandedOver(object) }

// Claim gives the object that a creator may go on with, or nil if the name is free.
// Any other object is an ExistsError: adopting one in passing would later delete it.
func (c *Cluster) Claim(ctx context.Context, ref Ref, creator string) (*Object, error) {
	existing, err := c.getWhole(ctx, ref)
	if err != nil || existing == nil {
		return nil, err
	}
	if CreatorOf(existing) == creator || isHandedOver(existing) {
		return tidy(existing), nil
	}
	managers := existing.GetManagedFields()
	// An object without fields has no managers. Helm's storage names none, so the server goes by the program's name.
	return nil, &ExistsError{Ref: ref, MayBeOurs: len(managers) == 0 || slices.ContainsFunc(managers, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == FieldManager || strings.HasPrefix(entry.Manager, "pulumi-resource-"+FieldManager)
	})}
}

// Create applies an object with its creator's mark, if it can Claim it. It reports whether it found the creator's own.
func (c *Cluster) Create(ctx context.Context, object *Object, creator string, progress Progress) (live *Object, resumed bool, err error) {
	existing, err := c.Claim(ctx, RefOf(object), creator)
	if err != nil {
		return nil, false, err
	}
	marked, path := object.DeepCopy(), markPath(object)
	// YAML gives null for a key with nothing below it.
	if marks, _, _ := unstructured.NestedFieldNoCopy(marked.Object, path[:2]...); marks == nil {
		unstructured.RemoveNestedField(marked.Object, path[:2]...)
	}
	if err := unstructured.SetNestedField(marked.Object, creator, path...); err != nil {
		return nil, false, fmt.Errorf("%s: %w", RefOf(object), err)
	}
	if existing != nil && isHandedOver(existing) {
		// It gets no creator, so that it is never deleted to make room.
		live, err = c.Apply(ctx, object)
		return live, false, err
	}
	if existing != nil {
		// The program may have changed an immutable field since, or a user may have deleted the object.
		_, refused := c.DryApply(ctx, marked, true)
		if existing.GetDeletionTimestamp() != nil || apierrors.IsInvalid(refused) && !RefOf(object).IsFoundation() && c.DryCreate(ctx, marked) == nil {
			if err := c.Delete(ctx, []Ref{RefOf(object)}, progress); err != nil {
				return nil, false, err
			}
		}
	}
	live, err = c.Apply(ctx, marked)
	return live, existing != nil, err
}

// Unfinished lists the objects of a kind that still have a creator's mark.
func (c *Cluster) Unfinished(ctx context.Context, kind Ref, creator string) ([]*Object, error) {
	selector := ""
	if isMarkedByLabel(kind) {
		selector = CreatingMark + "=" + creator
	}
	objects, err := c.List(ctx, kind, selector)
	return slices.DeleteFunc(objects, func(object *Object) bool { return CreatorOf(object) != creator }), err
}

// Unmark ends a create, even after cancellation. It gives the object as it is now, or with an error as it was.
func (c *Cluster) Unmark(ctx context.Context, live *Object) (*Object, error) {
	if !IsMarked(live) {
		return live, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	client, clientErr := c.client(ctx, RefOf(live))
	patch, err := json.Marshal(map[string]map[string]map[string]*string{"metadata": {
		"labels": {CreatingMark: nil}, "annotations": {CreatingMark: nil, adoptMark: nil},
	}})
	if err := errors.Join(clientErr, err); err != nil {
		return live, err
	}
	unmarked, err := client.Patch(ctx, live.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: FieldManager})
	switch {
	case IsAbsent(err):
		// A Job may go as soon as it has finished.
		return withoutMarks(live), nil
	case err != nil:
		return live, fmt.Errorf("removing %s from %s: %w", CreatingMark, RefOf(live), err)
	}
	return tidy(unmarked), nil
}

func withoutMarks(object *Object) *Object {
	object = object.DeepCopy()
	for _, path := range [][]string{markPath(object), {"metadata", "annotations", adoptMark}} {
		marks, _, _ := unstructured.NestedStringMap(object.Object, path[:2]...)
		if _, marked := marks[path[2]]; marked && len(marks) == 1 {
			path = path[:2]
		}
		unstructured.RemoveNestedField(object.Object, path...)
	}
	return object
}
