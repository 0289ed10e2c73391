package tffix

import (
	"maps"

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

// withIterator returns the holder with one more name that changes.
func (h holder) withIterator(name string, it *iterator) holder {
	iterators := map[string]*iterator{}
	maps.Copy(iterators, h.iterators)
	iterators[name] = it
	h.iterators = iterators
	return h
}

// renameIterators returns the edits of an expression's references to the holder's iterators: rule.value becomes rule,
// or the other way round. It reports false if the expression uses a dynamic block's iterator as a whole.
func (h holder) renameIterators(expr hclsyntax.Expression) ([]edit, bool) {
	var edits []edit
	for _, reference := range expr.Variables() {
		it := h.iterators[reference.RootName()]
		if it == nil {
			continue
		}
		it.isUsed = true

		if it.becomes != "" {
			edits = append(edits, edit{spanOf(reference[0].SourceRange()), it.becomes})
			continue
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

// afterRoot returns the span from the end of a reference's first name to the end of its second.
func afterRoot(reference hcl.Traversal) span {
	return span{reference[0].SourceRange().End.Byte, reference[1].SourceRange().End.Byte}
}
