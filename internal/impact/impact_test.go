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

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

// TestMain lets the test binary act as a Terraform provider, which is how the probed cases get one to run.
func TestMain(m *testing.M) {
	acme.Serve()
	m.Run()
}

// upgrade is the text of two schemas.
type upgrade struct {
	before, after string
	// isProbed has the test provider act each schema out, so that there are providers to ask.
	isProbed bool
}

// sourceOf returns a source that gives one of the upgrade's schemas: a file or, for a probe, a provider that serves it.
func (u upgrade) sourceOf(t *testing.T, content string) string {
	t.Helper()
	if u.isProbed {
		return source.ProviderScheme + acme.Build(t, content)
	}

	file := filepath.Join(t.TempDir(), "schema.yaml")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// assess writes a user's files into a folder, and holds the upgrade against that folder as "schemadiff impact" does.
func (u upgrade) assess(t *testing.T, files ...txtar.File) (finding.Result, *Assessment) {
	t.Helper()
	assessment := &Assessment{Sources: &source.Reader{Dir: writeFiles(t, files...)}, Paths: []string{"."}, Probe: u.isProbed}
	oldSource := u.sourceOf(t, u.before)
	newSource := u.sourceOf(t, u.after)
	result, err := compare.Sources(t.Context(), assessment.Sources, oldSource, newSource, assessment.Compare)
	if err != nil {
		t.Fatal(err)
	}
	return result, assessment
}

// witnessFileNames has the engines whose programs impact can read, each with the name of the file that holds one.
var witnessFileNames = map[rulecase.Engine]string{
	rulecase.Tofu:      "main.tf",
	rulecase.YAMLHost:  "Pulumi.yaml",
	rulecase.APIServer: "queue.yaml",
}

// A witness is a small program that a rule's case says the new schema refuses, or still takes. Real engines confirm
// that in make e2e, so agreeing with the witnesses here is agreeing with tofu, the Pulumi CLI and kube-apiserver.
func TestWhatAnEngineRefusesIsHitAndNothingElseBreaks(t *testing.T) {
	witnesses, err := rulecase.Witnesses()
	if err != nil {
		t.Fatal(err)
	}

	// impact takes schemas and binaries, and neither has what a provider's Go source declares.
	readable := lists.Filter(witnesses, func(w rulecase.Witness) bool { return witnessFileNames[w.Engine] != "" && !w.Case.IsGo() })
	for _, witness := range readable {
		t.Run(fmt.Sprintf("%s@%s", witness.Rule, witness.Case.File), func(t *testing.T) {
			t.Parallel()
			checkWitness(t, witness)
		})
	}
}

// checkWitness assesses a witness's program. One that the engine refuses has to be hit under the witness's rule or,
// if no file could show the failure, leave a change undecided. One that the engine takes must have no breaking hit.
func checkWitness(t *testing.T, witness rulecase.Witness) {
	change := upgrade{before: witness.Case.Before, after: witness.Case.After, isProbed: witness.Case.IsProbed()}
	result, assessment := change.assess(t, txtar.File{Name: witnessFileNames[witness.Engine], Data: []byte(witness.Program)})
	if assessment.Unread != nil {
		t.Fatal(assessment.Unread)
	}

	if witness.Refusal == "" {
		if finding.Any(result.Findings, func(f *finding.Finding) bool { return f.Severity == finding.Breaking }) {
			t.Errorf("a false alarm in\n%s\n%+v", witness.Program, result.Findings)
		}
		return
	}

	isHit := finding.Any(result.Findings, func(f *finding.Finding) bool { return f.Rule == witness.Rule })
	isRightlyUndecided := failsBeyondManifest(witness) && assessment.Rest.Undecided > 0
	if !isHit && !isRightlyUndecided {
		t.Errorf("missed in\n%s\n%+v", witness.Program, result)
	}
}

// failsBeyondManifest reports whether what the API server refuses in a witness is something that
// no manifest shows: a kubectl command, an update, or a CRD that lacks the version of the objects already stored.
func failsBeyondManifest(witness rulecase.Witness) bool {
	if witness.Engine != rulecase.APIServer {
		return false
	}

	switch witness.Rule {
	case finding.BecameImmutable, finding.StorageVersionRemoved, finding.UnservedVersionRemoved:
		return true
	}
	return strings.Contains(witness.Program, "# kubectl")
}

// scenario is an archive in testdata. It holds the schemas old.yaml and new.yaml, which are probed if the archive
// has "probe" in its name, and a user's files. In those, a comment says what hits its line, with "?" if that is uncertain:
//
//	size = 3 # hit: property-removed sets acme_queue.jobs?
//
// JSON has no comments, so a section "hits" lists the hits in such files, each with "FILE:LINE: " in front.
// Each line of a section "notes" is a part of what the result has to say was not checked, or after "! " of what it must not say.
type scenario struct {
	upgrade
	files     []txtar.File
	wantHits  []string
	wantNotes []string
}

// readScenario reads one of the archives in testdata.
func readScenario(t testing.TB, path string) scenario {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}

	s := scenario{upgrade: upgrade{isProbed: strings.Contains(path, "probe")}}
	for _, file := range archive.Files {
		content := string(file.Data)
		switch file.Name {
		case "old.yaml":
			s.before = content
		case "new.yaml":
			s.after = content
		case "hits":
			s.wantHits = append(s.wantHits, nonEmptyLines(content)...)
		case "notes":
			s.wantNotes = nonEmptyLines(content)
		default:
			s.files = append(s.files, file)
			s.wantHits = append(s.wantHits, hitsInComments(file)...)
		}
	}
	return s
}

