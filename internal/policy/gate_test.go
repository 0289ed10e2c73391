package policy

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// after is the baseline for a release that follows a tag, on a branch that may be a release branch.
func after(previous, branch string) versioning.Baseline {
	return versioning.Baseline{Release: versioning.Release{Tag: tag(previous)}, Line: versioning.ParseLine(branch)}
}

func TestGate(t *testing.T) {
	const (
		planned   = "release: {next: v4.0.0}"
		hotfix    = "release: {patchAdditions: true}"
		untilFive = `waivers: [{subject: "*", reason: why, until: v5.0.0}]`
	)
	for name, c := range map[string]struct {
		cfg, previous, version, branch string
		failOn                         FailOn
		finding                        finding.Finding
		passes                         bool
		next, says                     string
	}{
		"a patch takes a dependency":     {previous: "v3.9.1", version: "v3.9.2", finding: upgrade, passes: true, next: "v3.9.2"},
		"a patch takes no addition":      {previous: "v3.9.1", version: "v3.9.2", finding: addition, next: "v3.10.0", says: "release.patchAdditions"},
		"a hotfix takes an addition":     {cfg: hotfix, previous: "v3.9.1", branch: "release-3.9", finding: addition, passes: true, next: "v3.9.2"},
		"a hotfix takes no risk":         {cfg: hotfix, previous: "v3.9.1", branch: "release-3.9", finding: risk, next: "v3.10.0"},
		"main is no hotfix":              {cfg: hotfix, previous: "v3.9.1", finding: addition, passes: true, next: "v3.10.0"},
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
		"a break needs a version":        {previous: "sdk/v3.9.1", finding: breakage, next: "sdk/v4.0.0", says: "release.next to sdk/v4.0.0"},
		"off the line":                   {previous: "v3.9.1", version: "v4.0.0", branch: "release-3.9", finding: breakage, passes: true, next: "v4.0.0", says: "off this branch's line"},
		"a skipped release":              {previous: "v3.9.1", version: "v3.10.1", finding: addition, passes: true, next: "v3.10.0", says: "skips v3.10.0"},
		"a first release":                {finding: addition, passes: true, next: "v0.1.0"},
		"after a pre-release":            {previous: "1.0.0-beta.1", version: "1.0.0", finding: breakage, passes: true, next: "1.0.0"},
		"a planned major takes a break":  {cfg: planned, previous: "v3.9.1", finding: breakage, passes: true, next: "v4.0.0"},
		"and is next without one":        {cfg: planned, previous: "v3.9.1", finding: upgrade, passes: true, next: "v4.0.0"},
		"but not on a release branch":    {cfg: planned, previous: "v3.9.1", branch: "release-3.9", finding: breakage, next: "v4.0.0", says: "may not ship from"},
		"nor for a lesser version":       {cfg: planned, previous: "v3.9.1", version: "v3.10.0", finding: breakage, next: "v4.0.0", says: "may not ship"},
		"nor against --fail-on":          {cfg: planned, previous: "v3.9.1", failOn: FailOnBreaking, finding: breakage, next: "v4.0.0"},
		"nor once it is out":             {cfg: planned, previous: "v4.0.0", finding: breakage, next: "v5.0.0", says: "has lapsed"},
		"a planned minor takes none":     {cfg: "release: {next: v3.12.0}", previous: "v3.9.1", finding: breakage, next: "v4.0.0", says: "The planned release, v3.12.0, takes no"},
		"except before 1.0":              {cfg: "release: {next: 0.5.0}", previous: "v0.4.2", finding: breakage, passes: true, next: "v0.5.0"},
		"a waived break":                 {cfg: untilFive, previous: "v4.2.0", branch: "release-4.2", finding: breakage, passes: true, next: "v4.2.1"},
		"a waiver that has run out":      {cfg: untilFive, previous: "v5.0.0", finding: breakage, next: "v6.0.0", says: "has expired"},
	} {
		verdict, _ := Decide(mustParse(t, c.cfg), "", resultOf(c.finding), Gate{Previous: after(c.previous, c.branch), Version: tag(c.version), Options: Options{FailOn: c.failOn, Now: today}})
		release := verdict.Release
		said := release.Decision.String() + strings.Join(text.Strings(release.Failures), "") + strings.Join(text.Strings(verdict.Warnings), "")
		if release.Passed != c.passes || release.NextVersion != c.next || !strings.Contains(said, c.says) || (verdict.SuggestedWaivers == "") != c.passes {
			t.Errorf("%s: %+v\n%q\n%s", name, release, verdict.Warnings, verdict.SuggestedWaivers)
		}
	}
}

func TestTheNextVersionCanEndAWaiver(t *testing.T) {
	cfg := mustParse(t, `waivers: [{subject: "*", reason: why, until: v4.3.0}]`)
	verdict, _ := Decide(cfg, "", resultOf(breakage, addition), Gate{Previous: after("v4.2.0", "")})
	if verdict.Release.Passed || verdict.Release.NextVersion != "v5.0.0" {
		t.Fatalf("%+v", verdict.Release)
	}
}
