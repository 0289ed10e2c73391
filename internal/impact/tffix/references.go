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

// prepareReferenceEdits works out the edits of the file's references to resources that get another type, and to fields
// that get another name or shape. It keeps them, sorted, in referenceEdits, so that they are also made in text that
// other edits move.
func (e *editor) prepareReferenceEdits(retyped map[string]retyping) {
	e.referenceEdits = e.retypeReferences(retyped)

	// A step is one part of a reference, such as the ".stats" of x.stats.depth. Two steps of one reference may each
	// insert an opening such as "one(" at its start. The later step's call is the outer one, so the steps are taken
	// from last to first, and the stable sort below keeps that order among insertions at the same byte.
	byStep := lists.Groups(e.readsNamingFields[e.file.Path], func(read tfconfig.Read) span { return spanOf(read.At) })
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
		// Code that needs the new shape shows that its module has been migrated. A guarded read, in try or in a
		// conditional, does not, since that code may be meant for both releases.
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
			// Namings are all the steps that led to the value: .stats and .depth in queue.stats[0].depth. Only the one
			// that names the reshaped field (read.Field, here stats) is mended.
			if naming.Place == read.Field {
				needsOld[naming] = true
			}
		}
	}

	// A step stays as it is if any expression expects the new shape of the field that it names.
	for _, read := range expectsNew {
		reshapedField := read.Place // Unlike those above, such a read is always of the reshaped field itself.
		for _, naming := range read.Namings {
			if naming.Place == reshapedField {
				delete(needsOld, naming)
			}
		}
	}
	return needsOld
}

// isEditable reports whether a step such as ".stats" can safely be edited. reads has one entry for each time that it
// was evaluated, such as two in a module that is called twice. Each has to be of the same field. The step must not also
// be applied to other values (IsShared), as in a loop over objects from several sources. Nor may the code have another
// way for the new release already (NotNeeded), as try(queue.old, queue.new) has.
func isEditable(reads []tfconfig.Read) bool {
	return lists.All(reads, func(read tfconfig.Read) bool {
		return read.Place == reads[0].Place && !read.IsShared && read.Outcome != tfeval.NotNeeded
	})
}

// mendStep returns the edits of a step that reads a field, such as the ".stats" of queue.stats[0]. They give it the
// field's new name, and convert the value back to its old shape where the code needs that. naming says which field it
// is, and where its name stands. step describes the code around it, and is nil where the name is no part of a
// reference, as in lookup(queue, "stats"). No conversion can be written there, so the field is renamed only if it has
// kept its shape.
func (e *editor) mendStep(naming tfeval.Naming, step *traversalStep) []edit {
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

	if old.Type.HasShapeOf(successor.Type) {
		// The shape is the same, but blocks may have become an attribute. If unset, that reads as null, where the
		// blocks read as empty. Code that relies on the empty value needs more than the new name.
		if e.needsOldShape[naming] && step != nil {
			return e.mendReadOfFormerBlocks(step, nameEdit, successor)
		}
		return e.editsIfTextDiffers(nameEdit)
	}

	// Code that still has a renamed field's old name was written for the old release, and so for the old shape too.
	expectsOldShape := old.Name != successor.Name || e.needsOldShape[naming]
	switch {
	case step == nil:
		return nil // A rename alone would hand the code a value of the wrong shape.
	case !expectsOldShape:
		return nil
	case old.Type.IsSequence() && old.Type.Elem.HasShapeOf(successor.Type):
		return e.mendReadOfFormerList(step, nameEdit)
	case successor.Type.IsSequence() && successor.Type.Elem.HasShapeOf(old.Type):
		return e.mendReadOfFormerSingle(step, nameEdit, successor)
	case old.Type.Shape == schema.List && successor.Type.Shape == schema.Set && old.Terraform.MaxItems == 1:
		return e.readSetOfOne(step, nameEdit)
	}
	return nil
}

