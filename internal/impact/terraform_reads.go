package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
	"github.com/schemarelease/schemarelease/internal/impact/tffix"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file lays what HCL's evaluator has found in a configuration to the changes that cause it.

// judgeConfiguration evaluates a Terraform configuration's expressions under both releases, and records a hit where one
// reads a field in a way that a change affects. It also marks as undecided the removal of a resource type that a moved,
// removed or import block names, if no state was given. objects are all the user's, in code and in state.
func (m *matcher) judgeConfiguration(config *tfconfig.Config, objects []*usage.Object) {
	m.evaluated = config.Reads(m.typesToCompare)
	for _, read := range m.evaluated {
		m.judgeEvaluated(read)
	}
	m.leaveRemovalsUndecidedWithoutState(config.Projects, objects)
}

// typesToCompare returns a subject's type in each release, for the evaluator of Terraform expressions. Both are nil if
// neither the subject nor any of its fields has changed, so that expressions which read only such subjects are not
// evaluated at all.
func (m *matcher) typesToCompare(key schema.Key) (oldType, newType *schema.Type) {
	isToSubject := func(change *finding.Finding) bool { return change.Subject == key }
	if !slices.ContainsFunc(m.changesForUsersOf[key.Name], isToSubject) {
		return nil, nil
	}
	successor := m.Successor(finding.Place{Subject: key}).Subject
	return m.Old.Part(key, schema.Outputs), m.New.Part(successor, schema.Outputs)
}

// judgeEvaluated records the hits on one thing that a Terraform expression does with a resource's field (a read), such
// as naming it, indexing it or putting it into an output. The evaluator has found how that fares under the new release
// (its outcome), and this finds the changes that are responsible.
func (m *matcher) judgeEvaluated(read tfconfig.Read) {
	read.Place = m.withOldParentNames(read.Place)

	switch read.Use {
	case tfeval.NamesMissingField:
		// An example is the .gone of queue.new_name.gone, which the old release never reaches, since it fails at
		// .new_name. Only the missing name can be blamed, and no change to the type of the object around it.
		m.addHitsOnFieldName(read)
	case tfeval.NamesField:
		isGone := m.addHitsOnFieldName(read)
		if isGone && (read.Outcome == tfeval.Fails || read.Outcome == tfeval.MayFail) {
			// The missing field explains the failure. It hides whether a new type of the parent object would make the
			// access fail too, so such a change gets no hit, and is left undecided.
			read.Outcome = tfeval.NotReached
		}
		m.blameTypeChange(read, read.Place.Parent())
	case tfeval.MayNameField:
		// The name is taken from a function's result, so it may be that of a field at any depth in the argument.
		for _, change := range lists.Filter(m.changesInsideValue(read.Place.Parent()), m.concernsReaders) {
			if change.Path.Leaf() == read.Place.Path.Leaf() {
				m.addReadHit(change, read.Site, doubtThroughFunction)
			}
		}
	case tfeval.TakesValue:
		m.blameTypeChange(read, read.Place)
	case tfeval.HandsOn:
		m.leaveUndecidedAsPassedOn(m.changesInsideValue(read.Place), read.Site)
	case tfeval.NeedsCollection, tfeval.ComparesWithNull:
		m.judgeAbsence(read)
	case tfeval.Exposes, tfeval.ExposesWhole:
		// The value goes where Terraform takes nothing sensitive, such as a root module's output.
		for _, change := range m.newlySensitiveIn(read) {
			m.addReadHit(change, read.Site, noDoubt)
		}
	case tfeval.SetsArgument:
		for _, change := range m.newlySensitiveIn(read) {
			m.leaveUndecidedAt(change, finding.PassedToArgument, read.Site)
		}
	}
}

// withOldParentNames returns a field's place with the old names of the objects that hold it, since findings are listed
// under those. If retry was renamed to retries, code that reads retries.count gets the changes at retry.count. The last
// name stays, since code that has the new one is not concerned by that rename.
func (m *matcher) withOldParentNames(place finding.Place) finding.Place {
	if !place.Path.IsNested() {
		return place
	}

	former := place.Whole()
	for _, name := range place.Path.Parent().Names() {
		isRenamedTo := func(change *finding.Finding) bool { return change.NewName() == name }
		siblings := m.changesInside[former]
		if i := slices.IndexFunc(siblings, isRenamedTo); i >= 0 {
			name = siblings[i].Path.Leaf()
		}
		former = former.In(name)
	}
	return former.In(place.Path.Leaf())
}

// addHitsOnFieldName records the hits on the part of a Terraform expression that names a field, such as ".url" in
// acme_queue.jobs.url: for the field's removal or rename, and for any change that concerns all its readers. It reports
// whether the field is gone under that name.
func (m *matcher) addHitsOnFieldName(read tfconfig.Read) (isGone bool) {
	// The code has another way for the new release, as try(queue.endpoint, queue.link) does.
	if read.Outcome == tfeval.NotNeeded {
		return false
	}

	for _, change := range m.changesAt[read.Place] {
		audience := change.Audience()
		switch {
		case removesOrRenames(change):
			isGone = true
			// A step can still work on something like merge(queue, { link = "…" }).
			if read.Outcome != tfeval.Works {
				m.addReadHit(change, read.Site, doubtOfOutcome(read.Outcome))
			}
		case audience == finding.WhoUsesIt, audience == finding.WhoReadsIt:
			m.addReadHit(change, read.Site, noDoubt)
		}
	}
	return isGone
}

