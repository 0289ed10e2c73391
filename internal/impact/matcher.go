package impact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// matcher finds the places where changes meet what users wrote.
type matcher struct {
	*diff.Upgrade
	// changes are the findings that can concern a user: those that are not safe, and deprecations.
	changes []*diff.Finding
	// at has them by place, within by the place around theirs, and around by each subject whose users they reach.
	at, within map[diff.Place][]*diff.Finding
	around     map[string][]*diff.Finding

	hits []hit
	// undecided says, of a change that may concern the user, why the files cannot tell.
	undecided map[*diff.Finding]string
}

// hit is a change at one place in a user's files.
type hit struct {
	change *diff.Finding
	usage.Site
	use   diff.Use
	doubt string
	// object is nil for a read, and for a manifest that the API server's code has judged.
	object *usage.Object
	// via is the record that a manifest was in, and evidence an engine's word, which makes the hit breaking.
	via      string
	evidence diff.Evidence
}

func newMatcher(before, after *schema.Schema, findings []diff.Finding) *matcher {
	m := &matcher{
		Upgrade: diff.NewUpgrade(before, after, findings), undecided: map[*diff.Finding]string{},
		at: map[diff.Place][]*diff.Finding{}, within: map[diff.Place][]*diff.Finding{}, around: map[string][]*diff.Finding{},
	}
	for i := range findings {
		f := &findings[i]
		if f.Severity == diff.Safe && !f.Rule.Is(diff.Deprecation) {
			continue
		}
		m.changes, m.at[f.Place()] = append(m.changes, f), append(m.at[f.Place()], f)
		if f.Path != "" {
			parent := diff.Place{Subject: f.Key(), Path: diff.Parent(f.Path)}
			m.within[parent] = append(m.within[parent], f)
		}
		for _, subject := range append([]string{f.Subject}, f.UsedBy...) {
			m.around[subject] = append(m.around[subject], f)
		}
	}
	return m
}

func (m *matcher) is(format schema.Format) bool { return m.Old.Format == format }

// isOfTheSchema reports whether either side has the object's subject.
func (m *matcher) isOfTheSchema(o *usage.Object) bool {
	return m.Old.Entries[o.Key] != nil || m.New.Entries[o.Key] != nil || m.Old.Part(o.Key, o.Role) != nil || m.New.Part(o.Key, o.Role) != nil
}

func (m *matcher) match(found *usage.Usage) {
	type identity struct {
		key  schema.Key
		name string
	}
	inCode, inState := map[identity]bool{}, map[identity]bool{}
	for _, o := range found.Objects {
		if o.Stored == nil {
			inCode[identity{o.Key, o.Name}] = true
		} else {
			inState[identity{o.Key, o.Name}] = true
		}
	}
	general := m.generalChanges()
	for _, o := range found.Objects {
		own := m.at[diff.Place{Subject: o.Key}]
		if o.Arguments == nil {
			own = slices.DeleteFunc(slices.Clone(m.around[o.Key.Name]), func(f *diff.Finding) bool { return f.Key() != o.Key })
		}
		for _, f := range slices.Concat(own, general) {
			m.judgeWhole(f, o, inState[identity{o.Key, o.Name}])
		}
		// Code tells all that state could of the fields, and more.
		if o.Arguments == nil || o.Stored != nil && inCode[identity{o.Key, o.Name}] {
			continue
		}
		if len(m.around[o.Key.Name]) > 0 {
			(&writing{matcher: m, object: o}).all()
		}
		if o.Stored != nil && m.Old.Entries[o.Key] != nil {
			m.leaveToCode(o, general)
		}
	}
	m.judgeUnseenProviders(found.Objects)
	for _, read := range found.Reads {
		if len(m.around[read.Key.Name]) > 0 {
			m.judgeRead(read)
		}
	}
}

// generalChanges are those that can meet an object whose own subject they are not about.
func (m *matcher) generalChanges() []*diff.Finding {
	return slices.DeleteFunc(slices.Clone(m.changes), func(f *diff.Finding) bool { return !isOfAll(f) && f.Rule != diff.AliasRemoved })
}

// isOfAll reports whether a change is to a package or a provider as a whole.
func isOfAll(f *diff.Finding) bool {
	return f.Rule == diff.ProviderRemoved || slices.Contains([]schema.SubjectKind{schema.KindPackage, schema.KindDependency, schema.KindSchema}, f.SubjectKind)
}

func (m *matcher) add(f *diff.Finding, o *usage.Object, at usage.Site, use diff.Use, doubt string) {
	h := hit{change: f, Site: at, use: use, doubt: doubt, object: o}
	if o != nil {
		h.via, h.doubt = o.Via, cmp.Or(doubt, o.Doubt)
	}
	m.hits = append(m.hits, h)
}

