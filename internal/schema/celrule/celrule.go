// Package celrule tells what can be known of a CRD's CEL rule from its text.
package celrule

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	kubecel "k8s.io/apiserver/pkg/cel"
)

// token is a string literal, or any other character that is not white space.
var token = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\S`)

// Compact is a rule without its layout.
func Compact(rule string) string { return strings.Join(token.FindAllString(rule, -1), "") }

var environment = sync.OnceValue(func() *cel.Env {
	env, _ := cel.NewEnv(cel.OptionalTypes(), cel.EnableMacroCallTracking()) // These options cannot fail.
	return env
})

// parse gives nil for a rule that is not CEL.
func parse(rule string) *cel.Ast {
	parsed, _ := environment().Parse(rule)
	return parsed
}

// operands lists what a chain of one operator joins.
func operands(e ast.Expr, operator string) []ast.Expr {
	if e.Kind() != ast.CallKind || e.AsCall().FunctionName() != operator {
		return []ast.Expr{e}
	}
	var all []ast.Expr
	for _, arg := range e.AsCall().Args() {
		all = append(all, operands(arg, operator)...)
	}
	return all
}

// tested is the path in has(self.a.b), and nil for any other expression.
func tested(e ast.Expr) []string {
	if e.Kind() != ast.SelectKind || !e.AsSelect().IsTestOnly() {
		return nil
	}
	return selected(e)
}

// selected is the path in self.a.b, and nil for any other expression.
func selected(e ast.Expr) []string {
	var path []string
	for ; e.Kind() == ast.SelectKind; e = e.AsSelect().Operand() {
		name, _ := kubecel.Unescape(e.AsSelect().FieldName())
		path = slices.Insert(path, 0, name)
	}
	if e.Kind() != ast.IdentKind || e.AsIdent() != "self" {
		return nil
	}
	return path
}

// Requirement is a field that a rule demands.
type Requirement struct {
	Path []string
	// Unless lists the conditions that excuse an object, with Placeholder for the field's name.
	Unless []string
}

// Placeholder stands for a field's name, so that one condition reads the same for every field.
const Placeholder = "FIELD"

// Requirements lists the fields that a rule demands, if it does nothing else. It may excuse
// some objects, as long as it does not excuse the one that holds only the defaults, which are given as JSON.
func Requirements(rule string, defaults map[string]string) []Requirement {
	if !strings.Contains(rule, "has(") {
		return nil
	}
	parsed := parse(rule)
	if parsed == nil {
		return nil
	}
	var all []Requirement
	for _, clause := range operands(parsed.NativeRep().Expr(), operators.LogicalAnd) {
		one, ok := requirement(clause, parsed.NativeRep().SourceInfo(), defaults)
		if !ok {
			return nil
		}
		all = append(all, one)
	}
	return all
}

func requirement(clause ast.Expr, source *ast.SourceInfo, defaults map[string]string) (found Requirement, ok bool) {
	choices := operands(clause, operators.LogicalOr)
	at := slices.IndexFunc(choices, func(e ast.Expr) bool { return tested(e) != nil })
	if at < 0 {
		return found, false
	}
	found.Path = tested(choices[at])
	name := choices[at].AsSelect().FieldName()
	for _, excuse := range slices.Delete(choices, at, at+1) {
		condition, err := cel.ExprToString(excuse, source)
		switch other := tested(excuse); {
		case err != nil, other != nil && excuse.AsSelect().FieldName() != name:
			return found, false // A choice between two fields demands neither.
		case other == nil && !isFalse(condition, defaults):
			return found, false
		}
		found.Unless = append(found.Unless, strings.ReplaceAll(condition, "."+name+")", "."+Placeholder+")"))
	}
	return found, true
}

func isFalse(condition string, defaults map[string]string) bool {
	self := map[string]any{}
	for name, encoded := range defaults {
		var value any
		_ = kubejson.Unmarshal([]byte(encoded), &value) // It is canonical JSON.
		self[name] = value
	}
	parsed := parse(condition)
	if parsed == nil {
		return false
	}
	const mostSteps = 10_000
	program, err := environment().Program(parsed, cel.CostLimit(mostSteps))
	if err != nil {
		return false
	}
	value, _, _ := program.Eval(map[string]any{"self": self}) // An error is not false.
	return value == types.False
}
