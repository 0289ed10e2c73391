package tffix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file turns blocks into an attribute.

// item is one block, or one dynamic block, as a part of an attribute's value.
type item struct {
	// object is the block's body in its braces.
	object string
	// key is the block's label, for a map.
	key string
	// loop is "for rule in var.rules :" for a dynamic block, and is empty for any other.
	loop string
	// onlyIf is the condition of a dynamic block that makes one block or none, and does not use its iterator.
	onlyIf string
	// above are the comments to write above the item, and after is what follows it on its last line.
	above []string
	after string
}

// asAttribute returns the edits that put one attribute in place of all the blocks for a field: two blocks "rule { … }"
// become "rule = [{ … }, { … }]". It stands where the first block stood, and the others are removed. It reports false
// if the attribute would not mean the same.
func (e *editor) asAttribute(blocks []*hclsyntax.Block, f field) ([]edit, bool) {
	f.contents.isObject = true // Each block becomes an object, so the blocks inside it have to become attributes too.
	// A set holds equal blocks once, where a list would keep them all.
	setBecomesList := f.old.Type.Shape == schema.Set && f.new.Type.Shape == schema.List
	if setBecomesList && e.mayRepeat(blocks) {
		return nil, false
	}

	var items []item
	var spans []span
	for i, block := range blocks {
		next, isPossible := e.itemOf(block, f)
		if !isPossible {
			return nil, false
		}

		// The comments around a block go along with it, unless it is the only one, and so stays where it is.
		whole := spanOf(block.Range())
		if len(blocks) > 1 {
			withComments := e.withCommentsAfter(e.withCommentsAbove(whole))
			if i > 0 {
				withComments = e.withCommentsSince(spans[i-1].end, withComments)
			}
			next.above = append(e.commentsBetween(span{withComments.start, whole.start}), next.above...)
			next.after = e.source(span{whole.end, withComments.end})
			whole = withComments
		}
		items = append(items, next)
		spans = append(spans, whole)
	}

	value, isPossible := e.valueOfItems(items, f)
	if !isPossible {
		return nil, false
	}

	lines := slices.Concat(value.above, []string{f.new.Name + " = " + value.object})
	attribute := e.replaceFormatted(spans[0], strings.Join(lines, e.newline))
	edits := []edit{attribute}
	for _, later := range spans[1:] {
		removal := e.removal(later)
		edits = append(edits, removal)
		e.movedTo[removal.span] = attribute.start // A hit in the removed block is then looked for in the attribute.
	}
	return edits, true
}

// mayRepeat reports whether two of the blocks, other than dynamic ones, have the same text, or the same "name" or
// "key". Turning a set of them into a list is then unsafe. A set holds equal blocks once, where a list keeps both. And
// if a provider takes the last of two blocks with one name, it may now take the other, since a set has an order of its
// own.
func (e *editor) mayRepeat(blocks []*hclsyntax.Block) bool {
	var identities []string
	for _, block := range lists.Reject(blocks, tfconfig.IsDynamic) {
		identity := bracesOf(block)
		if name := cmp.Or(tfconfig.Argument(block, "name"), tfconfig.Argument(block, "key")); name != nil {
			identity = spanOf(name.Range())
		}
		identities = append(identities, text.SingleSpaced(e.source(identity)))
	}
	return len(lists.WithoutRepeats(identities)) < len(identities)
}

// itemOf converts one block into an element of the attribute that replaces it, and reports whether that is possible. A
// map needs the block's one label as its key, and nothing else takes one.
func (e *editor) itemOf(block *hclsyntax.Block, f field) (item, bool) {
	if tfconfig.IsDynamic(block) {
		return e.itemOfDynamic(block, f)
	}

	isMap := f.new.Type.Shape == schema.Map
	object, isPossible := e.objectOf(block, f.contents)
	if !isPossible || isMap != (len(block.Labels) == 1) {
		return item{}, false
	}

	result := item{object: object, above: e.commentsBetween(spanOf(block.Range()), bracesOf(block))}
	if isMap {
		result.key = e.source(spanOf(block.LabelRanges[0]))
	}
	return result, true
}

// bracesOf returns the span of a block's body with its braces.
func bracesOf(block *hclsyntax.Block) span {
	return span{block.OpenBraceRange.Start.Byte, block.CloseBraceRange.End.Byte}
}

