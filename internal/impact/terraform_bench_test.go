package impact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// BenchmarkFix fixes a module whose resources each read their row of one local table, at two sizes.
func BenchmarkFix(b *testing.B) {
	const resource = `
resource "acme_queue" "q%[1]d" {
  rule {
    action = local.table.q%[1]d.action
  }
}
`
	for _, size := range []int{300, 3000} {
		var rows, resources strings.Builder
		for i := range size {
			fmt.Fprintf(&rows, "    q%d = { action = acme_queue.base.metadata[0].revision }\n", i)
			fmt.Fprintf(&resources, resource, i)
		}
		code := "resource \"acme_queue\" \"base\" {}\nlocals {\n  table = {\n" + rows.String() + "  }\n}\n" + resources.String()

		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				fixed, left, _ := fixFolder(b, writeFiles(b, txtar.File{Name: "main.tf", Data: []byte(code)}))
				if len(fixed) != 2*size || len(left) > 0 {
					b.Fatalf("%d hits were fixed, and %d left", len(fixed), len(left))
				}
			}
		})
	}
}
