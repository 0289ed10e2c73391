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

// holder is a block or an object that is being edited, with its type in each release.
type holder struct {
	place            finding.Place
	oldType, newType *schema.Type
	// resource is the new type of the whole resource.
	resource *schema.Type

	// isObject says that the holder is an object once it is edited, so that it can hold no blocks.
	isObject bool
	// isUncompared says that the holder is in something that has a stated successor. No comparison of those two will
	// tell the user what else differs, so the edit has to see to that.
	isUncompared bool
	// iterators has how the names change that are given by the dynamic blocks and for expressions around the holder.
	iterators map[string]*iterator
}

// field is one of a holder's fields, as each release has it.
type field struct {
	// inside is the holder for the objects or blocks that the field has.
	inside   holder
	old, new *schema.Field
}

// isRenamed reports whether the field has another name in the new release.
func (f field) isRenamed() bool { return f.old.Name != f.new.Name }

// fieldOf finds the field that a holder has under a name, and reports whether the new release has one that can be set
// in its place. isSet says which names the holder sets, since a rename must not lead to one of them.
func (f *fixer) fieldOf(at holder, name string, isSet func(name string) bool) (field, bool) {
	found := field{inside: at, old: at.oldType.Field(name), new: at.newType.Field(name)}
	found.inside.place = at.place.In(name)

	if successor := at.newType.Field(f.newNameOf(found.inside.place)); successor != nil && !isSet(successor.Name) {
		found.new = successor
		found.inside.isUncompared = at.isUncompared || f.renames[found.inside.place].NewName() == ""
	}
	if found.new == nil || found.new.Terraform.ReadOnly {
		return field{}, false
	}

	// A name that only the new release has was written for it.
	if found.old == nil {
		found.old = found.new
	}
	found.inside.oldType = found.old.Type.Innermost()
	found.inside.newType = found.new.Type.Innermost()
	return found, true
}

// body returns the edits of a block's attributes and nested blocks, and reports whether the new release takes them all
// then. A field that cannot be carried over gets no edits, and the others get theirs all the same.
func (e *editor) body(body *hclsyntax.Body, at holder) (edits []edit, allFit bool) {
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
		fits = fits && !e.isWaivedAt(f.inside.place, attribute.NameRange)
		if fits {
			fieldEdits, fits = e.attribute(attribute, f)
		}
		edits = append(edits, fieldEdits...)
		allFit = allFit && fits
	}

	for _, blocks := range blocksByField {
		var fieldEdits []edit
		f, fits := e.fieldOf(at, tfconfig.FieldOf(blocks[0]), isSet)
		fits = fits && !e.isWaivedAt(f.inside.place, blocks[0].TypeRange)
		if fits {
			fieldEdits, fits = e.blocks(blocks, f, at.isObject)
		}
		edits = append(edits, fieldEdits...)
		allFit = allFit && fits
	}
	return edits, allFit
}

// setsWhatIsNeeded reports whether a holder that sets some names has each field that an edit must not leave it without.
// An object of a plain object type needs all its attributes. What a successor requires would be reported nowhere.
func (f *fixer) setsWhatIsNeeded(at holder, names []string) bool {
	isSet := map[string]bool{}
	for _, name := range names {
		isSet[name] = true
		isSet[f.newNameOf(at.place.In(name))] = true
	}

	return lists.All(at.newType.Fields, func(needed *schema.Field) bool {
		isMember := at.isObject && needed.Terraform.Syntax == schema.Member
		isNewlyRequired := at.isUncompared && needed.Required.IsInput() && !wasRequired(at.oldType, needed.Name)
		return isSet[needed.Name] || !isMember && !isNewlyRequired
	})
}

// wasRequired reports whether an old type requires a field. A block that lacks it then gets it from another file.
func wasRequired(oldType *schema.Type, name string) bool {
	old := oldType.Field(name)
	return old != nil && old.Required.IsInput()
}

// attribute returns the edits of a field that is written as an attribute, and reports whether it fits then.
func (e *editor) attribute(attribute *hclsyntax.Attribute, f field) ([]edit, bool) {
	if f.new.Terraform.Syntax == schema.Block {
		blocks, isPossible := e.asBlocks(spanOf(attribute.SrcRange), attribute.Expr, f)
		if !isPossible {
			return nil, false
		}
		return []edit{e.putOnOwnLines(spanOf(attribute.SrcRange), blocks)}, true
	}

	edits, fits := e.value(attribute.Expr, f)
	if !f.isRenamed() {
		return edits, fits
	}
	if !fits {
		return nil, false
	}
	return append(edits, e.renameAttribute(spanOf(attribute.NameRange), attribute.EqualsRange.Start.Byte, f.new.Name)), true
}

// renameAttribute returns the edit that gives an attribute or a key another name. If spaces have aligned its equals
// sign with those of its neighbours, it keeps that in its column as far as it can.
func (e *editor) renameAttribute(name span, equals int, newName string) edit {
	padding := e.source(span{name.end, equals})
	if len(padding) < 2 || strings.Trim(padding, " ") != "" {
		return edit{name, newName}
	}
	spaces := max(equals-name.start-len(newName), 1)
	return edit{span{name.start, equals}, newName + strings.Repeat(" ", spaces)}
}

// blocks returns the edits of a field that is written as blocks, and reports whether it fits then.
// isInObject says that the block around them becomes an object.
func (e *editor) blocks(blocks []*hclsyntax.Block, f field, isInObject bool) ([]edit, bool) {
	if f.inside.newType.Shape != schema.Object || f.inside.oldType.Shape != schema.Object {
		return nil, false
	}
	if isInObject || !f.new.TakesBlocksIn(f.inside.resource) {
		return e.asAttribute(blocks, f)
	}

	var edits []edit
	allFit := !f.inside.isUncompared || f.old.Type.IsWrittenLike(f.new.Type) && f.new.Terraform.MaxItems == f.old.Terraform.MaxItems
	for _, block := range blocks {
		content := contentOf(block)
		if content == nil {
			return nil, false
		}
		inside := f.inside
		if tfconfig.IsDynamic(block) {
			inside = inside.withIterator(tfconfig.IteratorOf(block), nil)
		}
		bodyEdits, fits := e.body(content.Body, inside)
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
