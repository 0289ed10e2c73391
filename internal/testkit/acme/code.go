package acme

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// spec is what a dump says beyond the schema, under its "code" keys: the behaviour that a real provider
// would have in its Go code.
type spec struct {
	Provider struct {
		Code struct {
			// Protocol is 5 for that version of Terraform's plugin protocol. The default is 6.
			Protocol int
			// Record is a file that gets an Event for each start, configuration, plan, read and apply.
			Record string
			// Needed makes plans panic until the provider is configured.
			Needed bool
			// Validate and Configure make the provider's own configuration fail at that step.
			Validate, Configure *fault
		}
	}
	Resources map[string]struct{ Code code } `json:"resource_schemas"`
}

// code is how a resource behaves. The keys of its maps are attribute paths, such as "rule.port".
type code struct {
	// Defaults are JSON. In a string, $HOME is expanded, and ${path} is the value that the configuration has there.
	Defaults map[string]json.RawMessage
	// Replaces lists the attributes whose change replaces the resource.
	// "a if b" does so only where b is true, and "a shrinks" only when the number falls.
	Replaces []string
	// ReplacesIfSet lists the attributes that replace the resource whenever a configuration has them.
	ReplacesIfSet []string
	// NeedsPrivate makes the plan of an existing object fail without the private data that its first plan gave.
	NeedsPrivate bool
	// Late leaves computed attributes unknown in a plan.
	Late bool
	// Forgets lists the computed attributes that any update makes unknown.
	Forgets []string

	// These limit an attribute's value: its minimum, its length, its choices, and a pattern for it.
	AtLeast map[string]float64
	Longest map[string]int
	OneOf   map[string][]string
	Matches map[string]string
	// IgnoresCase makes OneOf take its choices in any case.
	IgnoresCase bool
	// Warns has the deprecation message of each attribute, and under "" that of the resource.
	Warns map[string]string
	// Conflicts and Needs give the other attribute that may not, or has to, be set beside one.
	Conflicts, Needs map[string]string
	// AtLeastOne lists attributes of which one has to be set.
	AtLeastOne []string
	// Vague takes the attribute's path and name out of the errors about values.
	Vague bool

	// Derives maps an attribute to another. Where the first is null, a state upgrade sets it
	// to the first comma-separated part of the other.
	Derives map[string]string
	// Prefixes has a text for some attributes, which the upgrade of an earlier version puts before their values.
	Prefixes map[string]string
	// LeavesUnknown lists the attributes that a state upgrade gives no value yet.
	LeavesUnknown []string
	// Strict makes a state upgrade refuse an attribute that the schema lacks.
	Strict bool
	// Reshapes makes a state upgrade or a move keep the stored values, where blocks became attributes or the reverse.
	Reshapes bool
	// Renames has the new name of each top-level attribute whose value Reshapes carries over, by its old name.
	Renames map[string]string
	// MovesFrom is the type of resource whose state can be moved to this one.
	MovesFrom string
	// Identity, unless nil, gives the resource an identity with one attribute, "name".
	Identity *struct {
		Version int64
		Upgrade *fault
	}
	// Upgrade is a fault of the state upgrade, and the others are faults of a plan. Plan looks at the configuration.
	// Update looks at the state of an object that exists, and Edit at the state of one that changes.
	Upgrade, Plan, Update, Edit *fault
}

// validate acts as the validators of a test provider's resource. It returns an error for each limit that the test has
// scripted and that the configuration breaks, such as a minimum or two conflicting attributes. The errors are worded as
// the plugin framework's stock validators word them, since the probe reads such texts.
func (c code) validate(config leaves) []*proto.Diagnostic {
	var diagnostics []*proto.Diagnostic
	refuse := func(path, format string, args ...any) {
		diagnostics = append(diagnostics, c.invalidAttribute(config, path, fmt.Sprintf(format, args...)))
	}

	for path, least := range c.AtLeast {
		if config.isKnown(path) && config.number(path) < least {
			refuse(path, "Attribute %s value must be at least %v, got: %s", path, least, config.text(path))
		}
	}
	for path, most := range c.Longest {
		if length := len(config.text(path)); length > most {
			refuse(path, "Attribute %s string length must be at most %d, got: %d", path, most, length)
		}
	}
	for path, choices := range c.OneOf {
		isChosen := func(choice string) bool {
			return choice == config.text(path) || c.IgnoresCase && strings.EqualFold(choice, config.text(path))
		}
		if config.isKnown(path) && !slices.ContainsFunc(choices, isChosen) {
			refuse(path, "Attribute %s value must be one of: %q, got: %q", path, choices, config.text(path))
		}
	}
	for path, pattern := range c.Matches {
		if config.isKnown(path) && !regexp.MustCompile(pattern).MatchString(config.text(path)) {
			refuse(path, "Attribute %s has the wrong form", path)
		}
	}

	for path, other := range c.Conflicts {
		if config.isKnown(path) && config.isKnown(other) {
			refuse(path, "Attribute %q cannot be specified when %q is specified", other, path)
		}
	}
	for path, other := range c.Needs {
		if config.has(path) && !config.has(other) {
			refuse(path, "Attribute %q must be specified when %q is specified", other, path)
		}
	}
	if len(c.AtLeastOne) > 0 && !slices.ContainsFunc(c.AtLeastOne, config.has) {
		refuse("", "At least one of these attributes must be configured: [%s]", strings.Join(c.AtLeastOne, ","))
	}

	for path, message := range c.Warns {
		if path == "" || config.has(path) {
			diagnostics = append(diagnostics, &proto.Diagnostic{
				Severity: proto.DiagnosticSeverityWarning, Summary: "Deprecated", Detail: message, Attribute: config[path].path,
			})
		}
	}
	return diagnostics
}

