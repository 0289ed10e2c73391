package tfconfig

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
)

// evaluate returns what is known of an expression without any schema: constants, locals, and what calls give modules.
func (env environment) evaluate(expr hclsyntax.Expression) plainValue {
	var result plainValue
	result.value = tfeval.Value(expr, func(reference hcl.Traversal) tfeval.Named {
		meaning, length := env.resolve(reference)
		named := meaning.plain()
		result.dependsOn = cmp.Or(result.dependsOn, dependencyOf(reference, length, named))
		return tfeval.Named{Values: tfeval.Same(named.value), Length: length}
	})

	if result.value.IsWhollyKnown() {
		return plainValue{value: result.value}
	}
	result.dependsOn = cmp.Or(result.dependsOn, "a function's result")
	result.mayBeNull = !result.value.IsKnown() && env.showsNull(expr)
	return result
}

// dependencyOf names what is unknown about a reference, and is empty if nothing is. Its first steps, of the given
// length, lead to named.
func dependencyOf(reference hcl.Traversal, length int, named plainValue) string {
	itself := strings.Join(NamesOf(reference), ".")
	switch {
	case !named.value.IsKnown():
		return cmp.Or(named.dependsOn, itself)
	case named.dependsOn != "" && length < len(reference):
		// What a table depends on may be in another row than the one that is read.
		return itself
	}
	return named.dependsOn
}

// showsNull reports whether something that is written can make an expression null, such as a branch or a default.
func (env environment) showsNull(expr hclsyntax.Expression) bool {
	switch expr := unwrapped(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		return expr.Val.IsNull()
	case *hclsyntax.ConditionalExpr:
		return env.branchShowsNull(expr, expr.TrueResult, cty.False) || env.branchShowsNull(expr, expr.FalseResult, cty.True)
	case *hclsyntax.FunctionCallExpr:
		hasFallback := (expr.Name == "try" || expr.Name == "lookup") && len(expr.Args) > 0
		return expr.Name == "one" || hasFallback && env.showsNull(expr.Args[len(expr.Args)-1])
	case *hclsyntax.ScopeTraversalExpr:
		meaning, length := env.resolve(expr.Traversal)
		if length == len(expr.Traversal) {
			named := meaning.plain()
			return named.mayBeNull || named.value.IsNull()
		}
		if it, isIterator := meaning.(iterator); isIterator && NameAt(expr.Traversal, 1) == "value" {
			if isNull, isKnown := isNullInAnyElement(it.element.plain().value, expr.Traversal[2:]); isKnown {
				return isNull
			}
		}
	}
	return env.declaredTypeOf(expr).mayBeNull
}

// isNullInAnyElement reports whether some steps lead to null from any element of a collection, and whether that is known.
func isNullInAnyElement(collection cty.Value, steps hcl.Traversal) (isNull, isKnown bool) {
	if _, hasCount := countOf(collection); !hasCount {
		return false, false
	}
	for _, element := range collection.Elements() {
		if value, diagnostics := steps.TraverseRel(element); !diagnostics.HasErrors() && value.IsNull() {
			return true, true
		}
	}
	return false, true
}

// branchShowsNull is showsNull for one branch of a conditional, which is not taken when the condition is skippedWhen.
// The branch of "var.size != null ? var.size : 1" that reads the variable is never null, for example.
func (env environment) branchShowsNull(conditional *hclsyntax.ConditionalExpr, branch hclsyntax.Expression, skippedWhen cty.Value) bool {
	if !env.showsNull(branch) {
		return false
	}
	whenNull, isName := env.supposingNull(branch)
	return !isName || !whenNull.evaluate(conditional.Condition).value.RawEquals(skippedWhen)
}

// supposingNull returns the environment in which an expression is null. It reports false unless the expression is
// just a variable or a local.
func (env environment) supposingNull(expr hclsyntax.Expression) (environment, bool) {
	reference, isReference := unwrapped(expr).(*hclsyntax.ScopeTraversalExpr)
	if !isReference || len(reference.Traversal) != 2 || !slices.Contains([]string{"var", "local"}, reference.Traversal.RootName()) {
		return env, false
	}

	// A supposition does not lead to another, which keeps their number down.
	if env.nullName != "" {
		return env, false
	}
	name := reference.Traversal.RootName() + "." + NameAt(reference.Traversal, 1)
	env.scope = env.supposing(supposition{isValidating: env.isValidating, nullName: name})
	return env, true
}

// whenValidating returns the environment as "terraform validate" sees it, with no value for any variable.
func (env environment) whenValidating() environment {
	if !env.isValidating {
		env.scope = env.supposing(supposition{isValidating: true})
	}
	return env
}

// unwrapped takes parentheses off an expression, and the quotes off "${…}".
func unwrapped(expr hclsyntax.Expression) hclsyntax.Expression {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return unwrapped(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return unwrapped(expr.Wrapped)
	}
	return expr
}

// makesNone reports whether a block's count is known to be 0, or its for_each to be empty.
func (env environment) makesNone(block *hclsyntax.Block) bool {
	if count := Argument(block, "count"); count != nil {
		return env.evaluate(count).value.RawEquals(cty.Zero)
	}
	if each := Argument(block, "for_each"); each != nil {
		elements, isKnown := countOf(env.evaluate(each).value)
		return isKnown && elements == 0
	}
	return false
}

// countOf returns the number of elements in a collection, and reports whether it is known.
func countOf(collection cty.Value) (count int, isKnown bool) {
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return 0, false
	}
	if collection.Type().IsSetType() && !collection.IsWhollyKnown() {
		return 0, false // Its unknown elements may turn out to be the same.
	}
	return collection.LengthInt(), true
}

// isNeverMade reports whether the call of the scope's module, or of one above it, is known to make no instance.
func (s *scope) isNeverMade() bool {
	return s.parent != nil && (s.parent.isNeverMade() || s.parent.inBlock(s.call).makesNone(s.call))
}
