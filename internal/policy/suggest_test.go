package policy

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

func TestAPrintedWaiverLeavesItsFindingsTwinsFailing(t *testing.T) {
	change := removal("acme:index:Queue", "name")
	change.Direction = schema.Input
	change.Schema = "preview"
	change.Subject.Provider = "acme-beta"
	change.AmongProviders = true
	change.Cause = "one"
	hit := removal("acme_queue", "name")
	hit.Hit = finding.Hit{Use: finding.Sets, Address: "acme_queue.jobs", Doubt: "it depends on a variable"}
	hit.File = "dev/main.tf"
	hit.Cause = "one"
	ofState := change
	ofState.Role = schema.StateInputs
	refusal := findingtest.At(finding.CRDRefused, finding.Breaking, "", "queues.example.com", "spec.size")
	refusal.Cause = "one"
	refusal.Evidence.Answer = strings.Repeat(`Invalid value: "integer": must be of type string, `, 5)
	scanned := findingtest.At(finding.ManifestAPIRemoved, finding.Breaking, "", "batch/v1beta1/CronJob", "")
	scanned.File = "dev.yaml"
	scanned.Hit.Address = "nightly"

	for name, c := range map[string]struct {
		finding finding.Finding
		vary    func(twin *finding.Finding)
	}{
		"another edit in the same place": {change, func(f *finding.Finding) { f.Cause = "two" }},
		"the output of that name":        {change, func(f *finding.Finding) { f.Direction = schema.Output }},
		"the output as well":             {change, func(f *finding.Finding) { f.Direction = schema.Both }},
		"the type of that name":          {change, func(f *finding.Finding) { f.Subject.Kind = schema.KindType }},
		"the input behind a state input": {ofState, func(f *finding.Finding) { f.Role = schema.Inputs }},
		"another refusal":                {refusal, func(f *finding.Finding) { f.Evidence.Answer = "must be a valid regular expression" }},
		"another schema":                 {change, func(f *finding.Finding) { f.Schema = "stable" }},
		"another provider":               {change, func(f *finding.Finding) { f.Subject.Provider = "acme" }},
		"a hit in another module":        {hit, func(f *finding.Finding) { f.File = "prod/main.tf" }},
		"a hit that has become certain":  {hit, func(f *finding.Finding) { f.Hit.Doubt = "" }},
		"a manifest in another file":     {scanned, func(f *finding.Finding) { f.File = "prod.yaml" }},
	} {
		options := Options{SeveralSchemas: true}
		printed := Judge(mustParse(t, ""), "", resultOf(c.finding), options).SuggestedWaivers
		cfg := mustParse(t, strings.ReplaceAll(printed, `reason: ""`, "reason: why"))
		twin := c.finding
		c.vary(&twin)

		if Judge(cfg, "", resultOf(c.finding), options).Fails(FailOnBreaking) {
			t.Errorf("%s: the finding itself is not waived by\n%s", name, printed)
		}
		if !Judge(cfg, "", resultOf(twin), options).Fails(FailOnBreaking) {
			t.Errorf("%s is waived by\n%s", name, printed)
		}
	}
}

func TestAPrintedWaiverStaysInItsProject(t *testing.T) {
	const projects = "projects: [{name: alpha, tagPrefix: alpha/, paths: [alpha]}, {name: beta, tagPrefix: beta/, paths: [beta]}]\n"
	judge := func(waivers, project, file string) Verdict {
		cfg := mustParse(t, projects+waivers)
		if project != "" {
			var err error
			cfg, err = cfg.ForProject(project, versioning.Tag{})
			if err != nil {
				t.Fatal(err)
			}
		}
		f := breakage
		f.File = file
		return Judge(cfg, "", resultOf(f), Options{})
	}

	pasted := strings.ReplaceAll(judge("", "alpha", "").SuggestedWaivers, `reason: ""`, "reason: why")
	for _, c := range []struct {
		project, file string
		waived        bool
	}{{"alpha", "", true}, {"beta", "", false}, {"", "alpha/schema.json", true}, {"", "beta/schema.json", false}} {
		if got := judge(pasted, c.project, c.file).Findings[0].IsWaived(); got != c.waived {
			t.Errorf("%+v: got %v from\n%s", c, got, pasted)
		}
	}
}

func TestAPlaceWithoutAKeyOfItsOwnIsStillListed(t *testing.T) {
	both, input := removal("acme:index:Queue", "name"), removal("acme:index:Queue", "name")
	both.Direction, input.Direction = schema.Both, schema.Input
	printed := Judge(mustParse(t, ""), "", resultOf(both, input), Options{}).SuggestedWaivers
	cfg := mustParse(t, strings.ReplaceAll(printed, `reason: ""`, "reason: why"))
	if Judge(cfg, "", resultOf(both, input), Options{}).Fails(FailOnBreaking) {
		t.Errorf("they are not waived by\n%s", printed)
	}
}
