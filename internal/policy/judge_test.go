package policy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

var today = time.Date(2030, time.June, 15, 23, 59, 0, 0, time.UTC)

func removal(subject, path string) finding.Finding {
	return findingtest.At(finding.PropertyRemoved, finding.Breaking, schema.KindResource, subject, path)
}

func resultOf(findings ...finding.Finding) finding.Result { return finding.Result{Findings: findings} }

var (
	breakage = removal("pkg:net/vpc:Vpc", "tags.name")
	risk     = findingtest.At(finding.DefaultChanged, finding.Risky, "", "pkg:net/vpc:Vpc", "size")
	addition = findingtest.At(finding.PropertyAdded, finding.Safe, "", "pkg:net/vpc:Vpc", "zone")
	upgrade  = findingtest.At(finding.DependencyBumped, finding.Safe, "", "cloud", "")
)

func mustParse(t *testing.T, text string) config.Config {
	t.Helper()
	cfg, err := config.Parse("c.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func tag(name string) versioning.Tag {
	parsed, _ := versioning.ParseTag(name)
	return parsed
}

func TestWhatAWaiverMatches(t *testing.T) {
	named, inFile := breakage, breakage
	named.Schema, inFile.File = "net", "crds/vpc.yaml"
	for _, c := range []struct {
		waiver  string
		finding finding.Finding
		waived  bool
	}{
		{`subject: "pkg:net/vpc:Vpc"`, breakage, true},
		{`subject: "pkg:net"`, breakage, false},
		{`subject: "pkg:*"`, breakage, true},
		{`subject: "pkg:net/vp?:Vpc"`, breakage, true},
		{`subject: 'pkg:\*'`, breakage, false},
		{`subject: "*", path: tags.name`, breakage, true},
		{`subject: "*", path: tags`, breakage, false},
		{`subject: "*", path: tags.*`, breakage, true},
		{`subject: "*", path: ""`, breakage, false},
		{`subject: "*", rule: property-removed, subjectKind: resource`, breakage, true},
		{`subject: "*", rule: type-changed`, breakage, false},
		{`subject: "*", subjectKind: data-source`, breakage, false},
		{`subject: "*", schema: net`, named, true},
		{`subject: "*", schema: other`, named, false},
		{`subject: "*", schema: net`, inFile, true},
		{`subject: "*", schema: net`, breakage, false},
		{`subject: "*"`, addition, false},
		{`subject: "*", path: zone`, addition, true},
		{`path: tags.name, places: [{subject: other}, {subject: "pkg:*"}]`, breakage, true},
		{`subject: "*", places: [{path: tags}, {path: name}]`, breakage, false},
		{`places: [{subject: "pkg:*", path: size}, {subject: other, path: tags.name}]`, breakage, false},
		{`subject: "*", direction: output`, breakage, false},
		{`subject: "*", uncertain: true`, breakage, false},
	} {
		cfg := mustParse(t, "schemas: [{name: net, path: crds}]\nwaivers: [{reason: why, "+c.waiver+"}]")
		verdict := Judge(cfg, "", resultOf(c.finding), Options{Now: today})
		if got := verdict.Findings[0]; got.IsWaived() != c.waived || c.waived && got.WaiverReason() != "why" {
			t.Errorf("%s: got %+v", c.waiver, got)
		}
		if warned := strings.Contains(fmt.Sprint(verdict.Warnings), "at c.yaml:2 matches nothing"); warned == c.waived {
			t.Errorf("%s: warnings %q", c.waiver, verdict.Warnings)
		}
	}
}

func TestWaiversExpire(t *testing.T) {
	for _, c := range []struct {
		until, version string
		waived         bool
		warning        string
	}{
		{"2030-06-15", "", true, ""},
		{"2030-06-14", "", false, "has expired, and no longer covers 1 finding"},
		{"v5.0.0", "v4.99.0", true, ""},
		{"v5.0.0", "v5.0.0", false, "has expired"},
		{"5.0.0", "v5.0.0-rc.1", false, "has expired"},
		{"v5.0.0", "", true, "may have expired"},
	} {
		cfg := mustParse(t, `waivers: [{subject: "*", reason: why, until: `+c.until+"}]")
		verdict := Judge(cfg, "", resultOf(breakage), Options{Now: today, Version: tag(c.version).Version})
		warnings := strings.Join(text.Strings(verdict.Warnings), "")
		if verdict.Fails(FailOnBreaking) == c.waived || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("until %s at %q: %+v, %q", c.until, c.version, verdict.Summary, warnings)
		}
	}
}

