package impact

import (
	"cmp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// kubeMatcher is a matcher for Kubernetes files, which also remembers the places in them that left a change undecided.
type kubeMatcher struct {
	*matcher
	// patches are those that kustomize applies to the manifests.
	patches    []fragment
	unrendered []unrenderedUse
	// partlyValidated are the objects that only the new release serves, and of which some values were not tried.
	partlyValidated []usage.Site
	// oldFaults are the fields that both releases refuse or drop.
	oldFaults []finding.FieldAt
}

// unrenderedUse is some changes, and the placeholders, patches or templates that could touch each of them.
type unrenderedUse struct {
	changes []*finding.Finding
	sites   []usage.Site
}

// judgeManifests does the checks that only Kubernetes files need, after the matching that all formats share. It has the
// API server's code validate custom resources, follows the paths in Crossplane Compositions, and marks as undecided
// what depends on placeholders, patches or templates. It adds to the files' problems and gaps.
func (m *matcher) judgeManifests(files *userFiles) {
	k := &kubeMatcher{matcher: m, patches: files.kube.patches}

	k.withdrawHitsOnUnknowns(files.kube.objects)
	if m.hasFormat(schema.CRD) {
		problems := k.askAPIServer(files.kube.objects)
		files.Problems = append(files.Problems, problems...)
		k.judgeStoredVersions(files.kube.storedVersions)
	} else {
		k.judgeKindsOnlyInNewSpec(files.kube.objects)
	}
	for _, use := range files.kube.fieldUses {
		k.judgeFieldUse(use)
	}
	k.judgeFragments(files.kube.fragments)

	if places := k.unrenderedPlaces(); len(places) > 0 {
		files.NotFollowed = append(files.NotFollowed, finding.PlacesUnrendered{Places: places})
	}
	k.addGapsInValidation(files)
}

// leaveUndecidedDueTo marks a change as undecided because of what stands at a site, such as a placeholder or a patch,
// and remembers the site so that the report can list it.
func (k *kubeMatcher) leaveUndecidedDueTo(change *finding.Finding, why finding.Indecision, at usage.Site) {
	k.leaveAllUndecided([]*finding.Finding{change}, why, []usage.Site{at})
}

// leaveAllUndecided marks some changes as undecided because of the placeholders, patches or templates at some sites,
// and remembers those sites so that the report can list them. A change that is undecided already keeps its reason.
func (k *kubeMatcher) leaveAllUndecided(changes []*finding.Finding, why finding.Indecision, sites []usage.Site) {
	for _, change := range changes {
		k.undecided[change] = cmp.Or(k.undecided[change], why)
	}
	k.unrendered = append(k.unrendered, unrenderedUse{changes: changes, sites: sites})
}

// unrenderedPlaces lists in order, each as "FILE:LINE", the places that left a change undecided.
// A change that is safe, or has a hit elsewhere, does not count, since the report does not list it as undecided.
func (k *kubeMatcher) unrenderedPlaces() []string {
	hasHit := map[string]bool{}
	for _, h := range k.hits {
		hasHit[h.change.Cause] = true
	}
	isListed := func(change *finding.Finding) bool { return change.Severity != finding.Safe && !hasHit[change.Cause] }

	var sites []usage.Site
	for _, use := range k.unrendered {
		if slices.ContainsFunc(use.changes, isListed) {
			sites = append(sites, use.sites...)
		}
	}
	return placesOf(sites)
}

// placesOf sorts some sites, and lists each of their lines once, as "FILE:LINE".
func placesOf(sites []usage.Site) []string {
	slices.SortFunc(sites, func(a, b usage.Site) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return lists.Distinct(sites, func(site usage.Site) string { return phrase.FileLine(site.File, site.Line) })
}
