package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// askAPIServer checks the user's custom resources with the API server's own validation code, under the old and the new
// CRD. That is more exact than matching against the schemas, so what the new CRD newly refuses or drops replaces the hits
// found so far. For an object that only the new CRD serves, that is all that it refuses or drops. It returns an error for
// each manifest that could not be validated.
func (k *kubeMatcher) askAPIServer(objects []*kubeObject) (problems []error) {
	k.withdrawSchemaMatches()

	var trials []*trial
	for _, object := range objects {
		crd, oldVersion := k.Old.CustomKind(object.Key.Name)
		_, newVersion := k.New.CustomKind(object.Key.Name)

		switch {
		case isServed(oldVersion):
			isRefused := k.judgeChangesToCRD(object, crd.Key, newVersion)
			if !isRefused && !object.namesOnlyItsKind {
				trials = append(trials, &trial{object: object, oldVersion: oldVersion, newVersion: newVersion})
			}
		case isServed(newVersion):
			if crd != nil {
				k.leaveChangesToCRDUndecided(object, crd.Key)
			}
			if !object.namesOnlyItsKind {
				trials = append(trials, &trial{object: object, newVersion: newVersion})
			}
		}
	}

	runTrials(trials)
	for _, tried := range trials {
		if tried.err == nil {
			k.judgeTrial(tried)
			continue
		}
		m := tried.object.manifest
		problems = append(problems, m.Errorf(m.Head(), "the %s %s cannot be validated: %v", m.Kind.Kind, m.Label(), tried.err))
	}
	return problems
}

// isServed reports whether a CRD has a version, which may be nil, and serves it.
func isServed(version *schema.Version) bool { return version != nil && version.Served }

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
func (m *matcher) judgeChangesToCRD(object *kubeObject, crd schema.Key, newVersion *schema.Version) (isRefused bool) {
	kind := object.Key
	for _, change := range m.changes {
		isToCRD := change.Subject == crd
		switch {
		case isToCRD && m.refusesEveryVersion(change, newVersion), change.Subject == kind && refusesItsVersion(change):
			m.addManifestHit(change, object, object.Site, finding.Declares, finding.Evidence{}, noDoubt)
			isRefused = true
		case concernsEveryVersion(change, crd, object.manifest.Kind):
			m.undecided[change] = finding.BeyondValidation
		}
	}
	if isRefused {
		return true
	}

	// No change above accounts for it, but the server would not know the kind.
	if !isServed(newVersion) {
		const answer = "no matches for this kind in this version"
		m.addObjection(object, object.Site, finding.Path{}, schema.Objection{Answer: answer, Summary: answer}, noDoubt)
		return true
	}
	return false
}

// leaveChangesToCRDUndecided handles an object in a version that only the new release serves. It marks as undecided the
// changes to its CRD as a whole, and those that drop a version. None of them refuses the manifest, but the cluster may
// still store the object in a dropped version.
func (m *matcher) leaveChangesToCRDUndecided(object *kubeObject, crd schema.Key) {
	for _, change := range m.changes {
		if concernsEveryVersion(change, crd, object.manifest.Kind) {
			m.undecided[change] = finding.BeyondValidation
		}
	}
}

// concernsEveryVersion reports whether a change may matter to the users of a CRD's kind, whichever version they write.
// A change to the CRD as a whole may. So may the removal of any version, since a cluster may store objects in it.
func concernsEveryVersion(change *finding.Finding, crd schema.Key, kind schema.GroupVersionKind) bool {
	return change.Subject == crd || isVersionOf(change.Subject, kind) && outcomeOf(change) == finding.VersionDropped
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
	named := kindNamed(subject.Name)
	return named.Group == kind.Group && named.Kind == kind.Kind
}

// judgeTrial turns the API server's answers about one manifest, under the old and the new CRD, into hits. Each error or
// dropped field (an objection) that only the new CRD raises is a hit. One that both raise is only noted.
//
// If the manifest is incomplete, the server got made-up values in place of its placeholders and patched fields. So the
// changes that depend on those are left undecided.
func (k *kubeMatcher) judgeTrial(tried *trial) {
	object := tried.object
	isOnlyInNewRelease := tried.oldVersion == nil
	// Made-up values hide faults. They are normally reported by leaving changes undecided, as below. But a version that
	// only the new release serves has no changes, so the manifest itself is listed as a gap.
	if isOnlyInNewRelease && object.isIncomplete() {
		k.partlyValidated = append(k.partlyValidated, object.Site)
	}

	unknowns := k.unknownFieldsOf(object)
	for _, change := range k.changesForUsersOf[object.Key.Name] {
		if field, isFound := k.findDecidingUnknown(change, unknowns); isFound {
			k.leaveUndecidedDueTo(change, object.whyIncomplete, field.Site)
		}
	}

	saysRulesNotRun := func(objection schema.Objection) bool { return objection.Kind == schema.RulesNotRun }
	if slices.ContainsFunc(tried.underNew, saysRulesNotRun) {
		k.leaveValidationRulesUndecided(object.Key)
	}

	objections := lists.Reject(tried.underNew, saysRulesNotRun)
	caused := newObjections(objections, tried.underOld)
	k.noteOldFaults(tried, lists.Without(objections, caused), unknowns)

	writtenFor := cmp.Or(tried.oldVersion, tried.newVersion)
	for _, objection := range caused {
		part, path := locate(objection.Path, object.Arguments(), writtenFor.Type)
		change := k.bestExplanation(objection, finding.Place{Subject: object.Key, Path: path})
		// The objection may go away once the real values and patches are filled in. It is then no hit, and the change
		// that explains it is left undecided. If no change explains it, it is put down to the made-up values, and
		// dropped.
		mayBeSpurious := object.isIncomplete() && k.mayBeDueToIncompleteness(objection, part, change, unknowns)

		switch {
		case !mayBeSpurious:
			k.addObjection(object, part.Site, path, objection, k.doubtIfPatchMayMend(objection, change, object))
		case change != nil:
			k.leaveUndecidedDueTo(change, object.whyIncomplete, part.Site)
		}
	}
}

