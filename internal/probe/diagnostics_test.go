package probe

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

func queueBody(t *testing.T) *body {
	t.Helper()
	loaded, err := compare.Load(source.Set{Files: []source.File{{Name: "dump.yaml", Data: []byte(acme.Dump(queue("")))}}})
	if err != nil {
		t.Fatal(err)
	}
	b, err := newBody(loaded.Entries[schema.Key{Kind: schema.KindResource, Name: "acme_queue", Provider: "acme"}])
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestAnErrorIsPlacedOnlyAsFarAsItCanBeTrusted(t *testing.T) {
	b := queueBody(t)
	for diagnostic, want := range map[tfplugin.Error]string{
		{Path: "mode", Text: `expected mode to be one of ["name" "size"]`}:                     "mode",
		{Path: "rule", Text: "expected rule.0.port to be at least (1), got 0"}:                 "rule.port",
		{Text: "expected size to be in the range (1 - 9)"}:                                     "size",
		{Text: "this is no valid name"}:                                                        "",
		{Path: "rule.match.header.case", Text: "rule.0.match.0.header.0.key: cannot parse it"}: "rule.match.header.key",
		{Path: "rule.match.header.case", Text: "must be a relative path"}:                      "rule.match.header",
	} {
		if got := b.blamedField(diagnostic).path; got != want {
			t.Errorf("%+v: got %q, want %q", diagnostic, got, want)
		}
	}
}

func TestConflictsAndNeedsAreLearntFromBothSDKs(t *testing.T) {
	for _, c := range []struct {
		diagnostic tfplugin.Error
		// set was sent, and has then to be completed to want.
		set, want string
	}{
		{tfplugin.Error{Path: "mode", Text: "\"mode\": one of `mode,size` must be specified"}, "", "name mode"},
		{tfplugin.Error{Path: "mode", Text: "\"mode\": one of `mode,size` must be specified"}, "locked", "locked name mode"},
		{tfplugin.Error{Path: "mode", Text: "\"mode\": all of `mode,size,zone` must be specified"}, "mode size", "mode size name zone"},
		{tfplugin.Error{Path: "mode", Text: "No attribute specified when one (and only one) of [mode.<.size] is required"}, "", "name mode"},
		{tfplugin.Error{Text: "At least one of these attributes must be configured: [size,zone]"}, "", "name size"},
		{tfplugin.Error{Path: "rule", Text: "Block rule must have a configuration value as the provider has marked it as required"}, "", "name rule rule.port"},
		{tfplugin.Error{Path: "mode", Text: `value must be one of: ["size" "zone"]`}, "mode", "mode name"},
	} {
		b := queueBody(t)
		var fields []*field
		for path := range strings.FieldsSeq(c.set) {
			fields = append(fields, b.byPath[path])
		}
		b.learnConflictOrNeed(c.diagnostic, b.minimalSelection(fields...).withValues(firstValidValue))
		if got := strings.Join(pathsOf(b.minimalSelection(fields...)[1:]), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.diagnostic.Text, got, c.want)
		}
	}
}

func TestOffersAreReadFromErrorsAndDescriptions(t *testing.T) {
	b := queueBody(t)
	for said, want := range map[string]string{
		`expected mode to be one of [FAST SLOW], got probe`:                      "FAST SLOW",
		`"mode": must be one of: ["\"FAST\"" "\"SLOW\""]`:                        "FAST SLOW",
		`Path: rule[Value({"action":null})].mode Valid Values: [FAST SLOW ]`:     "FAST SLOW",
		"must match ^(FAST|SLOW)$, as RFC 7159 says":                             "FAST SLOW",
		"Valid values are `FAST` and `SLOW`.":                                    "FAST SLOW",
		`cannot parse "` + strings.Repeat("y", 100) + `", which is not "a\\tab"`: "",
	} {
		if got := strings.Join(b.byPath["mode"].valuesOfferedIn(said), " "); got != want {
			t.Errorf("%s: got %q", said, got)
		}
	}
	if got := b.byPath["size"].valuesOfferedIn("expected size to be in the range (-5 - 300), got 1000"); !slices.Equal(got, []string{"-5", "300", "1000"}) {
		t.Error(got)
	}
}

func TestShrinkFindsJustTheFieldsThatFailTogether(t *testing.T) {
	fields := queueBody(t).fields
	seeded.Check(t, func(t *rapid.T) {
		culprits := lists.Filter(fields, func(f *field) bool { return rapid.IntRange(0, 4).Draw(t, f.path) == 0 })
		got := shrink(fields, func(some []*field) bool {
			return !slices.ContainsFunc(culprits, func(f *field) bool { return !slices.Contains(some, f) })
		})
		if !slices.Equal(got, culprits) {
			t.Fatalf("got %v, want %v", pathsOf(got), pathsOf(culprits))
		}
	})
}
