// Package phrase writes the sentences that tell of findings and gaps, for reports, changelogs and upgrade guides.
// Each is made from typed facts, so it knows which of its words are code. No other package words a finding,
// and none reads what this one wrote.
package phrase

import (
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Words is the parts of a finding's sentence: "input", "size" and "was removed".
type Words struct {
	// Noun and Name are empty for a finding from the oldest saved reports, whose whole sentence is then in Change.
	Noun, Name string
	// Qualifier tells the name from others like it: "(alpha)".
	Qualifier text.Rich
	Change    text.Rich
	// Unannounced adds that what was removed had not been deprecated.
	Unannounced bool
	// Instead is the replacement, where Change does not name it.
	Instead string
	// Common tells of the cause as a whole, where the sentences of its findings do not.
	Common text.Rich
}

// WordsOf returns the parts of a finding's sentence, such as the noun "input", the name "size" and the
// change "was removed", so that callers can recombine them. A finding from a saved report keeps the words
// that it was saved with.
func WordsOf(f *finding.Finding) Words {
	// Maintainers cannot deprecate a field of a type that Kubernetes defines.
	words := Words{Unannounced: f.Change.Unannounced && !f.IsUpstream(), Instead: f.Instead()}
	if saved := f.Saved; saved != nil {
		words.Noun = saved.Noun
		words.Name = saved.Name
		words.Qualifier = saved.Qualifier
		words.Change = saved.Change
		words.Common = saved.Common
		return words
	}

	var remarks text.Rich
	for _, remark := range f.Change.Remarks {
		remarks += statement(remark, f.Rule)
	}

	words.Noun = Noun(f)
	words.Name = f.Name()
	words.Change = statement(f.Change.Statement, f.Rule) + remarks
	if f.Change.Qualifier != nil {
		words.Qualifier = statement(*f.Change.Qualifier, f.Rule)
	}
	if f.Change.Common != nil {
		words.Common = statement(*f.Change.Common, f.Rule)
	}
	if f.IsToldAsCommon() {
		words.Common += remarks
	}
	return words
}

// Message is a finding's sentence as plain text: "input size was removed".
func Message(f *finding.Finding) string {
	if f.Saved != nil {
		return f.Saved.Message
	}
	return WordsOf(f).Sentence().String()
}

// Sentence is all the parts, with no capital and no full stop.
func (w Words) Sentence() text.Rich {
	if w.Name == "" {
		return w.Predicate()
	}
	return text.Richf("%s `%s` %s", w.Noun, w.Name, w.Predicate())
}

// Predicate returns the part of a finding's sentence that follows the name, such as
// "(alpha) was removed, and had not been deprecated; use `size`".
func (w Words) Predicate() text.Rich {
	predicate := w.Change
	if w.Qualifier != "" {
		predicate = w.Qualifier + " " + predicate
	}
	if w.Unannounced {
		predicate += ", and had not been deprecated"
	}
	if w.Instead != "" {
		predicate += "; use " + text.AsCode(w.Instead)
	}
	return predicate
}

// Noun is what a sentence calls the thing at a finding's place: "input", "block" or "data source".
func Noun(f *finding.Finding) string {
	switch {
	case f.Saved != nil:
		return f.Saved.Noun
	case f.Element == finding.WholeSubject:
		return f.Subject.Kind.Noun()
	}
	return string(f.Element)
}

// statement returns the words for a statement, such as "changed its maximum from 10 to 5", by filling its
// form's template with its facts. A statement without a form is the change that its rule normally finds,
// whose template is in the rule's row.
func statement(s finding.Statement, rule finding.RuleID) text.Rich {
	template := wordings[s.Form]
	if s.Form == "" {
		template = rule.Row().Says
	}
	return finding.Fill(s, template, fact)
}
