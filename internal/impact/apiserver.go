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

// askAPIServer checks the user's custom resources with the API server's own validation code, under the old and the new
// CRD. That is more exact than matching against the schemas, so what the new CRD newly refuses or drops replaces the hits
// found so far. It returns an error for each manifest that could not be validated.
func (m *matcher) askAPIServer(manifests []manifest.Manifest) (problems []error) {
	m.withdrawSchemaMatches()

	for _, object := range manifests {
		crd, oldVersion := m.Old.CustomKind(object.Kind.String())
		if crd == nil || oldVersion == nil || !oldVersion.Served {
			continue
		}
		_, newVersion := m.New.CustomKind(object.Kind.String())

		isRefused := m.judgeChangesToCRD(object, crd.Key, newVersion)
		// An entry in an object's managedFields is read as a manifest too. It names an apiVersion, and has no body.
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

// withdrawSchemaMatches removes the hits that were found from the schemas alone, so that the API server's code can
// decide instead. Hits of safe changes, which are deprecations, stay, since the server accepts deprecated fields.
// A change whose effect validation cannot show, such as a new default, is marked undecided, unless it is in the
// status, which users do not write.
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

// outcomeOf returns what validating an object against the new CRD can show about a change, according to the change's
// rule. It is conclusive for a lower maximum, for example, and inconclusive for a new default, which the server accepts.
func outcomeOf(change *finding.Finding) finding.Outcome { return change.Rule.Row().Admission.Outcome }

// judgeChangesToCRD checks one of the user's objects against the changes to its CRD as a whole and to the CRD's versions.
// It records a hit for each change that makes the API server refuse the object whatever its fields are, such as its
// version no longer being served, and reports whether the object is refused. Other such changes are marked undecided.
// newVersion is the object's version in the new CRD, or nil if that is gone.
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

// refusesEveryVersion reports whether a change to a CRD makes the API server refuse all its existing manifests, in any
// version. Some rules always mean that. A rename does if it renames the kind, so that the manifest's kind is not found in
// the new schema, which a nil newVersion shows.
func (m *matcher) refusesEveryVersion(change *finding.Finding, newVersion *schema.Version) bool {
	if outcomeOf(change) == finding.KindRefused {
		return true
	}

	// A CRD's plural or short names may be renamed too, but only its kind (Defines) is written in a manifest.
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

// validate runs the API server's validation on one of the user's objects, under the old and the new version of its CRD.
// It records a hit for each objection, meaning an error or a dropped field, that only the new version raises.
func (m *matcher) validate(object manifest.Manifest, oldVersion, newVersion *schema.Version) error {
	create := schema.Request{Object: object.Root.Raw}
	before, err := m.serverOf(oldVersion)(create)
	if err != nil {
		return err
	}
	after, err := m.serverOf(newVersion)(create)
	if err != nil {
		return err
	}

	saysRulesNotRun := func(objection schema.Objection) bool { return objection.Kind == schema.RulesNotRun }
	if slices.ContainsFunc(after.Objections, saysRulesNotRun) {
		m.leaveValidationRulesUndecided(object.Kind)
	}

	for _, objection := range newObjections(lists.Reject(after.Objections, saysRulesNotRun), before.Objections) {
		part, path := locate(objection.Path, object.Root, oldVersion.Type)
		m.addObjection(object, part, path, objection)
	}
	return nil
}

// serverOf returns the server for a version of a CRD, which all objects of that version share.
func (m *matcher) serverOf(version *schema.Version) schema.Server {
	if m.servers[version] == nil {
		m.servers[version] = version.NewServer()
	}
	return m.servers[version]
}

// leaveValidationRulesUndecided marks the changes to a kind's CEL rules as undecided. It is called when the API
// server refuses an object for another reason and so skips its CEL rules, which leaves it unknown whether the
// object would pass them.
func (m *matcher) leaveValidationRulesUndecided(kind schema.GroupVersionKind) {
	for _, change := range m.changesReaching[kind.String()] {
		if criterionOf(change) == finding.ByValidator {
			m.undecided[change] = finding.CELNotRun
		}
	}
}

// addObjection records a hit for one of the API server's objections to a manifest: a validation error, or a field that it
// drops. part is the offending value, and path is its field. The hit is listed under the schema change that best explains
// the objection or, if none does, under a new "unexplained change" finding.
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

// evidenceOfObjection returns the evidence that a report shows for a hit: the field, and the API server's answer about
// it. A confidential object, such as one from a Helm release, may hold secrets. For such an object the answer is cut to
// its first words, and the field's path has no map keys.
func evidenceOfObjection(object manifest.Manifest, path finding.Path, objection schema.Objection) finding.Evidence {
	field := objection.Path
	answer := objection.Answer
	if object.IsConfidential {
		field = path.String()
		answer = objection.Summary
	}
	return finding.Evidence{Input: strings.TrimSpace(object.Kind.Kind + " " + field), Answer: answer}
}

// addManifestHit records a hit of a change on a part of a Kubernetes manifest, with the API server's answer, if
// any, as evidence. The hit is certain unless the manifest itself has a doubt, which it has if it came from a
// stored copy that may be out of date.
func (m *matcher) addManifestHit(
	change *finding.Finding, object manifest.Manifest, part document.Value, use finding.Use, evidence finding.Evidence,
) {
	m.hits = append(m.hits, hit{
		change: change, Site: siteInManifest(object, part), use: use, via: object.Via, doubt: object.Doubt, evidence: evidence,
	})
}
