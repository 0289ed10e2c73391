package impact

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

// interpolation matches ${…} and captures what is inside. It also matches the escape $$, so that $${…} is not taken for one.
var interpolation = lazyregexp.New(`\$\$|\$\{([^}]+)\}`)

// expressionsIn lists the expressions in a string of a Pulumi YAML program: "jobs.host" in "https://${jobs.host}/".
func expressionsIn(text string) []string {
	var expressions []string
	for _, match := range interpolation.FindAllStringSubmatch(text, -1) {
		if expression := match[1]; expression != "" {
			expressions = append(expressions, expression)
		}
	}
	return expressions
}

// accessor matches one step of an expression: ["a name"], [0] or a bare name. It captures the two sorts of name.
var accessor = lazyregexp.New(`\["((?:[^"\\]|\\.)*)"\]|\[\d+\]|([^.\[\]]+)`)

// stepsIn splits a Pulumi YAML expression into steps, which all get the given site.
// Those of "jobs.retry[0]" are the name jobs, the name retry, and a position.
func stepsIn(expression string, site usage.Site) []usage.Step {
	var steps []usage.Step
	for _, match := range accessor.FindAllStringSubmatch(expression, -1) {
		name := match[1] + match[2] // At most one of the two is set.
		if name == "" {
			steps = append(steps, usage.Step{Site: site, Kind: usage.ByPosition})
		} else {
			steps = append(steps, usage.Step{Site: site, Kind: usage.ByName, Name: name})
		}
	}
	return steps
}

// functionPrefix begins the key by which a Pulumi YAML program calls a function. Its case does not matter.
const functionPrefix = "fn::"

// functionKey returns the key of an object that is a call, such as "fn::join" for {fn::join: […]}, and "" for any other part.
func functionKey(part document.Node) string {
	if len(part.Members) != 1 {
		return ""
	}
	key := part.Members[0].Name
	if !strings.HasPrefix(strings.ToLower(key), functionPrefix) {
		return ""
	}
	return key
}

// overrideInProgram is the usage.Override for a Pulumi YAML program. A string
// with ${…} in it and the call of a function are unknown, since they are worked out when the program runs.
func overrideInProgram(part document.Node) *usage.Value {
	if expressions := expressionsIn(part.Text()); len(expressions) > 0 {
		return &usage.Value{Form: usage.Unknown, Doubt: usage.DependsOn(expressions[0])}
	}
	if function := functionKey(part); function != "" {
		return &usage.Value{Form: usage.Unknown, Doubt: usage.DependsOn(function)}
	}
	return nil
}
