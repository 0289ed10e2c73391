package decide

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/diff/decide/automata"
	"github.com/schemarelease/schemarelease/internal/diff/decide/logic"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// The limits of a search. Changing one changes verdicts.
const (
	// stepsPerSearch is what one attempt to prove, or to find, may take.
	stepsPerSearch = 2_000_000
	// stepsToShrink is what the search for a smaller object may take, once there is one.
	stepsToShrink = 100_000
)

// modelledItemCounts says how many items of each list get a node of their own, in one attempt after the other.
var modelledItemCounts = []int{1, 2, 5}

// Side is one release of a CRD's version.
type Side struct {
	*schema.Version
	// NeverPrunes says that the server keeps unknown fields everywhere, as it does for a v1beta1 CRD.
	NeverPrunes bool
}

// Decider answers the questions about one version of a CRD. It is not safe for concurrent use.
type Decider struct {
	kind                 schema.GroupVersionKind
	old, new             Side
	oldServer, newServer schema.Server

	// These remember work that many questions share.
	rules    map[string]*parsedRule
	examples map[string]automata.Examples
	differs  map[[2]*schema.Type]bool
}

// New returns a decider for the change from one release of a CRD's version to the next.
func New(kind schema.GroupVersionKind, before, after Side) *Decider {
	decider := WithoutServer()
	decider.kind = kind
	decider.old = before
	decider.new = after
	decider.oldServer = before.NewServer()
	decider.newServer = after.NewServer()
	return decider
}

// WithoutServer returns a decider that knows only the two types in each question, as for a Kubernetes OpenAPI spec.
// It can prove a change safe, but it has no server to confirm a refusal.
func WithoutServer() *Decider {
	return &Decider{
		rules:    map[string]*parsedRule{},
		examples: map[string]automata.Examples{},
		differs:  map[[2]*schema.Type]bool{},
	}
}

// provedSafe is the answer for a change that refuses nothing.
var provedSafe = Answer{Proof: finding.Proof{Result: finding.ProvedSafe}}

// Decide answers a question about a change to a CRD's validation. It proves the change safe, or finds an object that
// the change refuses, or says what kept it from both. It tries with one item in each list first, and then with more.
//
// The answer is empty in two cases: the change is not provably safe and the server's code cannot confirm a refusal, or
// it only alters how a value is read (a new default, say) and no rule reads that value.
func (d *Decider) Decide(question Question) Answer {
	route, hasRoute := d.route(question)
	if question.altersWhatRulesSee() && (!hasRoute || !d.mayBeRead(question, route)) {
		return Answer{}
	}

	// Some clusters do not check formats such as int32, so a refusal by the linked server's code would not hold for all.
	canConfirm := hasRoute && !question.isAboutNumberFormat()
	switch {
	case !canConfirm && d.IsSafe(question):
		return provedSafe
	case !canConfirm:
		return Answer{}
	}

	// Most refused objects are small, and finding one costs less than a proof that fails.
	found := d.find(question, route, modelledItemCounts[0])
	if found.Result == finding.ProvedBreaking {
		return found
	}

	var obstacle finding.Obstacle
	for i, items := range modelledItemCounts {
		proof, outcome := d.prove(question, route, attempt{itemsPerList: items})
		if outcome == logic.Impossible {
			return provedSafe
		}

		if i > 0 { // The search for the first count was made above.
			found = d.find(question, route, items)
		}
		if found.Result == finding.ProvedBreaking {
			return found
		}

		obstacle = cmp.Or(proof.obstacle(outcome), found.Obstacle)
		if !proof.involvesLists {
			break // Without lists or maps, modelling more items changes nothing.
		}
	}
	return Answer{Proof: finding.Proof{Result: finding.ProofOpen, Obstacle: obstacle}}
}

// FindRefused looks for a refused object, and tries no proof. It is for changes that matter even if they refuse
// nothing, such as a new default. The answer is empty unless there is such an object.
func (d *Decider) FindRefused(question Question) Answer {
	route, hasRoute := d.route(question) // These are the fields and items that lead from the root to the changed place.
	if !hasRoute {
		return Answer{}
	}
	// A change such as a new default refuses nothing unless an unchanged rule or keyword reads the value.
	if question.altersWhatRulesSee() && !d.mayBeRead(question, route) {
		return Answer{}
	}

	for _, items := range modelledItemCounts {
		if found := d.find(question, route, items); found.Result == finding.ProvedBreaking {
			return found
		}
	}
	return Answer{}
}

