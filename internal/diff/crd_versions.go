package diff

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Versions compares each version of every CRD with the next more mature one, which shows
// what a conversion webhook has to translate. A finding's subject is the earlier version.
func Versions(crds *schema.Schema) (finding.Result, error) {
	c := newComparison(crds, crds)
	var alone []string
	for _, key := range crds.Keys() {
		entry := crds.Entries[key]
		subject, err := entry.Subject()
		if err != nil {
			return finding.Result{}, err
		}
		versions := subject.CRD.Versions
		if len(versions) == 1 {
			alone = append(alone, key.Name)
		}
		for i := 1; i < len(versions); i++ {
			w := c.kindWalker(subject.CRD.KindAt(versions[i-1]), entry)
			w.qualifier = &finding.Statement{Form: finding.BetweenVersions, Old: finding.Word(versions[i-1].Name), New: finding.Word(versions[i].Name)}
			w.versions(versions[i-1], versions[i])
			c.result.Findings = append(c.result.Findings, w.findings()...)
		}
	}
	if len(alone) > 0 {
		c.notChecked(finding.SingleVersion{CRDs: alone})
	}
	c.notePassedOver(crds.PassedOver, "")
	finding.Sort(c.result.Findings)
	return c.result, nil
}

// conversion reports served versions that newly differ in shape with nothing to convert between them.
// It returns true instead when the CRD names no strategy, since packaging often patches one in.
func (w *walker) conversion(before, after *schema.CustomResource) (undeclared bool) {
	if after.Conversion == "Webhook" {
		return false
	}
	mismatches := w.mismatches(after)
	if len(mismatches) > 0 && before.Conversion != "Webhook" {
		for known := range w.mismatches(before) {
			delete(mismatches, known)
		}
	}
	if len(mismatches) == 0 || after.Conversion == "" {
		return len(mismatches) > 0
	}
	paths := map[typePair][]string{}
	for mismatch := range mismatches {
		paths[mismatch.versions] = append(paths[mismatch.versions], mismatch.path)
	}
	for _, pair := range slices.SortedFunc(maps.Keys(paths), func(a, b typePair) int { return schema.CompareVersions(a.old, b.old) }) {
		slices.Sort(paths[pair])
		w.note(site{at: top.In("conversion")}, finding.ConversionMissing).about(finding.Names(paths[pair])).from(finding.Name(pair.old)).to(finding.Name(pair.new))
	}
	return false
}

// mismatch is a path at which a served version differs in shape from the next.
type mismatch struct {
	versions typePair
	path     string
}

var shapeRules = []finding.RuleID{finding.PropertyAdded, finding.RequiredInputAdded, finding.PropertyRemoved, finding.PropertyRenamed, finding.TypeChanged, finding.TypeWidened, finding.TypeNarrowed, finding.CardinalityChanged}

func (w *walker) mismatches(crd *schema.CustomResource) map[mismatch]bool {
	found := map[mismatch]bool{}
	live := slices.DeleteFunc(slices.Clone(crd.Versions), func(v *schema.Version) bool { return !v.Served && !v.Storage })
	for i := 1; i < len(live); i++ {
		trial := w.newWalker(w.subject, w.entry)
		trial.versions(live[i-1], live[i])
		for _, n := range trial.notes {
			if slices.Contains(shapeRules, n.Rule) {
				found[mismatch{typePair{live[i-1].Name, live[i].Name}, n.Path.String()}] = true
			}
		}
	}
	return found
}
