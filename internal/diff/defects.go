package diff

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// DefectsOf finds the defects of a schema that has no earlier release to be compared with:
// the CRDs that the API server refuses, and the references that do not resolve.
func DefectsOf(added *schema.Schema) ([]finding.Finding, error) {
	nothing := &schema.Schema{Format: added.Format}
	c := newComparison(nothing, added)

	switch added.Format {
	case schema.CRD:
		if err := c.compareCRDs(); err != nil {
			return nil, err
		}
	case schema.Pulumi, schema.Kubernetes:
		c.reportBrokenReferences(c.referrers(added.Keys()))
	}

	return lists.Filter(c.result.Findings, func(f finding.Finding) bool { return f.Rule.Is(finding.Defect) }), nil
}
