package diff

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// findings turns a finished walker's notes into findings, one for each change, with their causes and lines.
func (w *walker) findings() []finding.Finding {
	if len(w.notes) == 0 {
		return nil
	}

	merged := mergeNotes(w.notes)
	inValue, inAnnex := w.locators()
	findings := make([]finding.Finding, len(merged))
	for i, n := range merged {
		n.judgeBySDKs()
		findings[i] = w.findingOf(n)

		locator := inValue
		if n.site.role == schema.Config {
			locator = inAnnex
		}
		w.setPosition(&findings[i], locator.Find(n.site.at))
	}
	return findings
}

// mergeNotes leaves one note for each change. A Pulumi property is declared in its resource's inputs, outputs and
// state inputs, so removing it makes three notes, and users should read one. The earliest note takes in the later ones.
func mergeNotes(notes []*note) []*note {
	type change struct {
		path  finding.Path
		topic string
		// The arguments for listing resources are not the resource's properties, even where they have the same names.
		isListInput bool
	}

	var merged []*note
	firstOn := map[change]*note{}
	for _, n := range notes {
		key := change{path: n.Path, topic: n.topic(), isListInput: n.site.role == schema.ListInputs}
		if first := firstOn[key]; first != nil {
			first.merge(n)
			continue
		}
		firstOn[key] = n
		merged = append(merged, n)
	}
	return merged
}

// topic is the same for the notes at one path that tell of one change. Their rules may differ:
// a new property may be required-input-added among the inputs, and property-added among the outputs.
func (n *note) topic() string {
	if n.presence != noPresenceChange {
		return "presence"
	}

	switch n.Rule {
	case finding.PropertyAdded, finding.RequiredInputAdded, finding.ReplacingInputAdded,
		finding.InputRequired, finding.InputOptional, finding.OutputRequired, finding.OutputOptional:
		return "presence"
	case finding.TypeChanged, finding.TypeWidened, finding.TypeNarrowed, finding.SDKTypeChanged, finding.CardinalityChanged:
		return "type"
	case finding.PropertyRemoved, finding.PropertyRenamed, finding.Deprecated:
		return string(n.Rule)
	case finding.CRDRefused:
		// Each refusal is a finding, or a waiver for the first would hide the second.
		// Only the refusals for the cost of CEL rules have a cause by now. They share it, and so are one.
		return string(n.Rule) + n.ChangeKey() + cmp.Or(n.Cause, n.Evidence.Answer)
	}
	return string(n.Rule) + n.ChangeKey() + n.Change.Replacement + n.Change.Before + n.Change.After
}

// merge makes n stand for a later note on the same change too. Under one rule, their directions and
// SDKs are joined. Under different rules, the worse note is the one that stays.
func (n *note) merge(later *note) {
	switch {
	case later.onlyMirrorsInState(n):
		return
	case later.Rule == n.Rule:
		n.Direction = n.Direction.With(later.Direction)
		n.Severity = n.Rule.Row().Severity(n.Direction)
		n.Languages = finding.EitherLanguages(n.Languages, later.Languages)
		n.retypedIn = lists.Union(n.retypedIn, later.retypedIn...)
	case later.Rule == finding.OutputOptional && (n.Rule == finding.InputOptional || n.Rule == finding.SDKTypeChanged):
		// A property became optional both ways. That hurts those who read it, and the input tells why it happened.
		*n = *later
		n.remark(finding.Statement{Form: finding.AsInputIsOptional})
	case !n.Severity.AtLeast(later.Severity):
		*n = *later
	}
}

// onlyMirrorsInState reports whether n is a note on a Pulumi resource's state inputs that adds nothing to an earlier
// note on another part. State inputs restate the outputs, so a change there does not make the property an input.
func (n *note) onlyMirrorsInState(earlier *note) bool {
	if n.site.role != schema.StateInputs || earlier.site.role == schema.StateInputs {
		return false
	}
	return earlier.Rule == n.Rule || earlier.Rule == finding.OutputRequired
}

// statusPath leads to the part of a Kubernetes object that its controller writes.
var statusPath = finding.PathOf("status")

// findingOf completes a merged note with what is true of the walker's whole subject, and with a cause if it has none.
func (w *walker) findingOf(n *note) finding.Finding {
	f := n.Finding
	f.Subject = w.subject
	f.Element = w.elementOf(n)
	f.Change.Qualifier = w.qualifier
	f.Alpha = w.isAlpha
	f.UsedBy = slices.Clip(w.usedBy)

	isCustomKind := w.isFormat(schema.CRD) && w.subject.Kind != schema.KindCRD
	f.Status = isCustomKind && n.Path.IsWithin(statusPath)

	f.EnsureCause()
	return f
}

// locators returns what finds places in the two parts of the walker's entry. Without an entry, places are in the new schema's root.
func (w *walker) locators() (inValue, inAnnex *document.Locator) {
	if w.entry == nil {
		return w.new.Root.Locator(), nil
	}
	return document.NewLocator(w.entry.Value), document.NewLocator(w.entry.Annex)
}

// setPosition gives a finding the file and line of a value. If the value has none, the finding points at the top of the new schema.
func (w *walker) setPosition(f *finding.Finding, value document.Value) {
	f.File, f.Line = value.Position()
	if f.Line == 0 {
		f.File, f.Line = w.new.Root.Position()
		f.InOld = false
	}
}

// roleElements names the fields of the parts of a Pulumi subject that are not its plain inputs and outputs.
var roleElements = map[schema.Role]finding.Element{
	schema.StateInputs: finding.StateInput,
	schema.ListInputs:  finding.ListInput,
	schema.Config:      finding.ConfigVariable,
}

// elementOf is the sort of thing that stands at a note's place: an attribute, a field, an input and so on.
// It is asked after notes are merged, since only then is it known whether a Pulumi input is an output too.
func (w *walker) elementOf(n *note) finding.Element {
	switch {
	case n.site.element != finding.WholeSubject:
		return n.site.element
	case n.Path.IsEmpty():
		return finding.WholeSubject
	case w.isSpecOrCRD():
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
