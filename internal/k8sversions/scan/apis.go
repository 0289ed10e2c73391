package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
)

// checkAPI reports the worst that the targets have to say of an apiVersion.
func (s *Scan) checkAPI(m manifest.Manifest, api *k8sversions.API) {
	refusing := s.targets.Without(api.Served)
	early := refusing.Without(k8sversions.From(api.Served.First()))
	late := refusing.Without(early)
	if !early.IsEmpty() {
		s.reportAPI(finding.ManifestAPINotIntroduced, m, finding.Change{Statement: s.event(api.Served.First(), finding.Arrives, finding.ArrivalPlanned)}, early.First())
	}
	switch {
	case !late.IsEmpty():
		_, removed := s.table.StateOf(api, late.Last())
		s.reportAPI(finding.ManifestAPIRemoved, m, finding.Change{Statement: s.event(removed, finding.RemovedIn, finding.RemovalPlanned)}, late.Last())
	case !early.IsEmpty():
	case api.Deprecated != 0 && api.Deprecated <= s.targets.Last():
		s.reportAPI(finding.ManifestAPIDeprecated, m, s.deprecation(api), s.targets.Last())
	case api.Default == k8sversions.Off:
		s.reportAPI(finding.ManifestAPIOffByDefault, m, finding.Change{}, s.targets.Last())
	}
}

// event states something that happens in a release: as a fact, or as a plan when that is past the newest spec.
func (s *Scan) event(at k8sversions.Release, fact, plan finding.Form) finding.Statement {
	if at > s.table.Newest() {
		return finding.Statement{Form: plan, New: finding.Word(at.String())}
	}
	return finding.Statement{Form: fact, New: finding.Word(at.String())}
}

// deprecation tells when an apiVersion was deprecated, when it goes if that is known, and whether it is off by default.
func (s *Scan) deprecation(api *k8sversions.API) finding.Change {
	change := finding.Change{Statement: s.event(api.Deprecated, finding.DeprecatedIn, finding.DeprecationPlanned)}

	removed := s.table.Removed(api)
	isOff := api.Default == k8sversions.Off
	switch {
	case removed != 0 && isOff:
		change.Remarks = append(change.Remarks, s.event(removed, finding.AndRemovedInAndOff, finding.AndRemovalPlannedAndOff))
	case removed != 0:
		change.Remarks = append(change.Remarks, s.event(removed, finding.AndRemovedIn, finding.AndRemovalPlanned))
	case isOff:
		change.Remarks = append(change.Remarks, finding.Statement{Form: finding.AndOffByDefault})
	}
	return change
}

// reportAPI reports an apiVersion, with a replacement that every target serves or, failing that, one that the worst target does.
func (s *Scan) reportAPI(rule finding.RuleID, m manifest.Manifest, change finding.Change, worst k8sversions.Release) {
	replacement := cmp.Or(s.table.Replacement(m.Kind, s.targets), s.table.Replacement(m.Kind, k8sversions.Only(worst)))
	own := s.table.API(m.Kind)

	switch {
	case replacement != nil:
		change.Remarks = append(change.Remarks, s.advice(m, replacement)...)
		change.Replacement = replacement.String()
	case own != nil && own.Instead != "" && rule != finding.ManifestAPINotIntroduced:
		change.Remarks = append(change.Remarks, finding.Statement{Form: finding.UseInstead, New: finding.Word(own.Instead)})
		change.Replacement = own.Instead
	case rule == finding.ManifestAPIRemoved:
		change.Remarks = append(change.Remarks, finding.Statement{Form: finding.AndNoOtherVersion, About: finding.Word(worst.String())})
	}
	s.reportKind(rule, m, change)
}

// reportKind reports a manifest as a whole, on its first line.
func (s *Scan) reportKind(rule finding.RuleID, m manifest.Manifest, change finding.Change) {
	change.Qualifier = &finding.Statement{Form: finding.TheManifest, About: finding.Label(m.Label())}
	s.report(rule, m, finding.Path{}, m.Head(), change)
}

// advice is the remarks that name a replacement, and say if not every target serves it or has it turned on.
func (s *Scan) advice(m manifest.Manifest, replacement *k8sversions.API) []finding.Statement {
	name := replacement.APIVersion()
	if replacement.Kind != m.Kind.Kind {
		name += " " + replacement.Kind
	}
	use := finding.Statement{Form: finding.UseInstead, New: finding.Name(name)}

	served := s.targets.And(replacement.Served)
	isOff := replacement.Default == k8sversions.Off
	switch {
	case served != s.targets && isOff:
		return []finding.Statement{use, {Form: finding.ServedOnlyOnAndOff, About: finding.Word(served.String())}}
	case served != s.targets:
		return []finding.Statement{use, {Form: finding.ServedOnlyOn, About: finding.Word(served.String())}}
	case isOff:
		return []finding.Statement{use, {Form: finding.ServedButOff}}
	}
	return []finding.Statement{use}
}

// checkUnknownAPI handles a kind that its built-in group has never had in that version.
func (s *Scan) checkUnknownAPI(m manifest.Manifest) {
	if s.targets.First() > s.table.Newest() && s.table.HasGroup(m.Kind.Group) {
		s.tooNew[m.Kind.String()] = true
		return
	}

	change := finding.Change{Statement: finding.Statement{About: finding.Word(s.table.Specs.String())}}
	if meant := s.meant(m); meant != nil {
		change.Remarks = s.advice(m, meant)
		change.Replacement = meant.String()
	}
	s.reportKind(finding.ManifestAPIUnknown, m, change)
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
