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

// judgeConfiguration records the hits on a configuration's expressions, and minds its moved blocks.
// objects are all the user's, in code and in state.
func (m *matcher) judgeConfiguration(config *tfconfig.Config, objects []*usage.Object) {
	m.evaluated = config.Reads(m.typesToCompare)
	for _, read := range m.evaluated {
		m.judgeEvaluated(read)
	}
	m.leaveStoredTypesUndecided(config.Projects, objects)
}

// typesToCompare returns a subject's type in each release, for the evaluator. The old one is nil if no change is near
// the subject, so that the expressions which only read such subjects are not evaluated at all.
func (m *matcher) typesToCompare(key schema.Key) (oldType, newType *schema.Type) {
	isToSubject := func(change *finding.Finding) bool { return change.Subject == key }
	if !slices.ContainsFunc(m.changesReaching[key.Name], isToSubject) {
		return nil, nil
	}
	successor := m.Successor(finding.Place{Subject: key}).Subject
	return m.Old.Part(key, schema.Outputs), m.New.Part(successor, schema.Outputs)
}

// judgeEvaluated records the hits on one thing that an expression does with a resource's field.
func (m *matcher) judgeEvaluated(read tfconfig.Read) {
	read.Place = m.byFormerNames(read.Place)

	switch read.Use {
	case tfeval.NamesMissingField:
		m.judgeNamedField(read)
	case tfeval.NamesField:
		isGone := m.judgeNamedField(read)
		if isGone && (read.Outcome == tfeval.Fails || read.Outcome == tfeval.MayFail) {
			// That explains the failure, so it is not known whether the step would also fail for the shape of its holder.
			read.Outcome = tfeval.NotReached
		}
		m.blameShape(read, read.Place.Parent())
	case tfeval.MayNameField:
		for _, change := range lists.Filter(m.changesInsideValue(read.Place.Parent()), m.concernsReaders) {
			if change.Path.Leaf() == read.Place.Path.Leaf() {
				m.addReadHit(change, read.Site, doubtThroughFunction)
			}
		}
	case tfeval.TakesValue:
		m.blameShape(read, read.Place)
	case tfeval.HandsOn:
		m.leaveHandedOn(m.changesInsideValue(read.Place), read.Site)
	case tfeval.NeedsCollection, tfeval.ComparesWithNull:
		m.judgeAbsence(read)
	case tfeval.Exposes, tfeval.ExposesWhole:
		for _, change := range m.newlySensitiveIn(read) {
			m.addReadHit(change, read.Site, noDoubt)
		}
	case tfeval.SetsArgument:
		for _, change := range m.newlySensitiveIn(read) {
			m.leaveUndecidedAt(change, finding.PassedToArgument, read.Site)
		}
	}
}

// byFormerNames returns a field's place as findings have it, though the code may have followed some renames on the way.
// The last name stays, since code that has the new one is not concerned by the rename.
func (m *matcher) byFormerNames(place finding.Place) finding.Place {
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

// judgeNamedField records the hits on a step that names a field. It reports whether the field is gone under that name.
func (m *matcher) judgeNamedField(read tfconfig.Read) (isGone bool) {
	if read.Outcome == tfeval.NotNeeded {
		return false
	}

	for _, change := range m.changesAt[read.Place] {
		audience := change.Audience()
		switch {
		case losesName(change):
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

// doubtOfOutcome says why a hit with an outcome is uncertain, and is empty if it is certain.
func doubtOfOutcome(outcome tfeval.Outcome) text.Rich {
	switch outcome {
	case tfeval.MayFail:
		return doubtInBranch
	case tfeval.Reshaped:
		return doubtTakenWhole
	}
	return noDoubt
}

// blameShape lays a read that fails, or whose value has another shape, to the change of shape that is nearest to the
// value that it works on: at the value's own place, or else at one around it, or else inside it.
func (m *matcher) blameShape(read tfconfig.Read, value finding.Place) {
	if read.Outcome == tfeval.Works || read.Outcome == tfeval.NotNeeded {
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
			m.undecided[change] = finding.AfterFailure
		case read.Outcome == tfeval.Reshaped && change.Rule.Row().Output == finding.Safe:
		default:
			m.addReadHit(change, read.Site, doubtOfOutcome(read.Outcome))
		}
		return
	}

	// An operation may refuse an object for any change inside it, as a conditional does whose branches no longer agree.
	if read.Outcome == tfeval.Fails && read.Use == tfeval.TakesValue {
		for _, change := range m.changesInsideValue(value) {
			if losesName(change) || change == m.shapeChangeAt(change.Place) {
				m.addReadHit(change, read.Site, doubtTakenWhole)
			}
		}
	}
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

// judgeAbsence records an uncertain hit on a read of a collection that has changed between blocks and an attribute.
// Where a resource does not set it, blocks are empty and an attribute is null.
func (m *matcher) judgeAbsence(read tfconfig.Read) {
	for _, change := range m.changesAt[read.Place] {
		if criterionOf(change) != finding.BySyntax && change.NewName() == "" {
			continue
		}
		oldField, newField := m.Fields(read.Place, schema.Outputs)
		if oldField == nil || newField == nil || newField.Type.Elem == nil || newField.Required.IsInput() {
			continue
		}

		wereBlocks := oldField.Terraform.Syntax == schema.Block
		areBlocks := newField.Terraform.Syntax == schema.Block
		// Terraform keeps an attribute that still takes blocks empty too.
		isNullNow := !newField.TakesBlocksIn(m.New.Part(m.Successor(read.Place).Subject, schema.Outputs))
		switch {
		case read.Use == tfeval.NeedsCollection && wereBlocks && isNullNow:
			m.addReadHit(change, read.Site, doubtNullNow)
			m.inOldShape = append(m.inOldShape, tffix.OldShapeRead{Read: read, Field: read.Place})
		case read.Use == tfeval.ComparesWithNull && !wereBlocks && areBlocks:
			m.addReadHit(change, read.Site, doubtEmptyNow)
		}
	}
}

// newlySensitiveIn lists the changes that make the value of a read sensitive.
func (m *matcher) newlySensitiveIn(read tfconfig.Read) []*finding.Finding {
	return lists.Filter(m.changesReaching[read.Place.Subject.Name], func(change *finding.Finding) bool {
		isAround := read.Place.Path.IsWithin(change.Path)
		isInside := read.Use != tfeval.Exposes && change.Path.IsWithin(read.Place.Path)
		return change.Subject == read.Place.Subject && change.Audience() == finding.WhoExposesIt && (isAround || isInside)
	})
}
