package schematools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Result is a verdict in the shape of schema-tools' JSON.
type Result struct {
	Summary []Category `json:"summary"`
	// Changes holds the breaking changes, then the risky ones.
	Changes []Change `json:"changes"`
	// Grouped holds the same changes by the plural of their scope, such as "resources", and then by their token.
	Grouped      map[string]map[string]changesByLocation `json:"grouped"`
	NewResources []string                                `json:"new_resources"`
	NewFunctions []string                                `json:"new_functions"`
}

// changesByLocation holds the changes of one subject under "inputs", "outputs", "properties" or "general".
type changesByLocation map[string][]Change

// Category counts the breaking changes of one kind.
type Category struct {
	Category string `json:"category"`
	Count    int    `json:"count"`
}

// Change is one finding, in schema-tools' terms.
type Change struct {
	Scope scope `json:"scope"`
	// Token is the Pulumi name of the finding's subject.
	Token string `json:"token"`
	// Location is the part of the subject that has the changed property. It is empty for the subject as a whole.
	Location string `json:"location"`
	Path     string `json:"path"`
	Kind     string `json:"kind"`
	// Severity is "error" for a breaking change, and "warn" for a risky one.
	Severity string         `json:"severity"`
	Breaking bool           `json:"breaking"`
	Message  text.Rich      `json:"message"`
	Rule     finding.RuleID `json:"rule"`
}

// scope is schema-tools' word for the sort of subject that a change is in.
type scope string

// The scopes.
const (
	packageScope  scope = "package"
	resourceScope scope = "resource"
	functionScope scope = "function"
	typeScope     scope = "type"
)

// NewResult restates a verdict as schema-tools would. Of the safe findings it has only
// the new resources and functions, and waived findings are left out.
func NewResult(verdict policy.Verdict) Result {
	var result Result
	for i := range verdict.Findings {
		f := &verdict.Findings[i]
		switch {
		case f.Rule == finding.ResourceAdded:
			result.NewResources = append(result.NewResources, shortName(f.Subject.Name))
		case f.Rule == finding.FunctionAdded:
			result.NewFunctions = append(result.NewFunctions, shortName(f.Subject.Name))
		case f.Severity != finding.Safe && !f.IsWaived():
			result.Changes = append(result.Changes, changeOf(f))
		}
	}

	result.Summary = countBreaksByKind(result.Changes)
	result.Grouped = groupChanges(result.Changes)
	return result
}

// countBreaksByKind makes a result's summary: the number of breaking changes of each kind, sorted by kind.
func countBreaksByKind(changes []Change) []Category {
	counts := map[string]int{}
	for _, change := range changes {
		if change.Breaking {
			counts[change.Kind]++
		}
	}
	kinds := slices.Sorted(maps.Keys(counts))
	return lists.Map(kinds, func(kind string) Category { return Category{Category: kind, Count: counts[kind]} })
}

// groupChanges builds the "grouped" object of schema-tools' JSON output. It nests the changes by scope ("resources"),
// then by the subject's Pulumi name, and then by location ("inputs", or "general" for the subject as a whole). The three
// scopes that schema-tools has are present even when empty, since users' scripts index them.
func groupChanges(changes []Change) map[string]map[string]changesByLocation {
	grouped := map[string]map[string]changesByLocation{"resources": {}, "functions": {}, "types": {}}
	for _, change := range changes {
		section := string(change.Scope) + "s"
		if grouped[section] == nil {
			grouped[section] = map[string]changesByLocation{}
		}
		if grouped[section][change.Token] == nil {
			grouped[section][change.Token] = changesByLocation{}
		}

		byLocation := grouped[section][change.Token]
		location := cmp.Or(change.Location, "general")
		byLocation[location] = append(byLocation[location], change)
	}
	return grouped
}

// shortName converts a Pulumi token to the form in which schema-tools lists new resources and functions: storage.Queue
// for acme:storage:Queue.
func shortName(token string) string {
	_, withoutPackage, _ := strings.Cut(token, ":")
	return strings.ReplaceAll(withoutPackage, ":", ".")
}

// changeOf restates a breaking or risky finding in schema-tools' terms.
func changeOf(f *finding.Finding) Change {
	isBreaking := f.Severity == finding.Breaking
	severity := "warn"
	if isBreaking {
		severity = "error"
	}
	return Change{
		Scope:    scopeOf(f),
		Token:    f.Subject.Name,
		Location: locationOf(f),
		Path:     f.Path.String(),
		Kind:     kindOf(f),
		Severity: severity,
		Breaking: isBreaking,
		Message:  phrase.WordsOf(f).Sentence(),
		Rule:     f.Rule,
	}
}

// scopeOf returns the category, which schema-tools calls the scope, under which that tool's output lists a finding:
// resource, function, type or package. Pulumi declares a provider as a resource, so it counts as one.
func scopeOf(f *finding.Finding) scope {
	switch f.Subject.Kind {
	case schema.KindResource, schema.KindProvider:
		return resourceScope
	case schema.KindFunction:
		return functionScope
	case schema.KindType:
		return typeScope
	}
	return packageScope
}

// locationOf returns the "location" of a finding in schema-tools' JSON output: the part of the subject that holds the
// changed property. As in a Pulumi schema, the outputs of a resource and all the members of a type are "properties". It
// is "" for a finding that is not about a property.
func locationOf(f *finding.Finding) string {
	subject := scopeOf(f)
	switch {
	case f.Path.IsEmpty(), subject == packageScope:
		return ""
	case subject != typeScope && f.Direction.IsInput():
		return "inputs"
	case subject == functionScope:
		return "outputs"
	}
	return "properties"
}

// kindOf returns the "kind" of a finding in schema-tools' JSON output, such as "missing-resource", so that scripts
// written for that tool keep working. For a change that schema-tools has no name for, it returns the rule's ID.
func kindOf(f *finding.Finding) string {
	switch f.Rule {
	case finding.ResourceRemoved, finding.ResourceRenamed:
		return "missing-resource"
	case finding.FunctionRemoved, finding.FunctionRenamed:
		return "missing-function"
	case finding.TypeRemoved, finding.TypeRenamed:
		return "missing-type"
	case finding.PropertyRemoved, finding.PropertyRenamed:
		if f.Subject.Kind == schema.KindType {
			return "missing-property"
		}
		if f.Direction.IsInput() {
			return "missing-input"
		}
		return "missing-output"
	case finding.TypeWidened, finding.TypeNarrowed, finding.SDKTypeChanged, finding.CardinalityChanged:
		return "type-changed"
	case finding.InputRequired, finding.RequiredInputAdded, finding.OutputRequired:
		return "optional-to-required"
	case finding.OutputOptional:
		return "required-to-optional"
	}
	return string(f.Rule)
}
