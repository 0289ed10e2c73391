package apiserver

import (
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/parser"
	"k8s.io/apimachinery/pkg/util/version"
	kubecel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// The linked server is that of one Kubernetes release. It knows which CEL libraries each earlier release had, but not
// how those estimated the cost of a rule, nor what their own version of CEL lacked. This file has those differences.

// These are the first releases that do each thing by default.
const (
	// firstCheckingListItems refuses a list of type map or set whose keys or items may be absent.
	firstCheckingListItems kuberelease.Release = 18
	// FirstWithRules compiles a CRD's rules. The two releases before it accept them, and drop them.
	FirstWithRules kuberelease.Release = 25
	// firstWithMessageExpressions compiles a rule's messageExpression too.
	firstWithMessageExpressions kuberelease.Release = 27
	// firstSizingEnums knows that a string is no longer than the longest value of its enum.
	firstSizingEnums kuberelease.Release = 29
	// firstSizingResults knows that the result of filter or map is no longer than its input.
	firstSizingResults kuberelease.Release = 30
	// firstChargingForQuantities counts the length of a string that a rule parses as a quantity.
	firstChargingForQuantities kuberelease.Release = 30
	// firstWithOptionalOldSelf keeps a rule's optionalOldSelf, which gives oldSelf another type.
	firstWithOptionalOldSelf kuberelease.Release = 30
	// firstComparingCheaply knows that two addresses, quantities or URLs are cheap to compare.
	firstComparingCheaply kuberelease.Release = 32
	// firstSizingIntOrString goes by the maxLength of an x-kubernetes-int-or-string.
	firstSizingIntOrString kuberelease.Release = 34
	// firstChargingForMatches counts the lengths in matches(text, pattern), as all releases do in text.matches(pattern).
	firstChargingForMatches kuberelease.Release = 37
	// firstSizingNames knows how long an object's name can be.
	firstSizingNames kuberelease.Release = 37
)

// linkedRelease is the Kubernetes release whose server code is linked. Later ones are taken to do as it does.
var linkedRelease = sync.OnceValue(func() kuberelease.Release {
	return kuberelease.Release(environment.DefaultCompatibilityVersion().Minor()) + 1
})

// compatibilityVersion returns the version whose CEL libraries and formats a release lets a new CRD use. That is the
// release before it, so that a cluster can be rolled back.
func compatibilityVersion(release kuberelease.Release) *version.Version {
	return version.MajorMinor(1, uint(release-1))
}

// environments holds the result of environmentOf for each release, since making one takes milliseconds.
var environments sync.Map

// environmentOf returns the CEL environment in which a Kubernetes release compiles the rules of a new CRD. It starts
// from the server code in this program, and undoes the later changes to CEL's functions and cost estimates.
func environmentOf(release kuberelease.Release) (*environment.EnvSet, error) {
	if known, isKnown := environments.Load(release); isKnown {
		return known.(*environment.EnvSet), nil
	}

	options := withoutLateFunctions(release)
	if release < firstSizingResults {
		options = append(options, unsizedResults()...)
	}
	if release < firstComparingCheaply {
		options = append(options, cel.CostEstimatorOptions(checker.OverloadCostEstimate(overloads.Equals, unboundedComparison)))
	}
	if release < firstChargingForQuantities {
		options = append(options, flatCostFor("is_quantity_string", "string_to_quantity"))
	}
	if release < firstChargingForMatches {
		options = append(options, flatCostFor(overloads.Matches))
	}

	base := environment.MustBaseEnvSet(compatibilityVersion(release))
	extended, err := base.Extend(environment.VersionedOptions{IntroducedVersion: version.MajorMinor(1, 0), EnvOptions: options})
	if err == nil {
		environments.Store(release, extended)
	}
	return extended, err
}

// lateFunctions came with a newer version of CEL itself, so the linked server offers them to every earlier release too.
var lateFunctions = []struct {
	Function
	arguments int
	first     kuberelease.Release
}{
	{Function{Name: "matches"}, 2, 28},
	{Function{Name: "first", IsMethod: true}, 0, 33},
	{Function{Name: "last", IsMethod: true}, 0, 33},
	{Function{Name: "unwrapOpt", IsMethod: true}, 0, 33},
	// The parser reads optional.unwrap(list) as a method of "optional".
	{Function{Name: "unwrap", IsMethod: true}, 1, 33},
}

// withoutLateFunctions returns the options under which a rule does not compile if it calls a function that a release lacks.
func withoutLateFunctions(release kuberelease.Release) []cel.EnvOption {
	var options []cel.EnvOption
	for _, late := range lateFunctions {
		if release >= late.first {
			continue
		}
		// A function cannot be taken out of an environment, so a macro of the same name fails in its place.
		refuse := func(cel.MacroExprFactory, ast.Expr, []ast.Expr) (ast.Expr, *common.Error) {
			return nil, &common.Error{Message: "undeclared reference to '" + late.Name + "'"}
		}
		macro := cel.GlobalMacro(late.Name, late.arguments, refuse)
		if late.IsMethod {
			macro = cel.ReceiverMacro(late.Name, late.arguments, refuse)
		}
		options = append(options, cel.Macros(macro))
	}
	return options
}

// unsizedResults returns the options under which CEL estimates costs as the older Kubernetes releases do, which do not
// know that the result of filter or map is no longer than its input. They redefine those macros to pass each result
// through an identity function, of whose size the estimator knows nothing.
func unsizedResults() []cel.EnvOption {
	const function = "@unsized" // No rule can call a function of this name.
	hidingSize := func(expand parser.MacroExpander) cel.MacroFactory {
		return func(helper cel.MacroExprFactory, target ast.Expr, arguments []ast.Expr) (ast.Expr, *common.Error) {
			expanded, err := expand(helper, target, arguments)
			if err != nil {
				return nil, err
			}
			return helper.NewCall(function, expanded), nil
		}
	}

	list := cel.ListType(cel.TypeParamType("T"))
	identity := cel.UnaryBinding(func(value ref.Val) ref.Val { return value })
	return []cel.EnvOption{
		cel.Function(function, cel.Overload("unsized_list", []*cel.Type{list}, list, identity)),
		cel.Macros(
			cel.ReceiverMacro(operators.Filter, 2, hidingSize(parser.MakeFilter)),
			cel.ReceiverMacro(operators.Map, 2, hidingSize(parser.MakeMap)),
			cel.ReceiverMacro(operators.Map, 3, hidingSize(parser.MakeMap)),
		),
	}
}

// unboundedComparison estimates the cost of CEL's == as the older Kubernetes releases do. They know no size of an IP
// address, a CIDR, a quantity or a URL, and so charge as for a string of any length. It returns nil for other values,
// which leaves them to the usual estimate.
func unboundedComparison(_ checker.CostEstimator, _ *checker.AstNode, operands []checker.AstNode) *checker.CallEstimate {
	switch operands[0].Type().TypeName() {
	case kubecel.IPType.TypeName(), kubecel.CIDRType.TypeName(), kubecel.QuantityType.TypeName(), kubecel.URLType.TypeName():
		cost := checker.UnknownSizeEstimate().MultiplyByCostFactor(common.StringTraversalCostFactor)
		return &checker.CallEstimate{CostEstimate: cost}
	}
	return nil
}

// flatCostFor returns the option under which some overloads of functions cost the same for any argument. That is how a
// Kubernetes release estimates a CEL function from before it began to charge for the length of its input.
func flatCostFor(overloadIDs ...string) cel.EnvOption {
	flatCost := func(checker.CostEstimator, *checker.AstNode, []checker.AstNode) *checker.CallEstimate {
		return &checker.CallEstimate{CostEstimate: checker.FixedCostEstimate(1)}
	}

	var estimates []checker.CostOption
	for _, id := range overloadIDs {
		estimates = append(estimates, checker.OverloadCostEstimate(id, flatCost))
	}
	return cel.CostEstimatorOptions(estimates...)
}
