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

// discover finds the API resource that serves a kind, which tells its plural name and whether it is namespaced.
// Answers are cached, but a missing kind is asked for again, since its CRD may have been created meanwhile.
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
		isSubresource := strings.Contains(resource.Name, "/") // An example is deployments/status.
		if !isSubresource {
			c.resources.Store(kind.GroupVersion().WithKind(resource.Kind), resource)
		}
	}

	if found, ok := c.resources.Load(kind); ok {
		return found.(metav1.APIResource), nil
	}
	return metav1.APIResource{}, fmt.Errorf("%w %s %s", ErrNotServed, kind.GroupVersion(), kind.Kind)
}

// client returns an API client for the objects of a reference's kind, in its namespace if the kind is namespaced.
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

// clientInAnyVersion returns an API client for a reference's kind. If the cluster does not serve the kind in the
// reference's apiVersion, it tries the group's other versions. That way an object can still be read
// and deleted after a cluster upgrade has removed the apiVersion in which it was written.
func (c *Cluster) clientInAnyVersion(ctx context.Context, ref Ref) (dynamic.ResourceInterface, error) {
	client, clientErr := c.client(ctx, ref)
	groupName := ref.GroupVersionKind().Group
	if !errors.Is(clientErr, ErrNotServed) || groupName == "" {
		return client, clientErr
	}

	var group metav1.APIGroup
	err := c.discovery.RESTClient().Get().AbsPath("/apis", groupName).Do(ctx).Into(&group)
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("discovering %s: %w", groupName, err)
	}

	for _, version := range group.Versions {
		ref.APIVersion = version.GroupVersion
		client, err := c.client(ctx, ref)
		if !errors.Is(err, ErrNotServed) {
			return client, err
		}
	}
	return nil, clientErr
}

// ResolveNamespace sets an object's namespace to the one that it will have in the cluster. A namespaced object
// that names none gets the fallback, and an object of a cluster-scoped kind loses any namespace that it names.
func (c *Cluster) ResolveNamespace(ctx context.Context, object *Object, fallback string) error {
	resource, err := c.discover(ctx, object.GroupVersionKind())
	if err != nil {
		return err
	}
	if !resource.Namespaced {
		object.SetNamespace("")
	} else if object.GetNamespace() == "" {
		object.SetNamespace(fallback)
	}
	return nil
}
