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

// Check validates a resource's inputs, and fills in its name and namespace.
func (s *Server) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	response := &pulumirpc.CheckResponse{Inputs: req.GetNews()}
	r := request{urn: req.GetUrn(), inputs: req.GetNews(), oldInputs: req.GetOlds()}
	return response, s.serve(ctx, r, func(ctx context.Context, h handler, c *call) error {
		shape, err := s.inputsOf(string(c.urn.Type()))
		if err != nil {
			return err
		}
		inputs := restoreUnknowns(resource.NewProperty(reveal(c.inputs))).ObjectValue()
		failed := validate(shape, inputs)
		if len(failed) == 0 {
			if failed, err = h.check(ctx, c, inputs, req.GetRandomSeed()); err != nil {
				return err
			}
		}
		for _, failure := range failed {
			failure.Reason = c.secrets.text(failure.Reason)
		}
		typed, _ := h.(object)
		response.Failures = failed.discreet(c.inputs, typed.kind.IsSecret())
		response.Inputs, err = marshal(conceal(inputs, c.inputs))
		return err
	})
}

// Diff says what an update would change, and whether it takes a replacement.
func (s *Server) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (response *pulumirpc.DiffResponse, err error) {
	r := request{
		urn: req.GetUrn(), id: req.GetId(), inputs: req.GetNews(), oldInputs: req.GetOldInputs(), state: req.GetOlds(),
		ignoreChanges: req.GetIgnoreChanges(),
	}
	err = s.serve(ctx, r, func(ctx context.Context, h handler, c *call) error {
		found, err := h.diff(ctx, c)
		response = found.response()
		// Only a generated name lets the old and the new exist side by side.
		response.DeleteBeforeReplace = !isAutonamed(c.inputs)
		// Only an update can take a value that has become secret out of the recorded outputs.
		if !c.state.DeepEquals(conceal(c.state, c.inputs)) {
			response.Changes = pulumirpc.DiffResponse_DIFF_SOME
		}
		return err
	})
	return response, err
}

// Create makes a resource and waits until it is ready.
func (s *Server) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	id, outputs, err := s.write(ctx, request{urn: req.GetUrn(), inputs: req.GetProperties(), timeoutSeconds: req.GetTimeout()}, req.GetPreview())
	return &pulumirpc.CreateResponse{Id: id, Properties: outputs}, err
}

// Update changes a resource and waits until it is ready.
func (s *Server) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	_, outputs, err := s.write(ctx, request{
		urn: req.GetUrn(), id: req.GetId(), inputs: req.GetNews(), oldInputs: req.GetOldInputs(), state: req.GetOlds(),
		ignoreChanges: req.GetIgnoreChanges(), timeoutSeconds: req.GetTimeout(),
	}, req.GetPreview())
	return &pulumirpc.UpdateResponse{Properties: outputs}, err
}

func (s *Server) write(ctx context.Context, r request, preview bool) (id string, outputs *structpb.Struct, err error) {
	err = s.serve(ctx, r, func(ctx context.Context, h handler, c *call) (failure error) {
		written := &outcome{}
		if preview {
			written.outputs, failure = h.preview(ctx, c)
		} else if written, failure = h.apply(ctx, c); written == nil {
			return failure
		}
		id = written.id
		outputs, err = marshal(conceal(written.outputs, c.inputs))
		return errors.Join(failure, err)
	})
	return id, outputs, unfinished(err, id, r.inputs, outputs)
}

// unfinished adds to an error the resource that exists in spite of it. The engine records that, and updates it on the next run.
func unfinished(err error, id string, inputs, outputs *structpb.Struct) error {
	if err == nil || id == "" {
		return err
	}
	return rpcerror.WithDetails(rpcerror.New(codes.Unknown, err.Error()),
		&pulumirpc.ErrorResourceInitFailed{Id: id, Properties: outputs, Inputs: inputs, Reasons: []string{err.Error()}})
}

// Read serves refresh and import.
func (s *Server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	response := &pulumirpc.ReadResponse{}
	r := request{urn: req.GetUrn(), id: req.GetId(), inputs: req.GetInputs(), state: req.GetProperties(), timeoutSeconds: req.GetTimeout()}
	err := s.serve(ctx, r, func(ctx context.Context, h handler, c *call) error {
		live, err := h.read(ctx, c)
		if err != nil || live == nil {
			return err
		}
		if response.Inputs, err = marshal(conceal(live.inputs, c.inputs)); err != nil {
			return err
		}
		if response.Properties, err = marshal(conceal(conceal(live.outputs, c.inputs), c.state)); err != nil {
			return err
		}
		response.Id = live.id
		return live.unready
	})
	return response, unfinished(err, response.Id, response.Inputs, response.Properties)
}

// Delete removes a resource and waits until it is gone.
func (s *Server) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	r := request{urn: req.GetUrn(), id: req.GetId(), oldInputs: req.GetOldInputs(), state: req.GetProperties(), timeoutSeconds: req.GetTimeout()}
	return &emptypb.Empty{}, s.serve(ctx, r, func(ctx context.Context, h handler, c *call) error { return h.delete(ctx, c) })
}
