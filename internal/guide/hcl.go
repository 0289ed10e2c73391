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

// asHCL renders an example for the guide as formatted Terraform code: the block that declares the subject, and an
// output block for each value that the example reads.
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

// hclOutput renders a Terraform output block for an example that reads a field, such as
// acme_queue.example.retry[0].count. read lists the fields from the resource down to that one. Terraform demands that
// the output is marked as sensitive if any of them is.
func (s *sketch) hclOutput(read fieldChain) string {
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

// hclElement extends a Terraform expression of type t so that it selects a single element, through any nested lists,
// sets and maps: "retry" becomes "retry[0]" for a list. An example needs that to read a field of the element.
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

// hclObject renders the fields that an example sets in the object at a path, as HCL between braces. The empty path is
// the resource itself. As in hand-written code, the simple attributes come first, and then each block or nested object
// after a blank line.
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

// needsProviderArgument reports whether an example's resource needs a "provider =" argument. Terraform infers the
// provider from the first word of a resource type. So an example of google-beta's google_bucket has to name its
// provider if the provider google has a google_bucket too.
func (s *sketch) needsProviderArgument() bool {
	implied, _, _ := strings.Cut(s.key.Name, "_")
	inImplied := schema.Key{Kind: s.key.Kind, Name: s.key.Name, Provider: implied}
	return implied != s.key.Provider && s.side.Find(inImplied) != nil
}

// hclBlocks renders the nested block at a path of a Terraform example. A block that the schema requires several times
// is repeated, up to three times. One in a map gets the label "key".
func (s *sketch) hclBlocks(path finding.Path, field *schema.Field) []string {
	const mostRepeats = 3

	body := s.hclObject(path)
	if field.Type.Shape == schema.Map {
		return []string{field.Name + ` "key" ` + body}
	}
	repeats := min(max(field.Terraform.MinItems, 1), mostRepeats)
	return slices.Repeat([]string{field.Name + " " + body}, int(repeats))
}

// hclValue renders the value of the attribute at a path of a Terraform example, as HCL of type t. A list, a set or a
// map gets one item.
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
