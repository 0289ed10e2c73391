package tfconfig

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// jsonReader gives the JSON syntax the tree of the native one. HCL's own reader for it keeps its expressions closed,
// so nothing could stand between them and their operands.
type jsonReader struct {
	diagnostics hcl.Diagnostics
}

// parseJSON reads a file in the JSON syntax.
func parseJSON(file source.File) (*hclsyntax.Body, error) {
	documents, err := document.Parse(file, document.RootOnly)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 || !documents[0].IsObject() {
		return nil, fmt.Errorf("%s:1: a configuration in JSON is one object", file.Name)
	}

	var r jsonReader
	body := r.body(documents[0].Value, topLevel)
	if r.diagnostics.HasErrors() {
		return nil, syntaxError(file, r.diagnostics)
	}
	return body, nil
}

const (
	// topLevel stands for the type of the block around a file's own members.
	topLevel = ""
	// commentKey is the key of a member that a body ignores.
	commentKey = "//"
)

// ownBlocks are the language's own nested blocks, by the block that they are in. A provider's look like attributes.
var ownBlocks = map[string][]string{
	"resource":  {"lifecycle", "provisioner", "connection", escapeBlock},
	"data":      {"lifecycle", escapeBlock},
	"ephemeral": {"lifecycle", escapeBlock},
	"provider":  {escapeBlock},
	"module":    {escapeBlock},
	"action":    {"config"},
	"check":     {"data", "assert"},
	"terraform": {"required_providers"},
	"variable":  {"validation"},
	"dynamic":   {"content"},
}

// literalArguments are the arguments whose strings are plain text, and no templates, by the block that they are in.
var literalArguments = map[string][]string{
	"variable": strings.Fields("default description deprecated"),
	"output":   strings.Fields("description deprecated"),
	"module":   strings.Fields("source version"),
	"provider": strings.Fields("alias version"),
}

// body reads the members of a block, whose type is within.
func (r *jsonReader) body(object document.Value, within string) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, member := range object.Open().Members {
		switch {
		case member.Name == commentKey:
		case isBlockInJSON(member, within):
			body.Blocks = append(body.Blocks, r.blocks(member.Name, nil, member.Value)...)
		default:
			expr := r.argument(member, within)
			body.Attributes[member.Name] = &hclsyntax.Attribute{Name: member.Name, Expr: expr, NameRange: rangeOf(member.Value)}
		}
	}
	return body
}

// isBlockInJSON reports whether a member of an object in a .tf.json file has to be read as blocks, and not as an
// attribute. within is the type of the block that the object is the body of. A provider's blocks look like attributes
// without its schema, so they are read as such, unless they hold a dynamic block, which has to be expanded.
func isBlockInJSON(member document.Node, within string) bool {
	switch {
	case within == topLevel, slices.Contains(ownBlocks[within], member.Name):
		return true
	case slices.Contains([]string{"locals", "module", "output", "variable", "terraform"}, within):
		return false // These hold no blocks of a provider's.
	}
	// Every dynamic block has a for_each, and the byte search saves opening most members.
	return bytes.Contains(member.Raw, []byte(`"for_each"`)) && holdsDynamicBlock(member)
}

// holdsDynamicBlock reports whether a JSON member is, or holds at any depth, something like "dynamic": {"rule":
// {"for_each": …, "content": …}}.
func holdsDynamicBlock(member document.Node) bool {
	if member.Name == "dynamic" && bytes.Contains(member.Raw, []byte(`"content"`)) {
		return true
	}
	return slices.ContainsFunc(member.Open().Members, holdsDynamicBlock)
}

// blocks reads the blocks of one type. Each of their labels is a level of keys, and any level may be a list.
func (r *jsonReader) blocks(blockType string, labels []string, value document.Value) []*hclsyntax.Block {
	if value.IsObject() && len(labels) == labelCounts[blockType] {
		return []*hclsyntax.Block{{Type: blockType, Labels: labels, Body: r.body(value, blockType), TypeRange: rangeOf(value)}}
	}

	var blocks []*hclsyntax.Block
	for _, member := range value.Open().Members {
		switch {
		case !value.IsObject():
			blocks = append(blocks, r.blocks(blockType, labels, member.Value)...)
		case member.Name != commentKey:
			blocks = append(blocks, r.blocks(blockType, append(slices.Clip(labels), member.Name), member.Value)...)
		}
	}
	return blocks
}