// route returns the fields and list items that lead from the root of the CRD's objects to a question's place. It
// reports false if the decider has no CRD (see WithoutServer), or if the two schemas have no such path in common.
func (d *Decider) route(question Question) ([]step, bool) {
	if d.old.Version == nil {
		return nil, false
	}
	return routeTo(question, d.old.Type, d.new.Type)
}

// IsSafe reports whether a change can be proved safe, and looks for no refused object. Where no path is known from the
// root of an object to the changed place, it goes by the old and the new type there, whatever surrounds them. A proof
// models only a few items of each list, so one that fails is tried again with more.
func (d *Decider) IsSafe(question Question) bool {
	route, hasRoute := d.route(question)
	// A new field has no old type to go by, and "required" is a keyword of the object around the field.
	needsSurroundings := question.Old == nil || question.Keyword == Required
	if !hasRoute && needsSurroundings {
		return false
	}

	for _, items := range modelledItemCounts {
		proof, outcome := d.prove(question, route, attempt{isWithoutSurroundings: !hasRoute, itemsPerList: items})
		if outcome == logic.Impossible {
			return true
		}
		if !proof.involvesLists {
			break // Without lists or maps, modelling more items changes nothing.
		}
	}
	return false
}

// prove makes one attempt to prove a change safe, and has succeeded if the outcome is logic.Impossible: no object can
// be refused. It also returns the problem that it solved, which can tell the caller why a proof failed.
func (d *Decider) prove(question Question, route []step, how attempt) (*problem, logic.Outcome) {
	how.isProving = true
	proof := d.newProblem(question, route, how)
	const anyCost = logic.Unlimited // An object of any size spoils the proof. The steps are still limited.
	outcome := proof.solve(anyCost)
	if outcome != logic.OutOfSteps || len(proof.hardPatterns) == 0 {
		return proof, outcome
	}

	// The proof gave up, and some patterns had too many cases to list. So it is tried again with a stand-in for each.
	// That is often enough, such as where a pattern is the same in both schemas.
	how.tooComplexPatterns = proof.hardPatterns
	proof = d.newProblem(question, route, how)
	return proof, proof.solve(anyCost)
}

// find looks for the smallest object that the old CRD accepts and the change in question refuses, and has the server's
// code confirm it. route leads to the changed place. items is how many items of each list get values of their own; any
// more are copies of the last.
func (d *Decider) find(question Question, route []step, items int) Answer {
	found, wereRulesSkipped := d.findOnce(question, route, attempt{itemsPerList: items})
	if !wereRulesSkipped {
		return found
	}

	// The question is about CEL rules, but a keyword of the new schema refused the object before the server ran them. An
	// object that meets all those keywords is better evidence, since the server then quotes the rule.
	better, _ := d.findOnce(question, route, attempt{itemsPerList: items, meetsNewKeywords: true})
	if better.Result == finding.ProvedBreaking {
		return better
	}
	return found
}

// findOnce makes one attempt to find a refused object: it searches, shrinks what it found, and submits that to the
// server's code. how says how many items of each list are modelled, and whether the object has to meet the new
// keywords.
//
// wereRulesSkipped says that the server refused the object for another reason, and never ran the CEL rule in question.
// The change still counts as breaking then, if the search computed the rule's failure exactly, with no stand-in.
func (d *Decider) findOnce(question Question, route []step, how attempt) (found Answer, wereRulesSkipped bool) {
	failed := func(kind finding.ObstacleKind) Answer {
		return Answer{Proof: finding.Proof{Result: finding.ProofOpen, Obstacle: finding.Obstacle{Kind: kind}}}
	}

	p := d.newProblem(question, route, how)
	switch p.solve(logic.Unlimited) {
	case logic.Impossible:
		return failed(finding.NoValidObject), false
	case logic.OutOfSteps:
		return failed(finding.TooManyCases), false
	}

	smallest := p.shrink()
	if smallest.isTooLarge {
		return failed(finding.TooManyCases), false
	}
	evidence, objections, err := d.submit(smallest, question)
	if err != nil {
		return failed(finding.SchemaUnreadable), false
	}

	evidence.Answer, wereRulesSkipped = answerTo(question, objections)
	// An object that rests on a stand-in may not break the rule at all, so it counts only if the server ran the rule.
	isUnconfirmed := wereRulesSkipped && smallest.restsOnStandIn
	if evidence.Answer == "" || isUnconfirmed {
		return failed(finding.NoValidObject), wereRulesSkipped
	}
	return Answer{Proof: finding.Proof{Result: finding.ProvedBreaking}, Evidence: evidence}, wereRulesSkipped
}