func TestConfiguredSeverities(t *testing.T) {
	alpha, alphaAddition := breakage, addition
	alpha.Alpha, alphaAddition.Alpha = true, true
	result := resultOf(breakage, alpha, risk, alphaAddition)
	for text, want := range map[string]Summary{
		"":                                   {Breaking: 2, Risky: 1, Safe: 1},
		"rules: {default-changed: breaking}": {Breaking: 3, Safe: 1},
		"rules: {property-removed: off}":     {Risky: 1, Safe: 1},
		"alpha: risky":                       {Breaking: 1, Risky: 2, Safe: 1},
		"alpha: breaking":                    {Breaking: 2, Risky: 1, Safe: 1},
		"alpha: off":                         {Breaking: 1, Risky: 1},
	} {
		if got := Judge(mustParse(t, text), "", result, Options{}).Summary; got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestASuggestedWaiverWaivesItsFindingAndNoOther(t *testing.T) {
	name := rapid.StringOfN(rapid.SampledFrom([]rune("ab*?\\:#'\" \n[{-é")), 1, 6, -1)
	seeded.Check(t, func(t *rapid.T) {
		found := removal(name.Draw(t, "subject"), name.Draw(t, "path"))
		other := removal(name.Draw(t, "other subject"), found.Path.String())
		suggested := Judge(config.Config{}, "", resultOf(found), Options{}).SuggestedWaivers
		if _, err := config.Parse("c.yaml", []byte(suggested)); err == nil {
			t.Fatal("it was accepted without a reason")
		}
		cfg, err := config.Parse("c.yaml", []byte(strings.Replace(suggested, `reason: ""`, "reason: why", 1)))
		if err != nil {
			t.Fatalf("%v\n%s", err, suggested)
		}
		waives := func(f finding.Finding) bool { return Judge(cfg, "", resultOf(f), Options{}).Findings[0].IsWaived() }
		if !waives(found) || waives(other) != (other.Subject.Name == found.Subject.Name) {
			t.Fatalf("wrong matches for\n%s", suggested)
		}
	})
}

func TestLongSuggestionsAreCut(t *testing.T) {
	var result finding.Result
	for i := range 25 {
		result.Findings = append(result.Findings, removal("widget", fmt.Sprint("field", i)))
	}
	if cut := Judge(config.Config{}, "", result, Options{}).SuggestedWaivers; strings.Count(cut, "subject:") != 10 || !strings.Contains(cut, "And 15 more") {
		t.Error(cut)
	}
	if all := Judge(config.Config{}, "", result, Options{All: true}).SuggestedWaivers; strings.Count(all, "subject:") != 25 {
		t.Error(all)
	}
}

func TestAWaiverForManifestsIsNotMissedInASchemaDiff(t *testing.T) {
	cfg := config.Config{Waivers: []config.Waiver{{WaivedPlace: config.WaivedPlace{Subject: "*", Rule: "manifest-api-removed"}, Reason: "kept for old clusters"}}}
	if got := Judge(cfg, "", finding.Result{}, Options{}).Warnings; len(got) > 0 {
		t.Errorf("a diff warns: %q", got)
	}
	if got := JudgeManifests(cfg, "", finding.Result{}, Options{}).Warnings; len(got) != 1 {
		t.Errorf("a scan warns: %q", got)
	}
}
