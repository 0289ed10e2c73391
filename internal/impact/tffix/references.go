package tffix

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file mends the expressions that read a field which has another name or another shape. Each is mended at the step
// that names the field, so that what follows gets the value in its old shape, wherever that is used.

// editReferences works out the edits of the file's references to resources that get another type, and to fields that
// get another name or shape. It keeps them, sorted, in referenceEdits, so that they are also made in text that other
// edits move.
func (e *editor) editReferences(retyped map[string]retyping) {
	e.referenceEdits = e.retypeReferences(retyped)

	// A later step's edit may wrap an earlier one's, so its opening has to come first.
	byStep := lists.Groups(e.namings[e.file.Path], func(read tfconfig.Read) span { return spanOf(read.At) })
	slices.SortFunc(byStep, func(a, b []tfconfig.Read) int { return cmp.Compare(b[0].At.Start.Byte, a[0].At.Start.Byte) })

	steps := sync.OnceValue(func() map[span]*traversalStep { return stepsIn(e.file) })
	for _, reads := range lists.Filter(byStep, isEditable) {
		naming := tfeval.Naming{Place: reads[0].Place, At: reads[0].At}
		step := steps()[spanOf(naming.At)]
		e.referenceEdits = append(e.referenceEdits, e.mendStep(naming, step)...)
	}
	slices.SortStableFunc(e.referenceEdits, compareEdits)
}

// stepsThatNeedOldShape finds the references to mend where a field has changed its shape. The result is true for a step
// that reads such a field, like the ".stats" of queue.stats[0].depth, if some expression needs its value in the old
// shape and none expects the new one.
func stepsThatNeedOldShape(request Request) map[tfeval.Naming]bool {
	expectsNew := lists.Filter(request.Reads, func(read tfconfig.Read) bool { return read.Use == tfeval.ExpectsNewShape })
	isMigratedIn := maps.Clone(request.IsMigratedIn)
	for _, read := range expectsNew {
		// An alternative for the new release is a sign of code that is meant for both.
		if !read.IsGuarded {
			isMigratedIn[path.Dir(read.File)] = true
		}
	}

	needsOld := map[tfeval.Naming]bool{}
	for _, read := range request.InOldShape {
		// A value that is taken whole works in either shape, so in a module that has been migrated the new one may be meant.
		mayBeMeant := read.Outcome == tfeval.Reshaped && isMigratedIn[path.Dir(read.File)]
		if mayBeMeant || request.isWaivedAt(read.Field, read.At) {
			continue
		}
		for _, naming := range read.Namings {
			// Of the steps that led to the value, only the one that reads the changed field is mended.
			if naming.Place == read.Field {
				needsOld[naming] = true
			}
		}
	}

	for _, read := range expectsNew {
		for _, naming := range read.Namings {
			if naming.Place == read.Place {
				delete(needsOld, naming)
			}
		}
	}
	return needsOld
}

// isEditable reports whether a step such as ".stats" can safely be edited, given all its uses, of which a module that
// is called twice has several. It has to read one and the same field each time and nothing else, and the code must not
// have another way for the new release already, as try(queue.old, queue.new) has.
func isEditable(reads []tfconfig.Read) bool {
	return lists.All(reads, func(read tfconfig.Read) bool {
		return read.Place == reads[0].Place && !read.IsShared && read.Outcome != tfeval.NotNeeded
	})
}

// mendStep returns the edits of a step that reads a field, such as the ".stats" of queue.stats[0]. They give it the
// field's new name, and convert the value back to its old shape where the code needs that. in describes the code around
// the step. It is nil if the step is no part of a traversal, as the key of lookup is not, and then only a rename is
// possible.
func (e *editor) mendStep(naming tfeval.Naming, in *traversalStep) []edit {
	old, successor := e.fieldsAt(naming.Place)
	if old == nil || successor == nil || e.isWaivedAt(naming.Place, naming.At) {
		return nil
	}

	// A step that does not spell the name out, such as [local.key], cannot be edited.
	at := spanOf(naming.At)
	text := e.source(at)
	spellings := []string{old.Name, "." + old.Name, strconv.Quote(old.Name), "[" + strconv.Quote(old.Name) + "]"}
	if !slices.Contains(spellings, text) {
		return nil
	}
	nameEdit := edit{at, strings.Replace(text, old.Name, successor.Name, 1)}

	// A step with the old name is written for the old release, whatever follows it.
	isRenamed := old.Name != successor.Name
	switch {
	case old.Type.HasShapeOf(successor.Type) && e.needsOldShape[naming] && in != nil:
		return e.readAsNeverNull(in, nameEdit, successor)
	case old.Type.HasShapeOf(successor.Type):
		return e.unlessUnchanged(nameEdit)
	case in == nil, !isRenamed && !e.needsOldShape[naming]:
		return nil
	case old.Type.IsSequence() && old.Type.Elem.HasShapeOf(successor.Type):
		return e.readAsList(in, nameEdit)
	case successor.Type.IsSequence() && successor.Type.Elem.HasShapeOf(old.Type):
		return e.readAsSingle(in, nameEdit, successor)
	case old.Type.Shape == schema.List && successor.Type.Shape == schema.Set && old.Terraform.MaxItems == 1:
		return e.readSetOfOne(in, nameEdit)
	}
	return nil
}

