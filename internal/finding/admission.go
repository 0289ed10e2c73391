package finding

import (
	"sync"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// Admission says how a rule's change to a CRD shows when the API server is asked to create an object that the old CRD took.
type Admission struct {
	Outcome Outcome
	// Usually lists the server's objections that the change is a typical reason for: a new required field is Missing.
	// Sometimes lists those that it can also lead to: that field BreaksRule instead, if a CEL rule is what requires it.
	Usually, Sometimes objections
}

// objections lists kinds of objection that the API server raises.
type objections []schema.ObjectionKind

// Outcome is what creating an object under the new CRD tells about a change.
type Outcome uint8

// The outcomes.
const (
	// NoOutcome is for the rules that are always safe, or that are not for CRDs.
	NoOutcome Outcome = iota
	// Conclusive says that the change affects an object only if the server refuses it, or drops a part of it.
	Conclusive
	// Inconclusive says that the change may affect an object that the server takes whole, as a new default does.
	Inconclusive
	// VersionUnserved says that the server refuses every object of the version that the finding is about.
	VersionUnserved
	// VersionDropped is VersionUnserved for a version that has left the CRD altogether. The users
	// of the kind's other versions may be affected too, since a cluster may still store their objects in that one.
	VersionDropped
	// KindRefused says that no object of the CRD can be created as it is written, in any version.
	KindRefused
)

// RulesBehind returns the rules whose changes can make the API server raise a kind of objection to an object, such as a
// missing field. Package impact uses them to trace an objection to a change. The likeliest come first: those that usually
// cause it, and then those that sometimes do. The caller must not modify the slice.
func RulesBehind(kind schema.ObjectionKind) []RuleID { return rulesByObjection()[kind] }

// rulesByObjection has the answers of RulesBehind, which it works out from the table once.
var rulesByObjection = sync.OnceValue(func() map[schema.ObjectionKind][]RuleID {
	byObjection := map[schema.ObjectionKind][]RuleID{}
	for _, rule := range Rules() {
		for _, kind := range rule.Admission.Usually {
			byObjection[kind] = append(byObjection[kind], rule.ID)
		}
	}
	for _, rule := range Rules() {
		for _, kind := range rule.Admission.Sometimes {
			byObjection[kind] = append(byObjection[kind], rule.ID)
		}
	}
	return byObjection
})
