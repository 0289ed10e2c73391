package tfconfig

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// jsonReader gives the JSON syntax the tree of the native one. hcl's own reader for it
// keeps its expressions closed, so their references could not be followed.
type jsonReader struct {
	diagnostics hcl.Diagnostics
}

func parseJSON(file source.File) (*hclsyntax.Body, error) {
	documents, err := document.Parse(file, document.RootOnly)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 || !documents[0].IsObject() {
		return nil, fmt.Errorf("%s:1: a configuration in JSON is one object", file.Name)
	}
	var r jsonReader
	body := r.body(documents[0].Value, "")
	if r.diagnostics.HasErrors() {
		return nil, syntaxError(file, r.diagnostics)
	}
	return body, nil
}

// ownBlocks are those of the language itself, by the block that they are in. A provider's blocks look like attributes.
var ownBlocks = map[string][]string{
	"resource": {"lifecycle", "provisioner", "connection"}, "data": {"lifecycle"}, "ephemeral": {"lifecycle"}, "action": {"config"},
	"check": {"data", "assert"}, "terraform": {"required_providers"}, "dynamic": {"content"},
}

func (r *jsonReader) body(object document.Value, within string) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, member := range object.Open().Members {
		holdsDynamic := member.Name == "dynamic" || bytes.Contains(member.Raw, []byte(`"dynamic":`))
		switch {
		case member.Name == "//":
		case within == "" || slices.Contains(ownBlocks[within], member.Name), holdsDynamic && !slices.Contains([]string{"locals", "module", "output", "variable"}, within):
			body.Blocks = append(body.Blocks, r.blocks(member.Name, nil, member.Value)...)
		default:
			body.Attributes[member.Name] = &hclsyntax.Attribute{Name: member.Name, Expr: r.expression(member.Value), NameRange: rangeOf(member.Value)}
		}
	}
	return body
}

func (r *jsonReader) blocks(blockType string, labels []string, value document.Value) (blocks []*hclsyntax.Block) {
	if value.IsObject() && len(labels) == labelCounts[blockType] {
		return []*hclsyntax.Block{{Type: blockType, Labels: labels, Body: r.body(value, blockType), TypeRange: rangeOf(value)}}
	}
	for _, member := range value.Open().Members {
		if !value.IsObject() {
			blocks = append(blocks, r.blocks(blockType, labels, member.Value)...)
		} else if member.Name != "//" {
			blocks = append(blocks, r.blocks(blockType, append(slices.Clip(labels), member.Name), member.Value)...)
		}
	}
	return blocks
}

func (r *jsonReader) expression(value document.Value) hclsyntax.Expression {
	at := rangeOf(value)
	switch value.Raw[0] {
	case '"':
		template, diagnostics := hclsyntax.ParseTemplate([]byte(value.Text()), at.Filename, at.Start)
		if diagnostics.HasErrors() && bytes.Contains(value.Raw, []byte("${")) {
			r.diagnostics = r.diagnostics.Extend(diagnostics)
		}
		return template
	case '[':
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at}
		for _, item := range value.Open().Members {
			tuple.Exprs = append(tuple.Exprs, r.expression(item.Value))
		}
		return tuple
	case '{':
		object := &hclsyntax.ObjectConsExpr{SrcRange: at}
		for _, member := range value.Open().Members {
			key := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(member.Name), SrcRange: rangeOf(member.Value)}
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: r.expression(member.Value)})
		}
		return object
	}
	scalar := ctyjson.SimpleJSONValue{Value: cty.DynamicVal}
	_ = scalar.UnmarshalJSON(value.Raw) // It has been parsed.
	return &hclsyntax.LiteralValueExpr{Val: scalar.Value, SrcRange: at}
}

func rangeOf(value document.Value) hcl.Range {
	file, line := value.Position()
	return hcl.Range{Filename: file, Start: hcl.Pos{Line: line, Column: 1}}
}
