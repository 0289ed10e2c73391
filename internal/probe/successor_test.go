package probe

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

// unprobed compares two built providers as a command does without --probe.
func (o Options) unprobed(t *testing.T, before, after string) finding.Result {
	t.Helper()
	built := func(provider string) string { return source.ProviderScheme + acme.Build(t, acme.Dump(provider)) }
	result, err := compare.Sources(t.Context(), &source.Reader{}, built(before), built(after), o.Comparer(false))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestSuccessorsOfAttributes(t *testing.T) {
	const (
		optional   = "{type: string, optional: true}"
		required   = "{type: string, required: true}"
		deprecated = "{type: string, optional: true, deprecated: true}"
		warned     = "breaking: attribute net was removed, after being deprecated"
		unwarned   = " was removed, and had not been deprecated"
	)
	for name, c := range map[string]struct {
		before, warning, after, config string
		want                           []string
	}{
		"named by a warning": {
			before: "net: " + deprecated, warning: "Use `links` instead.", after: "links: " + optional,
			want: []string{warned + "; use links"},
		},
		"named by its path": {
			before: "net: " + deprecated, warning: "This has been moved to link.0.net.", after: "link: {type: [object, {net: string}], optional: true}",
			want: []string{warned + "; use link.net"},
		},
		"one of two that a warning names": {
			before: "net: " + deprecated, warning: "Use links or peers.", after: "links: " + optional + ", peers: " + optional,
			want: []string{warned},
		},
		"not one that a warning advises against": {
			before: "net: " + deprecated, warning: "Do not use links with this. Use the name of a network.", after: "links: " + optional,
			want: []string{warned},
		},
		"named as its new name": {
			before: "net: " + deprecated, warning: "Rename the net attribute to links.", after: "links: " + optional,
			want: []string{warned + "; use links"},
		},
		"not its opposite": {
			before: "proxy: " + optional, after: "no_proxy: " + optional, want: []string{"breaking: attribute proxy" + unwarned},
		},
		"with fewer words": {
			before: "tenant_id: " + required, after: "tenant: " + required,
			want: []string{"breaking: attribute tenant is new and required", "breaking: attribute tenant_id" + unwarned + "; use tenant"},
		},
		"with its words turned round": {
			before: "enable_tls: " + optional, after: "tls_enabled: " + optional,
			want: []string{"breaking: attribute enable_tls" + unwarned + "; use tls_enabled"},
		},
		"not of another type": {
			before: "size: " + optional, after: "size_limit: {type: number, optional: true}", want: []string{"breaking: attribute size" + unwarned},
		},
		"not one of two alike": {
			before: "key: " + optional, after: "key_id: " + optional + ", key_name: " + optional, want: []string{"breaking: attribute key" + unwarned},
		},
		"stated in the config": {
			before: "key: " + optional, after: "key_id: " + optional + ", key_name: " + optional,
			config: "renames: [{subject: acme_queue, path: key, to: key_name}]",
			want:   []string{"breaking: attribute key" + unwarned + "; use key_name"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := withAttributes(c.before, `code: {warns: {net: "`+c.warning+`"}}`)
			result := configured(t, c.config).unprobed(t, before, withAttributes(c.after, ""))
			expectSentences(t, result, c.want...)
			if len(c.want) > 1 && result.Findings[0].Cause != result.Findings[1].Cause {
				t.Error("a removal and its required successor are two causes")
			}
		})
	}
}

func TestASuccessorThatTheNewSchemaLacksIsNamed(t *testing.T) {
	t.Parallel()
	o := configured(t, "renames:\n  - {subject: acme_queue, path: key, to: kye}\n  - {subject: acme_old, to: acme_gone}\n")
	result := o.unprobed(t, withAttributes("key: {type: string, optional: true}", ""), withAttributes("", ""))

	gaps := strings.Join(findingtest.Sentences(result.Gaps), "\n")
	if !strings.Contains(gaps, "c.yaml:2: the new schema has no kye") || strings.Contains(gaps, "acme_gone") {
		t.Error(gaps)
	}
}

func TestWhetherStateCanMoveToASuccessor(t *testing.T) {
	resource := func(name, code string) string {
		return "resource_schemas: {" + name + ": {block: {attributes: {a: &a {type: string, optional: true}, b: *a, c: *a}}, code: {" + code + "}}}\n"
	}
	const removed = "breaking: resource acme_route_set was removed"
	for _, c := range []struct{ after, want string }{
		{resource("acme_routes", "movesFrom: acme_route_set"), " (a moved block can carry its state to its successor), and had not been deprecated; use acme_routes"},
		{resource("acme_routes", ""), " (the provider cannot move its state to its successor), and had not been deprecated; use acme_routes"},
		// A few equal fields are no sign by themselves.
		{resource("acme_topic", ""), ", and had not been deprecated"},
	} {
		expectSentences(t, Options{}.unprobed(t, resource("acme_route_set", ""), c.after), removed+c.want)
	}
}
