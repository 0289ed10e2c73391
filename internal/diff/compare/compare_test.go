package compare_test

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
)

func TestALostSectionIsABreakWhenOneProgramMadeBothDumps(t *testing.T) {
	const dump = `{"format_version": "1.0", "provider_schemas": {"example.com/x/a": {SECTIONS}}}`
	before := setOf("old", strings.Replace(dump, "SECTIONS", `"functions": {"parse": {"return_type": "string"}}`, 1))
	after := setOf("new", strings.Replace(dump, "SECTIONS", "", 1))
	result, err := compare.Sets(before, after)
	if err != nil {
		t.Fatal(err)
	}
	expectNames(t, named(result, finding.Risky), "section-vanished parse")
	before.Generated = true
	after.Generated = true
	result, err = compare.Sets(before, after)
	if err != nil {
		t.Fatal(err)
	}
	expectNames(t, named(result, finding.Breaking), "function-removed parse")
}
