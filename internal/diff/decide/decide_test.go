package decide_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/crdedit"
)

var edits = flag.Uint64("edits", 150, "how many random edits to try")

func findingsOf(t *testing.T, edit crdedit.Edit) []finding.Finding {
	t.Helper()
	findings, err := edit.Findings(crdedit.Group)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		if f.Rule == finding.CRDRefused {
			t.Fatalf("%s: the new CRD is refused: %s", edit.Name, f.Evidence.Answer)
		}
	}
	return findings
}

func TestEachWrittenEditGetsItsVerdict(t *testing.T) {
	for _, edit := range crdedit.AllWritten() {
		t.Run(edit.Name, func(t *testing.T) {
			t.Parallel()
			findings := findingsOf(t, edit.Edit)
			worst := finding.Finding{Severity: finding.Safe}
			if len(findings) > 0 {
				worst = slices.MinFunc(findings, func(a, b finding.Finding) int { return a.Severity.Compare(b.Severity) })
			}
			if worst.Severity != edit.Worst {
				t.Fatalf("it is %s, want %s: %+v %+v", worst.Severity, edit.Worst, worst.Proof, worst.Evidence)
			}

			switch edit.Worst {
			case finding.Risky:
				if worst.Proof.Result != finding.ProofOpen || worst.Proof.Obstacle.Kind == 0 {
					t.Errorf("%q does not say why it is undecided", phrase.Message(&worst))
				}
			case finding.Breaking:
				checkEvidence(t, worst, edit.Refused)
			}
		})
	}
}

// checkEvidence checks that a finding has a refused object, and that this is the wanted one unless that is empty.
func checkEvidence(t *testing.T, f finding.Finding, wanted string) {
	t.Helper()
	if f.Proof.Result != finding.ProvedBreaking || f.Evidence.Answer == "" {
		t.Fatalf("%q has no evidence: %+v", phrase.Message(&f), f.Proof)
	}
	if wanted == "" {
		return
	}

	var got, want map[string]any
	if err := json.Unmarshal([]byte(f.Evidence.Input), &got); err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal([]byte(wanted), &want); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		delete(got, key)
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("the refused object differs (-want +got):\n%s", difference)
	}
}

func TestANumbersFormatIsABreakWithoutAnExample(t *testing.T) {
	const layout = "{type: object, properties: {size: {type: integer, format: %s}}}"
	findings := findingsOf(t, crdedit.Edit{Old: fmt.Sprintf(layout, "int64"), New: fmt.Sprintf(layout, "int32")})
	if len(findings) != 1 || findings[0].Severity != finding.Breaking || findings[0].Evidence.Input != "" {
		t.Errorf("got %+v, want one break without evidence", findings)
	}
}

func TestTheSameEditGetsTheSameEvidence(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		edit := crdedit.NewGenerator(seed).Edit()
		first, second := findingsOf(t, edit), findingsOf(t, edit)
		isSame := func(a, b finding.Finding) bool { return a.Proof == b.Proof && a.Evidence == b.Evidence }
		if !slices.EqualFunc(first, second, isSame) {
			t.Errorf("seed %d: two runs differ", seed)
		}
	}
}

// A proof is a claim about all objects, so no object that the old CRD takes may be refused where nothing was left open.
func TestNoObjectIsRefusedWhereAnEditWasCalledSafe(t *testing.T) {
	t.Parallel()
	const objectsPerEdit = 200

	var safe, undecided, accepted uint64
	for seed := range *edits {
		generator := crdedit.NewGenerator(seed)
		edit := generator.Edit()
		findings := findingsOf(t, edit)

		if finding.Any(findings, func(f *finding.Finding) bool { return f.Severity == finding.Breaking }) {
			continue
		}
		if finding.Any(findings, func(f *finding.Finding) bool { return f.Proof.Result == finding.ProofOpen }) {
			undecided++
			continue
		}
		safe++

		before, after := serversOf(t, edit)
		var stored, lastValid map[string]any
		for range objectsPerEdit {
			spec := generator.SpecNear(lastValid)
			manifest := manifestWith(t, spec)
			for _, request := range []schema.Request{{Object: manifest}, {Object: manifest, Stored: stored}} {
				underOld := admit(t, before, request)
				if len(underOld.Objections) > 0 {
					continue
				}
				accepted++
				if objections := admit(t, after, request).Objections; len(objections) > 0 {
					t.Fatalf("seed %d was called safe:\n%s\n%s\nBut over %v it refuses %s:\n%v", seed, edit.Old, edit.New, request.Stored, manifest, objections)
				}
				stored, lastValid = underOld.Object, spec
			}
		}
	}

	t.Logf("of %d edits, %d were safe and %d undecided; %d requests were accepted", *edits, safe, undecided, accepted)
	if safe < *edits/5 || undecided > *edits/10 || accepted < safe*objectsPerEdit/10 {
		t.Error("that is too few safe edits, or accepted requests, to test the proofs")
	}
}

// serversOf returns a server for each release of an edit's CRD.
func serversOf(t *testing.T, edit crdedit.Edit) (before, after schema.Server) {
	t.Helper()
	load := func(crd []byte) schema.Server {
		loaded, err := compare.Load(crdedit.SetOf(crd))
		if err != nil {
			t.Fatal(err)
		}
		_, version := loaded.CustomKind(crdedit.Group + "/v1/Queue")
		return version.NewServer()
	}

	oldCRD, newCRD, err := edit.CRDs(crdedit.Group)
	if err != nil {
		t.Fatal(err)
	}
	return load(oldCRD), load(newCRD)
}

func manifestWith(t *testing.T, spec map[string]any) []byte {
	t.Helper()
	manifest, err := json.Marshal(map[string]any{
		"apiVersion": crdedit.Group + "/v1", "kind": "Queue", "metadata": map[string]any{"name": "jobs"}, "spec": spec,
	})
	if err != nil {
		t.Fatal(err)
	}
	return manifest
}

func admit(t *testing.T, server schema.Server, request schema.Request) schema.Response {
	t.Helper()
	response, err := server(request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}
