package tfplugin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Dump gives a binary's schema as "terraform providers schema -json" prints it. Empty sections
// are kept, which tells them from those that a program did not know.
func Dump(ctx context.Context, binary string) ([]byte, error) {
	in, err := start(ctx, binary)
	if err != nil {
		return nil, err
	}
	defer in.stop()
	response, err := in.require(ctx, Question{Call: getSchema})
	if err != nil {
		return nil, fmt.Errorf("the provider did not give its schema: %w", err)
	}
	provider := providerOf(response)
	if identities, err := in.require(ctx, Question{Call: getIdentities}); err == nil {
		provider.Identities = entries(identities, "identity_schemas", identityOf)
	} else if status.Code(err) != codes.Unimplemented {
		return nil, fmt.Errorf("the provider did not give its identity schemas: %w", err)
	}
	return json.Marshal(dump{"1.0", map[string]providerSchema{"local/" + provider.name(binary): provider}}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

// providerFile takes the provider's name from terraform-provider-helm_v3.0.0_x5 and the like.
var providerFile = regexp.MustCompile(`^terraform-provider-([a-z0-9]+(?:-[a-z0-9]+)*?)(?:-v?\d+\..*|[_.].*)?$`)

// name is the one in the binary's name or, without that, the word that its resources begin with. The protocol has none.
func (p providerSchema) name(binary string) string {
	if match := providerFile.FindStringSubmatch(filepath.Base(binary)); match != nil {
		return match[1]
	}
	if names := slices.AppendSeq(slices.Collect(maps.Keys(p.Resources)), maps.Keys(p.DataSources)); len(names) > 0 {
		word, _, _ := strings.Cut(slices.Min(names), "_")
		return word
	}
	return "provider"
}

type dump struct {
	FormatVersion string                    `json:"format_version"`
	Providers     map[string]providerSchema `json:"provider_schemas"`
}

type providerSchema struct {
	Provider           subject             `json:"provider"`
	Resources          map[string]subject  `json:"resource_schemas"`
	DataSources        map[string]subject  `json:"data_source_schemas"`
	Functions          map[string]function `json:"functions"`
	EphemeralResources map[string]subject  `json:"ephemeral_resource_schemas"`
	Identities         map[string]identity `json:"resource_identity_schemas"`
	ListResources      map[string]subject  `json:"list_resource_schemas"`
	Actions            map[string]action   `json:"action_schemas"`
	StateStores        map[string]subject  `json:"state_store_schemas"`
}

func providerOf(m message) providerSchema {
	return providerSchema{
		Provider: subjectOf(m.child("provider")), Resources: entries(m, "resource_schemas", subjectOf),
		DataSources: entries(m, "data_source_schemas", subjectOf), Functions: entries(m, "functions", functionOf),
		EphemeralResources: entries(m, "ephemeral_resource_schemas", subjectOf), ListResources: entries(m, "list_resource_schemas", subjectOf),
		Actions:     entries(m, "action_schemas", func(m message) action { return action{subjectOf(m.child("schema")).Block} }),
		StateStores: entries(m, "state_store_schemas", subjectOf),
	}
}

type subject struct {
	Version int64 `json:"version"`
	Block   block `json:"block"`
}

type action struct {
	Block block `json:"block"`
}

func subjectOf(m message) subject { return subject{m.get("version").Int(), blockOf(m.child("block"))} }

// prose is what blocks and attributes both say of themselves.
type prose struct {
	Description        string `json:"description,omitempty"`
	DescriptionKind    string `json:"description_kind"`
	Deprecated         bool   `json:"deprecated,omitzero"`
	DeprecationMessage string `json:"deprecation_message,omitempty"`
}

func proseOf(m message) prose {
	return prose{m.text("description"), cmp.Or(strings.ToLower(m.choice("description_kind")), "plain"), m.flag("deprecated"), m.text("deprecation_message")}
}

type block struct {
	Attributes map[string]attribute   `json:"attributes,omitempty"`
	Blocks     map[string]nestedBlock `json:"block_types,omitempty"`
	prose
}

type nestedBlock struct {
	Nesting  string `json:"nesting_mode"`
	Block    block  `json:"block"`
	MinItems int64  `json:"min_items,omitzero"`
	MaxItems int64  `json:"max_items,omitzero"`
}

func blockOf(m message) block {
	b := block{Attributes: attributesOf(m), Blocks: map[string]nestedBlock{}, prose: proseOf(m)}
	for nested := range m.items("block_types") {
		b.Blocks[nested.text("type_name")] = nestedBlock{
			strings.ToLower(nested.choice("nesting")), blockOf(nested.child("block")), nested.get("min_items").Int(), nested.get("max_items").Int(),
		}
	}
	return b
}

type attribute struct {
	Type   jsontext.Value `json:"type,omitzero"`
	Nested *nestedType    `json:"nested_type,omitzero"`
	prose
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

func attributesOf(holder message) map[string]attribute {
	attributes := map[string]attribute{}
	for m := range holder.items("attributes") {
		a := attribute{
			prose: proseOf(m), Required: m.flag("required"), Optional: m.flag("optional"), Computed: m.flag("computed"),
			Sensitive: m.flag("sensitive"), WriteOnly: m.flag("write_only"),
		}
		if m.has("nested_type") {
			a.Nested = &nestedType{attributesOf(m.child("nested_type")), strings.ToLower(m.child("nested_type").choice("nesting"))}
		} else {
			a.Type = typeOf(m)
		}
		attributes[m.text("name")] = a
	}
	return attributes
}

// typeOf is a type in the notation that the protocol and the dump share.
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

func functionOf(m message) function {
	f := function{Description: m.text("description"), Summary: m.text("summary"), DeprecationMessage: m.text("deprecation_message"), Returns: typeOf(m.child("return"))}
	for item := range m.items("parameters") {
		f.Parameters = append(f.Parameters, parameterOf(item))
	}
	if m.has("variadic_parameter") {
		f.Variadic = new(parameterOf(m.child("variadic_parameter")))
	}
	return f
}

func parameterOf(m message) parameter {
	return parameter{m.text("name"), m.text("description"), m.flag("allow_null_value"), typeOf(m)}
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

func identityOf(m message) identity {
	id := identity{m.get("version").Int(), map[string]identityAttribute{}}
	for item := range m.items("identity_attributes") {
		id.Attributes[item.text("name")] = identityAttribute{typeOf(item), item.text("description"), item.flag("required_for_import"), item.flag("optional_for_import")}
	}
	return id
}