// doubtOfOutcome returns why a hit on a Terraform expression is uncertain, given how the expression fares under the new
// release: it fails only in a branch that may not be taken, or goes on with a value of another type. For any other
// outcome, it returns noDoubt.
func doubtOfOutcome(outcome tfeval.Outcome) text.Rich {
	switch outcome {
	case tfeval.MayFail:
		return doubtInBranch
	case tfeval.Reshaped:
		return doubtTakenWhole
	}
	return noDoubt
}

// blameTypeChange finds the change of type that makes a Terraform expression fail or give another type, and records the
// hit. For example, retry[0].count fails once retry is no longer a list. value is the place of the value that the
// expression works on. The nearest change is blamed: at that place, or else at a field that holds it, or else inside
// it. One of the first two is also noted for --fix.
func (m *matcher) blameTypeChange(read tfconfig.Read, value finding.Place) {
	hasWayForNewRelease := read.Outcome == tfeval.NotNeeded // As in try(queue.old, queue.new).
	if read.Outcome == tfeval.Works || hasWayForNewRelease {
		return
	}

	for place := value; !place.Path.IsEmpty(); place = place.Parent() {
		change := m.shapeChangeAt(place)
		if change == nil {
			continue
		}

		m.inOldShape = append(m.inOldShape, tffix.OldShapeRead{Read: read, Field: place})
		switch {
		case read.Outcome == tfeval.NotReached:
			// An earlier step fails, so the evaluator could not try this one.
			m.undecided[change] = finding.AfterFailure
		case read.Outcome == tfeval.Reshaped && change.Rule.Row().Output == finding.Safe:
			// The value goes on in its new type without an error, and the rule calls that safe for readers.
		default:
			m.addReadHit(change, read.Site, doubtOfOutcome(read.Outcome))
		}
		return
	}

	// An operation may refuse an object for any change inside it, as a conditional does whose branches no longer agree.
	if read.Outcome == tfeval.Fails && read.Use == tfeval.TakesValue {
		for _, change := range m.changesInsideValue(value) {
			if removesOrRenames(change) || m.changesFieldType(change) {
				m.addReadHit(change, read.Site, doubtTakenWhole)
			}
		}
	}
}

// changesFieldType reports whether a change is the one that gives its field another type.
func (m *matcher) changesFieldType(change *finding.Finding) bool {
	return change == m.shapeChangeAt(change.Place)
}

// shapeChangeAt returns the change that gives the field at a place another type, or nil if there is none.
// A block that becomes an attribute of the same type is read as before.
func (m *matcher) shapeChangeAt(place finding.Place) *finding.Finding {
	for _, change := range m.changesAt[place] {
		if change.Audience() != finding.WhoHasItsOldShape {
			continue
		}
		oldField, newField := m.Fields(place, schema.Outputs)
		if oldField != nil && newField != nil && !oldField.Type.HasShapeOf(newField.Type) {
			return change
		}
	}
	return nil
}

// judgeAbsence records an uncertain hit on a Terraform expression that may break when an optional collection is left
// unset. Unset blocks read as an empty collection, but an unset attribute reads as null. So length(queue.rule) may fail
// once the blocks have become an attribute, and queue.rule == null is never true after the reverse change.
func (m *matcher) judgeAbsence(read tfconfig.Read) {
	for _, change := range m.changesAt[read.Place] {
		// A renamed field may have changed its syntax too.
		mayChangeSyntax := criterionOf(change) == finding.BySyntax || change.NewName() != ""
		if !mayChangeSyntax {
			continue
		}
		oldField, newField := m.Fields(read.Place, schema.Outputs)
		isOptionalCollection := newField != nil && newField.Type.Elem != nil && !newField.Required.IsInput()
		if oldField == nil || !isOptionalCollection {
			continue
		}

		wereBlocks := oldField.Terraform.Syntax == schema.Block
		areBlocks := newField.Terraform.Syntax == schema.Block
		// Some attributes may still be written as blocks. Those read as empty when unset, just as blocks do.
		newResource := m.New.Part(m.Successor(read.Place).Subject, schema.Outputs)
		isNullNow := !newField.TakesBlocksIn(newResource)
		switch {
		case read.Use == tfeval.NeedsCollection && wereBlocks && isNullNow:
			m.addReadHit(change, read.Site, doubtNullNow)
			// --fix mends the reads in this list, here with coalesce(queue.rule, []).
			m.inOldShape = append(m.inOldShape, tffix.OldShapeRead{Read: read, Field: read.Place})
		case read.Use == tfeval.ComparesWithNull && !wereBlocks && areBlocks:
			m.addReadHit(change, read.Site, doubtEmptyNow)
		}
	}
}

// newlySensitiveIn lists the changes that make the value which a Terraform expression reads sensitive: those that mark
// the field itself, or one that holds it. A field inside the value counts too, where the expression passes the contents
// on.
func (m *matcher) newlySensitiveIn(read tfconfig.Read) []*finding.Finding {
	// Exposes, unlike ExposesWhole, is a use in which only the value itself must not be sensitive.
	passesContentsOn := read.Use != tfeval.Exposes
	// A resource and a data source may share a name, so the filter compares the whole subject.
	return lists.Filter(m.changesForUsersOf[read.Place.Subject.Name], func(change *finding.Finding) bool {
		isAround := read.Place.Path.IsWithin(change.Path)
		isInside := passesContentsOn && change.Path.IsWithin(read.Place.Path)
		return change.Subject == read.Place.Subject && change.Audience() == finding.WhoExposesIt && (isAround || isInside)
	})
}
