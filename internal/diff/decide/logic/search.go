package logic

import (
	"cmp"
	"fmt"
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

// conflictsPerRestart is how often a search starts over, to guess first at what its conflicts have been about.
const conflictsPerRestart = 32

// search is one call of Search. It gives the solver an unknown for each gate, and one for each option of each variable.
type search struct {
	*System
	solver

	literalOf map[*gate]literal
	// variables are those that the constraints mention, and optionsOf has the literals that say which option each has.
	// Several may be true, and the first of those counts.
	variables []*Variable
	optionsOf map[*Variable][]literal
	// ownerOf has, by unknown, the variable that it is an option of, or nil.
	ownerOf []*Variable

	// order has the unknowns in the order in which to guess them. All those before next have a value.
	order []int
	next  int
}

// Search looks for choices that make every constraint true, and that cost at most maxCost together.
// It prefers early options, but finds the cheapest choices only if maxCost leaves it no others.
func (s *System) Search(maxCost int) Outcome {
	s.forgetChoices()
	one := &search{
		System:    s,
		solver:    solver{spend: s.Spend, bump: 1},
		literalOf: map[*gate]literal{},
		optionsOf: map[*Variable][]literal{},
	}
	for _, constraint := range s.constraints {
		if constraint == False {
			return Impossible
		}
		one.solver.add(one.encode(constraint))
	}
	return one.run(maxCost)
}

// encode returns the literal for a formula that is not constant, and adds the clauses that give it its meaning.
func (s *search) encode(f Formula) literal {
	if f < 0 {
		return s.encode(-f).opposite()
	}
	g := s.gateOf(f)
	if known, isKnown := s.literalOf[g]; isKnown {
		return known
	}

	if g.test == nil {
		left, right := s.encode(g.left), s.encode(g.right)
		both := s.newOwnedUnknown(nil)
		s.solver.add(both.opposite(), left)
		s.solver.add(both.opposite(), right)
		s.solver.add(both, left.opposite(), right.opposite())
		s.literalOf[g] = both
		return both
	}

	for _, v := range g.variables {
		s.encodeVariable(v)
	}
	s.literalOf[g] = s.newOwnedUnknown(nil)
	if len(g.variables) == 1 {
		s.addResults(g)
	}
	return s.literalOf[g]
}

// encodeVariable adds an unknown for each of a variable's options, of which one has to be true.
func (s *search) encodeVariable(v *Variable) {
	if _, isKnown := s.optionsOf[v]; isKnown {
		return
	}

	options := make([]literal, len(v.costs))
	for i := range options {
		options[i] = s.newOwnedUnknown(v)
	}
	s.variables = append(s.variables, v)
	s.optionsOf[v] = options
	s.solver.add(slices.Clone(options)...)
}

// newOwnedUnknown adds an unknown, which is an option of a variable unless that is nil.
func (s *search) newOwnedUnknown(owner *Variable) literal {
	l := s.newUnknown()
	s.ownerOf = append(s.ownerOf, owner)
	s.order = append(s.order, l.unknown())
	return l
}

// addResults tells the solver an atom's result for each option of its last variable, given the choices for the others.
func (s *search) addResults(atom *gate) {
	others, last := atom.variables[:len(atom.variables)-1], atom.variables[len(atom.variables)-1]
	var unlessOtherChoice clause
	for _, v := range others {
		unlessOtherChoice = append(unlessOtherChoice, s.optionsOf[v][v.choice].opposite())
	}

	for option, holds := range resultsOf(atom) {
		result := s.literalOf[atom]
		if !holds {
			result = result.opposite()
		}
		s.solver.add(append(slices.Clone(unlessOtherChoice), s.optionsOf[last][option].opposite(), result)...)
	}
}

// resultsOf returns an atom's result for each option of its last variable, given the choices for the others.
// A test may be slow, so the atom remembers them.
func resultsOf(atom *gate) []bool {
	last := atom.variables[len(atom.variables)-1]
	key := fmt.Sprint(last.revision)
	for _, v := range atom.variables[:len(atom.variables)-1] {
		key += fmt.Sprint(" ", v.revision, v.choice)
	}
	if known, isKnown := atom.results[key]; isKnown {
		return known
	}

	chosen := last.choice
	results := make([]bool, len(last.costs))
	for option := range results {
		last.choice = option
		results[option] = atom.test()
	}
	last.choice = chosen

	if atom.results == nil {
		atom.results = map[string][]bool{}
	}
	atom.results[key] = results
	return results
}

// run guesses and learns until every unknown has a value, or the clauses are refuted.
func (s *search) run(maxCost int) Outcome {
	for !s.isRefuted {
		if s.IsExhausted() {
			return OutOfSteps
		}

		conflict := s.propagate()
		if conflict == nil {
			conflict = s.tooCostly(maxCost)
		}
		if conflict != nil {
			s.learnFrom(conflict)
			s.next = 0
			if s.conflicts%conflictsPerRestart == 0 {
				s.restart()
			}
			continue
		}

		if !s.guessNext() && s.takeChoices() {
			return Found
		}
	}
	return Impossible
}

// tooCostly returns a clause against the options that are true now, if they cost more than the limit. Otherwise it returns nil.
func (s *search) tooCostly(maxCost int) clause {
	if maxCost == Unlimited {
		return nil
	}
	s.Spend(len(s.variables))

	against := clause{}
	cost := 0
	for _, v := range s.variables {
		if option := s.chosenOption(v); option >= 0 && v.costs[option] > 0 {
			against = append(against, s.optionsOf[v][option].opposite())
			cost += v.costs[option]
		}
	}
	if cost <= maxCost {
		return nil
	}
	return against
}

// chosenOption returns the first of a variable's options that is true, or -1.
func (s *search) chosenOption(v *Variable) int {
	return slices.IndexFunc(s.optionsOf[v], func(l literal) bool { return s.truths[l] == yes })
}

// restart takes back all guesses, and puts the unknowns first that have had the most to do with conflicts.
func (s *search) restart() {
	s.backUpTo(0)
	s.Spend(len(s.order))
	slices.SortStableFunc(s.order, func(a, b int) int { return cmp.Compare(s.assignments[b].activity, s.assignments[a].activity) })
}

// guessNext gives a value to the next unknown that has none, and reports whether there was one.
func (s *search) guessNext() bool {
	for ; s.next < len(s.order); s.next++ {
		l := literal(2 * s.order[s.next])
		if s.truths[l] != undetermined {
			continue
		}

		// A variable without a choice gets its first option that is still open. Anything else is guessed to be false.
		owner := s.ownerOf[l.unknown()]
		if owner == nil || s.chosenOption(owner) >= 0 {
			s.guess(l.opposite())
		} else {
			options := s.optionsOf[owner]
			s.guess(options[slices.IndexFunc(options, func(option literal) bool { return s.truths[option] == undetermined })])
		}
		return true
	}
	return false
}

// takeChoices is called once every unknown has a value. It gives a choice to each variable that the constraints depend on,
// and reports whether they then hold. They may not, since the solver is told the results of an atom that reads several
// variables only as it runs into them. It is then told, and starts over.
func (s *search) takeChoices() bool {
	var wrong []*gate
	for _, atom := range s.neededAtoms() {
		for _, v := range atom.variables {
			s.decide(v, s.chosenOption(v))
		}
		last := atom.variables[len(atom.variables)-1]
		if resultsOf(atom)[last.choice] != (s.truths[s.literalOf[atom]] == yes) {
			wrong = append(wrong, atom)
		}
	}
	if len(wrong) == 0 {
		return true
	}

	s.backUpTo(0)
	s.next = 0
	for _, atom := range wrong {
		s.addResults(atom)
	}
	s.forgetChoices()
	return false
}

// neededAtoms returns atoms whose values in the solver are enough to make all constraints true.
func (s *search) neededAtoms() []*gate {
	var atoms []*gate
	isSeen := map[*gate]bool{}

	var visit func(f Formula)
	visit = func(f Formula) {
		g := s.gateOf(f)
		if isSeen[g] {
			return
		}
		isSeen[g] = true
		s.Spend(1)

		switch {
		case g.test != nil:
			atoms = append(atoms, g)
		case s.truths[s.encode(g.left)] == no:
			visit(g.left)
		case s.truths[s.encode(g.right)] == no:
			visit(g.right)
		default:
			visit(g.left)
			visit(g.right)
		}
	}
	for _, constraint := range s.constraints {
		visit(constraint)
	}
	return atoms
}
