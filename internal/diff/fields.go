package diff

import (
	"github.com/schemarelease/schemarelease/internal/diff/decide"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareField compares the two versions of a field that keeps its name. newParent is the object that holds it on the new side.
func (w *walker) compareField(parent site, before, after *schema.Field, newParent *schema.Type) {
	s := w.siteOfField(parent, before).pointingAt(after.At).withTypes(before.Type, after.Type)

	switch w.old.Format {
	case schema.Terraform:
		s.declared = parent.declared.inside(before.Name, after.Name)
		w.compareTerraformField(s, parent.direction, before, after)
	case schema.Pulumi:
		w.comparePulumiPresence(s, before, after)
		w.compareDefaults(s, before.Default, after.Default)
		w.comparePulumiSettings(s, before, after)
		w.compareTypes(s, before.Type, after.Type)
	default:
		s.isEmbeddedMetadata = after.Name == "metadata" && newParent.Validation != nil && newParent.Validation.EmbeddedResource
		w.comparePresence(s, before, after)
		onDefault := w.compareDefaults(s, before.Default, after.Default)
		if onDefault != nil {
			w.askWhetherRefuses(onDefault, reportEvenIfNoneRefused, decide.Default, before.Type, after.Type)
		}
		w.compareTypes(s, before.Type, after.Type)
	}

	w.compareSecrecy(s, before.Secret, after.Secret)
	if before.Deprecation.Is != after.Deprecation.Is {
		w.compareDeprecations(s, before.Deprecation, after.Deprecation, w.replacementField(after, newParent))
	}
}

// siteOfField returns the context for findings on a field, given that of the enclosing object: what to call the field,
// and its direction. A field has its parent's direction, except in Terraform, where an attribute's flags decide.
func (w *walker) siteOfField(parent site, field *schema.Field) site {
	s := parent
	s.element = finding.WholeSubject // This clears the parent's element, so that elementOf picks one later.
	if w.isFormat(schema.Terraform) {
		s.element = terraformElement(field)
		s.direction = terraformDirection(field, parent.direction)
	}
	return s
}

// comparePresence notes a Terraform or Kubernetes field that has become required, or optional. If both sides require
// it, it compares the conditions under which a CEL rule lets it be left out.
func (w *walker) comparePresence(s site, before, after *schema.Field) {
	wasNeeded, isNeeded := w.mustSupply(before), w.mustSupply(after)
	switch {
	case wasNeeded && isNeeded:
		w.compareExceptions(s, before, after)
	case wasNeeded:
		w.note(s, finding.InputOptional)
	case isNeeded && w.isFormat(schema.Kubernetes):
		// A server's spec only describes its checks, so the server may have required the field all along.
		w.note(s, finding.RequiredDeclared).sharingCause(finding.Statement{Form: finding.FieldsRequired})
	case isNeeded:
		d := w.note(s, finding.InputRequired).as(finding.NowRequired).remarkOnCELRule(after)
		w.askWhetherRequired(d, safeIfNoneRefused, before.Type, after)
	}
}

// mustSupply reports whether users have to write a field: it is required, and nothing fills it in for them.
func (w *walker) mustSupply(field *schema.Field) bool {
	return field.Required.IsInput() && !w.serverSupplies(field)
}

// serverSupplies reports whether a field has a default that the API server fills in before it validates.
func (w *walker) serverSupplies(field *schema.Field) bool {
	return w.isFormat(schema.CRD) && field.Default != ""
}

// compareDefaults notes a default that was added, removed or changed. Each is canonical JSON, or empty for none.
// It returns the draft, or nil if there is no change.
func (w *walker) compareDefaults(s site, before, after string) *draft {
	if before == after || w.ignoreDefaults {
		return nil
	}

	d := w.note(s, finding.DefaultChanged)
	d.Change.Statement = finding.DefaultChange(before, after)

	// A sentence shows only the beginning of a long value, and two of them may begin alike.
	isReplaced := before != "" && after != ""
	if isReplaced && (finding.Value(before).IsLong() || finding.Value(after).IsLong()) {
		d.withTexts(before, after)
	}
	return d
}

// compareSecrecy notes a field that has become secret, which Terraform calls sensitive, or has ceased to be.
func (w *walker) compareSecrecy(s site, wasSecret, isSecret bool) {
	if wasSecret == isSecret {
		return
	}

	isTerraform := w.isFormat(schema.Terraform)
	switch {
	case isTerraform && isSecret && w.subject.Kind == schema.KindProvider:
		// No output or for_each can refer to an argument of the provider block.
		w.note(s, finding.SensitiveAdded).Severity = finding.Safe
	case isTerraform && isSecret:
		w.note(s, finding.SensitiveAdded)
	case isTerraform:
		w.note(s, finding.SecretRemoved).as(finding.NoLongerSensitive)
	case isSecret:
		w.note(s, finding.SecretAdded)
	default:
		w.note(s, finding.SecretRemoved)
	}
}

// compareUnknownKeywords notes each change to a keyword that the loader does not know, so that a change
// which no rule covers is never passed as safe. The maps give each keyword's value as canonical JSON.
func (w *walker) compareUnknownKeywords(s site, before, after map[string]string) {
	for _, keyword := range keysOfEither(before, after) {
		if before[keyword] != after[keyword] {
			d := w.note(s, finding.UnexplainedChange).as(finding.KeywordChanged).about(finding.Name(keyword))
			d.withTexts(before[keyword], after[keyword])
		}
	}
}
