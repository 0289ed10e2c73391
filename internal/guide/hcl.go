package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// hclBlockTypes gives the type of the block that declares each kind of Terraform subject.
var hclBlockTypes = map[schema.SubjectKind]string{
	schema.KindResource:          "resource",
	schema.KindDataSource:        "data",
	schema.KindEphemeralResource: "ephemeral",
	schema.KindProvider:          "provider",
}

// asHCL writes the sketch as a formatted Terraform configuration: the subject's block, and an output for each value that is read.
func (s *sketch) asHCL() string {
	body := s.hclObject(finding.Path{})
	if s.key.Kind == schema.KindProvider {
		// A provider's block has no name of its own, and nothing can be read from it.
		return formatHCL(fmt.Sprintf("provider %q %s\n", s.key.Name, body))
	}

	blocks := []string{fmt.Sprintf("%s %q %q %s\n", hclBlockTypes[s.key.Kind], s.key.Name, placeholder, body)}
	blocks = append(blocks, lists.Map(s.reads, s.hclOutput)...)
	return formatHCL(strings.Join(blocks, "\n"))
}

// formatHCL indents and aligns code as "terraform fmt" does.
func formatHCL(code string) string { return string(hclwrite.Format([]byte(code))) }

// hclOutput writes an output block that reads the field at the end of a way, such as acme_queue.example.retry[0].count.
// Terraform demands that it is marked as sensitive if any field on the way is.
func (s *sketch) hclOutput(read way) string {
	expression := finding.Place{Subject: s.key}.Address(finding.AsInCode) + "." + placeholder
	last := len(read) - 1
	for _, field := range read[:last] {
		expression = hclElement(expression+"."+field.Name, field.Type)
	}

	body := "value = " + expression + "." + read[last].Name
	if slices.ContainsFunc(read, func(field *schema.Field) bool { return field.Secret }) {
		body += "\nsensitive = true"
	}
	names := lists.Map(read, func(field *schema.Field) string { return field.Name })
	return fmt.Sprintf("output %q {\n%s\n}\n", strings.Join(names, "_"), body)
}

// hclElement extends an expression of some type to one for a single value in it, through all its lists, sets and maps.
func hclElement(expression string, t *schema.Type) string {
	switch t.Shape {
	case schema.List:
		return hclElement(expression+"[0]", t.Elem)
	case schema.Set:
		return hclElement("one("+expression+")", t.Elem)
	case schema.Map:
		return hclElement(expression+`["key"]`, t.Elem)
	}
	return expression
}

// hclObject writes the fields that are set in the object at a path, between braces. As people
// write them, the plain attributes come first, and then each block or nested object after a blank line.
func (s *sketch) hclObject(path finding.Path) string {
	var plain, nested []string
	if path.IsEmpty() && s.needsProviderArgument() {
		plain = append(plain, "provider = "+s.key.Provider)
	}
	for _, field := range s.setFieldsIn(path) {
		inner := path.Child(field.Name)
		switch {
		case field.Terraform.Syntax == schema.Block:
			nested = append(nested, s.hclBlocks(inner, field)...)
		case field.Type.Innermost().Shape == schema.Object:
			nested = append(nested, field.Name+" = "+s.hclValue(inner, field.Type))
		default:
			plain = append(plain, field.Name+" = "+s.hclValue(inner, field.Type))
		}
	}

	var paragraphs []string
	if len(plain) > 0 {
		paragraphs = append(paragraphs, strings.Join(plain, "\n"))
	}
	paragraphs = append(paragraphs, nested...)
	if len(paragraphs) == 0 {
		return "{}"
	}
	return "{\n" + strings.Join(paragraphs, "\n\n") + "\n}"
}

// needsProviderArgument reports whether Terraform would take the subject for another provider's. It goes by the
// first word of a type's name, so a google_bucket of google-beta has to name its provider where google has one too.
func (s *sketch) needsProviderArgument() bool {
	implied, _, _ := strings.Cut(s.key.Name, "_")
	inImplied := schema.Key{Kind: s.key.Kind, Name: s.key.Name, Provider: implied}
	return implied != s.key.Provider && s.side.Find(inImplied) != nil
}

// hclBlocks writes the nested block at a path. A block that is required several times is repeated, up to three.
func (s *sketch) hclBlocks(path finding.Path, field *schema.Field) []string {
	const mostRepeats = 3

	body := s.hclObject(path)
	if field.Type.Shape == schema.Map {
		return []string{field.Name + ` "key" ` + body}
	}
	repeats := min(max(field.Terraform.MinItems, 1), mostRepeats)
	return slices.Repeat([]string{field.Name + " " + body}, int(repeats))
}

// hclValue writes a value of a type for the attribute at a path. A list, a set or a map gets one item.
func (s *sketch) hclValue(path finding.Path, t *schema.Type) string {
	switch {
	case t.IsSequence():
		return "[" + s.hclValue(path, t.Elem) + "]"
	case t.Shape == schema.Map:
		return "{ key = " + s.hclValue(path, t.Elem) + " }"
	case t.Shape == schema.Object:
		return s.hclObject(path)
	}
	return s.valueAt(path)
}
