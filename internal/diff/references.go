package diff

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// definitionIn follows a named type to its definition in one side's schema, and returns any other type as it is.
// It returns nil for a reference that leads nowhere, or round in a circle.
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

// compareReferences compares a field's old and new references to named types. If both name the same type, it only
// records that in w.reachedTypes, because the driver compares a shared type once, however many fields use it. If the
// field now refers to another type, the differences between the two types are reported on the field, unless a Pulumi
// type was merely renamed.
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
		w.suppressRemovalOfTypesIn(before)
	case !w.isFormat(schema.Pulumi):
		// Kubernetes users never see the name of a definition.
		w.compareDefinitions(s, oldBody, newBody)
	case s.ignoresTypeNames:
		// A finding on the enclosing field or subject, such as its rename, already covers the type's new name.
		w.suppressRemovalOfTypesIn(before)
		w.compareDefinitions(s, oldBody, newBody)
	case w.isTypeRename(before, after):
		w.typeRenames = append(w.typeRenames, namePair{before.Ref.Name, after.Ref.Name})
	default:
		w.noteRetyping(s, finding.TypeChanged)
		w.suppressRemovalOfTypesIn(before)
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

// compareDefinitions compares the definitions of two named types that a field refers to, and reports their differences
// as if they were written in the field itself. It visits each pair only once below one field, so that the walk ends for
// recursive types.
func (w *walker) compareDefinitions(s site, before, after *schema.Type) {
	pair := [2]*schema.Type{before, after}
	if s.visitedDefinitions[pair] {
		return
	}

	if s.visitedDefinitions == nil {
		s.visitedDefinitions = map[[2]*schema.Type]bool{}
	}
	s.visitedDefinitions[pair] = true
	w.compareTypes(s, before, after)
}

// compareOpaque compares two references to Pulumi things whose contents are not compared: resources, assets, and the
// types of other packages. A different target is a change of type. A different version of the same package is only
// recorded, so that the driver can report each dependency once.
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
