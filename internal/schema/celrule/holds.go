package celrule

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// Objects is what is known of some objects.
type Objects interface {
	// Have reports whether all of them have the field, and none has null there.
	Have(path []string) bool
	// Lack reports whether none of them has the field.
	Lack(path []string) bool
	// NeverHold reports whether all of them have the field, and none with that text.
	NeverHold(path []string, text string) bool
}

// Holds reports whether what is known of the objects is enough to make a rule true of them all.
func Holds(rule string, objects Objects) bool {
	parsed := parse(rule)
	return parsed != nil && isAlways(true, parsed.NativeRep().Expr(), objects)
}

func isAlways(value bool, e ast.Expr, objects Objects) bool {
	if path := tested(e); path != nil {
		return value && objects.Have(path) || !value && objects.Lack(path)
	}
	if e.Kind() != ast.CallKind {
		return e.Kind() == ast.LiteralKind && e.AsLiteral() == types.Bool(value)
	}
	args := e.AsCall().Args()
	is := func(value bool, arg int) bool { return isAlways(value, args[arg], objects) }
	switch operator := e.AsCall().FunctionName(); {
	case operator == operators.LogicalNot:
		return is(!value, 0)
	case operator == operators.LogicalOr && value, operator == operators.LogicalAnd && !value:
		return is(value, 0) || is(value, 1)
	case operator == operators.LogicalOr, operator == operators.LogicalAnd:
		return is(value, 0) && is(value, 1)
	case operator == operators.Conditional:
		// Unlike && and ||, a choice fails when its condition does, as reading an absent field would.
		return is(true, 0) && is(value, 1) || is(false, 0) && is(value, 2) || len(tested(args[0])) == 1 && is(value, 1) && is(value, 2)
	case operator == operators.Equals, operator == operators.NotEquals:
		equal := value == (operator == operators.Equals)
		if text, isText := args[1].AsLiteral().(types.String); isText {
			return !equal && selected(args[0]) != nil && objects.NeverHold(selected(args[0]), string(text))
		}
		return is(true, 0) && is(equal, 1) || is(false, 0) && is(!equal, 1)
	}
	return false
}
