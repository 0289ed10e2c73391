package diff

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// findings turns a finished walker's drafts into findings. It decides the changes of validation, merges the drafts that
// describe the same change, and gives each finding its subject, its cause, and the file and line to show.
func (w *walker) findings() []finding.Finding {
	w.decideDrafts()
	if len(w.drafts) == 0 {
		return nil
	}

	merged := mergeDrafts(w.drafts)
	inValue, inAnnex := w.locators()
	findings := make([]finding.Finding, len(merged))
	for i, d := range merged {
		d.adjustForSDKs()
		findings[i] = w.findingOf(d)

		locator := inValue
		if d.site.role == schema.Config {
			locator = inAnnex // A Pulumi provider's config is in a separate section of the file.
		}
		w.setPosition(&findings[i], locator.Find(d.site.at))
	}
	return findings
}

// mergeDrafts merges the draft findings that describe the same change into the earliest of them. A Pulumi property is
// declared in its resource's inputs, outputs and state inputs, so removing it makes three drafts, but users should read
// only one finding.
func mergeDrafts(notes []*draft) []*draft {
	type change struct {
		path     finding.Path
		mergeKey string
		// The arguments for listing resources are not the resource's properties, even where they have the same names.
		isListInput bool
	}

	var merged []*draft
	firstOn := map[change]*draft{}
	for _, d := range notes {
		key := change{path: d.Path, mergeKey: d.mergeKey(), isListInput: d.site.role == schema.ListInputs}
		if first := firstOn[key]; first != nil {
			first.merge(d)
			continue
		}
		firstOn[key] = d
		merged = append(merged, d)
	}
	return merged
}

// mergeKey returns a key that is equal for the draft findings at one path that describe the same change, so that they can
// be merged into one. Their rules may differ: a new Pulumi property may be required-input-added among the inputs, and
// property-added among the outputs. By default, drafts merge only if their rule and all their facts are equal.
func (d *draft) mergeKey() string {
	if d.presence != noPresenceChange {
		return "presence"
	}

	switch d.Rule {
	case finding.PropertyAdded, finding.RequiredInputAdded, finding.ReplacingInputAdded,
		finding.InputRequired, finding.InputOptional, finding.OutputRequired, finding.OutputOptional:
		return "presence"
	case finding.TypeChanged, finding.TypeWidened, finding.TypeNarrowed, finding.SDKTypeChanged, finding.CardinalityChanged:
		return "type"
	case finding.PropertyRemoved, finding.PropertyRenamed, finding.Deprecated:
		return string(d.Rule)
	case finding.CRDRefused:
		// Each refusal is a finding, or a waiver for the first would hide the second.
		// The exception is refusals for the cost of CEL rules. Only those already have a cause, and they merge by it.
		return string(d.Rule) + d.ChangeKey() + cmp.Or(d.Cause, d.Evidence.Answer)
	}
	return string(d.Rule) + d.ChangeKey() + d.Change.Replacement + d.Change.Before + d.Change.After
}

// merge combines a later draft finding on the same change into this one, such as the drafts for a Pulumi property as an
// input and as an output. If both have the same rule, their directions and affected SDKs are joined. Otherwise the more
// severe draft is kept.
func (d *draft) merge(later *draft) {
	switch {
	case later.onlyMirrorsInState(d):
		return
	case later.Rule == d.Rule:
		d.Direction = d.Direction.With(later.Direction)
		d.Severity = d.Rule.Row().Severity(d.Direction)
		d.Languages = finding.EitherLanguages(d.Languages, later.Languages)
		d.retypedIn = lists.Union(d.retypedIn, later.retypedIn...)
	case later.Rule == finding.OutputOptional && (d.Rule == finding.InputOptional || d.Rule == finding.SDKTypeChanged):
		// A property became optional both ways. That hurts those who read it, and the input tells why it happened.
		*d = *later
		d.remark(finding.Statement{Form: finding.AsInputIsOptional})
	case !d.Severity.AtLeast(later.Severity):
		*d = *later
	}
}

// onlyMirrorsInState reports whether this draft finding is about a Pulumi resource's state inputs (the arguments of its
// get function), and only repeats an earlier draft on its inputs or outputs. State inputs are a copy of the outputs, so
// such a draft is dropped: merging it would wrongly make an output count as an input too.
func (d *draft) onlyMirrorsInState(earlier *draft) bool {
	if d.site.role != schema.StateInputs || earlier.site.role == schema.StateInputs {
		return false
	}

	// An output that became required may show under another rule in the state inputs.
	return earlier.Rule == d.Rule || earlier.Rule == finding.OutputRequired
}

// statusPath leads to the part of a Kubernetes object that its controller writes.
var statusPath = finding.PathOf("status")

// findingOf turns a draft into a finding. It adds what the walker knows of the whole subject, such as its name and its
// users, marks a finding in a custom resource's status, and sets the default cause if the draft has none.
func (w *walker) findingOf(d *draft) finding.Finding {
	f := d.Finding
	f.Subject = w.subject
	f.Element = w.elementOf(d)
	f.Change.Qualifier = w.qualifier
	f.Alpha = w.isAlpha
	f.UsedBy = slices.Clip(w.usedBy)

	isCustomKind := w.isFormat(schema.CRD) && w.subject.Kind != schema.KindCRD
	f.Status = isCustomKind && d.Path.IsWithin(statusPath)

	f.EnsureCause()
	return f
}

// locators returns the locators that find the file and line of a finding in the walker's entry. inValue searches the
// entry's main JSON, and inAnnex its second part, such as a Pulumi provider's "config" section. A walker without an
// entry is about the whole schema: inValue then searches the new side's root, and inAnnex is nil.
func (w *walker) locators() (inValue, inAnnex *document.Locator) {
	if w.entry == nil {
		return w.new.Root.Locator(), nil
	}
	return document.NewLocator(w.entry.Value), document.NewLocator(w.entry.Annex)
}

// setPosition gives a finding the file and line of a value. If the value has none, the finding points at the top of
// the new schema.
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

// elementOf returns what a finding's sentence calls the thing that changed: an attribute, a field, an input and so on.
// Call it after drafts are merged, since only then is it known whether a Pulumi input is an output too.
func (w *walker) elementOf(d *draft) finding.Element {
	switch {
	case d.site.element != finding.WholeSubject:
		return d.site.element // The walker has already chosen one, such as a Terraform block.
	case d.Path.IsEmpty():
		return finding.WholeSubject
	case w.describesKubernetesObjects():
		return finding.Field
	case roleElements[d.site.role] != "":
		return roleElements[d.site.role]
	case d.Direction == schema.Input:
		return finding.Input
	case d.Direction == schema.Output:
		return finding.Output
	}
	return finding.Property
}
