package apiserver

import (
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	kubecel "k8s.io/apiserver/pkg/cel"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// compiledRule is what one Kubernetes release makes of one CEL rule.
type compiledRule struct {
	rule, message compiledExpression
	// mostRuns is how many values of the rule's field fit into a request. It counts where no list or map limits them.
	mostRuns uint64
}

// compiledExpression is the outcome for a rule's own expression, or for its messageExpression.
type compiledExpression struct {
	// problem is the server's reason not to compile it, or "".
	problem string
	// cost is the estimate for one run.
	cost uint64
}

// compiledScope holds what each release that compiles rules makes of those of one scope, in their order.
type compiledScope map[kuberelease.Release][]compiledRule

// compiledScopes holds a function that returns the compiledScope, for each scope as JSON. The versions of a CRD share
// most of their rules, and so do a project's releases.
var compiledScopes sync.Map

// compileEverywhere compiles one field's CEL rules as each Kubernetes release does, and returns their errors and costs.
// It caches the result by the rules and the field's type, since most rules recur in each version and release of a CRD.
func (s scope) compileEverywhere() compiledScope {
	key, err := json.Marshal(s, json.Deterministic(true))
	if err != nil {
		return s.compileForEachRelease()
	}
	compile, _ := compiledScopes.LoadOrStore(string(key), sync.OnceValue(s.compileForEachRelease))
	return compile.(func() compiledScope)()
}

// compileForEachRelease compiles the rules as the oldest and the newest release do, and then bisects. Where two
// releases agree, those between them are taken to agree too, and otherwise the one in the middle is tried. Most rules
// thus take two tries.
func (s scope) compileForEachRelease() compiledScope {
	oldest, newest := FirstWithRules, linkedRelease()
	compiled := compiledScope{oldest: s.compileIn(oldest), newest: s.compileIn(newest)}

	var fillBetween func(older, newer kuberelease.Release)
	fillBetween = func(older, newer kuberelease.Release) {
		if newer-older < 2 {
			return
		}
		middle := (older + newer) / 2
		if slices.Equal(compiled[older], compiled[newer]) {
			compiled[middle] = compiled[older]
		} else {
			compiled[middle] = s.compileIn(middle)
		}
		fillBetween(older, middle)
		fillBetween(middle, newer)
	}
	fillBetween(oldest, newest)
	return compiled
}

// compileIn compiles one field's CEL rules as a Kubernetes release does, and returns each rule's error and estimated
// cost. It returns nil for a field that has no type in CEL. No release takes such a rule, and the validation of the
// whole CRD says so.
func (s scope) compileIn(release kuberelease.Release) []compiledRule {
	environment, err := environmentOf(release)
	if err != nil {
		// The environment is built from this program's own options, so the CRD is not at fault. With nil, nothing is
		// reported of its rules for this release.
		return nil
	}
	schema := s.schemaIn(release)
	self := model.SchemaDeclType(schema, s.Self.IsResource)
	results, err := cel.Compile(schema, self, celconfig.PerCallLimit, environment, cel.NewExpressionsEnvLoader())
	if err != nil {
		return nil
	}

	compiled := make([]compiledRule, len(results))
	for i, result := range results {
		compiled[i] = compiledRule{
			rule:     compiledExpression{problem: problemOf(result.Error), cost: result.MaxCost},
			message:  compiledExpression{problem: problemOf(result.MessageExpressionError), cost: result.MessageExpressionMaxCost},
			mostRuns: result.MaxCardinality,
		}
	}
	return compiled
}

var (
	// firstComplaint matches the compiler's first error, and captures it without its position and its usual ending.
	firstComplaint = lazyregexp.New(`(?m)ERROR: <input>:-?\d+:-?\d+: (.*?)(?: \(in container ''\))?$`)
	// selfTypeName matches the name that the server gives the type of self, which differs on every run.
	selfTypeName = lazyregexp.New(`selfType\d+`)
)

// problemOf returns the gist of the server's error for a CEL expression, or "" for nil. From "compilation failed:
// ERROR: <input>:1:5: undeclared reference to 'isIP' …" and the like, it keeps "undeclared reference to 'isIP'". A
// generated type name such as selfType123 becomes "self", so that the text is the same on every run.
func problemOf(err *kubecel.Error) string {
	if err == nil {
		return ""
	}
	problem := err.Detail
	if match := firstComplaint.FindStringSubmatch(problem); match != nil {
		problem = match[1]
	}
	return selfTypeName.ReplaceAllString(problem, "self")
}
