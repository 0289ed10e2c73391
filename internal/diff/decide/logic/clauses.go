package logic

import (
	"cmp"
	"slices"
)

// This file is a SAT solver that learns a clause from each conflict, which is known as CDCL. The solvers that exist for
// Go can be stopped only after some time, and not after some steps, so their answers would depend on the machine.

// literal is a boolean unknown or its opposite. Unknown n is 2n, and its opposite 2n+1.
type literal int32

// opposite returns the negation of a literal. Unknown n has the literals 2n and 2n+1, so that is the last bit flipped.
func (l literal) opposite() literal { return l ^ 1 }

// unknown returns the number of the boolean unknown that a literal affirms or denies. Unknown n has the literals 2n and
// 2n+1.
func (l literal) unknown() int { return int(l >> 1) }

// clause holds when one of its literals does. The solver watches the first two, and keeps them from being false if it
// can.
type clause []literal

// assignment is what the solver knows of one unknown.
type assignment struct {
	// level is the number of guesses that had been made when the unknown got its value.
	level int
	// reason is the clause that forced the value, or nil for a guess.
	reason clause
	// activity is higher the more, and the more lately, the unknown had a part in conflicts.
	activity float64
}

// solver looks for values of its unknowns that make all its clauses hold.
type solver struct {
	spend func(steps int)

	// truths and watchers are by literal, and assignments by unknown.
	truths      []truth
	watchers    [][]clause
	assignments []assignment

	// trail has the true literals in the order in which they became so, and guessedAt the position of each guess in it.
	trail     []literal
	guessedAt []int
	// propagated is how many literals of the trail have had their consequences drawn.
	propagated int
	// isRefuted says that the clauses contradict one another.
	isRefuted bool

	conflicts int
	// activityGain is what a conflict adds to an activity. It grows, so that recent conflicts count for more.
	activityGain float64
}

// newUnknown adds a boolean unknown to the SAT solver, and returns the literal that says it is true. The tables that go
// by literal get two entries: one for that literal, and one for its opposite.
func (s *solver) newUnknown() literal {
	s.spend(1)
	s.truths = append(s.truths, undetermined, undetermined)
	s.watchers = append(s.watchers, nil, nil)
	s.assignments = append(s.assignments, assignment{})
	return literal(len(s.truths) - 2)
}

// add adds the clause "one of these literals is true", and may overwrite the slice. No guess may be in force, so a
// value that a literal has is final: a true one makes the clause needless, and false ones are left out. If one literal
// is left it has to be true, and if none is, there is no solution.
func (s *solver) add(literals ...literal) {
	s.spend(len(literals))
	if slices.ContainsFunc(literals, func(l literal) bool { return s.truths[l] == yes }) {
		return
	}

	open := slices.DeleteFunc(literals, func(l literal) bool { return s.truths[l] == no })
	switch len(open) {
	case 0:
		s.isRefuted = true
	case 1:
		s.assign(open[0], nil)
	default:
		s.watch(open)
	}
}

// watch has a clause looked at whenever one of its first two literals turns false.
func (s *solver) watch(c clause) {
	s.watchers[c[0]] = append(s.watchers[c[0]], c)
	s.watchers[c[1]] = append(s.watchers[c[1]], c)
}

// assign makes a literal true, and puts it on the trail of assignments for propagate to follow up. For learning from
// conflicts, it records how many guesses are in force, and reason: the clause that forced the literal, or nil if it is
// a guess or holds regardless.
func (s *solver) assign(l literal, reason clause) {
	s.truths[l] = yes
	s.truths[l.opposite()] = no
	s.assignments[l.unknown()].level = len(s.guessedAt)
	s.assignments[l.unknown()].reason = reason
	s.trail = append(s.trail, l)
}

// guess makes a literal true although no clause forces that, and notes the place on the trail of assignments, so that
// backUpTo can take it back.
func (s *solver) guess(l literal) {
	s.guessedAt = append(s.guessedAt, len(s.trail))
	s.assign(l, nil)
}

// backUpTo backtracks until only the earliest guesses are left, as many as guessCount. It takes back the later ones,
// with all the assignments that followed from them.
func (s *solver) backUpTo(guessCount int) {
	if guessCount >= len(s.guessedAt) {
		return
	}
	kept := s.guessedAt[guessCount] // The trail lists the assignments in order, and this many came before that guess.
	for _, l := range s.trail[kept:] {
		s.truths[l] = undetermined
		s.truths[l.opposite()] = undetermined
	}
	s.trail = s.trail[:kept]
	s.guessedAt = s.guessedAt[:guessCount]
	s.propagated = kept
}

// propagate does unit propagation: wherever all but one of a clause's literals are false, it makes that one true, until
// nothing more follows. It returns a conflict, which is a clause whose literals are all false, or nil.
func (s *solver) propagate() clause {
	for s.propagated < len(s.trail) {
		falsified := s.trail[s.propagated].opposite()
		s.propagated++
		if conflict := s.visitWatchers(falsified); conflict != nil {
			return conflict
		}
	}
	return nil
}

