package refkube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// manifest is the lifecycle of a Manifest: objects of any kind, given as YAML.
type manifest struct{}

// inventory lists the objects that a Manifest has applied and not yet pruned.
type inventory struct {
	Resources []cluster.Ref `json:"resources"`
}

func (i inventory) has(ref cluster.Ref) bool { return slices.ContainsFunc(i.Resources, ref.Is) }

func inventoryIn(state resource.PropertyMap) (owned inventory, err error) {
	err = decode(state, &owned)
	return owned, err
}

func refsOf(objects []*cluster.Object) []cluster.Ref {
	refs := make([]cluster.Ref, len(objects))
	for i, object := range objects {
		refs[i] = cluster.RefOf(object)
	}
	return refs
}

// parse reads the objects in a Manifest's inputs.
func (c *call) parse(inputs resource.PropertyMap) ([]*cluster.Object, error) {
	objects, err := cluster.Parse(textAt(inputs, "yaml"))
	c.secrets.addDataOf(objects)
	return objects, err
}

// place settles an object's namespace, which depends on the scope of its kind.
func (c *call) place(ctx context.Context, object *cluster.Object) error {
	return c.cluster.Place(ctx, object, textAt(c.inputs, "namespace"))
}

func (manifest) check(_ context.Context, c *call, inputs resource.PropertyMap, _ []byte) (failures, error) {
	fill(inputs, c.cluster.Namespace, "namespace")
	objects, err := c.parse(inputs)
	if err != nil {
		return failures{{Property: "yaml", Reason: err.Error()}}, nil //nolint:nilerr // It is reported as a failure of the property.
	}
	var seen inventory
	for _, ref := range refsOf(objects) {
		if ref.IsSecret() {
			inputs["yaml"] = secret(inputs["yaml"])
		}
		named := ref.String()
		if ref.Namespace == "" {
			ref.Namespace = textAt(inputs, "namespace")
		}
		if seen.has(ref) {
			return failures{{Property: "yaml", Reason: named + " is there twice"}}, nil
		}
		seen.Resources = append(seen.Resources, ref)
	}
	return c.checkVersions("yaml", seen.Resources...)
}

func (m manifest) diff(ctx context.Context, c *call) (changes, error) {
	edits := changesBetween(c.oldInputs, c.inputs, true)
	owned, err := inventoryIn(c.state)
	c.noteHeld(owned.Resources...)
	if err != nil || c.inputs.ContainsUnknowns() {
		return edits, err
	}
	objects, err := c.parse(c.inputs)
	if err != nil {
		return nil, err
	}
	if len(objects) != len(owned.Resources) {
		if len(edits) == 0 {
			// A failed run left something unpruned.
			edits["resources"] = plugin.PropertyDiff{Kind: plugin.DiffUpdate}
		}
		return edits, nil
	}
	if len(edits) > 0 && !slices.ContainsFunc(objects, func(object *cluster.Object) bool { return !m.isCurrent(ctx, c, object, owned) }) {
		clear(edits)
	}
	return edits, nil
}

// isCurrent reports whether a dry run shows that applying an object changes nothing.
func (manifest) isCurrent(ctx context.Context, c *call, object *cluster.Object, owned inventory) bool {
	if c.place(ctx, object) != nil || !slices.Contains(owned.Resources, cluster.RefOf(object)) {
		return false
	}
	live, err := c.cluster.Get(ctx, cluster.RefOf(object))
	if err != nil || live == nil {
		return false
	}
	result, err := c.cluster.DryApply(ctx, object, true)
	return err == nil && len(changesBetweenObjects(live, result)) == 0
}

func (m manifest) preview(ctx context.Context, c *call) (resource.PropertyMap, error) {
	unsure := resource.PropertyMap{"resources": unknown}
	if c.inputs.ContainsUnknowns() {
		return unsure, nil
	}
	objects, err := c.parse(c.inputs)
	owned, ownedErr := inventoryIn(c.state)
	if err := errors.Join(err, ownedErr); err != nil {
		return nil, err
	}
	placed := true
	var taken error
	for _, object := range objects {
		err := c.place(ctx, object)
		if err == nil && !owned.has(cluster.RefOf(object)) {
			_, claimErr := c.cluster.Claim(ctx, cluster.RefOf(object), c.creator())
			taken = errors.Join(taken, c.foreseeCreate(ctx, cluster.RefOf(object), claimErr, adoptOrDelete))
		}
		// A custom resource is not tried, since this very update may change its CRD.
		if placed = placed && err == nil; err == nil && k8sversions.Embedded().HasGroup(object.GroupVersionKind().Group) {
			err = m.rehearse(ctx, c, object, owned)
		}
		if refusal(err) != nil {
			return nil, err
		}
	}
	if !placed || taken != nil {
		return unsure, taken
	}
	return encode(inventory{refsOf(objects)})
}

