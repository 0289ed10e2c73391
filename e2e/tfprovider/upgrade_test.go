//go:build e2e

package tfprovider

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/wire"
	"github.com/schemarelease/schemarelease/internal/report"
)

func helmSources(t *testing.T, newer string) (before, after string) {
	return "tfprovider:" + binary(t, "helm", "2.17.0"), "tfprovider:" + binary(t, "helm", newer)
}

// reportOf runs schemadiff for its JSON report, which it also gives as text.
func reportOf(t *testing.T, dir string, args ...string) (report.JSON, string) {
	t.Helper()
	cmd := exec.Command(harness.Build(t, "schemadiff"), append(args, "--format", "json", "--fail-on", "never")...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	var verdict report.JSON
	if err != nil || json.Unmarshal(out, &verdict) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return verdict, string(out)
}

var examplePair = regexp.MustCompile("(?s)Before:\n\n```hcl\n(.*?)```\n\nAfter:\n\n```hcl\n(.*?)```")

func TestTofuTakesEachExampleOfHelmsGuideOnlyUnderItsRelease(t *testing.T) {
	before, after := helmSources(t, "3.0.0")
	out, err := exec.Command(harness.Build(t, "relbot"), "guide", "--old", before, "--new", after).Output()
	if err != nil {
		t.Fatal(err)
	}
	pairs, shown := examplePair.FindAllStringSubmatch(string(out), -1), ""
	for _, pair := range pairs {
		shown += pair[1]
		if strings.HasPrefix(pair[1], "provider") {
			// A provider block that nothing uses is not validated.
			const user = "data \"helm_template\" \"user\" {\nname = \"a\"\nchart = \"a\"\n}\n"
			pair[1], pair[2] = pair[1]+user, pair[2]+user
		}
		for version, code := range map[string]string{"2.17.0": pair[1], "3.0.0": pair[2]} {
			if said, err := newModule(t, "helm", code).under(t, "tofu", version, "validate"); err != nil {
				t.Errorf("%s refuses\n%s\n%s", version, code, said)
			}
		}
		if _, err := newModule(t, "helm", pair[1]).under(t, "tofu", "3.0.0", "validate"); err == nil {
			t.Errorf("this need not change:\n%s", pair[1])
		}
	}
	changes, _ := reportOf(t, t.TempDir(), "diff", before, after)
	breaks := slices.DeleteFunc(changes.Findings, func(f wire.Finding) bool { return f.Severity != finding.Breaking })
	if len(breaks) != 15 {
		t.Errorf("there are %d breaks", len(breaks))
	}
	for _, f := range breaks {
		if !strings.Contains(string(out), "`"+f.Path+"`") || !strings.Contains(shown, finding.ParsePath(f.Path).Leaf()) {
			t.Errorf("the guide lacks a sentence or an example for the %s", f.Message)
		}
	}
}

// Each folder of the archive is a configuration that helm 2.17.0 takes, unless its name says that it has been migrated.
// tofu validate does not look into a resource's attributes, so terraform's judges those that only misread one.
func TestImpactAgreesWithTofuValidate(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/helm-configurations.txtar")
	if err != nil {
		t.Fatal(err)
	}
	before, after := helmSources(t, "3.0.0")
	all, modules := t.TempDir(), map[string]module{}
	for _, file := range archive.Files {
		name, rest, _ := strings.Cut(file.Name, "/")
		if _, known := modules[name]; !known {
			modules[name] = module{filepath.Join(all, name), "helm"}
		}
		dir := filepath.Dir(filepath.Join(modules[name].dir, rest))
		required := txtar.File{Name: "versions.tf", Data: []byte("terraform {\nrequired_providers {\nhelm = { source = \"local/helm\" }\n}\n}\n")}
		_ = os.Remove(filepath.Join(dir, required.Name))
		if err := txtar.Write(&txtar.Archive{Files: []txtar.File{{Name: filepath.Base(rest), Data: file.Data}, required}}, dir); err != nil {
			t.Fatal(err)
		}
	}
	report, _ := reportOf(t, all, "impact", before, after, ".")
	for name, m := range modules {
		if said, err := m.under(t, "tofu", "2.17.0", "get"); err != nil {
			t.Fatal(said)
		}
		if said, err := m.under(t, "tofu", "2.17.0", "validate"); err != nil && !strings.HasPrefix(name, "migrated") {
			t.Errorf("%s was never valid:\n%s", name, said)
		}
		hits := map[string]bool{}
		for _, hit := range report.Findings {
			if file, isOwn := strings.CutPrefix(hit.File, name+"/"); isOwn {
				hits[file+" line "+strconv.Itoa(hit.Line)] = true
			}
		}
		program, isMisread := "tofu", strings.HasPrefix(name, "misread")
		if isMisread {
			program = "terraform-1.15.5"
		}
		said, refused := m.under(t, program, "3.0.0", "validate")
		if (refused != nil) != (len(hits) > 0) || (refused != nil) != (isMisread || strings.HasPrefix(name, "refused")) {
			t.Errorf("%s: impact hits %v, and tofu says\n%s", name, hits, said)
		}
		for _, place := range regexp.MustCompile(`on (\S+ line \d+)`).FindAllStringSubmatch(said, -1) {
			if refused != nil && !hits[place[1]] {
				t.Errorf("%s: impact misses %s, in\n%s", name, place[1], said)
			}
		}
	}
}

func TestRealStateGoesThroughHelmsUpgrader(t *testing.T) {
	for version, wantFailure := range map[string]bool{"3.0.0": true, "3.0.1": false} {
		before, after := helmSources(t, version)
		report, printed := reportOf(t, "testdata", "impact", before, after, "helm.tfstate", "--probe")
		fails := slices.ContainsFunc(report.Findings, func(f wire.Finding) bool { return f.Rule == finding.StateUpgradeFails && !f.Uncertain })
		if fails != wantFailure || strings.Contains(printed, "hunter2") {
			t.Errorf("%s:\n%s", version, printed)
		}
	}
}
