package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/finding/wire"
	"github.com/schemarelease/schemarelease/internal/policy"
)

//go:embed page
var pageFiles embed.FS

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

type htmlLevel struct {
	Level level
	Count int
}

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
}

type htmlFinding struct {
	// Within is the subject, where the sentence leaves it out, and Hit tells of the user's object.
	ID, Within, Hit, Position string
	wire.Finding
	// Noun, Name and Predicate are the parts of its sentence.
	Noun, Name, Predicate string
}

func writeHTML(w io.Writer, verdict policy.Verdict) error {
	layout, err := template.New("report.html").Funcs(template.FuncMap{"visible": text.Line, "lines": text.Lines}).ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return err
	}
	css, err := pageFiles.ReadFile("page/report.css")
	if err != nil {
		return err
	}
	script, err := pageFiles.ReadFile("page/report.js")
	if err != nil {
		return err
	}
	hash, counts := sha256.Sum256(script), verdict.Causes
	page := htmlPage{
		Verdict: verdict, Headline: Headline(verdict), Tone: toneOf(verdict), Groups: htmlGroups(verdict.Findings), Offers: offers(verdict), NotChecked: notChecked(verdict),
		Style: template.CSS(css), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		Levels: slices.DeleteFunc(
			[]htmlLevel{{levelBreaking, counts.Breaking}, {levelRisky, counts.Risky}, {levelWaived, counts.Waived}, {levelSafe, counts.Safe}},
			func(l htmlLevel) bool { return l.Count == 0 }),
	}
	if verdict.Release != nil {
		page.Facts = text.Strings(releaseFacts(verdict.Release))
	}
	return layout.Execute(w, page)
}

func htmlGroups(findings []finding.Finding) []htmlGroup {
	var groups []htmlGroup
	namesakes := map[string]int{}
	shown := func(f *finding.Finding) htmlFinding {
		// A link to a finding outlives the changes to the others.
		words := phrase.WordsOf(f)
		one := htmlFinding{ID: "f-" + fingerprint(f)[:12], Position: phrase.Position(f), Finding: wire.Of(f),
			Noun: words.Noun, Name: words.Name, Predicate: words.Predicate().String()}
		if namesakes[one.ID]++; namesakes[one.ID] > 1 {
			one.ID = fmt.Sprintf("%s-%d", one.ID, namesakes[one.ID])
		}
		if phrase.LeavesSubjectOut(f) {
			one.Within = phrase.SubjectAddress(f)
		}
		if f.IsHit() {
			one.Hit = phrase.Hit(f).String()
		}
		return one
	}
	for _, g := range outline(findings) {
		var rows []htmlRow
		for _, it := range g.items {
			row := htmlRow{htmlFinding: shown(it.Lead()), Languages: phrase.LanguageNames(finding.LanguagesOf(it.Findings))}
			if len(it.Findings) > 1 {
				row.Headline, row.Places = phrase.Summary(it.Cause).String(), []htmlFinding{row.htmlFinding}
				row.Places[0].ID = ""
				for _, f := range it.Findings[1:] {
					row.Places = append(row.Places, shown(f))
				}
			}
			rows = append(rows, row)
		}
		groups = append(groups, htmlGroup{g.level, g.label, g.rule, g.Explanation, rows})
	}
	return groups
}
