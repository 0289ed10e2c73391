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
	c := newComparison(crds, crds)
	var withOneVersion []string
	for _, key := range crds.Keys() {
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
	c.addPassedOver(crds.PassedOver, "")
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

// newlyUnconverted finds the differences in shape between a CRD's versions that no webhook converts. Without one, the server
// only relabels an object, and drops what does not fit. Differences that the old release left unconverted too are left out.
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

// mismatchesIn finds the paths at which each version of a CRD that is in use differs in shape from the next.
// It compares them with walkers of its own, whose notes become no findings.
func (w *walker) mismatchesIn(crd *schema.CustomResource) map[mismatch]bool {
	found := map[mismatch]bool{}
	versions := lists.Filter(crd.Versions, isInUse)
	for i := 1; i < len(versions); i++ {
		earlier, later := versions[i-1], versions[i]
		trial := w.newWalker(w.subject, w.entry)
		trial.compareVersions(earlier, later)

		for _, n := range trial.notes {
			if slices.Contains(shapeRules, n.Rule) {
				found[mismatch{versions: namePair{earlier.Name, later.Name}, path: n.Path.String()}] = true
			}
		}
	}
	return found
}

// noteMissingConversion makes one note for each pair of versions that differ with nothing to convert between them.
// The note lists the paths at which they differ.
func (w *walker) noteMissingConversion(mismatches map[mismatch]bool) {
	pathsOf := map[namePair][]string{}
	for m := range mismatches {
		pathsOf[m.versions] = append(pathsOf[m.versions], m.path)
	}

	byMaturity := func(a, b namePair) int { return schema.CompareVersions(a.old, b.old) }
	for _, versions := range slices.SortedFunc(maps.Keys(pathsOf), byMaturity) {
		paths := pathsOf[versions]
		slices.Sort(paths)

		n := w.note(site{at: entryRoot.In("conversion")}, finding.ConversionMissing).about(finding.Names(paths))
		n.from(finding.Name(versions.old)).to(finding.Name(versions.new))
	}
}
