package scan

import (
	"cmp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// checkAPI checks a manifest's apiVersion against the targets, the Kubernetes releases that the user wants to run on.
// If some target does not serve it, that is reported. Otherwise it is reported if it is deprecated in the newest
// target, or failing that, if it is off by default.
func (s *Scan) checkAPI(m manifest.Manifest, api *k8sversions.API) {
	notServing := s.targets.Without(api.Served)
	if !notServing.IsEmpty() {
		s.reportUnserved(m, api, notServing)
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

// reportUnserved reports a manifest whose apiVersion some of the target Kubernetes releases, those in notServing, do
// not serve. It adds one finding if some of them are older than the apiVersion, and one if some come after its removal.
func (s *Scan) reportUnserved(m manifest.Manifest, api *k8sversions.API, notServing kuberelease.Releases) {
	tooOld, tooNew := splitAtIntroduction(api, notServing)
	if !tooOld.IsEmpty() {
		arrival := s.happensIn(api.Served.First(), finding.Arrives, finding.ArrivalPlanned)
		s.reportAPI(finding.ManifestAPINotIntroduced, m, finding.Change{Statement: arrival}, tooOld.First())
	}
	if !tooNew.IsEmpty() {
		_, removed := s.table.StateOf(api, tooNew.Last())
		removal := s.happensIn(removed, finding.RemovedIn, finding.RemovalPlanned)
		s.reportAPI(finding.ManifestAPIRemoved, m, finding.Change{Statement: removal}, tooNew.Last())
	}
}

// splitAtIntroduction divides some releases that do not serve an API into those that are older than it, and those that
// come after its removal.
func splitAtIntroduction(api *k8sversions.API, notServing kuberelease.Releases) (tooOld, tooNew kuberelease.Releases) {
	sinceIntroduction := kuberelease.From(api.Served.First())
	return notServing.Without(sinceIntroduction), notServing.And(sinceIntroduction)
}

// happensIn returns a finding's statement that an API arrives, is deprecated or is removed in a Kubernetes release. It
// has the form asFact, such as RemovedIn, if the lifecycle table has that release's spec. For a later release it has
// the form asPlan, such as RemovalPlanned, because plans can change.
func (s *Scan) happensIn(release kuberelease.Release, asFact, asPlan finding.Form) finding.Statement {
	form := asFact
	if release > s.table.Newest() {
		form = asPlan
	}
	return finding.Statement{Form: form, New: finding.Word(release.String())}
}

// deprecationOf returns the facts for a finding about a deprecated apiVersion: the Kubernetes release that deprecated
// it, and a remark that gives the release that removes it, if known, and says whether clusters have it off by default.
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

// reportAPI adds a finding about a manifest's apiVersion, with advice on what to use instead. worstTarget is the
// Kubernetes release that the advice is for, among those that the scan checks against: the oldest for an API that is
// too new, and otherwise the newest.
func (s *Scan) reportAPI(rule finding.RuleID, m manifest.Manifest, change finding.Change, worstTarget kuberelease.Release) {
	s.adviseReplacement(&change, s.table.API(m.Kind), worstTarget)
	s.reportManifest(rule, m, change)
}

// adviseReplacement adds to a finding what to use instead of an API. It prefers an apiVersion that all of the target
// Kubernetes releases serve. Failing that, it takes one that worstTarget serves. A kind without any such version may
// have a successor that is not a kind, as PodSecurityPolicy has Pod Security Admission.
func (s *Scan) adviseReplacement(change *finding.Change, api *k8sversions.API, worstTarget kuberelease.Release) {
	kind := api.GroupVersionKind
	replacement := cmp.Or(s.table.Replacement(kind, s.targets), s.table.Replacement(kind, kuberelease.Only(worstTarget)))
	state, _ := s.table.StateOf(api, worstTarget)

	switch {
	case replacement != nil:
		change.Remarks = append(change.Remarks, s.adviceToUse(replacement, kind)...)
		change.Replacement = replacement.String()
	case api.Instead != "" && state != k8sversions.NotYetIntroduced:
		change.Remarks = append(change.Remarks, finding.Statement{Form: finding.UseInstead, New: finding.Word(api.Instead)})
		change.Replacement = api.Instead
	case state == k8sversions.Removed:
		noOther := finding.Statement{Form: finding.AndNoOtherVersion, About: finding.Word(worstTarget.String())}
		change.Remarks = append(change.Remarks, noOther)
	}
}

// reportManifest adds a finding on a manifest as a whole, which names the object and points at its apiVersion.
func (s *Scan) reportManifest(rule finding.RuleID, m manifest.Manifest, change finding.Change) {
	change.Qualifier = &finding.Statement{Form: finding.TheManifest, About: m.Identity()}
	s.report(rule, m, finding.Path{}, m.Head(), change)
}

// adviceToUse returns the remarks of a finding that tell a user to move from a kind to another API. They name its
// apiVersion, and its kind if that differs. They also warn if only some of the Kubernetes releases that the scan
// targets serve it, or if it is off by default.
func (s *Scan) adviceToUse(replacement *k8sversions.API, from schema.GroupVersionKind) []finding.Statement {
	name := replacement.APIVersion()
	if replacement.Kind != from.Kind {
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

// checkUnknownAPI reports a manifest that looks like a built-in kind, but that no known Kubernetes release serves, such
// as apps/v2 Deployment. It suggests the API that was probably meant. If all of the target releases are newer than the
// lifecycle table, a built-in group may have gained the kind since, so it is recorded as a gap instead.
func (s *Scan) checkUnknownAPI(m manifest.Manifest) {
	if s.targets.First() > s.table.Newest() && s.table.HasGroup(m.Kind.Group) {
		s.tooNew[m.Kind.String()] = true
		return
	}

	change := finding.Change{Statement: finding.Statement{About: finding.Word(s.table.Specs.String())}}
	if intended := s.intendedAPI(m); intended != nil {
		change.Remarks = s.adviceToUse(intended, m.Kind)
		change.Replacement = intended.String()
	}
	s.reportManifest(finding.ManifestAPIUnknown, m, change)
}

// intendedAPI guesses which API the author of a manifest with an unknown apiVersion or kind meant, so that the finding
// can suggest it. It looks for a kind of the same name that all of the target Kubernetes releases serve: first in the
// same group, and then in any group and ignoring case, so that "v1 deployment" gives apps/v1 Deployment. It returns nil
// if there is none.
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
