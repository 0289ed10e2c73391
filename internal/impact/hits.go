package impact

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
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

// showsInValidation reports whether "terraform validate" is sure to refuse, or to warn of, what a hit is on. Only such
// hits matter for a block without instances, which is never planned. That leaves out uncertain hits, merely risky
// changes, and harm that the upgrade itself does to existing resources.
func (h hit) showsInValidation() bool {
	return h.isCertain() && h.change.Severity != finding.Risky && !h.change.Rule.Is(finding.OnUpgrade)
}

// addHit records that a change concerns one of the user's objects, at a file and line. use says how: the object sets the
// field or omits it, for example. The hit is uncertain if doubt is not empty, or if the object has its own doubt because
// it came from a stored copy that may be out of date.
func (m *matcher) addHit(change *finding.Finding, object *usage.Object, at usage.Site, use finding.Use, doubt text.Rich) {
	m.hits = append(m.hits, hit{
		change: change, Site: at, use: use, object: object, via: object.Via, doubt: cmp.Or(doubt, object.Doubt),
	})
}

// addUncheckedHit records an uncertain hit where the schemas cannot show whether the user's value is still
// accepted, as when its validator has changed. The hit is marked isUnchecked, so that with --probe the provider's
// own answer can replace it.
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
var moduleCalls = lazyregexp.New(`^(?:module\.[^.]+\.)+`)

// compareAsRepresentative orders hits so that the best of several duplicates comes first and is the one reported.
// Duplicates arise when a Terraform module is reached through several calls. The best has an address without
// "module.NAME.", then is certain, and then has the shortest address.
func compareAsRepresentative(a, b hit) int {
	return cmp.Or(
		lists.TrueFirst(!moduleCalls.MatchString(a.Address), !moduleCalls.MatchString(b.Address)),
		lists.TrueFirst(a.isCertain(), b.isCertain()),
		cmp.Compare(len(a.Address), len(b.Address)),
	)
}

// hitIdentity is the same for hits that are duplicates of each other.
type hitIdentity struct {
	change   *finding.Finding
	site     usage.Site
	evidence finding.Evidence
}

// identityOfHit returns a key that is equal for duplicate hits, so that each is reported once. In Terraform code, a line
// that is reached through two module calls needs one edit, so the calls are cut from the address. In state they are kept,
// since each call has its own stored objects.
func (m *matcher) identityOfHit(h hit) hitIdentity {
	site := h.Site
	isInCode := h.object == nil || h.object.IsInCode()
	if m.hasFormat(schema.Terraform) && isInCode {
		site.Address = moduleCalls.ReplaceAllString(site.Address, "")
	}
	return hitIdentity{change: h.change, site: site, evidence: h.evidence}
}

// asFinding converts a hit into a finding for the report: a copy of the schema change, with its position moved to the
// user's file and the details of the hit attached.
func (h hit) asFinding() finding.Finding {
	f := *h.change
	f.Position = finding.Position{File: h.File, Line: h.Line}
	f.Hit = finding.Hit{Address: h.Address, Use: h.use, Via: h.via, Doubt: h.doubt}
	f.Evidence = h.evidence

	// Unannounced would add "and had not been deprecated", which only the maintainers can act on.
	f.Change.Unannounced = false
	// An answer means that an engine refused this very file, so even a merely risky change breaks this user.
	if h.evidence.Answer != "" {
		f.Severity = finding.Breaking
		if f.Proof.Result == finding.ProofOpen {
			f.Proof = finding.Proof{}
		}
	}
	return f
}
