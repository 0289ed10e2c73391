package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// judgeChangeToState checks one of the user's objects against a change to how its resource is stored, such as a new state
// version. Only state can show whether that is a hit. hasState says that the user gave this resource's state. If not, its
// code gets an uncertain hit for a breaking change, and any other change is marked undecided.
func (m *matcher) judgeChangeToState(change *finding.Finding, object *usage.Object, hasState bool) {
	switch {
	case object.IsInState():
		m.judgeStoredObject(change, object)
	case hasState:
		// This is the resource's code. Its state is a separate object, which is checked by another call.
	case change.Severity == finding.Breaking:
		m.addHit(change, object, object.Site, finding.Declares, doubtStateNotGiven)
	default:
		m.undecided[change] = finding.NeedsState
	}
}

// judgeStoredObject records a hit if a change to how a resource is stored concerns an object in the user's state. A
// lowered state version hits state of a later version than the new one, and a raised one hits state of an earlier
// version. A changed stored type is an uncertain hit, since only the provider knows whether it can read the old one. An
// upgrader that is known to fail hits every object.
func (m *matcher) judgeStoredObject(change *finding.Finding, object *usage.Object) {
	switch criterionOf(change) {
	case finding.ByLaterVersion:
		if object.Stored.Version > m.newSubject(change).StateVersion {
			m.addHit(change, object, object.Site, finding.Stores, noDoubt)
		}
	case finding.ByEarlierVersion:
		if object.Stored.Version < m.newSubject(change).StateVersion {
			m.addHit(change, object, object.Site, finding.Stores, noDoubt)
		}
	case finding.ByStoredType:
		m.addHit(change, object, object.Site, finding.Stores, doubtUpgraderNotAsked)
	case finding.ByUpgrader:
		m.addHit(change, object, object.Site, finding.Stores, noDoubt)
	}
}

// judgeMove checks a resource in Terraform state, which a moved block takes to another type, against a change to its
// old type as a whole, such as its removal. Terraform then needs no schema for the old type, and asks the provider to
// convert the state. That is a hit if the provider is known to refuse, and an uncertain one if its answer is not known.
func (m *matcher) judgeMove(change *finding.Finding, object *usage.Object) {
	// The finding's remarks tell only of a move to the successor that it names.
	movesToSuccessor := change.Change.Replacement == object.Stored.MovedTo
	switch {
	case movesToSuccessor && change.HasRemark(finding.StateMoves):
		// The provider takes the move, so the user has nothing left to do.
	case movesToSuccessor && change.HasRemark(finding.StateStays):
		m.addHit(change, object, object.Site, finding.Stores, noDoubt)
	default:
		m.addHit(change, object, object.Site, finding.Stores, doubtMoveNotTried)
	}
}

// newSubject returns a change's subject as the new schema has it, under its new name if it was renamed.
func (m *matcher) newSubject(change *finding.Finding) *schema.Subject {
	return m.New.Find(m.Successor(change.Place).Subject)
}

// judgeLostAlias checks one of the user's objects against a Pulumi resource's loss of an alias. It records a hit if a
// stack still stores the object under the lost alias's token. Code cannot show that, so for code that declares the
// resource the change is marked undecided, unless hasState says that the user gave its stack too.
func (m *matcher) judgeLostAlias(change *finding.Finding, object *usage.Object, hasState bool) {
	if object.IsInCode() {
		if object.Key == change.Subject && !hasState {
			m.undecided[change] = finding.NeedsState
		}
		return
	}

	token := object.Key.Name
	wasAlias := slices.Contains(m.Old.Find(change.Subject).Resource.Aliases, token)
	if wasAlias && !slices.Contains(m.newSubject(change).Resource.Aliases, token) {
		m.addHit(change, object, object.Site, finding.Stores, noDoubt)
	}
}

// leaveUndecidedWithoutCode handles an object for which the user gave state and no code. It marks as undecided each
// change to the object's subject, shared types or provider that state cannot rule out, such as a removed output that the
// code may read. general has the changes that can hit any subject, such as a renamed package.
func (m *matcher) leaveUndecidedWithoutCode(object *usage.Object, general []*finding.Finding) {
	if m.Old.Entries[object.Key] == nil {
		return
	}

	for _, change := range slices.Concat(m.changesForUsersOf[object.Key.Name], general) {
		// Changes are indexed by name, so those of a data source are listed for a resource of the same name too.
		isNear := change.Subject == object.Key || change.Subject.Kind == schema.KindType || isToWholeProvider(change)
		if isNear && !m.isSettledByState(change, object) {
			m.undecided[change] = finding.NeedsCode
		}
	}
}

// isSettledByState reports whether an object in state, without its code, is enough to decide if a change concerns the
// user. It is for a change to how the resource is stored. A Pulumi stack also settles changes to inputs, which it records
// as the program gave them. Terraform's state shows neither what was set nor what is read.
func (m *matcher) isSettledByState(change *finding.Finding, object *usage.Object) bool {
	audience := change.Audience()
	switch {
	case audience == finding.WhoStoresIt:
		return true
	case audience == finding.WhoCompiles:
		// A Pulumi program may be compiled against an SDK. A Terraform configuration never is, so it is not concerned.
		return m.hasFormat(schema.Terraform)
	case m.hasFormat(schema.Pulumi):
		return change.Direction == schema.Input && change.AffectsEverySDK() && object.Arguments().Form != usage.Unknown
	}
	return false
}
