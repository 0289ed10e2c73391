package phrase

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

// slot matches what a template holds between braces.
var slot = regexp.MustCompile(`\{[^}]*\}`)

// checkSlots fails the test if a template has a slot other than the plural ending and those of the given facts.
func checkSlots(t *testing.T, template string, facts []string) {
	t.Helper()
	for _, used := range slot.FindAllString(template, -1) {
		if used != "{s}" && !slices.Contains(facts, used) {
			t.Errorf("%q has the slot %s, and its facts are only %s", template, used, strings.Join(facts, ", "))
		}
	}
}

func TestEveryFormHasWordsThatUseOnlyItsFacts(t *testing.T) {
	for name, form := range filetest.Constants(t, "../forms.go") {
		words := wordings[finding.Form(form)]
		if words == "" {
			t.Errorf("the form %s has no words", name)
		}
		checkSlots(t, words, slot.FindAllString(form, -1))
	}
}

func TestEveryTermHasWords(t *testing.T) {
	for name, term := range filetest.Constants(t, "../terms.go") {
		if termWordings[finding.Term(term)] == "" {
			t.Errorf("the term %s has no words", name)
		}
	}
}

func TestEveryRuleSaysOnlyWhatAStatementCanHold(t *testing.T) {
	for _, rule := range finding.Rules() {
		checkSlots(t, rule.Says, []string{"{about}", "{old}", "{new}"})
	}
}