// visitWatchers is the step of unit propagation for a literal that has just turned false. A clause watches its first
// two literals, and needs a look only when one of those turns false. Each such clause moves on to watch another literal
// if it can. If not, its other watched literal has to be true, and if that is false already, the clause is returned as
// a conflict.
func (s *solver) visitWatchers(falsified literal) (conflict clause) {
	watchers := s.watchers[falsified]
	s.spend(1 + len(watchers))

	stillWatching := watchers[:0] // The list is filtered in place, to save an allocation.
	for _, c := range watchers {
		// The false literal goes second, so that c[0] is the other watched one.
		if c[0] == falsified {
			c[0], c[1] = c[1], c[0]
		}
		// A clause that holds needs no work, and after a conflict the rest only have to stay in the list.
		if conflict != nil || s.truths[c[0]] == yes {
			stillWatching = append(stillWatching, c)
			continue
		}

		hasMoved := s.watchAnother(c)
		if hasMoved {
			continue
		}
		stillWatching = append(stillWatching, c)
		if s.truths[c[0]] == no {
			conflict = c
		} else {
			s.assign(c[0], c)
		}
	}
	s.watchers[falsified] = stillWatching
	return conflict
}

// watchAnother has a clause watch another literal in place of its second, which has turned false. It swaps in a later
// one that is not false, so that the clause is looked at again when that turns false. It reports whether there is one.
func (s *solver) watchAnother(c clause) bool {
	for i := 2; i < len(c); i++ {
		if s.truths[c[i]] != no {
			c[1], c[i] = c[i], c[1]
			s.watchers[c[1]] = append(s.watchers[c[1]], c)
			return true
		}
	}
	return false
}

// learnFrom handles a conflict, which is a clause whose literals are all false. It adds a clause that keeps the same
// conflict from coming back, and backtracks to the guess at which the new clause forces a literal. A literal's level is
// the number of guesses that it rests on, so a conflict at level 0 means that there is no solution.
func (s *solver) learnFrom(conflict clause) {
	level := 0
	for _, l := range conflict {
		level = max(level, s.assignments[l.unknown()].level)
	}
	if level == 0 {
		s.isRefuted = true
		return
	}
	s.backUpTo(level)

	learnt := s.explain(conflict)
	s.countConflict()
	if len(learnt) == 1 {
		s.backUpTo(0)
		s.assign(learnt[0], nil)
		return
	}

	// The second literal has to be the one that turned false last.
	slices.SortStableFunc(learnt[1:], func(a, b literal) int {
		return cmp.Compare(s.assignments[b.unknown()].level, s.assignments[a.unknown()].level)
	})
	s.backUpTo(s.assignments[learnt[1].unknown()].level)
	s.watch(learnt)
	s.assign(learnt[0], learnt)
}

// explain works out the clause to learn from a conflict, by the method known as the first unique implication point. It
// replaces each literal by the others in the clause that forced it, the latest first, until only one is left that was
// assigned since the latest guess. It returns the resulting clause, with that literal first. Each unknown on the way
// gains activity, so that it is guessed earlier after a restart.
func (s *solver) explain(conflict clause) clause {
	learnt := clause{0} // The first literal is filled in at the end.
	isSeen := map[int]bool{}
	leftToReplace := 0 // This counts the literals since the latest guess that are still to be replaced.
	position := len(s.trail)

	reason := conflict
	for {
		s.spend(len(reason))
		for _, l := range reason {
			a := &s.assignments[l.unknown()]
			isAlwaysFalse := a.level == 0 // It rests on no guess, so it would add nothing to the clause.
			if isSeen[l.unknown()] || isAlwaysFalse {
				continue
			}
			isSeen[l.unknown()] = true
			a.activity += s.activityGain
			if a.level == len(s.guessedAt) {
				leftToReplace++
			} else {
				learnt = append(learnt, l)
			}
		}

		// Go back along the trail of assignments to the latest one that has a part in the conflict.
		position--
		for !isSeen[s.trail[position].unknown()] {
			position--
		}
		latest := s.trail[position]
		leftToReplace--
		if leftToReplace == 0 {
			learnt[0] = latest.opposite()
			return learnt
		}
		reason = s.assignments[latest.unknown()].reason
	}
}

// countConflict counts a conflict, and raises activityGain, which is what an unknown's activity gains from having a
// part in one. Recent conflicts thus weigh more in the order of guessing. Before the numbers overflow, it scales them
// all down alike.
func (s *solver) countConflict() {
	const growth, tooLarge = 1.05, 1e100

	s.conflicts++
	// The conversion keeps a compiler from fusing this with an addition, which would round differently on some machines.
	s.activityGain = float64(s.activityGain * growth)
	if s.activityGain > tooLarge {
		s.activityGain /= tooLarge
		for i := range s.assignments {
			s.assignments[i].activity /= tooLarge
		}
	}
}
