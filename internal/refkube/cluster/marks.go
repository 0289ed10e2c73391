package cluster

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

const (
	// CreatingMark is the label or annotation that names an object's creator from the first write until Unmark.
	// If the process dies in between, the mark is the proof that lets the same creator go on with the object.
	CreatingMark = "refkube/creating"
	// adoptMark is the annotation by which a user hands an existing object to whoever is to create it.
	adoptMark = "refkube/adopt"
)

// unmarkPatch is the JSON merge patch that removes both marks.
const unmarkPatch = `{"metadata":{` +
	`"annotations":{"` + adoptMark + `":null,"` + CreatingMark + `":null},` +
	`"labels":{"` + CreatingMark + `":null}}}`

// AdoptCommand returns the kubectl command by which a user lets the next Create take over an existing object.
func AdoptCommand(ref Ref) string { return Kubectl("annotate", ref) + " " + adoptMark + "=true" }

// isMarkedByLabel reports whether objects of a kind carry the CreatingMark as a label, not as an annotation.
// A label is preferred, since it can be searched for and starts no rollout. There are two exceptions.
// A custom resource's operator may copy labels into a selector that can never change.
// Jobs and ReplicationControllers take their pods' labels only if they have none of their own.
func isMarkedByLabel(kind Ref) bool {
	if !kind.IsBuiltIn() {
		return false
	}
	return kind.GroupKind() != "Job.batch" && kind.GroupKind() != "ReplicationController"
}

// creatingMarkField names the field of an object's metadata that holds its CreatingMark.
func creatingMarkField(object *Object) string {
	if isMarkedByLabel(RefOf(object)) {
		return "labels"
	}
	return "annotations"
}

// CreatorOf returns the creator that an object's CreatingMark names, or "" if no create of it is under way.
func CreatorOf(object *Object) string {
	creator, _, _ := unstructured.NestedString(object.Object, "metadata", creatingMarkField(object), CreatingMark)
	return creator
}

// isMarkedForAdoption reports whether a user has annotated an existing object to let refkube take it over.
func isMarkedForAdoption(object *Object) bool { return object.GetAnnotations()[adoptMark] == "true" }

// IsMarked reports whether an object has the mark of an unfinished create or of an adoption, which Unmark removes.
func IsMarked(object *Object) bool { return CreatorOf(object) != "" || isMarkedForAdoption(object) }

// withCreatingMark returns a copy of an object with the label or annotation that names who is creating it.
func withCreatingMark(object *Object, creator string) (*Object, error) {
	marked := object.DeepCopy()
	field := creatingMarkField(object)

	// YAML gives null for "labels:" with nothing below it, and no key can be set in null.
	entries, _, _ := unstructured.NestedFieldNoCopy(marked.Object, "metadata", field)
	if entries == nil {
		unstructured.RemoveNestedField(marked.Object, "metadata", field)
	}

	if err := unstructured.SetNestedField(marked.Object, creator, "metadata", field, CreatingMark); err != nil {
		return nil, err
	}
	return marked, nil
}

// withoutMarks returns a copy of an object without the marks of an unfinished create and of an adoption.
func withoutMarks(object *Object) *Object {
	unmarked := object.DeepCopy()
	removeMetadataEntry(unmarked, creatingMarkField(unmarked), CreatingMark)
	removeMetadataEntry(unmarked, "annotations", adoptMark)
	return unmarked
}

// removeMetadataEntry removes one key from an object's "labels" or "annotations".
// If that was the only key, it removes the whole field, as the server would.
func removeMetadataEntry(object *Object, field, key string) {
	entries, _, _ := unstructured.NestedStringMap(object.Object, "metadata", field)
	if _, present := entries[key]; present && len(entries) == 1 {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
		return
	}
	unstructured.RemoveNestedField(object.Object, "metadata", field, key)
}

// ListUnfinished lists the objects of a kind that creator began to create, and that still have its mark.
func (c *Cluster) ListUnfinished(ctx context.Context, kind Ref, creator string) ([]*Object, error) {
	selector := ""
	if isMarkedByLabel(kind) {
		selector = CreatingMark + "=" + creator
	}
	objects, err := c.List(ctx, kind, selector)
	if err != nil {
		return nil, err
	}
	return lists.Filter(objects, func(object *Object) bool { return CreatorOf(object) == creator }), nil
}

// Unmark ends a create by removing the object's marks in the cluster, even if the context was cancelled.
// It returns the object without the marks. With an error, it returns the object that it was given.
func (c *Cluster) Unmark(ctx context.Context, live *Object) (*Object, error) {
	if !IsMarked(live) {
		return live, nil
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	client, err := c.client(ctx, RefOf(live))
	if err != nil {
		return live, err
	}

	options := metav1.PatchOptions{FieldManager: FieldManager}
	unmarked, err := client.Patch(ctx, live.GetName(), types.MergePatchType, []byte(unmarkPatch), options)
	if IsAbsent(err) {
		// A Job may be removed as soon as it has finished.
		return withoutMarks(live), nil
	}
	if err != nil {
		return live, fmt.Errorf("removing %s from %s: %w", CreatingMark, RefOf(live), err)
	}
	return stripBookkeeping(unmarked), nil
}
