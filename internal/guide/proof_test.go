package guide

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
)

// guideOf is the guide for some findings, without their schemas.
func guideOf(findings ...finding.Finding) *Guide {
	return &Guide{Verdict: policy.NewVerdict("", finding.Result{Findings: findings}), span: span{from: "v1.0.0"}}
}

// bufferRule is an undecided new CEL rule with the given message.
func bufferRule(message string) finding.Finding {
	return findingtest.NewCELRule("spec", "!has(self.buffer)", message)
}

func TestARulesMessageTakesThePlaceOfItsSource(t *testing.T) {
	written := guideOf(bufferRule("a widget has no buffer")).Markdown()
	expectInOrder(t, written, `has a new CEL rule. The rule says: "a widget has no buffer". Check the values`)
	expectAbsent(t, written, "self.buffer")

	expectInOrder(t, guideOf(bufferRule("")).Markdown(), "  - Now: `!has(self.buffer)`")
}

func TestAProvedBreakShowsTheRefusedObjectAsPartOfItsItem(t *testing.T) {
	g := guideOf(findingtest.Refusing(bufferRule("no buffer"), `{"buffer":"1"}`, "spec: no buffer"))
	written, _ := mergeInto(t, g, "")
	expectInOrder(t, written, "now refused:\n    ```yaml\n    apiVersion:", `buffer: "1"`, "  - The server answers: `spec: no buffer`")
	expectAbsent(t, written, "self.buffer", "May affect you")

	// Once the rule is reverted, no part of the item stays behind.
	reverted, _ := mergeInto(t, guideOf(), written)
	expectAbsent(t, reverted, "buffer", "apiVersion")
}

func TestAnItemFromBeforeMessagesWereQuotedStaysAsPeopleLeftIt(t *testing.T) {
	const item = "- *May affect you:* Field `spec` has a new CEL rule. Check the values that you set.\n  - Now: `!has(self.buffer)`\n"
	earlier, _ := mergeInto(t, guideOf(bufferRule("")), "")
	today := guideOf(bufferRule("a widget has no buffer"))

	unedited, _ := mergeInto(t, today, earlier)
	expectInOrder(t, unedited, "a widget has no buffer")
	expectAbsent(t, unedited, "self.buffer")

	edited, _ := mergeInto(t, today, replaceOnce(t, earlier, item, "- Drop your buffers.\n"))
	expectInOrder(t, edited, "- Drop your buffers.")
	expectAbsent(t, edited, "CEL rule")

	// That the rule is now known to break something is news, so it is told beside their words.
	proved := guideOf(findingtest.Refusing(bufferRule("a widget has no buffer"), "{}", "refused"))
	both, _ := mergeInto(t, proved, replaceOnce(t, earlier, item, "- Drop your buffers.\n"))
	expectInOrder(t, both, "- Drop your buffers.")
	expectInOrder(t, both, "is now refused")
}

func TestKubernetesOwnChangesAreOneTopic(t *testing.T) {
	written := guideOf(
		findingtest.FromKubernetes(finding.PropertyRemoved, finding.Risky, "spec.pod.source", finding.Removed),
		findingtest.FromKubernetes(finding.PropertyRemoved, finding.Risky, "spec.job.source", finding.Removed),
		findingtest.FromKubernetes(finding.InputRequired, finding.Safe, "spec.pod.ip", finding.NowRequired),
	).Markdown()

	expectInOrder(t, written, "### Changes that follow Kubernetes\n", "follows Kubernetes 1.31", "Field `source` was removed.")
	expectLinksToLeadSomewhere(t, written)
	if strings.Contains(written, "required") {
		t.Errorf("a safe change asks something of users:\n%s", written)
	}
}
