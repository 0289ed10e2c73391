package gosource_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/probe/gosource"
)

// BenchmarkDeclarations times what reading the declarations adds to a build, on the clone of a provider that
// PROVIDER names. Its main package has to be at its root.
func BenchmarkDeclarations(b *testing.B) {
	clone := os.Getenv("PROVIDER")
	if clone == "" {
		b.Skip("PROVIDER names no clone")
	}
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}

	var dir string
	var checkout *gosource.Checkout
	b.Run("inject", func(each *testing.B) {
		for each.Loop() {
			each.StopTimer()
			dir = b.TempDir()
			must(git.Repo{Dir: clone}.Export(b.Context(), "HEAD", dir))
			each.StartTimer()

			var err error
			checkout, err = gosource.Inject(dir)
			must(err)
		}
	})

	binary := filepath.Join(dir, "provider.exe")
	must(exec.CommandContext(b.Context(), "go", "build", "-C", dir, "-o", binary, ".").Run())
	b.Run("read", func(each *testing.B) {
		for each.Loop() {
			_, err := checkout.Read(b.Context(), binary)
			must(err)
		}
	})
}
