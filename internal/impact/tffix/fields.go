package tffix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// container is a block or an object that is being edited, with its type in each release.
type container struct {
	place            finding.Place
	oldType, newType *schema.Type
	// newTopLevelType is the new type of the whole resource, which decides whether a field in it takes blocks.
	newTopLevelType *schema.Type

	// isObject says that the container is an object once it is edited, so that it can hold no blocks.
	isObject bool
	// isInUncomparedSuccessor says that the container is in a resource or a field whose successor only the config
	// names. No finding tells the user how those two differ, so the edit has to check that itself.
	isInUncomparedSuccessor bool
	// iterators has how the names change that are given by the dynamic blocks and for expressions around the container.
	iterators map[string]*iterator
}

// field is one of a container's fields, as each release has it.
type field struct {
	// contents is the container for the objects or blocks that the field has.
	contents container
	old, new *schema.Field
}

// isRenamed reports whether the field has another name in the new release.
func (f field) isRenamed() bool { return f.old.Name != f.new.Name }

// fieldOf pairs the field that a block or an object (at) sets under a name with the field to set in the new release,
// which has another name after a rename. It reports false if the new release has none that can be set. isSet says which
// names the block or object sets already, since a rename must not lead to one of them.
func (f *fixer) fieldOf(at container, name string, isSet func(name string) bool) (field, bool) {
	// contents describes the blocks or objects that the field holds. It starts as a copy of their parent, from which
	// they inherit what is in scope, and gets its own place and types.
	found := field{contents: at, old: at.oldType.Field(name), new: at.newType.Field(name)}
	found.contents.place = at.place.In(name)

	newName := f.newNameOf(found.contents.place) // Without a rename this is name itself, for which isSet is true.
	successor := at.newType.Field(newName)
	if successor != nil && !isSet(successor.Name) {
		found.new = successor
		// A successor that only the config names, unlike a rename that was found, has not been compared with the field.
		isOnlyInConfig := f.renames[found.contents.place].NewName() == ""
		found.contents.isInUncomparedSuccessor = at.isInUncomparedSuccessor || isOnlyInConfig
	}
	if found.new == nil || found.new.Terraform.ReadOnly {
		return field{}, false
	}

	// A name that only the new release has was written for it.
	if found.old == nil {
		found.old = found.new
	}
	found.contents.oldType = found.old.Type.Innermost()
	found.contents.newType = found.new.Type.Innermost()
	return found, true
}

// bodyEdits returns the edits that carry a block's attributes and nested blocks over to the new release. allFit says
// that the new release takes the whole block after them. A field that cannot be carried over, or whose change is
// waived, makes that false, but the others are edited all the same.
func (e *editor) bodyEdits(body *hclsyntax.Body, at container) (edits []edit, allFit bool) {
	blocksByField := lists.Groups(body.Blocks, tfconfig.FieldOf)
	names := lists.Distinct(body.Blocks, tfconfig.FieldOf)
	for name := range body.Attributes {
		names = append(names, name)
	}
	isSet := func(name string) bool { return slices.Contains(names, name) }

	allFit = e.setsWhatIsNeeded(at, names)
	for _, attribute := range tfconfig.AttributesOf(body) {
		var fieldEdits []edit
		f, fits := e.fieldOf(at, attribute.Name, isSet)
		fits = fits && !e.isWaivedAt(f.contents.place, attribute.NameRange)
		if fits {
			fieldEdits, fits = e.attributeEdits(attribute, f)
		}
		edits = append(edits, fieldEdits...)
		allFit = allFit && fits
	}

	for _, blocks := range blocksByField {
		var fieldEdits []edit
		f, fits := e.fieldOf(at, tfconfig.FieldOf(blocks[0]), isSet)
		fits = fits && !e.isWaivedAt(f.contents.place, blocks[0].TypeRange)
		if fits {
			fieldEdits, fits = e.blockEdits(blocks, f, at.isObject)
		}
		edits = append(edits, fieldEdits...)
		allFit = allFit && fits
	}
	return edits, allFit
}

// setsWhatIsNeeded reports whether a block or an object that sets the given names will have every field that it needs
// after the renames. An object of a plain object type needs all its attributes, since Terraform demands them. Newly
// required fields are needed only in a successor that the config names: that was never compared with what it replaces,
// so no finding would tell the user of them.
func (f *fixer) setsWhatIsNeeded(at container, names []string) bool {
	isSet := map[string]bool{}
	for _, name := range names {
		isSet[name] = true
		isSet[f.newNameOf(at.place.In(name))] = true
	}

	return lists.All(at.newType.Fields, func(needed *schema.Field) bool {
		isMember := at.isObject && needed.Terraform.Syntax == schema.Member
		isNewlyRequired := at.isInUncomparedSuccessor && needed.Required.IsInput() && !wasRequired(at.oldType, needed.Name)
		isNeeded := isMember || isNewlyRequired
		return isSet[needed.Name] || !isNeeded
	})
}

