package changelog

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/text"
)

const (
	stopUsing   = "Remove any use of it before upgrading."
	useNewName  = "Use the new name."
	useNewShape = "Update what sets or reads it."
	nowSet      = "Set it wherever it is missing."
	checkValues = "Check the values that you set."
	newImports  = "Update your imports."
)

// remedies tell users what to do. The rule table's advice is for the provider's maintainers.
var remedies = map[diff.RuleID]string{
	"resource-removed": "Remove it from your code and your state before upgrading.",
	"function-removed": stopUsing, "property-removed": stopUsing, "type-removed": stopUsing, "method-removed": stopUsing,
	"subresource-removed": stopUsing, "short-name-removed": stopUsing, "selectable-field-removed": stopUsing,
	"resource-renamed": useNewName, "function-renamed": useNewName, "type-renamed": useNewName, "property-renamed": useNewName,
	"enum-name-changed": useNewName, "sdk-name-changed": useNewName, "names-changed": useNewName,
	"type-changed": useNewShape, "cardinality-changed": useNewShape, "nesting-changed": useNewShape,
	"const-changed": useNewShape, "discriminator-changed": useNewShape, "syntax-changed": useNewShape,
	"required-input-added": nowSet, "input-required": nowSet,
	"type-narrowed": checkValues, "enum-value-removed": checkValues, "enum-introduced": checkValues, "constraint-tightened": checkValues,
	"package-renamed": newImports, "import-path-changed": newImports, "module-format-changed": newImports,
	"signature-changed":       "Update each call.",
	"type-widened":            "Handle the new types where you read it.",
	"output-optional":         "Handle its absence where you read it.",
	"plain-enabled":           "Pass a plain value, not another resource's output.",
	"became-read-only":        "Stop setting it.",
	"sensitive-added":         "Mark the outputs that use it as sensitive.",
	"write-only-added":        "Stop reading it: it is no longer kept in state.",
	"dependency-incompatible": "Upgrade that package in your program too.",
	"kind-removed":            "Move your manifests and clients to a served version.",
	"crd-removed":             "Back up and remove its objects before upgrading.",
	"storage-version-removed": "Migrate stored objects to a newer version before upgrading.",
}

// remedy is what users should do about a finding, as Markdown, unless its message has said so.
func remedy(f *diff.Finding) string {
	kind := entryKind(f)
	switch {
	case kind == note.Feature, f.Replacement != "" && strings.Contains(f.Message, f.Replacement):
		return ""
	case f.Replacement != "":
		return "Use " + text.Code(f.Replacement) + " instead."
	case f.Deprecation != "" && strings.Contains(f.Message, f.Deprecation):
		return ""
	case f.Deprecation != "":
		return sentence(note.Plain(strings.Join(strings.Fields(f.Deprecation), " ")))
	case kind == note.Deprecation:
		return ""
	case f.Rule == "resource-removed" && f.SubjectKind != "resource":
		return stopUsing
	}
	if remedy, ok := remedies[f.Rule]; ok {
		return remedy
	}
	rule, _ := diff.LookupRule(f.Rule)
	return text.Prose(rule.Effect)
}
