package phrase

import (
	"regexp"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// changeOfSize is a finding on the input "size" of a Pulumi resource, with its cause.
func changeOfSize(rule finding.RuleID, statement finding.Statement) *finding.Finding {
	at := finding.Place{Subject: schema.Key{Kind: schema.KindResource, Name: "acme:index:Queue"}, Path: finding.PathOf("size")}
	f := finding.New(rule, at, finding.Input, schema.Input, finding.Change{Statement: statement})
	f.EnsureCause()
	return &f
}

func TestEachFactIsOneCodeSpan(t *testing.T) {
	long := `"` + strings.Repeat("x", 100) + `"`
	cut := "`" + long[:longestValue] + "…`"
	for want, statement := range map[string]finding.Statement{
		cut + " " + cut: finding.DefaultChange(long, long),
		"`a`":           {Form: finding.Renamed, New: finding.Name("a")},
		"`\"\"`":        {Form: finding.Renamed, New: finding.Name("")},
	} {
		markdown := WordsOf(changeOfSize(finding.DefaultChanged, statement)).Change.Markdown()
		got := strings.Join(regexp.MustCompile("`[^`]*`").FindAllString(markdown, -1), " ")
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARewordingChangesNoCause(t *testing.T) {
	removal := finding.Statement{Form: finding.Removed}
	before := changeOfSize(finding.PropertyRemoved, removal)

	original := wordings[finding.Removed]
	t.Cleanup(func() { wordings[finding.Removed] = original })
	wordings[finding.Removed] = "is gone"

	after := changeOfSize(finding.PropertyRemoved, removal)
	if Message(after) != "input size is gone" || after.Cause != before.Cause {
		t.Errorf("%q has the cause %s, which was %s", Message(after), after.Cause, before.Cause)
	}
}
