package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/findingtest"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

func inputChange(rule finding.RuleID, severity finding.Severity, subject, path, what string) finding.Finding {
	f := findingtest.At(rule, severity, schema.KindResource, subject, path)
	f.Direction = schema.Input
	f.Position = finding.Position{File: "schema.json", Line: 7}
	return findingtest.Worded(f, "input", text.Plain(what))
}

func verdictOf(findings ...finding.Finding) policy.Verdict {
	return policy.NewVerdict("old → new", finding.Result{Findings: findings, Gaps: []finding.Gap{finding.SavedGap("Defaults.")}})
}

func written(t *testing.T, format report.Format, verdict policy.Verdict, options report.Options) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, format, verdict, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func rendered(t rapid.TB, markdown string) string {
	var out bytes.Buffer
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := renderer.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextPutsTheWorstFirstAndFoldsTheSafe(t *testing.T) {
	findings := []finding.Finding{inputChange(finding.PropertyAdded, finding.Safe, "a", "fresh", "was added")}
	for i := range 7 {
		findings = append(findings, inputChange(finding.PropertyRemoved, finding.Breaking, fmt.Sprint("r", i), "size", "was removed"))
	}
	verdict := verdictOf(append(findings, inputChange(finding.DefaultChanged, finding.Risky, "a", "tier", "lost its default"))...)
	got := written(t, report.FormatText, verdict, report.Options{})
	want := regexp.MustCompile(`(?s)^1 breaking change in 7 places, 1 risky, 1 safe\. This needs a major version bump\.\n.*` +
		`input size was removed, in 7 places  \[first at schema.json:7\]\n +In r0, r1, r2, r3, r4 and 2 more\n  Effect: .*To do: .*` +
		`a: input tier lost its default  \[schema.json:7\].*New attributes and blocks: 1\n.*Not checked`)
	if !want.MatchString(got) || strings.Contains(got, "fresh") || strings.Contains(got, "\x1b") {
		t.Errorf("got:\n%s", got)
	}
	got = written(t, report.FormatText, verdict, report.Options{All: true, Color: true})
	if !strings.Contains(got, "fresh") || !strings.Contains(got, "r5 and r6") || !strings.HasPrefix(got, "\x1b[1;31m1 breaking") {
		t.Errorf("with every finding and colour, got:\n%s", got)
	}
}

func TestACommentNeverFoldsAwayHarmToState(t *testing.T) {
	var findings []finding.Finding
	ordinary := []finding.RuleID{finding.ResourceRemoved, finding.PropertyRemoved, finding.RequiredInputAdded, finding.InputRequired}
	harmful := []finding.RuleID{finding.ReplacedOnUpgrade, finding.StateUpgradeFails, finding.StateVersionLowered, finding.StoredTypeChanged}
	for _, rule := range slices.Concat(ordinary, harmful) {
		for i := range 7 {
			findings = append(findings, inputChange(rule, rule.Row().Input, "a", fmt.Sprint("field", i), "has changed"))
		}
	}
	verdict := verdictOf(findings...)

	comment := report.Comment(verdict, report.Additions{}, report.MarkdownOptions{MaxBytes: 65535})
	open, _, _ := strings.Cut(comment, "<details>")
	got := regexp.MustCompile("\\(`([a-z-]+)`\\)").FindAllString(open, -1)
	want := []string{
		"(`state-version-lowered`)", "(`state-upgrade-fails`)", "(`replaced-on-upgrade`)",
		"(`resource-removed`)", "(`property-removed`)", "(`required-input-added`)", "(`input-required`)", "(`stored-type-changed`)",
	}
	if !slices.Equal(got, want) || strings.Count(open, "And 2 more like these") != len(harmful) {
		t.Errorf("the open part has %q:\n%s", got, open)
	}

	if first := report.Annotated(verdict.Findings)[0].Lead(); !first.IsDefect() {
		t.Errorf("the first annotation is for %s", first.Rule)
	}
}

func TestARenameThatLosesStateLeadsThoseThatKeepIt(t *testing.T) {
	var findings []finding.Finding
	for _, subject := range strings.Fields("acme:a:A acme:b:B acme:c:C acme:d:D acme:e:E acme:z:Lost") {
		findings = append(findings, inputChange(finding.ResourceRenamed, finding.Breaking, subject, "", "was renamed"))
	}
	findings[len(findings)-1].Change.LosesState = true

	saved := written(t, report.FormatJSON, verdictOf(findings...), report.Options{})
	verdict, err := report.ReadJSON(source.File{Name: "report.json", Data: []byte(saved)})
	if err != nil {
		t.Fatal(err)
	}

	comment := report.Comment(verdict, report.Additions{}, report.MarkdownOptions{MaxBytes: 65535})
	if first := regexp.MustCompile(`acme:\w+:\w+`).FindString(comment); first != "acme:z:Lost" {
		t.Errorf("the comment begins with %s:\n%s", first, comment)
	}
}

func TestLongEditsShowWhatDiffers(t *testing.T) {
	edit := inputChange(finding.PatternChanged, finding.Risky, "a", "name", "has an edited pattern")
	shared := strings.Repeat("x", 300)
	edit.Change.Before, edit.Change.After = shared+"{1,63}"+shared, shared+"{1,8}"+shared
	if got := written(t, report.FormatText, verdictOf(edit), report.Options{}); !strings.Contains(got, "{1,63}") ||
		!strings.Contains(got, "{1,8}") || strings.Contains(got, shared) {
		t.Errorf("got:\n%s", got)
	}
}

var hostile = []string{
	"@org/team", "</details>", "a|b", "::error::x", "x\n::error::y", "##[error]x", "[a](https://example.com)", "www.example.com",
	"<script>alert(1)</script>", "<!--", "`", "``` x", "\x1b[2J", "#12", "\u202egnp", "a\\", "![i](x)", "\"`<b>\"", "me@example.com", "a.@b",
}

var (
	codeSpans = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	liveText  = regexp.MustCompile(`<(?:a|img|script|table|b)[ >]|<!--|@\w|#\d`)
)

func checkMarkdown(t rapid.TB, markdown string) {
	page := codeSpans.ReplaceAllString(rendered(t, markdown), "")
	if live := liveText.FindString(page); live != "" {
		t.Fatalf("%q is live in:\n%s", live, markdown)
	}
	if strings.Count(page, "<details>") != strings.Count(page, "</details>") {
		t.Fatalf("the details do not pair up in:\n%s", markdown)
	}
}

// hostileVerdict has the same string in every place where a report shows other people's text, as words and as code.
func hostileVerdict(s string) policy.Verdict {
	var findings []finding.Finding
	for _, severity := range finding.Severities() {
		f := inputChange(finding.PropertyRemoved, severity, s, s, "is "+s+" now, "+s)
		f.Schema = s
		f.File = s
		f.UsedBy = []string{s}
		f.Change = finding.Change{Before: s, After: s + "!", Deprecation: s}
		if severity == finding.Risky {
			waived := f
			waived.Waiver = &finding.Waiver{Reason: s}
			findings = append(findings, waived)
		}
		findings = append(findings, f)
	}

	sentence := text.Richf("%s`%s``%s`%s", s, s, s, s)
	verdict := verdictOf(findings...)
	verdict.Title = sentence
	verdict.Conclusion = sentence
	verdict.SuggestedWaivers = s
	verdict.Gaps = []finding.Gap{finding.SavedGap(s)}
	verdict.Warnings = []text.Rich{sentence}
	verdict.Release = &policy.Release{Decision: sentence, Failures: []text.Rich{sentence}, Baseline: s, BaselineReason: s}
	return verdict
}

func TestTextFromASchemaStaysText(t *testing.T) {
	ownCommand := regexp.MustCompile(`^::(error|warning|notice) file=[^:,]*,line=7,title=[^:,]*::|^::warning::`)
	for _, text := range hostile {
		verdict := hostileVerdict(text)
		checkMarkdown(t, report.Markdown(verdict, report.MarkdownOptions{}))
		checkMarkdown(t, report.Comment(verdict, report.Additions{}, report.MarkdownOptions{MaxBytes: 65535}))
		for _, name := range report.FormatNames() {
			got := written(t, report.Format(name), verdict, report.Options{All: true})
			isData := name == "json" || name == "sarif"
			if strings.Contains(got, "\x1b") || strings.Contains(got, "##[") || !isData && strings.Contains(got, "\u202e") {
				t.Errorf("%s lets %q through", name, text)
			}
			for line := range strings.Lines(got) {
				if strings.HasPrefix(strings.TrimSpace(line), "::") && (name != "actions" || !ownCommand.MatchString(line)) {
					t.Errorf("%s lets a command through for %q: %s", name, text, line)
				}
			}
			if name == "html" && strings.Count(got, "<script") != 1 || isData && !json.Valid([]byte(got)) {
				t.Errorf("%s is broken by %q", name, text)
			}
		}
	}
}

func TestAnyMixOfHostileTextStaysTextInMarkdown(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom(append([]string{" ", `"`, "(", ")", ".", ",", "x", "_"}, hostile...)), 1, 5).Draw(t, "pieces")
		checkMarkdown(t, report.Markdown(hostileVerdict(strings.Join(pieces, "")), report.MarkdownOptions{}))
	})
}

