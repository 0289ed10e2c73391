package refkube

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// discoveryLag is how long a kind may take to show in discovery after its CRD is established, or a new field to be accepted.
const discoveryLag = 5 * time.Second

// apply writes every object, waits for them all, and only then prunes.
// After a failure the inventory holds both the old objects and the new, so none is orphaned.
func (m manifest) apply(ctx context.Context, c *call) (*outcome, error) {
	objects, err := c.parse(c.inputs)
	owned, ownedErr := inventoryIn(c.state)
	if err := errors.Join(err, ownedErr); err != nil {
		return nil, err
	}
	written, err := m.writeAll(ctx, c, objects, owned)
	if err != nil && len(written) == 0 {
		return nil, err
	}
	now := inventory{refsOf(written)}
	for _, live := range written {
		if err == nil {
			_, err = c.cluster.Await(ctx, live, c.progress)
		}
	}
	left := slices.DeleteFunc(owned.Resources, now.has)
	if err == nil {
		err = c.cluster.Delete(ctx, left, c.progress)
	}
	if err = errors.Join(err, c.unmark(ctx, written...)); err != nil {
		now.Resources = append(now.Resources, left...)
	}
	outputs, encodeErr := encode(now)
	return &outcome{id: cmp.Or(c.id, c.urn.Name()), outputs: outputs}, errors.Join(err, encodeErr)
}

// writeAll gives the objects that it wrote, with an error too.
func (m manifest) writeAll(ctx context.Context, c *call, objects []*cluster.Object, owned inventory) (written []*cluster.Object, err error) {
	for _, object := range objects {
		var live *cluster.Object
		_ = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, discoveryLag, true, func(context.Context) (bool, error) {
			live, err = m.write(ctx, c, object, owned)
			return !errors.Is(err, cluster.ErrNotServed) && !mayPrecedeItsCRD(err, written), nil
		})
		if err != nil {
			return written, err
		}
		written = append(written, live)
		if cluster.RefOf(live).IsFoundation() {
			if written[len(written)-1], err = c.cluster.Await(ctx, live, c.progress); err != nil {
				return written, err
			}
		}
	}
	return written, nil
}

// mayPrecedeItsCRD reports whether the server refused a field that a CRD which was just written may declare.
// It goes on with a CRD's old schema for a moment, and nothing in the CRD's status tells when that is over.
func mayPrecedeItsCRD(err error, written []*cluster.Object) bool {
	return err != nil && strings.Contains(err.Error(), "field not declared in schema") &&
		slices.ContainsFunc(written, func(object *cluster.Object) bool { return object.GetKind() == "CustomResourceDefinition" })
}

func (m manifest) write(ctx context.Context, c *call, object *cluster.Object, owned inventory) (*cluster.Object, error) {
	if err := c.place(ctx, object); err != nil {
		return nil, err
	}
	ref := cluster.RefOf(object)
	if !owned.has(ref) {
		live, err := c.create(ctx, object)
		return live, explainTaken(err, adoptOrDelete)
	}
	live, err := c.cluster.Apply(ctx, object)
	if !m.mustRecreate(ctx, c, err, object) {
		return live, err
	}
	if err := c.cluster.Delete(ctx, []cluster.Ref{ref}, c.progress); err != nil {
		return nil, err
	}
	return c.cluster.Apply(ctx, object)
}
