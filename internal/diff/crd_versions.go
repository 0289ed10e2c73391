package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/diff/decide"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareVersionLists compares the versions of a CRD between two releases, and checks that objects can still be
// converted between the new release's versions. For an added CRD, before has no versions.
//
// Each version is a separate subject, so the outcome holds w, which is the walker of the CRD as a whole, and one more
// walker for each old version and each newly served one.
func (w *walker) compareVersionLists(before, after *schema.CustomResource) crdOutcome {
	outcome := crdOutcome{walkers: []*walker{w}}
	for _, version := range before.Versions {
		outcome.walkers = append(outcome.walkers, w.walkOldVersion(w.entry, before, after, version))
	}

	for _, version := range after.Versions {
		earlier := before.Version(version.Name)
		wasServed := earlier != nil && earlier.Served
		if version.Served && !wasServed {
			added := w.newKindWalker(after.KindAt(version), w.entry)
			added.note(site{at: version.At}, finding.KindAdded)
			outcome.walkers = append(outcome.walkers, added)
		}
	}

	mismatches := w.newlyUnconverted(before, after)
	if len(mismatches) > 0 && after.Conversion == "" {
		// Packaging often patches a webhook into a CRD that names no strategy, so this is only a gap.
		outcome.withoutConversion = w.entry.Name
	} else {
		w.noteMissingConversion(mismatches)
	}
	return outcome
}

// walkOldVersion returns a walker with the findings on one version of the old release of a CRD: that it was removed or
// is no longer served, or else how it changed. entry is the new release of the CRD, whose lines the findings show.
func (c *comparison) walkOldVersion(entry *schema.Entry, before, after *schema.CustomResource, was *schema.Version) *walker {
	kind := before.KindAt(was)
	w := c.newKindWalker(kind, entry)

	is := after.Version(was.Name)
	isGone := is == nil
	s := site{at: entryRoot.In("versions")}
	if !isGone {
		s.at = is.At
	}

	replacement := replacementVersion(after, was.Name)
	switch {
	case isGone && was.Storage:
		w.noteRemoval(s, finding.StorageVersionRemoved, was.Deprecation, replacement).sharingCauseOfVersion(kind)
	case was.Served && (isGone || !is.Served):
		w.noteRemoval(s, finding.KindRemoved, was.Deprecation, replacement).sharingCauseOfVersion(kind)
	case isGone:
		d := w.note(s, finding.UnservedVersionRemoved).because(string(finding.UnservedVersionRemoved), kind.APIVersion())
		d.Change.WasDeprecated = was.Deprecation.Is
	case isInUse(was):
		w.compareDeprecations(s, was.Deprecation, is.Deprecation, replacement)
		w.comparePruning(s, before.NeverPrunes, after.NeverPrunes)
		w.compareVersions(was, is)
		w.release = &release{
			kind: kind,
			old:  decide.Side{Version: was, NeverPrunes: before.NeverPrunes},
			new:  decide.Side{Version: is, NeverPrunes: after.NeverPrunes},
		}
	}
	return w
}

// isInUse reports whether objects can exist in a CRD's version, because the server either serves it or stores objects
// in it.
func isInUse(version *schema.Version) bool { return version.Served || version.Storage }

// replacementVersion returns the apiVersion to recommend in place of a CRD's removed or deprecated version: the most
// mature of the other served versions, such as example.com/v1. It returns "" if no other is served.
func replacementVersion(crd *schema.CustomResource, replaced string) string {
	var others []schema.GroupVersionKind
	for _, version := range crd.Versions {
		if version.Served && version.Name != replaced {
			others = append(others, crd.KindAt(version))
		}
	}
	return mostMatureAPIVersion(others)
}

// compareVersions compares the schemas, subresources and selectable fields of two versions of a CRD. They are either
// the same version in two releases, or two versions in one release, such as v1beta1 and v1.
func (w *walker) compareVersions(before, after *schema.Version) {
	s := site{at: after.At, direction: schema.Input}
	w.compareTypes(s.withTypes(before.Type, after.Type), before.Type, after.Type)

	w.compareFeatures(after.At, subresources, before.Subresources, after.Subresources)
	w.compareFeatures(after.At, selectableFields, before.SelectableFields, after.SelectableFields)
	if slices.Contains(before.Subresources, "scale") && slices.Contains(after.Subresources, "scale") {
		w.compareScalePaths(site{at: after.At.In("subresources").In("scale")}, before.ScalePaths, after.ScalePaths)
	}
}

// compareScalePaths notes each change to the settings of a CRD's scale subresource, such as specReplicasPath.
func (w *walker) compareScalePaths(s site, before, after map[string]string) {
	for _, setting := range keysOfEither(before, after) {
		was, is := before[setting], after[setting]
		if was == is {
			continue
		}

		if was == "" {
			w.note(s, finding.FeatureAdded).as(finding.ScaleSettingAdded).about(finding.Name(setting))
		} else {
			w.note(s, finding.UnexplainedChange).as(finding.ScaleSettingChanged).about(finding.Name(setting)).withTexts(was, is)
		}
	}
}
