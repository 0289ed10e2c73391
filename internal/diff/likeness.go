package diff

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// findFieldRenames maps each of an object's removed fields to the added field that it was renamed to, if there is one.
// Two signs are tried, and a match has to be the only one:
//
//   - The types are alike, and the names differ only in case, separators or a plural, as "max_size" and "maxSizes" do.
//   - Whatever their names, both hold objects with exactly the same fields, and too many for a coincidence.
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

// contentsFingerprint returns a key made of the field names and shapes of the object that a field holds, alone or in a
// list. A removed and an added field with equal keys are taken for a rename. The result is a list of one key, as a
// matcher needs, or nil if the field holds no object with enough fields to be distinctive.
func (w *walker) contentsFingerprint(side *schema.Schema, field *schema.Field) []string {
	body := w.definitionIn(side, itemType(field.Type))
	if body == nil {
		return nil
	}
	return fieldsFingerprint(body.Fields, distinctiveFieldCount)
}

// fieldsFingerprint returns a key made of the names and shapes of some fields, for recognising a renamed subject or
// object by its contents. The result is a list of one key, as a matcher needs. It returns nil for fewer than leastFields
// fields, which could match others by chance.
func fieldsFingerprint(fields []*schema.Field, leastFields int) []string {
	if len(fields) < leastFields {
		return nil
	}
	return []string{keyOfFields(fields)}
}

// keyOfFields returns a string that is equal for two lists of fields with the same names and shapes, in the same order.
func keyOfFields(fields []*schema.Field) string {
	var key []byte
	for _, field := range fields {
		key = append(key, field.Name...)
		key = append(key, 0, byte(field.Type.Shape)) // The zero byte ends the name.
	}
	return string(key)
}

// areAlike reports whether a new type could be a lightly edited version of an old one, whatever their names. It is used
// to tell a rename from a replacement. The types must have the same shape, such as list or object, and two objects must
// share at least half of the smaller one's fields.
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
