package tffix

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file edits the value of a field that is an attribute in both releases.

// valueEdits returns the edits of the value of an attribute that is still written as an attribute afterwards. They give
// the value the field's new shape. If a dynamic block around it becomes a for expression, or the reverse, they also
// rewrite references such as rule.value. It reports whether the new release accepts the edited value.
func (e *editor) valueEdits(expr hclsyntax.Expression, f field) ([]edit, bool) {
	iteratorEdits, isPossible := e.renameIterators(expr, f.contents)
	if !isPossible {
		return nil, false
	}

	// The old release wanted blocks here, so the user has already written this value for the new one.
	if f.old.Terraform.Syntax == schema.Block {
		return iteratorEdits, true
	}
	edits, fits := e.reshape(expr, f.old.Type, f.new.Type, f.contents)
	return append(edits, iteratorEdits...), fits
}

// reshape returns the edits that take an expression from a field's old type to its new one, such as "a" to ["a"], or a
// renamed key in an object. It reports whether the result suits the new type. Only what is written out can be edited,
// so var.x suits only if the types agree. inside describes the objects that the field holds.
func (e *editor) reshape(expr hclsyntax.Expression, oldType, newType *schema.Type, inside container) ([]edit, bool) {
	if isNull(expr) {
		return nil, true
	}

	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.reshape(expr.Expression, oldType, newType, inside)
	case *hclsyntax.ConditionalExpr:
		// Both branches need the same type, so they are edited together or not at all.
		edits, fits := e.reshapeEach([]hclsyntax.Expression{expr.TrueResult, expr.FalseResult}, oldType, newType, inside)
		if !fits {
			return nil, false
		}
		return edits, true
	case *hclsyntax.TupleConsExpr:
		return e.reshapeList(expr, oldType, newType, inside)
	case *hclsyntax.ForExpr:
		if oldType.Elem != nil && newType.Elem != nil && oldType.IsSequence() == newType.IsSequence() {
			return e.reshape(expr.ValExpr, oldType.Elem, newType.Elem, inside)
		}
	}

	if !oldType.IsSequence() && newType.IsSequence() && isSingleLiteral(expr) {
		return e.wrapInList(expr, oldType, newType, inside)
	}
	if object, isObject := expr.(*hclsyntax.ObjectConsExpr); isObject {
		return e.reshapeObject(object, oldType, newType, inside)
	}

	// The field took a collection or an object, and now takes a scalar. A literal there is already in the new form.
	isNewScalar := isSingleLiteral(expr) && newType.IsScalar() && !oldType.IsScalar()
	return nil, isNewScalar || acceptsUnedited(oldType, newType, inside)
}

// reshapeEach returns the edits that take each of several expressions, such as a list's items, from an old type to a
// new one. It reports whether they all suit the new type then.
func (e *editor) reshapeEach(exprs []hclsyntax.Expression, oldType, newType *schema.Type, inside container) ([]edit, bool) {
	var edits []edit
	allFit := true
	for _, expr := range exprs {
		exprEdits, fits := e.reshape(expr, oldType, newType, inside)
		edits = append(edits, exprEdits...)
		allFit = allFit && fits
	}
	return edits, allFit
}

// isNull reports whether an expression is the keyword null.
func isNull(expr hclsyntax.Expression) bool {
	literal, isLiteral := expr.(*hclsyntax.LiteralValueExpr)
	return isLiteral && literal.Val.IsNull()
}

// isSingleLiteral reports whether an expression is a string, a number, a bool or an object that is written out. Such a
// value is never null, so it is safe to put in brackets, whereas [null] would not mean the same as null.
func isSingleLiteral(expr hclsyntax.Expression) bool {
	switch expr.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr, *hclsyntax.ObjectConsExpr:
		return !isNull(expr)
	}
	return false
}

