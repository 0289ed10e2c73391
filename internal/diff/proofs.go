package diff

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/diff/decide"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// The walker only describes a change of validation. It leaves a question on the draft, and once the walk is over,
// package decide says whether the change refuses an object. The answer sets the severity. The rule and the cause stay
// wherever they can, since waivers hold those.

// question is what has to be decided before a draft becomes a finding.
type question struct {
	decide.Question
	treatment treatment
	// earlierRule is the CEL rule that the one in question is an edit of.
	earlierRule schema.CELRule
	// defaultValue is that of a new field, as JSON.
	defaultValue string
}

// treatment says what becomes of a draft whose change refuses no object. One that refuses some is always breaking.
type treatment uint8

const (
	// dropIfNoneRefused is for a change that does nothing but refuse, such as a new limit.
	dropIfNoneRefused treatment = iota
	// safeIfNoneRefused is for a restriction that generated clients see too, such as a required field or an enum.
	safeIfNoneRefused
	// dropIfEquivalent is for a change that may accept more as well, such as another pattern. If it refuses nothing it is
	// safe, and if it accepts nothing more either, there is nothing to report.
	dropIfEquivalent
	// riskyIfUndecided is for a change that takes more than before, but has the same manifest read in another way, such as
	// a lost format. It is safe unless an unchanged rule reads the value, and is then at best risky without a proof.
	riskyIfUndecided
	// reportEvenIfNoneRefused is for a change that matters anyway, such as another type or default.
	reportEvenIfNoneRefused
	// defaultOfNewField is the default that a new field brings. It is reported only if it makes the server refuse an object.
	defaultOfNewField
)

// askWhetherRefuses leaves a question on a draft, for package decide to answer after the walk: does this keyword of the
// new type refuse an object that was valid? If it does, the draft becomes breaking. If not, treat says whether the
// draft is dropped, made safe or kept. Outside Kubernetes, where no schema says all that is accepted, nothing is asked.
func (w *walker) askWhetherRefuses(d *draft, treat treatment, keyword decide.Keyword, before, after *schema.Type) {
	if w.describesKubernetesObjects() {
		asked := decide.Question{Path: slices.Clone(w.path), Old: before, New: after, Keyword: keyword}
		d.question = &question{Question: asked, treatment: treat}
	}
}

// askWhetherRequired leaves a question on a draft about a required field: did some valid object leave it out?
// before is nil for a new field.
func (w *walker) askWhetherRequired(d *draft, treat treatment, before *schema.Type, after *schema.Field) {
	w.askWhetherRefuses(d, treat, decide.Required, before, after.Type)

	// If a CEL rule such as has(self.a.b) is what requires the field, the question is about that rule. It stands on an
	// object further out, by as many names as its Depth.
	if demand := after.Demand; demand != nil && d.question != nil {
		pathOfRule := d.question.Path[:len(d.question.Path)-demand.Depth]
		d.question.Question = decide.Question{Path: pathOfRule, New: demand.Owner, Keyword: decide.Rule, Rule: demand.Rule}
		d.Change.RuleMessage = demand.Rule.Message
	}
}

// release is the two releases of one version of a CRD that a walker compares.
type release struct {
	kind     schema.GroupVersionKind
	old, new decide.Side
}

// deciders returns what answers the questions on the walker's drafts. forwards looks for objects that only the new
// release refuses, and backwards for those that only the old one did. Unless the walker has two releases of a CRD's
// version, they have no API server to confirm a refusal, and can only prove a change safe.
func (w *walker) deciders() (forwards, backwards *decide.Decider) {
	if w.release == nil {
		return decide.WithoutServer(), decide.WithoutServer()
	}
	r := w.release
	return decide.New(r.kind, r.old, r.new), decide.New(r.kind, r.new, r.old)
}

// decideDrafts has package decide answer the questions left on the walker's drafts: does the change refuse an object
// that was valid? It sets the drafts' severities by the answers, and drops those that turn out to change nothing. Only
// Kubernetes' schemas say all that is accepted, so other formats have no such questions.
func (w *walker) decideDrafts() {
	if !w.describesKubernetesObjects() {
		return
	}
	// forwards looks for objects that only the new release refuses, and backwards for those that only the old one did.
	forwards, backwards := w.deciders()

	var kept []*draft
	for _, d := range w.drafts {
		// A change that Kubernetes made has been judged already, but its default may still trip a rule of the maintainers'.
		if d.question == nil || d.IsUpstream() && d.question.Keyword != decide.Default {
			kept = append(kept, d)
		} else {
			kept = append(kept, d.decided(forwards, backwards)...)
		}
	}
	w.drafts = kept
}

