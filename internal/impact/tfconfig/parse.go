package tfconfig

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// File is a file of a module that has been parsed.
type File struct {
	source.File
	// Body has the tree of the native syntax, even for a JSON file.
	Body *hclsyntax.Body
}

// extension matches the endings of a module's files.
var extension = regexp.MustCompile(`\.(tf|tofu)(\.json)?$`)

// IsConfiguration tells a file of a module by its name.
func IsConfiguration(name string) bool { return extension.MatchString(name) }

// IsJSON reports whether a module's file is in the JSON syntax, by its name.
func IsJSON(name string) bool { return strings.HasSuffix(name, ".json") }

// IsOverride reports whether a file's blocks are merged into those of the other files.
func (f *File) IsOverride() bool {
	name := extension.ReplaceAllString(path.Base(f.Path), "")
	return name == "override" || strings.HasSuffix(name, "_override")
}

// pathFor returns the name that the file would have if it were meant for a program: main.tofu for main.tf and OpenTofu.
func (f *File) pathFor(p program) string {
	return extension.ReplaceAllString(f.Path, "."+string(p)+"$2")
}

// parse reads a file in either syntax.
func parse(file source.File) (*File, error) {
	parseBody := parseNative
	if IsJSON(file.Path) {
		parseBody = parseJSON
	}
	body, err := parseBody(file)
	if err != nil {
		return nil, err
	}

	for _, block := range body.Blocks {
		if want := labelCounts[block.Type]; want > 0 && len(block.Labels) != want {
			return nil, fmt.Errorf("%s:%d: a %s block takes %d labels, and this has %d",
				file.Name, block.TypeRange.Start.Line, block.Type, want, len(block.Labels))
		}
	}
	return &File{File: file, Body: body}, nil
}

// labelCounts gives the number of labels for each of the language's blocks that has any.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "ephemeral": 2, "action": 2,
	"provider": 1, "module": 1, "variable": 1, "output": 1, "check": 1, "provisioner": 1, "dynamic": 1,
}

// parseNative reads a file in HCL's native syntax.
func parseNative(file source.File) (*hclsyntax.Body, error) {
	diagnostics := checkDepth(file.Data, hclsyntax.LexConfig, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, syntaxError(file, diagnostics)
	}

	parsed, diagnostics := hclsyntax.ParseConfig(file.Data, file.Path, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, syntaxError(file, diagnostics)
	}
	return parsed.Body.(*hclsyntax.Body), nil
}

// lexer is one of HCL's functions that split code into tokens.
type lexer func(code []byte, filename string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// checkDepth refuses code that nests too deeply. HCL's parser has no limit, and would run out of stack.
func checkDepth(code []byte, lex lexer, start hcl.Pos) hcl.Diagnostics {
	if len(code) <= source.MaxDepth {
		return nil
	}
	tokens, _ := lex(code, "", start) // The parser reports what is wrong with them.

	var gauge depthGauge
	for _, token := range tokens {
		gauge.pass(token)
		if gauge.depth > source.MaxDepth {
			return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: document.TooDeep, Subject: &token.Range}}
		}
	}
	return nil
}

// depthGauge follows how deeply the parser would have to recurse at each token.
type depthGauge struct {
	depth int
	// outer has the depth before each bracket that is open.
	outer    []int
	previous hclsyntax.TokenType
}

// pass takes in the next token. An operator such as "!" or "?" holds a level until its item of a list or a body ends.
func (g *depthGauge) pass(token hclsyntax.Token) {
	switch token.Type {
	case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		g.outer = append(g.outer, g.depth)
		g.depth++
	case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
		if last := len(g.outer) - 1; last >= 0 {
			g.depth = g.outer[last]
			g.outer = g.outer[:last]
		}
	case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion, hclsyntax.TokenStar:
		g.depth++
	case hclsyntax.TokenComma, hclsyntax.TokenEqual:
		g.depth = 0
		if last := len(g.outer) - 1; last >= 0 {
			g.depth = g.outer[last] + 1
		}
	case hclsyntax.TokenIdent:
		if g.previous == hclsyntax.TokenTemplateControl {
			g.outer[len(g.outer)-1] += levelsOfDirective[string(token.Bytes)]
		}
	}
	g.previous = token.Type
}

// levelsOfDirective says how each directive of a template, such as %{if}, changes the depth of what follows it.
var levelsOfDirective = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}

// syntaxError returns the first fault in a file. The others mostly follow from it.
func syntaxError(file source.File, diagnostics hcl.Diagnostics) error {
	first := diagnostics[0]
	line := 1
	if first.Subject != nil {
		line = first.Subject.Start.Line
	}

	cause := first.Summary
	if first.Detail != "" {
		cause += ": " + text.SingleSpaced(first.Detail)
	}
	return fmt.Errorf("%s:%d: %s", file.Name, line, cause)
}
