package decide_test

import (
	"slices"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/crdedit"
)

// Only newer servers refuse such a field, so the finding has no refused object.
func TestAFractionInTheLimitOfAnIntegerBreaks(t *testing.T) {
	withField := func(keywords string) string {
		return "{type: object, properties: {spec: {type: object, properties: {a: {" + keywords + "}}}}}"
	}
	for _, c := range []struct {
		before, after string
		isBreaking    bool
	}{
		{"type: integer, minimum: 1", "type: integer, minimum: 0.5", true},
		{"type: integer, maximum: 1", "type: integer, maximum: 7.5", true},
		{"type: integer, multipleOf: 2", "type: integer, multipleOf: 0.5", true},
		{"type: integer, minimum: 0.5", "type: integer, minimum: 0", false},
		{"type: number, minimum: 1", "type: number, minimum: 0.5", false},
	} {
		findings, err := crdedit.Edit{Old: withField(c.before), New: withField(c.after)}.Findings(crdedit.Group)
		if err != nil {
			t.Fatal(err)
		}
		breaks := func(f finding.Finding) bool { return f.Severity == finding.Breaking }
		hasExample := func(f finding.Finding) bool { return f.Evidence.Input != "" }
		if slices.ContainsFunc(findings, breaks) != c.isBreaking || slices.ContainsFunc(findings, hasExample) {
			t.Errorf("from %s to %s: got %+v", c.before, c.after, findings)
		}
	}
}
