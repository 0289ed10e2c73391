package acme

import (
	"context"
	"errors"
	"sync/atomic"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// provider answers the calls that an apply makes. The embedded nil server stands for the rest.
type provider struct {
	proto.ProviderServer
	schema *proto.GetProviderSchemaResponse
	spec
	configured atomic.Bool
}

func (p *provider) GetProviderSchema(context.Context, *proto.GetProviderSchemaRequest) (*proto.GetProviderSchemaResponse, error) {
	return p.schema, nil
}

func (*provider) GetResourceIdentitySchemas(context.Context, *proto.GetResourceIdentitySchemasRequest) (*proto.GetResourceIdentitySchemasResponse, error) {
	return &proto.GetResourceIdentitySchemasResponse{}, nil
}

func (p *provider) ValidateProviderConfig(context.Context, *proto.ValidateProviderConfigRequest) (*proto.ValidateProviderConfigResponse, error) {
	return &proto.ValidateProviderConfigResponse{Diagnostics: p.Provider.Code.Validate.happen("")}, nil
}

func (p *provider) ConfigureProvider(context.Context, *proto.ConfigureProviderRequest) (*proto.ConfigureProviderResponse, error) {
	p.record("configure")
	p.configured.Store(true)
	return &proto.ConfigureProviderResponse{Diagnostics: p.Provider.Code.Configure.happen("")}, nil
}

func (p *provider) ValidateResourceConfig(_ context.Context, req *proto.ValidateResourceConfigRequest) (*proto.ValidateResourceConfigResponse, error) {
	config, err := req.Config.Unmarshal(p.schema.ResourceSchemas[req.TypeName].ValueType())
	return &proto.ValidateResourceConfigResponse{Diagnostics: p.Resources[req.TypeName].Code.validate(leavesOf(config))}, err
}

func (*provider) ValidateDataResourceConfig(context.Context, *proto.ValidateDataResourceConfigRequest) (*proto.ValidateDataResourceConfigResponse, error) {
	return &proto.ValidateDataResourceConfigResponse{}, nil
}

// UpgradeResourceState does what the plugin framework does without an upgrader: it drops removed attributes.
func (p *provider) UpgradeResourceState(_ context.Context, req *proto.UpgradeResourceStateRequest) (*proto.UpgradeResourceStateResponse, error) {
	schema, code := p.schema.ResourceSchemas[req.TypeName], p.Resources[req.TypeName].Code
	stored, err := req.RawState.UnmarshalWithOpts(schema.ValueType(), proto.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true},
	})
	if err != nil {
		return nil, err
	}
	if faults := code.Upgrade.happenFor(leavesOf(stored)); faults != nil {
		return &proto.UpgradeResourceStateResponse{Diagnostics: faults}, nil
	}
	state, err := stateOf(schema, code.upgrade(stored), sample)
	return &proto.UpgradeResourceStateResponse{UpgradedState: state}, err
}

func (p *provider) ReadResource(_ context.Context, req *proto.ReadResourceRequest) (*proto.ReadResourceResponse, error) {
	p.record("read")
	return &proto.ReadResourceResponse{NewState: req.CurrentState}, nil
}

func (p *provider) PlanResourceChange(_ context.Context, req *proto.PlanResourceChangeRequest) (*proto.PlanResourceChangeResponse, error) {
	p.record("plan")
	schema, code := p.schema.ResourceSchemas[req.TypeName], p.Resources[req.TypeName].Code
	if p.Provider.Code.Needed && !p.configured.Load() {
		panic("interface conversion: interface {} is nil, not *acme.Client")
	}
	prior, priorErr := req.PriorState.Unmarshal(schema.ValueType())
	config, configErr := req.Config.Unmarshal(schema.ValueType())
	proposed, proposedErr := req.ProposedNewState.Unmarshal(schema.ValueType())
	if err := errors.Join(priorErr, configErr, proposedErr); err != nil || proposed.IsNull() {
		return &proto.PlanResourceChangeResponse{PlannedState: req.ProposedNewState}, err
	}
	if faults := code.faultsOfPlan(prior, proposed, leavesOf(config)); faults != nil {
		return &proto.PlanResourceChangeResponse{Diagnostics: faults}, nil
	}
	planned := code.plan(prior, proposed, leavesOf(config))
	response := &proto.PlanResourceChangeResponse{RequiresReplace: code.replacing(prior, planned)}
	fill := sample
	if code.Late {
		fill = func(of tftypes.Type) tftypes.Value { return tftypes.NewValue(of, tftypes.UnknownValue) }
	}
	var err error
	response.PlannedState, err = stateOf(schema, planned, fill)
	return response, err
}

func (p *provider) ApplyResourceChange(_ context.Context, req *proto.ApplyResourceChangeRequest) (*proto.ApplyResourceChangeResponse, error) {
	p.record("apply")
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
