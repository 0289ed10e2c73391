// Package wire is a finding as version 1 of the JSON formats holds it. Programs and saved reports
// depend on these fields, so they stay as they are however package finding changes.
package wire

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// FormatVersion is the version of the JSON reports.
const FormatVersion = 1

// Finding is one change in one place. docs/reports.md describes its fields.
type Finding struct {
	Schema      string             `json:"schema,omitempty"`
	Rule        finding.RuleID     `json:"rule"`
	Severity    finding.Severity   `json:"severity"`
	Defect      bool               `json:"defect,omitzero"`
	HarmsState  bool               `json:"harmsState,omitzero"`
	Waived      bool               `json:"waived"`
	SubjectKind schema.SubjectKind `json:"subjectKind"`
	Subject     string             `json:"subject"`
	Provider    string             `json:"provider,omitempty"`
	Path        string             `json:"path"`
	Direction   schema.Direction   `json:"direction"`
	Message     string             `json:"message"`
	Wording     *Wording           `json:"wording,omitzero"`
	Cause       string             `json:"cause,omitempty"`
	OtherCauses []string           `json:"otherCauses,omitempty"`
	Upstream    string             `json:"upstream,omitempty"`
	Languages   []schema.Language  `json:"languages,omitempty"`
	Evidence    Evidence           `json:"evidence,omitzero"`
	Proof       Proof              `json:"proof,omitzero"`
	UsedBy      []string           `json:"usedBy"`
	File        string             `json:"file"`
	Line        int                `json:"line"`
	InOld       bool               `json:"inOld,omitzero"`

	Address   string      `json:"address,omitempty"`
	Use       finding.Use `json:"use,omitempty"`
	Via       string      `json:"via,omitempty"`
	Uncertain bool        `json:"uncertain,omitzero"`
	Doubt     string      `json:"doubt,omitempty"`
	Fixed     bool        `json:"fixed,omitzero"`

	Replacement   string `json:"replacement,omitempty"`
	Deprecation   string `json:"deprecation,omitempty"`
	WasDeprecated bool   `json:"wasDeprecated,omitzero"`
	Alpha         bool   `json:"alpha,omitzero"`
	Status        bool   `json:"status,omitzero"`
	Before        string `json:"before,omitempty"`
	After         string `json:"after,omitempty"`
	RuleMessage   string `json:"ruleMessage,omitempty"`
	WaiverReason  string `json:"waiverReason,omitempty"`
}

// Wording is the parts of a finding's message.
type Wording struct {
	Noun        string `json:"noun"`
	Name        string `json:"name"`
	Qualifier   string `json:"qualifier,omitempty"`
	Change      string `json:"change"`
	Unannounced bool   `json:"unannounced,omitzero"`
	Instead     string `json:"instead,omitempty"`
	Common      string `json:"common,omitempty"`
	// Parts says which words of those texts are code, for a program that shows a saved report.
	Parts Parts `json:"parts,omitzero"`
}

// Parts has each text of a wording that holds code, divided into words and code by turns: ["was renamed to ", "size", ""].
type Parts struct {
	Qualifier []string `json:"qualifier,omitempty"`
	Change    []string `json:"change,omitempty"`
	Common    []string `json:"common,omitempty"`
}

// partsOf splits a text into alternating plain and code parts, such as ["was renamed to ", "size", ""], so that a saved
// report can be shown with its code spans again. It returns nil for a text without code, which needs no such field.
func partsOf(rich text.Rich) []string {
	if len(rich.Code()) == 0 {
		return nil
	}
	return rich.Parts()
}

// withCode restores the code spans of a text from a saved report. parts has the same text as alternating plain and code
// pieces. If parts is missing, or no longer matches because someone edited the text, the text is returned as plain.
func withCode(saved string, parts []string) text.Rich {
	if rich := text.FromParts(parts); rich.String() == saved {
		return rich
	}
	return text.Plain(saved)
}

// Evidence is what an engine was given, and its answer.
type Evidence struct {
	Input  string `json:"input"`
	Answer string `json:"answer"`
	// Request is set where Input is a whole manifest, and Stored where the request is an update.
	Request finding.Request `json:"request,omitempty"`
	Stored  string          `json:"stored,omitempty"`
}

// encodeEvidence converts what an engine was given, and its answer, into the form that a JSON report holds.
func encodeEvidence(evidence finding.Evidence) Evidence {
	return Evidence{Input: evidence.Input, Answer: evidence.Answer, Request: evidence.Request, Stored: evidence.Stored}
}

func (e Evidence) decode() finding.Evidence {
	return finding.Evidence{Input: e.Input, Answer: e.Answer, Request: e.Request, Stored: e.Stored}
}

// Encode gives findings their JSON form, which includes their sentences.
func Encode(findings []finding.Finding) []Finding {
	encoded := make([]Finding, len(findings))
	for i := range findings {
		encoded[i] = Of(&findings[i])
	}
	return encoded
}

