package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

// manyWaivers is a config for which the index is built.
var manyWaivers = config.Config{Waivers: make([]config.Waiver, fewWaivers+1)}

// waiverAt is a waiver for a subject and, unless that is nil, a path. Both may be globs.
func waiverAt(subject string, path *string) config.Waiver {
	return config.Waiver{WaivedPlace: config.WaivedPlace{Subject: subject, Path: path}}
}

func TestTheIndexOffersEveryFindingThatAWaiverMatches(t *testing.T) {
	textOf := func(pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3), func(drawn []string) string { return strings.Join(drawn, "") })
	}
	name := textOf("a", "b", "*", `\`, "é", "\xff", "\x01")
	glob := textOf("a", "b", "*", "*", "?", `\`, "é", "\uFFFD")
	cause := rapid.SampledFrom([]string{"c1", "c2", "c3"})
	seeded.Check(t, func(t *rapid.T) {
		findings := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) finding.Finding {
			f := removal(name.Draw(t, "subject"), name.Draw(t, "path"))
			f.File, f.Hit.Use = name.Draw(t, "file"), rapid.SampledFrom([]finding.Use{"", finding.Sets}).Draw(t, "use")
			f.Cause, f.OtherCauses = cause.Draw(t, "cause"), rapid.SliceOfN(cause, 0, 2).Draw(t, "other causes")
			return f
		}), 0, 20).Draw(t, "findings")
		candidates := candidatesAmong(findings, manyWaivers)
		for range 20 {
			w := waiverAt(glob.Draw(t, "subject"), rapid.Ptr(glob, true).Draw(t, "path"))
			w.File = rapid.OneOf(rapid.Just(""), glob).Draw(t, "file")
			w.Fields = rapid.SliceOfN(name, 0, 2).Draw(t, "fields")
			w.Cause = rapid.OneOf(rapid.Just(""), cause).Draw(t, "cause")
			matcher := newMatcher(w, manyWaivers)
			offered := candidates(w)
			for i := range findings {
				if matcher.covers(&findings[i]) && !slices.Contains(offered, i) {
					t.Fatalf("%s matches %q, which was not offered", w, findings[i].Address(finding.Bare))
				}
			}
		}
	})
}

func TestTheIndexOffersLittleElse(t *testing.T) {
	var findings []finding.Finding
	for i := range 1000 {
		findings = append(findings, removal(fmt.Sprint("acme:index:Queue", i), fmt.Sprint("limit", i)))
	}
	candidates := candidatesAmong(findings, manyWaivers)
	byField := waiverAt("*", nil)
	byField.Fields = []string{"limit712"}
	for _, w := range []config.Waiver{waiverAt("acme:index:Queue712", nil), waiverAt("acme:*:Queue712", nil), waiverAt("*e712*", nil), waiverAt("*", new("l?mit712")), byField} {
		if offered := candidates(w); !slices.Equal(offered, []int{712}) {
			t.Errorf("%s is offered %d findings, want one", w, len(offered))
		}
	}
}

func TestAWaiverMayNameAFindingThatWasMergedIntoAnother(t *testing.T) {
	at := finding.Place{Subject: schema.Key{Kind: schema.KindResource, Name: "acme_queue"}, Path: finding.PathOf("days")}
	merged := finding.New(finding.ConstraintTightened, at, finding.Attribute, schema.Input, finding.Change{})
	merged.Twin = &finding.Twin{Rule: finding.ValueRefused, Path: finding.PathOf("hours")}
	findings := []finding.Finding{merged}

	waiver := waiverAt("acme_queue", new("hours"))
	waiver.Rule = finding.ValueRefused
	// With many waivers, the findings are looked up in the index.
	for _, count := range []int{1, fewWaivers + 1} {
		cfg := config.Config{Waivers: slices.Repeat([]config.Waiver{waiver}, count)}
		if len(covered(waiver, cfg, findings, candidatesAmong(findings, cfg))) != 1 {
			t.Errorf("among %d waivers, it does not match", count)
		}
	}
}
