package diff

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// definitionIn follows a named type to its definition in one side's schema, and gives any other type as it is.
// It gives nil for a reference that leads nowhere, or round in a circle.
func (w *walker) definitionIn(side *schema.Schema, t *schema.Type) *schema.Type {
	for hops := 0; t != nil && t.Shape == schema.Named; hops++ {
		entry := side.Entries[schema.TypeKey(t.Ref.Name)]
		if entry == nil || hops > len(side.Entries) {
			return nil
		}
		t = w.decode(entry).Part(schema.Body)
	}
	return t
}

// compareReferences compares two references to named types. If both lead to the same type, the walker stops here: the
// driver compares that type once, however many fields use it. If the field has come to refer to another type,
// the differences between the two belong to the field.
func (w *walker) compareReferences(s site, before, after *schema.Type) {
	w.compareValidation(s, before, after)
	if w.sameTarget(before.Ref, after.Ref) {
		w.reachedTypes = append(w.reachedTypes, before.Ref.Name)
		return
	}

	oldBody, newBody := w.definitionIn(w.old, before), w.definitionIn(w.new, after)
	switch {
	case oldBody == nil || newBody == nil:
		// The driver reports a reference that leads nowhere, once for all its fields.
		w.explainTypesIn(before)
	case !w.isFormat(schema.Pulumi):
		// Kubernetes users never see the name of a definition.
		w.compareDefinitions(s, oldBody, newBody)
	case s.ignoresTypeNames:
		w.explainTypesIn(before)
		w.compareDefinitions(s, oldBody, newBody)
	case w.isTypeRename(before, after):
		w.typeRenames = append(w.typeRenames, namePair{before.Ref.Name, after.Ref.Name})
	default:
		w.noteRetyping(s, finding.TypeChanged)
		w.explainTypesIn(before)
		if w.areAlike(before, after) {
			s.ignoresTypeNames = true
			w.compareDefinitions(s, oldBody, newBody)
		}
	}
}

// isTypeRename reports whether a field's two references show one Pulumi type under two names:
// the old name is gone, the new one did not exist before, and the definitions are alike.
func (w *walker) isTypeRename(before, after *schema.Type) bool {
	isOldNameGone := w.new.Entries[schema.TypeKey(before.Ref.Name)] == nil
	isNewNameNew := w.old.Entries[schema.TypeKey(after.Ref.Name)] == nil
	return isOldNameGone && isNewNameNew && w.areAlike(before, after)
}

// compareDefinitions compares the definitions that a field's references lead to, as if they stood in the field.
// Below one field it enters each pair only once, so that the walk ends for types that refer to themselves.
func (w *walker) compareDefinitions(s site, before, after *schema.Type) {
	pair := [2]*schema.Type{before, after}
	if s.entered[pair] {
		return
	}

	if s.entered == nil {
		s.entered = map[[2]*schema.Type]bool{}
	}
	s.entered[pair] = true
	w.compareTypes(s, before, after)
}

// compareOpaque compares two references to things whose inside is not compared: resources, assets, and the types
// of other packages. One to another version of the same package is left for the driver, which reports each package once.
func (w *walker) compareOpaque(s site, before, after *schema.Reference) {
	oldKey := schema.Key{Kind: before.Kind, Name: before.Name}
	newKey := schema.Key{Kind: after.Kind, Name: after.Name}

	switch {
	case before.Package == "" && w.renamed[oldKey] == newKey:
		// The finding on the renamed resource covers the references to it.
	case !w.sameTarget(before, after):
		w.noteRetyping(s, finding.TypeChanged)
	case before.Version != after.Version:
		w.dependencyMoves = append(w.dependencyMoves, dependencyMove{
			name:  before.Package,
			from:  before.Version,
			to:    after.Version,
			entry: w.entry,
			site:  site{at: s.at, role: s.role},
		})
	}
}