// argument reads the value of an attribute in a .tf.json file. within is the type of the block that it is in. A string
// is usually a template, but in a few of the language's own arguments it is a bare expression, such as "list(string)",
// or plain text.
func (r *jsonReader) argument(member document.Node, within string) hclsyntax.Expression {
	switch {
	case within == "variable" && member.Name == "type":
		return r.code(member.Value)
	case member.Name == "replace_triggered_by" && within == "lifecycle":
		items := lists.Map(member.Open().Members, func(item document.Node) hclsyntax.Expression { return r.code(item.Value) })
		return &hclsyntax.TupleConsExpr{Exprs: items, SrcRange: rangeOf(member.Value)}
	case within == "terraform", within == "required_providers", slices.Contains(literalArguments[within], member.Name):
		return expressionOf(member.Value, plainText)
	}
	return expressionOf(member.Value, r.template)
}

// stringReader makes an expression of a JSON string, which is at the given place.
type stringReader func(text string, at hcl.Range) hclsyntax.Expression

// plainText makes a literal of a JSON string in which ${…} has no special meaning, such as a module's source.
func plainText(text string, at hcl.Range) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: at}
}

// template reads a string in which ${…} and %{…} are interpolated.
func (r *jsonReader) template(text string, at hcl.Range) hclsyntax.Expression {
	return r.parseUnlessTooDeep(text, at, hclsyntax.LexTemplate, hclsyntax.ParseTemplate)
}

// code parses a JSON string that holds an expression in the native syntax, such as a variable's type "list(string)". If
// it holds none, the error goes to the reader's diagnostics, which fails the whole file.
func (r *jsonReader) code(value document.Value) hclsyntax.Expression {
	// The lexer serves only to refuse text that nests too deeply for the parser.
	return r.parseUnlessTooDeep(value.Text(), rangeOf(value), hclsyntax.LexExpression, hclsyntax.ParseExpression)
}

// parser is one of HCL's functions that parse a string.
type parser func(code []byte, filename string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics)

// parseUnlessTooDeep parses the text of a JSON string with one of HCL's parsers, and adds any errors to the reader's
// diagnostics. lex is the matching lexer, with which text that nests too deeply is refused before it can exhaust the
// parser's stack.
func (r *jsonReader) parseUnlessTooDeep(text string, at hcl.Range, lex lexer, parse parser) hclsyntax.Expression {
	diagnostics := checkDepth([]byte(text), lex, at.Start)
	if diagnostics.HasErrors() {
		r.diagnostics = r.diagnostics.Extend(diagnostics)
		return plainText(text, at)
	}

	expr, diagnostics := parse([]byte(text), at.Filename, at.Start)
	r.diagnostics = r.diagnostics.Extend(diagnostics)
	return expr
}

// expressionOf reads a JSON value. readString reads each string in it, and each key.
func expressionOf(value document.Value, readString stringReader) hclsyntax.Expression {
	at := rangeOf(value)
	switch {
	case value.IsArray():
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at}
		for _, item := range value.Open().Members {
			tuple.Exprs = append(tuple.Exprs, expressionOf(item.Value, readString))
		}
		return tuple
	case value.IsObject():
		object := &hclsyntax.ObjectConsExpr{SrcRange: at}
		for _, member := range value.Open().Members {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{
				KeyExpr: readString(member.Name, rangeOf(member.Value)), ValueExpr: expressionOf(member.Value, readString),
			})
		}
		return object
	case value.Raw[0] == '"':
		return readString(value.Text(), at)
	}

	scalar := ctyjson.SimpleJSONValue{Value: cty.DynamicVal}
	_ = scalar.UnmarshalJSON(value.Raw) // It has been parsed.
	return &hclsyntax.LiteralValueExpr{Val: scalar.Value, SrcRange: at}
}

// rangeOf returns the line on which a JSON value begins.
func rangeOf(value document.Value) hcl.Range {
	file, line := value.Position()
	return hcl.Range{Filename: file, Start: hcl.Pos{Line: line, Column: 1}}
}
