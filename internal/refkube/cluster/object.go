package cluster

import (
	"encoding/base64"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Object is a Kubernetes object of any kind.
type Object = unstructured.Unstructured

// ServerMetadata lists the fields of an object's metadata that only the server writes.
var ServerMetadata = []string{
	"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation", "resourceVersion",
	"selfLink", "uid",
}

// foldStringData returns a copy of an object in which a Secret's stringData is moved, in base64, into its data.
// The server would do the same, but would then never remove a key that the user takes out of stringData.
// Other kinds, and malformed Secrets, are copied unchanged.
func foldStringData(object *Object) *Object {
	folded := object.DeepCopy()
	stringData, found, err := unstructured.NestedStringMap(folded.Object, "stringData")
	if !RefOf(object).IsSecret() || !found || err != nil {
		return folded
	}

	for key, value := range stringData {
		encoded := base64.StdEncoding.EncodeToString([]byte(value))
		if err := unstructured.SetNestedField(folded.Object, encoded, "data", key); err != nil {
			return object.DeepCopy()
		}
	}
	delete(folded.Object, "stringData")
	return folded
}

// RestoreStringData returns a copy of a live object that can be compared with what the user wrote.
// The server keeps all of a Secret's values in data, in base64. So each key that one of the written objects
// has in stringData is decoded and moved back there, unless its value is not text.
func RestoreStringData(live *Object, written ...*Object) *Object {
	restored := live.DeepCopy()
	data, _ := restored.Object["data"].(map[string]any)

	stringData := map[string]any{}
	for _, object := range written {
		writtenStringData, _ := object.Object["stringData"].(map[string]any)
		for key := range writtenStringData {
			encoded, present := data[key].(string)
			value, err := base64.StdEncoding.DecodeString(encoded)
			if present && err == nil && utf8.Valid(value) {
				stringData[key] = string(value)
				delete(data, key)
			}
		}
	}

	if len(stringData) > 0 {
		restored.Object["stringData"] = stringData
		if len(data) == 0 {
			delete(restored.Object, "data")
		}
	}
	return restored
}

// stripBookkeeping removes an object's managedFields and kubectl's last-applied annotation, and returns the same
// object. Neither belongs in Pulumi's state, and the annotation repeats a Secret's data in plain text.
func stripBookkeeping(object *Object) *Object {
	object.SetManagedFields(nil)

	annotations := object.GetAnnotations()
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
	return object
}

// WithoutServerFields returns a copy of a live object with only what a user could have declared. It leaves out the
// status, the metadata that only the server writes, and the marks of an unfinished create. The result is what a diff
// compares, and what an import offers as the resource's inputs.
func WithoutServerFields(live *Object) *Object {
	declared := withoutMarks(live)
	delete(declared.Object, "status")
	for _, name := range ServerMetadata {
		unstructured.RemoveNestedField(declared.Object, "metadata", name)
	}
	return declared
}
