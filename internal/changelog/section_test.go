package changelog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// changeAt is a finding of a rule on an input of a subject or, for an empty path, on the subject itself.
func changeAt(rule finding.RuleID, kind schema.SubjectKind, subject, path string, what finding.Statement) finding.Finding {
	place := finding.Place{Subject: schema.Key{Kind: kind, Name: subject}, Path: finding.ParsePath(path)}
	return finding.New(rule, place, finding.Input, schema.Input, finding.Change{Statement: what})
}

// additionAt is the finding that a subject has gained an optional input.
func additionAt(kind schema.SubjectKind, subject, path string) finding.Finding {
	return changeAt(finding.PropertyAdded, kind, subject, path, finding.Statement{})
}

// removalOf is the finding that a resource was removed.
func removalOf(resource string) finding.Finding {
	return changeAt(finding.ResourceRemoved, schema.KindResource, resource, "", finding.Statement{Form: finding.Removed})
}

// The entries are worded as release 4b29acb worded them. They stand under "Changed", which does not tell their kind.
func TestEntriesInAnEarlierWordingAreNotAddedAgain(t *testing.T) {
	var tenArguments []finding.Finding
	for i := range 10 {
		tenArguments = append(tenArguments, additionAt(schema.KindResource, "acme_queue", fmt.Sprint("a", i)))
	}

	for _, c := range []struct {
		earlier  string
		findings []finding.Finding
	}{
		{
			"`acme:index:Queue`: Input `delay` now defaults to 30 instead of 0. Set it yourself to keep the old behaviour.",
			[]finding.Finding{
				changeAt(finding.DefaultChanged, schema.KindResource, "acme:index:Queue", "delay", finding.DefaultChange("0", "30")),
			},
		},
		{
			"`resource/acme_queue`: Added the inputs `a0`, `a1`, `a2`, `a3`, `a4`, `a5`, `a6`, `a7` and 2 more inputs.",
			tenArguments,
		},
		{
			"`acme.io/v1/Queue`: Added the input `spec.delay`.",
			[]finding.Finding{additionAt(schema.KindKind, "acme.io/v1/Queue", "spec.delay")},
		},
		{
			"**Breaking:** Resource `acme_old` was removed. Remove it from your code and your state before upgrading.",
			[]finding.Finding{removalOf("acme_old")},
		},
	} {
		release := Release{Notes: entry.Missing(c.findings, nil), Verdict: &policy.Verdict{}}
		release.Verdict.Findings = c.findings
		if len(release.Notes) != 1 || strings.Contains(c.earlier, release.Notes[0].Text) {
			t.Fatalf("want one entry in other words than %q, got %+v", c.earlier, release.Notes)
		}

		if rest, _ := release.Without("### Changed\n\n- " + c.earlier + "\n"); len(rest.Notes) > 0 {
			t.Errorf("a section with %q is also given %q", c.earlier, rest.Notes[0].Text)
		}
	}
}