// noteOldFaults records, for the report's gaps, the fields of a manifest that the API server refuses or drops under
// both releases. They are no hits, but someone who has just changed an apiVersion to one that both releases serve has
// to hear of them. A fault is left out if rendering the manifest, or a patch, may mend it. underNew are the server's
// objections under the new release, and unknowns are the fields that placeholders or patches fill in.
func (k *kubeMatcher) noteOldFaults(tried *trial, underNew []schema.Objection, unknowns []unknownField) {
	object := tried.object
	var noChange *finding.Finding // No change explains a fault that both releases have.
	for _, objection := range underNew {
		if !slices.Contains(tried.underOld, objection) {
			continue
		}
		part, path := locate(objection.Path, object.Arguments(), tried.newVersion.Type)
		mayBeSpurious := object.isIncomplete() && k.mayBeDueToIncompleteness(objection, part, noChange, unknowns)
		if !mayBeSpurious && k.doubtIfPatchMayMend(objection, noChange, object) == noDoubt {
			k.oldFaults = append(k.oldFaults, finding.FieldAt{Path: path, File: part.File, Line: part.Line})
		}
	}
}

// mayBeDueToIncompleteness reports whether the API server's objection to a manifest with placeholders or patches might
// not be raised once those are filled in. The server saw made-up values for the fields in unknowns, and nothing of what
// a patch has yet to add. part is the value objected to, and change explains the objection, or is nil.
func (k *kubeMatcher) mayBeDueToIncompleteness(
	objection schema.Objection, part *usage.Value, change *finding.Finding, unknowns []unknownField,
) bool {
	switch {
	case objection.Kind == schema.Pruned:
		// A field is dropped for its name, whatever its value.
		return false
	case part.Form == usage.Unknown:
		return true
	case part.Form == usage.Scalar, objection.Kind == schema.Mistyped:
		// The value, or at least its type, is written out.
		return false
	case part.Partial:
		// A patch may add to this list or object.
		return true
	case objection.Kind == schema.Missing:
		// Nothing will add the missing field.
		return false
	case objection.Kind == schema.Repeated, change == nil:
		// Made-up items may equal one another, and any made-up value may be behind an unexplained objection.
		return holdsUnknown(part)
	}
	// The objection may be due to a made-up value, if the changed validation reads one.
	_, readsUnknown := k.findDecidingUnknown(change, unknowns)
	return readsUnknown
}

// holdsUnknown reports whether a value, or anything inside it, is unknown.
func holdsUnknown(value *usage.Value) bool {
	return value.Form == usage.Unknown || slices.ContainsFunc(value.Parts(), holdsUnknown)
}

// leaveValidationRulesUndecided marks the changes to a kind's CEL rules as undecided. It is called when the API
// server refuses an object for another reason and so skips its CEL rules, which leaves it unknown whether the
// object would pass them.
func (m *matcher) leaveValidationRulesUndecided(kind schema.Key) {
	for _, change := range m.changesForUsersOf[kind.Name] {
		if criterionOf(change) == finding.ByValidator || m.celRuleRequiring(change) != nil {
			m.undecided[change] = finding.CELNotRun
		}
	}
}

// addObjection records a hit for one of the API server's objections to a manifest: a validation error, or a field that it
// drops. site is that of the offending value, and path is its field. The hit is listed under the schema change that best explains
// the objection or, if none does, under a new "unexplained change" finding.
func (m *matcher) addObjection(object *kubeObject, site usage.Site, path finding.Path, objection schema.Objection, doubt text.Rich) {
	use := finding.Refused
	form := finding.NowRefused
	if objection.Kind == schema.Pruned {
		use = finding.Dropped
		form = finding.NowDropped
	}

	at := finding.Place{Subject: object.Key, Path: path}
	change := m.bestExplanation(objection, at)
	if change == nil {
		change = m.findOrAddChange(finding.UnexplainedChange, at, finding.Field, form)
	}
	m.addManifestHit(change, object, site, use, evidenceOfObjection(object.manifest, path, objection), doubt)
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
// any, as evidence. The hit is certain unless a doubt is given or the manifest itself has one, which it has if it
// came from a stored copy that may be out of date.
func (m *matcher) addManifestHit(
	change *finding.Finding, object *kubeObject, site usage.Site, use finding.Use, evidence finding.Evidence, doubt text.Rich,
) {
	m.hits = append(m.hits, hit{
		change: change, Site: site, use: use, via: object.Via, doubt: cmp.Or(doubt, object.Doubt), evidence: evidence,
	})
}