// Of copies each of a finding's facts to the field that JSON has for it.
func Of(f *finding.Finding) Finding {
	return Finding{
		Schema:      f.Schema,
		Rule:        f.Rule,
		Severity:    f.Severity,
		Defect:      f.IsDefect(),
		HarmsState:  f.HarmsState(),
		Waived:      f.IsWaived(),
		SubjectKind: f.Subject.Kind,
		Subject:     f.Subject.Name,
		Provider:    f.ShownProvider(),
		Path:        f.Path.String(),
		Direction:   f.Direction,
		Message:     phrase.Message(f),
		Wording:     encodeWords(phrase.WordsOf(f)),
		Cause:       f.Cause,
		OtherCauses: f.OtherCauses,
		Upstream:    f.Upstream,
		Languages:   f.Languages,
		Evidence:    encodeEvidence(f.Evidence),
		Proof:       encodeProof(f.Proof),
		UsedBy:      f.UsedBy,
		File:        f.File,
		Line:        f.Line,
		InOld:       f.InOld,

		Address:   f.Hit.Address,
		Use:       f.Hit.Use,
		Via:       f.Hit.Via.String(),
		Uncertain: f.Hit.IsUncertain(),
		Doubt:     f.Hit.Doubt.String(),
		Fixed:     f.Hit.IsFixed,

		Replacement:   f.Change.Replacement,
		Deprecation:   f.Change.Deprecation,
		WasDeprecated: f.Change.WasDeprecated,
		Alpha:         f.Alpha,
		Status:        f.Status,
		Before:        f.Change.Before,
		After:         f.Change.After,
		RuleMessage:   f.Change.RuleMessage,
		WaiverReason:  f.WaiverReason(),
	}
}

// encodeWords is the parts of a sentence as plain text, or nil for a sentence that was saved without them.
func encodeWords(words phrase.Words) *Wording {
	if words.Noun == "" && words.Name == "" {
		return nil
	}
	return &Wording{
		Noun:        words.Noun,
		Name:        words.Name,
		Qualifier:   words.Qualifier.String(),
		Change:      words.Change.String(),
		Unannounced: words.Unannounced,
		Instead:     words.Instead,
		Common:      words.Common.String(),
		Parts:       Parts{Qualifier: partsOf(words.Qualifier), Change: partsOf(words.Change), Common: partsOf(words.Common)},
	}
}

// Decode is the finding that a saved report holds. Its statements are not saved, so it keeps its sentence in their place.
func (w Finding) Decode() finding.Finding {
	f := finding.Finding{
		Schema: w.Schema,
		Place: finding.Place{
			Subject: schema.Key{Kind: w.SubjectKind, Name: w.Subject, Provider: w.Provider},
			Path:    finding.ParsePath(w.Path),
		},
		Rule:        w.Rule,
		Severity:    w.Severity,
		Cause:       w.Cause,
		OtherCauses: w.OtherCauses,
		Upstream:    w.Upstream,
		Change: finding.Change{
			Before:        w.Before,
			After:         w.After,
			RuleMessage:   w.RuleMessage,
			Replacement:   w.Replacement,
			Deprecation:   w.Deprecation,
			WasDeprecated: w.WasDeprecated,
			LosesState:    w.HarmsState,
			Unannounced:   w.Wording != nil && w.Wording.Unannounced,
		},
		Reach: finding.Reach{
			Direction:      w.Direction,
			Languages:      w.Languages,
			UsedBy:         w.UsedBy,
			Alpha:          w.Alpha,
			Status:         w.Status,
			AmongProviders: w.Provider != "",
		},
		Position: finding.Position{File: w.File, Line: w.Line, InOld: w.InOld},
		Evidence: w.Evidence.decode(),
		Proof:    w.Proof.decode(),
		Hit:      finding.Hit{Address: w.Address, Use: w.Use, Via: text.Plain(w.Via), IsFixed: w.Fixed},
		Saved:    w.savedSentence(),
	}
	if w.Uncertain {
		f.Hit.Doubt = cmp.Or(text.Plain(w.Doubt), "the report does not say why")
	}
	if w.Waived {
		f.Waiver = &finding.Waiver{Reason: w.WaiverReason}
	}
	return f
}

// savedSentence is the finding's message with its parts. The oldest reports have no parts, and their message stays in one piece.
func (w Finding) savedSentence() *finding.Saved {
	saved := &finding.Saved{Message: w.Message, Change: text.Plain(w.Message), IsDefect: w.Defect}
	if wording := w.Wording; wording != nil {
		saved.Noun = wording.Noun
		saved.Name = wording.Name
		saved.Qualifier = withCode(wording.Qualifier, wording.Parts.Qualifier)
		saved.Change = withCode(wording.Change, wording.Parts.Change)
		saved.Common = withCode(wording.Common, wording.Parts.Common)
		saved.Instead = wording.Instead
	}
	return saved
}
