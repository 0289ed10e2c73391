package acme

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// spec is what a dump says beyond the schema.
type spec struct {
	Provider struct {
		Code struct {
			Protocol int
			// Record is a file that gets an Event for each start, configuration, plan, read and apply.
			Record string
			// Needed makes plans panic until the provider is configured.
			Needed              bool
			Validate, Configure *fault
		}
	}
	Resources map[string]struct{ Code code } `json:"resource_schemas"`
}

// code is how a resource behaves. Its keys are paths, such as "rule.port".
type code struct {
	// Defaults are JSON. In a text, $HOME is expanded, and ${path} is the value that the configuration has there.
	Defaults map[string]json.RawMessage
	// Replaces lists what replaces the resource when it changes. "a if b" does so where b is true, and "a shrinks" when it falls.
	Replaces []string
	// Late leaves computed attributes unknown in a plan.
	Late bool
	// Forgets lists the computed attributes that any update makes unknown.
	Forgets []string

	AtLeast map[string]float64
	Longest map[string]int
	OneOf   map[string][]string
	Matches map[string]string
	// Conflicts and Needs give the other attribute that may not, or has to, be set beside one.
	Conflicts, Needs map[string]string
	// AtLeastOne lists attributes of which one has to be set.
	AtLeastOne []string
	// Vague takes the path and the name out of the errors about values.
	Vague bool

	// Derives gives the attribute whose first comma-separated part an upgrade stores in another, where that is null.
	Derives map[string]string
	// Plan looks at the configuration. Update looks at the state of an object that exists, and Edit at that of one that changes.
	Upgrade, Plan, Update, Edit *fault
}

// fault is a way in which a call goes wrong. In its texts, $VALUE stands for the value at With.
type fault struct {
	// With limits it to objects that have that path, Without to those that lack it, and Unless to values at With that do not match a pattern.
	With, Without, Unless string
	Error, Panic          string
	Hang                  bool
	// Else is the fault for the objects that this one spares.
	Else *fault
}

func (f *fault) happenFor(values leaves) []*proto.Diagnostic {
	if f == nil {
		return nil
	}
	if f.With != "" && !values.has(f.With) || f.Without != "" && values.has(f.Without) ||
		f.Unless != "" && regexp.MustCompile(f.Unless).MatchString(values.text(f.With)) {
		return f.Else.happenFor(values)
	}
	return f.happen(values.text(f.With))
}

func (f *fault) happen(value string) []*proto.Diagnostic {
	switch {
	case f == nil:
		return nil
	case f.Hang:
		time.Sleep(time.Hour)
	case f.Panic != "":
		panic(strings.ReplaceAll(f.Panic, "$VALUE", value))
	}
	return []*proto.Diagnostic{{Severity: proto.DiagnosticSeverityError, Summary: strings.ReplaceAll(f.Error, "$VALUE", value)}}
}

// leaves holds the strings, numbers and booleans of an object by path, and whatever is unknown.
type leaves map[string]leaf

type leaf struct {
	tftypes.Value
	at *tftypes.AttributePath
}

func dotted(at *tftypes.AttributePath) string {
	var names []string
	for _, step := range at.Steps() {
		if name, ok := step.(tftypes.AttributeName); ok {
			names = append(names, string(name))
		}
	}
	return strings.Join(names, ".")
}

func leavesOf(object tftypes.Value) leaves {
	found := leaves{}
	if object.Type() == nil {
		return found
	}
	check(tftypes.Walk(object, func(at *tftypes.AttributePath, value tftypes.Value) (bool, error) {
		if !value.IsNull() && (!value.IsKnown() || slices.ContainsFunc([]tftypes.Type{tftypes.String, tftypes.Number, tftypes.Bool}, value.Type().Is)) {
			found[dotted(at)] = leaf{value, at}
		}
		return true, nil
	}))
	return found
}

func (l leaves) has(path string) bool { return l[path].at != nil }

func (l leaves) hasAnyIn(outer string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(l)), func(path string) bool { return strings.HasPrefix(path+".", outer+".") })
}

func (l leaves) isKnown(path string) bool { return l.has(path) && l[path].IsKnown() }

func (l leaves) text(path string) string {
	var text string
	var flag bool
	switch {
	case !l.isKnown(path), l[path].As(&text) == nil:
		return text
	case l[path].As(&flag) == nil:
		return fmt.Sprint(flag)
	}
	return fmt.Sprint(l.number(path))
}

func (l leaves) number(path string) float64 {
	var number big.Float
	check(l[path].As(&number))
	value, _ := number.Float64()
	return value
}

