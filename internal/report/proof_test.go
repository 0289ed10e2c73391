package report_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

// refusingRule is a new CEL rule on the field at a path, with an object that it refuses.
func refusingRule(path string) finding.Finding {
	rule := findingtest.NewCELRule(path, "has(self.size)", "a size is needed")
	return findingtest.Refusing(rule, `{"colour":"teal"}`, "spec: Invalid value: a size is needed")
}

// refusingUpdate is a field that became immutable, with an update that is refused.
func refusingUpdate() finding.Finding {
	f := findingtest.Refusing(findingtest.InWidget(finding.BecameImmutable, "spec.size", finding.Change{}), `{"size":2}`, "it is immutable")
	f.Evidence.Request = finding.UpdateRequest
	f.Evidence.Stored = findingtest.Widget(`{"size":1}`)
	return f
}

// newlyRequired is a break whose sentence says all that its refused object would.
func newlyRequired() finding.Finding {
	change := finding.Change{Statement: finding.Statement{Form: finding.NowRequired}}
	return findingtest.Refusing(findingtest.InWidget(finding.InputRequired, "spec.size", change), `{"shape":"round"}`, "Required value")
}

// provedSafe is an edited pattern that refuses nothing new.
func provedSafe() finding.Finding {
	f := findingtest.InWidget(finding.PatternChanged, "spec.name", finding.Change{Before: "^a$", After: "^a+$"})
	f.Severity = finding.Safe
	f.Proof.Result = finding.ProvedSafe
	return f
}

// libraryUpdate is the findings of an update of Kubernetes' own types.
func libraryUpdate() []finding.Finding {
	return []finding.Finding{
		findingtest.FromKubernetes(finding.PropertyRemoved, finding.Risky, "spec.pod.claims.source", finding.Removed),
		findingtest.FromKubernetes(finding.PropertyRemoved, finding.Risky, "spec.job.claims.source", finding.Removed),
		findingtest.FromKubernetes(finding.InputRequired, finding.Safe, "spec.pod.aliases.ip", finding.NowRequired),
	}
}

// forPeople returns the verdict in each format that people read, by the format's name.
func forPeople(t *testing.T, verdict policy.Verdict, options report.Options) map[string]string {
	t.Helper()
	outputs := map[string]string{"comment": report.Comment(verdict, report.Additions{}, report.MarkdownOptions{MaxBytes: 65535})}
	for _, name := range report.FormatNames() {
		if name != "json" {
			outputs[name] = written(t, report.Format(name), verdict, options)
		}
	}
	return outputs
}

func TestEveryFormatShowsACausesRefusedObjectOnce(t *testing.T) {
	for name, got := range forPeople(t, verdictOf(refusingRule("spec"), refusingRule("spec.part")), report.Options{}) {
		if strings.Count(got, "colour: teal") != 1 || !strings.Contains(got, "Invalid value: a size is needed") {
			t.Errorf("%s lacks the object or the answer, or repeats the object:\n%s", name, got)
		}
		if !strings.Contains(got, "Some objects that were valid are now refused.") {
			t.Errorf("%s does not state the break as a fact:\n%s", name, got)
		}
	}
}

