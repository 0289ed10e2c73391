package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/finding/wire"
	"github.com/schemarelease/schemarelease/internal/policy"
)

var (
	//go:embed page/report.html
	pageLayout string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

// htmlPage is what the page's template is given.
type htmlPage struct {
	Verdict  policy.Verdict
	Headline string
	// Tone is the level that colours the headline.
	Tone       level
	Facts      []string
	Levels     []htmlLevel
	Groups     []htmlGroup
	Offers     []offer
	NotChecked []string

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

// htmlLevel counts the causes at one level.
type htmlLevel struct {
	Level level
	Count int
}

// htmlGroup is the causes of one rule at one level.
type htmlGroup struct {
	Level level
	Label string
	Rule  finding.RuleID
	phrase.Explanation
	Rows []htmlRow
}

// htmlRow is a cause. One that has several places is told as a whole, with its findings folded below.
type htmlRow struct {
	htmlFinding
	Headline, Languages string
	Places              []htmlFinding

	ProofLines     []string
	Counterexample phrase.Counterexample
	// FoldsCounterexample says that the sentence tells all that the refused object would.
	FoldsCounterexample bool
}

// htmlFinding is one place of a cause.
type htmlFinding struct {
	// Within is the subject, where the sentence leaves it out, and Hit tells of the user's object.
	ID, Within, Hit, Position string
	wire.Finding
	// Noun, Name and Predicate are the parts of its sentence.
	Noun, Name, Predicate string
}

// writeHTML writes the report as one page that needs no other file.
func writeHTML(w io.Writer, verdict policy.Verdict) error {
	functions := template.FuncMap{"visible": text.Line, "lines": text.Lines}
	layout, err := template.New("report").Funcs(functions).Parse(pageLayout)
	if err != nil {
		return err
	}

	// The page's security policy lets only the script with this hash run.
	scriptHash := sha256.Sum256([]byte(pageScript))
	page := htmlPage{
		Verdict:    verdict,
		Headline:   Headline(verdict),
		Tone:       toneOf(verdict),
		Levels:     htmlLevels(verdict.Causes),
		Groups:     htmlGroups(verdict.Findings),
		Offers:     offers(verdict),
		NotChecked: notChecked(verdict),
		Style:      template.CSS(pageStyle),
		Script:     template.JS(pageScript),
		ScriptHash: base64.StdEncoding.EncodeToString(scriptHash[:]),
	}
	if verdict.Release != nil {
		page.Headline = headlineUnderDecision(verdict)
		page.Facts = text.Strings(decisionFacts(verdict))
	}
	return layout.Execute(w, page)
}

// htmlLevels lists the levels that have causes, with their counts. The page has a filter for each.
func htmlLevels(causes policy.Summary) []htmlLevel {
	levels := []htmlLevel{
		{levelBreaking, causes.Breaking},
		{levelRisky, causes.Risky},
		{levelWaived, causes.Waived},
		{levelSafe, causes.Safe},
	}
	return lists.Filter(levels, func(l htmlLevel) bool { return l.Count > 0 })
}

// htmlGroups groups findings by severity and rule, the worst first, and converts them into the data for the HTML report's
// template. Each finding gets an element ID that is unique on the page.
func htmlGroups(findings []finding.Finding) []htmlGroup {
	ids := htmlIDs{}
	return lists.Map(outline(findings), func(g *group) htmlGroup {
		return htmlGroup{
			Level:       g.level,
			Label:       g.label,
			Rule:        g.rule,
			Explanation: g.Explanation,
			Rows:        lists.Map(g.items, func(it *item) htmlRow { return newHTMLRow(it.Cause, ids) }),
		}
	})
}

// newHTMLRow is a cause's row on the page. One with several places gets a sentence for the whole, and a line for each place.
func newHTMLRow(cause finding.Cause, ids htmlIDs) htmlRow {
	places := lists.Map(cause.Findings, func(f *finding.Finding) htmlFinding { return newHTMLFinding(f, ids.next(f)) })
	row := htmlRow{
		htmlFinding:         places[0],
		Languages:           phrase.LanguageNames(finding.LanguagesOf(cause.Findings)),
		ProofLines:          text.Strings(phrase.ProofLines(cause)),
		Counterexample:      phrase.CounterexampleOf(cause.Findings, true),
		FoldsCounterexample: len(phrase.CounterexampleOf(cause.Findings, false)) == 0,
	}
	if len(places) > 1 || cause.Lead().IsUpstream() {
		row.Headline = phrase.Summary(cause).String()
		row.Places = places
		row.Places[0].ID = "" // The row itself has the first finding's ID.
	}
	return row
}

// newHTMLFinding words a finding for the page, where it has the given ID.
func newHTMLFinding(f *finding.Finding, id string) htmlFinding {
	words := phrase.WordsOf(f)
	shown := htmlFinding{
		ID:        id,
		Position:  phrase.Position(f),
		Finding:   wire.Of(f),
		Noun:      words.Noun,
		Name:      words.Name,
		Predicate: words.Predicate().String(),
	}
	if phrase.LeavesSubjectOut(f) {
		shown.Within = phrase.SubjectAddress(f)
	}
	if f.IsHit() {
		shown.Hit = phrase.Hit(f).String()
	}
	return shown
}

// htmlIDs counts how often each element ID has been given out on a page.
type htmlIDs map[string]int

// next is a finding's element ID. It comes from the fingerprint, so that a link to the
// finding still works when others come and go. Findings with one fingerprint are numbered.
func (ids htmlIDs) next(f *finding.Finding) string {
	id := "f-" + fingerprint(f)[:12]
	ids[id]++
	if ids[id] > 1 {
		return fmt.Sprintf("%s-%d", id, ids[id])
	}
	return id
}
