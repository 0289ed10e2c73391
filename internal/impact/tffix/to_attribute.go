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
	f.inside.isObject = true
	if f.old.Type.Shape == schema.Set && f.new.Type.Shape == schema.List && e.mayRepeat(blocks) {
		return nil, false
	}

	var items []item
	var edits []edit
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
				withComments = e.withCommentsSince(edits[i-1].end, withComments)
			}
			next.above = append(e.commentsBetween(span{withComments.start, whole.start}), next.above...)
			next.after = e.source(span{whole.end, withComments.end})
			whole = withComments
		}
		items = append(items, next)
		edits = append(edits, edit{span: whole})
	}

	value, isPossible := e.valueOfItems(items, f)
	if !isPossible {
		return nil, false
	}

	lines := slices.Concat(value.above, []string{f.new.Name + " = " + value.object})
	edits[0] = e.putFormatted(edits[0].span, strings.Join(lines, e.newline))
	for i := 1; i < len(edits); i++ {
		edits[i] = e.removal(edits[i].span)
		e.movedTo[edits[i].span] = edits[0].start
	}
	return edits, true
}

// mayRepeat reports whether two of the blocks, other than dynamic ones, have the same text, or the same "name" or
// "key". Turning a set of them into a list is then unsafe. A set holds equal blocks once and has an order of its own,
// while a list keeps them all as written, so the provider may come to let the other one win.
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
	object, isPossible := e.objectOf(block, f.inside)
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

// objectOf returns a block's body as an object. Terraform drops what an object has and its type lacks, where it
// refuses the same in a block. So this reports false unless the new release takes all that the block has.
func (e *editor) objectOf(block *hclsyntax.Block, inside container) (string, bool) {
	edits, allFit := e.body(block.Body, inside)

	// An object that begins with "for" would be taken for a for expression.
	if attribute := block.Body.Attributes["for"]; attribute != nil {
		edits = append(edits, edit{spanOf(attribute.NameRange), `"for"`})
	}
	hasBlockNamedFor := slices.Contains(lists.Map(block.Body.Blocks, tfconfig.FieldOf), "for")
	return e.cut(bracesOf(block), edits), allFit && !hasBlockNamedFor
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
	inside := f.inside.withIterator(name, it)

	each := tfconfig.Argument(dynamic, "for_each")
	collection, canLoop := e.expression(each, f.inside)
	object, canConvert := e.objectOf(content, inside)
	label, hasLabel := labelOf(dynamic)
	if !canLoop || !canConvert || hasLabel != (f.new.Type.Shape == schema.Map) {
		return item{}, false
	}

	result := item{object: object}
	copied := []span{spanOf(each.Range()), bracesOf(content)}
	if hasLabel {
		result.key, canConvert = e.expression(label, inside)
		copied = append(copied, spanOf(label.Range()))
	}
	result.above = e.commentsBetween(spanOf(dynamic.Range()), copied...)
	result.loop = loopHeader(name, it, each, collection)

	// The condition alone gives no element to refer to, and would lose the comments in the rest of the for_each.
	condition := conditionOfOne(each)
	if condition != nil && !it.isUsed && len(e.commentsIn(spanOf(each.Range()))) == 0 {
		result.onlyIf, _ = e.expression(condition, f.inside) // It is a part of the collection, which could be converted.
	}
	return result, canConvert
}

// expression returns the text of an expression that moves between a dynamic block and a for expression, with references
// such as rule.value rewritten for their new place. It reports false if they cannot be.
func (e *editor) expression(expr hclsyntax.Expression, at container) (string, bool) {
	edits, isPossible := e.renameIterators(expr, at)
	return e.cut(spanOf(expr.Range()), edits), isPossible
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

// valueOfItems joins a field's converted blocks into the attribute's whole value, which is the object of the returned
// item. That is a map, a list, or for a field that now takes one object: { … }, "condition ? { … } : null" or one([…]).
// It reports false if the field holds no objects, or if it takes one and the blocks may be more.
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
		only.object = only.onlyIf + " ? " + only.object + " : null"
	case only.loop != "":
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

// line writes an item as it stands between the brackets of its collection.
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
