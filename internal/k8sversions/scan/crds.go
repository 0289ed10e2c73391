package scan

import (
	"bytes"
	"cmp"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema/apiserver"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

const crdKind = "CustomResourceDefinition"

// checkCRD reports what keeps a target Kubernetes release from installing a CRD. At the depth DatedFaults it checks
// only the CEL rules, which is quick, and is where releases differ. At EveryFault it also reports the string formats
// that older releases do not enforce ("late" formats), and runs the rest of the server's validation, unless a cluster
// has taken the CRD already. It passes over a patch, which is no whole CRD, and a v1beta1 CRD, which the server code in
// this program no longer takes.
func (s *Scan) checkCRD(m manifest.Manifest) {
	spec := m.Root.Get("spec")
	hasRules := bytes.Contains(spec.Raw, []byte(`"x-kubernetes-validations"`))
	checksOnlyRules := s.depth == DatedFaults
	if m.Kind.Version != "v1" || checksOnlyRules && !hasRules {
		return
	}
	spec = spec.Open()
	isPatch := !spec.Get("group").Exists() || !spec.Get("names").Exists()
	if isPatch {
		return
	}

	locator := spec.Locator()
	crd, err := apiserver.DecodeCRD(m.Root, nil)
	if err != nil {
		// No release installs a CRD that cannot be decoded.
		everyRelease := kuberelease.From(1) // That is 1.1 and later.
		undecodable := apiserver.DatedRefusal{Releases: everyRelease}
		undecodable.Answer = err.Error()
		s.noteRefusal(m, spec.Value, undecodable)
		return
	}

	// Releases differ in the CEL rules that they take, so these are checked even if one cluster has taken the CRD.
	refusals := crd.RuleRefusals()
	// A cluster keeps the CRDs that it has through any upgrade, even those that it would no longer install.
	isFromRecord := m.Via != "" // Via names what it was found in, such as a stored Helm release.
	hasUID := m.Root.Get("metadata").Open().Get("uid").Exists()
	isStored := isFromRecord || hasUID
	if s.depth == EveryFault && !isStored {
		refusals = append(refusals, crd.OtherRefusals()...)
	}
	for _, refusal := range refusals {
		s.noteRefusal(m, locator.Find(refusal.At), refusal)
	}

	if s.depth == EveryFault {
		for _, format := range crd.LateFormats() {
			s.noteLateFormat(m, locator.Find(format.At), format)
		}
	}
}

// noteRefusal records that some Kubernetes releases do not install a CRD, because of one of its settings. It adds a
// finding if one of them is a target, a release that the scan checks against.
func (s *Scan) noteRefusal(m manifest.Manifest, setting document.Value, refusal apiserver.DatedRefusal) {
	because := reasonFor(refusal, m.IsConfidential)
	s.installingAllCRDs = s.installingAllCRDs.Without(refusal.Releases)
	s.noteLimit(m, setting, refusal.Releases, because)

	refusingTargets := refusal.Releases.And(s.targets)
	if refusal.IsOfRule {
		// A target from before CEL rules already has a finding that it lacks them, or drops them.
		refusingTargets = refusingTargets.And(kuberelease.From(apiserver.FirstWithRules))
	}
	if refusingTargets.IsEmpty() {
		return
	}
	change := finding.Change{
		Statement: Refusal(s.table, refusal.Releases),
		Remarks:   []finding.Statement{because},
		Qualifier: &finding.Statement{Form: finding.TheManifest, About: m.Identity()},
	}
	s.report(finding.ManifestCRDRefused, m, finding.Path{}, setting, change)
}

// reasonFor returns the remark that says what a server refuses in a CRD. The server's answer may quote a value, so it is
// left out for a CRD that comes from a Secret.
func reasonFor(refusal apiserver.DatedRefusal, isConfidential bool) finding.Statement {
	const longestAnswer = 200
	answer := finding.Word(text.Brief(refusal.Answer, longestAnswer))
	if isConfidential {
		answer = "the answer is not shown, since it may quote a value"
	}

	switch {
	case refusal.IsOfRule && refusal.Path != "":
		return finding.Statement{Form: finding.BecauseOfRuleOn, About: finding.Name(refusal.Path), New: answer}
	case refusal.IsOfRule:
		return finding.Statement{Form: finding.BecauseOfRule, New: answer}
	}
	place := cmp.Or(refusal.Path, refusal.Setting, "spec")
	return finding.Statement{Form: finding.BecauseOfSetting, About: finding.Name(place), New: answer}
}

// noteLateFormat records that older Kubernetes releases do not check a string's format in a CRD, and so take any string
// there. Since those ignore the format, they no longer count as honouring all that the scanned manifests say. It adds a
// finding if the scan checks against one of them.
func (s *Scan) noteLateFormat(m manifest.Manifest, setting document.Value, format apiserver.LateFormat) {
	checking := kuberelease.From(format.CheckedFrom)
	s.releasesHonouringAllFields = s.releasesHonouringAllFields.And(checking)
	if s.targets.Without(checking).IsEmpty() {
		return
	}

	statement := finding.Statement{About: finding.Name(format.Format), New: finding.Word(format.CheckedFrom.String())}
	s.reportField(finding.ManifestFormatUnchecked, m, finding.ParsePath(format.Path), setting, finding.Change{Statement: statement})
}
