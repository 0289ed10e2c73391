package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// withSharedNames gives the objects' properties the same few names, so that one edit can recur in many places.
func withSharedNames(m model) model {
	for _, properties := range m {
		for i := range properties {
			properties[i].name = fmt.Sprint("p", i)
		}
	}
	return m
}

// withBreaks is a copy of a model in which some scalar properties are removed, retyped or made required.
func withBreaks(t *rapid.T, m model, most int) model {
	edited := make(model, len(m))
	for i := range m {
		edited[i] = slices.Clone(m[i])
	}

	for range rapid.IntRange(1, most).Draw(t, "breaks") {
		owner := rapid.IntRange(0, len(edited)-1).Draw(t, "owner")
		if len(edited[owner]) == 0 {
			continue
		}
		at := rapid.IntRange(0, len(edited[owner])-1).Draw(t, "property")
		p := &edited[owner][at]
		if p.target != 0 {
			continue
		}
		switch rapid.SampledFrom([]string{"remove", "retype", "wrap", "require"}).Draw(t, "edit") {
		case "remove":
			edited[owner] = slices.Delete(edited[owner], at, at+1)
		case "retype":
			p.scalar = map[string]string{"string": "number", "number": "string"}[p.scalar]
		case "wrap":
			p.list = !p.list
		case "require":
			p.required = true
		}
	}
	return edited
}

// editAt tells apart the findings that are another edit, or the same edit in another place.
type editAt struct {
	place finding.PlaceInSchema
	cause string
}

func TestPrintedWaiversPassTheirPairAndNoFurtherBreak(t *testing.T) {
	forEachFormat(t, func(t *rapid.T, format schema.Format, m model) {
		judge := func(cfg config.Config, before, after model) policy.Verdict {
			old, current := loaded(t, formats[format](writer{before, inOrder})), loaded(t, formats[format](writer{after, inOrder}))
			result := finding.Result{Findings: findingsBetween(t, old, current)}
			return policy.Judge(cfg, "", result, policy.Options{FailOn: policy.FailOnRisky, All: true})
		}
		first := withSharedNames(m)
		second := withBreaks(t, first, 8)
		third := withBreaks(t, second, 4)

		refused := judge(config.Config{}, first, second)
		pasted := strings.ReplaceAll(refused.SuggestedWaivers, `reason: ""`, "reason: harmless")
		cfg, err := config.Parse("config", []byte(pasted))
		if err != nil {
			t.Fatalf("%v in\n%s", err, pasted)
		}
		if accepted := judge(cfg, first, second); accepted.Fails(policy.FailOnRisky) || len(accepted.Warnings) > 0 {
			t.Fatalf("these waivers do not pass their own pair: %q\n%s", accepted.Warnings, pasted)
		}

		printedFor := map[editAt]bool{}
		for _, f := range refused.Findings {
			printedFor[editAt{f.PlaceInSchema(), f.Cause}] = policy.FailOnRisky.Catches(&f)
		}
		// The further breaks come in the same release, and then in the next one.
		for _, further := range []policy.Verdict{judge(cfg, first, third), judge(cfg, second, third)} {
			for _, f := range further.Findings {
				// A further break may join an edit that was waived, as the detail of a type swap does.
				wasPrinted := func(cause string) bool { return printedFor[editAt{f.PlaceInSchema(), cause}] }
				if f.IsWaived() && !slices.ContainsFunc(f.CauseIDs(), wasPrinted) {
					t.Fatalf("%s: %s is waived by\n%s", f.Subject.Name, phrase.Message(&f), pasted)
				}
			}
		}
	})
}