// wrapInList returns the edits that put a single value in brackets, for a field that now takes a list: "a" becomes
// ["a"]. It reports false for a heredoc, and for a value that does not suit the list's elements.
func (e *editor) wrapInList(expr hclsyntax.Expression, oldType, newType *schema.Type, inside container) ([]edit, bool) {
	whole := spanOf(expr.Range())
	edits, fits := e.reshape(expr, oldType, newType.Elem, inside)

	// Nothing may follow the end of a heredoc on its line.
	isHeredoc := e.file.Data[whole.start] == '<'
	if !fits || isHeredoc || !oldType.IsWrittenLike(newType.Elem) {
		return nil, false
	}
	return append(edits, insertAt(whole.start, "["), e.appendTo(whole, "]")), true
}

// appendTo returns the edit that puts text after a span, such as the "]" of ["a"]. It replaces the span's last byte by
// that byte and the text, so that the edit starts inside the span. A plain insertion would start just outside. If an
// enclosing edit then rewrote the span, the insertion would not be dropped as a part of that, and the text would appear
// twice.
func (e *editor) appendTo(s span, text string) edit {
	last := span{s.end - 1, s.end}
	return edit{last, e.source(last) + text}
}

// reshapeList returns the edits that take a written-out list to its field's new type, and reports whether the new type
// accepts the result. If the field still takes a list or a set, the items are edited. If it takes a single value, ["a"]
// becomes "a", and [] becomes null, unless that would lose a comment. inside describes the objects that the field
// holds, and the loop variables in scope there.
func (e *editor) reshapeList(list *hclsyntax.TupleConsExpr, oldType, newType *schema.Type, inside container) ([]edit, bool) {
	if newType.IsSequence() {
		return e.reshapeEach(list.Exprs, oldType.Element(), newType.Elem, inside)
	}
	// The brackets can go only if there is at most one item, and the old items have the form of the new value, as when
	// both are strings or both objects.
	if len(list.Exprs) > 1 || !oldType.IsSequence() || !oldType.Elem.IsWrittenLike(newType) {
		return nil, acceptsUnedited(oldType, newType, inside)
	}

	whole := spanOf(list.Range())
	if len(list.Exprs) == 0 {
		if len(e.commentsIn(whole)) > 0 {
			return nil, false
		}
		return []edit{{whole, "null"}}, true
	}

	item := spanOf(list.Exprs[0].Range())
	edits, fits := e.reshape(list.Exprs[0], oldType.Elem, newType, inside)
	losesComments := len(e.commentsBetween(whole, item)) > 0
	// If a loop around the list is being converted, the caller separately edits the references to its variable, as from
	// rule.value to rule. A list over several lines is replaced as a whole, which would overwrite those edits.
	losesIteratorEdits := isMultiline(list) && inside.renamesIterators()
	if !fits || losesComments || losesIteratorEdits {
		return nil, false
	}
	if isMultiline(list) {
		// The item moves out to the list's indentation. On one line, below, it is enough to delete the brackets.
		text := parenthesizeIfMultiline(list.Exprs[0], e.textToMove(item, edits))
		return []edit{e.replaceIndented(whole, text)}, true
	}
	return append(edits, edit{span: span{whole.start, item.start}}, edit{span: span{item.end, whole.end}}), true
}

// isMultiline reports whether a piece of code has a line break in it.
func isMultiline(node hclsyntax.Node) bool { return node.Range().Start.Line != node.Range().End.Line }

// parenthesizeIfMultiline puts the text of an expression in parentheses if it is an operation over several lines.
// Outside brackets, its first line break would end it.
func parenthesizeIfMultiline(expr hclsyntax.Expression, text string) string {
	switch expr.(type) {
	case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ForExpr, *hclsyntax.FunctionCallExpr,
		*hclsyntax.ParenthesesExpr, *hclsyntax.TemplateExpr:
		return text
	}
	if isMultiline(expr) {
		return "(" + text + ")"
	}
	return text
}

