package wire

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// saveAndOpen returns the finding as a program sees it that opens a saved report.
func saveAndOpen(t *testing.T, f finding.Finding) finding.Finding {
	t.Helper()
	saved, err := json.Marshal(Of(&f))
	if err != nil {
		t.Fatal(err)
	}
	var opened Finding
	if err := json.Unmarshal(saved, &opened); err != nil {
		t.Fatal(err)
	}
	return opened.Decode()
}

func TestSavedFindingKeepsItsEvidenceAndCauses(t *testing.T) {
	fresh := finding.Finding{
		Rule:        finding.PropertyRemoved,
		Change:      finding.Change{RuleMessage: "size cannot shrink"},
		OtherCauses: []string{"0123abcd"},
		Upstream:    "1.31",
		Evidence:    finding.Evidence{Input: `{"size":0}`, Stored: `{"size":1}`, Request: finding.UpdateRequest, Answer: "no"},
	}

	opened := saveAndOpen(t, fresh)
	want := []any{fresh.Change.RuleMessage, fresh.OtherCauses, fresh.Upstream, fresh.Evidence}
	got := []any{opened.Change.RuleMessage, opened.OtherCauses, opened.Upstream, opened.Evidence}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestSavedFindingKeepsItsProof(t *testing.T) {
	proofs := []finding.Proof{{}, {Result: finding.ProvedBreaking}, {Result: finding.ProvedSafe}}
	for kind := finding.CasesUnknown; kind <= finding.SchemaUnreadable; kind++ {
		proofs = append(proofs, finding.Proof{Result: finding.ProofOpen, Obstacle: finding.Obstacle{Kind: kind, Expression: "duration"}})
	}

	for _, proof := range proofs {
		if opened := saveAndOpen(t, finding.Finding{Rule: finding.PropertyRemoved, Proof: proof}); opened.Proof != proof {
			t.Errorf("%+v was opened as %+v", proof, opened.Proof)
		}
	}
}

func TestObstacleFromALaterReleaseLeavesTheProofOpen(t *testing.T) {
	opened := Finding{Proof: Proof{Result: "undecided", Obstacle: "not-invented-yet"}}.Decode()
	if want := (finding.Proof{Result: finding.ProofOpen}); opened.Proof != want {
		t.Errorf("the proof is %+v", opened.Proof)
	}
}
