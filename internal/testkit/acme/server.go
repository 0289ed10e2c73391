package acme

import (
	"context"
	"errors"
	"sync/atomic"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// provider answers the calls that `terraform apply` makes. The embedded server is nil, so any other call panics.
type provider struct {
	proto.ProviderServer
	schema *proto.GetProviderSchemaResponse
	spec
	configured atomic.Bool
}

// GetProviderSchema gives Terraform the schema that the test's dump holds.
func (p *provider) GetProviderSchema(
	context.Context, *proto.GetProviderSchemaRequest,
) (*proto.GetProviderSchemaResponse, error) {
	return p.schema, nil
}

// GetResourceIdentitySchemas gives Terraform the identities of the resources whose code has one.
func (p *provider) GetResourceIdentitySchemas(
	context.Context, *proto.GetResourceIdentitySchemasRequest,
) (*proto.GetResourceIdentitySchemasResponse, error) {
	identities := map[string]*proto.ResourceIdentitySchema{}
	for name, resource := range p.Resources {
		if identity := resource.Code.Identity; identity != nil {
			attribute := &proto.ResourceIdentitySchemaAttribute{Name: "name", Type: tftypes.String, RequiredForImport: true}
			identities[name] = &proto.ResourceIdentitySchema{Version: identity.Version, IdentityAttributes: []*proto.ResourceIdentitySchemaAttribute{attribute}}
		}
	}
	return &proto.GetResourceIdentitySchemasResponse{IdentitySchemas: identities}, nil
}

// UpgradeResourceIdentity fails only if the test has scripted a failure for this call.
func (p *provider) UpgradeResourceIdentity(
	_ context.Context, req *proto.UpgradeResourceIdentityRequest,
) (*proto.UpgradeResourceIdentityResponse, error) {
	return &proto.UpgradeResourceIdentityResponse{Diagnostics: p.Resources[req.TypeName].Code.Identity.Upgrade.trigger("")}, nil
}

// MoveResourceState takes the state of the type that the test has named in MovesFrom, and refuses any other in the framework's words.
// The moved state has sample values, unless the test has set Reshapes.
func (p *provider) MoveResourceState(_ context.Context, req *proto.MoveResourceStateRequest) (*proto.MoveResourceStateResponse, error) {
	code := p.Resources[req.TargetTypeName].Code
	if code.MovesFrom != req.SourceTypeName {
		refusal := fault{Error: "The target resource implementation does not include support for the given source resource."}
		return &proto.MoveResourceStateResponse{Diagnostics: refusal.trigger("")}, nil
	}

	schema := p.schema.ResourceSchemas[req.TargetTypeName]
	moved := sampleValue(schema.ValueType())
	if code.Reshapes {
		var err error
		moved, err = code.reshape(schema, req.SourceState).Unmarshal(schema.ValueType())
		if err != nil {
			return nil, err
		}
	}
	state, err := encodeState(schema, moved, sampleValue)
	return &proto.MoveResourceStateResponse{TargetState: state}, err
}

// ValidateProviderConfig accepts any configuration of the test provider, unless the test has scripted a failure here.
func (p *provider) ValidateProviderConfig(
	context.Context, *proto.ValidateProviderConfigRequest,
) (*proto.ValidateProviderConfigResponse, error) {
	return &proto.ValidateProviderConfigResponse{Diagnostics: p.Provider.Code.Validate.trigger("")}, nil
}

// ConfigureProvider records that the test provider was configured, since a test may script plans to panic without that.
// It fails only if the test has scripted a failure for this call.
func (p *provider) ConfigureProvider(
	context.Context, *proto.ConfigureProviderRequest,
) (*proto.ConfigureProviderResponse, error) {
	p.record("configure")
	p.configured.Store(true)
	return &proto.ConfigureProviderResponse{Diagnostics: p.Provider.Code.Configure.trigger("")}, nil
}

// ValidateResourceConfig checks a resource's configuration against the limits that the test has scripted for it, under
// the "code" key of its schema.
func (p *provider) ValidateResourceConfig(
	_ context.Context, req *proto.ValidateResourceConfigRequest,
) (*proto.ValidateResourceConfigResponse, error) {
	config, err := req.Config.Unmarshal(p.schema.ResourceSchemas[req.TypeName].ValueType())
	diagnostics := p.Resources[req.TypeName].Code.validate(leavesOf(config))
	return &proto.ValidateResourceConfigResponse{Diagnostics: diagnostics}, err
}

// ValidateDataResourceConfig accepts any configuration of a data source.
func (*provider) ValidateDataResourceConfig(
	context.Context, *proto.ValidateDataResourceConfigRequest,
) (*proto.ValidateDataResourceConfigResponse, error) {
	return &proto.ValidateDataResourceConfigResponse{}, nil
}

// UpgradeResourceState fits a stored state to the test provider's current schema. It drops removed attributes, as the
// plugin framework does without an upgrader. Then it fails or fills in attributes, if the test has scripted that under
// the "code" key of the resource's schema.
func (p *provider) UpgradeResourceState(
	_ context.Context, req *proto.UpgradeResourceStateRequest,
) (*proto.UpgradeResourceStateResponse, error) {
	schema := p.schema.ResourceSchemas[req.TypeName]
	code := p.Resources[req.TypeName].Code

	stored, err := code.reshape(schema, req.RawState).UnmarshalWithOpts(schema.ValueType(), proto.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: !code.Strict},
	})
	if err != nil {
		return nil, err
	}
	if diagnostics := code.Upgrade.triggerFor(leavesOf(stored)); diagnostics != nil {
		return &proto.UpgradeResourceStateResponse{Diagnostics: diagnostics}, nil
	}

	state, err := encodeState(schema, code.upgrade(stored, req.Version != schema.Version), sampleValue)
	return &proto.UpgradeResourceStateResponse{UpgradedState: state}, err
}

