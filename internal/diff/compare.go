package diff

import (
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Compare finds the changes between two schemas of the same format, and returns them as sorted findings, along with the
// gaps in what was checked. It returns an error if an entry that it has to decode is malformed.
func Compare(before, after *schema.Schema) (finding.Result, error) {
	c := newComparison(before, after)
	c.result.Unseen = finding.UnseenIn(before.Format)
	if err := c.runDriver(); err != nil {
		return finding.Result{}, err
	}

	c.mergeCausesOfWholeEdits()
	c.addPassedOver(before.PassedOver, finding.OldSide)
	c.addPassedOver(after.PassedOver, finding.NewSide)
	finding.Sort(c.result.Findings)
	return c.result, nil
}

// comparison is the state of one call of Compare. Walkers read it concurrently, so only the driver writes to it.
type comparison struct {
	old, new *schema.Schema
	result   finding.Result
	// renamed maps the old keys of renamed subjects to their new ones.
	renamed map[schema.Key]schema.Key
	// respelt maps old Pulumi tokens to new ones, for those of the renamed subjects that keep their names in every SDK.
	respelt map[string]string
	// newNamesBySpelling is indexByNormalisedName of the new side. It is built at the first call.
	newNamesBySpelling func() map[schema.Key][]string
	// ignoreEnums and ignoreDefaults are set where only one of two Kubernetes specs can show such things.
	ignoreEnums, ignoreDefaults bool
}

// newComparison starts a comparison that has no findings and knows of no renames.
func newComparison(before, after *schema.Schema) *comparison {
	return &comparison{
		old:                before,
		new:                after,
		renamed:            map[schema.Key]schema.Key{},
		respelt:            map[string]string{},
		newNamesBySpelling: sync.OnceValue(func() map[schema.Key][]string { return indexByNormalisedName(after) }),
	}
}

// runDriver runs the comparison that is specific to the schemas' format, which adds its findings and gaps to c.result.
func (c *comparison) runDriver() error {
	switch c.old.Format {
	case schema.Pulumi:
		return c.comparePulumi()
	case schema.Terraform:
		return c.compareTerraform()
	case schema.Kubernetes:
		return c.compareSpecs()
	case schema.CRD:
		return c.compareCRDs()
	}
	return nil
}

// isFormat reports whether the two schemas are of a format.
func (c *comparison) isFormat(format schema.Format) bool { return c.old.Format == format }

// describesKubernetesObjects reports whether the schemas are CRDs or Kubernetes' own OpenAPI specs.
func (c *comparison) describesKubernetesObjects() bool {
	return c.isFormat(schema.Kubernetes) || c.isFormat(schema.CRD)
}

// addGap records something that the comparison could not check, so that a report does not show it as clean.
func (c *comparison) addGap(gap finding.Gap) { c.result.Gaps = append(c.result.Gaps, gap) }

// addPassedOver records a gap if one side's files held documents that are no schema, such as a Deployment in a folder
// of CRDs, so that the report says that they were not compared. count is the number of such documents.
func (c *comparison) addPassedOver(count int, side finding.Side) {
	if count > 0 {
		c.addGap(finding.OtherDocuments{Count: count, Side: side, Format: c.old.Format})
	}
}

// collect adds the findings of finished walkers to the result. If a walker met a malformed entry, it returns that error
// instead.
func (c *comparison) collect(walkers []*walker) error {
	for _, w := range walkers {
		if w.err != nil {
			return w.err
		}
	}

	batches := lists.MapInParallel(walkers, (*walker).findings)
	batches = append(batches, c.result.Findings) // Keep the findings that the driver has already added.
	c.result.Findings = slices.Concat(batches...)
	return nil
}

// addFindingsOf adds one finished walker's findings to the result. It is for a walker that decodes nothing, and so cannot fail.
func (c *comparison) addFindingsOf(w *walker) {
	c.result.Findings = append(c.result.Findings, w.findings()...)
}
