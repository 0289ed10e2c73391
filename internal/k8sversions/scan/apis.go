package scan

import (
	"cmp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
)

// checkAPI reports the worst that the targets have against a manifest's apiVersion. Some may be too old to serve it, and
// some too new, and each of those is a finding. Only if all serve it does it matter that it is deprecated, or off by default.
func (s *Scan) checkAPI(m manifest.Manifest, api *k8sversions.API) {
	refusing := s.targets.Without(api.Served)
	if !refusing.IsEmpty() {
		s.reportUnserved(m, api, refusing)
		return
	}

	newestTarget := s.targets.Last()
	switch {
	case api.Deprecated != 0 && api.Deprecated <= newestTarget:
		s.reportAPI(finding.ManifestAPIDeprecated, m, s.deprecationOf(api), newestTarget)
	case api.Default == k8sversions.Off:
		s.reportAPI(finding.ManifestAPIOffByDefault, m, finding.Change{}, newestTarget)
	}
}

// reportUnserved reports a manifest whose apiVersion the refusing targets do not serve:
// once if some of them come before it arrived, and once if some come after it was removed.
func (s *Scan) reportUnserved(m manifest.Manifest, api *k8sversions.API, refusing k8sversions.Releases) {
	introduced := api.Served.First()

	if tooOld := refusing.Without(k8sversions.From(introduced)); !tooOld.IsEmpty() {
		arrival := s.happensIn(introduced, finding.Arrives, finding.ArrivalPlanned)
		s.reportAPI(finding.ManifestAPINotIntroduced, m, finding.Change{Statement: arrival}, tooOld.First())
	}

	if tooNew := refusing.And(k8sversions.From(introduced)); !tooNew.IsEmpty() {
		_, removed := s.table.StateOf(api, tooNew.Last())
		removal := s.happensIn(removed, finding.RemovedIn, finding.RemovalPlanned)
		s.reportAPI(finding.ManifestAPIRemoved, m, finding.Change{Statement: removal}, tooNew.Last())
	}
}

// happensIn states that something happens in a release. The statement has the form
// asFact, or asPlan if the release is later than the table's newest spec, and so may yet turn out otherwise.
func (s *Scan) happensIn(release k8sversions.Release, asFact, asPlan finding.Form) finding.Statement {
	form := asFact
	if release > s.table.Newest() {
		form = asPlan
	}
	return finding.Statement{Form: form, New: finding.Word(release.String())}
}

// deprecationOf states when an apiVersion was deprecated, when it goes if that is known, and whether it is off by default.
func (s *Scan) deprecationOf(api *k8sversions.API) finding.Change {
	change := finding.Change{Statement: s.happensIn(api.Deprecated, finding.DeprecatedIn, finding.DeprecationPlanned)}

	removed := s.table.Removed(api)
	isOff := api.Default == k8sversions.Off
	switch {
	case removed != 0 && isOff:
		change.Remarks = append(change.Remarks, s.happensIn(removed, finding.AndRemovedInAndOff, finding.AndRemovalPlannedAndOff))
	case removed != 0:
		change.Remarks = append(change.Remarks, s.happensIn(removed, finding.AndRemovedIn, finding.AndRemovalPlanned))
	case isOff:
		change.Remarks = append(change.Remarks, finding.Statement{Form: finding.AndOffByDefault})
	}
	return change
}

// reportAPI reports a manifest's apiVersion, and adds what to use instead. That is a version which every target serves or,
// failing that, one that worstTarget does, which is the target that is furthest from taking the manifest as it is.
// A kind without any such version may have a successor of another sort, as PodSecurityPolicy has Pod Security Admission.
func (s *Scan) reportAPI(rule finding.RuleID, m manifest.Manifest, change finding.Change, worstTarget k8sversions.Release) {
	replacement := cmp.Or(s.table.Replacement(m.Kind, s.targets), s.table.Replacement(m.Kind, k8sversions.Only(worstTarget)))
	successor := s.table.API(m.Kind).Instead

	switch {
	case replacement != nil:
		change.Remarks = append(change.Remarks, s.adviceToUse(replacement, m)...)
		change.Replacement = replacement.String()
	case successor != "" && rule != finding.ManifestAPINotIntroduced:
		change.Remarks = append(change.Remarks, finding.Statement{Form: finding.UseInstead, New: finding.Word(successor)})
		change.Replacement = successor
	case rule == finding.ManifestAPIRemoved:
		noOther := finding.Statement{Form: finding.AndNoOtherVersion, About: finding.Word(worstTarget.String())}
		change.Remarks = append(change.Remarks, noOther)
	}
	s.reportManifest(rule, m, change)
}

// reportManifest adds a finding on a manifest as a whole, which names the object and points at its apiVersion.
func (s *Scan) reportManifest(rule finding.RuleID, m manifest.Manifest, change finding.Change) {
	change.Qualifier = &finding.Statement{Form: finding.TheManifest, About: finding.Label(m.Label())}
	s.report(rule, m, finding.Path{}, m.Head(), change)
}

// adviceToUse returns the remarks that tell a user to move a manifest to another API. They name its apiVersion,
// and its kind if that differs. They also warn if only some of the targets serve it, or if it is off by default.
func (s *Scan) adviceToUse(replacement *k8sversions.API, m manifest.Manifest) []finding.Statement {
	name := replacement.APIVersion()
	if replacement.Kind != m.Kind.Kind {
		name += " " + replacement.Kind
	}
	use := finding.Statement{Form: finding.UseInstead, New: finding.Name(name)}

	serving := s.targets.And(replacement.Served)
	isOff := replacement.Default == k8sversions.Off
	switch {
	case serving != s.targets && isOff:
		return []finding.Statement{use, {Form: finding.ServedOnlyOnAndOff, About: finding.Word(serving.String())}}
	case serving != s.targets:
		return []finding.Statement{use, {Form: finding.ServedOnlyOn, About: finding.Word(serving.String())}}
	case isOff:
		return []finding.Statement{use, {Form: finding.ServedButOff}}
	}
	return []finding.Statement{use}
}

// checkUnknownAPI reports a manifest whose kind is meant as a built-in one, though no release in the table has it in that
// version. If every target is later than the table, a built-in group may have gained it since, so it is only a gap.
func (s *Scan) checkUnknownAPI(m manifest.Manifest) {
	if s.targets.First() > s.table.Newest() && s.table.HasGroup(m.Kind.Group) {
		s.tooNew[m.Kind.String()] = true
		return
	}

	change := finding.Change{Statement: finding.Statement{About: finding.Word(s.table.Specs.String())}}
	if intended := s.intendedAPI(m); intended != nil {
		change.Remarks = s.adviceToUse(intended, m)
		change.Replacement = intended.String()
	}
	s.reportManifest(finding.ManifestAPIUnknown, m, change)
}

// intendedAPI guesses which API a manifest of an unknown kind was meant for, or returns nil. That is a kind of the same name
// which the targets serve: in the same group if there is one, and else in any group and any case, as for "v1 deployment".
func (s *Scan) intendedAPI(m manifest.Manifest) *k8sversions.API {
	if inSameGroup := s.table.Replacement(m.Kind, s.targets); inSameGroup != nil {
		return inSameGroup
	}

	for _, api := range s.table.APIs {
		if strings.EqualFold(api.Kind, m.Kind.Kind) && s.targets.Without(api.Served).IsEmpty() {
			// The first that is found may not be the best version of its kind.
			return cmp.Or(s.table.Replacement(api.GroupVersionKind, s.targets), api)
		}
	}
	return nil
}
