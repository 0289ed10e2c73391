package tffix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file mends the expressions that read a field which has another name or another shape. Each is mended at the step
// that names the field, so that what follows gets the value in its old shape, wherever that is used.

// editReferences works out the edits of the file's references.
func (e *editor) editReferences(retyped map[string]retyping) {
	e.referenceEdits = e.retypeReferences(retyped)

	namings := e.namings[e.file.Path]
	if len(namings) > 0 {
		steps := stepsIn(e.file)
		for _, ofOneStep := range lists.Groups(namings, func(read tfconfig.Read) span { return spanOf(read.At) }) {
			if isEditable(ofOneStep) {
				at := spanOf(ofOneStep[0].At)
				e.referenceEdits = append(e.referenceEdits, e.mendStep(at, steps[at], ofOneStep[0].Place)...)
			}
		}
	}
	slices.SortStableFunc(e.referenceEdits, compareEdits)
}

// isEditable reports whether a step names one and the same field each time that it is taken, and is needed under the
// new release.
func isEditable(reads []tfconfig.Read) bool {
	return lists.All(reads, func(read tfconfig.Read) bool {
		return read.Place == reads[0].Place && !read.IsShared && read.Outcome != tfeval.NotNeeded
	})
}

// mendStep returns the edits of a step that names the field at a place. in is nil if the step is no part of a
// traversal, as the key in a call of lookup is not.
func (e *editor) mendStep(at span, in *traversalStep, place finding.Place) []edit {
	old, successor := e.fieldsAt(place)
	if old == nil || successor == nil {
		return nil
	}

	text := e.source(at)
	spellings := []string{old.Name, "." + old.Name, strconv.Quote(old.Name), "[" + strconv.Quote(old.Name) + "]"}
	if !slices.Contains(spellings, text) {
		return nil
	}
	named := edit{at, strings.Replace(text, old.Name, successor.Name, 1)}
	isRenamed := old.Name != successor.Name

	switch {
	case old.Type.HasShapeOf(successor.Type) && isRenamed:
		return []edit{named}
	case in == nil, !isRenamed && !e.IsReadInOldShape[place]:
		return nil
	case old.Type.IsSequence() && old.Type.Elem.HasShapeOf(successor.Type):
		return e.readAsList(in, named, place)
	case successor.Type.IsSequence() && successor.Type.Elem.HasShapeOf(old.Type):
		return e.readAsSingle(in, named, place, successor.Type)
	case old.Type.Shape == schema.List && successor.Type.Shape == schema.Set && old.Terraform.MaxItems == 1:
		return e.readSetOfOne(in, named)
	}
	return nil
}

// fieldsAt returns the field at a place in the old release, and the one to read in its stead. Either may be nil.
func (f *fixer) fieldsAt(place finding.Place) (old, successor *schema.Field) {
	key := place.Subject
	if rename := f.renames[place.Whole()]; rename != nil && f.Upgrade.New.Find(key) == nil {
		key.Name = rename.Change.Replacement
	}
	return f.fieldsAlong(f.holderOf(place.Subject, key), place.Path)
}

// fieldsAlong is fieldsAt for a path from a holder.
func (f *fixer) fieldsAlong(at holder, path finding.Path) (old, successor *schema.Field) {
	for _, name := range path.Names() {
		if at.oldType == nil || at.newType == nil {
			return nil, nil
		}
		at.place = at.place.In(name)
		old, successor = at.oldType.Field(name), at.newType.Field(name)
		if rename := f.renames[at.place]; rename != nil {
			successor = at.newType.Field(rename.Change.Replacement)
		}
		if old == nil || successor == nil {
			return nil, nil
		}
		at.oldType, at.newType = old.Type.Innermost(), successor.Type.Innermost()
	}
	return old, successor
}

// readAsList mends a step to a field that was a list of one, and is now that one value. metadata[0].name loses its
// index, and the field by itself gets [*], which makes a list of it again.
func (e *editor) readAsList(in *traversalStep, named edit, place finding.Place) []edit {
	index, isFirst := in.firstElement()
	switch {
	case isFirst && (len(in.rest) > 1 || in.isAddress):
		return []edit{named, {span: index}}
	case isFirst && !in.isTested:
		// Without its index alone, this could not be told from code that reads the whole list, and is yet to be mended.
		return in.wrap("one(", edit{span{named.start, index.end}, named.text}, "[*])")
	case isFirst, in.isIndexed && len(in.rest) == 0:
		// The index has to go on failing where there is no value, and a splat would take it for its own.
		return in.wrap("(", named, "[*])")
	case len(in.rest) > 0, in.isSplatted, in.isAddress:
		return e.changed(named)
	case in.isInLegacySplat, e.isExpectedNew[place]:
		return nil
	}
	return []edit{{named.span, named.text + "[*]"}}
}

// readAsSingle mends a step to a field that was one value, and is now a list or a set with that value.
func (e *editor) readAsSingle(in *traversalStep, named edit, place finding.Place, newType *schema.Type) []edit {
	isNameNext := tfconfig.NameAt(in.rest, 0) != ""
	switch {
	case isNameNext && newType.Shape == schema.List && in.isInLegacySplat:
		return []edit{{named.span, named.text + ".0"}}
	case isNameNext && newType.Shape == schema.List:
		return []edit{{named.span, named.text + "[0]"}}
	case isNameNext:
		return in.wrap("one(", named, ")")
	case len(in.rest) > 0, in.isSplatted, in.isAddress, in.isIndexed, in.isGivenToOne:
		return e.changed(named)
	case e.isExpectedNew[place]:
		return nil
	}
	return in.wrap("one(", named, ")")
}

// readSetOfOne mends a step to a field that was a list of at most one, and is now a set, which has no positions.
func (e *editor) readSetOfOne(in *traversalStep, named edit) []edit {
	if _, isFirst := in.firstElement(); isFirst {
		return in.wrap("tolist(", named, ")")
	}
	return e.changed(named)
}

// changed returns an edit alone, or nothing if it leaves the text as it is.
func (e *editor) changed(proposed edit) []edit {
	if proposed.text == e.source(proposed.span) {
		return nil
	}
	return []edit{proposed}
}
