package policy

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff"
)

func TestGate(t *testing.T) {
	const (
		hotfix    = "release: {patchAdditions: true}"
		untilFive = `waivers: [{subject: "*", reason: why, until: v5.0.0}]`
	)
	for name, c := range map[string]struct {
		config, previous, version, branch string
		failOn                            FailOn
		finding                           diff.Finding
		passes                            bool
		next, says                        string
	}{
		"a patch takes a dependency":     {previous: "v3.9.1", version: "v3.9.2", finding: upgrade, passes: true, next: "v3.9.2"},
		"a patch takes no addition":      {previous: "v3.9.1", version: "v3.9.2", finding: addition, next: "v3.10.0", says: "release.patchAdditions"},
		"a hotfix takes an addition":     {config: hotfix, previous: "v3.9.1", branch: "release-3.9", finding: addition, passes: true, next: "v3.9.2"},
		"a hotfix takes no risk":         {config: hotfix, previous: "v3.9.1", branch: "release-3.9", finding: risk, next: "v3.10.0"},
		"main is no hotfix":              {config: hotfix, previous: "v3.9.1", finding: addition, passes: true, next: "v3.10.0"},
		"a minor takes a risk":           {previous: "v3.9.1", version: "v3.10.0", finding: risk, passes: true, next: "v3.10.0"},
		"unless asked not to":            {previous: "v3.9.1", version: "v3.10.0", failOn: FailOnRisky, finding: risk, next: "v3.10.0", says: "--fail-on risky"},
		"a minor takes no break":         {previous: "v3.9.1", version: "v3.10.0", finding: breakage, next: "v4.0.0", says: "A minor release takes no breaking"},
		"nor does its candidate":         {previous: "v3.9.1", version: "v3.10.0-rc.1", finding: breakage, next: "v4.0.0"},
		"a major's candidate does":       {previous: "v3.9.1", version: "v4.0.0-rc.1", finding: breakage, passes: true, next: "v4.0.0"},
		"a 0.x minor takes a break":      {previous: "v0.4.2", version: "v0.5.0", finding: breakage, passes: true, next: "v0.5.0"},
		"a 0.x patch does not":           {previous: "v0.4.2", version: "v0.4.3", finding: breakage, next: "v0.5.0"},
		"a new line takes an addition":   {previous: "v3.9.1", branch: "release-3.10", finding: addition, passes: true, next: "v3.10.0"},
		"a new line takes no break":      {previous: "v3.9.1", branch: "release-3.10", finding: breakage, next: "v4.0.0"},
		"a new major line sets the pace": {previous: "v3.9.1", branch: "release-4.0", finding: upgrade, passes: true, next: "v4.0.0"},
		"a major's line takes minors":    {previous: "v3.9.1", branch: "release/3.x", finding: addition, passes: true, next: "v3.10.0"},
		"a break needs a version":        {previous: "sdk/v3.9.1", finding: breakage, next: "sdk/v4.0.0", says: "--version sdk/v4.0.0"},
		"off the line":                   {previous: "v3.9.1", version: "v4.0.0", branch: "release-3.9", finding: breakage, passes: true, next: "v4.0.0", says: "off this branch's line"},
		"a skipped release":              {previous: "v3.9.1", version: "v3.10.1", finding: addition, passes: true, next: "v3.10.0", says: "skips v3.10.0"},
		"a first release":                {finding: addition, passes: true, next: "v0.1.0"},
		"after a pre-release":            {previous: "1.0.0-beta.1", version: "1.0.0", finding: breakage, passes: true, next: "1.0.0"},
		"a waived break":                 {config: untilFive, previous: "v4.2.0", branch: "release-4.2", finding: breakage, passes: true, next: "v4.2.1"},
		"a waiver that has run out":      {config: untilFive, previous: "v5.0.0", finding: breakage, next: "v6.0.0", says: "has expired"},
	} {
		verdict := mustParse(t, c.config).Decide("", resultOf(c.finding), Gate{Previous: tag(c.previous), Version: tag(c.version), Line: ParseLine(c.branch), FailOn: c.failOn, Now: today})
		release := verdict.Release
		said := release.Decision + strings.Join(release.Failures, "") + strings.Join(verdict.Warnings, "")
		if release.Passed != c.passes || release.NextVersion != c.next || !strings.Contains(said, c.says) || (verdict.SuggestedWaivers == "") != c.passes {
			t.Errorf("%s: %+v\n%q\n%s", name, release, verdict.Warnings, verdict.SuggestedWaivers)
		}
	}
}

func TestTheNextVersionCanEndAWaiver(t *testing.T) {
	config := mustParse(t, `waivers: [{subject: "*", reason: why, until: v4.3.0}]`)
	verdict := config.Decide("", resultOf(breakage, addition), Gate{Previous: tag("v4.2.0")})
	if verdict.Release.Passed || verdict.Release.NextVersion != "v5.0.0" {
		t.Fatalf("%+v", verdict.Release)
	}
}

func TestParseTag(t *testing.T) {
	for name, want := range map[string]string{
		"v1.2.3": " 1.2.3", "1.2.3-rc.1+build": " 1.2.3-rc.1+build", "sdk/v4.1.0": "sdk/ 4.1.0", "chart-1.2.3": "chart- 1.2.3",
		"@org/pkg@1.2.3": "@org/pkg@ 1.2.3", "v1.2.3-4.5.6": " 1.2.3-4.5.6", "v1.0.0-x/v2.0.0": "v1.0.0-x/ 2.0.0",
		"v1": "", "v1.2": "", "v1.2.3.4": "", "v01.2.3": "", "nightly": "", "": "",
	} {
		got := ""
		if parsed, ok := ParseTag(name); ok {
			got = parsed.Prefix + " " + parsed.Version.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestParseLine(t *testing.T) {
	for branch, want := range map[string]string{
		"release-3.9": "3.9", "release/v3.9": "3.9", "releases/3.9.x": "3.9", "origin/release-3.9": "3.9", "hotfix/3.9.2": "3.9",
		"v3.9": "3.9", "3.9.x": "3.9", "3.9-stable": "3.9", "release-3": "3.x", "release/v3.x": "3.x", "v3.x": "3.x", "support/3.x": "3.x",
		"main": "", "hotfix/123": "", "renovate/v3.x": "", "prerelease-3.9": "", "release-notes": "", "release-20300615": "", "": "",
	} {
		got := ""
		if line := ParseLine(branch); line != nil {
			got = line.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", branch, got, want)
		}
	}
}

func FuzzParseTag(f *testing.F) {
	for _, seed := range []string{"v1.2.3", "sdk/v0.1.0-rc.1", "a-1.2.3+b", "release-3.9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		ParseLine(name)
		if parsed, ok := ParseTag(name); ok && parsed.With(parsed.Version).Name != name {
			t.Fatalf("%q is spelt again as %q", name, parsed.With(parsed.Version).Name)
		}
	})
}
