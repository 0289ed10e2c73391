package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fragment is a part of the user's files that may become a Kubernetes object, or change one, once another program has
// rendered it: a patch, a template, or a manifest inside something else. It gives no hit, since the files do not show the
// result. The changes that it could touch are left undecided.
type fragment struct {
	usage.Site
	why   finding.Indecision
	kinds kindPattern
	// value has the fields that the fragment sets. It is nil if the fragment may use anything of its kinds.
	value *usage.Value
	// declaresObject says that it names a kind to make an object of, so that changes to the kind as a whole concern it.
	declaresObject bool
}

// isOpaque reports whether it is unknown which fields the patch or template sets, so that any change to its kinds could
// concern it.
func (f fragment) isOpaque() bool { return f.value == nil }

// kindPattern stands for the kinds that have its group, its version and its name. Each of those may be a wildcard.
type kindPattern schema.GroupVersionKind

// wildcard is the part of a kindPattern that the files do not tell.
const wildcard = "*"

// anyKind stands for every kind.
var anyKind = kindPattern{Group: wildcard, Version: wildcard, Kind: wildcard}

// These match the three parts of a kind where they are written out, and are neither a placeholder nor a variable.
var (
	literalGroup   = lazyregexp.New(`^[a-z0-9.-]+$`)
	literalVersion = lazyregexp.New(`^v\d\w*$`)
	literalKind    = lazyregexp.New(`^[A-Z][A-Za-z0-9]*$`)
)

// patternOf returns the Kubernetes kinds that an apiVersion and a kind may stand for. A part that is empty or holds a
// placeholder matches anything, so "acme.io/${VERSION}" and "Queue" stand for acme.io's Queue in every version.
func patternOf(apiVersion, kind string) kindPattern {
	written := schema.KindOf(apiVersion, kind)
	pattern := patternOfParts(written.Group, written.Version, written.Kind)

	// An apiVersion such as "v1" does not leave its group open: it is of the core group, which has no name.
	isOfCoreGroup := written.Group == "" && pattern.Version != wildcard
	if isOfCoreGroup {
		pattern.Group = ""
	}
	return pattern
}

// patternOfParts returns the pattern for the Kubernetes kinds with a group, a version and a name. A part that is empty
// or is no literal name, such as the placeholder ${KIND}, becomes a wildcard that matches anything.
func patternOfParts(group, version, kind string) kindPattern {
	pattern := anyKind
	if literalGroup.MatchString(group) {
		pattern.Group = group
	}
	if literalVersion.MatchString(version) {
		pattern.Version = version
	}
	if literalKind.MatchString(kind) {
		pattern.Kind = kind
	}
	return pattern
}

// matches reports whether a kind is one of those that the pattern stands for.
func (p kindPattern) matches(kind schema.GroupVersionKind) bool {
	return (p.Group == wildcard || p.Group == kind.Group) &&
		(p.Version == wildcard || p.Version == kind.Version) &&
		(p.Kind == wildcard || p.Kind == kind.Kind)
}

// addFragment records a patch, a template or an embedded manifest, whose result the files do not show. judgeFragments
// later marks the changes that it could touch as undecided.
func (u *userFiles) addFragment(f fragment) { u.kube.fragments = append(u.kube.fragments, f) }

// addOpaqueFragment records something at a site that was not read or not run, such as a template or a remote base, and
// that may use any field of some kinds. Every change to those kinds is later marked as undecided.
func (u *userFiles) addOpaqueFragment(site usage.Site, kinds kindPattern) {
	u.addFragment(fragment{Site: site, why: finding.NotRendered, kinds: kinds})
}

// markPartialAtEveryDepth notes that a patch may merge more into each object and list in a value, at every depth. A
// field that such an object lacks then does not count as left out.
func markPartialAtEveryDepth(value *usage.Value) {
	value.Partial = value.Form == usage.Record || value.Form == usage.List
	for _, part := range value.Parts() {
		markPartialAtEveryDepth(part)
	}
}

// changedKind is a kind of the old schema that some change reaches.
type changedKind struct {
	schema.GroupVersionKind
	// toWhole are the changes to the kind as a whole, and to its CRD.
	toWhole []*finding.Finding
}

