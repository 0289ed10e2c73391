package phrase

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// declaredForms reads the values of the Form constants from their source, since Go cannot list a type's constants.
func declaredForms(t *testing.T) []finding.Form {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "../forms.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}

	var forms []finding.Form
	for node := range ast.Preorder(file) {
		constant, isValue := node.(*ast.ValueSpec)
		if !isValue || constant.Type == nil {
			continue
		}
		value, err := strconv.Unquote(constant.Values[0].(*ast.BasicLit).Value)
		if err != nil {
			t.Fatal(err)
		}
		forms = append(forms, finding.Form(value))
	}
	return forms
}

func TestEveryFormHasWordsThatUseOnlyItsFacts(t *testing.T) {
	slot := regexp.MustCompile(`\{(about|old|new)\}`)

	forms := declaredForms(t)
	if len(forms) != len(wordings) {
		t.Errorf("there are %d forms, and words for %d", len(forms), len(wordings))
	}
	for _, form := range forms {
		if wordings[form] == "" {
			t.Errorf("the form %q has no words", form)
		}
		facts := slot.FindAllString(string(form), -1)
		for _, used := range slot.FindAllString(wordings[form], -1) {
			if !slices.Contains(facts, used) {
				t.Errorf("the words for %q use %s, which the form does not have", form, used)
			}
		}
	}
}
