//go:build e2e

package upgrade

import (
	"flag"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/finding"
)

var (
	seedFlag  = flag.Uint64("seed", 1, "the seed of the generated configurations")
	countFlag = flag.Int("configurations", 400, "how many configurations to generate")
)

// verdicts has the generated configurations that are valid under the old release, by what the upgrade does to them.
type verdicts struct {
	// refused are those that tofu or terraform refuses under the new release, and reasons has the error for each id.
	refused []configuration
	reasons map[string]string
	// same are still accepted, and mean what they did.
	same []configuration
	// doubtful are still accepted, but may mean something else. impact is free to report them or not.
	doubtful []configuration
}

// To try other configurations:
//
//	go test -tags e2e ./e2e/upgrade -run Generated -seed 7 -configurations 1000
func TestGeneratedConfigurations(t *testing.T) {
	oldRelease := acmeRelease(t, "acme-old.yaml")
	newRelease := acmeRelease(t, "acme-new.yaml")
	impact := newImpactCommand(t, dumpOf(t, oldRelease), dumpOf(t, newRelease))
	v := judgeGenerated(t, oldRelease, newRelease)

	t.Run("a plan confirms which mean the same", func(t *testing.T) {
		before := plannedOutputs(t, oldRelease, v.same)
		after := plannedOutputs(t, newRelease, v.same)
		for _, c := range v.same {
			difference := cmp.Diff(before[c.id], after[c.id])
			if difference != "" {
				t.Errorf("the generator is wrong to say that this means the same:\n%s\n%s", difference, c.files)
			}
		}
	})

	t.Run("impact reports what is newly refused", func(t *testing.T) {
		forEach(t, v.refused, func(t *testing.T, c configuration) {
			result := impact.run(t, c.files.write(t))
			if len(result.Hits) == 0 {
				t.Errorf("impact misses this, from %s\n%s", v.reasons[c.id], c.files)
			}
		})
	})

	t.Run("impact is not sure of a break where there is none", func(t *testing.T) {
		isCertainBreak := func(h hit) bool { return h.Severity == finding.Breaking && !h.Uncertain }
		forEach(t, v.same, func(t *testing.T, c configuration) {
			result := impact.run(t, c.files.write(t))
			if slices.ContainsFunc(result.Hits, isCertainBreak) {
				t.Errorf("this is still accepted and means the same, but %s\n%s", result, c.files)
			}
		})
	})

	t.Run("what is fixed is accepted", func(t *testing.T) {
		checkFixes(t, impact, newRelease, v)
	})
}

// judgeGenerated generates configurations, and has the real programs validate them under both releases.
// It ends the test if too few are refused or too few mean the same, since the test would then prove little.
func judgeGenerated(t *testing.T, oldRelease, newRelease release) verdicts {
	var generated []configuration
	for number := range *countFlag {
		generated = append(generated, generate(*seedFlag, number))
	}
	valid := without(generated, refusals(t, oldRelease, generated))

	v := verdicts{reasons: refusals(t, newRelease, valid)}
	for _, c := range valid {
		switch {
		case v.reasons[c.id] != "":
			v.refused = append(v.refused, c)
		case c.mayChangeMeaning:
			v.doubtful = append(v.doubtful, c)
		default:
			v.same = append(v.same, c)
		}
	}

	t.Logf("seed %d: %d of %d were valid. Of those, %d are refused, %d mean the same, and %d may mean something else",
		*seedFlag, len(valid), len(generated), len(v.refused), len(v.same), len(v.doubtful))
	least := len(generated) / 5
	if len(v.refused) < least || len(v.same) < least {
		t.Fatalf("at least %d have to be refused, and as many have to mean the same", least)
	}
	return v
}

// checkFixes runs --fix on every configuration. Where it exits 0, the new release has to accept the result.
func checkFixes(t *testing.T, impact impactCommand, newRelease release, v verdicts) {
	// One run comes first, so that a program that cannot run with --fix at all fails once and not hundreds of times.
	impact.run(t, v.same[0].files.write(t), "--fix", "--dry-run")

	originals := map[string]files{}
	var edited []configuration
	forEach(t, slices.Concat(v.refused, v.same, v.doubtful), func(t *testing.T, c configuration) {
		dir := c.files.write(t)
		result := impact.run(t, dir, "--fix")
		after := readFiles(t, dir)
		for name, content := range c.files {
			if filepath.Ext(name) == ".json" && after[name] != content {
				t.Errorf("--fix edited %s, in\n%s", name, c.files)
			}
		}
		if result.status != 0 {
			return
		}

		if maps.Equal(after, c.files) {
			if v.reasons[c.id] != "" {
				t.Errorf("--fix edits nothing, and %s\n%s\n%s", result, v.reasons[c.id], c.files)
			}
			return
		}
		impact.mustStayFixed(t, dir)
		originals[c.id] = c.files
		edited = append(edited, configuration{id: c.id, files: after})
	})

	reasons := refusals(t, newRelease, edited)
	for _, c := range edited {
		if reasons[c.id] != "" {
			t.Errorf("--fix exits 0, but %s\nBefore:\n%s\nAfter:\n%s", reasons[c.id], originals[c.id], c.files)
		}
	}

	t.Logf("--fix edited %d configurations and exited 0", len(edited))
	least := len(v.refused) / 10
	if len(edited) < least {
		t.Errorf("--fix has to mend at least %d", least)
	}
}

// forEach runs a subtest for each configuration, named after its id.
func forEach(t *testing.T, configurations []configuration, check func(*testing.T, configuration)) {
	for _, c := range configurations {
		t.Run(c.id, func(t *testing.T) { check(t, c) })
	}
}

// dumpOf writes the schema of a release of the test provider to a file, and returns its path. With dumps for its
// sources, impact need not start two providers for each configuration.
func dumpOf(t *testing.T, r release) string {
	t.Helper()
	dump := r.mustRun(t, tofu, files{versionsFile: requiredProviders}.write(t), "providers", "schema", "-json")
	return filepath.Join(files{"schema.json": string(dump)}.write(t), "schema.json")
}
