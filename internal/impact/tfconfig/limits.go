package tfconfig

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// This file refuses code and values that would take all the stack or all the time. HCL has no limits of its own.

// lexer is one of HCL's functions that split code into tokens.
type lexer func(code []byte, filename string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// checkDepth refuses code that nests too deeply for the parser.
func checkDepth(code []byte, lex lexer, start hcl.Pos) hcl.Diagnostics {
	if len(code) <= source.MaxDepth {
		return nil // Each level takes at least one byte.
	}
	tokens, _ := lex(code, "", start) // The parser reports what is wrong with them.

	gauge := depthGauge{open: []bracket{{kind: hclsyntax.TokenOBrace}}}
	for _, token := range tokens {
		gauge.pass(token)
		if gauge.depth > source.MaxDepth {
			return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: document.TooDeep, Subject: &token.Range}}
		}
	}
	return nil
}

// depthGauge follows how deep the syntax tree would be at each token.
type depthGauge struct {
	depth int
	// open has the brackets that are not closed yet. The first stands for the file itself.
	open     []bracket
	previous hclsyntax.TokenType
}

// bracket is an opening token, and the depth to go back to when it is closed.
type bracket struct {
	kind       hclsyntax.TokenType
	outerDepth int
}

// pass updates the estimated depth of the syntax tree for the next token, so that code can be refused before it
// overflows the stack. A bracket adds a level until it is closed. So does an operator, since a + b + c nests as (a + b)
// + c, until a comma or a line break in braces ends its expression.
func (g *depthGauge) pass(token hclsyntax.Token) {
	innermost := &g.open[len(g.open)-1]

	switch token.Type {
	case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		if g.previous == hclsyntax.TokenCBrack {
			g.depth++ // An index is an operation on all that stands before it.
		}
		g.open = append(g.open, bracket{kind: token.Type, outerDepth: g.depth})
		g.depth++
	case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
		if len(g.open) > 1 {
			g.depth = innermost.outerDepth
			g.open = g.open[:len(g.open)-1]
		}
	case hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
		hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
		g.depth++
	case hclsyntax.TokenComma:
		g.depth = innermost.outerDepth + 1
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		// The token of a # or // comment includes the line break after it.
		if innermost.kind == hclsyntax.TokenOBrace {
			g.depth = innermost.outerDepth + 1
		}
	case hclsyntax.TokenIdent:
		// All between %{if} and %{endif} is a level deeper, as it is between %{for} and %{endfor}.
		if g.previous == hclsyntax.TokenTemplateControl {
			innermost.outerDepth += levelsOfDirective[string(token.Bytes)]
		}
	}
	g.previous = token.Type
}

// levelsOfDirective says how each directive of a template, such as %{if}, changes the depth of what follows it.
var levelsOfDirective = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}

// mostParts limits the size of a named value. A few locals that each hold the one before twice would exceed any memory.
const mostParts = 1_000_000

// unknownIfTooLarge returns the value of a definition, unless that is too large or too deep to go through.
// It then records a problem, and returns an unknown value.
func (d *definition) unknownIfTooLarge(value cty.Value) cty.Value {
	// hasRoomFor counts partsLeft down. If it refuses the value with parts to spare, the depth was the reason.
	partsLeft := mostParts
	fits := hasRoomFor(value, source.MaxDepth, &partsLeft)
	hasTooManyParts := partsLeft < 0
	if fits {
		return value
	}

	cause := document.TooDeep
	if hasTooManyParts {
		cause = fmt.Sprintf("it exceeds the limit of %d parts", mostParts)
	}
	at := d.expr.Range()
	d.in.config.report(fmt.Errorf("%s:%d: the value of %s cannot be worked out: %s", at.Filename, at.Start.Line, d.in.address, cause))
	return cty.DynamicVal
}

// hasRoomFor reports whether a value nests at most levelsLeft deep and has at most *partsLeft parts, counting itself
// and every element inside it. It subtracts the parts that it visits, so a negative *partsLeft shows which limit was
// passed.
func hasRoomFor(value cty.Value, levelsLeft int, partsLeft *int) bool {
	*partsLeft--
	if *partsLeft < 0 || levelsLeft < 0 {
		return false
	}

	bare, _ := value.Unmark()
	if !bare.IsKnown() || bare.IsNull() || !bare.CanIterateElements() {
		return true
	}
	for _, element := range bare.Elements() {
		fits := hasRoomFor(element, levelsLeft-1, partsLeft)
		if !fits {
			return false
		}
	}
	return true
}
