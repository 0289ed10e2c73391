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
// file compares that for a subject as a whole. declared_fields.go does so for its fields, and declared_ties.go for the
// rules between them.

// areDeclaredDifferently reports whether both providers' sources declare a subject, and not in the same way.
func (c *comparison) areDeclaredDifferently(key schema.Key) bool {
	before, after := c.old.Declarations(key), c.new.Declarations(key)
	return before != nil && after != nil && !reflect.DeepEqual(before, after)
}

// findDeclarations looks up the declarations of the walker's subject, and returns those of its body.
func (w *walker) findDeclarations() declaredFields {
	w.oldDeclarations = w.old.Declarations(w.subject)
	w.newDeclarations = w.new.Declarations(w.entry.Key)

	// An identity has only its upgraders among its resource's declarations.
	if w.oldDeclarations == nil || w.newDeclarations == nil || w.subject.Kind == schema.KindIdentity {
		return declaredFields{}
	}
	return declaredFields{old: &w.oldDeclarations.Body, new: &w.newDeclarations.Body}
}

// lacksUpgraderFrom reports whether the new source is known to have no upgrader for a version of the subject, which is
// a resource or its identity.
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

// compareOperations notes that a subject can no longer be imported, or has less time for an operation.
func (w *walker) compareOperations() {
	before, after := w.oldDeclarations, w.newDeclarations
	if before.HasImporter && !after.HasImporter && w.subject.Kind == schema.KindResource {
		w.note(wholeSubject, finding.ImporterRemoved)
	}

	// The timeouts of a subject are set side by side, and mostly together.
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

// makeOneCause makes one cause of some drafts on a subject, and of the same drafts on any other subject.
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

// addGapsInDeclarations records how much of what a Terraform dump does not show is known from the providers' sources.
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
		c.addGap(finding.NotProbed{})
		return
	}

	coverage := finding.SourceCoverage{Provider: provider}
	kept := lists.Filter(c.new.Keys(), func(key schema.Key) bool { return c.old.Entries[key] != nil && hasDeclarations(key.Kind) })
	for i, attributes := range lists.MapInParallel(kept, c.countAttributes) {
		coverage.Attributes += attributes
		if c.old.Declarations(kept[i]) != nil && c.new.Declarations(kept[i]) != nil {
			coverage.Compared += attributes
		} else if attributes > 0 {
			coverage.Undeclared = append(coverage.Undeclared, finding.Place{Subject: kept[i]}.Address(finding.AsInCode))
		}
	}
	c.result.Coverage = append(c.result.Coverage, coverage)
	c.result.Unseen = ""
	c.addGap(finding.CodeNotRun{})
	c.addGap(finding.OperationsUnseen{})
}

// hasDeclarations reports whether a provider's source is read for a kind of subject.
func hasDeclarations(kind schema.SubjectKind) bool {
	return kind == schema.KindProvider || kind == schema.KindResource || kind == schema.KindDataSource || kind == schema.KindEphemeralResource
}

// countAttributes returns how many attributes and blocks a subject of the new side has, at any depth.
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
