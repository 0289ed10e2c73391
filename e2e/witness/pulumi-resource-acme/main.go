//go:build e2e

// Command pulumi-resource-acme serves whatever schema the file in $ACME_SCHEMA holds.
// It fills in defaults and asks for replacements as the schema says, but checks nothing,
// so every refusal is Pulumi's own.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// main serves the provider, and prints its port, which is how the Pulumi engine finds a plugin that it has started.
func main() {
	server, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Init: func(server *grpc.Server) error {
		rpc.RegisterResourceProviderServer(server, provider{})
		return nil
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.Port)
	log.Fatal(<-server.Done)
}

type provider struct {
	rpc.UnimplementedResourceProviderServer
}

// GetPluginInfo gives the engine a fixed version, whichever schema the test provider serves.
func (provider) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "1.0.0"}, nil
}

// GetSchema gives the engine the Pulumi schema in the file that $ACME_SCHEMA names.
func (provider) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	schema, err := os.ReadFile(os.Getenv("ACME_SCHEMA"))
	return &rpc.GetSchemaResponse{Schema: string(schema)}, err
}

// Configure accepts any configuration, and tells the engine that secrets may be sent as such.
func (provider) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return &rpc.ConfigureResponse{AcceptSecrets: true}, nil
}

// input is the part of an input's schema that the provider acts on.
type input struct {
	Default  *structpb.Value `json:"default"`
	Replaces bool            `json:"willReplaceOnChanges"`
}

// inputsOf reads the inputs of a resource type, by name, from the Pulumi schema that $ACME_SCHEMA names.
func inputsOf(token string) (map[string]input, error) {
	raw, err := os.ReadFile(os.Getenv("ACME_SCHEMA"))
	if err != nil {
		return nil, err
	}
	var schema struct {
		Resources map[string]struct{ InputProperties map[string]input }
	}
	err = json.Unmarshal(raw, &schema)
	return schema.Resources[token].InputProperties, err
}

// Check accepts any inputs, and adds the schema's default for each that the program leaves out.
func (provider) Check(_ context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	inputs, err := inputsOf(req.GetType())
	values := map[string]*structpb.Value{}
	for name, input := range inputs {
		if input.Default != nil {
			values[name] = input.Default
		}
	}
	maps.Copy(values, req.GetNews().GetFields())
	return &rpc.CheckResponse{Inputs: &structpb.Struct{Fields: values}}, err
}

// Diff asks for a replacement if an input changes that the schema marks with willReplaceOnChanges.
// It leaves every other change for the engine to find.
func (provider) Diff(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	inputs, err := inputsOf(req.GetType())
	response := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_UNKNOWN}
	for name, input := range inputs {
		if input.Replaces && !proto.Equal(req.GetOlds().GetFields()[name], req.GetNews().GetFields()[name]) {
			response.Changes = rpc.DiffResponse_DIFF_SOME
			response.Replaces = append(response.Replaces, name)
		}
	}
	return response, err
}

// Create pretends to make a resource. Its ID is its name, and its outputs are its inputs.
func (provider) Create(_ context.Context, req *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	return &rpc.CreateResponse{Id: req.GetName(), Properties: req.GetProperties()}, nil
}

// Update pretends to change a resource. Its outputs are its new inputs.
func (provider) Update(_ context.Context, req *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	return &rpc.UpdateResponse{Properties: req.GetNews()}, nil
}
