package impact

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// hit is a change at one place in a user's files.
type hit struct {
	change *finding.Finding
	usage.Site
	use finding.Use
	// object is nil for a read, for a provider that has no block, and for a manifest that the API server's code has judged.
	object *usage.Object
	// via names the record that a manifest was found in.
	via text.Rich
	// doubt says why the hit is uncertain, and is empty for a certain one.
	doubt text.Rich
	// isUnchecked says that the only doubt is that the schemas do not tell whether the value is still taken.
	isUnchecked bool
	// evidence is what a real engine was given, and its answer. A hit that has an answer is breaking.
	evidence finding.Evidence
}

// isCertain reports whether the hit depends on nothing that the files do not show.
func (h hit) isCertain() bool { return h.doubt == "" }

// addHit records that a change hits an object at a site. The hit is uncertain if
// a doubt is given, or if the object itself comes from a record that may be out of date.
func (m *matcher) addHit(change *finding.Finding, object *usage.Object, at usage.Site, use finding.Use, doubt text.Rich) {
	m.hits = append(m.hits, hit{
		change: change, Site: at, use: use, object: object, via: object.Via, doubt: cmp.Or(doubt, object.Doubt),
	})
}

// addUncheckedHit records an uncertain hit on a value of which the schemas do not tell whether it is still taken,
// such as one whose validator has changed. It is marked so that the provider's own answer can take its place.
func (m *matcher) addUncheckedHit(change *finding.Finding, object *usage.Object, at usage.Site, use finding.Use) {
	m.hits = append(m.hits, hit{
		change: change, Site: at, use: use, object: object, via: object.Via, doubt: doubtValueUnchecked, isUnchecked: true,
	})
}

// addReadHit records that a change hits an expression which reads at a site. The hit is uncertain if a doubt is given.
func (m *matcher) addReadHit(change *finding.Finding, at usage.Site, doubt text.Rich) {
	m.hits = append(m.hits, hit{change: change, Site: at, use: finding.Reads, doubt: doubt})
}

// hasHit reports whether any of the hits on an object passes a test.
func (m *matcher) hasHit(object *usage.Object, passes func(hit) bool) bool {
	return slices.ContainsFunc(m.hits, func(h hit) bool { return h.object == object && passes(h) })
}

// dropHits takes back those of the hits on an object that pass a test, once an engine's answer has settled them.
func (m *matcher) dropHits(object *usage.Object, passes func(hit) bool) {
	m.hits = slices.DeleteFunc(m.hits, func(h hit) bool { return h.object == object && passes(h) })
}

// findings returns the hits as findings, without duplicates. A Terraform module that is called
// twice has each of its lines hit twice, and a user who has one line to edit is told of it once.
func (m *matcher) findings() []finding.Finding {
	slices.SortStableFunc(m.hits, compareAsRepresentative)

	var findings []finding.Finding
	seen := map[hitIdentity]bool{}
	for _, h := range m.hits {
		identity := m.identityOfHit(h)
		if !seen[identity] {
			seen[identity] = true
			findings = append(findings, h.asFinding())
		}
	}
	return findings
}

// moduleCalls matches the calls that lead to a Terraform object: "module.app.module.db." in its address.
var moduleCalls = regexp.MustCompile(`^(?:module\.[^.]+\.)+`)

// compareAsRepresentative orders hits by how well each would stand for its duplicates: first one in a module
// that was read by itself and not through a call, then a certain one, and then the one with the shortest address.
func compareAsRepresentative(a, b hit) int {
	return cmp.Or(
		finding.TrueFirst(!moduleCalls.MatchString(a.Address), !moduleCalls.MatchString(b.Address)),
		finding.TrueFirst(a.isCertain(), b.isCertain()),
		cmp.Compare(len(a.Address), len(b.Address)),
	)
}

// hitIdentity is the same for hits that are duplicates of each other.
type hitIdentity struct {
	change   *finding.Finding
	site     usage.Site
	evidence finding.Evidence
}

// identityOfHit returns what tells a hit from all but its duplicates. In Terraform code, the module calls
// that led to a line make no difference. In state they do, since each call has stored objects of its own.
func (m *matcher) identityOfHit(h hit) hitIdentity {
	site := h.Site
	isInCode := h.object == nil || h.object.IsInCode()
	if m.hasFormat(schema.Terraform) && isInCode {
		site.Address = moduleCalls.ReplaceAllString(site.Address, "")
	}
	return hitIdentity{change: h.change, site: site, evidence: h.evidence}
}

// asFinding returns a copy of the hit's change that points into the user's file, and says what the file does there.
func (h hit) asFinding() finding.Finding {
	f := *h.change
	f.Position = finding.Position{File: h.File, Line: h.Line}
	f.Hit = finding.Hit{Address: h.Address, Use: h.use, Via: h.via, Doubt: h.doubt}
	f.Evidence = h.evidence

	// A missing deprecation is for the maintainers to hear of. Users can do nothing about it.
	f.Change.Unannounced = false
	// A change that is only risky for users at large is breaking for one whose own file an engine has refused.
	if h.evidence.Answer != "" {
		f.Severity = finding.Breaking
	}
	return f
}
