package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// judgeChangeToState holds a change to how a resource is stored, such as a new state version, against an object.
// Only state can settle it. Code whose state was not given gets an uncertain hit if the change is
// breaking, and otherwise leaves it undecided. hasState says that the files hold the object's state.
func (m *matcher) judgeChangeToState(change *finding.Finding, object *usage.Object, hasState bool) {
	switch {
	case object.IsInState():
		m.judgeStoredObject(change, object)
	case hasState:
		// The object in state is judged in its own turn.
	case change.Severity == finding.Breaking:
		m.addHit(change, object, object.Site, finding.Declares, doubtStateNotGiven)
	default:
		m.undecided[change] = finding.NeedsState
	}
}

// judgeStoredObject holds a change to how a resource is stored against an object in state. A change of the state version
// hits it depending on the version that it is stored under. Where only the provider can tell, every object is hit.
func (m *matcher) judgeStoredObject(change *finding.Finding, object *usage.Object) {
	switch criterionOf(change) {
	case finding.ByLaterVersion:
		if object.Stored.Version > m.newSubject(change).StateVersion {
			m.addHit(change, object, object.Site, finding.Stores, "")
		}
	case finding.ByEarlierVersion:
		if object.Stored.Version < m.newSubject(change).StateVersion {
			m.addHit(change, object, object.Site, finding.Stores, "")
		}
	case finding.ByStoredType:
		m.addHit(change, object, object.Site, finding.Stores, doubtUpgraderNotAsked)
	case finding.ByUpgrader:
		m.addHit(change, object, object.Site, finding.Stores, "")
	}
}

// newSubject returns a change's subject as the new schema has it, under its new name if it was renamed.
func (m *matcher) newSubject(change *finding.Finding) *schema.Subject {
	return m.New.Find(m.Successor(change.Place).Subject)
}

// judgeLostAlias holds a Pulumi resource's loss of an alias against an object of any subject. It hits what a stack still
// stores under the lost token. Code that declares the resource leaves it undecided, unless hasState says that its stack was given.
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
		m.addHit(change, object, object.Site, finding.Stores, "")
	}
}

// leaveUndecidedWithoutCode is for an object in state whose code was not given. It leaves undecided each change near the
// object that only the code could rule out, such as a removed output. general lists the changes that can reach any subject.
func (m *matcher) leaveUndecidedWithoutCode(object *usage.Object, general []*finding.Finding) {
	if m.Old.Entries[object.Key] == nil {
		return
	}

	for _, change := range slices.Concat(m.changesReaching[object.Key.Name], general) {
		// Changes are indexed by name, so those of a data source are listed for a resource of the same name too.
		isNear := change.Subject == object.Key || change.Subject.Kind == schema.KindType || isToWholeProvider(change)
		if isNear && !m.isSettledByState(change, object) {
			m.undecided[change] = finding.NeedsCode
		}
	}
}

// isSettledByState reports whether an object in state is enough to tell if a change concerns its user.
// A Pulumi stack has the inputs as the program gave them. Terraform's state tells neither what was set nor what is read.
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
