package tffix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file turns an attribute into blocks.

// madeBlock is a block that takes the place of a part of an attribute's value.
type madeBlock struct {
	text string
	// copied are the spans of the file that the text holds, in their order.
	copied []span
}

// asBlocks returns the text of the blocks that replace an attribute or an object's member, with its comments: "rule =
// [{ … }, { … }]" becomes two blocks "rule { … }". whole spans its name and its value. It reports false if the objects
// are not written out, as in "rule = var.rules", or if they make no block, or more than the field takes.
func (e *editor) asBlocks(whole span, value hclsyntax.Expression, f field) (string, bool) {
	// Only what the old release took as an attribute with objects can be converted.
	wasAttribute := f.old.Terraform.Syntax != schema.Block
	heldObjects := f.contents.oldType.Shape == schema.Object
	if !wasAttribute || !heldObjects {
		return "", false
	}
	f.contents.isObject = false // Each object becomes a block, and so can hold nested blocks.

	blocks, isPossible := e.blocksOf(value, f)
	isSingle := f.new.Type.Shape == schema.Object
	if !isPossible || len(blocks) == 0 || isSingle && len(blocks) > 1 {
		return "", false
	}

	// A comment after an object stays after its block. Any other between the objects goes above the block that follows.
	// block.copied are the spans of the file that a block's text has already, with the comments in them.
	var lines []string
	done := whole.start
	for i, block := range blocks {
		end := block.copied[len(block.copied)-1].end
		above := e.commentsBetween(span{done, end}, block.copied...)

		done = e.lineEnd(end)
		if i+1 < len(blocks) {
			done = min(done, blocks[i+1].copied[0].start)
		}
		done = min(done, whole.end)
		after := e.commentsBetween(span{end, done})

		if i > 0 {
			lines = append(lines, "")
		}
		blockWithComments := append([]string{block.text}, after...)
		lines = append(lines, above...)
		lines = append(lines, strings.Join(blockWithComments, " "))
	}
	lines = append(lines, e.commentsBetween(span{done, whole.end})...)
	return strings.Join(lines, e.newline), true
}

// blocksOf converts an attribute's value into blocks: one for each object that is written out, and a dynamic one for a
// for expression or a conditional. It reports false for a value whose objects cannot be seen, such as a variable.
func (e *editor) blocksOf(expr hclsyntax.Expression, f field) ([]madeBlock, bool) {
	if f.old.Type.Shape == schema.Map || f.new.Type.Shape == schema.Map {
		return e.labelledBlocksOf(expr, f)
	}

	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.blocksOf(expr.Expression, f)
	case *hclsyntax.ObjectConsExpr:
		body, isPossible := e.bodyOf(expr, f.contents)
		return []madeBlock{{text: f.new.Name + " " + body, copied: []span{spanOf(expr.Range())}}}, isPossible
	case *hclsyntax.TupleConsExpr:
		return e.blocksOfEach(expr.Exprs, f)
	case *hclsyntax.FunctionCallExpr:
		if (expr.Name == "concat" || expr.Name == "one") && !expr.ExpandFinal {
			return e.blocksOfEach(expr.Args, f)
		}
	case *hclsyntax.ForExpr:
		return e.dynamicOfLoop(expr, f)
	case *hclsyntax.ConditionalExpr:
		return e.dynamicOfConditional(expr, f)
	}
	return nil, false
}

// blocksOfEach converts the items of a list, or the arguments of concat or one, into blocks, in their order. It reports
// false if any of them cannot be converted.
func (e *editor) blocksOfEach(exprs []hclsyntax.Expression, f field) ([]madeBlock, bool) {
	var all []madeBlock
	for _, expr := range exprs {
		blocks, isPossible := e.blocksOf(expr, f)
		if !isPossible {
			return nil, false
		}
		all = append(all, blocks...)
	}
	return all, true
}

// labelledBlocksOf converts a map of objects that is written out into blocks, whose labels are its keys: rule = { web =
// { … } } becomes rule "web" { … }. The caller has found that the field is a map in one release. It has to be one in
// both, since otherwise there are no keys to take, or no labels to put them in. It reports false if not, or if a key or
// an object cannot be converted.
func (e *editor) labelledBlocksOf(expr hclsyntax.Expression, f field) ([]madeBlock, bool) {
	written, isWritten := expr.(*hclsyntax.ObjectConsExpr)
	if !isWritten || f.old.Type.Shape != f.new.Type.Shape {
		return nil, false
	}
	keys, areKnown := keysOf(written)

	var blocks []madeBlock
	for i, member := range written.Items {
		object, isObject := member.ValueExpr.(*hclsyntax.ObjectConsExpr)
		if !isObject || !areKnown {
			return nil, false
		}
		body, isPossible := e.bodyOf(object, f.contents)
		if !isPossible {
			return nil, false
		}
		label := hclwrite.TokensForValue(cty.StringVal(keys[i])).Bytes()
		text := f.new.Name + " " + string(label) + " " + body
		// The block has the text of this span. The caller keeps the comments that lie outside it.
		copied := []span{spanOf(object.Range())}
		blocks = append(blocks, madeBlock{text: text, copied: copied})
	}
	return blocks, true
}

