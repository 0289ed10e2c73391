package impact

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// judgeRead records the hits on an expression of a Pulumi YAML program, such as ${jobs.retry[0].count}. It
// follows the expression's steps through the old schema's types, and checks the changes to each field that a step names.
// If the final value is passed on whole, it checks the changes inside that value too.
func (m *matcher) judgeRead(read usage.Read) {
	if len(m.changesForUsersOf[read.Key.Name]) == 0 {
		return
	}

	walk := m.startWalk(read.Key, schema.Outputs)
	for i, step := range read.Steps {
		if walk.oldType == nil {
			break
		}
		body := walk.resolveType()
		if picksElement(step, body) {
			walk.oldType = body.Element()
			continue
		}

		field := m.Old.Member(body, step.Name)
		if field == nil {
			return
		}
		for _, change := range walk.enterField(step.Name, field) {
			m.judgeReadOfField(change, read, i)
		}
	}

	if read.Whole {
		m.leaveUndecidedAsPassedOn(lists.Filter(walk.changesInside(), m.isToReadableField), read.Site)
	}
}

// picksElement reports whether a step into a value of the given type picks an element of a collection, and not an object's field.
func picksElement(step usage.Step, t *schema.Type) bool {
	return step.Kind != usage.ByName || t.Shape == schema.Map
}

// leaveUndecidedAsPassedOn handles an expression that passes a whole value on to where it cannot be followed. The files
// do not show which of its fields are used there, so those of the changes inside it that can matter to a reader are
// marked undecided.
func (m *matcher) leaveUndecidedAsPassedOn(inside []*finding.Finding, at usage.Site) {
	for _, change := range lists.Filter(inside, m.concernsReaders) {
		m.leaveUndecidedAt(change, finding.HandedOnWhole, at)
	}
}

// concernsReaders reports whether a change to a field can matter to an expression that reads it, as a removal or a new
// type can. A change that concerns only those who set the field, such as a lower limit, cannot.
func (m *matcher) concernsReaders(change *finding.Finding) bool {
	switch change.Audience() {
	case finding.WhoUsesIt, finding.WhoReadsIt:
		return true
	case finding.WhoHasItsOldShape:
		// A change between block and attribute syntax affects how a field is written, and not how it is read.
		// But the field may have got another name or another type along with its new syntax.
		isToSyntax := criterionOf(change) == finding.BySyntax
		return !isToSyntax || removesOrRenames(change) || m.shapeChangeAt(change.Place) != nil
	}
	return false
}

// removesOrRenames reports whether a change removes a field or a subject, or gives it another name. Either way, code
// that has the old name breaks. Gone marks the rules for something that no longer exists at all, unlike a field that
// has lost only an enum value.
func removesOrRenames(change *finding.Finding) bool {
	return change.Rule.Is(finding.Gone) || change.NewName() != ""
}

// changesInsideValue lists the changes to the fields inside the value at a place, at any depth, that an expression can
// read. They may concern Terraform code that uses the value as a whole, as in jsonencode(acme_queue.jobs.retry).
func (m *matcher) changesInsideValue(whole finding.Place) []*finding.Finding {
	return lists.Filter(m.changesForUsersOf[whole.Subject.Name], func(change *finding.Finding) bool {
		return isChangeInside(change, whole) && m.isToReadableField(change)
	})
}

// isToReadableField reports whether a change is to something that the user's
// expressions can read: an output or, in Terraform, any attribute, since whatever can be set there can be read.
func (m *matcher) isToReadableField(change *finding.Finding) bool {
	isReadable := change.Direction.IsOutput() || m.hasFormat(schema.Terraform)
	return isReadable && affectsReadableCode(change)
}

// judgeReadOfField records a hit if a change to a field concerns an expression that reads it. The step at stepIndex names
// the field. The change's audience decides: a removal or a rename hits any read, and a new type hits a read whose later
// steps no longer work.
func (m *matcher) judgeReadOfField(change *finding.Finding, read usage.Read, stepIndex int) {
	if !m.isToReadableField(change) {
		return
	}

	audience := change.Audience()
	isSafeForReaders := change.Rule.Row().Output == finding.Safe
	switch {
	case audience == finding.WhoUsesIt, audience == finding.WhoReadsIt, change.NewName() != "":
		m.addReadHit(change, read.Steps[stepIndex].Site, noDoubt)
	case audience == finding.WhoHasItsOldShape && !isSafeForReaders:
		m.judgeStepsIntoNewShape(change, read, read.Steps[stepIndex+1:])
	}
}

// judgeStepsIntoNewShape checks an expression that reads a field whose type has changed. steps is the rest of the
// expression after that field. It records a hit at the first step that the new type does not allow, such as the [0] in
// retry[0].count once retry is no longer a list. If all are allowed, but the expression passes on a whole value whose
// type has changed, the hit is uncertain.
func (m *matcher) judgeStepsIntoNewShape(change *finding.Finding, read usage.Read, steps []usage.Step) {
	oldField, newField := m.Fields(change.Place, schema.Outputs)
	if oldField == nil || newField == nil {
		return
	}

	oldType := m.Old.Body(oldField.Type)
	newType := m.New.Body(newField.Type)
	for _, step := range steps {
		if !allowsStep(newType, step.Kind) {
			m.addReadHit(change, step.Site, noDoubt)
			return
		}

		// Stop at a step into an object's field, whose changes are separate findings. Stop too at a step that
		// the old type did not allow, since the user has then already adapted the code.
		isWrittenForNewType := !allowsStep(oldType, step.Kind)
		if !picksElement(step, newType) || isWrittenForNewType {
			return
		}
		oldType = m.Old.Body(oldType.Element())
		newType = m.New.Body(newType.Element())
	}

	if read.Whole && !oldType.IsWrittenLike(newType) {
		m.addReadHit(change, read.Site, doubtTakenWhole)
	}
}

// allowsStep reports whether an expression can take a kind of step into a value of type t.
func allowsStep(t *schema.Type, step usage.StepKind) bool {
	switch {
	case t.Shape == schema.Any:
		return true
	case step == usage.ByName:
		return t.Shape == schema.Object || t.Shape == schema.Map
	}
	return t.Shape == schema.List || t.Shape == schema.Tuple
}
