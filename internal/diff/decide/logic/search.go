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
		solver:    solver{spend: s.Spend, activityGain: 1},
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

// encode returns the SAT solver's literal for a formula that is not constant, and adds the clauses that make the two
// agree (the Tseitin encoding). An "and" gets three clauses. An atom is a test of some variables. If it reads only one,
// it gets a clause for each option, which says whether the test passes. With several there are too many combinations,
// so takeChoices adds those clauses as they are needed.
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
		both := s.newUnknownForFormula()
		s.solver.add(both.opposite(), left)
		s.solver.add(both.opposite(), right)
		s.solver.add(both, left.opposite(), right.opposite())
		s.literalOf[g] = both
		return both
	}

	for _, v := range g.variables {
		s.encodeVariable(v)
	}
	s.literalOf[g] = s.newUnknownForFormula()
	if len(g.variables) == 1 {
		s.addResults(g)
	}
	return s.literalOf[g]
}

// encodeVariable tells the SAT solver of a variable with several options, unless it has already. Each option gets a
// boolean unknown, and a clause says that at least one of them is true.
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

// newUnknownForFormula adds a boolean unknown to the SAT solver that says whether a part of a formula is true, and
// returns its literal. The solver's only other unknowns say which value a Variable takes, and have that Variable as
// their owner. This one has no owner.
func (s *search) newUnknownForFormula() literal { return s.newOwnedUnknown(nil) }

// newOwnedUnknown adds a boolean unknown to the SAT solver and to the end of the order of guessing, and returns its
// literal. owner is the variable that it is an option of, which guessNext needs to know, or nil if it stands for a
// formula.
func (s *search) newOwnedUnknown(owner *Variable) literal {
	l := s.newUnknown()
	s.ownerOf = append(s.ownerOf, owner)
	s.order = append(s.order, l.unknown())
	return l
}

// addResults tells the SAT solver what an atom's test gives for each option of its last variable, while its other
// variables keep their present choices. For the test "x < y" with x at 1, the clauses say
// "if x is 1 and y is 0, the atom is false", "if x is 1 and y is 2, it is true", and so on.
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

// resultsOf runs the test of an atom (a formula such as "x < y") once for each option of its last variable, y, while
// the others keep their present choices. The SAT solver learns these results as clauses. Only one variable is varied,
// since all combinations would be too many.
//
// A test may be slow, so the results are cached by those choices, and by each variable's revision, which changes when
// its options are replaced.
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
	optionCount := len(last.costs) // Each option has one cost.
	results := make([]bool, optionCount)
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

// run is the SAT solver's main loop. It draws the consequences of its guesses, learns a clause from each conflict, and
// otherwise guesses again. Choices that cost more than maxCost count as a conflict. It ends when the constraints hold,
// the clauses contradict one another, or the steps run out.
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
			s.next = 0 // Backtracking has undone some values, so guessing starts from the first unknown again.
			if s.conflicts%conflictsPerRestart == 0 {
				s.restart()
			}
			continue
		}

		hasGuessed := s.guessNext()
		if hasGuessed {
			continue
		}

		// Every unknown has a value. If the atoms' real tests disagree, takeChoices adds clauses that correct the solver,
		// and the loop goes on with those.
		constraintsHold := s.takeChoices()
		if constraintsHold {
			return Found
		}
	}
	return Impossible
}

// tooCostly checks whether the options that the variables have now cost more than maxCost together. If so, it returns
// the clause "one of the options that cost something is not chosen", which the solver treats as a conflict. Otherwise
// it returns nil.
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

// chosenOption returns the index of the option that the SAT solver has chosen for a variable so far, or -1 if it has
// none. The solver may make several true, and the first of those counts.
func (s *search) chosenOption(v *Variable) int {
	return slices.IndexFunc(s.optionsOf[v], func(l literal) bool { return s.truths[l] == yes })
}

// restart takes back all guesses, and puts the unknowns first that have had the most to do with conflicts.
func (s *search) restart() {
	s.backUpTo(0)
	s.Spend(len(s.order))
	slices.SortStableFunc(s.order, func(a, b int) int { return cmp.Compare(s.assignments[b].activity, s.assignments[a].activity) })
}

// guessNext has the SAT solver guess a value for the next boolean unknown that has none, and reports whether there was
// one. The guesses favour each variable's early options.
func (s *search) guessNext() bool {
	for ; s.next < len(s.order); s.next++ {
		l := literal(2 * s.order[s.next]) // Literal 2n says that unknown n is true.
		if s.truths[l] != undetermined {
			continue
		}

		// A variable without a choice gets its first option that is still open. Anything else is guessed to be false.
		owner := s.ownerOf[l.unknown()]
		if owner == nil || s.chosenOption(owner) >= 0 {
			s.guess(l.opposite())
		} else {
			options := s.optionsOf[owner]
			firstOpen := slices.IndexFunc(options, func(option literal) bool { return s.truths[option] == undetermined })
			s.guess(options[firstOpen])
		}
		return true
	}
	return false
}

// takeChoices turns the SAT solver's full assignment into choices for the variables that the constraints depend on, and
// reports whether the constraints really hold. They may not, since the solver has only guessed the result of an atom
// that tests several variables. For each wrong guess this adds the true results as clauses, and the search starts over.
func (s *search) takeChoices() bool {
	var wrong []*gate
	for _, atom := range s.atomsThatDecideConstraints() {
		for _, v := range atom.variables {
			s.decide(v, s.chosenOption(v))
		}
		actual := resultForPresentChoices(atom)
		assumed := s.truths[s.literalOf[atom]] == yes
		if actual != assumed {
			wrong = append(wrong, atom)
		}
	}
	if len(wrong) == 0 {
		return true
	}

	s.backUpTo(0)
	s.next = 0 // Guessing starts from the first unknown again.
	for _, atom := range wrong {
		s.addResults(atom)
	}
	s.forgetChoices()
	return false
}

// resultForPresentChoices returns what the test of an atom (a formula such as "x < y") gives for the options that its
// variables have now. A test may be slow, so this reads the cache of resultsOf, which has a result for each option of
// the last variable while the others stay as they are.
func resultForPresentChoices(atom *gate) bool {
	last := atom.variables[len(atom.variables)-1]
	return resultsOf(atom)[last.choice]
}

// atomsThatDecideConstraints returns atoms (the tests of variables) whose values in the SAT solver's full assignment
// are enough to make all constraints true. A false "and" needs only one false part, and a true one needs both. The
// other atoms cannot matter, so takeChoices neither runs their tests nor chooses for their variables.
func (s *search) atomsThatDecideConstraints() []*gate {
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