// dynamicOfLoop converts [for r in var.rules : { port = r.port }] into a dynamic block with "for_each = var.rules",
// "iterator = r" and "content { port = r.value.port }". It reports false for a loop that makes anything but a list of
// written-out objects, or that would not mean the same.
func (e *editor) dynamicOfLoop(loop *hclsyntax.ForExpr, f field) ([]madeBlock, bool) {
	object, isObject := loop.ValExpr.(*hclsyntax.ObjectConsExpr)
	makesMap := loop.KeyExpr != nil
	// In "for i, r in var.rules : … if r.on", i counts all the rules. After the edit it would count only those kept.
	filtersAndUsesKey := loop.CondExpr != nil && loop.KeyVar != ""
	if !isObject || makesMap || filtersAndUsesKey {
		return nil, false
	}

	// The key will be reached through the value's name, which a loop inside may have taken for itself.
	if loop.KeyVar != "" && bindsName(object, loop.ValVar) {
		return nil, false
	}

	inside := f.contents.withIterator(loop.ValVar, &iterator{replacement: loop.ValVar + ".value"})
	if loop.KeyVar != "" {
		inside = inside.withIterator(loop.KeyVar, &iterator{replacement: loop.ValVar + ".key"})
	}
	body, canConvert := e.bodyOf(object, inside)
	collection, canLoop := e.movedExpression(loop.CollExpr, f.contents)
	// The block has the text of these spans. The caller keeps the comments that lie outside them.
	copied := []span{spanOf(loop.CollExpr.Range()), spanOf(object.Range())}

	if loop.CondExpr == nil {
		collection = parenthesizeIfMultiline(loop.CollExpr, collection)
	} else {
		// The filter stays in a for expression, where the loop's name keeps its meaning.
		filter, canFilter := e.movedExpression(loop.CondExpr, f.contents.withUnchangedIterator(loop.ValVar))
		collection = "[for " + loop.ValVar + " in " + collection + " : " + loop.ValVar + " if " + filter + "]"
		copied = append(copied, spanOf(loop.CondExpr.Range()))
		canLoop = canLoop && canFilter
	}

	text := e.dynamicBlock(f.new.Name, collection, loop.ValVar, body)
	return []madeBlock{{text: text, copied: copied}}, canConvert && canLoop
}

// bindsName reports whether a for expression anywhere in an expression gives a name to its keys or its values.
func bindsName(expr hclsyntax.Expression, name string) bool {
	isBound := false
	tfconfig.Walk(expr, func(node hclsyntax.Node) {
		loop, isLoop := node.(*hclsyntax.ForExpr)
		isBound = isBound || isLoop && (loop.KeyVar == name || loop.ValVar == name)
	})
	return isBound
}

// dynamicOfConditional converts "condition ? {…} : null" and "condition ? [{…}] : []", or either with its branches
// swapped, into a dynamic block with "for_each = condition ? [1] : []". It reports false for any other conditional, or
// if the object or the condition cannot be carried over.
func (e *editor) dynamicOfConditional(conditional *hclsyntax.ConditionalExpr, f field) ([]madeBlock, bool) {
	isNothing := func(branch hclsyntax.Expression) bool { return isNull(branch) || lengthOf(branch) == 0 }

	value, other, branches := conditional.TrueResult, conditional.FalseResult, " ? [1] : []"
	if isNothing(value) {
		value, other, branches = other, value, " ? [] : [1]"
	}
	if lengthOf(value) == 1 {
		value = value.(*hclsyntax.TupleConsExpr).Exprs[0]
	}
	object, isObject := value.(*hclsyntax.ObjectConsExpr)
	if !isObject || !isNothing(other) {
		return nil, false
	}

	// The block's iterator would hide anything else of its name.
	isHidden := func(reference hcl.Traversal) bool { return reference.RootName() == f.new.Name }
	if slices.ContainsFunc(object.Variables(), isHidden) {
		return nil, false
	}

	body, canConvert := e.bodyOf(object, f.contents)
	condition, canMoveCondition := e.movedExpression(conditional.Condition, f.contents)
	forEach := parenthesizeIfMultiline(conditional.Condition, condition) + branches
	iteratorName := f.new.Name // Nothing uses the iterator, so it keeps its default name, which is the block's.
	text := e.dynamicBlock(f.new.Name, forEach, iteratorName, body)
	// The block has the text of these spans. The caller keeps the comments that lie outside them.
	copied := []span{spanOf(conditional.Condition.Range()), spanOf(object.Range())}
	return []madeBlock{{text: text, copied: copied}}, canConvert && canMoveCondition
}

