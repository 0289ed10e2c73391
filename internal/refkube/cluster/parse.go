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

// Parse reads multi-document YAML as kubectl does, and returns the objects in the order to apply them:
// namespaces and CRDs, and then the rest as written.
func Parse(text string) ([]*Object, error) {
	data, err := source.Decode([]byte(text))
	if err != nil {
		return nil, err
	}

	var namespacesAndCRDs, rest []*Object
	reader := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(data)))
	for number := 1; ; number++ {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return slices.Concat(namespacesAndCRDs, rest), nil
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
		objects, err := parseDocument(document)
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}

		for _, object := range objects {
			if RefOf(object).IsNamespaceOrCRD() {
				namespacesAndCRDs = append(namespacesAndCRDs, object)
			} else {
				rest = append(rest, object)
			}
		}
	}
}

// parseDocument returns the Kubernetes objects in one YAML document. A document of only comments has none.
func parseDocument(document []byte) ([]*Object, error) {
	var value any
	if err := yaml.Unmarshal(document, &value); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "error converting YAML to JSON: yaml: "))
	}
	if value == nil {
		return nil, nil
	}
	return objectsIn(value)
}

// objectsIn returns the Kubernetes object that a decoded YAML value is. For a list kind,
// such as List or PodList, it returns the items instead.
func objectsIn(value any) ([]*Object, error) {
	fields, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("this is not a Kubernetes object")
	}
	object := &Object{Object: fields}

	items, hasItems := fields["items"].([]any)
	if !hasItems || !strings.HasSuffix(object.GetKind(), "List") {
		if err := checkIdentity(object); err != nil {
			return nil, err
		}
		return []*Object{object}, nil
	}

	var all []*Object
	for i, item := range items {
		objects, err := objectsIn(item)
		if err != nil {
			return nil, fmt.Errorf("items[%d]: %w", i, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}

// checkIdentity returns an error unless an object has all that a request for it needs:
// a valid apiVersion, a kind, a name, and either no namespace or one that is a string.
func checkIdentity(object *Object) error {
	for _, path := range []string{"apiVersion", "kind", "metadata.name"} {
		text, _, _ := unstructured.NestedString(object.Object, strings.Split(path, ".")...)
		if text == "" {
			return fmt.Errorf("%s is missing, or is not a string", path)
		}
	}

	namespace := object.Object["metadata"].(map[string]any)["namespace"]
	if _, isString := namespace.(string); namespace != nil && !isString {
		return errors.New("metadata.namespace is not a string")
	}
	if object.GroupVersionKind().Version == "" {
		return fmt.Errorf("%q is not an apiVersion", object.GetAPIVersion())
	}
	return nil
}
