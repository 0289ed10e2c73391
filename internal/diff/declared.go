package diff

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Where two Terraform providers were built from their Go source, the walker also has what each source declares. This
// file compares that for a subject as a whole. declared_fields.go does so for its fields, and declared_constraints.go
// for the rules between them.

// areDeclaredDifferently reports whether both providers' sources declare a subject, and not in the same way.
func (c *comparison) areDeclaredDifferently(key schema.Key) bool {
	before, after := c.old.Declarations(key), c.new.Declarations(key)
	return before != nil && after != nil && !reflect.DeepEqual(before, after)
}

// findDeclarations looks up what the two providers' sources declare of the walker's subject, and keeps that in the
// walker. It returns the declarations from which the walk over the subject's fields starts, or the zero value unless
// both sides have them.
func (w *walker) findDeclarations() declaredFields {
	oldKey, newKey := w.subject, w.entry.Key // They differ if the subject was renamed.
	w.oldDeclarations = w.old.Declarations(oldKey)
	w.newDeclarations = w.new.Declarations(newKey)

	// For a resource's identity, the lookup gives the declarations of the resource, which list the identity's upgraders.
	// Their fields are the resource's, so they must not be compared as the identity's.
	if w.oldDeclarations == nil || w.newDeclarations == nil || w.subject.Kind == schema.KindIdentity {
		return declaredFields{}
	}
	return declaredFields{old: &w.oldDeclarations.Body, new: &w.newDeclarations.Body}
}

// lacksUpgraderFrom reports whether the new provider's source is known to have no upgrader for a state that was stored
// at a schema version. The walker's subject is a resource or its identity, and each has upgraders of its own.
func (w *walker) lacksUpgraderFrom(version uint64) bool {
	if w.newDeclarations == nil {
		return false
	}
	upgraders := w.newDeclarations.StateUpgraders
	if w.subject.Kind == schema.KindIdentity {
		upgraders = w.newDeclarations.IdentityUpgraders
	}
	return !slices.Contains(upgraders, int64(version))
}

// compareOperations notes that a Terraform resource can no longer be imported, or that a subject has a shorter default
// timeout for an operation such as "create".
func (w *walker) compareOperations() {
	before, after := w.oldDeclarations, w.newDeclarations
	if before.HasImporter && !after.HasImporter && w.subject.Kind == schema.KindResource {
		w.note(wholeSubject, finding.ImporterRemoved)
	}

	// A subject's timeouts are mostly edited together, so all that are shortened make one cause.
	var shortened []*finding.Finding
	for _, operation := range slices.Sorted(maps.Keys(after.Timeouts)) {
		was, is := before.Timeouts[operation], after.Timeouts[operation]
		if is < was {
			d := w.note(wholeSubject, finding.TimeoutShortened).about(finding.Word(operation))
			d.from(finding.Duration(was)).to(finding.Duration(is))
			shortened = append(shortened, &d.Finding)
		}
	}
	makeOneCause(shortened)
}

// makeOneCause gives some drafts on one subject a common cause. Its ID is made from their rules, paths and changes, and
// not from the subject, so another subject with just the same changes shares the cause.
func makeOneCause(drafts []*finding.Finding) {
	var parts []string
	for _, d := range drafts {
		parts = append(parts, string(d.Rule), d.Path.String(), d.ChangeKey())
	}
	cause := finding.CauseID(parts...)
	for _, d := range drafts {
		d.Cause = cause
	}
}

// addGapsInDeclarations records for the report how much was learned from two Terraform providers' Go sources. If both
// were read, it records how many attributes had their declarations compared, and the gaps for what only running the
// code would show. Otherwise it adds the gap that defaults and validators went unseen. A further gap says why, if
// reading the new source failed, or if only the old one is missing.
func (c *comparison) addGapsInDeclarations() {
	provider := c.new.ProviderBlock().Name
	switch {
	case c.new.Dump.WhyUndeclared != "":
		c.addGap(finding.SourceUnread{Provider: provider, Side: finding.NewSide, Why: c.new.Dump.WhyUndeclared})
	case c.new.Dump.Declared != nil && c.old.Dump.Declared == nil:
		why := cmp.Or(c.old.Dump.WhyUndeclared, "it is not built from Go source")
		c.addGap(finding.SourceUnread{Provider: provider, Side: finding.OldSide, Why: why})
	}
	if c.old.Dump.Declared == nil || c.new.Dump.Declared == nil {
		// Without the sources, only a probe could show defaults and validators, and none has run so far.
		c.addGap(finding.NotProbed{})
		return
	}

	coverage := finding.SourceCoverage{Provider: provider}
	kept := lists.Filter(c.new.Keys(), func(key schema.Key) bool {
		return c.old.Entries[key] != nil && hasDeclarations(key.Kind)
	})
	for i, attributes := range lists.MapInParallel(kept, c.countAttributes) {
		coverage.Attributes += attributes
		if c.old.Declarations(kept[i]) != nil && c.new.Declarations(kept[i]) != nil {
			coverage.Compared += attributes
		} else if attributes > 0 {
			coverage.Undeclared = append(coverage.Undeclared, finding.Place{Subject: kept[i]}.Address(finding.AsInCode))
		}
	}
	c.result.Coverage = append(c.result.Coverage, coverage)

	// Unseen makes the report's first line warn of all that a schema dump hides. The sources have shown much of that, so
	// two narrower gaps take the warning's place.
	c.result.Unseen = ""
	c.addGap(finding.CodeNotRun{})
	c.addGap(finding.OperationsUnseen{})
}

// hasDeclarations reports whether a provider's source is read for a kind of subject.
func hasDeclarations(kind schema.SubjectKind) bool {
	return kind == schema.KindProvider || kind == schema.KindResource || kind == schema.KindDataSource || kind == schema.KindEphemeralResource
}

// countAttributes returns how many attributes and blocks a subject of the new side has, at any depth. The report uses
// that to say how much of a provider had its declarations compared.
func (c *comparison) countAttributes(key schema.Key) int {
	entry := c.new.Entries[key]
	subject, err := entry.Decode(entry)
	if err != nil {
		return 0 // The entry is reported when it is walked.
	}
	return countFields(subject.Part(schema.Body))
}

// countFields returns how many fields a type has, at any depth.
func countFields(t *schema.Type) int {
	fields := t.Innermost().Fields
	count := len(fields)
	for _, field := range fields {
		count += countFields(field.Type)
	}
	return count
}

// isOnSDK reports whether a subject is written on SDKv2.
func isOnSDK(subject *declared.Subject) bool { return subject.Library == declared.SDKv2 }
