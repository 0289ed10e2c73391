package cluster

import (
	"encoding/base64"
	"path"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is a Kubernetes object of any kind.
type Object = unstructured.Unstructured

// Ref names an object.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// RefOf is the reference to an object.
func RefOf(object *Object) Ref {
	return Ref{APIVersion: object.GetAPIVersion(), Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()}
}

// GroupVersionKind is the object's kind, in the reference's version.
func (r Ref) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
}

// GroupKind is "Deployment.apps", or "Service" in the core group.
func (r Ref) GroupKind() string { return r.GroupVersionKind().GroupKind().String() }

// ID is "namespace/name", or the name alone.
func (r Ref) ID() string { return path.Join(r.Namespace, r.Name) }

// String names the object in a message.
func (r Ref) String() string { return r.Kind + " " + r.ID() }

// Key is the same for every reference to one object, in whichever version.
func (r Ref) Key() string { return r.GroupKind() + " " + r.ID() }

// Is reports whether two references name one object.
func (r Ref) Is(other Ref) bool { return r.Key() == other.Key() }

// IsSecret reports whether the object is a Secret.
func (r Ref) IsSecret() bool { return r.GroupKind() == "Secret" }

// IsFoundation reports whether other objects may need this one to exist first.
func (r Ref) IsFoundation() bool {
	return r.GroupKind() == "Namespace" || r.GroupKind() == "CustomResourceDefinition.apiextensions.k8s.io"
}

// Stored is an object as the server keeps it: a Secret's stringData is folded into its data.
// The server would do the same, but would then never remove a key that leaves stringData.
func Stored(object *Object) *Object {
	stored := object.DeepCopy()
	text, found, err := unstructured.NestedStringMap(stored.Object, "stringData")
	if !RefOf(object).IsSecret() || !found || err != nil {
		return stored
	}
	for key, value := range text {
		if unstructured.SetNestedField(stored.Object, base64.StdEncoding.EncodeToString([]byte(value)), "data", key) != nil {
			return object.DeepCopy()
		}
	}
	delete(stored.Object, "stringData")
	return stored
}

// AsWritten undoes Stored for the keys that one of the written objects has in stringData.
func AsWritten(live *Object, written ...*Object) *Object {
	live = live.DeepCopy()
	data, _ := live.Object["data"].(map[string]any)
	text := map[string]any{}
	for _, object := range written {
		keys, _ := object.Object["stringData"].(map[string]any)
		for key := range keys {
			encoded, present := data[key].(string)
			if value, err := base64.StdEncoding.DecodeString(encoded); present && err == nil && utf8.Valid(value) {
				text[key] = string(value)
				delete(data, key)
			}
		}
	}
	if len(text) > 0 {
		live.Object["stringData"] = text
		if len(data) == 0 {
			delete(live.Object, "data")
		}
	}
	return live
}

// tidy drops bookkeeping. The annotation that kubectl leaves repeats a Secret's data in plain text.
func tidy(object *Object) *Object {
	object.SetManagedFields(nil)
	annotations := object.GetAnnotations()
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
	return object
}

// Declared is an object without what only the server writes, and without the marks of a create.
func Declared(live *Object) *Object {
	declared := withoutMarks(live)
	delete(declared.Object, "status")
	for _, name := range ServerMetadata {
		unstructured.RemoveNestedField(declared.Object, "metadata", name)
	}
	return declared
}

// ServerMetadata lists the fields of an object's metadata that only the server writes.
var ServerMetadata = []string{
	"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation", "resourceVersion", "selfLink", "uid",
}
