package impact

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Why the files cannot tell whether a change concerns their user.
const (
	needsState = "Its state was not given"
	needsCode  = "State does not show all that code uses"
)

// judgeWhole holds a change to a whole subject, or to the whole schema, against an object.
func (m *matcher) judgeWhole(f *diff.Finding, o *usage.Object, isInState bool) {
	use := diff.Declares
	if o.Stored != nil {
		use = diff.Stores
	}
	switch audience := f.Audience(); {
	case isOfAll(f) && (m.Old.Entries[o.Key] == nil || f.Provider != o.Key.Provider), !m.speaksItsLanguage(f, o):
	case f.SubjectKind == schema.KindSchema:
		m.undecided[f] = "No rule says whom this concerns"
	case f.Rule == diff.AliasRemoved:
		m.judgeAlias(f, o, isInState)
	case audience == diff.WhoStoresIt:
		m.judgeStored(f, o, isInState)
	case audience == diff.WhoUsesIt && f.Path == "":
		m.add(f, o, o.Site, use, "")
	case audience != diff.WhoCompiles && o.Stored == nil:
		m.add(f, o, o.Site, use, notChecked)
	}
}

// speaksItsLanguage is false where a change leaves Pulumi YAML alone. A stack does not say what its program is written in.
func (m *matcher) speaksItsLanguage(f *diff.Finding, o *usage.Object) bool {
	return f.Languages == nil || (o == nil || o.Stored == nil) && slices.Contains(f.Languages, schema.YAML)
}

func (m *matcher) judgeStored(f *diff.Finding, o *usage.Object, isInState bool) {
	now := m.New.Find(m.Successor(f.Place()).Subject)
	switch {
	case o.Stored == nil && isInState:
	case o.Stored == nil && f.Severity == diff.Breaking:
		m.add(f, o, o.Site, diff.Declares, "its state was not given")
	case o.Stored == nil:
		m.undecided[f] = needsState
	case f.Rule == diff.StateVersionLowered && o.Stored.Version <= now.StateVersion:
	case f.Rule == diff.StateVersionRaised && o.Stored.Version >= now.StateVersion:
	case f.Rule == diff.StoredTypeChanged:
		m.add(f, o, o.Site, diff.Stores, "only the provider knows whether it reads this state, and --probe asks it")
	default:
		m.add(f, o, o.Site, diff.Stores, "")
	}
}

// judgeAlias finds the resources that a stack still stores under a token which no longer leads anywhere.
func (m *matcher) judgeAlias(f *diff.Finding, o *usage.Object, isInState bool) {
	was, is := m.Old.Find(f.Key()), m.New.Find(m.Successor(f.Place()).Subject)
	switch {
	case o.Stored != nil && slices.Contains(was.Resource.Aliases, o.Key.Name) && !slices.Contains(is.Resource.Aliases, o.Key.Name):
		m.add(f, o, o.Site, diff.Stores, "")
	case !isInState && o.Key == f.Key():
		m.undecided[f] = needsState
	}
}

// leaveToCode notes the changes around an object in state that only its code could rule out.
// A stack has the inputs as the program gave them. Terraform's state tells neither those nor what is read.
func (m *matcher) leaveToCode(o *usage.Object, general []*diff.Finding) {
	for _, f := range slices.Concat(m.around[o.Key.Name], general) {
		isAround := isOfAll(f) || f.Key() == o.Key || f.SubjectKind == schema.KindType
		isShown := m.is(schema.Pulumi) && f.Direction == schema.Input && f.Audience() != diff.WhoCompiles && f.Languages == nil && o.Arguments().Form != usage.Unknown
		if isAround && !isShown && f.Audience() != diff.WhoStoresIt && f.Rule != diff.SingleItemLimitLifted {
			m.undecided[f] = needsCode
		}
	}
}

// judgeUnseenProviders judges the changes to the settings of a provider that the files use, and do not configure in full.
func (m *matcher) judgeUnseenProviders(objects []*usage.Object) {
	for _, f := range m.changes {
		if f.SubjectKind != schema.KindProvider || f.Path == "" || f.Severity == diff.Safe || slices.ContainsFunc(objects, func(o *usage.Object) bool { return o.Key == f.Key() && o.Role != schema.Config }) {
			continue
		}
		users := slices.DeleteFunc(slices.Clone(objects), func(o *usage.Object) bool { return o.Key.Provider != f.Provider || m.Old.Entries[o.Key] == nil })
		isSet := func(o *usage.Object) bool { return o.Key == f.Key() && o.Arguments().Members[f.Path] != nil }
		switch inCode := slices.IndexFunc(users, func(o *usage.Object) bool { return o.Stored == nil }); {
		case len(users) == 0, slices.ContainsFunc(users, isSet):
		case inCode < 0:
			m.undecided[f] = needsCode
		case f.Audience() != diff.WhoLeavesItOut || len(f.Place().Names()) > 1:
		case f.Severity == diff.Breaking:
			m.add(f, nil, users[inCode].Site, diff.Omits, "the provider may be configured elsewhere")
		default:
			m.undecided[f] = "The provider may be configured elsewhere"
		}
	}
}
