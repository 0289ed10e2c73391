//go:build e2e

// Command terraform-provider-acme serves whatever schema the dump in $ACME_SCHEMA holds.
// It checks nothing itself, so every refusal is tofu's own.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	tfjson "github.com/hashicorp/terraform-json"
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

const address = "example.com/test/acme"

func main() {
	data, err := os.ReadFile(os.Getenv("ACME_SCHEMA"))
	var dump tfjson.ProviderSchemas
	check(err)
	check(json.Unmarshal(data, &dump))
	served := &provider{schema: providerSchema(dump.Schemas[address])}
	check(tf6server.Serve(address, func() proto.ProviderServer { return served }))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// provider answers the calls that an apply makes. The embedded nil server stands for the rest.
type provider struct {
	proto.ProviderServer
	schema *proto.GetProviderSchemaResponse
}

func (p *provider) GetProviderSchema(context.Context, *proto.GetProviderSchemaRequest) (*proto.GetProviderSchemaResponse, error) {
	return p.schema, nil
}

func (*provider) GetResourceIdentitySchemas(context.Context, *proto.GetResourceIdentitySchemasRequest) (*proto.GetResourceIdentitySchemasResponse, error) {
	return &proto.GetResourceIdentitySchemasResponse{}, nil
}

func (*provider) ValidateProviderConfig(context.Context, *proto.ValidateProviderConfigRequest) (*proto.ValidateProviderConfigResponse, error) {
	return &proto.ValidateProviderConfigResponse{}, nil
}

func (*provider) ConfigureProvider(context.Context, *proto.ConfigureProviderRequest) (*proto.ConfigureProviderResponse, error) {
	return &proto.ConfigureProviderResponse{}, nil
}

func (*provider) ValidateResourceConfig(context.Context, *proto.ValidateResourceConfigRequest) (*proto.ValidateResourceConfigResponse, error) {
	return &proto.ValidateResourceConfigResponse{}, nil
}

func (*provider) ValidateDataResourceConfig(context.Context, *proto.ValidateDataResourceConfigRequest) (*proto.ValidateDataResourceConfigResponse, error) {
	return &proto.ValidateDataResourceConfigResponse{}, nil
}

// UpgradeResourceState does what the plugin framework does without an upgrader: it drops removed attributes.
func (p *provider) UpgradeResourceState(_ context.Context, req *proto.UpgradeResourceStateRequest) (*proto.UpgradeResourceStateResponse, error) {
	schema := p.schema.ResourceSchemas[req.TypeName]
	stored, err := req.RawState.UnmarshalWithOpts(schema.ValueType(), proto.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true},
	})
	if err != nil {
		return nil, err
	}
	state, err := stateOf(schema, stored)
	return &proto.UpgradeResourceStateResponse{UpgradedState: state}, err
}

func (*provider) ReadResource(_ context.Context, req *proto.ReadResourceRequest) (*proto.ReadResourceResponse, error) {
	return &proto.ReadResourceResponse{NewState: req.CurrentState}, nil
}

func (p *provider) PlanResourceChange(_ context.Context, req *proto.PlanResourceChangeRequest) (*proto.PlanResourceChangeResponse, error) {
	state, err := stateFrom(p.schema.ResourceSchemas[req.TypeName], req.ProposedNewState)
	return &proto.PlanResourceChangeResponse{PlannedState: state}, err
}

func (*provider) ApplyResourceChange(_ context.Context, req *proto.ApplyResourceChangeRequest) (*proto.ApplyResourceChangeResponse, error) {
	return &proto.ApplyResourceChangeResponse{NewState: req.PlannedState}, nil
}

func (p *provider) ReadDataSource(_ context.Context, req *proto.ReadDataSourceRequest) (*proto.ReadDataSourceResponse, error) {
	state, err := stateFrom(p.schema.DataSourceSchemas[req.TypeName], req.Config)
	return &proto.ReadDataSourceResponse{State: state}, err
}

func (p *provider) GetFunctions(context.Context, *proto.GetFunctionsRequest) (*proto.GetFunctionsResponse, error) {
	return &proto.GetFunctionsResponse{Functions: p.schema.Functions}, nil
}

func (p *provider) CallFunction(_ context.Context, req *proto.CallFunctionRequest) (*proto.CallFunctionResponse, error) {
	returned := p.schema.Functions[req.Name].Return.Type
	result, err := proto.NewDynamicValue(returned, sample(returned))
	return &proto.CallFunctionResponse{Result: &result}, err
}
