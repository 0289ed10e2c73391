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

// inventoryIn returns the Kubernetes objects that a Manifest or a HelmRelease manages, according to the "resources"
// output in its Pulumi state. The list tells which objects are the resource's to update or delete.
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

// wantedAndOwned returns the objects that a Manifest's YAML asks for, and the list of those that earlier updates have
// applied, from Pulumi's state. Comparing the two tells which objects to create, to update and to delete.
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

// check is a Manifest's part of Pulumi's Check call. It fills in the default namespace, and marks the YAML as secret if
// it holds a Kubernetes Secret. It returns a failure if the YAML does not parse, has the same object twice, or uses an
// apiVersion that the cluster's Kubernetes version does not serve.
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

// read looks up a Manifest's objects in the cluster, for `pulumi refresh`. The outputs list those that still exist. If
// someone has changed or deleted one, the recorded "yaml" input is replaced by what the cluster has. The user's YAML
// then differs from the recorded one, so the next update restores the object.
func (manifestHandler) read(ctx context.Context, c *call) (*outcome, error) {
	isImport := len(c.inputs) == 0
	if isImport {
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

// findWritten returns the object in a Manifest's YAML that was applied as ref, or nil if the YAML has none. A refresh
// uses it to compare the cluster's copy with what the user wrote. An object without a namespace counts as being in
// fallbackNamespace, unless its kind is cluster-scoped. An empty namespace in ref shows that, which spares asking a
// cluster that may no longer serve the apiVersion.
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