// judgeFragments marks as undecided the changes that could touch the fragments: the patches, templates and embedded
// manifests among the user's files. They give no hits, since the files do not show what they render to.
func (k *kubeMatcher) judgeFragments(fragments []fragment) {
	if len(fragments) == 0 {
		return
	}

	changed := k.changedKinds()
	for _, group := range lists.Groups(fragments, func(f fragment) kindPattern { return f.kinds }) {
		pattern := group[0].kinds
		kinds := lists.Filter(changed, func(kind changedKind) bool { return pattern.matches(kind.GroupVersionKind) })

		// The fragments that may use anything all touch the same changes, so those are worked out once.
		if opaque := lists.Filter(group, fragment.isOpaque); len(opaque) > 0 {
			sites := lists.Map(opaque, func(f fragment) usage.Site { return f.Site })
			k.leaveAllUndecided(k.changesTouchedIn(opaque[0], kinds), opaque[0].why, sites)
		}
		for _, f := range lists.Reject(group, fragment.isOpaque) {
			k.leaveAllUndecided(k.changesTouchedIn(f, kinds), f.why, []usage.Site{f.Site})
		}
	}
}

// changesTouchedIn returns the changes that would concern a patch or a template if it turned out to be for any of the
// given kinds. The files may leave its kind open, so several may have to be tried.
func (k *kubeMatcher) changesTouchedIn(f fragment, kinds []changedKind) []*finding.Finding {
	var touched []*finding.Finding
	for _, kind := range kinds {
		touched = append(touched, k.changesTouchedBy(f, kind)...)
	}
	return touched
}

// changedKinds lists, sorted by name, the old schema's Kubernetes kinds whose users any change concerns, so that
// patches and templates are tried only against those. Each comes with the changes that are not to any one field of it,
// such as its removal.
func (k *kubeMatcher) changedKinds() []changedKind {
	toWhole := map[schema.GroupVersionKind][]*finding.Finding{}
	for name := range k.changesForUsersOf {
		crd := schema.Key{Kind: schema.KindCRD, Name: name}
		if subject := k.Old.Find(crd); subject != nil {
			// Every change to a CRD itself, such as a new scope, concerns its whole kind in every version.
			for _, version := range subject.CRD.Versions {
				ofVersion := subject.CRD.KindAt(version)
				toWhole[ofVersion] = append(toWhole[ofVersion], k.changesForUsersOf[name]...)
			}
		} else if strings.Contains(name, "/") {
			// Only the name of a kind, such as batch/v1/Job, has a slash. The others are those of shared types.
			kind := kindNamed(name)
			wholeKind := finding.Place{Subject: keyOfKind(kind)}
			toWhole[kind] = append(toWhole[kind], k.changesAt[wholeKind]...)
		}
	}

	var kinds []changedKind
	for kind, changes := range toWhole {
		kinds = append(kinds, changedKind{GroupVersionKind: kind, toWhole: changes})
	}
	slices.SortFunc(kinds, func(a, b changedKind) int { return cmp.Compare(a.String(), b.String()) })
	return kinds
}

// changesTouchedBy returns the changes that would concern a patch or a template if it were of the given kind. If its
// fields are not known, every change to the kind or to any of its fields would. Otherwise it returns the changes that
// would hit a manifest with those fields. If the fragment makes an object of its own, it adds the changes to the kind
// as a whole.
func (k *kubeMatcher) changesTouchedBy(f fragment, kind changedKind) []*finding.Finding {
	if f.isOpaque() {
		return slices.Concat(kind.toWhole, k.changesForUsersOf[kind.String()])
	}

	// A CEL rule on the whole object may read any field that the fragment sets.
	touched := lists.Filter(kind.toWhole, func(change *finding.Finding) bool {
		isToCELRule := criterionOf(change) == finding.ByValidator
		return f.declaresObject || isToCELRule
	})

	// The fragment is tried as if it were an object, and its hits are then taken back.
	hitsBefore := len(k.hits)
	k.judgeArguments(&usage.Object{Site: f.Site, Key: keyOfKind(kind.GroupVersionKind), Arguments: func() *usage.Value { return f.value }})
	for _, h := range k.hits[hitsBefore:] {
		touched = append(touched, h.change)
	}
	k.hits = k.hits[:hitsBefore]
	return touched
}