func adoptOrDelete(ref cluster.Ref) string {
	return fmt.Sprintf("To hand it to this Manifest, run `%s`. %s", cluster.AdoptCommand(ref), deleteAdvice(ref))
}

func (m manifest) rehearse(ctx context.Context, c *call, object *cluster.Object, owned inventory) error {
	if !owned.has(cluster.RefOf(object)) {
		return c.cluster.DryCreate(ctx, object)
	}
	_, err := c.cluster.DryApply(ctx, object, false)
	if m.mustRecreate(ctx, c, err, object) {
		c.warn(fmt.Sprintf("%s will be deleted and created again, because an immutable field changes", cluster.RefOf(object)))
		return nil
	}
	return err
}

func (manifest) mustRecreate(ctx context.Context, c *call, refused error, object *cluster.Object) bool {
	if refused == nil {
		return false
	}
	live, _ := c.cluster.Get(ctx, cluster.RefOf(object))
	if live == nil {
		return false
	}
	edits := changesBetweenObjects(drifted(live, object), object)
	previous, _ := c.parse(c.oldInputs)
	for _, before := range previous {
		// A field that was taken out is an edit too.
		if c.place(ctx, before) == nil && cluster.RefOf(before).Is(cluster.RefOf(object)) {
			maps.Copy(edits, changesBetweenObjects(before, object))
		}
	}
	return c.needsReplacing(ctx, refused, edits, live, object)
}

// read rewrites the YAML to what the cluster has, if that differs. The next diff then finds the drift.
func (manifest) read(ctx context.Context, c *call) (*outcome, error) {
	if len(c.inputs) == 0 {
		return nil, errors.New("a Manifest cannot be imported; import its objects as typed resources")
	}
	objects, err := c.parse(c.inputs)
	owned, ownedErr := inventoryIn(c.state)
	if err := errors.Join(err, ownedErr); err != nil {
		return nil, err
	}
	read := &outcome{id: c.id, inputs: reveal(c.inputs)}
	present := inventory{Resources: []cluster.Ref{}}
	var documents []string
	differs := false
	for _, ref := range owned.Resources {
		live, err := c.cluster.Get(ctx, ref)
		if err != nil {
			return nil, err
		}
		if live == nil {
			continue
		}
		present.Resources, read.unready = append(present.Resources, ref), errors.Join(read.unready, cluster.Unready(live))
		if written := writtenAs(objects, ref, textAt(c.inputs, "namespace")); written != nil {
			now := drifted(live, written)
			document, err := yaml.Marshal(now.Object)
			if err != nil {
				return nil, err
			}
			documents, differs = append(documents, string(document)), differs || len(changesBetweenObjects(written, now)) > 0
		}
	}
	if differs || len(documents) != len(objects) {
		read.inputs["yaml"] = resource.NewProperty(strings.Join(documents, "---\n"))
	}
	read.outputs, err = encode(present)
	return read, err
}

// writtenAs finds the object that was applied as ref, without asking a cluster that may no longer serve its version.
func writtenAs(objects []*cluster.Object, ref cluster.Ref, fallbackNamespace string) *cluster.Object {
	for _, object := range objects {
		candidate := cluster.RefOf(object)
		if ref.Namespace == "" {
			candidate.Namespace = ""
		} else if candidate.Namespace == "" {
			candidate.Namespace = fallbackNamespace
		}
		if candidate.Is(ref) {
			return object
		}
	}
	return nil
}

func (manifest) delete(ctx context.Context, c *call) error {
	owned, err := inventoryIn(c.state)
	if err != nil {
		return err
	}
	return c.cluster.Delete(ctx, owned.Resources, c.progress)
}
