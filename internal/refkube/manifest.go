package refkube

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// manifestHandler is the lifecycle of a Manifest: objects of any kind, given as YAML.
type manifestHandler struct{}

// inventory lists the objects that a Manifest or a HelmRelease has applied and not yet pruned.
// It is stored in the resource's outputs.
type inventory struct {
	Resources []cluster.Ref `json:"resources"`
}

// has reports whether the inventory lists an object, in whichever API version.
func (i inventory) has(ref cluster.Ref) bool { return slices.ContainsFunc(i.Resources, ref.Is) }

// inventoryIn reads the list of objects that a resource manages from its recorded outputs.
func inventoryIn(state resource.PropertyMap) (inventory, error) {
	var owned inventory
	err := decode(state, &owned)
	return owned, err
}

// parseManifest returns the objects in the yaml property of a Manifest's inputs.
// From then on, the data of any Secret among them is blanked out in this call's messages.
func (c *call) parseManifest(inputs resource.PropertyMap) ([]*cluster.Object, error) {
	objects, err := cluster.Parse(stringAt(inputs, "yaml"))
	c.secrets.collectSecretData(objects)
	return objects, err
}

// wantedAndOwned returns the objects in a Manifest's YAML, and those that the state says it has applied.
func (c *call) wantedAndOwned() ([]*cluster.Object, inventory, error) {
	wanted, parseErr := c.parseManifest(c.inputs)
	owned, stateErr := inventoryIn(c.state)
	return wanted, owned, errors.Join(parseErr, stateErr)
}

// resolveNamespace gives one of a Manifest's objects the Manifest's namespace, if it names none and its kind
// is namespaced. It asks the cluster about the kind, and fails for a kind that the cluster does not serve.
func (c *call) resolveNamespace(ctx context.Context, object *cluster.Object) error {
	return c.cluster.ResolveNamespace(ctx, object, stringAt(c.inputs, "namespace"))
}

// check fills in a Manifest's namespace, and marks its YAML as secret if it holds a Secret. It fails YAML that
// does not parse, that has an object twice, or that uses an apiVersion which the cluster's release lacks.
func (manifestHandler) check(_ context.Context, c *call, inputs resource.PropertyMap, _ []byte) (failures, error) {
	setDefault(inputs, c.cluster.Namespace, "namespace")
	objects, err := c.parseManifest(inputs)
	if err != nil {
		return failureOf("yaml", err.Error()), nil
	}

	var seen inventory
	for _, ref := range cluster.RefsOf(objects) {
		if ref.IsSecret() {
			inputs["yaml"] = asSecret(inputs["yaml"])
		}

		withNamespace := ref
		if ref.Namespace == "" {
			withNamespace.Namespace = stringAt(inputs, "namespace")
		}
		if seen.has(withNamespace) {
			return failureOf("yaml", ref.String()+" is there twice"), nil
		}
		seen.Resources = append(seen.Resources, withNamespace)
	}
	return c.checkAPIVersions("yaml", seen.Resources...)
}

// read refreshes a Manifest. Its outputs list the objects that still exist. If one has changed or is gone,
// the yaml input is rewritten to what the cluster has, so that the next diff finds the drift.
func (manifestHandler) read(ctx context.Context, c *call) (*outcome, error) {
	if len(c.inputs) == 0 {
		return nil, errors.New("a Manifest cannot be imported; import its objects as typed resources")
	}
	objects, owned, err := c.wantedAndOwned()
	if err != nil {
		return nil, err
	}

	result := &outcome{id: c.id, inputs: unwrapSecrets(c.inputs)}
	existing := inventory{Resources: []cluster.Ref{}}
	var liveDocuments []string
	hasDrifted := false
	for _, ref := range owned.Resources {
		live, err := c.cluster.Get(ctx, ref)
		if err != nil {
			return nil, err
		}
		if live == nil {
			continue
		}
		existing.Resources = append(existing.Resources, ref)
		result.notReady = errors.Join(result.notReady, cluster.CheckReady(live))

		written := findWritten(objects, ref, stringAt(c.inputs, "namespace"))
		if written == nil {
			continue
		}
		current := liveAsWritten(live, written)
		document, err := yaml.Marshal(current.Object)
		if err != nil {
			return nil, err
		}
		liveDocuments = append(liveDocuments, string(document))
		hasDrifted = hasDrifted || len(changesBetweenObjects(written, current)) > 0
	}

	if hasDrifted || len(liveDocuments) != len(objects) {
		result.inputs["yaml"] = resource.NewProperty(strings.Join(liveDocuments, "---\n"))
	}
	result.outputs, err = encode(existing)
	return result, err
}

// findWritten returns the object in a Manifest's YAML that was applied as ref, or nil if the YAML has none.
// It takes the kind's scope from ref, rather than asking a cluster that may no longer serve the apiVersion.
func findWritten(objects []*cluster.Object, ref cluster.Ref, fallbackNamespace string) *cluster.Object {
	isClusterScoped := ref.Namespace == ""
	for _, object := range objects {
		candidate := cluster.RefOf(object)
		if isClusterScoped {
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

// delete removes every object that the state lists for a Manifest, and waits until they are gone.
func (manifestHandler) delete(ctx context.Context, c *call) error {
	owned, err := inventoryIn(c.state)
	if err != nil {
		return err
	}
	return c.cluster.Delete(ctx, owned.Resources, c.progress)
}
