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

func (provider) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "1.0.0"}, nil
}

func (provider) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	schema, err := os.ReadFile(os.Getenv("ACME_SCHEMA"))
	return &rpc.GetSchemaResponse{Schema: string(schema)}, err
}

func (provider) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return &rpc.ConfigureResponse{AcceptSecrets: true}, nil
}

// input is what the provider heeds of an input's schema.
type input struct {
	Default  *structpb.Value `json:"default"`
	Replaces bool            `json:"willReplaceOnChanges"`
}

func inputsOf(token string) (map[string]input, error) {
	var schema struct {
		Resources map[string]struct{ InputProperties map[string]input }
	}
	raw, err := os.ReadFile(os.Getenv("ACME_SCHEMA"))
	if err == nil {
		err = json.Unmarshal(raw, &schema)
	}
	return schema.Resources[token].InputProperties, err
}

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

// Diff leaves to the engine every change that needs no replacement.
func (provider) Diff(_ context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	inputs, err := inputsOf(req.GetType())
	response := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_UNKNOWN}
	for name, input := range inputs {
		if input.Replaces && !proto.Equal(req.GetOlds().GetFields()[name], req.GetNews().GetFields()[name]) {
			response.Changes, response.Replaces = rpc.DiffResponse_DIFF_SOME, append(response.Replaces, name)
		}
	}
	return response, err
}

func (provider) Create(_ context.Context, req *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	return &rpc.CreateResponse{Id: req.GetName(), Properties: req.GetProperties()}, nil
}

func (provider) Update(_ context.Context, req *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	return &rpc.UpdateResponse{Properties: req.GetNews()}, nil
}
