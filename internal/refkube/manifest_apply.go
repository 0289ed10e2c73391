package refkube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// crdLag is how long the server may take, after a CRD is established, to list its kind or to accept a new field.
const crdLag = 5 * time.Second

// apply is Pulumi's create or update of a Manifest. It writes all of the YAML's objects, waits until they are ready,
// and only then deletes those that the user has removed from the YAML. It also takes the creator's mark off new
// objects. After a failure the outputs list both the old objects and the new, so that Pulumi's state loses track of
// none.
func (h manifestHandler) apply(ctx context.Context, c *call) (*outcome, error) {
	objects, owned, err := c.wantedAndOwned()
	if err != nil {
		return nil, err
	}

	written, err := h.writeAll(ctx, c, objects, owned)
	if err != nil && len(written) == 0 {
		return nil, err
	}
	current := inventory{Resources: cluster.RefsOf(written)}
	notWritten := lists.Reject(owned.Resources, current.has)
	if err == nil {
		err = h.awaitAndPrune(ctx, c, written, notWritten)
	}

	err = errors.Join(err, c.unmark(ctx, written...))
	if err != nil {
		current.Resources = append(current.Resources, notWritten...)
	}
	outputs, encodeErr := encode(current)
	return &outcome{id: cmp.Or(c.id, c.urn.Name()), outputs: outputs}, errors.Join(err, encodeErr)
}

// awaitAndPrune waits until a Manifest's written objects are ready, and then deletes the obsolete ones.
// If any object does not become ready, nothing is deleted.
func (manifestHandler) awaitAndPrune(
	ctx context.Context, c *call, written []*cluster.Object, obsolete []cluster.Ref,
) error {
	for _, live := range written {
		if _, err := c.cluster.Await(ctx, live, c.progress); err != nil {
			return err
		}
	}
	return c.cluster.Delete(ctx, obsolete, c.progress)
}

// writeAll creates or updates a Manifest's objects in order, and stops at the first error. owned lists those that the
// Manifest manages already. After a Namespace or CRD it waits until that is ready, since later objects may need it.
// It returns the objects that it wrote, even with an error, so that Pulumi's state can record them.
func (h manifestHandler) writeAll(
	ctx context.Context, c *call, objects []*cluster.Object, owned inventory,
) ([]*cluster.Object, error) {
	var written []*cluster.Object
	for _, object := range objects {
		live, err := h.writeWithRetries(ctx, c, object, owned, written)
		if err != nil {
			return written, err
		}

		if cluster.RefOf(live).IsNamespaceOrCRD() {
			live, err = c.cluster.Await(ctx, live, c.progress)
		}
		written = append(written, live)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// writeWithRetries writes one of a Manifest's objects. It tries again for a few seconds if the server does not know
// the object's kind or one of its fields, because the server takes a moment to catch up with a new CRD.
func (h manifestHandler) writeWithRetries(
	ctx context.Context, c *call, object *cluster.Object, owned inventory, writtenBefore []*cluster.Object,
) (live *cluster.Object, err error) {
	attempt := func(context.Context) (done bool, _ error) {
		live, err = h.write(ctx, c, object, owned)
		shouldRetry := errors.Is(err, cluster.ErrNotServed) || mayComeFromOldCRDSchema(err, writtenBefore)
		return !shouldRetry, nil
	}
	// When time runs out, the last attempt's error says more than the poll's own.
	_ = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, crdLag, true, attempt)
	return live, err
}

// mayComeFromOldCRDSchema reports whether a failed write is worth retrying: the server refused a field as undeclared,
// and a CRD is among the objects that were just written. The server keeps validating with a CRD's old schema for a
// moment after an update, and nothing in the CRD's status tells when that is over.
func mayComeFromOldCRDSchema(err error, written []*cluster.Object) bool {
	if err == nil || !strings.Contains(err.Error(), "field not declared in schema") {
		return false
	}
	return slices.ContainsFunc(written, func(object *cluster.Object) bool {
		return object.GetKind() == "CustomResourceDefinition"
	})
}

// write creates one of a Manifest's objects, or updates it if the Manifest owns it already.
// If an immutable field has changed, it deletes the object and applies it anew.
func (h manifestHandler) write(
	ctx context.Context, c *call, object *cluster.Object, owned inventory,
) (*cluster.Object, error) {
	if err := c.resolveNamespace(ctx, object); err != nil {
		return nil, err
	}
	ref := cluster.RefOf(object)
	if !owned.has(ref) {
		live, err := c.create(ctx, object)
		return live, explainTakenName(err, adoptOrDeleteAdvice)
	}

	live, err := c.cluster.Apply(ctx, object)
	if !h.mustRecreate(ctx, c, err, object) {
		return live, err
	}
	if err := c.cluster.Delete(ctx, []cluster.Ref{ref}, c.progress); err != nil {
		return nil, err
	}
	return c.cluster.Apply(ctx, object)
}

// adoptOrDeleteAdvice tells the user what to do when the name of one of a Manifest's objects is taken.
func adoptOrDeleteAdvice(ref cluster.Ref) string {
	return fmt.Sprintf("To hand it to this Manifest, run `%s`. %s", cluster.AdoptCommand(ref), deleteAdvice(ref))
}

// mustRecreate reports whether an update of one of a Manifest's objects failed with updateErr only because
// it changes an immutable field, so that deleting the object and creating it again will succeed.
func (manifestHandler) mustRecreate(ctx context.Context, c *call, updateErr error, object *cluster.Object) bool {
	if updateErr == nil {
		return false
	}
	ref := cluster.RefOf(object)
	live, _ := c.cluster.Get(ctx, ref)
	if live == nil {
		return false
	}
	edits := changesBetweenObjects(liveAsWritten(live, object), object)

	// A field that was taken out of the YAML is an edit too, and only the old YAML shows it.
	oldObjects, _ := c.parseManifest(c.oldInputs)
	for _, old := range oldObjects {
		err := c.resolveNamespace(ctx, old)
		if err == nil && cluster.RefOf(old).Is(ref) {
			maps.Copy(edits, changesBetweenObjects(old, object))
		}
	}
	return c.needsReplacing(ctx, updateErr, edits, live, object)
}
