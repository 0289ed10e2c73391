package cluster

import (
	"fmt"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

// Ref names a Kubernetes object. Without a name, it stands for a kind.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// RefOf returns the reference to an object.
func RefOf(object *Object) Ref {
	return Ref{
		APIVersion: object.GetAPIVersion(),
		Kind:       object.GetKind(),
		Namespace:  object.GetNamespace(),
		Name:       object.GetName(),
	}
}

// RefsOf returns the references to objects. The list is never nil, so an empty one is stored as [].
func RefsOf(objects []*Object) []Ref {
	refs := make([]Ref, len(objects))
	for i, object := range objects {
		refs[i] = RefOf(object)
	}
	return refs
}

// GroupVersionKind returns the object's kind, in the reference's API version.
func (r Ref) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
}

// GroupKind returns the kind with its API group, such as "Deployment.apps", or "Service" in the core group.
func (r Ref) GroupKind() string { return r.GroupVersionKind().GroupKind().String() }

// ID returns "namespace/name", or the name alone for an object without a namespace.
func (r Ref) ID() string { return path.Join(r.Namespace, r.Name) }

// String names the object in a message, as in "Deployment shop/web".
func (r Ref) String() string { return r.Kind + " " + r.ID() }

// Key returns a map key that is the same for every reference to one object, in whichever API version.
func (r Ref) Key() string { return r.GroupKind() + " " + r.ID() }

// Is reports whether two references name one object, in whichever API version.
func (r Ref) Is(other Ref) bool { return r.Key() == other.Key() }

// IsSecret reports whether the object is a Secret.
func (r Ref) IsSecret() bool { return r.GroupKind() == "Secret" }

// IsBuiltIn reports whether the object's API group is part of Kubernetes, rather than added by a CRD or the like.
func (r Ref) IsBuiltIn() bool { return k8sversions.Embedded().HasGroup(r.GroupVersionKind().Group) }

// IsNamespaceOrCRD reports whether the object is of a kind that other objects may need to exist first.
// Such objects are applied before the rest, and deleted after them.
func (r Ref) IsNamespaceOrCRD() bool {
	return r.GroupKind() == "Namespace" || r.GroupKind() == "CustomResourceDefinition.apiextensions.k8s.io"
}

// Kubectl returns a command on an object for a message to suggest,
// such as "kubectl delete deployment.apps web --namespace shop".
func Kubectl(verb string, ref Ref) string {
	command := fmt.Sprintf("kubectl %s %s %s", verb, strings.ToLower(ref.GroupKind()), ref.Name)
	if ref.Namespace != "" {
		command += " --namespace " + ref.Namespace
	}
	return command
}
