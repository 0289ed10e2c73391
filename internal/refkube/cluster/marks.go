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

// isMarkedByLabel reports whether objects of a kind carry the creator's mark, by which a later run recognizes what a
// killed create left, as a label rather than as an annotation. A label is preferred, since it can be searched for and
// starts no rollout. But it would do harm in two cases. A custom resource's operator may copy labels into a selector
// that can never change. And a Job or ReplicationController inherits its pods' labels only if it has none itself.
func isMarkedByLabel(kind Ref) bool {
	if !kind.IsBuiltIn() {
		return false
	}
	return kind.GroupKind() != "Job.batch" && kind.GroupKind() != "ReplicationController"
}

// creatingMarkField returns "labels" or "annotations": the field of an object's metadata that holds the creator's mark
// while refkube is creating the object. It depends on the kind, because an extra label changes how some kinds behave,
// such as Jobs and custom resources.
func creatingMarkField(object *Object) string {
	if isMarkedByLabel(RefOf(object)) {
		return "labels"
	}
	return "annotations"
}

// CreatorOf returns the ID of the Pulumi resource that began to create an object and has not finished, or "" if there
// is none. refkube keeps that ID under the key refkube/creating until the create is done, so that a run can recognize
// an object that a killed run left. The key is a label or an annotation, depending on the object's kind.
func CreatorOf(object *Object) string {
	creator, _, _ := unstructured.NestedString(object.Object, "metadata", creatingMarkField(object), CreatingMark)
	return creator
}

// isMarkedForAdoption reports whether a user has annotated an existing object to let refkube take it over.
func isMarkedForAdoption(object *Object) bool { return object.GetAnnotations()[adoptMark] == "true" }

// IsMarked reports whether an object still has one of refkube's temporary marks: refkube/creating, which a create sets
// in case it is killed, or refkube/adopt, by which a user hands an existing object over. Both have to be removed once
// Pulumi manages the object.
func IsMarked(object *Object) bool { return CreatorOf(object) != "" || isMarkedForAdoption(object) }

// withCreatingMark returns a copy of an object with the label or annotation refkube/creating set to creator, the ID of
// the Pulumi resource. If the run is killed after the object is written, the next run recognizes it by that mark.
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

// withoutMarks returns a copy of an object without refkube's temporary marks: refkube/creating, which a create sets in
// case it is killed, and refkube/adopt, by which a user hands an object over. They are no part of what the user's
// program declares, so they must not show in its outputs or diffs.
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

// ListUnfinished returns the objects of a kind that a killed run left behind: those that still have the mark of
// creator, the ID of the Pulumi resource that began to create them. It finds an object whose generated name was never
// recorded.
func (c *Cluster) ListUnfinished(ctx context.Context, kind Ref, creator string) ([]*Object, error) {
	// The server can filter by a label. Where the mark is an annotation, all objects are listed and filtered here.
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

// Unmark finishes a create. It removes from the object in the cluster the marks that let a run take it over:
// refkube/creating and refkube/adopt. It does so even if the context was cancelled, because Pulumi still records the
// object then. It returns the object without the marks or, with an error, the object that it was given.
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
