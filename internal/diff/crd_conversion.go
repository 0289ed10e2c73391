package diff

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Versions compares each version of every CRD with the next more mature one, which shows
// what a conversion webhook has to translate. A finding's subject is the earlier version.
func Versions(crds *schema.Schema) (finding.Result, error) {
	// Decoding is most of the work, so all cores do it first. Each entry keeps its result, or its error, for the loop.
	keys := crds.Keys()
	lists.MapInParallel(keys, func(key schema.Key) error {
		_, err := crds.Entries[key].Subject()
		return err
	})

	c := newComparison(crds, crds)
	var withOneVersion []string
	for _, key := range keys {
		entry := crds.Entries[key]
		subject, err := entry.Subject()
		if err != nil {
			return finding.Result{}, err
		}

		if len(subject.CRD.Versions) == 1 {
			withOneVersion = append(withOneVersion, key.Name)
		}
		c.reportStepsBetweenVersions(entry, subject.CRD)
	}

	if len(withOneVersion) > 0 {
		c.addGap(finding.SingleVersion{CRDs: withOneVersion})
	}
	c.addPassedOver(crds.PassedOver, "") // There is only one schema, so the gap names no side.
	finding.Sort(c.result.Findings)
	return c.result, nil
}

// reportStepsBetweenVersions adds the findings between each version of one CRD and the next: v1alpha1 to v1beta1, then to v1.
func (c *comparison) reportStepsBetweenVersions(entry *schema.Entry, crd *schema.CustomResource) {
	for i := 1; i < len(crd.Versions); i++ {
		earlier, later := crd.Versions[i-1], crd.Versions[i]
		w := c.newKindWalker(crd.KindAt(earlier), entry)
		w.qualifier = &finding.Statement{
			Form: finding.BetweenVersions,
			Old:  finding.Word(earlier.Name),
			New:  finding.Word(later.Name),
		}
		w.compareVersions(earlier, later)
		c.addFindingsOf(w)
	}
}

// mismatch is a path at which one version of a CRD differs in shape from the next.
type mismatch struct {
	versions namePair
	path     string
}

// newlyUnconverted returns the fields that differ between neighbouring versions of a CRD that has no conversion
// webhook. Such differences lose data, because the server then only changes an object's apiVersion, and drops the
// fields that do not fit. Differences that the old release already had without a webhook are left out.
func (w *walker) newlyUnconverted(before, after *schema.CustomResource) map[mismatch]bool {
	if after.Conversion == "Webhook" {
		return nil
	}

	mismatches := w.mismatchesIn(after)
	if len(mismatches) > 0 && before.Conversion != "Webhook" {
		for known := range w.mismatchesIn(before) {
			delete(mismatches, known)
		}
	}
	return mismatches
}

// shapeRules are the rules that tell of a field which two versions do not both have, or have with different types.
var shapeRules = []finding.RuleID{
	finding.PropertyAdded, finding.RequiredInputAdded, finding.PropertyRemoved, finding.PropertyRenamed,
	finding.TypeChanged, finding.TypeWidened, finding.TypeNarrowed, finding.CardinalityChanged,
}

// mismatchesIn returns the paths of the fields that are added, removed or retyped from each served or stored version of
// a CRD to the next, which a conversion webhook would have to translate. It compares the versions with temporary
// walkers, whose findings are not reported.
func (w *walker) mismatchesIn(crd *schema.CustomResource) map[mismatch]bool {
	found := map[mismatch]bool{}
	versions := lists.Filter(crd.Versions, isInUse)
	for i := 1; i < len(versions); i++ {
		earlier, later := versions[i-1], versions[i]
		trial := w.newWalker(w.subject, w.entry)
		trial.compareVersions(earlier, later)

		for _, d := range trial.drafts {
			if slices.Contains(shapeRules, d.Rule) {
				found[mismatch{versions: namePair{earlier.Name, later.Name}, path: d.Path.String()}] = true
			}
		}
	}
	return found
}

// noteMissingConversion notes one finding for each pair of a CRD's versions whose fields differ while no webhook
// converts between them. The finding lists the paths of those fields.
func (w *walker) noteMissingConversion(mismatches map[mismatch]bool) {
	pathsOf := map[namePair][]string{}
	for m := range mismatches {
		pathsOf[m.versions] = append(pathsOf[m.versions], m.path)
	}

	byMaturity := func(a, b namePair) int { return schema.CompareVersions(a.old, b.old) }
	for _, versions := range slices.SortedFunc(maps.Keys(pathsOf), byMaturity) {
		paths := pathsOf[versions]
		slices.Sort(paths)

		d := w.note(site{at: entryRoot.In("conversion")}, finding.ConversionMissing).about(finding.Names(paths))
		d.from(finding.Name(versions.old)).to(finding.Name(versions.new))
	}
}
