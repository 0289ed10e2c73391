package guide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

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

// hclWriter renders a sketch as Terraform code, in the syntax of the sketch's own release.
type hclWriter struct {
	*sketch
	// byHand is what a user has changed in that code. Its zero value changes nothing.
	byHand handEdits
}

// hclField is one attribute or nested block, as code.
type hclField struct {
	name, code string
	// standsApart says that the field holds others, and so is written below the simple attributes, after a blank line.
	standsApart bool
}

// asHCL renders a sketch, the least that a user would write for one subject, as Terraform code for a guide's example.
func (s *sketch) asHCL() string { return hclWriter{sketch: s}.code() }

// code is the whole example, formatted: the block that declares the subject, and an output block for each value that
// the example reads.
func (w hclWriter) code() string {
	body := w.object(finding.Path{})
	if w.key.Kind == schema.KindProvider {
		// A provider's block has no name of its own, and nothing can be read from it.
		return formatHCL(fmt.Sprintf("provider %q %s\n", w.key.Name, body))
	}

	blocks := []string{fmt.Sprintf("%s %q %q %s\n", hclBlockTypes[w.key.Kind], w.key.Name, placeholder, body)}
	for _, read := range w.reads {
		if !w.byHand.isOutputDeleted[read.path()] {
			blocks = append(blocks, w.output(read))
		}
	}
	return formatHCL(strings.Join(blocks, "\n"))
}

// formatHCL indents and aligns code as "terraform fmt" does.
func formatHCL(code string) string { return string(hclwrite.Format([]byte(code))) }

// exampleAddress is the address of the block by which an example declares a subject: data.acme_queue.example.
func exampleAddress(key schema.Key) string {
	return finding.Place{Subject: key}.Address(finding.AsInCode) + "." + placeholder
}

// output renders an output block that reads a field, such as acme_queue.example.retry[0].count. read lists the fields
// from the resource down to that one. Terraform demands that the output is marked as sensitive if any of them is.
func (w hclWriter) output(read fieldChain) string {
	path := read.path()
	if rewritten := w.byHand.rewrittenReads[path]; rewritten != nil {
		read = rewritten
	}

	expression := exampleAddress(w.key)
	last := len(read) - 1
	for _, field := range read[:last] {
		expression = hclElement(expression+"."+field.Name, field.Type)
	}

	body := "value = " + expression + "." + read[last].Name
	if read.isSecret() || w.byHand.isMarkedSensitive[path] {
		body += "\nsensitive = true"
	}
	return fmt.Sprintf("output %q {\n%s\n}\n", strings.Join(path.Names(), "_"), body)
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

// object renders the fields that an example sets in the object at a path, between braces. The empty path is the
// resource itself. As in hand-written code, the simple attributes come first, and then each block or nested object
// after a blank line.
func (w hclWriter) object(path finding.Path) string {
	var plain, nested []string
	if path.IsEmpty() && w.needsProviderArgument() {
		plain = append(plain, "provider = "+w.key.Provider)
	}
	for _, field := range w.fieldsIn(path) {
		if field.standsApart {
			nested = append(nested, field.code)
		} else {
			plain = append(plain, field.code)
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

// fieldsIn renders the fields of the object at a path in a Terraform example, in the order of their names. It applies
// w.byHand, the edits that a user has to make by hand for the upgrade, which delete some fields and add others.
func (w hclWriter) fieldsIn(path finding.Path) []hclField {
	fields := slices.Clone(w.byHand.added[path])
	for _, field := range w.setFieldsIn(path) {
		inner := path.Child(field.Name)
		if !w.byHand.isDeleted[inner] {
			fields = append(fields, w.field(inner, field))
		}
	}
	slices.SortFunc(fields, func(a, b hclField) int { return strings.Compare(a.name, b.name) })
	return fields
}

// field renders the field at a path, with all that the example sets inside it. A block, or an attribute that holds
// objects, spans several lines. It is marked to stand apart, below the simple attributes and after a blank line, as in
// hand-written code.
func (w hclWriter) field(path finding.Path, field *schema.Field) hclField {
	if field.Terraform.Syntax == schema.Block {
		return hclField{name: field.Name, code: strings.Join(w.blocks(path, field), "\n\n"), standsApart: true}
	}
	return hclField{
		name:        field.Name,
		code:        field.Name + " = " + w.value(path, field.Type),
		standsApart: field.Type.Innermost().Shape == schema.Object,
	}
}

// needsProviderArgument reports whether an example's resource needs a "provider =" argument. Terraform infers the
// provider from the first word of a resource type. So an example of google-beta's google_bucket has to name its
// provider if the provider google has a google_bucket too.
func (s *sketch) needsProviderArgument() bool {
	implied, _, _ := strings.Cut(s.key.Name, "_")
	inImplied := schema.Key{Kind: s.key.Kind, Name: s.key.Name, Provider: implied}
	return implied != s.key.Provider && s.side.Find(inImplied) != nil
}

// blocks renders the nested block at a path of a Terraform example. A block that the schema requires several times
// is repeated, up to three times. One in a map gets the label "key".
func (w hclWriter) blocks(path finding.Path, field *schema.Field) []string {
	const mostRepeats = 3

	body := w.object(path)
	if field.Type.Shape == schema.Map {
		return []string{field.Name + ` "key" ` + body}
	}
	repeats := min(max(field.Terraform.MinItems, 1), mostRepeats)
	return slices.Repeat([]string{field.Name + " " + body}, int(repeats))
}

// value renders the value of the attribute at a path of a Terraform example, as HCL of type t. A list, a set or a
// map gets one item.
func (w hclWriter) value(path finding.Path, t *schema.Type) string {
	switch {
	case t.IsSequence():
		return "[" + w.value(path, t.Elem) + "]"
	case t.Shape == schema.Map:
		return "{ key = " + w.value(path, t.Elem) + " }"
	case t.Shape == schema.Object:
		return w.object(path)
	}
	return w.valueAt(path)
}