// fieldsAt returns the field at a place in the old release, and the one to read in its stead. Either may be nil.
func (f *fixer) fieldsAt(place finding.Place) (old, successor *schema.Field) {
	key := place.Subject
	if rename := f.renames[place.Whole()]; rename != nil && f.Upgrade.New.Find(key) == nil {
		key.Name = rename.Change.Replacement
	}
	return f.fieldsAlong(f.containerOf(place.Subject, key), place.Path)
}

// fieldsAlong follows a path of old field names down from a block, through both releases' types and any renames. It
// returns the field at its end in each release, or two nils if either lacks a field on the way.
func (f *fixer) fieldsAlong(at container, below finding.Path) (old, successor *schema.Field) {
	for _, name := range below.Names() {
		if at.oldType == nil || at.newType == nil {
			return nil, nil
		}
		at.place = at.place.In(name)
		old, successor = at.oldType.Field(name), at.newType.Field(f.newNameOf(at.place))
		if old == nil || successor == nil {
			return nil, nil
		}
		at.oldType, at.newType = old.Type.Innermost(), successor.Type.Innermost()
	}
	return old, successor
}

// readAsList mends a reference to a field that was a list of one, and is now that one value. nameEdit writes the
// field's new name, and in describes the code around it. It returns no edits where none is safe. Each form on the left
// becomes that on the right:
//
//	x.stats[0].depth    x.stats.depth
//	x.stats[0]          one(x.stats[*])       not x.stats, which a second run would take for the next form
//	x.stats             x.stats[*]
//	can(x.stats[0])     can((x.stats[*])[0])  which still fails where there is no value
//	x.stats[i]          (x.stats[*])[i]
//	x.stats[*].depth    as it is, since a splat takes a single value too
func (e *editor) readAsList(in *traversalStep, nameEdit edit) []edit {
	index, isFirst := in.firstElement()
	isLast := len(in.rest) == 0
	upToNextStep := span{nameEdit.end, max(nameEdit.end, index.end)}
	switch {
	case len(e.commentsIn(upToNextStep)) > 0:
		return nil
	case isFirst && (len(in.rest) > 1 || in.isAddress):
		return []edit{nameEdit, {span: index}}
	case isFirst && !in.isTested:
		return in.wrap("one(", edit{span{nameEdit.start, index.end}, nameEdit.text}, "[*])")
	case isFirst, isLast && in.isIndexed:
		return in.wrap("(", nameEdit, "[*])")
	case !isLast, in.isSplatted, in.isAddress:
		return e.unlessUnchanged(nameEdit)
	case in.isInLegacySplat:
		return nil
	}
	return []edit{{nameEdit.span, nameEdit.text + "[*]"}}
}

// readAsSingle mends a reference to a field that was one value, and is now a list or a set with that value. nameEdit
// writes the field's new name, and in describes the code around it. Each form on the left becomes that on the right:
//
//	x.status.phase      x.status[0].phase, or one(x.status).phase for a set
//	x.*.status.phase    x.*.status.0.phase
//	x.status            one(x.status), or try(one(x.status), null) if the list may be null
//	x.status[*].phase   as it is
func (e *editor) readAsSingle(in *traversalStep, nameEdit edit, successor *schema.Field) []edit {
	newType := successor.Type
	isNameNext := tfconfig.NameAt(in.rest, 0) != ""
	switch {
	case isNameNext && newType.Shape == schema.List && in.isInLegacySplat:
		return []edit{{nameEdit.span, nameEdit.text + ".0"}}
	case isNameNext && newType.Shape == schema.List:
		return []edit{{nameEdit.span, nameEdit.text + "[0]"}}
	case len(in.rest) == 0 && (in.isSplatted || in.isAddress):
		return e.unlessUnchanged(nameEdit)
	case len(in.rest) == 0 && mayBeNull(successor):
		return in.wrap("try(one(", nameEdit, "), null)")
	}
	return in.wrap("one(", nameEdit, ")")
}

// mayBeNull reports whether a field that holds a collection is null where it is not set. Blocks are empty instead, and
// a required attribute is always set.
func mayBeNull(collection *schema.Field) bool {
	return collection.Terraform.Syntax != schema.Block && !collection.Required.IsInput()
}

// readAsNeverNull mends a reference to blocks that have become an attribute, which is null where they were empty:
// x.rules becomes coalesce(x.rules, []). Where an index or another step follows, inside a splat, or if the attribute
// cannot be null, it makes only nameEdit, which writes the field's new name.
func (e *editor) readAsNeverNull(in *traversalStep, nameEdit edit, successor *schema.Field) []edit {
	if len(in.rest) > 0 || in.isIndexed || in.isInSplat || !mayBeNull(successor) {
		return e.unlessUnchanged(nameEdit)
	}
	if successor.Type.Shape == schema.Map {
		return in.wrap("coalesce(", nameEdit, ", {})")
	}
	return in.wrap("coalesce(", nameEdit, ", [])")
}

// readSetOfOne mends a reference to a field that was a list of at most one, and is now a set, which has no positions:
// x.stats[0] becomes tolist(x.stats)[0]. Without that index it makes only nameEdit, which writes the field's new name.
func (e *editor) readSetOfOne(in *traversalStep, nameEdit edit) []edit {
	if _, isFirst := in.firstElement(); isFirst {
		return in.wrap("tolist(", nameEdit, ")")
	}
	return e.unlessUnchanged(nameEdit)
}

// unlessUnchanged returns a list of just the proposed edit, or nil if that would leave the text as it is.
func (e *editor) unlessUnchanged(proposed edit) []edit {
	if proposed.text == e.source(proposed.span) {
		return nil
	}
	return []edit{proposed}
}
