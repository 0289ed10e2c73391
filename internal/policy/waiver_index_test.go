package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

func TestTheIndexOffersEveryFindingThatAWaiverMatches(t *testing.T) {
	textOf := func(pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3), func(drawn []string) string { return strings.Join(drawn, "") })
	}
	name, glob := textOf("a", "b", "*", `\`, "é", "\xff", "\x01"), textOf("a", "b", "*", "*", "?", `\`, "é", "\uFFFD")
	seeded.Check(t, func(t *rapid.T) {
		findings := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) diff.Finding {
			f := removal(name.Draw(t, "subject"), name.Draw(t, "path"))
			f.File, f.Use = name.Draw(t, "file"), rapid.SampledFrom([]diff.Use{"", diff.Sets}).Draw(t, "use")
			return f
		}), 0, 20).Draw(t, "findings")
		candidates := candidatesAmong(findings, fewWaivers+1)
		for range 20 {
			w := config.Waiver{Subject: glob.Draw(t, "subject"), Path: rapid.Ptr(glob, true).Draw(t, "path"), File: rapid.OneOf(rapid.Just(""), glob).Draw(t, "file")}
			w.Fields = rapid.SliceOfN(name, 0, 2).Draw(t, "fields")
			matches, offered := matcher(w, nil), candidates(w)
			for i := range findings {
				if matches(&findings[i]) && !slices.Contains(offered, i) {
					t.Fatalf("%q matches %q, which was not offered", w, PlaceOf(findings[i]))
				}
			}
		}
	})
}

func TestTheIndexOffersLittleElse(t *testing.T) {
	var findings []diff.Finding
	for i := range 1000 {
		findings = append(findings, removal(fmt.Sprint("acme:index:Queue", i), fmt.Sprint("limit", i)))
	}
	candidates := candidatesAmong(findings, len(findings))
	for _, w := range []config.Waiver{{Subject: "acme:index:Queue712"}, {Subject: "acme:*:Queue712"}, {Subject: "*e712*"}, {Subject: "*", Path: new("l?mit712")}, {Subject: "*", Fields: []string{"limit712"}}} {
		if offered := candidates(w); !slices.Equal(offered, []int{712}) {
			t.Errorf("%s is offered %d findings, want one", w, len(offered))
		}
	}
}
