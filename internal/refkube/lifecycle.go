package refkube

import (
	"context"
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// Check is Pulumi's first call for each resource. It validates the inputs, first against the provider's schema and then
// with the resource's handler, which also fills in defaults such as the name and namespace. The engine passes the
// returned inputs to every later call. Secret inputs stay secret, and no failure shows their values.
func (s *Server) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	r := request{urn: req.GetUrn(), inputs: req.GetNews(), oldInputs: req.GetOlds()}
	response := &pulumirpc.CheckResponse{Inputs: req.GetNews()}

	err := s.serve(ctx, r, func(ctx context.Context, h handler, c *call) error {
		properties, err := s.inputPropertiesOf(string(c.urn.Type()))
		if err != nil {
			return err
		}

		// An input may hold the placeholder text that another resource's preview gave for an unknown output.
		plainInputs := resource.NewProperty(unwrapSecrets(c.inputs))
		inputs := restoreUnknowns(plainInputs).ObjectValue()

		failed := validate(properties, inputs)
		if len(failed) == 0 {
			failed, err = h.check(ctx, c, inputs, req.GetRandomSeed())
			if err != nil {
				return err
			}
		}

		for _, failure := range failed {
			failure.Reason = c.secrets.redact(failure.Reason)
		}
		if typed, ok := h.(objectHandler); ok && typed.kind.IsSecret() {
			failed.hideAllValues(c.inputs)
		} else {
			failed.hideConfidentialValues(c.inputs)
		}
		response.Failures = failed

		response.Inputs, err = marshal(markSecretsLike(inputs, c.inputs))
		return err
	})
	return response, err
}

// Diff tells the engine what an update would change, and whether the resource has to be replaced instead.
func (s *Server) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	r := request{
		urn:           req.GetUrn(),
		id:            req.GetId(),
		inputs:        req.GetNews(),
		oldInputs:     req.GetOldInputs(),
		state:         req.GetOlds(),
		ignoreChanges: req.GetIgnoreChanges(),
	}

	var response *pulumirpc.DiffResponse
	err := s.serve(ctx, r, func(ctx context.Context, h handler, c *call) error {
		found, err := h.diff(ctx, c)
		response = found.toResponse()

		// Only a generated name lets the old object and its replacement exist side by side.
		response.DeleteBeforeReplace = !isAutonamed(c.inputs)

		// An input that has become secret is still in the recorded outputs as plain text. Only an update mends that.
		hasNewSecrets := !c.state.DeepEquals(markSecretsLike(c.state, c.inputs))
		if hasNewSecrets {
			response.Changes = pulumirpc.DiffResponse_DIFF_SOME
		}
		return err
	})
	return response, err
}

// Create makes a resource and waits until it is ready. In a preview, it only predicts the outputs.
func (s *Server) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	r := request{urn: req.GetUrn(), inputs: req.GetProperties(), timeoutSeconds: req.GetTimeout()}
	id, outputs, err := s.createOrUpdate(ctx, r, req.GetPreview())
	return &pulumirpc.CreateResponse{Id: id, Properties: outputs}, err
}

// Update changes a resource and waits until it is ready. In a preview, it only predicts the outputs.
func (s *Server) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	r := request{
		urn:            req.GetUrn(),
		id:             req.GetId(),
		inputs:         req.GetNews(),
		oldInputs:      req.GetOldInputs(),
		state:          req.GetOlds(),
		ignoreChanges:  req.GetIgnoreChanges(),
		timeoutSeconds: req.GetTimeout(),
	}
	_, outputs, err := s.createOrUpdate(ctx, r, req.GetPreview())
	return &pulumirpc.UpdateResponse{Properties: outputs}, err
}

// createOrUpdate applies a resource's inputs to the cluster, or previews that, and returns its ID and outputs.
// If the resource was written but something failed afterwards, such as the wait for readiness,
// the error carries the resource, so that the engine still records it.
func (s *Server) createOrUpdate(
	ctx context.Context, r request, isPreview bool,
) (id string, outputs *structpb.Struct, err error) {
	err = s.serve(ctx, r, func(ctx context.Context, h handler, c *call) error {
		var writeErr, marshalErr error
		written := &outcome{}
		if isPreview {
			written.outputs, writeErr = h.preview(ctx, c)
		} else {
			written, writeErr = h.apply(ctx, c)
		}
		if written == nil {
			return writeErr
		}

		id = written.id
		outputs, marshalErr = marshal(markSecretsLike(written.outputs, c.inputs))
		return errors.Join(writeErr, marshalErr)
	})
	return id, outputs, withPartialState(err, id, r.inputs, outputs)
}

// withPartialState attaches a resource's ID, inputs and outputs to a gRPC error. That tells Pulumi that the resource
// exists although the call failed, as when a Deployment was created but never became ready. Pulumi then records it, and
// updates it on the next run. Without an ID there is no resource, and the error is returned unchanged.
func withPartialState(err error, id string, inputs, outputs *structpb.Struct) error {
	if err == nil || id == "" {
		return err
	}
	partial := &pulumirpc.ErrorResourceInitFailed{
		Id:         id,
		Properties: outputs,
		Inputs:     inputs,
		Reasons:    []string{err.Error()},
	}
	return rpcerror.WithDetails(rpcerror.New(codes.Unknown, err.Error()), partial)
}

// Read returns a resource as it is in the cluster, for `pulumi refresh` or an import. An empty ID in the answer tells
// Pulumi that it is gone. Whatever was secret in the old inputs or outputs stays secret.
// A resource that is not ready is returned inside an error. Pulumi then records it as not fully initialized, and the
// next update waits for it again.
func (s *Server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	r := request{
		urn:            req.GetUrn(),
		id:             req.GetId(),
		inputs:         req.GetInputs(),
		state:          req.GetProperties(),
		timeoutSeconds: req.GetTimeout(),
	}

	response := &pulumirpc.ReadResponse{}
	err := s.serve(ctx, r, func(ctx context.Context, h handler, c *call) error {
		live, err := h.read(ctx, c)
		if err != nil || live == nil {
			return err
		}

		response.Inputs, err = marshal(markSecretsLike(live.inputs, c.inputs))
		if err != nil {
			return err
		}
		outputs := markSecretsLike(live.outputs, c.inputs)
		response.Properties, err = marshal(markSecretsLike(outputs, c.state))
		if err != nil {
			return err
		}
		response.Id = live.id
		return live.notReady
	})
	return response, withPartialState(err, response.Id, response.Inputs, response.Properties)
}

// Delete removes a resource and waits until it is gone.
func (s *Server) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	r := request{
		urn:            req.GetUrn(),
		id:             req.GetId(),
		oldInputs:      req.GetOldInputs(),
		state:          req.GetProperties(),
		timeoutSeconds: req.GetTimeout(),
	}
	err := s.serve(ctx, r, func(ctx context.Context, h handler, c *call) error { return h.delete(ctx, c) })
	return &emptypb.Empty{}, err
}
