package logic

import (
	"maps"
	"slices"
)

// Outcome is how a search ended.
type Outcome uint8

// The outcomes.
const (
	// Found says that the variables now have choices that make every constraint true.
	Found Outcome = iota
	// Impossible says that no such choices exist within the limit on cost.
	Impossible
	// OutOfSteps says that the search was given up.
	OutOfSteps
)

// truth is a formula's value while some variables have no choice yet. Its opposite is its negative.
type truth int8

const (
	no      truth = -1
	unknown truth = 0
	yes     truth = 1
)

// conflict holds variables whose present choices cannot all be part of a solution.
type conflict map[*Variable]bool

// Search looks for choices that make every constraint true, and that cost at most maxCost together.
//
// It decides one variable at a time, and backs up when a constraint turns false. It then skips the variables that had no
// part in the conflict, since no other choice for them could mend it. Unrelated rules thus do not multiply the work.
func (s *System) Search(maxCost int) Outcome {
	for len(s.decided) > 0 {
		s.undoLast()
	}

	isFound, _ := s.searchFrom(0, maxCost)
	switch {
	case s.IsExhausted():
		return OutOfSteps
	case isFound:
		return Found
	}
	return Impossible
}

// searchFrom makes the constraints from one index on true, given that the earlier ones already are. costLeft is what
// the further choices may cost. If that fails, it returns the earlier choices that are to blame.
func (s *System) searchFrom(index, costLeft int) (isFound bool, blamed conflict) {
	for index < len(s.constraints) && s.evaluate(s.constraints[index]) == yes {
		index++
	}
	if index == len(s.constraints) {
		return true, nil
	}
	if s.evaluate(s.constraints[index]) == no {
		return false, s.reasonsFor(s.constraints[index])
	}

	v := s.undecidedIn(s.constraints[index])
	blamed = conflict{}
	for option, cost := range v.Costs {
		s.decide(v, option)
		reasons := s.conflictAfter(v, costLeft-cost)
		if reasons == nil {
			isFound, reasons = s.searchFrom(index, costLeft-cost)
		}
		if isFound {
			return true, nil
		}
		s.undoLast()

		if !reasons[v] || s.IsExhausted() {
			return false, reasons
		}
		maps.Copy(blamed, reasons)
	}
	delete(blamed, v)
	return false, blamed
}

// decide gives a variable an option.
func (s *System) decide(v *Variable, option int) {
	v.choice = option
	v.isDecided = true
	s.decided = append(s.decided, v)
	s.epoch++
}

// undoLast takes back the latest choice.
func (s *System) undoLast() {
	v := s.decided[len(s.decided)-1]
	v.choice = 0
	v.isDecided = false
	s.decided = s.decided[:len(s.decided)-1]
	s.epoch++
}

// conflictAfter returns the conflict that the latest choice, that for v, has led to. It returns nil if there is none.
func (s *System) conflictAfter(v *Variable, costLeft int) conflict {
	if costLeft < 0 {
		s.Spend(len(s.decided))
		costly := conflict{}
		for _, other := range s.decided {
			if other.Costs[other.choice] > 0 {
				costly[other] = true
			}
		}
		return costly
	}

	for _, constraint := range v.constraints {
		if s.evaluate(constraint) == no {
			return s.reasonsFor(constraint)
		}
	}
	return nil
}

// evaluate returns a formula's value under the choices made so far.
func (s *System) evaluate(f Formula) truth {
	switch {
	case f == True:
		return yes
	case f < 0:
		return -s.evaluate(-f)
	}

	s.Spend(1)
	g := s.gateOf(f)
	if g.epoch != s.epoch {
		g.truth = s.evaluateGate(g)
		g.epoch = s.epoch
	}
	return g.truth
}

// evaluateGate works out a gate's value afresh.
func (s *System) evaluateGate(g *gate) truth {
	if g.test == nil {
		left := s.evaluate(g.left)
		if left == no {
			return no
		}
		return min(left, s.evaluate(g.right))
	}

	switch {
	case slices.ContainsFunc(g.variables, isUndecided):
		return unknown
	case g.test():
		return yes
	}
	return no
}

// isUndecided reports whether a variable has no choice yet.
func isUndecided(v *Variable) bool { return !v.isDecided }

// undecidedIn returns the first variable that a formula of unknown value is waiting for.
func (s *System) undecidedIn(f Formula) *Variable {
	g := s.gateOf(f)
	switch {
	case g.test != nil:
		return g.variables[slices.IndexFunc(g.variables, isUndecided)]
	case s.evaluate(g.left) == unknown:
		return s.undecidedIn(g.left)
	}
	return s.undecidedIn(g.right)
}

// reasonsFor returns variables whose choices are enough to give a formula the value that it has.
func (s *System) reasonsFor(f Formula) conflict {
	reasons := conflict{}
	seen := map[*gate]bool{}

	var explain func(Formula)
	explain = func(f Formula) {
		if f == True || f == False || seen[s.gateOf(f)] {
			return
		}
		g := s.gateOf(f)
		seen[g] = true

		switch {
		case g.test != nil:
			for _, v := range g.variables {
				reasons[v] = true
			}
		case s.evaluate(g.left) == no:
			explain(g.left)
		case s.evaluate(g.right) == no:
			explain(g.right)
		default:
			explain(g.left)
			explain(g.right)
		}
	}
	explain(f)
	return reasons
}

// Cost returns what the choices of the last successful search cost together.
func (s *System) Cost() int {
	total := 0
	for _, v := range s.decided {
		total += v.Costs[v.choice]
	}
	return total
}

// Holds reports whether a formula is true after a successful search, in which undecided variables have their first option.
func (s *System) Holds(f Formula) bool {
	for s.evaluate(f) == unknown {
		s.decide(s.undecidedIn(f), 0)
	}
	return s.evaluate(f) == yes
}