// ReadResource answers a refresh with the state unchanged, since the test provider has no real objects.
func (p *provider) ReadResource(_ context.Context, req *proto.ReadResourceRequest) (*proto.ReadResourceResponse, error) {
	p.record("read")
	return &proto.ReadResourceResponse{NewState: req.CurrentState}, nil
}

// PlanResourceChange plans a resource as the test has scripted under the "code" key of its schema: with failures,
// defaults, and attributes that force a replacement. Computed attributes get made-up values, or stay unknown if the
// test has set Late. With Needed, a plan panics unless the provider was configured first.
func (p *provider) PlanResourceChange(
	_ context.Context, req *proto.PlanResourceChangeRequest,
) (*proto.PlanResourceChangeResponse, error) {
	p.record("plan")
	if p.Provider.Code.Needed && !p.configured.Load() {
		// This is how a real provider fails when it uses an API client that it has not made yet.
		panic("interface conversion: interface {} is nil, not *acme.Client")
	}
	schema := p.schema.ResourceSchemas[req.TypeName]
	code := p.Resources[req.TypeName].Code

	prior, priorErr := req.PriorState.Unmarshal(schema.ValueType())
	config, configErr := req.Config.Unmarshal(schema.ValueType())
	proposed, proposedErr := req.ProposedNewState.Unmarshal(schema.ValueType())
	err := errors.Join(priorErr, configErr, proposedErr)
	if err != nil || proposed.IsNull() { // Terraform proposes null to destroy the resource.
		return &proto.PlanResourceChangeResponse{PlannedState: req.ProposedNewState}, err
	}
	if diagnostics := code.triggerPlanFaults(prior, proposed, leavesOf(config)); diagnostics != nil {
		return &proto.PlanResourceChangeResponse{Diagnostics: diagnostics}, nil
	}

	if code.NeedsPrivate && !prior.IsNull() && len(req.PriorPrivate) == 0 {
		return nil, errors.New("the private data is missing")
	}

	planned := code.plan(prior, proposed, leavesOf(config))
	response := &proto.PlanResourceChangeResponse{RequiresReplace: code.requiresReplace(prior, planned, leavesOf(config))}
	if code.NeedsPrivate {
		response.PlannedPrivate = []byte("{}")
	}
	computedValue := sampleValue
	if code.Late {
		computedValue = unknownValue
	}
	response.PlannedState, err = encodeState(schema, planned, computedValue)
	return response, err
}

// ApplyResourceChange takes the planned state as the new one, since the test provider has no real objects.
func (p *provider) ApplyResourceChange(
	_ context.Context, req *proto.ApplyResourceChangeRequest,
) (*proto.ApplyResourceChangeResponse, error) {
	p.record("apply")
	return &proto.ApplyResourceChangeResponse{NewState: req.PlannedState}, nil
}

// ReadDataSource answers with the data source's configuration, and a sample value for each computed attribute.
func (p *provider) ReadDataSource(
	_ context.Context, req *proto.ReadDataSourceRequest,
) (*proto.ReadDataSourceResponse, error) {
	schema := p.schema.DataSourceSchemas[req.TypeName]
	config, err := req.Config.Unmarshal(schema.ValueType())
	if err != nil {
		return &proto.ReadDataSourceResponse{}, err
	}
	state, err := encodeState(schema, config, sampleValue)
	return &proto.ReadDataSourceResponse{State: state}, err
}

// GetFunctions gives Terraform the signatures of the provider functions that the test's dump holds.
func (p *provider) GetFunctions(context.Context, *proto.GetFunctionsRequest) (*proto.GetFunctionsResponse, error) {
	return &proto.GetFunctionsResponse{Functions: p.schema.Functions}, nil
}

// CallFunction ignores the arguments, and returns a sample value of the function's return type.
func (p *provider) CallFunction(_ context.Context, req *proto.CallFunctionRequest) (*proto.CallFunctionResponse, error) {
	returnType := p.schema.Functions[req.Name].Return.Type
	result, err := proto.NewDynamicValue(returnType, sampleValue(returnType))
	return &proto.CallFunctionResponse{Result: &result}, err
}