// wasRequired reports whether the old type has a required field of the given name. A block that lacks such a field and
// worked before must get it from another file, through an override.
func wasRequired(oldType *schema.Type, name string) bool {
	old := oldType.Field(name)
	return old != nil && old.Required.IsInput()
}

// attributeEdits returns the edits that carry "name = value" over to the new release: it becomes blocks, or gets
// another name or another shape of value. It reports whether the new release takes the result. If not, it is not
// renamed.
func (e *editor) attributeEdits(attribute *hclsyntax.Attribute, f field) ([]edit, bool) {
	if f.new.Terraform.Syntax == schema.Block {
		blocks, isPossible := e.asBlocks(spanOf(attribute.SrcRange), attribute.Expr, f)
		if !isPossible {
			return nil, false
		}
		return []edit{e.replaceWithBlocks(spanOf(attribute.SrcRange), blocks)}, true
	}

	edits, fits := e.valueEdits(attribute.Expr, f)
	if !f.isRenamed() {
		return edits, fits
	}
	if !fits {
		return nil, false
	}
	return append(edits, e.renameAttribute(spanOf(attribute.NameRange), attribute.EqualsRange.Start.Byte, f.new.Name)), true
}

// renameAttribute returns the edit that gives an attribute or a key another name. equals is the offset of its equals
// sign. If several spaces align that with those of its neighbours, it stays in its column as far as it can.
func (e *editor) renameAttribute(name span, equals int, newName string) edit {
	padding := e.source(span{name.end, equals})
	if len(padding) < 2 || strings.Trim(padding, " ") != "" {
		return edit{name, newName}
	}
	spaces := max(equals-name.start-len(newName), 1)
	return edit{span{name.start, equals}, newName + strings.Repeat(" ", spaces)}
}

// blockEdits returns the edits that carry all the nested blocks for one field over to the new release. It reports
// whether the new release accepts the edited code. The blocks become an attribute if the field can no longer be written
// as blocks, or if the block around them becomes an object (isInObject). Otherwise their contents are edited, and they
// are renamed if all of that fits.
func (e *editor) blockEdits(blocks []*hclsyntax.Block, f field, isInObject bool) ([]edit, bool) {
	if f.contents.newType.Shape != schema.Object || f.contents.oldType.Shape != schema.Object {
		return nil, false
	}
	if isInObject || !f.new.TakesBlocksIn(f.contents.newTopLevelType) {
		return e.asAttribute(blocks, f)
	}

	var edits []edit
	allFit := true
	if f.contents.isInUncomparedSuccessor {
		// No finding says how a successor that the config names differs, so it has to take the same form and number.
		allFit = f.old.Type.IsWrittenLike(f.new.Type) && f.new.Terraform.MaxItems == f.old.Terraform.MaxItems
	}
	for _, block := range blocks {
		content := contentOf(block)
		if content == nil {
			return nil, false
		}
		inside := f.contents
		if tfconfig.IsDynamic(block) {
			inside = inside.withUnchangedIterator(tfconfig.IteratorOf(block))
		}
		bodyEdits, fits := e.bodyEdits(content.Body, inside)
		edits = append(edits, bodyEdits...)
		allFit = allFit && fits
	}
	if !f.isRenamed() {
		return edits, allFit
	}

	if !allFit {
		return nil, false
	}
	for _, block := range blocks {
		edits = append(edits, e.renameBlock(block, f.new.Name)...)
	}
	return edits, true
}

// contentOf returns the block that has a nested block's fields: the block itself, or a dynamic one's content.
// It returns nil for a dynamic block that Terraform would refuse.
func contentOf(block *hclsyntax.Block) *hclsyntax.Block {
	if !tfconfig.IsDynamic(block) {
		return block
	}
	contents := tfconfig.BlocksOf(block, "content")
	if len(contents) != 1 || tfconfig.Argument(block, "for_each") == nil {
		return nil
	}
	return contents[0]
}

// renameBlock returns the edits that give a nested block another name.
func (e *editor) renameBlock(block *hclsyntax.Block, newName string) []edit {
	if !tfconfig.IsDynamic(block) {
		return []edit{{spanOf(block.TypeRange), newName}}
	}

	edits := []edit{{spanOf(block.LabelRanges[0]), strconv.Quote(newName)}}
	if tfconfig.Argument(block, "iterator") == nil {
		// The label names the iterator too, by which the content goes on referring to it.
		each := block.Body.Attributes["for_each"].SrcRange.Start.Byte
		edits = append(edits, insertAt(each, "iterator = "+block.Labels[0]+e.newline+e.indentationAt(each)))
	}
	return edits
}
