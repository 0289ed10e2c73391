package main

import (
	"os"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
)

func TestRuleReferenceIsCurrent(t *testing.T) {
	committed, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	if got := (commandtest.Call{}).Run(t, newApp, "rules", "--format", "markdown").Expect(t, 0); got.Stdout != string(committed) {
		t.Error("docs/rules.md is stale; run: go run ./cmd/schemadiff rules --format markdown > docs/rules.md")
	}
}

func TestEveryRuleIsListedAndExplained(t *testing.T) {
	list := commandtest.Call{}.Run(t, newApp, "rules")
	records := commandtest.Call{}.Run(t, newApp, "rules", "--format", "json")
	seen := map[finding.RuleID]bool{}
	for _, rule := range finding.Rules() {
		if seen[rule.ID] {
			t.Errorf("%s is repeated", rule.ID)
		}
		seen[rule.ID] = true
		list.Expect(t, 0, string(rule.ID))
		records.Expect(t, 0, `"id": "`+string(rule.ID)+`"`)
		explained := commandtest.Call{}.Run(t, newApp, "explain", string(rule.ID))
		explained.Expect(t, 0, text.Marked(rule.Effect).String(), text.Marked(rule.Advice).String())
	}
}

func TestExplainSuggestsTheNearestRule(t *testing.T) {
	commandtest.Call{}.Run(t, newApp, "explain", "propery-removed").Expect(t, 2, `"property-removed"`)
}

func TestExplainShowsTheWitnessAndItsStanding(t *testing.T) {
	for rule, want := range map[finding.RuleID][]string{
		finding.SensitiveAdded: {
			"Proved by tofu.", "+  token: {type: string, optional: true, sensitive: true}",
			`output "token" { value = acme_queue.jobs.token }`, "Now tofu says:\n      Output refers to sensitive values\n",
		},
		finding.EnumValueAdded: {
			"-  tier: {type: string, enum: [basic]}\n      +  tier: {type: string, enum: [basic, premium]}\n",
			"This passes kube-apiserver before and after:",
		},
		finding.TypeWidened:    {"Example (pulumi, breaking)", "Example (pulumi, safe)"},
		finding.SDKNameChanged: {"No engine proves it. Only the C# SDK", "(not run)", `QueueName = "jobs"`},
	} {
		commandtest.Call{}.Run(t, newApp, "explain", string(rule)).Expect(t, 0, want...)
	}
}
