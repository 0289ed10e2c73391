package impact

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// rulesOfOwnFindings are those of the findings that this package makes itself, when an engine refuses a user's file.
var rulesOfOwnFindings = []finding.RuleID{finding.StateUpgradeFails, finding.ValueRefused, finding.UnexplainedChange}

// What is true of a rule belongs in its row, where the tests of package finding demand it of every new rule.
// Code that goes by a rule's ID would leave a new rule with whatever its last branch happens to do.
func TestCodeNamesOnlyTheRulesOfItsOwnFindings(t *testing.T) {
	files := token.NewFileSet()
	constants := ruleConstants(t)

	for _, file := range parseProductCode(t, files, ".") {
		for node := range ast.Preorder(file) {
			rule := ruleNamedBy(node, constants)
			if rule != "" && !slices.Contains(rulesOfOwnFindings, rule) {
				t.Errorf("%s names the rule %s; go by its row instead", files.Position(node.Pos()), rule)
			}
		}
	}
}

// ruleNamedBy returns the rule that a piece of Go syntax names, as finding.TypeChanged or as "type-changed", or else "".
// constants has the rules by the names of their constants.
func ruleNamedBy(node ast.Node, constants map[string]finding.RuleID) finding.RuleID {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if isIdentifier(node.X, "finding") {
			return constants[node.Sel.Name]
		}
	case *ast.BasicLit:
		if text := stringIn(node); slices.Contains(finding.RuleNames(), text) {
			return finding.RuleID(text)
		}
	}
	return ""
}

// ruleConstants reads the source of package finding, and returns each rule by the name of its constant.
// It fails the test if it finds fewer than the table has, since the others could then be named unnoticed.
func ruleConstants(t *testing.T) map[string]finding.RuleID {
	t.Helper()

	constants := map[string]finding.RuleID{}
	for _, file := range parseProductCode(t, token.NewFileSet(), "../finding") {
		for node := range ast.Preorder(file) {
			spec, isSpec := node.(*ast.ValueSpec)
			if isSpec && isIdentifier(spec.Type, "RuleID") && len(spec.Values) == 1 {
				constants[spec.Names[0].Name] = finding.RuleID(stringIn(spec.Values[0]))
			}
		}
	}

	if len(constants) < len(finding.Rules()) {
		t.Fatalf("found the constants of %d rules, but the table has %d", len(constants), len(finding.Rules()))
	}
	return constants
}

// parseProductCode parses the Go files in a folder and in those below it, other than tests. It adds their positions to files.
func parseProductCode(t *testing.T, files *token.FileSet, dir string) []*ast.File {
	t.Helper()

	var parsed []*ast.File
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		parsed = append(parsed, file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// isIdentifier reports whether a Go expression is just the given name.
func isIdentifier(expression ast.Expr, name string) bool {
	identifier, isOne := expression.(*ast.Ident)
	return isOne && identifier.Name == name
}

// stringIn returns the text of a Go string literal, and "" for any other expression.
func stringIn(expression ast.Expr) string {
	literal, isLiteral := expression.(*ast.BasicLit)
	if !isLiteral || literal.Kind != token.STRING {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value) // The parser has checked the literal.
	return text
}
