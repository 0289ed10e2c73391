package cluster

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

// ErrNotServed marks a kind that the cluster does not have in the apiVersion asked for.
var ErrNotServed = errors.New("the cluster does not serve")

// discover answers from the cache, and asks the server again for a kind that is not in it.
// It asks for one group version only, so a broken aggregated API affects no other.
func (c *Cluster) discover(ctx context.Context, kind schema.GroupVersionKind) (metav1.APIResource, error) {
	if _, err := c.Version(); err != nil {
		return metav1.APIResource{}, err
	}
	if cached, ok := c.resources.Load(kind); ok {
		return cached.(metav1.APIResource), nil
	}
	root := "/apis"
	if kind.Group == "" {
		root = "/api"
	}
	var list metav1.APIResourceList
	err := c.discovery.RESTClient().Get().AbsPath(path.Join(root, kind.Group, kind.Version)).Do(ctx).Into(&list)
	if err != nil && !apierrors.IsNotFound(err) {
		return metav1.APIResource{}, fmt.Errorf("discovering %s: %w", kind.GroupVersion(), err)
	}
	for _, resource := range list.APIResources {
		if !strings.Contains(resource.Name, "/") {
			c.resources.Store(kind.GroupVersion().WithKind(resource.Kind), resource)
		}
	}
	if found, ok := c.resources.Load(kind); ok {
		return found.(metav1.APIResource), nil
	}
	return metav1.APIResource{}, fmt.Errorf("%w %s %s", ErrNotServed, kind.GroupVersion(), kind.Kind)
}

func (c *Cluster) client(ctx context.Context, ref Ref) (dynamic.ResourceInterface, error) {
	resource, err := c.discover(ctx, ref.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	client := c.objects.Resource(ref.GroupVersionKind().GroupVersion().WithResource(resource.Name))
	if resource.Namespaced {
		return client.Namespace(ref.Namespace), nil
	}
	return client, nil
}

// clientInAnyVersion also reaches an object whose apiVersion was removed after it was written.
func (c *Cluster) clientInAnyVersion(ctx context.Context, ref Ref) (dynamic.ResourceInterface, error) {
	client, err := c.client(ctx, ref)
	name := ref.GroupVersionKind().Group
	if !errors.Is(err, ErrNotServed) || name == "" {
		return client, err
	}
	var group metav1.APIGroup
	if err := c.discovery.RESTClient().Get().AbsPath("/apis", name).Do(ctx).Into(&group); err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("discovering %s: %w", name, err)
	}
	for _, version := range group.Versions {
		ref.APIVersion = version.GroupVersion
		if other, err := c.client(ctx, ref); !errors.Is(err, ErrNotServed) {
			return other, err
		}
	}
	return nil, err
}

// Place gives a namespaced object the fallback namespace if it names none, and takes it off any other object.
func (c *Cluster) Place(ctx context.Context, object *Object, fallback string) error {
	resource, err := c.discover(ctx, object.GroupVersionKind())
	switch {
	case err != nil:
		return err
	case !resource.Namespaced:
		object.SetNamespace("")
	case object.GetNamespace() == "":
		object.SetNamespace(fallback)
	}
	return nil
}
