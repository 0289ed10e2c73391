package tffix

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
)

// iterator is a name that a dynamic block or a for expression gives, while that is turned into the other.
type iterator struct {
	// replacement is set for a name of a for expression. It is what refers to the same in a dynamic block:
	// "rule.value".
	replacement string
	// keySuffix is set for the iterator of a dynamic block. Its name, with the suffix, is that of the key in a for expression.
	keySuffix         string
	isUsed, isKeyUsed bool
}

// withIterator returns a copy of the container (the block or object that is being edited) with one more name in scope:
// the iterator of a dynamic block, or a variable of a for expression. rewrite says how references to that name change.
func (h container) withIterator(name string, rewrite *iterator) container {
	iterators := map[string]*iterator{}
	maps.Copy(iterators, h.iterators)
	iterators[name] = rewrite
	h.iterators = iterators
	return h
}

// withUnchangedIterator returns a copy of the container (the block or object that is being edited) with one more loop
// variable in scope, whose references need no edit. It hides any outer variable of the same name, whose references may
// be rewritten, as from rule.value to rule.
func (h container) withUnchangedIterator(name string) container {
	var noRewrite *iterator
	return h.withIterator(name, noRewrite)
}

// renamesIterators reports whether the block or object is inside a dynamic block that is turned into a for expression,
// or the other way round, so that references such as rule.value have to be rewritten.
func (h container) renamesIterators() bool {
	// A dynamic block or a for expression that stays what it is has a nil entry.
	isRewritten := func(it *iterator) bool { return it != nil }
	iterators := slices.Collect(maps.Values(h.iterators))
	return slices.ContainsFunc(iterators, isRewritten)
}

// renameIterators returns the edits of an expression's references to the iterators around it. When a dynamic block
// becomes a for expression, rule.value becomes rule, and rule.key becomes rule_key. The other way round, rule becomes
// rule.value. It notes in each iterator whether it is used.
//
// It reports false if the expression uses a dynamic block's iterator as a whole, if an edit would lose a comment, or if
// an iterator is misspelt. "terraform validate" overlooks a misspelt iterator in a dynamic block but not in a for
// expression, so the edit would make it fail.
func (e *editor) renameIterators(expr hclsyntax.Expression, at container) ([]edit, bool) {
	var edits []edit
	for _, reference := range expr.Variables() {
		it, isIterator := at.iterators[reference.RootName()]
		isUnknownName := !isIterator && !e.isAddressInModule[addressIn(reference)]
		isMisspelt := isUnknownName && len(at.iterators) > 0 && isLikeIterator(reference)
		if isMisspelt {
			return nil, false
		}
		if it == nil {
			continue // The name is no iterator, or one whose references stay as they are.
		}
		it.isUsed = true

		// Only the variable of a for expression has a replacement, such as "rule.value" for rule.
		if it.replacement != "" {
			edits = append(edits, edit{spanOf(reference[0].SourceRange()), it.replacement})
			continue
		}
		if len(reference) > 1 && len(e.commentsIn(afterRoot(reference))) > 0 {
			return nil, false
		}
		switch tfconfig.NameAt(reference, 1) {
		case "value":
			edits = append(edits, edit{span: afterRoot(reference)})
		case "key":
			it.isKeyUsed = true
			edits = append(edits, edit{afterRoot(reference), it.keySuffix})
		default:
			return nil, false
		}
	}
	return edits, true
}

// isLikeIterator reports whether a reference looks like one to a dynamic block's iterator, such as rule.value or
// rule.key. each.value, var.key and others that begin with one of the language's own names do not.
func isLikeIterator(reference hcl.Traversal) bool {
	isOfLanguage := slices.Contains([]string{"each", "var", "local", "module", "self"}, reference.RootName())
	return !isOfLanguage && slices.Contains([]string{"key", "value"}, tfconfig.NameAt(reference, 1))
}

// addressIn returns the first two names of a reference, which for a resource are its address.
func addressIn(reference hcl.Traversal) string {
	return reference.RootName() + "." + tfconfig.NameAt(reference, 1)
}

// afterRoot returns the span of a reference's second step, such as the ".value" of rule.value.port, with any space
// before it.
func afterRoot(reference hcl.Traversal) span {
	return span{reference[0].SourceRange().End.Byte, reference[1].SourceRange().End.Byte}
}
