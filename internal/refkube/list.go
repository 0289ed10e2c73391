package refkube

import (
	"context"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

// Invoke serves listObjects, the provider's only function, which lists the cluster's objects of one kind.
// It leaves out a Secret's data, since not every language keeps a function's result secret.
func (s *Server) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	function, found := s.schema.GetFunction(req.GetTok())
	if !found {
		return nil, fmt.Errorf("%s has no function %s", Name, req.GetTok())
	}
	args, err := unmarshal(req.GetArgs())
	if err != nil {
		return nil, err
	}
	if failed := validate(function.Inputs.Properties, args); len(failed) > 0 {
		return &pulumirpc.InvokeResponse{Failures: failed}, nil
	}

	kind := cluster.Ref{
		APIVersion: stringAt(args, "apiVersion"),
		Kind:       stringAt(args, "kind"),
		Namespace:  stringAt(args, "namespace"),
	}
	objects, err := s.cluster.List(ctx, kind, stringAt(args, "labelSelector"))
	if err != nil {
		return nil, newRedactor(args).redactError(err)
	}

	items := make([]resource.PropertyValue, len(objects))
	for i, object := range objects {
		if kind.IsSecret() {
			delete(object.Object, "data")
		}
		items[i] = resource.NewPropertyValue(object.Object)
	}
	result, err := marshal(resource.PropertyMap{"items": resource.NewProperty(items)})
	return &pulumirpc.InvokeResponse{Return: result}, err
}
