package kube

import (
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
)

// This file recognises the CEL rules that only require fields. That decides how a change to one is worded, and not
// whether it refuses an object, which is for package decide to say.

// requirement is a field that a CEL rule requires.
type requirement struct {
	path []string
	// unless lists the conditions under which an object may leave the field out, with fieldPlaceholder for its name.
	unless []string
}

// fieldPlaceholder stands for the required field's name in a condition, so that the same condition on many fields is one cause.
const fieldPlaceholder = "FIELD"

// ruleEnvironment parses rules so that their parts can be printed again as they were written.
var ruleEnvironment = sync.OnceValue(func() *cel.Env {
	env, _ := cel.NewEnv(cel.OptionalTypes(), cel.EnableMacroCallTracking()) // These options cannot fail.
	return env
})

// requirementsOf lists the fields that a rule requires, or returns nil if the rule does anything else.
// Crossplane providers write "!('Create' in self.policies) || has(self.size)", so a rule may have exceptions, as long as
// none applies to an object that keeps to its defaults. defaults has those by field name, as JSON.
func requirementsOf(rule string, defaults map[string]string) []requirement {
	if !strings.Contains(rule, "has(") {
		return nil
	}
	parsed, issues := ruleEnvironment().Parse(rule)
	if issues.Err() != nil {
		return nil
	}

	var requirements []requirement
	for _, clause := range operandsOf(parsed.NativeRep().Expr(), operators.LogicalAnd) {
		found, ok := requirementIn(clause, parsed.NativeRep().SourceInfo(), defaults)
		if !ok {
			return nil
		}
		requirements = append(requirements, found)
	}
	return requirements
}

// requirementIn reads which field a clause of a CEL rule requires, and under which exceptions. The clause has the form
// "has(self.size) || exception || exception", in any order. It reports false for any other, and if an exception holds
// for an object that has only its defaults, which are given as JSON by field name. source serves to print the
// exceptions.
func requirementIn(clause ast.Expr, source *ast.SourceInfo, defaults map[string]string) (requirement, bool) {
	choices := operandsOf(clause, operators.LogicalOr)
	at := slices.IndexFunc(choices, func(choice ast.Expr) bool { return testedPath(choice) != nil })
	if at < 0 {
		return requirement{}, false
	}
	found := requirement{path: testedPath(choices[at])}
	name := choices[at].AsSelect().FieldName()

	exceptions := slices.Delete(choices, at, at+1)
	for _, exception := range exceptions {
		condition, err := cel.ExprToString(exception, source)
		if err != nil {
			return requirement{}, false
		}

		// has(self.a.size) || has(self.b.size) asks for one field in either of two places, and is read as "a.size is
		// required unless b.size is set". has(self.size) || has(self.count) is a choice of fields, and requires neither.
		testsField := testedPath(exception) != nil
		if testsField && exception.AsSelect().FieldName() != name {
			return requirement{}, false
		}
		if !testsField && !isFalseByDefault(condition, defaults) {
			return requirement{}, false
		}

		// Without the field's name, the same exception on many fields makes one cause.
		forAnyField := strings.ReplaceAll(condition, "."+name+")", "."+fieldPlaceholder+")")
		found.unless = append(found.unless, forAnyField)
	}
	return found, true
}

// operandsOf lists what a chain of one operator joins, such as a, b and c for "a || b || c".
func operandsOf(e ast.Expr, operator string) []ast.Expr {
	if e.Kind() != ast.CallKind || e.AsCall().FunctionName() != operator {
		return []ast.Expr{e}
	}

	var operands []ast.Expr
	for _, argument := range e.AsCall().Args() {
		operands = append(operands, operandsOf(argument, operator)...)
	}
	return operands
}

// testedPath returns the names a and b for the expression has(self.a.b), and nil for an expression of any other form.
func testedPath(e ast.Expr) []string {
	if e.Kind() != ast.SelectKind || !e.AsSelect().IsTestOnly() {
		return nil
	}

	var path []string
	for e.Kind() == ast.SelectKind {
		path = slices.Insert(path, 0, apiserver.FieldName(e.AsSelect().FieldName()))
		e = e.AsSelect().Operand()
	}
	if e.Kind() != ast.IdentKind || e.AsIdent() != "self" {
		return nil
	}
	return path
}

// isFalseByDefault reports whether a CEL condition is false, and no error, when self is an object that holds only its
// defaults. Those are given as JSON, by field name.
//
// It is asked of the other operand in a rule such as "has(self.size) || self.mode == 'auto'". If that is false by
// default, users who leave mode alone have to set size, so the rule counts as requiring size.
func isFalseByDefault(condition string, defaults map[string]string) bool {
	self := map[string]any{}
	for name, encoded := range defaults {
		var value any
		_ = kubejson.Unmarshal([]byte(encoded), &value) // It is canonical JSON.
		self[name] = value
	}

	parsed, issues := ruleEnvironment().Parse(condition)
	if issues.Err() != nil {
		return false
	}
	// The condition comes from the CRD, so its work is bounded. One that costs more counts as not false.
	const maxCost = 10_000
	program, err := ruleEnvironment().Program(parsed, cel.CostLimit(maxCost))
	if err != nil {
		return false
	}
	value, _, _ := program.Eval(map[string]any{"self": self})
	return value == types.False
}