// nonEmptyLines splits a section of an archive into its lines, without the empty ones.
func nonEmptyLines(content string) []string {
	return strings.FieldsFunc(content, func(r rune) bool { return r == '\n' })
}

// hitsInComments lists the hits that the "# hit: " comments in a user's file ask for, as describeHit writes them.
func hitsInComments(file txtar.File) []string {
	var hits []string
	for i, line := range strings.Split(string(file.Data), "\n") {
		comments := strings.Split(line, "# hit: ")[1:]
		for _, comment := range comments {
			hits = append(hits, fmt.Sprintf("%s:%d: %s", file.Name, i+1, strings.TrimSpace(comment)))
		}
	}
	return hits
}

// describeHit writes a hit as a scenario lists it: "FILE:LINE: RULE USE ADDRESS", and then "?" if it is uncertain.
func describeHit(f finding.Finding) string {
	description := fmt.Sprintf("%s:%d: %s %s %s", f.File, f.Line, f.Rule, f.Hit.Use, f.Hit.Address)
	if f.Hit.IsUncertain() {
		description += "?"
	}
	return description
}

// Each scenario in testdata has exactly the hits that it lists, and reports what it says is not checked.
func TestHitsAreWhereTheCommentsSay(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { checkScenario(t, readScenario(t, path)) })
	}
}

// checkScenario assesses a scenario's files, and compares the hits and the notes with those that it asks for.
// The scenarios' secrets are all "hunter2", so it also checks that this word is nowhere in the result.
func checkScenario(t *testing.T, s scenario) {
	result, assessment := s.assess(t, s.files...)
	if assessment.Unread != nil {
		t.Error(assessment.Unread)
	}

	gotHits := lists.Map(result.Findings, describeHit)
	slices.Sort(gotHits)
	slices.Sort(s.wantHits)
	if difference := cmp.Diff(s.wantHits, gotHits); difference != "" {
		t.Errorf("hits (-want +got):\n%s", difference)
	}

	notes := strings.Join(findingtest.Sentences(result.Gaps), "\n")
	notes += fmt.Sprintf("\n{Unrelated:%d Undecided:%d}", assessment.Rest.Unrelated, assessment.Rest.Undecided)
	for _, want := range s.wantNotes {
		words, isUnwanted := strings.CutPrefix(strings.TrimSpace(want), "! ")
		if strings.Contains(notes, words) == isUnwanted {
			t.Errorf("%q does not hold for:\n%s", want, notes)
		}
	}

	if everything := fmt.Sprintf("%+v", result); strings.Contains(everything, "hunter2") {
		t.Errorf("a secret is in %s", everything)
	}
}

// Whatever a Terraform configuration holds, assessing it does not panic, and each hit has a file, a line and an address.
func FuzzConfiguration(f *testing.F) {
	s := readScenario(f, "testdata/terraform-expressions.txtar")
	for _, file := range slices.Concat(s.files, readScenario(f, "testdata/terraform-language.txtar").files) {
		f.Add(string(file.Data), strings.HasSuffix(file.Name, ".json"))
	}

	f.Fuzz(func(t *testing.T, content string, isJSON bool) {
		name := "main.tf"
		if isJSON {
			name = "main.tf.json"
		}
		// The scenario's first file declares the resources that its expressions read.
		declarations := txtar.File{Name: "declarations.tf", Data: s.files[0].Data}
		result, _ := s.assess(t, txtar.File{Name: name, Data: []byte(content)}, declarations)

		for _, hit := range result.Findings {
			if hit.File == "" || hit.Line < 1 || hit.Hit.Address == "" {
				t.Errorf("a hit has no place: %+v", hit)
			}
		}
	})
}
