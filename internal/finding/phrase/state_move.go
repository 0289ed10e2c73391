package phrase

import "github.com/schemarelease/schemarelease/internal/base/text"

// StateMove has the facts for a guide's advice on keeping resources whose type gives way to another.
// Each of its methods returns a paragraph of Markdown.
type StateMove struct {
	// From and To are the old and the new Terraform address of one such resource, as an example.
	From, To string
	// Only, unless empty, lists the old types that the advice is for, where others beside them need other advice.
	Only []string
}

// ByMovedBlock returns a guide's advice on keeping a Terraform resource whose type is replaced by another, where the
// provider is known to accept a moved block between the two.
func (m StateMove) ByMovedBlock() string { return m.paragraph(m.movedBlock()) }

// PerhapsByMovedBlock returns a guide's advice on keeping a Terraform resource whose type is replaced by another, where
// the provider may or may not accept a moved block: try one, and otherwise import the resource again.
func (m StateMove) PerhapsByMovedBlock() string {
	return m.paragraph(m.movedBlock() + " If the plan says that the move is not supported, delete the block, and " + m.reimport())
}

// ByImport returns a guide's advice on keeping a Terraform resource whose type is replaced by another, where the
// provider refuses a moved block: import the resource again.
func (m StateMove) ByImport() string { return m.paragraph(m.reimport()) }

// ByAlias is the advice for a Pulumi resource that its package gives no alias.
func (m StateMove) ByAlias() string {
	return m.paragraph(text.Marked("name its old type, or its old URN, in its `aliases` option. " +
		"Check in the preview that it is not replaced."))
}

// paragraph returns a guide's advice in Markdown: "To keep an existing resource, " followed by the steps. If the advice
// is only for some resource types, it names those in place of "resource".
func (m StateMove) paragraph(steps text.Rich) string {
	resource := text.Rich("resource")
	if len(m.Only) > 0 {
		resource = text.List(text.EachAsCode(m.Only), "or")
	}
	return text.Richf("To keep an existing %s, %s", resource, steps).Markdown()
}

// movedBlock returns the steps by which users move a resource's state to its new type with a moved block. They begin in
// lower case, since they continue the sentence "To keep an existing resource, …".
func (m StateMove) movedBlock() text.Rich {
	return text.Richf("add a `moved` block from its old address to its new one, as from `%s` to `%s`. "+
		"That needs Terraform 1.8 or OpenTofu 1.10, or later.", m.From, m.To)
}

// reimport tells users to take a resource out of the state and import it again. Terraform's "removed" block and its
// "state show" command both need the old type's schema, which the new provider lacks. So the text uses "state rm", and
// has users note the ID before they upgrade.
func (m StateMove) reimport() text.Rich {
	return text.Richf("take it out of the state and import it again. Note its import ID before you upgrade. "+
		"Once your code has the new type, run `terraform state rm %s` and `terraform import %s ID`.", m.From, m.To)
}
