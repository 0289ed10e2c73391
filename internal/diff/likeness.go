package diff

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// findFieldRenames maps each of an object's removed fields to the added field that it was renamed to, if there is one.
// Two signs are tried, and a match has to be the only one:
//
//   - The names have one stem and the types are alike: "rule" and "rules", or "max_size" and "maxSize".
//   - Whatever their names, both hold objects with exactly the same fields, and enough of them to tell by.
func (w *walker) findFieldRenames(removed, added []*schema.Field) map[*schema.Field]*schema.Field {
	if len(removed) == 0 || len(added) == 0 {
		return nil
	}

	isTaken := map[*schema.Field]bool{}
	stem := func(field *schema.Field) []string { return []string{finding.Stem(field.Name)} }
	byStem := matchByKeys(removed, added, stem, stem, func(before, after *schema.Field) bool {
		return !isTaken[after] && w.areAlike(itemType(before.Type), itemType(after.Type))
	})

	oldContents := func(field *schema.Field) []string { return w.contentsFingerprint(w.old, field) }
	newContents := func(field *schema.Field) []string { return w.contentsFingerprint(w.new, field) }
	byContents := matchByKeys(removed, added, oldContents, newContents, func(_, after *schema.Field) bool { return !isTaken[after] })

	renamedTo := map[*schema.Field]*schema.Field{}
	for _, field := range removed {
		match, found := byStem.onlyMatch(field)
		if !found {
			match, found = byContents.onlyMatch(field)
		}
		if found {
			renamedTo[field] = match
			isTaken[match] = true
		}
	}
	return renamedTo
}

// distinctiveFieldCount is how many equal fields make two objects the same thing, whatever their names.
const distinctiveFieldCount = 3

// contentsFingerprint is the fieldsFingerprint of the object that a field holds, alone or in a list.
func (w *walker) contentsFingerprint(side *schema.Schema, field *schema.Field) []string {
	body := w.definitionIn(side, itemType(field.Type))
	if body == nil {
		return nil
	}
	return fieldsFingerprint(body.Fields, distinctiveFieldCount)
}

// fieldsFingerprint gives the keys by which a matcher pairs lists of fields with the same names and shapes.
// That is one key, or none for a list of fewer than leastFields, which could be the same as another by chance.
func fieldsFingerprint(fields []*schema.Field, leastFields int) []string {
	if len(fields) < leastFields {
		return nil
	}

	var key []byte
	for _, field := range fields {
		key = append(key, field.Name...)
		key = append(key, 0, byte(field.Type.Shape))
	}
	return []string{string(key)}
}

// areAlike reports whether an old type and a new one could be the same thing, lightly edited, whatever their names.
// They have to have one shape, and two objects have to overlap in their fields.
func (w *walker) areAlike(before, after *schema.Type) bool {
	was, is := w.definitionIn(w.old, before), w.definitionIn(w.new, after)
	// The element of a named collection is not followed, since it may lead back to that collection.
	isNeitherNamed := was == before && is == after

	switch {
	case was == nil || is == nil || was.Shape != is.Shape:
		return false
	case was.Shape == schema.Object:
		return fieldsOverlap(was.Fields, is.Fields)
	case was.Elem != nil && isNeitherNamed:
		return w.areAlike(was.Elem, is.Elem)
	case was.Shape == schema.Opaque:
		return w.sameTarget(was.Ref, is.Ref)
	}
	return true
}
