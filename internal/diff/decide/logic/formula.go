// Package logic finds choices for some variables that make a set of formulas true, or shows that there are none.
// It knows nothing of schemas. Its work is counted in steps and not in time, so every machine gives the same answer.
package logic

import (
	"math"
	"slices"
)

// Formula is a statement about the variables of one System. Formulas that were built in the same way are equal,
// so == can tell that a rule says the same under two schemas.
type Formula int32

// The two constant formulas. Any other is the index of a gate, and is negative if the gate is negated.
const (
	True  Formula = 1
	False Formula = -True
)

// Constant returns True or False.
func Constant(holds bool) Formula {
	if holds {
		return True
	}
	return False
}

// Not returns the opposite of a formula.
func Not(f Formula) Formula { return -f }

// Unlimited is a limit on cost that any choices keep to.
const Unlimited = math.MaxInt

// Variable is something for which the search chooses one of several options.
type Variable struct {
	costs []int
	// revision counts the times that the options have been set.
	revision int

	choice    int
	isDecided bool
}

// NewVariable returns a variable with one option for each of the given costs. A search adds up the costs of the options
// that it chooses, and keeps the sum within the caller's limit. That lets a caller ask for a smaller solution.
func NewVariable(costs ...int) *Variable { return &Variable{costs: costs} }

// SetOptions replaces a variable's options, between two searches, by one for each of the given costs. A search tries
// the earlier options first, whatever they cost. The costs only let a caller ask for a smaller solution, by limiting
// their sum over all chosen options.
func (v *Variable) SetOptions(costs []int) {
	v.costs = costs
	v.revision++ // This outdates the test results that were cached for the old options.
}

// Choice returns the index of the option that the variable has now.
func (v *Variable) Choice() int { return v.choice }

// IsDecided reports whether the last search had to choose for the variable. If not, any option would do.
func (v *Variable) IsDecided() bool { return v.isDecided }

// gate is either an atom, which has a test, or the conjunction of two formulas.
type gate struct {
	left, right Formula

	test      func() bool
	variables []*Variable
	// results has what the test has given so far. See resultsOf.
	results map[string][]bool

	// truth is the gate's value, as long as the system's epoch is this one.
	truth truth
	epoch int
}

// System holds formulas, and the constraints among them that a search has to make true.
type System struct {
	gates        []gate
	conjunctions map[[2]Formula]Formula
	constraints  []Formula
	isRequired   map[Formula]bool

	// decided lists the variables that have a choice, in the order in which they got it.
	decided []*Variable
	// epoch goes up whenever a choice changes, which outdates the values that the gates remember.
	epoch     int
	stepsLeft int
}

// NewSystem returns a system without constraints, which may take the given number of steps in all.
func NewSystem(steps int) *System {
	return &System{
		gates:        make([]gate, True+1), // A formula is a gate's index. 0 is no formula, and True needs no gate.
		conjunctions: map[[2]Formula]Formula{},
		isRequired:   map[Formula]bool{},
		epoch:        1, // A gate's cached value counts only in its own epoch, and a new gate has epoch 0.
		stepsLeft:    steps,
	}
}

// Spend counts steps of work, so that the caller's own work shares the system's limit.
func (s *System) Spend(steps int) { s.stepsLeft -= steps }

// LimitSteps lowers the number of steps that the system may still take.
func (s *System) LimitSteps(steps int) { s.stepsLeft = min(s.stepsLeft, steps) }

// IsExhausted reports whether the steps have run out. Every search then ends with OutOfSteps.
func (s *System) IsExhausted() bool { return s.stepsLeft <= 0 }

// Atom returns a formula that holds when the test does. The test may read the choices of the given variables only,
// of which there has to be one at least.
func (s *System) Atom(test func() bool, variables ...*Variable) Formula {
	return s.add(gate{test: test, variables: variables})
}

// add stores a logic gate (an atom, or the "and" of two formulas), and returns the formula for it, which is its index.
func (s *System) add(g gate) Formula {
	// A gate costs more than a visit to one, since it also takes memory.
	const stepsPerGate = 10
	s.Spend(stepsPerGate)

	s.gates = append(s.gates, g)
	return Formula(len(s.gates) - 1)
}

// And returns a formula that holds when all the parts do.
func (s *System) And(parts ...Formula) Formula {
	whole := True
	for _, part := range parts {
		whole = s.both(whole, part)
	}
	return whole
}

// Or returns a formula that holds when one of the parts does.
func (s *System) Or(parts ...Formula) Formula {
	none := True
	for _, part := range parts {
		none = s.both(none, Not(part))
	}
	return Not(none)
}

// Implies returns a formula that holds unless the condition does and the consequence does not.
func (s *System) Implies(condition, consequence Formula) Formula {
	return s.Or(Not(condition), consequence)
}

// Same returns a formula that holds when both formulas do, or neither.
func (s *System) Same(a, b Formula) Formula {
	return s.And(s.Implies(a, b), s.Implies(b, a))
}

// AtLeast returns, at each index n from 0 to most, a formula that holds when n or more of the parts do.
func (s *System) AtLeast(parts []Formula, most int) []Formula {
	atLeast := slices.Repeat([]Formula{False}, most+1)
	atLeast[0] = True
	for seen, part := range parts {
		for n := min(seen+1, most); n > 0 && !s.IsExhausted(); n-- {
			atLeast[n] = s.Or(atLeast[n], s.And(atLeast[n-1], part))
		}
	}
	return atLeast
}

// both returns the formula "a and b". It makes no gate where the result is a constant or one of the two, and reuses the
// gate of an earlier call, so that formulas which are built alike are equal.
func (s *System) both(a, b Formula) Formula {
	switch {
	case a == False, b == False, a == Not(b):
		return False
	case a == True, a == b:
		return b
	case b == True:
		return a
	}

	key := [2]Formula{min(a, b), max(a, b)}
	conjunction, exists := s.conjunctions[key]
	if !exists {
		conjunction = s.add(gate{left: a, right: b})
		s.conjunctions[key] = conjunction
	}
	return conjunction
}

// gateOf returns the logic gate (an atom or an "and") behind a formula that is not constant. A formula is its gate's
// index, and is negative if it negates the gate.
func (s *System) gateOf(f Formula) *gate { return &s.gates[max(f, -f)] }

// Require adds a formula to the constraints that every later search has to make true, unless it is there already or
// always holds.
func (s *System) Require(f Formula) {
	if f != True && !s.isRequired[f] {
		s.isRequired[f] = true
		s.constraints = append(s.constraints, f)
	}
}
