package entry

import (
	"fmt"
	"slices"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

// refusingRule is a new CEL rule with the given message, which is proved breaking.
func refusingRule(message string) finding.Finding {
	return findingtest.Refusing(findingtest.NewCELRule("spec.output", "!has(self.buffer)", message), "{}", "refused")
}

// libraryUpdate is the findings of an update of Kubernetes' own types, with a change of one rule in each of many places.
func libraryUpdate(rule finding.RuleID, severity finding.Severity, field string, form finding.Form) []finding.Finding {
	var findings []finding.Finding
	for i := range 200 {
		findings = append(findings, findingtest.FromKubernetes(rule, severity, fmt.Sprintf("spec.pod%d.%s", i, field), form))
	}
	return findings
}

func TestEntriesForProofsAndKubernetesOwnChanges(t *testing.T) {
	const ofRule = "`acme.example/v1/Widget`: Field `spec.output` has a new CEL rule. "
	const remedy = " Correct any manifest that it refuses."
	const follows = "`acme.example/v1/Widget` follows Kubernetes 1.31 in the types that it embeds."

	loweredRule := refusingRule("no <b>buffer</b>.")
	lowered(&loweredRule)
	dropped := libraryUpdate(finding.PropertyRemoved, finding.Risky, "source", finding.Removed)
	gained := libraryUpdate(finding.PropertyAdded, finding.Safe, "image", finding.Added)
	writtenOut := libraryUpdate(finding.InputRequired, finding.Safe, "ip", finding.NowRequired)

	for name, c := range map[string]struct {
		findings []finding.Finding
		want     []string
	}{
		"a rule with a message": {
			findings: []finding.Finding{refusingRule("a stream cannot\n have a buffer")},
			want:     []string{"breaking: " + ofRule + `The rule says: "a stream cannot have a buffer".` + remedy},
		},
		"a rule without": {
			findings: []finding.Finding{refusingRule("")},
			want:     []string{"breaking: " + ofRule + "The new rule is `!has(self.buffer)`." + remedy},
		},
		"a proved break that the config lowers": {
			findings: []finding.Finding{loweredRule},
			want:     []string{"note: " + ofRule + `The rule says: "no &lt;b&gt;buffer&lt;/b&gt;".` + remedy},
		},
		"an update that drops a field": {
			findings: slices.Concat(dropped, gained, writtenOut),
			want:     []string{"note: " + follows + " Field `source` was removed."},
		},
		"an update that adds one": {
			findings: slices.Concat(gained, writtenOut),
			want:     []string{"enhancement: " + follows + " Field `image` was added."},
		},
		"an update that changes nothing for users": {findings: writtenOut},
	} {
		entries := Missing(c.findings, nil)
		if got := lists.Map(entries, func(n note.Note) string { return string(n.Kind) + ": " + n.Text }); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
		if again := Missing(c.findings, entries); len(again) > 0 {
			t.Errorf("%s: an entry does not cover its own cause: %s", name, again[0].Text)
		}
	}
}

func TestANoteMayRestateARulesMessage(t *testing.T) {
	findings := []finding.Finding{refusingRule("a streaming output cannot have a buffer; use a queue")}

	for written, want := range map[string]bool{
		"A streaming output cannot have a buffer; use a queue": true,
		"Buffers are no longer allowed on outputs that stream": true,
		"`Widget`: streamed outputs may not be buffered":       true,
		"`Gadget`: streamed outputs may not be buffered":       false,
		"Streaming is faster without a buffer":                 false,
	} {
		if got := len(CheckBreaks(findings, fragment(note.Breaking, written)).Unnamed) == 0; got != want {
			t.Errorf("%q tells of the rule: %v", written, got)
		}
	}

	if len(CheckBreaks(findings, fragment(note.Bug, "A streaming output cannot have a buffer")).Unnamed) == 0 {
		t.Error("a bug fix announced a break")
	}
	vague := []finding.Finding{refusingRule("Value is immutable")}
	if len(CheckBreaks(vague, fragment(note.Breaking, "The token value is immutable")).Unnamed) == 0 {
		t.Error("a message that any rule might have was taken for this one's")
	}
}

func TestOneNoteTellsOfAWholeLibraryUpdate(t *testing.T) {
	// A config may raise these to breaking.
	findings := libraryUpdate(finding.PropertyRemoved, finding.Breaking, "source", finding.Removed)

	for written, want := range map[string]bool{
		"Pod templates now follow Kubernetes v1.31": true,
		"Update k8s.io/api":                         true,
		"Remove `spec.pod7.source`":                 true,
		"Drop support for Kubernetes 1.25":          false,
	} {
		if got := len(CheckBreaks(findings, fragment(note.Breaking, written)).Unnamed) == 0; got != want {
			t.Errorf("%q tells of the update: %v", written, got)
		}
	}
}