// invalidAttribute returns the test provider's validation error for the attribute at path. If the test has set Vague,
// the error names neither the attribute nor its path. That imitates real providers whose errors the probe cannot tie to
// a field.
func (c code) invalidAttribute(config leaves, path, detail string) *proto.Diagnostic {
	diagnostic := &proto.Diagnostic{Severity: proto.DiagnosticSeverityError, Summary: "Invalid Attribute"}
	if c.Vague {
		diagnostic.Detail = strings.TrimPrefix(detail, "Attribute "+path)
		return diagnostic
	}
	diagnostic.Detail = detail
	diagnostic.Attribute = config[path].path
	return diagnostic
}

// upgrade acts as the state upgrader of a test provider's resource. The test scripts it with Derives, which maps an
// attribute to the one that it is derived from. Where the first is null in the stored state, it is set to the other's
// text up to the first comma: with Derives {zone: id}, the id "eu,42" gives the zone "eu".
// isOfEarlierVersion says that the state is of another version than the schema, and so gets the Prefixes.
func (c code) upgrade(stored tftypes.Value, isOfEarlierVersion bool) tftypes.Value {
	if len(c.Derives) == 0 && len(c.Prefixes) == 0 && len(c.LeavesUnknown) == 0 {
		return stored
	}
	var attributes map[string]tftypes.Value
	panicOn(stored.As(&attributes))
	values := leavesOf(stored)

	for name, source := range c.Derives {
		if attributes[name].IsNull() {
			firstPart, _, _ := strings.Cut(values.text(source), ",")
			attributes[name] = tftypes.NewValue(tftypes.String, firstPart)
		}
	}
	for name, prefix := range c.Prefixes {
		if isOfEarlierVersion {
			attributes[name] = tftypes.NewValue(tftypes.String, prefix+values.text(name))
		}
	}
	for _, name := range c.LeavesUnknown {
		attributes[name] = unknownValue(attributes[name].Type())
	}
	return tftypes.NewValue(stored.Type(), attributes)
}

// triggerPlanFaults makes a plan of the test provider fail in the ways that the test has scripted, by a panic, a hang
// or the returned errors. The Plan fault applies to every plan, Update only to an object that exists already, and Edit
// only to one that exists and also changes.
func (c code) triggerPlanFaults(prior, proposed tftypes.Value, config leaves) []*proto.Diagnostic {
	diagnostics := c.Plan.triggerFor(config)
	if prior.IsNull() {
		return diagnostics
	}

	diagnostics = append(diagnostics, c.Update.triggerFor(leavesOf(prior))...)
	if c.Edit != nil && !prior.Equal(proposed) {
		diagnostics = append(diagnostics, c.Edit.triggerFor(leavesOf(prior))...)
	}
	return diagnostics
}

// plan turns the state that Terraform proposes into the planned one, as a real provider's plan modifiers would. It
// changes only attributes that the configuration leaves out. Those that the test lists in Forgets become unknown
// whenever the object changes, and those in Defaults get their default.
func (c code) plan(prior, proposed tftypes.Value, config leaves) tftypes.Value {
	// tftypes.Transform cannot rebuild an object whose type has optional members, so it is not called without need.
	if len(c.Defaults) == 0 && len(c.Forgets) == 0 {
		return proposed
	}

	planAttribute := func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		path := dottedPath(at)
		if slices.Contains(c.Forgets, path) && !config.has(path) && !prior.Equal(proposed) {
			return unknownValue(value.Type()), nil
		}

		defaultJSON, hasDefault := c.Defaults[path]
		if !hasDefault || config.hasAtOrBelow(path) {
			return value, nil
		}
		// In a default, $NAME stands for an environment variable or for another attribute's value.
		expanded := os.Expand(string(defaultJSON), func(name string) string { return os.Getenv(name) + config.text(name) })
		//nolint:staticcheck // It is the library's only parser of that form.
		return tftypes.ValueFromJSON([]byte(expanded), value.Type())
	}
	planned, err := tftypes.Transform(proposed, planAttribute)
	panicOn(err)
	return planned
}

// requiresReplace returns the attributes whose planned change makes the test provider replace a resource. The test
// lists them in Replaces, in three forms: "zone" for any change, "zone if pinned" for a change while the attribute
// pinned is true, and "size shrinks" for a number that falls.
func (c code) requiresReplace(prior, planned tftypes.Value, config leaves) []*tftypes.AttributePath {
	if prior.IsNull() {
		return nil
	}
	before := leavesOf(prior)
	after := leavesOf(planned)

	var paths []*tftypes.AttributePath
	for _, path := range c.ReplacesIfSet {
		if config.has(path) {
			paths = append(paths, config[path].path)
		}
	}
	for _, rule := range c.Replaces {
		rule, onlyIfShrinks := strings.CutSuffix(rule, " shrinks")
		path, condition, _ := strings.Cut(rule, " if ")
		if before[path].Equal(after[path].Value) {
			continue
		}
		if condition != "" && after.text(condition) != "true" {
			continue
		}
		if onlyIfShrinks {
			bothKnown := before.isKnown(path) && after.isKnown(path)
			if !bothKnown || after.number(path) > before.number(path) {
				continue
			}
		}

		// An attribute that is being removed has an exact path only in the prior state.
		if after.has(path) {
			paths = append(paths, after[path].path)
		} else {
			paths = append(paths, before[path].path)
		}
	}
	return paths
}
