package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// hclBlocks gives the block that declares each kind of Terraform subject.
var hclBlocks = map[schema.SubjectKind]string{
	schema.KindResource: "resource", schema.KindDataSource: "data", schema.KindEphemeralResource: "ephemeral", schema.KindProvider: "provider",
}

// writerFor gives the writer of the language in which users declare a subject, or nil.
func writerFor(format schema.Format, kind schema.SubjectKind) (write func(*sketch) string, language string) {
	switch {
	case format == schema.Terraform && hclBlocks[kind] != "":
		return (*sketch).hcl, "hcl"
	case format == schema.Pulumi && kind != "":
		return (*sketch).pulumi, "yaml"
	case kind == schema.KindKind:
		return (*sketch).manifest, "yaml"
	}
	return nil, ""
}

func (s *sketch) hcl() string {
	code := fmt.Sprintf("%s %q %q %s\n", hclBlocks[s.key.Kind], s.key.Name, "example", s.hclObject(finding.Path{}))
	if s.key.Kind == schema.KindProvider {
		return string(hclwrite.Format(fmt.Appendf(nil, "provider %q %s\n", s.key.Name, s.hclObject(finding.Path{}))))
	}
	for _, way := range s.reads {
		names, expression := []string{}, finding.Place{Subject: s.key}.Address(finding.AsInCode)+".example"
		for i, field := range way {
			names, expression = append(names, field.Name), expression+"."+field.Name
			for t := field.Type; t.Elem != nil && i < len(way)-1; t = t.Elem {
				expression = fmt.Sprintf(map[schema.Shape]string{schema.List: "%s[0]", schema.Set: "one(%s)", schema.Map: `%s["key"]`}[t.Shape], expression)
			}
		}
		if slices.ContainsFunc(way, func(field *schema.Field) bool { return field.Secret }) {
			expression += "\nsensitive = true"
		}
		code += fmt.Sprintf("\noutput %q {\nvalue = %s\n}\n", strings.Join(names, "_"), expression)
	}
	return string(hclwrite.Format([]byte(code)))
}

// hclObject has the plain attributes first, as people write them.
func (s *sketch) hclObject(path finding.Path) string {
	var plain, nested []string
	// Two providers may share names, as google and google-beta do.
	if usual, _, _ := strings.Cut(s.key.Name, "_"); path.IsEmpty() && usual != s.key.Provider && s.side.Find(schema.Key{Kind: s.key.Kind, Name: s.key.Name, Provider: usual}) != nil {
		plain = append(plain, "provider = "+s.key.Provider)
	}
	for _, field := range s.members(path) {
		switch inner := path.Child(field.Name); {
		case field.Terraform.Syntax == schema.Block && field.Type.Shape == schema.Map:
			nested = append(nested, field.Name+` "key" `+s.hclObject(inner))
		case field.Terraform.Syntax == schema.Block:
			nested = append(nested, slices.Repeat([]string{field.Name + " " + s.hclObject(inner)}, int(min(max(field.Terraform.MinItems, 1), 3)))...)
		case field.Type.Innermost().Shape == schema.Object:
			nested = append(nested, field.Name+" = "+s.hclValue(inner, field.Type))
		default:
			plain = append(plain, field.Name+" = "+s.hclValue(inner, field.Type))
		}
	}
	if len(plain)+len(nested) == 0 {
		return "{}"
	}
	if len(plain) > 0 {
		nested = slices.Insert(nested, 0, strings.Join(plain, "\n"))
	}
	return "{\n" + strings.Join(nested, "\n\n") + "\n}"
}

func (s *sketch) hclValue(path finding.Path, t *schema.Type) string {
	switch {
	case t.IsSequence():
		return "[" + s.hclValue(path, t.Elem) + "]"
	case t.Shape == schema.Map:
		return "{ key = " + s.hclValue(path, t.Elem) + " }"
	case t.Shape == schema.Object:
		return s.hclObject(path)
	}
	return s.literal(path)
}

func scalar(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

func mapping(key string, value *yaml.Node, more ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: append([]*yaml.Node{scalar(key), value}, more...)}
}

// unlessEmpty is a key with an object, or nothing.
func unlessEmpty(key string, object *yaml.Node) []*yaml.Node {
	if len(object.Content) == 0 {
		return nil
	}
	return []*yaml.Node{scalar(key), object}
}

func (s *sketch) yamlObject(path finding.Path) *yaml.Node {
	object := &yaml.Node{Kind: yaml.MappingNode}
	for _, field := range s.members(path) {
		object.Content = append(object.Content, scalar(field.Name), s.yamlValue(path.Child(field.Name), field.Type, 0))
	}
	return object
}

func (s *sketch) yamlValue(path finding.Path, t *schema.Type, depth int) *yaml.Node {
	const deepest = 4 // A named list may hold itself.
	switch t = s.chosen(t); {
	case t.IsSequence() && depth < deepest:
		return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{s.yamlValue(path, t.Elem, depth+1)}}
	case t.Shape == schema.Map && depth < deepest:
		return mapping("key", s.yamlValue(path, t.Elem, depth+1))
	case t.Shape == schema.Object:
		return s.yamlObject(path)
	case t.Shape == schema.Opaque:
		return scalar("${" + path.Leaf() + "}")
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(s.literal(path)), &document) != nil {
		return scalar("example")
	}
	value := document.Content[0]
	if value.Value == "example" {
		value.Style = 0
	}
	return value
}

func encoded(root *yaml.Node) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(root) // These nodes always encode.
	return out.String()
}

func (s *sketch) pulumi() string {
	var root *yaml.Node
	switch arguments := s.yamlObject(finding.Path{}); {
	case s.role == schema.Config:
		for i := 0; i < len(arguments.Content); i += 2 {
			arguments.Content[i].Value = s.side.Package.Name + ":" + arguments.Content[i].Value
		}
		return encoded(mapping("config", arguments))
	case s.key.Kind == schema.KindFunction:
		root = mapping("variables", mapping("example", mapping("fn::invoke", mapping("function", scalar(s.key.Name), unlessEmpty("arguments", arguments)...))))
	default:
		root = mapping("resources", mapping("example", mapping("type", scalar(s.key.Name), unlessEmpty("properties", arguments)...)))
	}
	outputs := &yaml.Node{Kind: yaml.MappingNode}
	for _, way := range s.reads {
		expression := "example"
		for i, field := range way {
			expression += "." + field.Name
			for t := field.Type; t.Elem != nil && i < len(way)-1; t = t.Elem {
				expression += map[schema.Shape]string{schema.List: "[0]", schema.Map: ".key"}[t.Shape]
			}
		}
		outputs.Content = append(outputs.Content, scalar(way[len(way)-1].Name), scalar("${"+expression+"}"))
	}
	root.Content = append(root.Content, unlessEmpty("outputs", outputs)...)
	return encoded(root)
}

func (s *sketch) manifest() string {
	at := strings.LastIndexByte(s.key.Name, '/')
	root := mapping("apiVersion", scalar(s.key.Name[:at]), scalar("kind"), scalar(s.key.Name[at+1:]), scalar("metadata"), mapping("name", scalar("example")))
	for pair := range slices.Chunk(s.yamlObject(finding.Path{}).Content, 2) {
		switch pair[0].Value {
		case "apiVersion", "kind", "status":
		case "metadata":
			for own := range slices.Chunk(pair[1].Content, 2) {
				if metadata := root.Content[5]; own[0].Value != "name" {
					metadata.Content = append(metadata.Content, own...)
				}
			}
		default:
			root.Content = append(root.Content, pair...)
		}
	}
	return encoded(root)
}
