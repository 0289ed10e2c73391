package cluster

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Parse reads multi-document YAML as kubectl does, and gives the objects in the order to apply them:
// namespaces and CRDs, then the rest as written.
func Parse(text string) ([]*Object, error) {
	data, err := source.Decode([]byte(text))
	if err != nil {
		return nil, err
	}
	var first, rest []*Object
	reader := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(data)))
	for number := 1; ; number++ {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return slices.Concat(first, rest), nil
		}
		var objects []*Object
		if err == nil {
			objects, err = parseDocument(document)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
		for _, object := range objects {
			if RefOf(object).IsFoundation() {
				first = append(first, object)
			} else {
				rest = append(rest, object)
			}
		}
	}
}

func parseDocument(document []byte) ([]*Object, error) {
	var value any
	if err := yaml.Unmarshal(document, &value); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "error converting YAML to JSON: yaml: "))
	}
	if value == nil {
		return nil, nil
	}
	return flatten(value)
}

// flatten gives an object, or the items of a list.
func flatten(value any) ([]*Object, error) {
	fields, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("this is not a Kubernetes object")
	}
	object := &Object{Object: fields}
	if items, ok := fields["items"].([]any); ok && strings.HasSuffix(object.GetKind(), "List") {
		var all []*Object
		for i, item := range items {
			objects, err := flatten(item)
			if err != nil {
				return nil, fmt.Errorf("items[%d]: %w", i, err)
			}
			all = append(all, objects...)
		}
		return all, nil
	}
	for _, path := range []string{"apiVersion", "kind", "metadata.name"} {
		if text, _, _ := unstructured.NestedString(fields, strings.Split(path, ".")...); text == "" {
			return nil, fmt.Errorf("%s is missing, or is not a string", path)
		}
	}
	if namespace := fields["metadata"].(map[string]any)["namespace"]; namespace != nil && namespace != object.GetNamespace() {
		return nil, errors.New("metadata.namespace is not a string")
	}
	if object.GroupVersionKind().Version == "" {
		return nil, fmt.Errorf("%q is not an apiVersion", object.GetAPIVersion())
	}
	return []*Object{object}, nil
}