func TestMarkdownCutToAnySizeStaysValid(t *testing.T) {
	showing := regexp.MustCompile(`Showing (\d+) of (\d+) findings`)
	seeded.Check(t, func(t *rapid.T) {
		var findings []finding.Finding
		for i := range rapid.IntRange(0, 40).Draw(t, "count") {
			severity := rapid.SampledFrom(finding.Severities()).Draw(t, "severity")
			findings = append(findings, inputChange(finding.PropertyRemoved, severity, rapid.SampledFrom(hostile).Draw(t, "subject"), fmt.Sprint(severity, i), "is gone"))
		}
		verdict, limit := verdictOf(findings...), rapid.IntRange(1, 4000).Draw(t, "limit")
		verdict.SuggestedWaivers = "waivers:\n  - subject: '```'\n"
		options := report.MarkdownOptions{MaxBytes: limit, Overflow: "See the summary."}
		got := report.Markdown(verdict, options)
		if rapid.Bool().Draw(t, "as a comment") {
			got = report.Comment(verdict, report.Additions{}, options)
		}
		checkMarkdown(t, got)
		if len(got) > limit || got != "" && !strings.Contains(got, report.Headline(verdict)) {
			t.Fatalf("%d bytes for a limit of %d:\n%s", len(got), limit, got)
		}
		shown := strings.Count(got, "is gone")
		if match := showing.FindStringSubmatch(got); match != nil && (match[1] != strconv.Itoa(shown) || match[2] != strconv.Itoa(len(findings))) ||
			match == nil && shown > 0 && shown != len(findings) {
			t.Fatalf("the totals are wrong:\n%s", got)
		}
		if strings.Contains(got, "`safe") && strings.Count(got, "`breaking") != verdict.Summary.Breaking {
			t.Fatalf("a safe finding took the room of a breaking one:\n%s", got)
		}
	})
}

