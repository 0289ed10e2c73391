package acme

import (
	"encoding/json"

	tfjson "github.com/hashicorp/terraform-json"
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// providerSchema turns a dump back into the response that it was made from.
func providerSchema(dump *tfjson.ProviderSchema) *proto.GetProviderSchemaResponse {
	response := &proto.GetProviderSchemaResponse{
		Provider:          &proto.Schema{Block: &proto.SchemaBlock{}},
		ResourceSchemas:   schemas(dump.ResourceSchemas),
		DataSourceSchemas: schemas(dump.DataSourceSchemas),
		Functions:         map[string]*proto.Function{},
	}
	if dump.ConfigSchema != nil {
		response.Provider.Block = block(dump.ConfigSchema.Block)
	}
	for name, signature := range dump.Functions {
		function := &proto.Function{Return: &proto.FunctionReturn{Type: valueType(signature.ReturnType)}}
		for _, parameter := range signature.Parameters {
			function.Parameters = append(function.Parameters, &proto.FunctionParameter{Name: parameter.Name, Type: valueType(parameter.Type)})
		}
		response.Functions[name] = function
	}
	return response
}

func schemas(dumps map[string]*tfjson.Schema) map[string]*proto.Schema {
	converted := map[string]*proto.Schema{}
	for name, dump := range dumps {
		converted[name] = &proto.Schema{Version: int64(dump.Version), Block: block(dump.Block)}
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

func block(dump *tfjson.SchemaBlock) *proto.SchemaBlock {
	converted := &proto.SchemaBlock{Attributes: attributes(dump.Attributes), Deprecated: dump.Deprecated}
	for name, nested := range dump.NestedBlocks {
		converted.BlockTypes = append(converted.BlockTypes, &proto.SchemaNestedBlock{
			TypeName: name, Block: block(nested.Block), Nesting: blockNesting[nested.NestingMode],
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

func attributes(dumps map[string]*tfjson.SchemaAttribute) []*proto.SchemaAttribute {
	var converted []*proto.SchemaAttribute
	for name, dump := range dumps {
		attribute := &proto.SchemaAttribute{
			Name: name, Required: dump.Required, Optional: dump.Optional, Computed: dump.Computed,
			Sensitive: dump.Sensitive, WriteOnly: dump.WriteOnly, Deprecated: dump.Deprecated,
		}
		if nested := dump.AttributeNestedType; nested != nil {
			attribute.NestedType = &proto.SchemaObject{Attributes: attributes(nested.Attributes), Nesting: objectNesting[nested.NestingMode]}
		} else {
			attribute.Type = valueType(dump.AttributeType)
		}
		converted = append(converted, attribute)
	}
	return converted
}

// valueType crosses between the two libraries by the JSON form of a type, which they share.
func valueType(dump json.Marshaler) tftypes.Type {
	encoded, err := dump.MarshalJSON()
	check(err)
	parsed, err := tftypes.ParseJSONType(encoded) //nolint:staticcheck // It is the library's only parser of that form.
	check(err)
	return parsed
}
