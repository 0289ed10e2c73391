package probe

import (
	"context"
	"os/exec"
	"slices"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// benchmark compares two providers from PATH, from their start to their end. make bench-probe installs them.
func benchmark(b *testing.B, before, after string, comparer compare.Comparer) {
	var specs []string
	for _, name := range []string{before, after} {
		binary, err := exec.LookPath("terraform-provider-" + name)
		if err != nil {
			b.Skip(err)
		}
		specs = append(specs, source.ProviderScheme+binary)
	}
	for b.Loop() {
		if _, err := compare.Sources(b.Context(), &source.Reader{}, specs[0], specs[1], comparer); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkKubernetes(b *testing.B) {
	benchmark(b, "kubernetes-2.38.0", "kubernetes-3.0.0", Options{}.Comparer(true))
}

func BenchmarkGoogle(b *testing.B) {
	benchmark(b, "google-6.49.2", "google-7.0.0", Options{}.Comparer(true))
}

func BenchmarkGoogleUpgradeAlone(b *testing.B) { benchmarkUpgrade(b, "") }

// BenchmarkGoogleUpgradeOfFullStates leaves out the minimal state, which takes a plan to make.
func BenchmarkGoogleUpgradeOfFullStates(b *testing.B) { benchmarkUpgrade(b, "none is wanted") }

func benchmarkUpgrade(b *testing.B, whyNoPlans string) {
	benchmark(b, "google-6.49.2", "google-7.0.0", func(ctx context.Context, _, _ string, before, after *schema.Schema) (finding.Result, error) {
		p := Options{}.newProber(before, after)
		defer p.close()
		resources := slices.DeleteFunc(p.subjects(), func(key schema.Key) bool { return key.Kind != schema.KindResource })
		return finding.Result{}, p.forEachTrial(ctx, resources, func(_ int, t *trial) {
			t.whyNoPlans = whyNoPlans
			t.probeUpgrade()
		})
	})
}