// fieldsAt returns the field at a place in the old release, and the one to read in its stead. Either may be nil.
func (f *fixer) fieldsAt(place finding.Place) (old, successor *schema.Field) {
	newKey := place.Subject
	subjectRename := f.renames[place.Whole()]
	// A resource type that is only deprecated still exists, and its blocks may keep it, so its own fields count.
	if subjectRename != nil && f.Upgrade.New.Find(place.Subject) == nil {
		newKey.Name = subjectRename.Change.Replacement
	}
	resourceBlock := f.topLevelContainer(place.Subject, newKey)
	return f.fieldsAlong(resourceBlock, place.Path)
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

// mendReadOfFormerList mends a reference to a field that was a list of one, and is now that one value. nameEdit writes
// the field's new name, and step describes the code around it. It returns no edits where none is safe.
func (e *editor) mendReadOfFormerList(step *traversalStep, nameEdit edit) []edit {
	index, isFirst := step.firstElement()
	// step.rest are the parts of the reference after the field's name: [0] and .depth in x.stats[0].depth.
	isLast := len(step.rest) == 0
	goesOnAfterIndex := len(step.rest) > 1
	upToNextStep := span{nameEdit.end, max(nameEdit.end, index.end)} // index is zero if nothing follows the name.
	switch {
	case len(e.commentsIn(upToNextStep)) > 0:
		return nil // An edit could lose the comment.
	case isFirst && (goesOnAfterIndex || step.isInAddressList):
		// x.stats[0].depth becomes x.stats.depth. A list of addresses, such as ignore_changes, just loses the [0] too.
		return []edit{nameEdit, {span: index}}
	case isFirst && !step.isFailureTested:
		// x.stats[0] becomes one(x.stats[*]). A plain x.stats would work too, but if --fix ran again, it would take
		// that for old code that reads the whole list, and edit it.
		return step.wrap("one(", edit{span{nameEdit.start, index.end}, nameEdit.text}, "[*])")
	case isFirst, isLast && step.isIndexed:
		// x.stats[i] becomes (x.stats[*])[i]. So does x.stats[0] in can or try, which has to fail if there is no value.
		return step.wrap("(", nameEdit, "[*])")
	case !isLast, step.isSplatted, step.isInAddressList:
		// x.stats.depth, x.stats[*].depth and an address all work on a single value, and need only the new name.
		return e.editsIfTextDiffers(nameEdit)
	case step.isInLegacySplat:
		return nil // After x.*.stats, a [*] would apply to the whole result and not to each stats.
	}
	// x.stats becomes x.stats[*], which is a list again.
	return []edit{{nameEdit.span, nameEdit.text + "[*]"}}
}

// mendReadOfFormerSingle mends a reference to a field that was one value, and is now a list or a set with that value.
// nameEdit writes the field's new name, and step describes the code around it. Each form on the left becomes that on
// the right:
//
//	x.status.phase      x.status[0].phase, or one(x.status).phase for a set
//	x.*.status.phase    x.*.status.0.phase
//	x.status            one(x.status), or try(one(x.status), null) if the list may be null
//	x.status[*].phase   only renamed, as is an entry of a list of addresses such as ignore_changes, which takes no call
func (e *editor) mendReadOfFormerSingle(step *traversalStep, nameEdit edit, successor *schema.Field) []edit {
	newType := successor.Type
	isNameNext := tfconfig.NameAt(step.rest, 0) != ""
	switch {
	case isNameNext && newType.Shape == schema.List && step.isInLegacySplat:
		return []edit{{nameEdit.span, nameEdit.text + ".0"}}
	case isNameNext && newType.Shape == schema.List:
		return []edit{{nameEdit.span, nameEdit.text + "[0]"}}
	case len(step.rest) == 0 && (step.isSplatted || step.isInAddressList):
		return e.editsIfTextDiffers(nameEdit)
	case len(step.rest) == 0 && mayBeNull(successor):
		return step.wrap("try(one(", nameEdit, "), null)")
	}
	return step.wrap("one(", nameEdit, ")")
}

// mayBeNull reports whether a field that holds a collection is null where it is not set. Blocks are empty instead, and
// a required attribute is always set.
func mayBeNull(collection *schema.Field) bool {
	return collection.Terraform.Syntax != schema.Block && !collection.Required.IsInput()
}

// mendReadOfFormerBlocks mends a reference to blocks that have become an attribute. Unset blocks read as an empty
// collection, but an unset attribute is null, so x.rules becomes coalesce(x.rules, []). nameEdit writes the field's new
// name, and step describes the code around it. Only nameEdit is made if an index or another step follows, inside a
// splat, or if the attribute cannot be null.
func (e *editor) mendReadOfFormerBlocks(step *traversalStep, nameEdit edit, successor *schema.Field) []edit {
	if len(step.rest) > 0 || step.isIndexed || step.isInSplat || !mayBeNull(successor) {
		return e.editsIfTextDiffers(nameEdit)
	}
	if successor.Type.Shape == schema.Map {
		return step.wrap("coalesce(", nameEdit, ", {})")
	}
	return step.wrap("coalesce(", nameEdit, ", [])")
}

// readSetOfOne mends a reference to a field that was a list of at most one, and is now a set, which has no positions:
// x.stats[0] becomes tolist(x.stats)[0]. Without that index it makes only nameEdit, which writes the field's new name.
func (e *editor) readSetOfOne(step *traversalStep, nameEdit edit) []edit {
	if _, isFirst := step.firstElement(); isFirst {
		return step.wrap("tolist(", nameEdit, ")")
	}
	return e.editsIfTextDiffers(nameEdit)
}

// editsIfTextDiffers returns a list of just the proposed edit, or nil if that would leave the text as it is.
func (e *editor) editsIfTextDiffers(proposed edit) []edit {
	if proposed.text == e.source(proposed.span) {
		return nil
	}
	return []edit{proposed}
}
