package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// judgeWhole holds a change to a whole subject, or to the whole schema, against an object.
func (m *matcher) judgeWhole(f *finding.Finding, o *usage.Object, isInState bool) {
	use := finding.Declares
	if o.Stored != nil {
		use = finding.Stores
	}
	switch audience := f.Audience(); {
	case isOfAll(f) && (m.Old.Entries[o.Key] == nil || f.Subject.Provider != o.Key.Provider), !m.speaksItsLanguage(f, o):
	case f.Subject.Kind == schema.KindSchema:
		m.undecided[f] = finding.AudienceUnknown
	case f.Rule == finding.AliasRemoved:
		m.judgeAlias(f, o, isInState)
	case audience == finding.WhoStoresIt:
		m.judgeStored(f, o, isInState)
	case audience == finding.WhoUsesIt && f.Path.IsEmpty():
		m.add(f, o, o.Site, use, "")
	case audience != finding.WhoCompiles && o.Stored == nil:
		m.add(f, o, o.Site, use, notChecked)
	}
}

// speaksItsLanguage is false where a change leaves Pulumi YAML alone. A stack does not say what its program is written in.
func (m *matcher) speaksItsLanguage(f *finding.Finding, o *usage.Object) bool {
	return f.Languages == nil || (o == nil || o.Stored == nil) && slices.Contains(f.Languages, schema.YAML)
}

func (m *matcher) judgeStored(f *finding.Finding, o *usage.Object, isInState bool) {
	now := m.New.Find(m.Successor(f.Place).Subject)
	switch {
	case o.Stored == nil && isInState:
	case o.Stored == nil && f.Severity == finding.Breaking:
		m.add(f, o, o.Site, finding.Declares, "its state was not given")
	case o.Stored == nil:
		m.undecided[f] = finding.NeedsState
	case f.Rule == finding.StateVersionLowered && o.Stored.Version <= now.StateVersion:
	case f.Rule == finding.StateVersionRaised && o.Stored.Version >= now.StateVersion:
	case f.Rule == finding.StoredTypeChanged:
		m.add(f, o, o.Site, finding.Stores, "only the provider knows whether it reads this state, and --probe asks it")
	default:
		m.add(f, o, o.Site, finding.Stores, "")
	}
}

// judgeAlias finds the resources that a stack still stores under a token which no longer leads anywhere.
func (m *matcher) judgeAlias(f *finding.Finding, o *usage.Object, isInState bool) {
	was, is := m.Old.Find(f.Subject), m.New.Find(m.Successor(f.Place).Subject)
	switch {
	case o.Stored != nil && slices.Contains(was.Resource.Aliases, o.Key.Name) && !slices.Contains(is.Resource.Aliases, o.Key.Name):
		m.add(f, o, o.Site, finding.Stores, "")
	case !isInState && o.Key == f.Subject:
		m.undecided[f] = finding.NeedsState
	}
}

// leaveToCode notes the changes around an object in state that only its code could rule out.
// A stack has the inputs as the program gave them. Terraform's state tells neither those nor what is read.
func (m *matcher) leaveToCode(o *usage.Object, general []*finding.Finding) {
	for _, f := range slices.Concat(m.around[o.Key.Name], general) {
		isAround := isOfAll(f) || f.Subject == o.Key || f.Subject.Kind == schema.KindType
		isShown := m.is(schema.Pulumi) && f.Direction == schema.Input && f.Audience() != finding.WhoCompiles && f.Languages == nil && o.Arguments().Form != usage.Unknown
		if isAround && !isShown && f.Audience() != finding.WhoStoresIt && f.Rule != finding.SingleItemLimitLifted {
			m.undecided[f] = finding.NeedsCode
		}
	}
}

// judgeUnseenProviders judges the changes to the settings of a provider that the files use, and do not configure in full.
func (m *matcher) judgeUnseenProviders(objects []*usage.Object) {
	for _, f := range m.changes {
		if f.Subject.Kind != schema.KindProvider || f.Path.IsEmpty() || f.Severity == finding.Safe || slices.ContainsFunc(objects, func(o *usage.Object) bool { return o.Key == f.Subject && o.Role != schema.Config }) {
			continue
		}
		users := slices.DeleteFunc(slices.Clone(objects), func(o *usage.Object) bool { return o.Key.Provider != f.Subject.Provider || m.Old.Entries[o.Key] == nil })
		isSet := func(o *usage.Object) bool { return o.Key == f.Subject && o.Arguments().Members[f.Path.String()] != nil }
		switch inCode := slices.IndexFunc(users, func(o *usage.Object) bool { return o.Stored == nil }); {
		case len(users) == 0, slices.ContainsFunc(users, isSet):
		case inCode < 0:
			m.undecided[f] = finding.NeedsCode
		case f.Audience() != finding.WhoLeavesItOut || f.Path.IsNested():
		case f.Severity == finding.Breaking:
			m.add(f, nil, users[inCode].Site, finding.Omits, "the provider may be configured elsewhere")
		default:
			m.undecided[f] = finding.ConfiguredElsewhere
		}
	}
}
