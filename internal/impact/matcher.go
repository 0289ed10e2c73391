package impact

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// matcher finds the places where changes meet what users wrote.
type matcher struct {
	*diff.Upgrade
	// changes are the findings that can concern a user: those that are not safe, and deprecations.
	changes []*finding.Finding
	// at has them by place, within by the place around theirs, and around by each subject whose users they reach.
	at, within map[finding.Place][]*finding.Finding
	around     map[string][]*finding.Finding

	hits []hit
	// undecided says, of a change that may concern the user, why the files cannot tell.
	undecided map[*finding.Finding]finding.Indecision
}

// hit is a change at one place in a user's files.
type hit struct {
	change *finding.Finding
	usage.Site
	use   finding.Use
	doubt text.Rich
	// object is nil for a read, and for a manifest that the API server's code has judged.
	object *usage.Object
	// via is the record that a manifest was in, and evidence an engine's word, which makes the hit breaking.
	via      text.Rich
	evidence finding.Evidence
}

func newMatcher(before, after *schema.Schema, findings []finding.Finding) *matcher {
	m := &matcher{
		Upgrade: diff.NewUpgrade(before, after, findings), undecided: map[*finding.Finding]finding.Indecision{},
		at: map[finding.Place][]*finding.Finding{}, within: map[finding.Place][]*finding.Finding{}, around: map[string][]*finding.Finding{},
	}
	for i := range findings {
		f := &findings[i]
		if f.Severity == finding.Safe && !f.Rule.Is(finding.Deprecation) {
			continue
		}
		m.changes, m.at[f.Place] = append(m.changes, f), append(m.at[f.Place], f)
		if !f.Path.IsEmpty() {
			parent := finding.Place{Subject: f.Subject, Path: f.Path.Parent()}
			m.within[parent] = append(m.within[parent], f)
		}
		for _, subject := range append([]string{f.Subject.Name}, f.UsedBy...) {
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
		own := m.at[finding.Place{Subject: o.Key}]
		if o.Arguments == nil {
			own = slices.DeleteFunc(slices.Clone(m.around[o.Key.Name]), func(f *finding.Finding) bool { return f.Subject != o.Key })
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
func (m *matcher) generalChanges() []*finding.Finding {
	return slices.DeleteFunc(slices.Clone(m.changes), func(f *finding.Finding) bool { return !isOfAll(f) && f.Rule != finding.AliasRemoved })
}

// isOfAll reports whether a change is to a package or a provider as a whole.
func isOfAll(f *finding.Finding) bool {
	return f.Rule == finding.ProviderRemoved || slices.Contains([]schema.SubjectKind{schema.KindPackage, schema.KindDependency, schema.KindSchema}, f.Subject.Kind)
}

func (m *matcher) add(f *finding.Finding, o *usage.Object, at usage.Site, use finding.Use, doubt text.Rich) {
	h := hit{change: f, Site: at, use: use, doubt: doubt, object: o}
	if o != nil {
		h.via, h.doubt = o.Via, cmp.Or(doubt, o.Doubt)
	}
	m.hits = append(m.hits, h)
}

// ownChange is the finding of a rule at a place. Where the comparison made none, an engine has shown that there is one.
func (m *matcher) ownChange(rule finding.RuleID, at finding.Place, element finding.Element, form finding.Form) *finding.Finding {
	if known := slices.IndexFunc(m.at[at], func(f *finding.Finding) bool { return f.Rule == rule }); known >= 0 {
		return m.at[at][known]
	}
	direction := schema.NoDirection
	if !at.Path.IsEmpty() {
		direction = schema.Input
	}
	f := new(finding.New(rule, at, element, direction, finding.Change{Statement: finding.Statement{Form: form}}))
	f.EnsureCause()
	m.at[at] = append(m.at[at], f)
	return f
}

var moduleCalls = regexp.MustCompile(`^(?:module\.[^.]+\.)+`)

// results are the hits as findings, one for each change and line. A module that is called twice has each line twice.
func (m *matcher) results() []finding.Finding {
	type identity struct {
		change        *finding.Finding
		file, address string
		line          int
		answer        string
	}
	// A module's own hit stands for those of its callers, and else a certain one does.
	standing := func(h hit) []int {
		return []int{min(len(moduleCalls.FindString(h.Address)), 1), min(len(h.doubt), 1), len(h.Address)}
	}
	slices.SortStableFunc(m.hits, func(a, b hit) int { return slices.Compare(standing(a), standing(b)) })
	var findings []finding.Finding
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
		f.Position = finding.Position{File: h.File, Line: h.Line}
		f.Hit = finding.Hit{Address: h.Address, Use: h.use, Via: h.via, Doubt: h.doubt}
		f.Evidence = h.evidence
		// Users can do nothing about a missing deprecation.
		f.Change.Unannounced = false
		if h.evidence.Answer != "" {
			f.Severity = finding.Breaking
		}
		findings, seen[id] = append(findings, f), true
	}
	return findings
}

// unhit lists a finding for each breaking or risky cause that hits nothing: one that is undecided, if any is.
func (m *matcher) unhit() (leads []*finding.Finding) {
	counted := map[string]bool{}
	for _, h := range m.hits {
		counted[h.change.Cause] = true
	}
	for _, undecidedFirst := range []bool{true, false} {
		for _, f := range m.changes {
			if f.Severity != finding.Safe && !counted[f.Cause] && (m.undecided[f] != 0) == undecidedFirst {
				leads, counted[f.Cause] = append(leads, f), true
			}
		}
	}
	return leads
}

func (m *matcher) rest() (rest policy.Impact) {
	for _, f := range m.unhit() {
		if m.undecided[f] != 0 {
			rest.Undecided++
		} else {
			rest.Unrelated++
		}
	}
	return rest
}

// undecidedGaps lists the first few undecided changes for each reason. The details have the others.
func (m *matcher) undecidedGaps() (gaps, details []finding.Gap) {
	const shown = 5

	undecided := lists.Filter(m.unhit(), func(f *finding.Finding) bool { return m.undecided[f] != 0 })
	for _, changes := range lists.Groups(undecided, func(f *finding.Finding) finding.Indecision { return m.undecided[f] }) {
		why := m.undecided[changes[0]]
		for i, change := range changes {
			if i < shown {
				gaps = append(gaps, finding.Undecided{Why: why, Change: change})
			} else {
				details = append(details, finding.Undecided{Why: why, Change: change})
			}
		}
		if len(changes) > shown {
			gaps = append(gaps, finding.MoreUndecided{Why: why, Count: len(changes) - shown})
		}
	}
	return gaps, details
}
