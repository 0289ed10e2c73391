package schematools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Result is a verdict in the shape of schema-tools' JSON.
type Result struct {
	Summary []Category `json:"summary"`
	// Changes holds the breaking changes, then the risky ones.
	Changes []Change `json:"changes"`
	// Grouped holds the changes by section, token and location.
	Grouped      map[string]map[string]map[string][]Change `json:"grouped"`
	NewResources []string                                  `json:"new_resources"`
	NewFunctions []string                                  `json:"new_functions"`
}

// Category counts the breaking changes of one kind.
type Category struct {
	Category string `json:"category"`
	Count    int    `json:"count"`
}

// Change is one finding.
type Change struct {
	Scope    string      `json:"scope"`
	Token    string      `json:"token"`
	Location string      `json:"location"`
	Path     string      `json:"path"`
	Kind     string      `json:"kind"`
	Severity string      `json:"severity"`
	Breaking bool        `json:"breaking"`
	Message  string      `json:"message"`
	Rule     diff.RuleID `json:"rule"`
}

// NewResult restates a verdict. Waived findings are left out.
func NewResult(verdict policy.Verdict) Result {
	result := Result{Grouped: map[string]map[string]map[string][]Change{"resources": {}, "functions": {}, "types": {}}}
	counts := map[string]int{}
	for _, finding := range verdict.Findings {
		switch {
		case finding.Rule == diff.ResourceAdded:
			result.NewResources = append(result.NewResources, shortName(finding.Subject))
		case finding.Rule == diff.FunctionAdded:
			result.NewFunctions = append(result.NewFunctions, shortName(finding.Subject))
		case finding.Severity != diff.Safe && !finding.Waived:
			change := changeOf(finding)
			result.add(change)
			if change.Breaking {
				counts[change.Kind]++
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		result.Summary = append(result.Summary, Category{kind, counts[kind]})
	}
	return result
}

func (r *Result) add(change Change) {
	r.Changes = append(r.Changes, change)
	section := change.Scope + "s"
	if r.Grouped[section] == nil {
		r.Grouped[section] = map[string]map[string][]Change{}
	}
	if r.Grouped[section][change.Token] == nil {
		r.Grouped[section][change.Token] = map[string][]Change{}
	}
	byLocation, location := r.Grouped[section][change.Token], cmp.Or(change.Location, "general")
	byLocation[location] = append(byLocation[location], change)
}

// shortName is a token without its package, with dots for colons.
func shortName(token string) string {
	_, rest, _ := strings.Cut(token, ":")
	return strings.ReplaceAll(rest, ":", ".")
}

var scopes = map[schema.SubjectKind]string{
	schema.KindResource: "resource", schema.KindProvider: "resource", schema.KindFunction: "function", schema.KindType: "type",
}

func changeOf(finding diff.Finding) Change {
	change := Change{
		Scope: cmp.Or(scopes[finding.SubjectKind], "package"), Token: finding.Subject, Path: finding.Path, Kind: kindOf(finding),
		Severity: "warn", Breaking: finding.Severity == diff.Breaking, Message: finding.Message, Rule: finding.Rule,
	}
	if change.Breaking {
		change.Severity = "error"
	}
	switch {
	case finding.Path == "" || change.Scope == "package":
	case change.Scope != "type" && finding.Direction.IsInput():
		change.Location = "inputs"
	case change.Scope == "function":
		change.Location = "outputs"
	default:
		change.Location = "properties"
	}
	return change
}

// kindOf gives schema-tools' name for a change that it knows, and the rule's ID for any other.
func kindOf(finding diff.Finding) string {
	switch finding.Rule {
	case diff.ResourceRemoved, diff.ResourceRenamed:
		return "missing-resource"
	case diff.FunctionRemoved, diff.FunctionRenamed:
		return "missing-function"
	case diff.TypeRemoved, diff.TypeRenamed:
		return "missing-type"
	case diff.PropertyRemoved, diff.PropertyRenamed:
		if finding.SubjectKind == schema.KindType {
			return "missing-property"
		}
		if finding.Direction.IsInput() {
			return "missing-input"
		}
		return "missing-output"
	case diff.TypeWidened, diff.TypeNarrowed, diff.SDKTypeChanged, diff.CardinalityChanged:
		return "type-changed"
	case diff.InputRequired, diff.RequiredInputAdded, diff.OutputRequired:
		return "optional-to-required"
	case diff.OutputOptional:
		return "required-to-optional"
	}
	return string(finding.Rule)
}
