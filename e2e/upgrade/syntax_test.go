//go:build e2e

package upgrade

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// block is a block of a generated configuration, which can be written in the native syntax or in JSON.
type block struct {
	kind      string
	labels    []string
	arguments []argument
	blocks    []block
}

// argument is an argument of a block. Its expression is in the native syntax, on one line.
type argument struct {
	name, expression string
}

// native writes the block in the native syntax, with each line after the given indent.
func (b block) native(indent string) string {
	var text strings.Builder
	text.WriteString(indent + b.kind)
	for _, label := range b.labels {
		fmt.Fprintf(&text, " %q", label)
	}
	text.WriteString(" {\n")
	for _, a := range b.arguments {
		fmt.Fprintf(&text, "%s  %s = %s\n", indent, a.name, a.expression)
	}
	for _, nested := range b.blocks {
		text.WriteString(nested.native(indent + "  "))
	}
	text.WriteString(indent + "}\n")
	return text.String()
}

// jsonFile writes blocks as a file in the JSON syntax.
func jsonFile(blocks []block) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(block{blocks: blocks}.jsonBody())
	if err != nil {
		panic(err) // Maps, lists and strings always have a JSON form.
	}
	return text.String()
}

// jsonBody gives the block's content in the JSON syntax. One nested block of a kind is an object, and several are a list.
func (b block) jsonBody() map[string]any {
	body := map[string]any{}
	for _, a := range b.arguments {
		body[a.name] = a.jsonValue()
	}

	byKind := map[string][]any{}
	for _, nested := range b.blocks {
		value := nested.jsonBody()
		for _, label := range slices.Backward(nested.labels) {
			value = map[string]any{label: value}
		}
		byKind[nested.kind] = append(byKind[nested.kind], value)
	}
	for kind, values := range byKind {
		body[kind] = values
		if len(values) == 1 {
			body[kind] = values[0]
		}
	}
	return body
}

// jsonValue gives the argument's value in the JSON syntax. That is a template, but for the arguments that Terraform
// reads without evaluating them.
func (a argument) jsonValue() any {
	switch a.name {
	case "type", "iterator":
		return a.expression
	case "source", "default":
		return json.RawMessage(a.expression)
	case "ignore_changes":
		return []string{a.expression[1 : len(a.expression)-1]} // The generator lists one path between the brackets.
	default:
		return "${" + a.expression + "}"
	}
}
