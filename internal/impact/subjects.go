package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// judgeWholeObject checks one of the user's objects against a change that does not depend on its arguments, such as the
// removal of its resource type or the renaming of its package. It records a hit, marks the change undecided, or does
// nothing. hasState says that the user's files include this resource's state.
func (m *matcher) judgeWholeObject(change *finding.Finding, object *usage.Object, hasState bool) {
	if isToWholeProvider(change) && !m.belongsToProvider(object, change.Subject.Provider) {
		return
	}
	if !affectsLanguageOf(change, object) {
		return
	}

	audience := change.Audience()
	concernsEveryUser := audience == finding.WhoUsesIt && change.Path.IsEmpty()
	switch {
	case change.Subject.Kind == schema.KindSchema:
		// The change is to a schema as a whole, or to a section that the loader does not know. Nothing says who uses that.
		m.undecided[change] = finding.AudienceUnknown
	case audience == finding.WhoRunsAnOldEngine:
		m.undecided[change] = finding.EngineUnknown
	case criterionOf(change) == finding.ByAlias:
		// A Pulumi resource has lost an alias, which matters only if the user's state has it under that old name.
		m.judgeLostAlias(change, object, hasState)
	case audience == finding.WhoStoresIt:
		// The change concerns what is already in a user's state, whatever their code says.
		m.judgeChangeToState(change, object, hasState)
	case concernsEveryUser && object.IsInState() && object.Stored.MovedTo != "":
		m.judgeMove(change, object)
	case concernsEveryUser && object.IsInState():
		m.addHit(change, object, object.Site, finding.Stores, noDoubt)
	case concernsEveryUser:
		m.addHit(change, object, object.Site, finding.Declares, noDoubt)
	case audience != finding.WhoCompiles && object.IsInCode():
		// The change concerns only some users of the subject, and the files do not show whether this is one. So the
		// hit is recorded with a doubt, which the probe may settle later.
		// WhoCompiles is excluded since it means users of a generated SDK, whose programs are not read.
		m.addUncheckedHit(change, object, object.Site, finding.Declares)
	}
}

// belongsToProvider reports whether an object is of a subject that the old schema has under the given Terraform provider.
// In the other formats the provider is "", and any subject of the old schema belongs to it.
func (m *matcher) belongsToProvider(object *usage.Object, provider string) bool {
	return object.Key.Provider == provider && m.Old.Entries[object.Key] != nil
}

// judgeUnconfiguredProviders checks the changes to a provider's settings when the user's files have no block or resource
// that declares that provider. The usual walk over an object's arguments would miss those, such as a setting that is now
// required. Pulumi's config does not count as a declaration, since it may hold only some of the settings,
// and neither does a Terraform block with an alias.
func (m *matcher) judgeUnconfiguredProviders(objects []*usage.Object) {
	for _, change := range m.changes {
		isToSetting := change.Subject.Kind == schema.KindProvider && !change.Path.IsEmpty()
		if !isToSetting || change.Severity == finding.Safe {
			continue
		}

		isDeclared := slices.ContainsFunc(objects, func(object *usage.Object) bool {
			return object.Key == change.Subject && object.Role != schema.Config && object.Alias == ""
		})
		if !isDeclared {
			m.judgeUnconfiguredSetting(change, objects)
		}
	}
}

// judgeUnconfiguredSetting checks a change to one setting of a provider that the user's files do not declare. If their
// code uses the provider, a setting that is newly required gives a hit on the first object that does. The hit is
// uncertain, since the provider may be configured elsewhere, as in a calling module.
func (m *matcher) judgeUnconfiguredSetting(change *finding.Finding, objects []*usage.Object) {
	users := lists.Filter(objects, func(object *usage.Object) bool {
		return m.belongsToProvider(object, change.Subject.Provider) && object.Alias == ""
	})
	// A setting that Pulumi's config holds has been judged with the config's other values.
	isInConfig := slices.ContainsFunc(users, func(object *usage.Object) bool {
		return object.Key == change.Subject && object.Arguments().Members[change.Path.String()] != nil
	})
	if len(users) == 0 || isInConfig {
		return
	}

	firstInCode := slices.IndexFunc(users, (*usage.Object).IsInCode)
	if firstInCode < 0 {
		m.undecided[change] = finding.NeedsCode
		return
	}

	// Code that sets nothing is concerned only by a change for those who leave out a setting at the top level.
	if change.Audience() != finding.WhoLeavesItOut || change.Path.IsNested() {
		return
	}
	if change.Severity != finding.Breaking {
		m.undecided[change] = finding.ConfiguredElsewhere
		return
	}
	m.hits = append(m.hits, hit{change: change, Site: users[firstInCode].Site, use: finding.Omits, doubt: doubtConfiguredElsewhere})
}
