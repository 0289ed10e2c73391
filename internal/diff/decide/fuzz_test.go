package decide_test

import (
	"fmt"
	"testing"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/crdedit"
)

// fuzzedFields has a field of each sort.
const fuzzedFields = `properties: {
	a: {type: string, maxLength: 9}, e: {type: string, enum: [x, z], default: x}, t: {type: string, format: duration},
	i: {type: integer, nullable: true}, d: {type: number}, q: {x-kubernetes-int-or-string: true},
	any: {x-kubernetes-preserve-unknown-fields: true},
	l: {type: array, maxItems: 4, default: [{s: a}], items: {type: object, nullable: true, properties: {s: {type: string}}}},
	m: {type: object, maxProperties: 4, default: {k: [1]}, additionalProperties: {type: array, maxItems: 2, items: {type: integer}}},
	r: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}`

// A rule is a maintainer's text, and may be anything. Whatever it is, it has to get a verdict that stands to reason.
func FuzzRules(f *testing.F) {
	for _, rule := range []string{
		"", "1 +", "self", "self.nothing", "has(self)", "self.a.all(1, 2)", "self.all(x, true)", "self.m.map(k, 1, 2, 3)",
		"self.l.all(i, v, i < 2 && v.s != self.a)", "self.m.exists(k, v, v[0] == self.i)", "self.l[self.i].s in {'a': 1}",
		"self.?l[?0].s.optMap(s, s + 'a').or(optional.none()).hasValue()", "self.t > duration('1s') && self.d < 1e308",
		"self.q == 1u || self.q.size() > 99999999", "self.r.metadata.name == self.r.kind", "self == oldSelf", "self.m == oldSelf.m",
		"self.a.split('.').all(x, x.matches('('))", "sets.contains(self.m.k, [1])", "[self.l.filter(x, x != null)].all(l, l.all(x, l.all(y, x == y)))",
	} {
		f.Add("true", rule)
		f.Add(rule, "has(self.i)")
	}

	f.Fuzz(func(t *testing.T, before, after string) {
		if !utf8.ValidString(before + after) {
			return
		}
		with := func(rule string) string {
			return fmt.Sprintf("{type: object, properties: {spec: {type: object, %s, x-kubernetes-validations: [{rule: %+q}]}}}", fuzzedFields, rule)
		}
		findings, err := crdedit.Edit{Old: with(before), New: with(after)}.Findings(crdedit.Group)
		if err != nil {
			t.Fatal(err)
		}

		for _, found := range findings {
			hasEvidence := found.Evidence.Request != "" && found.Evidence.Answer != ""
			if hasEvidence != (found.Proof.Result == finding.ProvedBreaking) {
				t.Errorf("the proof %+v has the evidence %+v", found.Proof, found.Evidence)
			}
			if found.Proof.Result == finding.ProofOpen && found.Proof.Obstacle.Kind == 0 {
				t.Error("an undecided rule does not say why")
			}
		}
	})
}
