package refkube

import (
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// secretDataFields are the fields of a Kubernetes Secret that hold its data.
var secretDataFields = []resource.PropertyKey{"data", "stringData"}

// asSecret marks a value as a Pulumi secret, unless it is one already.
func asSecret(value resource.PropertyValue) resource.PropertyValue {
	if value.IsSecret() {
		return value
	}
	return resource.MakeSecret(value)
}

// markSecretData marks the data of a Kubernetes Secret as a Pulumi secret, so that the state encrypts it.
// It edits properties in place, and does nothing for any other kind.
func markSecretData(kind cluster.Ref, properties resource.PropertyMap) {
	if !kind.IsSecret() {
		return
	}
	for _, key := range secretDataFields {
		if !properties[key].IsNull() {
			properties[key] = asSecret(properties[key])
		}
	}
}

// unwrapSecrets returns a deep copy of properties in which each Pulumi secret is replaced by its plain value. Callers
// can then read, compare and edit the values without unwrapping each, and without changing the original.
func unwrapSecrets(properties resource.PropertyMap) resource.PropertyMap {
	plain := make(resource.PropertyMap, len(properties))
	for key, value := range properties {
		plain[key] = unwrapSecretsIn(value)
	}
	return plain
}

// unwrapSecretsIn returns a deep copy of a value in which each Pulumi secret is replaced by its plain value.
func unwrapSecretsIn(value resource.PropertyValue) resource.PropertyValue {
	switch {
	case value.IsSecret():
		return unwrapSecretsIn(value.SecretValue().Element)
	case value.IsObject():
		return resource.NewProperty(unwrapSecrets(value.ObjectValue()))
	case value.IsArray():
		items := make([]resource.PropertyValue, len(value.ArrayValue()))
		for i, item := range value.ArrayValue() {
			items[i] = unwrapSecretsIn(item)
		}
		return resource.NewProperty(items)
	}
	return value
}

// markSecretsLike returns a copy of properties in which a value is marked as a Pulumi secret if model has a secret at
// the same path. That is how a secret input stays secret when it comes back from the cluster as a plain output. A list
// that differs from the model's is marked as a whole, since its secret items may have moved.
func markSecretsLike(properties, model resource.PropertyMap) resource.PropertyMap {
	marked := properties.Copy()
	for key, value := range properties {
		modelValue := model[key]
		if value.IsSecret() || !modelValue.ContainsSecrets() {
			continue
		}

		switch {
		case value.IsObject() && modelValue.IsObject():
			marked[key] = resource.NewProperty(markSecretsLike(value.ObjectValue(), modelValue.ObjectValue()))
		case unwrapSecretsIn(value).DeepEquals(unwrapSecretsIn(modelValue)):
			marked[key] = modelValue
		default:
			marked[key] = asSecret(value)
		}
	}
	return marked
}
