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

// editReferences works out the edits of the file's references.
func (e *editor) editReferences(retyped map[string]retyping) {
	e.referenceEdits = e.retypeReferences(retyped)

	// A later step's edit may wrap an earlier one's, so its opening has to come first.
	byStep := lists.Groups(e.namings[e.file.Path], func(read tfconfig.Read) span { return spanOf(read.At) })
	slices.SortFunc(byStep, func(a, b []tfconfig.Read) int { return cmp.Compare(b[0].At.Start.Byte, a[0].At.Start.Byte) })

	steps := sync.OnceValue(func() map[span]*traversalStep { return stepsIn(e.file) })
	for _, reads := range lists.Filter(byStep, isEditable) {
		naming := tfeval.Naming{Place: reads[0].Place, At: reads[0].At}
		e.referenceEdits = append(e.referenceEdits, e.mendStep(naming, steps()[spanOf(naming.At)])...)
	}
	slices.SortStableFunc(e.referenceEdits, compareEdits)
}

// stepsThatNeedOldShape returns the steps whose value some expression needs in its old shape, and none in its new one.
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
			needsOld[naming] = needsOld[naming] || naming.Place == read.Field
		}
	}

	for _, read := range expectsNew {
		for _, naming := range read.Namings {
			needsOld[naming] = needsOld[naming] && naming.Place != read.Place
		}
	}
	return needsOld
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
func (e *editor) mendStep(naming tfeval.Naming, in *traversalStep) []edit {
	old, successor := e.fieldsAt(naming.Place)
	if old == nil || successor == nil || e.isWaivedAt(naming.Place, naming.At) {
		return nil
	}

	at := spanOf(naming.At)
	text := e.source(at)
	spellings := []string{old.Name, "." + old.Name, strconv.Quote(old.Name), "[" + strconv.Quote(old.Name) + "]"}
	if !slices.Contains(spellings, text) {
		return nil
	}
	named := edit{at, strings.Replace(text, old.Name, successor.Name, 1)}

	// A step with the old name is written for the old release, whatever follows it.
	isRenamed := old.Name != successor.Name
	switch {
	case old.Type.HasShapeOf(successor.Type) && e.needsOldShape[naming] && in != nil:
		return e.readAsNeverNull(in, named, successor)
	case old.Type.HasShapeOf(successor.Type):
		return e.changed(named)
	case in == nil, !isRenamed && !e.needsOldShape[naming]:
		return nil
	case old.Type.IsSequence() && old.Type.Elem.HasShapeOf(successor.Type):
		return e.readAsList(in, named)
	case successor.Type.IsSequence() && successor.Type.Elem.HasShapeOf(old.Type):
		return e.readAsSingle(in, named, successor)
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
func (f *fixer) fieldsAlong(at holder, below finding.Path) (old, successor *schema.Field) {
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

// readAsList mends a step to a field that was a list of one, and is now that one value:
//
//	x.stats[0].depth    x.stats.depth
//	x.stats[0]          one(x.stats[*])     which a second run can tell from the next
//	x.stats             x.stats[*]
//	can(x.stats[0])     can((x.stats[*])[0])  which still fails where there is no value
//	x.stats[i]          (x.stats[*])[i]
//	x.stats[*].depth    as it is, since a splat takes a single value too
func (e *editor) readAsList(in *traversalStep, named edit) []edit {
	index, isFirst := in.firstElement()
	isLast := len(in.rest) == 0
	switch {
	case len(e.commentsIn(span{named.end, max(named.end, index.end)})) > 0:
		return nil
	case isFirst && (len(in.rest) > 1 || in.isAddress):
		return []edit{named, {span: index}}
	case isFirst && !in.isTested:
		return in.wrap("one(", edit{span{named.start, index.end}, named.text}, "[*])")
	case isFirst, isLast && in.isIndexed:
		return in.wrap("(", named, "[*])")
	case !isLast, in.isSplatted, in.isAddress:
		return e.changed(named)
	case in.isInLegacySplat:
		return nil
	}
	return []edit{{named.span, named.text + "[*]"}}
}

// readAsSingle mends a step to a field that was one value, and is now a list or a set with that value:
//
//	x.status.phase      x.status[0].phase, or one(x.status).phase for a set
//	x.*.status.phase    x.*.status.0.phase
//	x.status            one(x.status), or try(one(x.status), null) if the list may be null
//	x.status[*].phase   as it is
func (e *editor) readAsSingle(in *traversalStep, named edit, successor *schema.Field) []edit {
	newType := successor.Type
	isNameNext := tfconfig.NameAt(in.rest, 0) != ""
	switch {
	case isNameNext && newType.Shape == schema.List && in.isInLegacySplat:
		return []edit{{named.span, named.text + ".0"}}
	case isNameNext && newType.Shape == schema.List:
		return []edit{{named.span, named.text + "[0]"}}
	case len(in.rest) == 0 && (in.isSplatted || in.isAddress):
		return e.changed(named)
	case len(in.rest) == 0 && mayBeNull(successor):
		return in.wrap("try(one(", named, "), null)")
	}
	return in.wrap("one(", named, ")")
}

// mayBeNull reports whether a collection may be null. One of blocks is empty instead.
func mayBeNull(collection *schema.Field) bool {
	return collection.Terraform.Syntax != schema.Block && !collection.Required.IsInput()
}

// readAsNeverNull mends a step to blocks that have become an attribute, which is null where they were empty.
func (e *editor) readAsNeverNull(in *traversalStep, named edit, successor *schema.Field) []edit {
	if len(in.rest) > 0 || in.isIndexed || in.isInSplat || !mayBeNull(successor) {
		return e.changed(named)
	}
	if successor.Type.Shape == schema.Map {
		return in.wrap("coalesce(", named, ", {})")
	}
	return in.wrap("coalesce(", named, ", [])")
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
