package tfplugin

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Dump starts a provider's binary, and returns its schema as "terraform providers schema -json" prints it.
// Empty sections are kept, so that a reader can tell them from sections that an older Terraform did not know.
// protocol is the version of the plugin protocol that the provider chose.
func Dump(ctx context.Context, binary string) (encoded []byte, protocol int, err error) {
	running, err := startInstance(ctx, binary)
	if err != nil {
		return nil, 0, err
	}
	defer running.stop()

	response, err := running.callOrFail(ctx, Question{Call: getSchema})
	if err != nil {
		return nil, 0, fmt.Errorf("the provider did not give its schema: %w", err)
	}
	provider := convertProvider(response)

	// A provider from before resource identities does not implement this call.
	identities, err := running.callOrFail(ctx, Question{Call: getIdentities})
	if err == nil {
		provider.Identities = convertMap(identities, "identity_schemas", convertIdentity)
	} else if status.Code(err) != codes.Unimplemented {
		return nil, 0, fmt.Errorf("the provider did not give its identity schemas: %w", err)
	}

	address := "local/" + provider.guessName(binary)
	document := dump{FormatVersion: "1.0", Providers: map[string]providerSchema{address: provider}}
	encoded, err = json.Marshal(document, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return encoded, running.client.NegotiatedVersion(), err
}

// providerFileName matches the file name of a provider's binary, and captures
// the provider's name: "helm" in "terraform-provider-helm_v3.0.0_x5".
var providerFileName = lazyregexp.New(`^terraform-provider-([a-z0-9]+(?:-[a-z0-9]+)*?)(?:-v?\d+\..*|[_.].*)?$`)

// guessName returns the provider's name, which the plugin protocol does not tell. It is taken from the
// binary's file name or, failing that, from the start of a resource's name: "aws" from "aws_instance".
func (p providerSchema) guessName(binary string) string {
	if match := providerFileName.FindStringSubmatch(filepath.Base(binary)); match != nil {
		return match[1]
	}

	typeNames := slices.Collect(maps.Keys(p.Resources))
	typeNames = slices.AppendSeq(typeNames, maps.Keys(p.DataSources))
	if len(typeNames) == 0 {
		return "provider"
	}
	prefix, _, _ := strings.Cut(slices.Min(typeNames), "_")
	return prefix
}

// dump and the types below it mirror the JSON that "terraform providers schema -json" prints.
type dump struct {
	FormatVersion string                    `json:"format_version"`
	Providers     map[string]providerSchema `json:"provider_schemas"`
}

type providerSchema struct {
	Provider           versionedSchema            `json:"provider"`
	Resources          map[string]versionedSchema `json:"resource_schemas"`
	DataSources        map[string]versionedSchema `json:"data_source_schemas"`
	Functions          map[string]function        `json:"functions"`
	EphemeralResources map[string]versionedSchema `json:"ephemeral_resource_schemas"`
	Identities         map[string]identity        `json:"resource_identity_schemas"`
	ListResources      map[string]versionedSchema `json:"list_resource_schemas"`
	Actions            map[string]action          `json:"action_schemas"`
	StateStores        map[string]versionedSchema `json:"state_store_schemas"`
}

// convertProvider turns the response to GetProviderSchema into the form that Terraform's
// JSON dump has. Resource identities are left out, since they come from another call.
func convertProvider(response message) providerSchema {
	return providerSchema{
		Provider:           convertSchema(response.getMessage("provider")),
		Resources:          convertMap(response, "resource_schemas", convertSchema),
		DataSources:        convertMap(response, "data_source_schemas", convertSchema),
		Functions:          convertMap(response, "functions", convertFunction),
		EphemeralResources: convertMap(response, "ephemeral_resource_schemas", convertSchema),
		ListResources:      convertMap(response, "list_resource_schemas", convertSchema),
		Actions:            convertMap(response, "action_schemas", convertAction),
		StateStores:        convertMap(response, "state_store_schemas", convertSchema),
	}
}

// versionedSchema is the schema of a resource, a data source or the like.
type versionedSchema struct {
	Version int64 `json:"version"`
	Block   block `json:"block"`
}

// convertSchema turns the protocol's schema of a resource or the like into the form that Terraform's JSON dump has.
func convertSchema(m message) versionedSchema {
	return versionedSchema{Version: m.get("version").Int(), Block: convertBlock(m.getMessage("block"))}
}

type action struct {
	Block block `json:"block"`
}

// convertAction turns the protocol's schema of an action into the form that Terraform's JSON dump has.
func convertAction(m message) action {
	return action{Block: convertSchema(m.getMessage("schema")).Block}
}

// documentation is the fields by which both blocks and attributes describe themselves.
type documentation struct {
	Description        string `json:"description,omitempty"`
	DescriptionKind    string `json:"description_kind"`
	Deprecated         bool   `json:"deprecated,omitzero"`
	DeprecationMessage string `json:"deprecation_message,omitempty"`
}

// convertDocumentation reads the description and the deprecation of a block or an attribute, for Terraform's JSON dump.
func convertDocumentation(m message) documentation {
	kind := strings.ToLower(m.getEnumName("description_kind"))
	if kind == "" {
		kind = "plain"
	}
	return documentation{
		Description:        m.getString("description"),
		DescriptionKind:    kind,
		Deprecated:         m.getBool("deprecated"),
		DeprecationMessage: m.getString("deprecation_message"),
	}
}

type block struct {
	Attributes map[string]attribute   `json:"attributes,omitempty"`
	Blocks     map[string]nestedBlock `json:"block_types,omitempty"`
	documentation
}

type nestedBlock struct {
	Nesting  string `json:"nesting_mode"`
	Block    block  `json:"block"`
	MinItems int64  `json:"min_items,omitzero"`
	MaxItems int64  `json:"max_items,omitzero"`
}

// convertBlock turns one of the protocol's blocks, with all that it nests, into the form that Terraform's JSON dump has.
func convertBlock(m message) block {
	nestedBlocks := map[string]nestedBlock{}
	for nested := range m.eachMessage("block_types") {
		nestedBlocks[nested.getString("type_name")] = nestedBlock{
			Nesting:  strings.ToLower(nested.getEnumName("nesting")),
			Block:    convertBlock(nested.getMessage("block")),
			MinItems: nested.get("min_items").Int(),
			MaxItems: nested.get("max_items").Int(),
		}
	}
	return block{Attributes: convertAttributes(m), Blocks: nestedBlocks, documentation: convertDocumentation(m)}
}

type attribute struct {
	Type   jsontext.Value `json:"type,omitzero"`
	Nested *nestedType    `json:"nested_type,omitzero"`
	documentation
	Required  bool `json:"required,omitzero"`
	Optional  bool `json:"optional,omitzero"`
	Computed  bool `json:"computed,omitzero"`
	Sensitive bool `json:"sensitive,omitzero"`
	WriteOnly bool `json:"write_only,omitzero"`
}

type nestedType struct {
	Attributes map[string]attribute `json:"attributes,omitempty"`
	Nesting    string               `json:"nesting_mode"`
}

// convertAttributes turns the attributes of a block or of a nested
// type into the form that Terraform's JSON dump has, keyed by their names.
func convertAttributes(parent message) map[string]attribute {
	attributes := map[string]attribute{}
	for m := range parent.eachMessage("attributes") {
		converted := attribute{
			documentation: convertDocumentation(m),
			Required:      m.getBool("required"),
			Optional:      m.getBool("optional"),
			Computed:      m.getBool("computed"),
			Sensitive:     m.getBool("sensitive"),
			WriteOnly:     m.getBool("write_only"),
		}
		if m.has("nested_type") {
			nested := m.getMessage("nested_type")
			converted.Nested = &nestedType{
				Attributes: convertAttributes(nested),
				Nesting:    strings.ToLower(nested.getEnumName("nesting")),
			}
		} else {
			converted.Type = typeOf(m)
		}
		attributes[m.getString("name")] = converted
	}
	return attributes
}

// typeOf returns the Terraform type of an attribute, a parameter or a result. The protocol already
// holds it as the JSON that the dump has, such as ["list","string"], so it needs no conversion.
func typeOf(m message) jsontext.Value { return m.get("type").Bytes() }

type function struct {
	Description        string         `json:"description,omitempty"`
	Summary            string         `json:"summary,omitempty"`
	DeprecationMessage string         `json:"deprecation_message,omitempty"`
	Returns            jsontext.Value `json:"return_type"`
	Parameters         []parameter    `json:"parameters,omitempty"`
	Variadic           *parameter     `json:"variadic_parameter,omitzero"`
}

type parameter struct {
	Name        string         `json:"name,omitempty"`
	Description string         `json:"description,omitempty"`
	Nullable    bool           `json:"is_nullable,omitzero"`
	Type        jsontext.Value `json:"type"`
}

// convertFunction turns the protocol's signature of a provider function into the form that Terraform's JSON dump has.
func convertFunction(m message) function {
	converted := function{
		Description:        m.getString("description"),
		Summary:            m.getString("summary"),
		DeprecationMessage: m.getString("deprecation_message"),
		Returns:            typeOf(m.getMessage("return")),
	}
	for item := range m.eachMessage("parameters") {
		converted.Parameters = append(converted.Parameters, convertParameter(item))
	}
	if m.has("variadic_parameter") {
		converted.Variadic = new(convertParameter(m.getMessage("variadic_parameter")))
	}
	return converted
}

// convertParameter turns a parameter of a provider function into the form that Terraform's JSON dump has.
func convertParameter(m message) parameter {
	return parameter{
		Name:        m.getString("name"),
		Description: m.getString("description"),
		Nullable:    m.getBool("allow_null_value"),
		Type:        typeOf(m),
	}
}

type identity struct {
	Version    int64                        `json:"version"`
	Attributes map[string]identityAttribute `json:"attributes,omitempty"`
}

type identityAttribute struct {
	Type        jsontext.Value `json:"type"`
	Description string         `json:"description,omitempty"`
	Required    bool           `json:"required_for_import,omitzero"`
	Optional    bool           `json:"optional_for_import,omitzero"`
}

// convertIdentity turns a resource's identity schema, which lists the
// attributes that it is imported by, into the form that Terraform's JSON dump has.
func convertIdentity(m message) identity {
	attributes := map[string]identityAttribute{}
	for item := range m.eachMessage("identity_attributes") {
		attributes[item.getString("name")] = identityAttribute{
			Type:        typeOf(item),
			Description: item.getString("description"),
			Required:    item.getBool("required_for_import"),
			Optional:    item.getBool("optional_for_import"),
		}
	}
	return identity{Version: m.get("version").Int(), Attributes: attributes}
}