// objectOf returns the text of a block's body as an object, and reports whether the new release takes every field in
// it. That matters since Terraform refuses an unknown field in a block, but silently drops one from an object.
func (e *editor) objectOf(block *hclsyntax.Block, inside container) (string, bool) {
	edits, allFit := e.bodyEdits(block.Body, inside)

	// An object that begins with "for" would be taken for a for expression.
	if attribute := block.Body.Attributes["for"]; attribute != nil {
		edits = append(edits, edit{spanOf(attribute.NameRange), `"for"`})
	}
	// A nested block becomes an attribute through another edit, which does not quote its name.
	hasBlockNamedFor := slices.Contains(lists.Map(block.Body.Blocks, tfconfig.FieldOf), "for")
	return e.textToMove(bracesOf(block), edits), allFit && !hasBlockNamedFor
}

// itemOfDynamic converts a dynamic block into the parts of a for expression, and reports whether that is possible. With
// "for_each = var.rules" and "content { port = rule.value }", those make "for rule in var.rules : { port = rule }". If
// the for_each only switches one block on or off, the item has that condition too.
func (e *editor) itemOfDynamic(dynamic *hclsyntax.Block, f field) (item, bool) {
	content := contentOf(dynamic)
	if content == nil {
		return item{}, false
	}

	name := tfconfig.IteratorOf(dynamic)
	// The key needs a name of its own in a for expression, which nothing in the block may use yet.
	it := &iterator{keySuffix: "_key"}
	for strings.Contains(e.source(spanOf(dynamic.Range())), name+it.keySuffix) {
		it.keySuffix += "_"
	}
	inside := f.contents.withIterator(name, it)

	each := tfconfig.Argument(dynamic, "for_each")
	collection, canLoop := e.movedExpression(each, f.contents)
	object, canConvert := e.objectOf(content, inside) // This sets it.isUsed if the content refers to the iterator.
	// "labels = [rule.key]" gives each block a label. A map needs that as its key, and any other type has no place for
	// it.
	label, hasLabel := labelOf(dynamic)
	isMap := f.new.Type.Shape == schema.Map
	if !canLoop || !canConvert || hasLabel != isMap {
		return item{}, false
	}

	result := item{object: object}
	// The item has the text of these spans. The comments outside them go above it.
	copied := []span{spanOf(each.Range()), bracesOf(content)}
	if hasLabel {
		result.key, canConvert = e.movedExpression(label, inside)
		copied = append(copied, spanOf(label.Range()))
	}
	result.above = e.commentsBetween(spanOf(dynamic.Range()), copied...)
	result.loop = loopHeader(name, it, each, collection)

	// With "for_each = var.on ? [1] : []", the loop can give way to the condition var.on. That drops the list, so the
	// content must not use its element, and the for_each must have no comments to lose.
	condition := conditionOfOne(each)
	if condition != nil && !it.isUsed && len(e.commentsIn(spanOf(each.Range()))) == 0 {
		result.onlyIf, _ = e.movedExpression(condition, f.contents) // It is a part of the collection, which could be converted.
	}
	return result, canConvert
}

// movedExpression returns the text of an expression that moves between a dynamic block and a for expression, with
// references such as rule.value rewritten for their new place. It reports false if they cannot be.
func (e *editor) movedExpression(expr hclsyntax.Expression, at container) (string, bool) {
	edits, isPossible := e.renameIterators(expr, at)
	return e.textToMove(spanOf(expr.Range()), edits), isPossible
}

// labelOf returns the expression for the one label of the blocks that a dynamic block makes, if they have one.
func labelOf(dynamic *hclsyntax.Block) (hclsyntax.Expression, bool) {
	labels, isList := tfconfig.Argument(dynamic, "labels").(*hclsyntax.TupleConsExpr)
	if !isList || len(labels.Exprs) != 1 {
		return nil, false
	}
	return labels.Exprs[0], true
}

