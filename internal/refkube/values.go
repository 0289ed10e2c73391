package refkube

import (
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/json"
)

var (
	wireOptions = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, RejectAssets: true}
	// unknown is the value of a property that a preview cannot know yet.
	unknown = resource.MakeComputed(resource.NewProperty(""))
)

// unmarshal decodes the properties in one of the engine's requests, and keeps their secrets and unknown values.
func unmarshal(wire *structpb.Struct) (resource.PropertyMap, error) {
	return plugin.UnmarshalProperties(wire, wireOptions)
}

// marshal encodes properties for an answer to the engine, and keeps their secrets and unknown values.
func marshal(properties resource.PropertyMap) (*structpb.Struct, error) {
	return plugin.MarshalProperties(properties, wireOptions)
}

// decode fills a Go value, such as a struct with JSON tags, from Pulumi properties. Secrets are unwrapped, and whole
// numbers become integers, as in YAML. The properties that are read must not be unknown.
func decode[T any](properties resource.PropertyMap, into *T) error {
	known := unwrapSecrets(properties)
	delete(known, autonamedKey) // This is refkube's own note that the name was generated, and must not reach the cluster.
	encoded, err := json.Marshal(known.Mappable())
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

// encode converts a Go value, such as a struct with JSON tags, to Pulumi properties for a resource's outputs.
func encode[T any](value T) (resource.PropertyMap, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	err = json.Unmarshal(encoded, &fields)
	return resource.NewPropertyMapFromMap(fields), err
}

// valueAt returns the value at a path of keys, such as "metadata", "name", with its secrets unwrapped.
// The result is unknown if an object on the way is unknown, and null if there is nothing at the path.
func valueAt(properties resource.PropertyMap, keys ...string) resource.PropertyValue {
	value := resource.NewProperty(properties)
	for _, key := range keys {
		if value.IsComputed() {
			break
		}
		if !value.IsObject() {
			return resource.NewNullProperty()
		}
		value = unwrapSecretsIn(value.ObjectValue()[resource.PropertyKey(key)])
	}
	return value
}

// stringAt returns the string at a path of keys, even a secret one.
// It returns "" if the value is missing, unknown or not a string.
func stringAt(properties resource.PropertyMap, keys ...string) string {
	if value := valueAt(properties, keys...); value.IsString() {
		return value.StringValue()
	}
	return ""
}

// setDefault sets the string at a path of keys in inputs, unless something is there already.
// It creates the objects on the way, and does nothing if one of them is not known yet.
func setDefault(inputs resource.PropertyMap, value string, path ...string) {
	key := resource.PropertyKey(path[0])
	if len(path) == 1 {
		if inputs[key].IsNull() {
			inputs[key] = resource.NewProperty(value)
		}
		return
	}

	if inputs[key].IsNull() {
		inputs[key] = resource.NewProperty(resource.PropertyMap{})
	}
	if inputs[key].IsObject() {
		setDefault(inputs[key].ObjectValue(), value, path[1:]...)
	}
}
