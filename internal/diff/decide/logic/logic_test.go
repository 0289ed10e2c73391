package logic_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

// options is how many each variable has. Each costs its own index.
const options = 3

// statement is a formula together with a way to work out its value that does not use the package.
type statement struct {
	formula logic.Formula
	holds   func(choices []int) bool
}

// drawStatement draws a statement about some variables that is nested up to a depth.
func drawStatement(t *rapid.T, system *logic.System, variables []*logic.Variable, depth int) statement {
	if depth == 0 {
		i := rapid.IntRange(0, len(variables)-1).Draw(t, "variable")
		j := rapid.IntRange(0, len(variables)-1).Draw(t, "other variable")
		sum := rapid.IntRange(0, 2*options-2).Draw(t, "sum")
		read := slices.Compact([]*logic.Variable{variables[i], variables[j]})
		return statement{
			formula: system.Atom(func() bool { return variables[i].Choice()+variables[j].Choice() == sum }, read...),
			holds:   func(choices []int) bool { return choices[i]+choices[j] == sum },
		}
	}

	a, b := drawStatement(t, system, variables, depth-1), drawStatement(t, system, variables, depth-1)
	return rapid.SampledFrom([]statement{
		{system.Or(a.formula, b.formula), func(c []int) bool { return a.holds(c) || b.holds(c) }},
		{logic.Not(system.And(a.formula, b.formula)), func(c []int) bool { return !a.holds(c) || !b.holds(c) }},
		{system.Same(a.formula, b.formula), func(c []int) bool { return a.holds(c) == b.holds(c) }},
		{system.AtLeast([]logic.Formula{a.formula, b.formula}, 2)[2], func(c []int) bool { return a.holds(c) && b.holds(c) }},
	}).Draw(t, "operator")
}

// anyChoices reports whether some way to finish a list of choices passes a test.
func anyChoices(chosen []int, count int, passes func([]int) bool) bool {
	if len(chosen) == count {
		return passes(chosen)
	}
	for option := range options {
		if anyChoices(append(chosen, option), count, passes) {
			return true
		}
	}
	return false
}

func TestASearchAgreesWithTryingEverything(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		system := logic.NewSystem(10_000_000)
		variables := make([]*logic.Variable, 6)
		for i := range variables {
			variables[i] = logic.NewVariable(0, 1, 2)
		}
		constraints := make([]statement, rapid.IntRange(1, 12).Draw(t, "constraints"))
		for i := range constraints {
			constraints[i] = drawStatement(t, system, variables, 2)
			system.Require(constraints[i].formula)
		}

		for _, maxCost := range []int{logic.Unlimited, 6, 4, 2, 0} {
			isSolution := func(choices []int) bool {
				cost := 0
				for _, choice := range choices {
					cost += choice
				}
				return cost <= maxCost && !slices.ContainsFunc(constraints, func(s statement) bool { return !s.holds(choices) })
			}

			want := logic.Impossible
			if anyChoices(nil, len(variables), isSolution) {
				want = logic.Found
			}
			if got := system.Search(maxCost); got != want {
				t.Fatalf("within a cost of %d the outcome is %d, want %d", maxCost, got, want)
			}
			if want == logic.Impossible {
				return
			}

			system.PreferEarlyOptions()
			var choices []int
			for _, v := range variables {
				choices = append(choices, v.Choice())
			}
			if !isSolution(choices) {
				t.Fatalf("%v is no solution within a cost of %d", choices, maxCost)
			}
		}
	})
}

func TestAHardSearchEndsAfterItsSteps(t *testing.T) {
	// Twelve variables with eleven options cannot all differ, which no solver of this sort shows quickly.
	system := logic.NewSystem(100_000)
	var variables []*logic.Variable
	for range 12 {
		v := logic.NewVariable(make([]int, 11)...)
		for _, other := range variables {
			system.Require(system.Atom(func() bool { return v.Choice() != other.Choice() }, v, other))
		}
		variables = append(variables, v)
	}

	if outcome := system.Search(logic.Unlimited); outcome != logic.OutOfSteps {
		t.Errorf("the outcome is %d, want it to be given up", outcome)
	}
}