// loopHeader writes the start of the for expression that takes a dynamic block's place: "for rule in var.rules :", or
// "for rule_key, rule in …" if the key is used. name is the iterator's, each is the for_each, and collection is its new
// text.
func loopHeader(name string, it *iterator, each hclsyntax.Expression, collection string) string {
	if _, isConditional := each.(*hclsyntax.ConditionalExpr); isConditional {
		collection = "(" + collection + ")" // It would parse without them, but has two colons then.
	}
	if it.isKeyUsed {
		name = name + it.keySuffix + ", " + name
	}
	return "for " + name + " in " + collection + " :"
}

// conditionOfOne returns the condition of a for_each that is written as "condition ? [item] : []", and otherwise nil.
func conditionOfOne(each hclsyntax.Expression) hclsyntax.Expression {
	conditional, isConditional := each.(*hclsyntax.ConditionalExpr)
	if isConditional && lengthOf(conditional.TrueResult) == 1 && lengthOf(conditional.FalseResult) == 0 {
		return conditional.Condition
	}
	return nil
}

// lengthOf returns the number of items in a list that is written out, and -1 for any other expression.
func lengthOf(expr hclsyntax.Expression) int {
	if list, isList := expr.(*hclsyntax.TupleConsExpr); isList {
		return len(list.Exprs)
	}
	return -1
}

// valueOfItems joins a field's converted blocks into the attribute's whole value. That is a map, a list, or for a field
// that now takes one object: { … }, "condition ? { … } : null" or one([…]). Only two fields of the result count: object
// is the value's text, and above has the comments to write over the attribute. It reports false if the field holds no
// objects, or if it takes one and the blocks may be more.
func (e *editor) valueOfItems(items []item, f field) (item, bool) {
	switch {
	case f.new.Type.Shape == schema.Map && f.new.Type.Elem.Shape == schema.Object:
		return item{object: e.collection(items, mapSyntax)}, true
	case f.new.Type.IsSequence() && f.new.Type.Elem.Shape == schema.Object:
		return item{object: e.collection(items, listSyntax)}, true
	case f.new.Type.Shape != schema.Object:
		return item{}, false
	}

	only := items[0]
	wasSingle := f.old.Terraform.MaxItems == 1 || f.old.Type.Shape == schema.Object
	switch {
	case len(items) > 1:
		return item{object: "one(" + e.collection(items, listSyntax) + ")"}, wasSingle
	case only.onlyIf != "":
		// It was a dynamic block that a condition switched on or off.
		only.object = only.onlyIf + " ? " + only.object + " : null"
	case only.loop != "":
		// It was any other dynamic block, and loop is like "for rule in var.rules :".
		only.object = "one([" + only.loop + " " + only.object + "])"
		return only, wasSingle
	}
	return only, true
}

// collectionSyntax is how a list or a map is written.
type collectionSyntax struct {
	opening, closing string
	// separator follows each item that is written out, and join is the function that joins several collections.
	separator, join string
}

var (
	listSyntax = collectionSyntax{opening: "[", closing: "]", separator: ",", join: "concat"}
	mapSyntax  = collectionSyntax{opening: "{", closing: "}", join: "merge"}
)

// collection writes converted blocks as a list or a map, in their order. Each dynamic block becomes a for expression,
// and is joined with the blocks before and after it, as in concat([{ … }], [for rule in var.rules : { … }]).
func (e *editor) collection(items []item, syntax collectionSyntax) string {
	var parts, lines []string
	for i, next := range items {
		lines = append(lines, next.above...)
		lines = append(lines, next.line(syntax))

		endsPart := next.loop != "" || i+1 == len(items) || items[i+1].loop != ""
		if endsPart {
			parts = append(parts, e.enclose(syntax.opening, lines, syntax.closing))
			lines = nil
		}
	}

	if len(parts) == 1 {
		return parts[0]
	}
	return e.enclose(syntax.join+"(", lists.Map(parts, func(part string) string { return part + "," }), ")")
}

// line writes a converted block as it stands between the brackets of its list or map, followed by any comment that came
// after the block (i.after). Only a plain element of a list needs a separator. A for expression stands alone in its
// brackets, and line breaks separate the entries of a map.
func (i item) line(syntax collectionSyntax) string {
	switch {
	case i.loop != "" && i.key != "":
		return i.loop + " " + i.key + " => " + i.object + i.after
	case i.loop != "":
		return i.loop + " " + i.object + i.after
	case i.key != "":
		return i.key + " = " + i.object + i.after
	}
	return i.object + syntax.separator + i.after
}
