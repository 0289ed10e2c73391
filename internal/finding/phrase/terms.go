package phrase

import (
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// terms are what the users of one format call things.
type terms struct {
	// input is a field that users set, and field is any field.
	input, field string
}

// termsOf is the terms of the findings' format. Findings of several formats get Pulumi's, which are the most general.
func termsOf(findings []*finding.Finding) terms {
	switch formatOf(findings) {
	case schema.Terraform:
		return terms{input: "argument", field: "attribute"}
	case schema.Kubernetes:
		return terms{input: "field", field: "field"}
	}
	return terms{input: "input", field: "property"}
}

// formatOf is the format that all the findings have, or "" if they have several.
func formatOf(findings []*finding.Finding) schema.Format {
	format := findings[0].Format()
	if !lists.All(findings, func(f *finding.Finding) bool { return f.Format() == format }) {
		return ""
	}
	return format
}