func TestJSONHoldsEveryPromisedFieldAndReadsBack(t *testing.T) {
	verdict := verdictOf(inputChange(finding.PropertyRemoved, finding.Breaking, "a", "##[size", "was removed"))
	saved := written(t, report.FormatJSON, verdict, report.Options{})
	for _, field := range []string{
		`"formatVersion": 1`, `"bump": "major"`, `"waived": 0`, `"waived": false`, `"subjectKind": "resource"`, `"direction": "input"`,
		`"usedBy": []`, `"file": "schema.json"`, `"line": 7`, `"notChecked": [`,
	} {
		if !strings.Contains(saved, field) {
			t.Errorf("%s is not in:\n%s", field, saved)
		}
	}
	got, err := report.ReadJSON(source.File{Name: "r.json", Data: []byte(strings.Replace(saved, `"breaking": 1`, `"breaking": 0`, 1))})
	if difference := cmp.Diff(verdict, got, cmpopts.EquateEmpty()); err != nil || difference != "" {
		t.Errorf("reading it back with a false summary: %v\n%s", err, difference)
	}
	for input, want := range map[string]string{
		"{}": "r.json: this is not a report",
		strings.Replace(saved, `"formatVersion": 1`, `"formatVersion": 2`, 1):  "r.json:2:20: the report's formatVersion is 2",
		strings.Replace(saved, `"severity": "breaking"`, `"severity": "x"`, 1): `"x" is not a severity`,
	} {
		if _, err := report.ReadJSON(source.File{Name: "r.json", Data: []byte(input)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnnotationsAndSARIFCarryThePlace(t *testing.T) {
	waived := inputChange(finding.PropertyRemoved, finding.Breaking, "b", "old", "was removed")
	waived.Waiver = &finding.Waiver{Reason: "unused"}
	verdict := verdictOf(inputChange(finding.PropertyRemoved, finding.Breaking, "a", "size", "was removed"), waived)
	if got := report.Annotations(verdict); !strings.Contains(got, "\n::error file=schema.json,line=7,title=Breaking%3A Attributes and blocks removed (property-removed)::a: input size was removed%0A") ||
		!strings.Contains(got, "\n::notice ") {
		t.Errorf("got:\n%s", got)
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(written(t, report.FormatSARIF, verdict, report.Options{}))); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`"version":"2.1.0"`, `"rules":[{"id":"property-removed"`, `"ruleId":"property-removed","ruleIndex":0,"level":"error"`,
		`"artifactLocation":{"uri":"schema.json"},"region":{"startLine":7}`, `"waived":[{"ruleId":"property-removed"`, `"justification":"unused"}]}]},"results":[`,
	} {
		if !strings.Contains(compact.String(), want) {
			t.Errorf("%s is not in %s", want, &compact)
		}
	}
}
