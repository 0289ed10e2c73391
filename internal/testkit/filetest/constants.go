package filetest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"testing"
)

// Constants returns the typed string constants of a Go file, by their names. Tests use
// it to go through every finding.Form or finding.Term, since Go cannot list the constants of a type.
func Constants(t *testing.T, path string) map[string]string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	if err != nil {
		t.Fatal(err)
	}

	constants := map[string]string{}
	for node := range ast.Preorder(file) {
		declared, isValue := node.(*ast.ValueSpec)
		if !isValue || declared.Type == nil {
			continue
		}
		value, err := strconv.Unquote(declared.Values[0].(*ast.BasicLit).Value)
		if err != nil {
			t.Fatal(err)
		}
		constants[declared.Names[0].Name] = value
	}
	return constants
}
