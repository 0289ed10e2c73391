package impact

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

func TestMain(m *testing.M) {
	acme.Serve()
	m.Run()
}

// assess holds the upgrade from one schema to another against a folder of files. A probe has the test provider act the schemas out.
func assess(t *testing.T, before, after string, probed bool, files ...txtar.File) (finding.Result, *Assessment) {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(&txtar.Archive{Files: files}, dir); err != nil {
		t.Fatal(err)
	}
	specs := []string{before, after}
	for i, content := range specs {
		if specs[i] = filepath.Join(t.TempDir(), "schema.yaml"); probed {
			specs[i] = source.ProviderScheme + acme.Build(t, content)
		} else if err := os.WriteFile(specs[i], []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	a := &Assessment{Sources: &source.Reader{Dir: dir}, Paths: []string{"."}, Probe: probed}
	result, err := compare.Sources(t.Context(), a.Sources, specs[0], specs[1], a.Compare)
	if err != nil {
		t.Fatal(err)
	}
	return result, a
}

// Real engines judge these witnesses in make e2e, so this holds impact to tofu, the Pulumi CLI and kube-apiserver.
func TestWhatAnEngineRefusesIsHitAndNothingElseBreaks(t *testing.T) {
	witnesses, err := rulecase.Witnesses()
	if err != nil {
		t.Fatal(err)
	}
	names := map[rulecase.Engine]string{rulecase.Tofu: "main.tf", rulecase.YAMLHost: "Pulumi.yaml", rulecase.APIServer: "queue.yaml"}
	for _, w := range slices.DeleteFunc(witnesses, func(w rulecase.Witness) bool { return names[w.Engine] == "" }) {
		t.Run(fmt.Sprintf("%s@%s", w.Rule, w.Case.File), func(t *testing.T) {
			t.Parallel()
			result, a := assess(t, w.Case.Before, w.Case.After, w.Case.IsProbed(), txtar.File{Name: names[w.Engine], Data: []byte(w.Program)})
			ofTheRule := slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == w.Rule })
			// Its commands, an update or the objects already stored are what fails. No manifest shows those.
			isBeyondFiles := w.Engine == rulecase.APIServer && (strings.Contains(w.Program, "# kubectl") || w.Rule == finding.BecameImmutable || w.Rule.Row().Event != "" && w.Rule != finding.KindRemoved)
			switch {
			case a.Unread != nil:
				t.Error(a.Unread)
			case w.Refusal != "" && !ofTheRule && (!isBeyondFiles || a.Rest.Undecided == 0):
				t.Errorf("missed in\n%s\n%+v", w.Program, result)
			case w.Refusal == "" && slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Severity == finding.Breaking }):
				t.Errorf("a false alarm in\n%s\n%+v", w.Program, result.Findings)
			}
		})
	}
}

// A file in testdata holds old.yaml, new.yaml and a user's files, in which a comment says what hits its line:
// "# hit: RULE USE ADDRESS", with "?" at the end for an uncertain one. A section "hits" says so for JSON, and "notes" has parts of what was not checked.
func TestHitsAreWhereTheCommentsSay(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			own, files := map[string]string{}, []txtar.File{}
			var want, got []string
			for _, file := range archive.Files {
				if slices.Contains([]string{"old.yaml", "new.yaml", "hits", "notes"}, file.Name) {
					own[file.Name] = string(file.Data)
					continue
				}
				files = append(files, file)
				for i, line := range strings.Split(string(file.Data), "\n") {
					for _, hit := range strings.Split(line, "# hit: ")[1:] {
						want = append(want, fmt.Sprintf("%s:%d: %s", file.Name, i+1, strings.TrimSpace(hit)))
					}
				}
			}
			want = append(want, strings.FieldsFunc(own["hits"], func(r rune) bool { return r == '\n' })...)
			result, a := assess(t, own["old.yaml"], own["new.yaml"], strings.Contains(name, "probe"), files...)
			for _, f := range result.Findings {
				got = append(got, fmt.Sprintf("%s:%d: %s %s %s%s", f.File, f.Line, f.Rule, f.Hit.Use, f.Hit.Address, map[bool]string{true: "?"}[f.Hit.IsUncertain()]))
			}
			slices.Sort(want)
			slices.Sort(got)
			if difference := cmp.Diff(want, got); difference != "" || a.Unread != nil {
				t.Error(difference, a.Unread)
			}
			said := fmt.Sprintf("%s\n%+v", strings.Join(findingtest.Sentences(result.Gaps), "\n"), a.Rest)
			for part := range strings.Lines(own["notes"]) {
				if !strings.Contains(said, strings.TrimSpace(part)) {
					t.Errorf("%q is not in:\n%s", part, said)
				}
			}
			if everything := fmt.Sprintf("%+v", result); strings.Contains(everything, "hunter2") {
				t.Errorf("a secret is in %s", everything)
			}
		})
	}
}

func FuzzConfiguration(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/terraform-code.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range archive.Files[2:] {
		f.Add(string(file.Data), strings.HasSuffix(file.Name, ".json"))
	}
	f.Fuzz(func(t *testing.T, content string, isJSON bool) {
		name := map[bool]string{false: "main.tf", true: "main.tf.json"}[isJSON]
		result, _ := assess(t, string(archive.Files[0].Data), string(archive.Files[1].Data), false, txtar.File{Name: name, Data: []byte(content)}, txtar.File{Name: "empty.tf"})
		for _, found := range result.Findings {
			if found.File != name || found.Line < 1 || found.Hit.Address == "" {
				t.Errorf("a hit has no place: %+v", found)
			}
		}
	})
}
