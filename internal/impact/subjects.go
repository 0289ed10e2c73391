package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// judgeWholeObject holds a change against an object without looking at its arguments, as befits the removal of
// a resource or the renaming of a package. hasState says that the files hold the object's state, be it this object or another.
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
		m.undecided[change] = finding.AudienceUnknown
	case criterionOf(change) == finding.ByAlias:
		m.judgeLostAlias(change, object, hasState)
	case audience == finding.WhoStoresIt:
		m.judgeChangeToState(change, object, hasState)
	case concernsEveryUser && object.IsInState():
		m.addHit(change, object, object.Site, finding.Stores, "")
	case concernsEveryUser:
		m.addHit(change, object, object.Site, finding.Declares, "")
	case audience != finding.WhoCompiles && object.IsInCode():
		// The change concerns only some who use the subject, and nothing here tells whether this is one of them.
		m.addUncheckedHit(change, object, object.Site, finding.Declares)
	}
}

// belongsToProvider reports whether an object is of a subject that the old schema has under the given Terraform provider.
// In the other formats the provider is "", and any subject of the old schema belongs to it.
func (m *matcher) belongsToProvider(object *usage.Object, provider string) bool {
	return object.Key.Provider == provider && m.Old.Entries[object.Key] != nil
}

// judgeUnconfiguredProviders judges the changes to the settings of each provider that the files do not declare.
// Such a provider has no object whose arguments could be walked, or only Pulumi's config, which may be partial.
func (m *matcher) judgeUnconfiguredProviders(objects []*usage.Object) {
	for _, change := range m.changes {
		isToSetting := change.Subject.Kind == schema.KindProvider && !change.Path.IsEmpty()
		if !isToSetting || change.Severity == finding.Safe {
			continue
		}

		isDeclared := slices.ContainsFunc(objects, func(object *usage.Object) bool {
			return object.Key == change.Subject && object.Role != schema.Config
		})
		if !isDeclared {
			m.judgeUnconfiguredSetting(change, objects)
		}
	}
}

// judgeUnconfiguredSetting judges a change to one setting of a provider that the files do not declare. If they use the
// provider, a setting that is newly required is an uncertain hit on the first use: a calling module may well give it.
func (m *matcher) judgeUnconfiguredSetting(change *finding.Finding, objects []*usage.Object) {
	users := lists.Filter(objects, func(object *usage.Object) bool {
		return m.belongsToProvider(object, change.Subject.Provider)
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
