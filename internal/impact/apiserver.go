package impact

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// askAPIServer has the API server's own code create each custom resource under the old and the new CRD. What it newly
// refuses or drops takes the place of the hits so far. It returns a problem for each manifest that could not be tried.
func (m *matcher) askAPIServer(manifests []manifest.Manifest) (problems []error) {
	m.withdrawSchemaMatches()

	for _, object := range manifests {
		crd, oldVersion := m.Old.CustomKind(object.Kind.String())
		if crd == nil || oldVersion == nil || !oldVersion.Served {
			continue
		}
		_, newVersion := m.New.CustomKind(object.Kind.String())

		isRefused := m.judgeChangesToCRD(object, crd.Key, newVersion)
		// A record of managed fields has an apiVersion, and no object to validate.
		if isRefused || !object.Root.Exists() {
			continue
		}
		if err := m.validate(object, oldVersion, newVersion); err != nil {
			problem := object.Errorf(object.Head(), "the %s %s cannot be validated: %v", object.Kind.Kind, object.Label(), err)
			problems = append(problems, problem)
		}
	}
	return problems
}

// withdrawSchemaMatches takes back the hits that were found from the schemas alone, so that the API server's code can
// decide instead. Deprecations stay, since the server takes what is deprecated. A change that creating an object
// does not settle is left undecided, unless it is in the status, which is the controller's to write and not the user's.
func (m *matcher) withdrawSchemaMatches() {
	var deprecations []hit
	for _, h := range m.hits {
		switch {
		case h.change.Severity == finding.Safe:
			deprecations = append(deprecations, h)
		case outcomeOf(h.change) != finding.Conclusive && !h.change.Status:
			m.undecided[h.change] = finding.BeyondValidation
		}
	}
	m.hits = deprecations
}

// outcomeOf returns what creating an object under the new CRD tells about a change.
func outcomeOf(change *finding.Finding) finding.Outcome { return change.Rule.Row().Admission.Outcome }

// judgeChangesToCRD holds the changes to a CRD itself and to its versions against one of its objects, and reports whether
// the object is now refused whatever it holds. newVersion is the object's version in the new CRD, or nil if there is none.
func (m *matcher) judgeChangesToCRD(object manifest.Manifest, crd schema.Key, newVersion *schema.Version) (isRefused bool) {
	kind := keyOfManifest(object)
	for _, change := range m.changes {
		isToCRD := change.Subject == crd
		switch {
		case isToCRD && m.refusesEveryVersion(change, newVersion), change.Subject == kind && refusesItsVersion(change):
			m.addManifestHit(change, object, object.Head(), finding.Declares, finding.Evidence{})
			isRefused = true
		case isToCRD, isVersionOf(change.Subject, object.Kind) && outcomeOf(change) == finding.VersionDropped:
			m.undecided[change] = finding.BeyondValidation
		}
	}
	if isRefused {
		return true
	}

	// No change above accounts for it, but the server would not know the kind.
	if newVersion == nil || !newVersion.Served {
		const answer = "no matches for this kind in this version"
		m.addObjection(object, object.Head(), finding.Path{}, schema.Objection{Answer: answer, Summary: answer})
		return true
	}
	return false
}

// refusesEveryVersion reports whether a change to a CRD leaves none of its objects acceptable as they are written.
// newVersion is the version of one such object in the new CRD, and is nil if the new CRD does not have it.
func (m *matcher) refusesEveryVersion(change *finding.Finding, newVersion *schema.Version) bool {
	if outcomeOf(change) == finding.KindRefused {
		return true
	}

	// Of a CRD's names, only the kind is written in a manifest.
	newCRD := m.New.Entries[change.Subject]
	renamesKind := newCRD != nil && change.Change.Replacement != "" && change.Change.Replacement == newCRD.Defines
	return renamesKind && newVersion == nil
}

// refusesItsVersion reports whether a change to one version of a CRD has the API server refuse every object of that version.
func refusesItsVersion(change *finding.Finding) bool {
	outcome := outcomeOf(change)
	return outcome == finding.VersionUnserved || outcome == finding.VersionDropped
}

// isVersionOf reports whether a subject, which is named "group/version/Kind", is the given kind in any of its versions.
func isVersionOf(subject schema.Key, kind schema.GroupVersionKind) bool {
	group, rest, _ := strings.Cut(subject.Name, "/")
	_, name, _ := strings.Cut(rest, "/")
	return group == kind.Group && name == kind.Kind
}

// validate has the API server's code create an object under the old and the new
// version of its CRD, and records a hit for each objection that only the new one raises.
func (m *matcher) validate(object manifest.Manifest, oldVersion, newVersion *schema.Version) error {
	before, err := oldVersion.Admit(object.Root.Raw)
	if err != nil {
		return err
	}
	after, err := newVersion.Admit(object.Root.Raw)
	if err != nil {
		return err
	}

	saysRulesNotRun := func(objection schema.Objection) bool { return objection.Kind == schema.RulesNotRun }
	if slices.ContainsFunc(after, saysRulesNotRun) {
		m.leaveValidationRulesUndecided(object.Kind)
	}

	for _, objection := range newObjections(lists.Reject(after, saysRulesNotRun), before) {
		part, path := locate(objection.Path, object.Root, oldVersion.Type)
		m.addObjection(object, part, path, objection)
	}
	return nil
}

// leaveValidationRulesUndecided leaves the changes to a kind's CEL rules undecided. It is for
// an object that the API server refuses for another reason first, after which it does not run those rules.
func (m *matcher) leaveValidationRulesUndecided(kind schema.GroupVersionKind) {
	for _, change := range m.changesReaching[kind.String()] {
		if criterionOf(change) == finding.ByValidator {
			m.undecided[change] = finding.CELNotRun
		}
	}
}

// addObjection records a hit for what the API server has against a part of an object, which is the field at path.
// The hit goes to the change that explains the objection best or, if none does, to an unexplained change at that field.
func (m *matcher) addObjection(object manifest.Manifest, part document.Value, path finding.Path, objection schema.Objection) {
	use := finding.Refused
	form := finding.NowRefused
	if objection.Kind == schema.Pruned {
		use = finding.Dropped
		form = finding.NowDropped
	}

	at := finding.Place{Subject: keyOfManifest(object), Path: path}
	change := m.bestExplanation(objection, at)
	if change == nil {
		change = m.findOrAddChange(finding.UnexplainedChange, at, finding.Field, form)
	}
	m.addManifestHit(change, object, part, use, evidenceOfObjection(object, path, objection))
}

// evidenceOfObjection returns the API server's answer, and the field that it is about. Nothing in a Helm release may
// be shown, so for an object from one it has only the answer's first words, and the field's path without the keys of maps.
func evidenceOfObjection(object manifest.Manifest, path finding.Path, objection schema.Objection) finding.Evidence {
	field := objection.Path
	answer := objection.Answer
	if object.IsConfidential {
		field = path.String()
		answer = objection.Summary
	}
	return finding.Evidence{Input: strings.TrimSpace(object.Kind.Kind + " " + field), Answer: answer}
}

// addManifestHit records that a change hits a part of a manifest. It is uncertain only if the manifest may be out of date.
func (m *matcher) addManifestHit(
	change *finding.Finding, object manifest.Manifest, part document.Value, use finding.Use, evidence finding.Evidence,
) {
	m.hits = append(m.hits, hit{
		change: change, Site: siteInManifest(object, part), use: use, via: object.Via, doubt: object.Doubt, evidence: evidence,
	})
}