// dynamicBlock writes a dynamic block for the field of the given name. collection is the text of its for_each, and body
// that of its content, with the braces. The iterator is named only if it differs from the default, the field's name.
func (e *editor) dynamicBlock(name, collection, iteratorName, body string) string {
	lines := []string{"for_each = " + collection}
	if iteratorName != name {
		lines = append(lines, "iterator = "+iteratorName)
	}
	return e.enclose("dynamic "+strconv.Quote(name)+" {", append(lines, "", "content "+body), "}")
}

// bodyOf rewrites an object, such as { port = 80, tls = true }, as the body of a block, with its braces and comments.
// It keeps the layout if each member has its own line. It reports false if a key is computed or repeated, or if the new
// release would not take the block.
func (e *editor) bodyOf(object *hclsyntax.ObjectConsExpr, inside container) (string, bool) {
	names, areKnown := keysOf(object)
	if !areKnown || !e.setsWhatIsNeeded(inside, names) || len(lists.WithoutRepeats(names)) < len(names) {
		return "", false
	}

	var members []string
	var spans []span
	for i, member := range object.Items {
		f, exists := e.fieldOf(inside, names[i], func(name string) bool { return slices.Contains(names, name) })
		if !exists {
			return "", false
		}
		text, isPossible := e.memberInBlock(member, f)
		if !isPossible {
			return "", false
		}
		members = append(members, text)
		spans = append(spans, spanOfMember(member))
	}

	whole := spanOf(object.Range())
	if len(members) == 0 {
		return e.textToMove(whole, nil), true
	}
	if !hasMemberPerLine(object) {
		return e.enclose("{", append(e.commentsBetween(whole, spans...), members...), "}"), true
	}

	var edits []edit
	for i, member := range spans {
		edits = append(edits, e.replaceIndented(member, members[i]))

		// A block has no commas between its attributes.
		next := e.skipSpaces(e.withAdjoiningComments(member).end)
		if e.file.Data[next] == ',' {
			edits = append(edits, edit{span: span{next, next + 1}})
		}
	}
	return e.textToMove(whole, edits), true
}

// withAdjoiningComments extends an object's member over the /* comments */ that directly follow it on its line, so that
// the caller can find the comma after them, as in "port = 80 /* http */,".
func (e *editor) withAdjoiningComments(member span) span {
	for _, comment := range e.commentsIn(span{member.end, e.lineEnd(member.end)}) {
		if comment.start == e.skipSpaces(member.end) {
			member.end = comment.end
		}
	}
	return member
}

// spanOfMember returns the span of an object's member, from its key to the end of its value.
func spanOfMember(member hclsyntax.ObjectConsItem) span {
	return span{member.KeyExpr.Range().Start.Byte, member.ValueExpr.Range().End.Byte}
}

// memberInBlock rewrites an object's member for the body of a block, and reports whether that is possible. It becomes
// nested blocks if its field takes those, and otherwise an attribute with a bare name: "port": 80 becomes port = 80.
func (e *editor) memberInBlock(member hclsyntax.ObjectConsItem, f field) (string, bool) {
	whole := spanOfMember(member)
	if f.new.Terraform.Syntax == schema.Block {
		return e.asBlocks(whole, member.ValueExpr, f)
	}

	edits, fits := e.valueEdits(member.ValueExpr, f)
	key := spanOf(member.KeyExpr.Range())
	separator := e.skipSpaces(key.end)
	switch e.file.Data[separator] {
	case '=':
		// Only the key is replaced, and an "=" that is aligned with others stays in its column.
		edits = append(edits, e.renameAttribute(key, separator, f.new.Name))
	case ':':
		// A block allows no colon, so that is replaced along with the key.
		edits = append(edits, edit{span{key.start, separator + 1}, f.new.Name + " ="})
	default:
		return "", false
	}
	return e.textToMove(whole, edits), fits
}

// hasMemberPerLine reports whether an object is laid out as a block is, with its braces and each member on lines of their own.
func hasMemberPerLine(object *hclsyntax.ObjectConsExpr) bool {
	line := object.Range().Start.Line
	for _, member := range object.Items {
		if member.KeyExpr.Range().Start.Line == line {
			return false
		}
		line = member.ValueExpr.Range().End.Line
	}
	return object.Range().End.Line > line
}
