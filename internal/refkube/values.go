package refkube

import (
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/json"
)

var (
	wireOptions = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, RejectAssets: true}
	unknown     = resource.MakeComputed(resource.NewProperty(""))
)

func unmarshal(wire *structpb.Struct) (resource.PropertyMap, error) {
	return plugin.UnmarshalProperties(wire, wireOptions)
}

func marshal(properties resource.PropertyMap) (*structpb.Struct, error) {
	return plugin.MarshalProperties(properties, wireOptions)
}

// decode fills a Go value from known properties. Whole numbers become integers, as in YAML.
func decode[T any](properties resource.PropertyMap, into *T) error {
	known := reveal(properties)
	delete(known, autonamedKey)
	encoded, err := json.Marshal(known.Mappable())
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

// encode is the reverse of decode.
func encode[T any](value T) (resource.PropertyMap, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	err = json.Unmarshal(encoded, &fields)
	return resource.NewPropertyMapFromMap(fields), err
}

// valueAt follows keys through secrets. It gives an unknown value below one, and null where there is nothing.
func valueAt(properties resource.PropertyMap, keys ...string) resource.PropertyValue {
	value := resource.NewProperty(properties)
	for _, key := range keys {
		if value.IsComputed() {
			break
		}
		if !value.IsObject() {
			return resource.NewNullProperty()
		}
		value = revealValue(value.ObjectValue()[resource.PropertyKey(key)])
	}
	return value
}

// textAt is empty for anything but a known string.
func textAt(properties resource.PropertyMap, keys ...string) string {
	if value := valueAt(properties, keys...); value.IsString() {
		return value.StringValue()
	}
	return ""
}

// project cuts a live value down to the fields that were written, which is what a refresh compares.
func project(live, written any) any {
	switch live := live.(type) {
	case map[string]any:
		fields, ok := written.(map[string]any)
		if !ok {
			return live
		}
		kept := map[string]any{}
		for key, field := range fields {
			if value, present := live[key]; present {
				kept[key] = project(value, field)
			} else if isEmpty(field) {
				kept[key] = field
			}
		}
		return kept
	case []any:
		items, _ := written.([]any)
		kept := append([]any{}, live...)
		for i := range min(len(live), len(items)) {
			kept[i] = project(live[i], items[i])
		}
		return kept
	}
	return live
}

// isEmpty reports whether the server may leave a value out.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false || value == int64(0)
}