// validate words its errors as the plugin framework's stock validators do.
func (c code) validate(config leaves) (faults []*proto.Diagnostic) {
	refuse := func(path string, refused bool, format string, args ...any) {
		fault := &proto.Diagnostic{Severity: proto.DiagnosticSeverityError, Summary: "Invalid Attribute", Detail: fmt.Sprintf(format, args...), Attribute: config[path].at}
		if c.Vague {
			fault.Detail, fault.Attribute = strings.TrimPrefix(fault.Detail, "Attribute "+path), nil
		}
		if refused {
			faults = append(faults, fault)
		}
	}
	for path, least := range c.AtLeast {
		refuse(path, config.isKnown(path) && config.number(path) < least, "Attribute %s value must be at least %v, got: %s", path, least, config.text(path))
	}
	for path, most := range c.Longest {
		refuse(path, len(config.text(path)) > most, "Attribute %s string length must be at most %d, got: %d", path, most, len(config.text(path)))
	}
	for path, choices := range c.OneOf {
		refuse(path, config.isKnown(path) && !slices.Contains(choices, config.text(path)), "Attribute %s value must be one of: %q, got: %q", path, choices, config.text(path))
	}
	for path, pattern := range c.Matches {
		refuse(path, config.isKnown(path) && !regexp.MustCompile(pattern).MatchString(config.text(path)), "Attribute %s has the wrong form", path)
	}
	for path, other := range c.Conflicts {
		refuse(path, config.isKnown(path) && config.isKnown(other), "Attribute %q cannot be specified when %q is specified", other, path)
	}
	for path, other := range c.Needs {
		refuse(path, config.has(path) && !config.has(other), "Attribute %q must be specified when %q is specified", other, path)
	}
	if len(c.AtLeastOne) > 0 {
		refuse("", !slices.ContainsFunc(c.AtLeastOne, config.has), "At least one of these attributes must be configured: [%s]", strings.Join(c.AtLeastOne, ","))
	}
	return faults
}

func (c code) upgrade(stored tftypes.Value) tftypes.Value {
	for name, from := range c.Derives {
		var members map[string]tftypes.Value
		if check(stored.As(&members)); members[name].IsNull() {
			part, _, _ := strings.Cut(leavesOf(stored).text(from), ",")
			members[name] = tftypes.NewValue(tftypes.String, part)
		}
		stored = tftypes.NewValue(stored.Type(), members)
	}
	return stored
}

func (c code) faultsOfPlan(prior, proposed tftypes.Value, config leaves) []*proto.Diagnostic {
	faults := c.Plan.happenFor(config)
	if !prior.IsNull() {
		faults = append(faults, c.Update.happenFor(leavesOf(prior))...)
		if c.Edit != nil && !prior.Equal(proposed) {
			faults = append(faults, c.Edit.happenFor(leavesOf(prior))...)
		}
	}
	return faults
}

func (c code) plan(prior, proposed tftypes.Value, config leaves) tftypes.Value {
	// The library cannot rebuild an object whose type has optional members, which some schemas without code have.
	if len(c.Defaults)+len(c.Forgets) == 0 {
		return proposed
	}
	planned, err := tftypes.Transform(proposed, func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		if slices.Contains(c.Forgets, dotted(at)) && !config.has(dotted(at)) && !prior.Equal(proposed) {
			return tftypes.NewValue(value.Type(), tftypes.UnknownValue), nil
		}
		written, has := c.Defaults[dotted(at)]
		if !has || config.hasAnyIn(dotted(at)) {
			return value, nil
		}
		expanded := os.Expand(string(written), func(name string) string { return os.Getenv(name) + config.text(name) })
		return tftypes.ValueFromJSON([]byte(expanded), value.Type()) //nolint:staticcheck // It is the library's only parser of that form.
	})
	check(err)
	return planned
}

func (c code) replacing(prior, planned tftypes.Value) (paths []*tftypes.AttributePath) {
	was, is := leavesOf(prior), leavesOf(planned)
	for _, rule := range c.Replaces {
		rule, shrinks := strings.CutSuffix(rule, " shrinks")
		path, condition, _ := strings.Cut(rule, " if ")
		switch {
		case prior.IsNull(), was[path].Equal(is[path].Value), condition != "" && is.text(condition) != "true":
		case shrinks && (!was.isKnown(path) || !is.isKnown(path) || is.number(path) > was.number(path)):
		case is.has(path):
			paths = append(paths, is[path].at)
		default:
			paths = append(paths, was[path].at)
		}
	}
	return paths
}
