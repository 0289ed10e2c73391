package rulecase_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
	"github.com/schemarelease/schemarelease/internal/testkit/goprovider"
)

var update = flag.Bool("update", false, "rewrite the findings in the cases")

func allCases(t *testing.T) []rulecase.Case {
	t.Helper()
	cases, err := rulecase.All()
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestMain(m *testing.M) {
	acme.Serve()
	m.Run()
}

// builtFromGo keeps the result of goProviders for the tests that follow. They need no binary, so it may outlive its test.
var builtFromGo map[string]source.Set

// goProviders returns the schemas and declarations of the providers that the cases in Go describe, by their scraps.
func goProviders(t *testing.T) map[string]source.Set {
	t.Helper()
	if builtFromGo == nil {
		builtFromGo = goprovider.Build(t, rulecase.Scraps(allCases(t))...)
	}
	return builtFromGo
}

func findingsOf(t *testing.T, c rulecase.Case, before, after string) []finding.Finding {
	t.Helper()
	set := func(name, text string) source.Set {
		return source.Set{Name: name, Files: []source.File{{Name: name, Path: name, Data: []byte(text)}}}
	}
	var result finding.Result
	var err error
	switch {
	case c.IsGo():
		// Blank lines mean nothing to Go.
		built := goProviders(t)
		result, err = compare.Sets(built[strings.ReplaceAll(before, "\n\n", "\n")], built[strings.ReplaceAll(after, "\n\n", "\n")])
	case c.IsProbed():
		result, err = compare.Sources(t.Context(), &source.Reader{}, source.ProviderScheme+acme.Build(t, before), source.ProviderScheme+acme.Build(t, after), probe.Options{}.Comparer(true))
	default:
		result, err = compare.Sets(set("old.yaml", before), set("new.yaml", after))
	}
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

func listing(findings []finding.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "%s %s [%s %s, %s]: %s", f.Severity, f.Rule, f.Subject.Kind, f.Subject.Name, cmp.Or(f.Path.String(), "itself"), phrase.Message(&f))
		if len(f.Languages) > 0 {
			fmt.Fprintf(&out, " [in %s]", phrase.LanguageNames(f.Languages))
		}
		if len(f.UsedBy) > 0 {
			fmt.Fprintf(&out, " [used by %s]", strings.Join(f.UsedBy, ", "))
		}
		out.WriteString("\n")
	}
	return out.String()
}

func setSection(archive *txtar.Archive, name, text string) {
	at := slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == name })
	if at < 0 {
		at, archive.Files = len(archive.Files), append(archive.Files, txtar.File{Name: name})
	}
	archive.Files[at].Data = []byte(text)
}

func TestEachCaseForwardsReversedAndAgainstItself(t *testing.T) {
	for _, c := range allCases(t) {
		t.Run(c.File, func(t *testing.T) {
			forwards, reversed := findingsOf(t, c, c.Before, c.After), findingsOf(t, c, c.After, c.Before)
			raised := slices.ContainsFunc(forwards, func(f finding.Finding) bool { return f.Rule == c.Rule })
			if !raised && (c.Rule != "none" || len(forwards) > 0) {
				t.Errorf("want %s, got:\n%s", c.Rule, listing(forwards))
			}
			if *update {
				setSection(c.Archive, "findings", listing(forwards))
				setSection(c.Archive, "reversed", listing(reversed))
				if err := os.WriteFile(c.File, txtar.Format(c.Archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			for section, findings := range map[string][]finding.Finding{"findings": forwards, "reversed": reversed} {
				if got := listing(findings); got != c.Section(section) {
					t.Errorf("%s:\n%swant:\n%s", section, got, c.Section(section))
				}
			}
			for _, f := range slices.Concat(forwards, reversed) {
				if rule := f.Rule.Row(); !slices.Contains(rule.Formats, c.Format) {
					t.Errorf("%s does not list the format %s", f.Rule, c.Format)
				}
				if f.Change.Form == "" && f.Rule.Row().Says == "" {
					t.Errorf("%s has no sentence: give its row a Says, or the walker's call a form", f.Rule)
				}
				if !c.IsProbed() && !c.IsGo() && (f.File == "" || f.Line == 0) {
					t.Errorf("%q has no place", phrase.Message(&f))
				}
			}
			for _, side := range []string{c.Before, c.After} {
				// The blank lines make the bytes differ, so that every entry is walked.
				if same := findingsOf(t, c, side, strings.ReplaceAll(side, "\n", "\n\n")); len(same) > 0 {
					t.Errorf("against itself:\n%s", listing(same))
				}
			}
		})
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	isRaised := map[finding.RuleID]bool{}
	for _, c := range allCases(t) {
		for _, f := range slices.Concat(findingsOf(t, c, c.Before, c.After), findingsOf(t, c, c.After, c.Before)) {
			isRaised[f.Rule] = true
		}
	}

	for _, rule := range finding.Rules() {
		// These come from a repository's list of schemas, its go.mod, its config or manifests, not from two schemas alone.
		ofRepository := []finding.RuleID{
			finding.SchemaAdded, finding.SchemaRemoved, finding.GoModuleMismatched, finding.GoModuleWrongMajor,
			finding.KubernetesUnsupported, finding.KubernetesNarrowed,
		}
		if slices.Contains(ofRepository, rule.ID) || rule.ID.Is(finding.AboutManifests) {
			continue
		}
		if !isRaised[rule.ID] {
			t.Errorf("no case raises %s", rule.ID)
		}
	}
}

// Waivers hold the IDs of causes, so a rewording must not change one. -update only adds to the record.
func TestCausesKeepTheirIDs(t *testing.T) {
	const record = "testdata/causes.txt"
	recorded, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	var current []string
	for _, c := range allCases(t) {
		for _, f := range findingsOf(t, c, c.Before, c.After) {
			if f.Severity == finding.Safe {
				continue
			}
			for _, cause := range f.CauseIDs() {
				current = append(current, fmt.Sprintln(c.File, f.Rule, cause))
			}
		}
	}
	known := slices.Collect(strings.Lines(string(recorded)))
	for _, line := range known {
		if !slices.Contains(current, line) {
			t.Errorf("no finding has this cause any more; delete the line only if the case or the verdict was changed: %s", line)
		}
	}
	all := strings.Join(slices.Compact(slices.Sorted(slices.Values(append(known, current...)))), "")
	if *update {
		err = os.WriteFile(record, []byte(all), 0o644)
	} else if all != string(recorded) {
		t.Errorf("%s lacks some causes; run with -update", record)
	}
	if err != nil {
		t.Fatal(err)
	}
}
