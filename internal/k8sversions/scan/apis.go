package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
)

// checkAPI reports the worst that the targets have to say of an apiVersion.
func (s *Scan) checkAPI(m manifest.Manifest, api *k8sversions.API) {
	refusing := s.targets.Without(api.Served)
	early := refusing.Without(k8sversions.From(api.Served.First()))
	late := refusing.Without(early)
	if !early.IsEmpty() {
		s.reportAPI(diff.ManifestAPINotIntroduced, m, s.event(api.Served.First(), "arrives", "arrive"), early.First())
	}
	switch {
	case !late.IsEmpty():
		_, removed := s.table.StateOf(api, late.Last())
		s.reportAPI(diff.ManifestAPIRemoved, m, s.event(removed, "was removed", "be removed"), late.Last())
	case !early.IsEmpty():
	case api.Deprecated != 0 && api.Deprecated <= s.targets.Last():
		s.reportAPI(diff.ManifestAPIDeprecated, m, s.deprecation(api), s.targets.Last())
	case api.Default == k8sversions.Off:
		s.reportAPI(diff.ManifestAPIOffByDefault, m, "is off by default", s.targets.Last())
	}
}

// event words something that happens in a release, as a plan when that is past the newest spec.
func (s *Scan) event(at k8sversions.Release, fact, plan string) string {
	if at > s.table.Newest() {
		return fmt.Sprintf("is planned to %s in %s", plan, at)
	}
	return fmt.Sprintf("%s in %s", fact, at)
}

func (s *Scan) deprecation(api *k8sversions.API) string {
	events := []string{s.event(api.Deprecated, "was deprecated", "be deprecated")}
	if removed := s.table.Removed(api); removed != 0 {
		events = append(events, s.event(removed, "is removed", "be removed"))
	}
	if api.Default == k8sversions.Off {
		events = append(events, "is off by default")
	}
	return text.List(events, "and")
}

// reportAPI adds a replacement that every target serves or, failing that, one that the worst target does.
func (s *Scan) reportAPI(id diff.RuleID, m manifest.Manifest, what string, worst k8sversions.Release) {
	replacement := cmp.Or(s.table.Replacement(m.Kind, s.targets), s.table.Replacement(m.Kind, k8sversions.Only(worst)))
	finding := diff.Finding{}
	switch own := s.table.API(m.Kind); {
	case replacement != nil:
		what += ", use " + s.advice(m, replacement)
		finding.Replacement = replacement.String()
	case own != nil && own.Instead != "" && id != diff.ManifestAPINotIntroduced:
		what += ", use " + own.Instead
		finding.Replacement = own.Instead
	case id == diff.ManifestAPIRemoved:
		what += ", and " + worst.String() + " serves no other version of it"
	}
	s.reportKind(id, m, what, finding)
}

func (s *Scan) reportKind(id diff.RuleID, m manifest.Manifest, what string, finding diff.Finding) {
	finding.Word(diff.Wording{Noun: "kind", Name: m.Kind.String(), Qualifier: m.Label(), Change: what})
	s.report(id, m, m.Head(), finding)
}

func (s *Scan) advice(m manifest.Manifest, replacement *k8sversions.API) string {
	advice := replacement.APIVersion()
	if replacement.Kind != m.Kind.Kind {
		advice += " " + replacement.Kind
	}
	var caveats []string
	if served := s.targets.And(replacement.Served); served != s.targets {
		caveats = append(caveats, "only on "+served.String())
	}
	if replacement.Default == k8sversions.Off {
		caveats = append(caveats, "off by default")
	}
	if len(caveats) > 0 {
		advice += " (" + strings.Join(caveats, "; ") + ")"
	}
	return advice
}

// checkUnknownAPI handles a kind that its built-in group has never had in that version.
func (s *Scan) checkUnknownAPI(m manifest.Manifest) {
	if s.targets.First() > s.table.Newest() && s.table.HasGroup(m.Kind.Group) {
		s.tooNew[m.Kind.String()] = true
		return
	}
	what := fmt.Sprintf("is served by no release from %s", s.table.Specs)
	var finding diff.Finding
	if meant := s.meant(m); meant != nil {
		what += ", use " + s.advice(m, meant)
		finding.Replacement = meant.String()
	}
	s.reportKind(diff.ManifestAPIUnknown, m, what, finding)
}

// meant is the kind of that name that the targets serve: in the same group if there is one, and else in any.
func (s *Scan) meant(m manifest.Manifest) *k8sversions.API {
	if sibling := s.table.Replacement(m.Kind, s.targets); sibling != nil {
		return sibling
	}
	at := slices.IndexFunc(s.table.APIs, func(api *k8sversions.API) bool {
		return strings.EqualFold(api.Kind, m.Kind.Kind) && s.targets.Without(api.Served).IsEmpty()
	})
	if at < 0 {
		return nil
	}
	namesake := s.table.APIs[at]
	return cmp.Or(s.table.Replacement(namesake.GroupVersionKind, s.targets), namesake)
}
