package acme

import (
	"encoding/json"

	tfjson "github.com/hashicorp/terraform-json"
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// providerSchema converts a provider's schemas, as `terraform providers schema -json` prints them, to the plugin
// protocol's answer to GetProviderSchema. That lets the test provider serve whatever schema a test writes.
func providerSchema(dump *tfjson.ProviderSchema) *proto.GetProviderSchemaResponse {
	response := &proto.GetProviderSchemaResponse{
		Provider:          &proto.Schema{Block: &proto.SchemaBlock{}},
		ResourceSchemas:   convertSchemas(dump.ResourceSchemas),
		DataSourceSchemas: convertSchemas(dump.DataSourceSchemas),
		Functions:         map[string]*proto.Function{},
	}
	if dump.ConfigSchema != nil {
		response.Provider.Block = convertBlock(dump.ConfigSchema.Block)
	}

	for name, signature := range dump.Functions {
		function := &proto.Function{Return: &proto.FunctionReturn{Type: convertType(signature.ReturnType)}}
		for _, parameter := range signature.Parameters {
			function.Parameters = append(function.Parameters, &proto.FunctionParameter{
				Name: parameter.Name,
				Type: convertType(parameter.Type),
			})
		}
		response.Functions[name] = function
	}
	return response
}

// convertSchemas turns a dump's schemas of resources or data sources into the plugin protocol's, by name.
func convertSchemas(dumps map[string]*tfjson.Schema) map[string]*proto.Schema {
	converted := map[string]*proto.Schema{}
	for name, dump := range dumps {
		converted[name] = &proto.Schema{Version: int64(dump.Version), Block: convertBlock(dump.Block)}
	}
	return converted
}

var blockNesting = map[tfjson.SchemaNestingMode]proto.SchemaNestedBlockNestingMode{
	tfjson.SchemaNestingModeSingle: proto.SchemaNestedBlockNestingModeSingle,
	tfjson.SchemaNestingModeGroup:  proto.SchemaNestedBlockNestingModeGroup,
	tfjson.SchemaNestingModeList:   proto.SchemaNestedBlockNestingModeList,
	tfjson.SchemaNestingModeSet:    proto.SchemaNestedBlockNestingModeSet,
	tfjson.SchemaNestingModeMap:    proto.SchemaNestedBlockNestingModeMap,
}

// convertBlock turns a block of a schema dump, with its attributes and nested blocks, into the plugin protocol's.
func convertBlock(dump *tfjson.SchemaBlock) *proto.SchemaBlock {
	converted := &proto.SchemaBlock{Attributes: convertAttributes(dump.Attributes), Deprecated: dump.Deprecated}
	for name, nested := range dump.NestedBlocks {
		converted.BlockTypes = append(converted.BlockTypes, &proto.SchemaNestedBlock{
			TypeName: name, Block: convertBlock(nested.Block), Nesting: blockNesting[nested.NestingMode],
			MinItems: int64(nested.MinItems), MaxItems: int64(nested.MaxItems),
		})
	}
	return converted
}

var objectNesting = map[tfjson.SchemaNestingMode]proto.SchemaObjectNestingMode{
	tfjson.SchemaNestingModeSingle: proto.SchemaObjectNestingModeSingle,
	tfjson.SchemaNestingModeList:   proto.SchemaObjectNestingModeList,
	tfjson.SchemaNestingModeSet:    proto.SchemaObjectNestingModeSet,
	tfjson.SchemaNestingModeMap:    proto.SchemaObjectNestingModeMap,
}

// convertAttributes turns the attributes of a schema dump's block or nested type into the plugin protocol's.
func convertAttributes(dumps map[string]*tfjson.SchemaAttribute) []*proto.SchemaAttribute {
	var converted []*proto.SchemaAttribute
	for name, dump := range dumps {
		attribute := &proto.SchemaAttribute{
			Name: name, Required: dump.Required, Optional: dump.Optional, Computed: dump.Computed,
			Sensitive: dump.Sensitive, WriteOnly: dump.WriteOnly, Deprecated: dump.Deprecated,
		}
		if nested := dump.AttributeNestedType; nested != nil {
			attribute.NestedType = &proto.SchemaObject{
				Attributes: convertAttributes(nested.Attributes),
				Nesting:    objectNesting[nested.NestingMode],
			}
		} else {
			attribute.Type = convertType(dump.AttributeType)
		}
		converted = append(converted, attribute)
	}
	return converted
}

// convertType turns a dump's cty type into the plugin protocol's, by way of the JSON form that both libraries share.
func convertType(dump json.Marshaler) tftypes.Type {
	encoded, err := dump.MarshalJSON()
	panicOn(err)
	parsed, err := tftypes.ParseJSONType(encoded) //nolint:staticcheck // It is the library's only parser of that form.
	panicOn(err)
	return parsed
}
