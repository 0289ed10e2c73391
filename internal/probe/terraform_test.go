package probe

import (
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
)

// withAttributes is acme_queue with a name, further attributes, and further keys such as its code.
func withAttributes(attributes, rest string) string {
	return "resource_schemas: {acme_queue: {block: {attributes: {name: {type: string, required: true}, " + attributes + "}}, " + rest + "}}\n"
}

// sentences lists a result's findings that are not safe, each with its severity.
func sentences(result finding.Result) []string {
	harmful := lists.Reject(result.Findings, func(f finding.Finding) bool { return f.Severity == finding.Safe })
	return lists.Map(harmful, func(f finding.Finding) string { return string(f.Severity) + ": " + phrase.Message(&f) })
}

func expectSentences(t *testing.T, result finding.Result, want ...string) {
	t.Helper()
	if got := sentences(result); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestARemovedAttributeIsTakenOutOfAStateOfTheSameVersion(t *testing.T) {
	t.Parallel()
	const removed = "breaking: attribute tier was removed, and had not been deprecated"
	before := withAttributes("tier: {type: string, optional: true}", "")

	expectSentences(t, Options{}.must(t, before, withAttributes("", "code: {strict: true}")), removed)

	// With a new version, it is the upgrader that has to drop it.
	result := Options{}.must(t, before, withAttributes("", "version: 1, code: {strict: true}"))
	if !slices.Contains(sentences(result), "breaking: resource acme_queue fails to upgrade its state") {
		t.Error(sentences(result))
	}
}

func TestAWriteOnlyAttributeReplacesThoughItIsNeverStored(t *testing.T) {
	t.Parallel()
	const secret = "secret: {type: string, optional: true, write_only: true}"
	before := withSettings("") + withAttributes(secret, "")
	after := withSettings("") + withAttributes(secret, "code: {replacesIfSet: [secret]}")
	expectSentences(t, Options{}.must(t, before, after), "breaking: attribute secret"+replaced)
}

func TestAReplacementThatARefreshMayPreventIsRisky(t *testing.T) {
	const risky = "risky: attribute zone" + replaced + ", unless a refresh stores the new value first"
	for _, c := range []struct{ before, after, want string }{
		{`defaults: {zone: ""}`, "defaults: {zone: south}", risky},
		{"defaults: {zone: N}", "defaults: {zone: north}, oneOf: {zone: [north, south]}", risky},
		// The service still has the old default, so a refresh changes nothing.
		{"defaults: {zone: north}", "defaults: {zone: south}", "breaking: attribute zone" + replaced},
		// That holds though no valid name can be invented.
		{`matches: {name: "^q[.]$"}, defaults: {zone: north}`, `matches: {name: "^q[.]$"}, defaults: {zone: south}`, "breaking: attribute zone" + replaced},
	} {
		result := Options{}.must(t, withSettings("")+queue("replaces: [zone], "+c.before), withSettings("")+queue("replaces: [zone], "+c.after))
		if !slices.Contains(sentences(result), c.want) {
			t.Errorf("%s: got %q", c.after, sentences(result))
		}
	}
}

func TestARewrittenIDIsToldWithBothValues(t *testing.T) {
	t.Parallel()
	const id, uuid = "id: {type: string, computed: true}", "11111111-1111-4111-8111-111111111111"
	const upgrader = `version: 1, code: {prefixes: {id: /queues/}, upgrade: {
		with: id, unless: "^.{36}/.+/.{36}$", error: "it should be {group}/{type}/{queue}", else: {
		with: id, unless: "/member/", error: "the type has to be member"}}}`

	result := Options{}.must(t, withAttributes(id, "code: {late: true}"), withAttributes(id, strings.Join(strings.Fields(upgrader), " ")))
	old := uuid + "/member/" + uuid
	expectSentences(t, result,
		"risky: resource acme_queue raised its state version from 0 to 1",
		`risky: attribute id is rewritten by the state upgrade, from "`+old+`" to "/queues/`+old+`"`)
}

func TestValidatorsAreCountedAsTheirMaintainersWould(t *testing.T) {
	t.Parallel()
	before := queue("longest: {name: 64, mode: 64}")
	after := queue("longest: {name: 32, mode: 32, zone: 10}, atLeast: {size: 1}")
	result := Options{}.must(t, before, after)

	var causes []string
	for _, cause := range finding.Causes(result.Findings) {
		causes = append(causes, strings.Join(lists.Map(cause.Findings, (*finding.Finding).Name), " "))
	}
	// One limit was lowered on two attributes, and two others were free before.
	if want := []string{"mode name", "size zone"}; !slices.Equal(causes, want) {
		t.Errorf("got %q, want %q", causes, want)
	}
}
