package apiserver

import (
	"fmt"
	"math"
	"math/bits"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// RuleRefusals compiles the CRD's CEL rules as each Kubernetes release does, and returns those that some release refuses:
// because it lacks what the rule uses, or because it estimates that the rule costs too much.
//
// The releases before rules were turned on take any, and drop them. They count as refusing a rule that the first release
// with rules refuses, so that a CRD which needs 1.31 is not said to install on 1.24 as well.
func (c *CRD) RuleRefusals() []DatedRefusal {
	var refusals []DatedRefusal
	for _, root := range c.schemas() {
		total := validationCost{}
		root.walk(func(n schemaNode) {
			if len(n.schema.XValidations) > 0 {
				refusals = append(refusals, n.ruleRefusals(total)...)
			}
		})
		refusals = append(refusals, total.refusals(root)...)
	}
	return refusals
}

// ruleRefusals returns the reasons for which Kubernetes releases refuse the CEL rules on one schema of a CRD, or their
// message expressions. It adds the costs of those that a release accepts to total, since the server limits their sum
// too.
func (n schemaNode) ruleRefusals(total validationCost) []DatedRefusal {
	compiled := scopeOf(n.schema, n.isRoot).compileEverywhere()

	var refusals []DatedRefusal
	for i := range n.schema.XValidations {
		ruleAnswers, messageAnswers := answers{}, answers{}
		for release, rules := range compiled {
			if rules == nil {
				continue
			}
			// A rule runs once for each value of its field: as often as the lists and maps around it allow or, if they
			// have no limit, as often as fits into a request.
			runs := rules[i].mostRuns
			if n.context.MaxCardinality != nil {
				runs = *n.context.MaxCardinality
			}
			ruleAnswers[release] = rules[i].rule.objection(runs)
			total[release] += rules[i].rule.acceptedCost(runs)

			// The server counts a message once, however often its rule may run.
			messageAnswers[release] = rules[i].message.objection(1)
			total[release] += rules[i].message.acceptedCost(1)
		}

		path := n.path.Child("x-kubernetes-validations").Index(i)
		refusals = append(refusals, ruleAnswers.refusals(path.Child("rule"))...)
		refusals = append(refusals, messageAnswers.refusals(path.Child("messageExpression"))...)
	}
	return refusals
}

// objection returns a Kubernetes release's reason to refuse a CEL expression, or "" if it has none. Either the
// expression does not compile, or it costs too much when it runs the given number of times.
func (e compiledExpression) objection(runs uint64) string {
	if cost := e.costOf(runs); e.problem == "" && cost > validation.StaticEstimatedCostLimit {
		return "its estimated cost is " + timesTheLimit(cost, validation.StaticEstimatedCostLimit)
	}
	return e.problem
}

// acceptedCost returns what a CEL expression adds to the total cost of a schema's rules, which the API server limits.
// runs is how often it can be evaluated for one object, such as once for each item of a list. An expression that does
// not compile, or that alone costs too much, is reported for that. It adds nothing, so that it is not reported again
// for the total.
func (e compiledExpression) acceptedCost(runs uint64) uint64 {
	if e.objection(runs) != "" {
		return 0
	}
	return e.costOf(runs)
}

// costOf returns the estimated cost of running a CEL expression a number of times, or the largest number if that
// overflows.
func (e compiledExpression) costOf(runs uint64) uint64 {
	overflow, cost := bits.Mul64(e.cost, runs)
	if overflow > 0 {
		return math.MaxUint64
	}
	return cost
}

// validationCost adds up what each release estimates that the rules of one version of a CRD cost.
type validationCost map[kuberelease.Release]uint64

// refusals returns the refusals of the Kubernetes releases in which the CEL rules of one CRD version cost too much
// together, although each passes alone. root is that version's schema.
func (v validationCost) refusals(root schemaNode) []DatedRefusal {
	tooCostly := answers{}
	for release, cost := range v {
		if cost > validation.StaticEstimatedCRDCostLimit {
			tooCostly[release] = "the estimated cost of all its rules is " + timesTheLimit(cost, validation.StaticEstimatedCRDCostLimit)
		}
	}
	return tooCostly.refusals(root.path)
}

// timesTheLimit says how far a cost is over a limit. As in the server's answers, a huge factor is not spelt out.
func timesTheLimit(cost, limit uint64) string {
	const hugeFactor = 100
	factor := float64(cost) / float64(limit)
	if factor > hugeFactor {
		return fmt.Sprintf("over %d times the limit", hugeFactor)
	}
	return fmt.Sprintf("%.3g times the limit", factor)
}

// answers holds each release's reason to refuse one setting. It is "" or absent for a release that takes the setting.
type answers map[kuberelease.Release]string

// refusals sums up how Kubernetes releases answer a CRD's CEL rule, or a setting of it such as its messageExpression,
// which is at path. It returns one refusal for each unbroken run of releases that refuse it, with the answer of the
// newest. There can be two runs, as when old releases lack a function that the rule calls, and new ones find the rule
// too costly.
func (a answers) refusals(path *field.Path) []DatedRefusal {
	var refusals []DatedRefusal
	for first := FirstWithRules; first <= linkedRelease(); first++ {
		startsRun := a[first] != "" && a[first-1] == ""
		if !startsRun {
			continue
		}
		last := first
		for a[last+1] != "" {
			last++
		}
		refusals = append(refusals, DatedRefusal{
			Refusal:  refusalAt(path.String(), a[last]),
			Releases: extendedToUntriedReleases(first, last),
			IsOfRule: true,
		})
	}
	return refusals
}

// extendedToUntriedReleases returns the Kubernetes releases from first to last, which refuse a CEL rule. The oldest
// release that is tried is FirstWithRules, and the newest is that of the server code in this program. A range that
// reaches either is taken to go on beyond it: 1.25-1.30 becomes everything up to 1.30.
func extendedToUntriedReleases(first, last kuberelease.Release) kuberelease.Releases {
	const earliestRelease = 1 // Kubernetes 1.1
	if first == FirstWithRules {
		first = earliestRelease
	}
	if last == linkedRelease() {
		return kuberelease.From(first)
	}
	return kuberelease.Between(first, last)
}