func TestAnUpdateShowsTheStoredObjectFirst(t *testing.T) {
	const want = `
      Given this stored object:
        apiVersion: acme.example/v1
        kind: Widget
        metadata:
          name: example
        spec:
          size: 1
      This update was accepted, and is now refused:
        apiVersion: acme.example/v1
        kind: Widget
        metadata:
          name: example
        spec:
          size: 2
      The server answers: it is immutable
`
	if got := written(t, report.FormatText, verdictOf(refusingUpdate()), report.Options{}); !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestMarkdownRendersTheObjectAsCodeWithoutItsIndent(t *testing.T) {
	outputs := forPeople(t, verdictOf(refusingRule("spec"), refusingUpdate()), report.Options{})
	for _, name := range []string{"markdown", "comment"} {
		page := rendered(t, outputs[name])
		if strings.Count(page, "<code class=\"language-yaml\">apiVersion: acme.example/v1\nkind: Widget\n") != 3 {
			t.Errorf("%s renders as\n%s", name, page)
		}
	}
}

func TestAnObjectThatAddsNothingToTheSentenceWaitsForAll(t *testing.T) {
	verdict := verdictOf(newlyRequired())
	if got := written(t, report.FormatText, verdict, report.Options{}); strings.Contains(got, "round") {
		t.Errorf("by default:\n%s", got)
	}
	if got := written(t, report.FormatText, verdict, report.Options{All: true}); !strings.Contains(got, "shape: round") {
		t.Errorf("with --all:\n%s", got)
	}
}

func TestAHugeObjectKeepsEveryFormatSmall(t *testing.T) {
	huge := strings.Repeat("x", 1<<20)
	f := findingtest.Refusing(refusingUpdate(), `{"name":"`+huge+`"}`, huge)
	f.Evidence.Stored = f.Evidence.Input

	for name, got := range forPeople(t, verdictOf(f), report.Options{All: true}) {
		if len(got) > 10_000 || !strings.Contains(got, "1048576 characters in all") {
			t.Errorf("%s takes %d bytes, or does not say what it left out", name, len(got))
		}
	}
}

func TestAProofsTextsStayText(t *testing.T) {
	for _, s := range hostile {
		undecided := findingtest.NewCELRule("spec", s, s)
		undecided.Proof.Obstacle = finding.Obstacle{Kind: finding.CasesUnknown, Expression: s}
		refusing := findingtest.Refusing(refusingUpdate(), s, s)

		for name, got := range forPeople(t, verdictOf(refusing, undecided), report.Options{}) {
			if name == "markdown" || name == "comment" {
				checkMarkdown(t, got)
			}
			if strings.Contains(got, "\x1b") || strings.Contains(got, "##[") || name == "html" && strings.Count(got, "<script") != 1 {
				t.Errorf("%s lets %q through", name, s)
			}
		}
	}
}

func TestOnlyAChangeThatMayBeSafeSaysWhyItIsUndecided(t *testing.T) {
	open := finding.Proof{Result: finding.ProofOpen, Obstacle: finding.Obstacle{Kind: finding.CasesUnknown, Expression: "duration"}}
	rule := findingtest.NewCELRule("spec", "duration(self.wait) > duration('1s')", "wait longer")
	rule.Proof = open
	required := newlyRequired()
	required.Proof = open
	required.Evidence = finding.Evidence{}

	got := written(t, report.FormatText, verdictOf(required, rule), report.Options{})
	const want = "Message: \"wait longer\"\n      Undecided: no refused object was found, but not every case of duration can be tried\n"
	if strings.Count(got, "Undecided") != 1 || !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestASafeEditSaysThatItRefusesNothingNew(t *testing.T) {
	outputs := forPeople(t, verdictOf(provedSafe()), report.Options{})
	for _, name := range []string{"text", "markdown", "comment", "html"} {
		if got := outputs[name]; !strings.Contains(got, "Proved to refuse nothing new") || strings.Contains(got, "may not match") {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestMaintainersAreNotBlamedForKubernetesOwnChanges(t *testing.T) {
	outputs := forPeople(t, verdictOf(libraryUpdate()...), report.Options{All: true})
	// SARIF describes each rule once, whatever its results.
	delete(outputs, "sarif")

	for name, got := range outputs {
		tellsWhatChanged := strings.Contains(got, "follows Kubernetes 1.31") && strings.Contains(got, "was removed")
		if !tellsWhatChanged || strings.Contains(got, "deprecated") || strings.Contains(got, "are refused") {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestASavedReportShowsProofsAsAFreshOneDoes(t *testing.T) {
	findings := append(libraryUpdate(), refusingRule("spec"), refusingUpdate(), newlyRequired(), provedSafe())
	findings = append(findings, findingtest.NewCELRule("spec.other", "self.a < self.b", "a is below b"))
	finding.Sort(findings)
	fresh := verdictOf(findings...)

	saved, err := report.ReadJSON(source.File{Name: "r.json", Data: []byte(written(t, report.FormatJSON, fresh, report.Options{}))})
	if err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(forPeople(t, fresh, report.Options{}), forPeople(t, saved, report.Options{})); difference != "" {
		t.Error(difference)
	}
}
