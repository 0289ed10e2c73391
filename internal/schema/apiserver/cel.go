package apiserver

import (
	"strconv"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/parser"
	kubecel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// This file lends the server's CEL to code that takes rules apart, so that no function is implemented a second time.

// ParseRule parses a CEL rule, and reports whether it is one. Macros such as has and all stay calls, as they were written.
func ParseRule(rule string) (ast.Expr, bool) {
	ruleParser, _ := parser.NewParser(parser.EnableOptionalSyntax(true)) // This option cannot fail.
	parsed, problems := ruleParser.Parse(common.NewTextSource(rule))
	if len(problems.GetErrors()) > 0 {
		return nil, false
	}
	return parsed.Expr(), true
}

// FieldName returns the name of the field that a rule writes in an escaped form, such as max-size for max__dash__size.
func FieldName(escaped string) string {
	if name, ok := kubecel.Unescape(escaped); ok {
		return name
	}
	return escaped
}

// EscapedFieldName returns a field's name as a CEL rule has to write it, such as max__dash__size for max-size. A name
// that cannot be escaped is returned unchanged.
func EscapedFieldName(name string) string {
	if escaped, ok := kubecel.Escape(name); ok {
		return escaped
	}
	return name
}

// Function is a function or an operator of the server's CEL.
type Function struct {
	// Name is as the parser gives it: "size", "_+_" or "sets.contains".
	Name string
	// IsMethod says that the first argument is written before the name, as in self.size().
	IsMethod bool
}

// celEnvironment has every library that the rules of an installed CRD can use.
var celEnvironment = sync.OnceValue(func() *cel.Env {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
})

// Exists reports whether the server has a function of this name.
func (f Function) Exists() bool { return celEnvironment().HasFunction(f.Name) }

// Call applies the function to some values. The result is an error value if the function fails, or does not exist.
func (f Function) Call(arguments ...ref.Val) ref.Val {
	program, err := programOf(call{function: f, arguments: len(arguments)})
	if err != nil {
		return types.WrapErr(err)
	}

	variables := make(map[string]any, len(arguments))
	for i, argument := range arguments {
		variables[argumentName(i)] = argument
	}
	result, _, err := program.Eval(variables)
	if err != nil {
		return types.WrapErr(err)
	}
	return result
}

// call is a function with its number of arguments.
type call struct {
	function  Function
	arguments int
}

// programs holds a cel.Program for each call that has been made, since making one takes far longer than running it.
var programs sync.Map

// programOf returns a CEL program that calls one function with the variables a0, a1 and so on, which is how
// Function.Call runs the server's own implementation. Each program is made once, and kept.
func programOf(c call) (cel.Program, error) {
	if known, isKnown := programs.Load(c); isKnown {
		return known.(cel.Program), nil
	}

	// Each node of an expression needs an ID of its own. The arguments count from 1, and the call comes last.
	factory := ast.NewExprFactory()
	arguments := make([]ast.Expr, c.arguments)
	for i := range arguments {
		arguments[i] = factory.NewIdent(int64(i+1), argumentName(i))
	}
	id := int64(len(arguments) + 1)
	expression := factory.NewCall(id, c.function.Name, arguments...)
	if c.function.IsMethod {
		expression = factory.NewMemberCall(id, c.function.Name, arguments[0], arguments[1:]...)
	}

	program, err := celEnvironment().PlanProgram(ast.NewAST(expression, ast.NewSourceInfo(nil)))
	if err == nil {
		programs.Store(c, program)
	}
	return program, err
}

// argumentName is the variable that holds a call's argument at an index.
func argumentName(index int) string { return "a" + strconv.Itoa(index) }
