package acme

import (
	"context"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// ImportResourceState finds a resource under any ID. Its attributes have sample values.
func (p *provider) ImportResourceState(
	_ context.Context, req *proto.ImportResourceStateRequest,
) (*proto.ImportResourceStateResponse, error) {
	schema := p.schema.ResourceSchemas[req.TypeName]
	state, err := encodeState(schema, sampleValue(schema.ValueType()), sampleValue)
	imported := []*proto.ImportedResource{{TypeName: req.TypeName, State: state}}
	return &proto.ImportResourceStateResponse{ImportedResources: imported}, err
}
