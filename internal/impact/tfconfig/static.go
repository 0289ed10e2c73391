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

// evaluate returns what the files alone tell of an expression's value, from constants, locals and the arguments of
// module calls. Resources and a root module's variables are unknown. If the value is not wholly known, the result names
// the first unknown thing that it depends on, and says whether it may be null.
func (env environment) evaluate(expr hclsyntax.Expression) staticValue {
	// tfeval calls this for each reference that it meets, so it also notes the first that is unknown.
	firstUnknown := ""
	resolveAndNote := func(reference hcl.Traversal) tfeval.Named {
		// The reference local.sizes.small begins with the name local.sizes, whose length is two. tfeval does the rest.
		meaning, nameLength := env.resolve(reference)
		named := meaning.valueFromFiles()
		firstUnknown = cmp.Or(firstUnknown, dependencyOf(reference, nameLength, named))
		inBothReleases := tfeval.Same(named.value)
		return tfeval.Named{Values: inBothReleases, Length: nameLength}
	}

	value := tfeval.Value(expr, resolveAndNote)
	if value.IsWhollyKnown() {
		return staticValue{value: value}
	}
	mayBeNull := !value.IsKnown() && env.isVisiblyNullable(expr)
	return staticValue{value: value, dependsOn: cmp.Or(firstUnknown, "a function's result"), mayBeNull: mayBeNull}
}

// dependencyOf names the unknown thing that a reference depends on, for a report's "it depends on var.size". It returns
// "" if there is none. named is the value of the symbol that the reference begins with, and length is how many steps
// name that symbol: two in local.sizes.small.
func dependencyOf(reference hcl.Traversal, length int, named staticValue) string {
	itself := strings.Join(NamesOf(reference), ".")
	switch {
	case !named.value.IsKnown():
		return cmp.Or(named.dependsOn, itself)
	case named.dependsOn != "" && length < len(reference):
		// The symbol is a collection with some unknown members, such as { small = var.a, large = var.b }. Its dependsOn
		// names only the first of those, and the reference may pick another. So the reference itself is named.
		return itself
	}
	return named.dependsOn
}

// isVisiblyNullable reports whether the code shows a way for an expression to be null: "var.on ? 1 : null", try(…,
// null), one(…), a variable whose default is null, or an optional attribute without a default. Just being unknown does
// not count.
func (env environment) isVisiblyNullable(expr hclsyntax.Expression) bool {
	switch expr := unwrapped(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		return expr.Val.IsNull()
	case *hclsyntax.ConditionalExpr:
		return env.isBranchVisiblyNullable(expr, expr.TrueResult, cty.True) || env.isBranchVisiblyNullable(expr, expr.FalseResult, cty.False)
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "one" {
			return true // It gives null for an empty list.
		}
		hasFallback := (expr.Name == "try" || expr.Name == "lookup") && len(expr.Args) > 0
		return hasFallback && env.isVisiblyNullable(expr.Args[len(expr.Args)-1])
	case *hclsyntax.ScopeTraversalExpr:
		meaning, length := env.resolve(expr.Traversal)
		if length == len(expr.Traversal) {
			named := meaning.valueFromFiles()
			return named.mayBeNull || named.value.IsNull()
		}
		if it, isIterator := meaning.(iterator); isIterator && NameAt(expr.Traversal, 1) == "value" {
			if isNull, isKnown := isNullInAnyElement(it.forEach.valueFromFiles().value, expr.Traversal[2:]); isKnown {
				return isNull
			}
		}
	}
	return env.declaredTypeOf(expr).mayBeNull
}

// isNullInAnyElement reports whether some steps, such as the .port of each.value.port, lead to null from any element of
// a for_each. isKnown is false if the collection's elements cannot be listed.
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

// isBranchVisiblyNullable reports whether one branch of a conditional can make its result null, as far as the code
// shows. takenWhen is the value of the condition that selects the branch. A null does not count if the condition rules
// it out, as it does for var.size in "var.size != null ? var.size : 1".
func (env environment) isBranchVisiblyNullable(conditional *hclsyntax.ConditionalExpr, branch hclsyntax.Expression, takenWhen cty.Value) bool {
	if !env.isVisiblyNullable(branch) {
		return false
	}
	envWithNull, isSetToNull := env.withNameSetToNull(branch)
	if !isSetToNull {
		return true // It cannot be tried whether the condition rules null out.
	}

	conditionIfNull := envWithNull.evaluate(conditional.Condition).value
	isSkippedIfNull := conditionIfNull.RawEquals(takenWhen.Not())
	return !isSkippedIfNull
}

// withNameSetToNull returns a copy of the environment in which a variable or a local is null, so that a caller can see
// what a condition comes to then. It reports false unless expr is just var.NAME or local.NAME, and nothing is supposed
// null yet.
func (env environment) withNameSetToNull(expr hclsyntax.Expression) (environment, bool) {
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

// hasNoInstances reports whether a block's count is known to be 0, or its for_each to be empty.
func (env environment) hasNoInstances(block *hclsyntax.Block) bool {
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
	return s.parent != nil && (s.parent.isNeverMade() || s.parent.inBlock(s.call).hasNoInstances(s.call))
}