// ownChange is the finding of a rule at a place. Where the comparison made none, an engine has shown that there is one.
func (m *matcher) ownChange(rule diff.RuleID, at diff.Place, fieldNoun, change string) *diff.Finding {
	if known := slices.IndexFunc(m.at[at], func(f *diff.Finding) bool { return f.Rule == rule }); known >= 0 {
		return m.at[at][known]
	}
	f := &diff.Finding{Rule: rule, Severity: rule.Row().Severity(schema.Input), SubjectKind: at.Subject.Kind, Subject: at.Subject.Name, Provider: at.Subject.Provider, Path: at.Path}
	if f.Word(diff.Wording{Noun: at.Subject.Kind.Noun(), Name: at.Subject.Name, Change: change}); at.Path != "" {
		f.Direction = schema.Input
		f.Word(diff.Wording{Noun: fieldNoun, Name: at.Path, Change: change})
	}
	f.EnsureCause()
	m.at[at] = append(m.at[at], f)
	return f
}

var moduleCalls = regexp.MustCompile(`^(?:module\.[^.]+\.)+`)

// results are the hits as findings, one for each change and line. A module that is called twice has each line twice.
func (m *matcher) results() []diff.Finding {
	type identity struct {
		change        *diff.Finding
		file, address string
		line          int
		answer        string
	}
	// A module's own hit stands for those of its callers, and else a certain one does.
	standing := func(h hit) []int {
		return []int{min(len(moduleCalls.FindString(h.Address)), 1), min(len(h.doubt), 1), len(h.Address)}
	}
	slices.SortStableFunc(m.hits, func(a, b hit) int { return slices.Compare(standing(a), standing(b)) })
	var findings []diff.Finding
	seen := map[identity]bool{}
	for _, h := range m.hits {
		id := identity{h.change, h.File, h.Address, h.Line, h.evidence.Input + h.evidence.Answer}
		if m.is(schema.Terraform) && (h.object == nil || h.object.Stored == nil) {
			id.address = moduleCalls.ReplaceAllString(h.Address, "")
		}
		if seen[id] {
			continue
		}
		f := *h.change
		f.File, f.Line, f.InOld, f.Address, f.Via = h.File, h.Line, false, h.Address, h.via
		f.Use, f.Uncertain, f.Doubt, f.Evidence = h.use, h.doubt != "", h.doubt, h.evidence
		if f.Word(f.Wording.ForUsers()); h.evidence.Answer != "" {
			f.Severity = diff.Breaking
		}
		findings, seen[id] = append(findings, f), true
	}
	return findings
}

// unhit lists a finding for each breaking or risky cause that hits nothing: one that is undecided, if any is.
func (m *matcher) unhit() (leads []*diff.Finding) {
	counted := map[string]bool{}
	for _, h := range m.hits {
		counted[h.change.Cause] = true
	}
	for _, undecidedFirst := range []bool{true, false} {
		for _, f := range m.changes {
			if f.Severity != diff.Safe && !counted[f.Cause] && (m.undecided[f] != "") == undecidedFirst {
				leads, counted[f.Cause] = append(leads, f), true
			}
		}
	}
	return leads
}

func (m *matcher) rest() (rest policy.Impact) {
	for _, f := range m.unhit() {
		if m.undecided[f] != "" {
			rest.Undecided++
		} else {
			rest.Unrelated++
		}
	}
	return rest
}

// undecidedSentences names the first few undecided changes under each reason, and the others one by one.
func (m *matcher) undecidedSentences() (brief, rest []string) {
	const shown = 5
	leads := slices.DeleteFunc(m.unhit(), func(f *diff.Finding) bool { return m.undecided[f] == "" })
	for _, reason := range lists.Distinct(leads, func(f *diff.Finding) string { return m.undecided[f] }) {
		count := 0
		for _, f := range leads {
			if m.undecided[f] != reason {
				continue
			}
			words := f.Wording.ForUsers()
			sentence := fmt.Sprintf("%s: %s %s %s.", reason, words.Noun, strings.TrimSuffix(f.Subject+"."+f.Path, "."), words.Predicate())
			if count++; count <= shown {
				brief = append(brief, sentence)
			} else {
				rest = append(rest, sentence)
			}
		}
		if count > shown {
			brief = append(brief, fmt.Sprintf("%s: %s, which --all lists.", reason, text.Count(count-shown, "more change")))
		}
	}
	return brief, rest
}