// decided finds out whether a draft's change refuses an object that was valid, and returns the drafts that take its
// place. That is usually the draft itself, with the severity that the answer gives it. It is none if the change has no
// effect, and two if a new field's default refuses an object. backwards answers for the change in reverse.
func (d *draft) decided(forwards, backwards *decide.Decider) []*draft {
	asked := d.question
	switch asked.treatment {
	case reportEvenIfNoneRefused:
		// A change such as another type or default matters anyway, so a proof that it refuses nothing would be of no use.
		d.takeAnswer(forwards.FindRefused(asked.Question))
		return []*draft{d}
	case defaultOfNewField:
		return d.withRefusingDefault(forwards.FindRefused(asked.Question))
	}

	d.takeAnswer(forwards.Decide(asked.Question))
	if asked.treatment == riskyIfUndecided && d.Proof.Result == finding.ProofOpen {
		// The change accepts more, but a CEL rule reads the value, and might now fail on it.
		d.Severity = finding.Risky
	}
	if d.Proof.Result != finding.ProvedSafe {
		return []*draft{d}
	}

	// The change refuses nothing. If it accepts nothing more either, there is nothing to report.
	canOnlyRefuse := asked.treatment == dropIfNoneRefused
	acceptsNoMore := canOnlyRefuse || asked.treatment == dropIfEquivalent && backwards.IsSafe(asked.reversed())
	if acceptsNoMore {
		return nil
	}

	d.makeSafe()
	return []*draft{d}
}

// makeSafe marks a draft as safe, once its change is proved to refuse no object. Where its sentence would then be
// untrue, as "a required field was added" would, the draft gets another rule and sentence.
func (d *draft) makeSafe() {
	d.Severity = finding.Safe
	switch d.Change.Form {
	case finding.BranchesOverlapping:
		// No old value fits the new choice, so the oneOf only accepts more.
		d.Rule = finding.ConstraintLoosened
		d.as(finding.BranchesLoosened)
		d.Change.Before, d.Change.After = "", "" // The report need not quote the old and the new oneOf.
	case finding.AddedAsRequired, finding.AddedUnderOpenField:
		// A rule such as "has(self.token) || has(self.user) && has(self.password)" looks as if it required the token, and
		// only offers an alternative. The draft becomes that of any added field, which has no proof and the default cause.
		d.Rule = finding.PropertyAdded
		d.Change = finding.Change{Statement: finding.Statement{Form: finding.Added}}
		d.Proof = finding.Proof{}
		d.Cause = ""
	}
}

// takeAnswer records on a draft what package decide found out about its change. An object that is now refused makes the
// draft breaking, and it then no longer counts as upstream.
func (d *draft) takeAnswer(answer decide.Answer) {
	d.Proof = answer.Proof
	if answer.Result == finding.ProvedBreaking {
		d.Severity = finding.Breaking
		d.Evidence = answer.Evidence
		d.Upstream = ""
	}
}

// withRefusingDefault returns the drafts for a new field that has a default. If the answer shows that the server, by
// filling the default in, now refuses an object that was valid, a breaking draft on the default joins the one on the
// field.
func (d *draft) withRefusingDefault(answer decide.Answer) []*draft {
	if answer.Result != finding.ProvedBreaking {
		return []*draft{d}
	}

	onDefault := *d
	onDefault.Rule = finding.DefaultChanged
	onDefault.Change = finding.Change{Statement: finding.DefaultChange("", d.question.defaultValue)}
	onDefault.takeAnswer(answer)
	return []*draft{d, &onDefault}
}

// reversed returns the question with its sides swapped: does the old keyword or CEL rule refuse an object that the new
// schema accepts? It is asked of an edit that refuses nothing new. If that accepts nothing new either, it changes
// nothing, and is not reported.
func (q *question) reversed() decide.Question {
	return decide.Question{Path: q.Path, Old: q.New, New: q.Old, Keyword: q.Keyword, Rule: q.earlierRule}
}
