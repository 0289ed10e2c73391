package tffix

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
)

// traversalStep is a step of a traversal, with what stands around it.
type traversalStep struct {
	*surroundings
	// rest are the traversal's steps after it.
	rest hcl.Traversal
}

// surroundings is what stands around a traversal.
type surroundings struct {
	// start is where the expression begins that the traversal ends.
	start int
	// isSplatted and isIndexed say that [*] or a computed index follows it.
	isSplatted, isIndexed bool
	// isInSplat says that it follows [*] or .*, and isInLegacySplat that this is .*, which an index in brackets would end.
	isInSplat, isInLegacySplat bool
	// isInAddressList says that it is not evaluated, as in ignore_changes.
	isInAddressList bool
	// isFailureTested says that it is in can or try, whose result depends on whether it fails or gives null.
	isFailureTested bool
}

// firstElement reports whether the step after this one is [0] or .0, and returns its span.
func (s *traversalStep) firstElement() (span, bool) {
	if len(s.rest) == 0 {
		return span{}, false
	}
	index, isIndex := s.rest[0].(hcl.TraverseIndex)
	return spanOf(s.rest[0].SourceRange()), isIndex && index.Key.RawEquals(cty.Zero)
}

// wrap returns the edits that put text around a reference, from its start up to this step: with "one(" and ")",
// x.status.phase becomes one(x.status).phase. nameEdit is the edit of the step itself. It returns none after a splat,
// where the text would enclose the whole list, or in an address, as in ignore_changes, where no call is allowed.
func (s *traversalStep) wrap(opening string, nameEdit edit, closing string) []edit {
	if s.isInSplat || s.isInAddressList {
		return nil
	}
	return []edit{insertAt(s.start, opening), {nameEdit.span, nameEdit.text + closing}}
}

// stepsIn indexes each step of every reference in a file, such as the ".stats" of queue.stats[0], by its span. With
// each it notes what decides how the step can be edited: the steps after it, and whether it is in a splat, in can or
// try, or in a list of addresses such as ignore_changes.
func stepsIn(file *tfconfig.File) map[span]*traversalStep {
	steps := map[span]*traversalStep{}
	around := map[hclsyntax.Node]*surroundings{}
	of := func(node hclsyntax.Node) *surroundings {
		if around[node] == nil {
			around[node] = &surroundings{start: node.Range().Start.Byte}
		}
		return around[node]
	}
	// A node is visited before those inside it, so all that surrounds a traversal is known when it is reached.
	addSteps := func(node hclsyntax.Node, traversal hcl.Traversal) {
		for i, step := range traversal {
			steps[spanOf(step.SourceRange())] = &traversalStep{surroundings: of(node), rest: traversal[i+1:]}
		}
	}

	// A chain such as x.rules[i].port is parsed as nested nodes. If the whole is in a splat or a list of addresses, so
	// is each node inside it, and inheritSplatAndAddress copies those flags inwards.
	tfconfig.Walk(file.Body, func(node hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			addSteps(node, node.Traversal)
		case *hclsyntax.RelativeTraversalExpr:
			addSteps(node, node.Traversal)
			of(node.Source).inheritSplatAndAddress(of(node))
			// This is the tail of a chain, such as the .port of x.rules[i].port. A call that wraps it has to open at x.
			// A plain reference starts there anyway.
			of(node).start = startOf(node)
		case *hclsyntax.IndexExpr:
			of(node.Collection).inheritSplatAndAddress(of(node))
			of(node.Collection).isIndexed = true
		case *hclsyntax.SplatExpr:
			of(node.Source).inheritSplatAndAddress(of(node))
			of(node.Source).isSplatted = true
			of(node.Each).isInSplat = true
			of(node.Each).isInLegacySplat = file.Data[node.MarkerRange.Start.Byte] == '.'
		case *hclsyntax.FunctionCallExpr:
			for i, argument := range node.Args {
				// Code that tests a reference with can or try relies on its failing, so an edit must not make it give
				// null instead. try(x.stats[0], null) is the exception, since its result is null either way.
				isTriedWithFallback := node.Name == "try" && !hasOnlyNullFallbacks(node.Args[i:])
				of(argument).isFailureTested = node.Name == "can" || isTriedWithFallback
			}
		case *hclsyntax.Attribute:
			list, isList := node.Expr.(*hclsyntax.TupleConsExpr)
			if isList && slices.Contains([]string{"ignore_changes", "replace_triggered_by", "depends_on"}, node.Name) {
				for _, entry := range list.Exprs {
					of(entry).isInAddressList = true
				}
			}
		}
	})
	return steps
}

// inheritSplatAndAddress passes on to the first part of a chain, such as the x.rules of x.rules[i].port, what holds for
// the whole chain: that it is in a splat, or is an address that is not evaluated.
func (s *surroundings) inheritSplatAndAddress(chain *surroundings) {
	s.isInSplat, s.isInLegacySplat, s.isInAddressList = chain.isInSplat, chain.isInLegacySplat, chain.isInAddressList
}

// startOf returns the offset at which a whole chain of attributes, indexes and splats begins: that of x in
// x.rules[i].port.
func startOf(expr hclsyntax.Expression) int {
	switch expr := expr.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return startOf(expr.Source)
	case *hclsyntax.IndexExpr:
		return startOf(expr.Collection)
	case *hclsyntax.SplatExpr:
		return startOf(expr.Source)
	}
	return expr.Range().Start.Byte
}

// hasOnlyNullFallbacks reports whether all but the first of some arguments of try are null, as in try(x.stats[0],
// null). It then makes no difference to the fallback whether the first fails or is null.
func hasOnlyNullFallbacks(alternatives []hclsyntax.Expression) bool {
	return lists.All(alternatives[1:], isNull)
}
