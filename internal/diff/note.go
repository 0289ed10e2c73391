package diff

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// note is a change seen in one part of a subject. Notes on the same change merge into one finding.
type note struct {
	finding.Finding
	site site
	// onPresence puts the note among those on whether a field is there, whatever its rule. nowRequired says which way that went.
	onPresence, nowRequired bool
	// retypedIn lists the SDKs in which code stops compiling, though the rule may find that every value fits.
	retypedIn []schema.Language
}

// note records that a rule applies at the place that the walker has come to. By itself it tells of what the
// rule usually finds, as the rule's row words that. The note's methods add facts, or choose another form:
//
//	w.note(s, finding.AliasAdded).to(finding.Names(gained))
func (w *walker) note(s site, rule finding.RuleID) *note {
	// The note must not keep the decoded types in memory.
	s.before = nil
	s.after = nil
	s.entered = nil

	n := &note{site: s}
	n.Rule = rule
	n.Severity = rule.Row().Severity(s.direction)
	n.Path = finding.PathOf(w.path...)
	n.Direction = s.direction
	n.Role = s.role
	w.notes = append(w.notes, n)
	return n
}

// as gives the note's statement a form, where it is not the one that its rule usually makes.
func (n *note) as(form finding.Form) *note {
	n.Change.Form = form
	return n
}

// about says which aspect of the place has changed, such as its maximum.
func (n *note) about(aspect finding.Fact) *note {
	n.Change.About = aspect
	return n
}

// from gives the note what the old side had.
func (n *note) from(before finding.Fact) *note {
	n.Change.Old = before
	return n
}

// to gives the note what the new side has.
func (n *note) to(after finding.Fact) *note {
	n.Change.New = after
	return n
}

// remark adds something that follows from the note's statement.
func (n *note) remark(remark finding.Statement) *note {
	n.Change.Remarks = append(n.Change.Remarks, remark)
	return n
}

// aspect is what a note is about. Of the notes on one aspect of one path, the worst stands for all.
func (n *note) aspect() string {
	if n.onPresence {
		return "presence"
	}
	switch n.Rule {
	case finding.PropertyAdded, finding.RequiredInputAdded, finding.ReplacingInputAdded, finding.InputRequired, finding.InputOptional, finding.OutputRequired, finding.OutputOptional:
		return "presence"
	case finding.TypeChanged, finding.TypeWidened, finding.TypeNarrowed, finding.SDKTypeChanged, finding.CardinalityChanged:
		return "type"
	case finding.PropertyRemoved, finding.PropertyRenamed, finding.Deprecated:
		return string(n.Rule)
	case finding.CRDRefused:
		// Each refusal is a finding, or a waiver for the first would hide the second. Those of cost share a cause, and are one.
		return string(n.Rule) + n.ChangeKey() + cmp.Or(n.Cause, n.Evidence.Answer)
	}
	return string(n.Rule) + n.ChangeKey() + n.Change.Replacement + n.Change.Before + n.Change.After
}

// absorb merges other, a later note on the same aspect, into n.
func (n *note) absorb(other *note) {
	switch {
	case other.site.role == schema.StateInputs && n.site.role != schema.StateInputs && (n.Rule == other.Rule || n.Rule == finding.OutputRequired):
		// State inputs mirror the outputs, and make nothing an input.
	case n.Rule == other.Rule:
		n.Direction = n.Direction.With(other.Direction)
		n.Severity = n.Rule.Row().Severity(n.Direction)
		n.Languages, n.retypedIn = finding.EitherLanguages(n.Languages, other.Languages), lists.Union(n.retypedIn, other.retypedIn...)
	case other.Rule == finding.OutputOptional && (n.Rule == finding.InputOptional || n.Rule == finding.SDKTypeChanged):
		*n = *other
		n.remark(finding.Statement{Form: finding.AsInputIsOptional})
	case !n.Severity.AtLeast(other.Severity):
		*n = *other
	}
}

func (w *walker) findings() []finding.Finding {
	if len(w.notes) == 0 {
		return nil
	}
	type identity struct {
		path      finding.Path
		aspect    string
		listInput bool
	}
	var merged []*note
	first := map[identity]*note{}
	for _, n := range w.notes {
		id := identity{n.Path, n.aspect(), n.site.role == schema.ListInputs}
		if earlier := first[id]; earlier != nil {
			earlier.absorb(n)
			continue
		}
		first[id], merged = n, append(merged, n)
	}
	inValue, inAnnex := w.locators()
	findings := make([]finding.Finding, 0, len(merged))
	for _, n := range merged {
		n.judgeBySDKs()
		f, locator := n.Finding, inValue
		if n.site.role == schema.Config {
			locator = inAnnex
		}
		f.Subject = w.subject
		f.Element = w.elementOf(n)
		f.Change.Qualifier = w.qualifier
		f.Alpha = w.alpha
		f.Status = w.is(schema.CRD) && w.subject.Kind != schema.KindCRD && n.Path.IsWithin(finding.PathOf("status"))
		f.UsedBy = slices.Clip(w.usedBy)
		f.EnsureCause()
		if f.File, f.Line = locator.Find(n.site.at).Position(); f.Line == 0 {
			f.File, f.Line = w.new.Root.Position()
			f.InOld = false
		}
		findings = append(findings, f)
	}
	return findings
}

func (w *walker) locators() (inValue, inAnnex *document.Locator) {
	if w.entry == nil {
		return w.new.Root.Locator(), nil
	}
	return document.NewLocator(w.entry.Value), document.NewLocator(w.entry.Annex)
}

// roleElements names the fields of the parts of a Pulumi subject that are not its plain inputs and outputs.
var roleElements = map[schema.Role]finding.Element{
	schema.StateInputs: finding.StateInput,
	schema.ListInputs:  finding.ListInput,
	schema.Config:      finding.ConfigVariable,
}

// elementOf is the sort of thing that stands at a note's place. It is settled
// last, since merged notes may show that an input is an output too.
func (w *walker) elementOf(n *note) finding.Element {
	switch {
	case n.site.element != finding.WholeSubject:
		return n.site.element
	case n.Path.IsEmpty():
		return finding.WholeSubject
	case w.isKubernetes():
		return finding.Field
	case roleElements[n.site.role] != "":
		return roleElements[n.site.role]
	case n.Direction == schema.Input:
		return finding.Input
	case n.Direction == schema.Output:
		return finding.Output
	}
	return finding.Property
}
