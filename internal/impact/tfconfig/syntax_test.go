package tfconfig

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestAnAddressIsReadWithoutItsKeys(t *testing.T) {
	for written, want := range map[string]string{
		`acme_queue.jobs[each.key]`:                           "acme_queue.jobs",
		`module.app["a"].acme_queue.jobs`:                     "module.app.acme_queue.jobs",
		`module.app[each.key].acme_queue.jobs`:                "module.app.acme_queue.jobs",
		`module.app[each.key].module.b[0].acme_queue.jobs[i]`: "module.app.module.b.acme_queue.jobs",
		`"acme.west"`:     "acme.west",
		`one(var.a).name`: "",
	} {
		expr, diagnostics := hclsyntax.ParseExpression([]byte(written), "main.tf", hcl.InitialPos)
		if diagnostics.HasErrors() {
			t.Fatal(diagnostics)
		}
		if got := strings.Join(NamesOf(TraversalOf(expr)), "."); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}
