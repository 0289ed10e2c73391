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
	// becomes is set for a name of a for expression. It is what refers to the same in a dynamic block: "rule.value".
	becomes string
	// keySuffix is set for the iterator of a dynamic block. Its name, with the suffix, is that of the key in a for expression.
	keySuffix         string
	isUsed, isKeyUsed bool
}

// withIterator returns the holder with one more name. One that stays as it is has a nil iterator.
func (h holder) withIterator(name string, it *iterator) holder {
	iterators := map[string]*iterator{}
	maps.Copy(iterators, h.iterators)
	iterators[name] = it
	h.iterators = iterators
	return h
}

// renamesIterators reports whether the holder is in something whose iterator changes.
func (h holder) renamesIterators() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(h.iterators)), func(it *iterator) bool { return it != nil })
}

// renameIterators returns the edits of an expression's references to the holder's iterators: rule.value becomes rule,
// or the other way round. It reports false if the expression uses a dynamic block's iterator as a whole.
//
// It also reports false for a misspelt iterator. Validation overlooks that in a dynamic block, and would begin to fail.
func (e *editor) renameIterators(expr hclsyntax.Expression, at holder) ([]edit, bool) {
	var edits []edit
	for _, reference := range expr.Variables() {
		it, isIterator := at.iterators[reference.RootName()]
		if !isIterator && len(at.iterators) > 0 && isLikeIterator(reference) && !e.isDeclared[addressIn(reference)] {
			return nil, false
		}
		if it == nil {
			continue
		}
		it.isUsed = true

		if it.becomes != "" {
			edits = append(edits, edit{spanOf(reference[0].SourceRange()), it.becomes})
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

// isLikeIterator reports whether a reference begins as that of a dynamic block's iterator does, and not with one of the
// language's own names.
func isLikeIterator(reference hcl.Traversal) bool {
	isOfLanguage := slices.Contains([]string{"each", "var", "local", "module", "self"}, reference.RootName())
	return !isOfLanguage && slices.Contains([]string{"key", "value"}, tfconfig.NameAt(reference, 1))
}

// addressIn returns the first two names of a reference, which for a resource are its address.
func addressIn(reference hcl.Traversal) string {
	return reference.RootName() + "." + tfconfig.NameAt(reference, 1)
}

// afterRoot returns the span from the end of a reference's first name to the end of its second.
func afterRoot(reference hcl.Traversal) span {
	return span{reference[0].SourceRange().End.Byte, reference[1].SourceRange().End.Byte}
}
