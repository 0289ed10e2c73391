package logic

import "slices"

// truth is a value that may not be known yet. Its opposite is its negative.
type truth int8

const (
	no           truth = -1
	undetermined truth = 0
	yes          truth = 1
)

// decide makes a variable take the option with the given index, and lists it among those that have a choice.
func (s *System) decide(v *Variable, option int) {
	if !v.isDecided {
		s.decided = append(s.decided, v)
	}
	v.choice = option
	v.isDecided = true
	s.outdateCachedValues()
}

// outdateCachedValues makes evaluate work out each formula anew, as it has to after a choice has changed. A cached
// value is stamped with the counter epoch, and counts only while that is unchanged.
func (s *System) outdateCachedValues() { s.epoch++ }

// forgetChoices leaves every variable without a choice, so that a search can start afresh.
func (s *System) forgetChoices() {
	for _, v := range s.decided {
		v.choice = 0
		v.isDecided = false
	}
	s.decided = nil
	s.outdateCachedValues()
}

// PreferEarlyOptions tidies the result of a successful search. It moves each variable to the earliest option with which
// all constraints still hold, and which costs no more. Callers list the options that read best first, so this makes a
// better example.
func (s *System) PreferEarlyOptions() {
	for _, v := range s.decided {
		found := v.choice
		for option := range found + 1 {
			s.decide(v, option)
			if option == found || v.costs[option] <= v.costs[found] && s.allHold(s.constraints) {
				break
			}
		}
	}
}

// allHold reports whether some formulas are all true under the choices made so far.
func (s *System) allHold(formulas []Formula) bool {
	return !slices.ContainsFunc(formulas, func(f Formula) bool { return s.evaluate(f) != yes })
}

// evaluate returns a formula's value under the choices made so far: yes, no, or undetermined if it waits for a variable
// that has no choice. The value is cached in the formula's logic gate, and counts until the next change of a choice
// raises the counter s.epoch.
func (s *System) evaluate(f Formula) truth {
	switch {
	case f == True:
		return yes
	case f < 0:
		// A negative formula is the negation of the positive one. The values no, undetermined and yes are -1, 0 and 1, so
		// the minus swaps yes and no, and keeps undetermined.
		return -s.evaluate(Not(f))
	}

	s.Spend(1)
	g := s.gateOf(f)
	if g.epoch != s.epoch {
		g.truth = s.evaluateGate(g)
		g.epoch = s.epoch
	}
	return g.truth
}

// evaluateGate works out the value of a logic gate, without its cache. A gate with no test is the "and" of two
// formulas, which is the lesser of their values, since no < undetermined < yes. Any other is an atom, whose test runs
// once all its variables have a choice.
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
		return undetermined
	case g.test():
		return yes
	}
	return no
}

// isUndecided reports whether a variable has no choice.
func isUndecided(v *Variable) bool { return !v.isDecided }

// undecidedIn returns the first variable that needs a choice before a formula has a value. The formula has to be
// undetermined. This follows its undetermined parts down to an atom, which is a gate with a test.
func (s *System) undecidedIn(f Formula) *Variable {
	g := s.gateOf(f)
	switch {
	case g.test != nil:
		return g.variables[slices.IndexFunc(g.variables, isUndecided)]
	case s.evaluate(g.left) == undetermined:
		return s.undecidedIn(g.left)
	}
	return s.undecidedIn(g.right)
}

// Cost returns what the choices of the last successful search cost together.
func (s *System) Cost() int {
	total := 0
	for _, v := range s.decided {
		total += v.costs[v.choice]
	}
	return total
}

// Holds reports whether a formula is true after a successful search, in which undecided variables have their first
// option.
func (s *System) Holds(f Formula) bool {
	for s.evaluate(f) == undetermined {
		s.decide(s.undecidedIn(f), 0)
	}
	return s.evaluate(f) == yes
}
