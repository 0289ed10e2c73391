package decide

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// formula is a statement about the unknown object.
type formula = logic.Formula

// attempt says how a question is put.
type attempt struct {
	// isProving allows more objects than exist, and otherwise fewer are allowed. See the package's comment.
	isProving bool
	// itemsPerList is how many items of each list, and entries of each map, are told apart.
	itemsPerList int
	// isWithoutSurroundings says that the root is the question's own place, and not a whole Kubernetes object.
	isWithoutSurroundings bool
	// meetsNewKeywords asks for an object that the new schema refuses by its CEL rules alone.
	meetsNewKeywords bool
	// tooComplexPatterns are those that get a stand-in, since an earlier attempt could not list their cases.
	tooComplexPatterns []string
}

// problem is one attempt at a question: the unknown object, and what is demanded of it.
type problem struct {
	*logic.System
	*Decider
	attempt

	root *node
	// storedRoot is the object that the root replaces in an update. It is nil unless the rule in question reads oldSelf.
	storedRoot *node
	nodes      []*node
	scalars    []*scalar
	// involvesLists says that some list or map has a part in the problem, so that telling more items apart may help.
	involvesLists bool
	// lacksCases says that some string has more cases than could be listed. hardPatterns are the patterns of such strings.
	lacksCases   bool
	hardPatterns []string

	// standIns has the stand-ins in the order of their making, and standInsByKey finds them again.
	standIns      []standIn
	standInsByKey map[string]*scalar
	// computedAtoms has the formulas that run the server's CEL, so that equal ones are made once.
	computedAtoms map[string]formula
	// equalScalars has the comparisons of two scalars in a proof.
	equalScalars []scalarEquality
	// unknowables counts the terms of which nothing is known.
	unknowables int
	// collapsed has a short name for each value that had too many alternatives.
	collapsed map[string]calculation
	// comparisons has the result of each comparison of objects or lists, and postponed those that are not spelt out yet.
	comparisons map[string]*scalar
	postponed   []comparison

	// nodesInScope has the nodes that the expression in translation depends on: self, and the variables of its loops.
	nodesInScope []*node
	// isReservingStopped says that it may depend on other nodes too, which are not known.
	isReservingStopped bool
	// loopDepth is how many loops surround that expression.
	loopDepth int
}

// newProblem returns the problem of finding an object that the keyword or the rule in question refuses, at the place
// that route leads to. What the old schema demands of the rest of the object is left for solve to add. how says whether
// this is a proof or a search for an example, and how many items of each list are modelled.
func (d *Decider) newProblem(question Question, route []step, how attempt) *problem {
	p := &problem{
		System:        logic.NewSystem(stepsPerSearch),
		Decider:       d,
		attempt:       how,
		standInsByKey: map[string]*scalar{},
		computedAtoms: map[string]formula{},
		collapsed:     map[string]calculation{},
		comparisons:   map[string]*scalar{},
	}

	if how.isWithoutSurroundings {
		// No path from the resource to the changed place is known, so that place itself is the root.
		p.root = p.newNode(&node{old: question.Old, new: question.New, isSet: logic.True})
	} else {
		p.root = p.newNode(&node{old: d.old.Type, new: d.new.Type, isSet: logic.True, isCustomResource: true})
	}
	p.requireViolation(question, route)
	return p
}

// solve searches for an object that costs at most maxCost, where the cost is about the number of lines in its manifest.
// Each time that it finds one, it adds what the old schema demands of the parts that this object has, and searches
// again until nothing is left to add.
func (p *problem) solve(maxCost int) logic.Outcome {
	for {
		p.requireEqualScalarsToCheckAlike()
		for _, s := range p.scalars {
			p.chooseCandidates(s)
		}
		if p.IsExhausted() {
			return logic.OutOfSteps
		}

		outcome := p.Search(maxCost)
		// Finding nothing is no proof if some string had too many cases to list. That counts as giving up.
		if outcome == logic.Impossible && p.lacksCases {
			return logic.OutOfSteps
		}
		if outcome != logic.Found {
			return outcome
		}

		hasNewDemands := p.refine()
		if !hasNewDemands {
			return logic.Found
		}
	}
}

// giveUp has every search end as if it had run out of steps, which leaves the question open.
func (p *problem) giveUp() { p.LimitSteps(0) }

// refine adds the constraints that were put off, and that matter for the object just found: what the old schema demands
// of each field and item that the object has, and the meaning of each comparison of objects or lists that the search
// relied on. It reports whether there were any, in which case the search has to run again.
func (p *problem) refine() bool {
	var comparisons, unneeded []comparison
	for _, c := range p.postponed {
		if c.result.variable.IsDecided() {
			comparisons = append(comparisons, c)
		} else {
			unneeded = append(unneeded, c)
		}
	}
	p.postponed = unneeded

	var reached []*node
	for _, n := range p.nodes {
		if !n.isConstrained && p.Holds(n.exists) {
			reached = append(reached, n)
		}
	}

	// The inner nodes go first, since their rules are the likeliest to rule the object out.
	for _, n := range slices.Backward(reached) {
		p.constrain(n)
	}
	for _, c := range comparisons {
		p.spellOut(c)
	}
	return len(reached) > 0 || len(comparisons) > 0
}

// shrink returns the smallest object that the search can find, after it has found one, so that a report shows a short
// manifest. It keeps asking for a cheaper object until there is none, or its steps run out.
func (p *problem) shrink() example {
	p.LimitSteps(stepsToShrink)
	for {
		p.PreferEarlyOptions()
		cost := p.Cost()
		smallest := p.example()
		if cost == 0 {
			return smallest
		}

		outcome := p.solve(cost - 1) // If this finds an object, that replaces the present one.
		if outcome != logic.Found {
			return smallest
		}
	}
}

// obstacle returns what kept a proof from succeeding, for the report on a question that stays open. That is too many
// cases if the search ran out of steps, and otherwise a stand-in that the search relied on, such as the one for
// duration(self). It is empty if there is no such stand-in.
func (p *problem) obstacle(outcome logic.Outcome) finding.Obstacle {
	if outcome == logic.OutOfSteps {
		return finding.Obstacle{Kind: finding.TooManyCases}
	}

	// A comparison or a long list is in most proofs, and is seldom what spoils one. A function is more to the point.
	decided := lists.Filter(p.standIns, func(s standIn) bool { return s.variable.IsDecided() })
	slices.SortStableFunc(decided, func(a, b standIn) int { return lists.TrueFirst(a.isForFunction(), b.isForFunction()) })
	if len(decided) == 0 {
		return finding.Obstacle{}
	}
	return decided[0].obstacle
}
