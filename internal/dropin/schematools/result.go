package schematools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
	Scope    string         `json:"scope"`
	Token    string         `json:"token"`
	Location string         `json:"location"`
	Path     string         `json:"path"`
	Kind     string         `json:"kind"`
	Severity string         `json:"severity"`
	Breaking bool           `json:"breaking"`
	Message  text.Rich      `json:"message"`
	Rule     finding.RuleID `json:"rule"`
}

// NewResult restates a verdict. Waived findings are left out.
func NewResult(verdict policy.Verdict) Result {
	result := Result{Grouped: map[string]map[string]map[string][]Change{"resources": {}, "functions": {}, "types": {}}}
	counts := map[string]int{}
	for _, f := range verdict.Findings {
		switch {
		case f.Rule == finding.ResourceAdded:
			result.NewResources = append(result.NewResources, shortName(f.Subject.Name))
		case f.Rule == finding.FunctionAdded:
			result.NewFunctions = append(result.NewFunctions, shortName(f.Subject.Name))
		case f.Severity != finding.Safe && !f.IsWaived():
			change := changeOf(f)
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

func changeOf(f finding.Finding) Change {
	change := Change{
		Scope: cmp.Or(scopes[f.Subject.Kind], "package"), Token: f.Subject.Name, Path: f.Path.String(), Kind: kindOf(f),
		Severity: "warn", Breaking: f.Severity == finding.Breaking, Message: phrase.WordsOf(&f).Sentence(), Rule: f.Rule,
	}
	if change.Breaking {
		change.Severity = "error"
	}
	switch {
	case f.Path.IsEmpty() || change.Scope == "package":
	case change.Scope != "type" && f.Direction.IsInput():
		change.Location = "inputs"
	case change.Scope == "function":
		change.Location = "outputs"
	default:
		change.Location = "properties"
	}
	return change
}

// kindOf gives schema-tools' name for a change that it knows, and the rule's ID for any other.
func kindOf(f finding.Finding) string {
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