// reshapeObject returns the edits that take a written-out { … } to its field's new type, and reports whether the new
// type accepts the result. In a map only the values are edited. In an object each member is a field, which may be
// renamed too. inside has the object's place, and its type in each release.
func (e *editor) reshapeObject(object *hclsyntax.ObjectConsExpr, oldType, newType *schema.Type, inside container) ([]edit, bool) {
	if newType.Shape == schema.Map && oldType.Shape != schema.Object {
		values := lists.Map(object.Items, func(item hclsyntax.ObjectConsItem) hclsyntax.Expression { return item.ValueExpr })
		return e.reshapeEach(values, oldType.Element(), newType.Elem, inside)
	}

	names, areKnown := keysOf(object)
	// The old type may be a collection of objects, as when a list of one has become a single object.
	heldObjects := oldType.Element().Shape == schema.Object
	if newType.Shape != schema.Object || !heldObjects || !areKnown {
		return nil, acceptsUnedited(oldType, newType, inside)
	}

	var edits []edit
	// A required field that the object lacks normally has a finding of its own. But where only the config says that one
	// field or resource replaces another, the two were never compared, so it is checked here.
	allFit := !inside.isInUncomparedSuccessor || e.setsWhatIsNeeded(inside, names)
	isSet := func(name string) bool { return slices.Contains(names, name) }
	for i, item := range object.Items {
		// isSet keeps a member from being renamed to a name that the object has already.
		f, isSettable := e.fieldOf(inside, names[i], isSet)
		if !isSettable {
			allFit = false
			continue
		}

		memberEdits, fits := e.reshape(item.ValueExpr, f.old.Type, f.new.Type, f.contents)
		// A member that keeps its name gets whatever edits are possible. A rename is made only if the whole value fits.
		switch {
		case !f.isRenamed():
			edits = append(edits, memberEdits...)
		case fits:
			key := spanOf(item.KeyExpr.Range())
			edits = append(edits, memberEdits...)
			edits = append(edits, e.renameAttribute(key, e.skipSpaces(key.end), f.new.Name))
		}
		allFit = allFit && fits
	}
	return edits, allFit
}

// skipSpaces returns the offset of the first byte from an offset on that is no space.
func (e *editor) skipSpaces(offset int) int {
	for offset < len(e.file.Data) && e.file.Data[offset] == ' ' {
		offset++
	}
	return offset
}

// keysOf lists the keys of an object that is written out, and reports whether none of them is computed.
func keysOf(object *hclsyntax.ObjectConsExpr) (keys []string, areKnown bool) {
	keys = lists.Map(object.Items, func(item hclsyntax.ObjectConsItem) string { return tfconfig.TextOf(item.KeyExpr) })
	return keys, !slices.Contains(keys, "")
}

// acceptsUnedited reports whether a field's new type accepts an expression that cannot be edited, such as var.x, given
// that the old type did. It is enough that both have the same outer form, such as a list and a set of strings, or that
// both are scalars, since finer changes have findings of their own. A successor that only the config names was never
// compared and has no such findings, so there every old value has to fit.
func acceptsUnedited(oldType, newType *schema.Type, inside container) bool {
	if inside.isInUncomparedSuccessor {
		return holdsEveryValue(newType, oldType)
	}
	return oldType.IsWrittenLike(newType) || oldType.IsScalar() && newType.IsScalar() || newType.Shape == schema.Any
}

// holdsEveryValue reports whether a new type can hold every value of an old type without loss. A string can hold any
// scalar, since Terraform converts numbers and bools to strings. An object has to keep all its old fields.
func holdsEveryValue(newType, oldType *schema.Type) bool {
	switch {
	case newType.Shape == schema.Any, newType.Shape == schema.String && oldType.IsScalar():
		return true
	case oldType.Elem != nil:
		return newType.Elem != nil && oldType.IsSequence() == newType.IsSequence() && holdsEveryValue(newType.Elem, oldType.Elem)
	}

	isKept := func(old *schema.Field) bool {
		successor := newType.Field(old.Name)
		return successor != nil && holdsEveryValue(successor.Type, old.Type)
	}
	return oldType.Shape == newType.Shape && lists.All(oldType.Fields, isKept)
}
