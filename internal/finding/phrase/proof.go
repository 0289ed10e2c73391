package phrase

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Counterexample tells of an object that the old CRD accepts and the new one refuses. It is empty if there is none to show.
type Counterexample []Exhibit

// Exhibit is one line about a counterexample, and the manifest in YAML that it introduces, if any.
type Exhibit struct {
	Line     text.Rich
	Manifest string
}

// These are the most bytes that a manifest may take before it is shortened.
const (
	// usualManifest lets the two objects of an update fit in the 4,096 characters that GitHub keeps of an annotation.
	usualManifest = 1200
	// longestManifest is for readers who asked for everything.
	longestManifest = 20_000
)

// CounterexampleOf returns what a report shows of an object that a changed CRD newly refuses: its manifest, the stored
// object if the request is an update, and the server's answer. It takes the first finding that has such an object.
// Unless all is set, a long object is shortened, and none is shown where the finding's sentence already says what is
// refused.
func CounterexampleOf(findings []*finding.Finding, all bool) Counterexample {
	hasObjectToShow := func(f *finding.Finding) bool { return hasCounterexample(f) && (all || !isSelfEvident(f)) }
	at := slices.IndexFunc(findings, hasObjectToShow)
	if at < 0 {
		return nil
	}
	evidence := findings[at].Evidence

	maxBytes := usualManifest
	if all {
		maxBytes = longestManifest
	}
	exhibit := func(line text.Rich, object string) Exhibit {
		manifest, isWhole := manifestYAML(object, maxBytes)
		if !isWhole {
			line += " (shortened)"
		}
		return Exhibit{Line: line + ":", Manifest: manifest}
	}

	var shown Counterexample
	if evidence.Stored != "" {
		shown = append(shown, exhibit("Given this stored object", evidence.Stored))
	}
	shown = append(shown, exhibit(whatIsRefused(evidence.Request)+" was accepted, and is now refused", evidence.Input))

	// The server quotes the value that it refuses, however long that is.
	const endsKept = 150
	answer := withoutMiddle(text.SingleSpaced(evidence.Answer), endsKept)
	return append(shown, Exhibit{Line: "The server answers: " + text.AsCode(answer)})
}

// hasCounterexample reports whether a finding has a made-up manifest to show, which the old CRD accepts and the new one
// refuses.
func hasCounterexample(f *finding.Finding) bool {
	// Evidence of a refusal names the request that was refused, such as a create. A hit's evidence may name one too,
	// but its manifest is the user's own, and so no example.
	return f.Evidence.Request != "" && !f.IsHit()
}

// isSelfEvident reports whether a finding's sentence says all there is to know of what is refused, as "is now required" and
// "lowered its maximum from 10 to 5" do. Such a change is breaking without any proof, and has no rule or pattern to work out.
func isSelfEvident(f *finding.Finding) bool {
	change := f.Change
	return f.IsBreakingByRule() && change.Before == "" && change.After == "" && change.RuleMessage == ""
}

// whatIsRefused returns the subject of the sentence "… was accepted, and is now refused", which stands above a refused
// manifest in a report. It depends on whether the request creates the object, updates it, or updates its status.
func whatIsRefused(request finding.Request) text.Rich {
	switch request {
	case finding.UpdateRequest:
		return "This update"
	case finding.StatusRequest:
		return text.Marked("This update of its `status` subresource")
	}
	return "This object"
}

// OnlyAnswer returns the counterexample without its manifests, which leaves the server's answer. SARIF has a result for
// each finding of a cause, and shows the manifests only in the first.
func (c Counterexample) OnlyAnswer() Counterexample {
	return lists.Filter(c, func(exhibit Exhibit) bool { return exhibit.Manifest == "" })
}

// Markdown is the counterexample as the items of a list, with each line indented by the given number of spaces.
func (c Counterexample) Markdown(indent int) string {
	var items string
	for _, exhibit := range c {
		items += "- " + exhibit.Line.Markdown() + "\n"
		if exhibit.Manifest != "" {
			items += text.Indented(text.Fenced("yaml", exhibit.Manifest), len("- "))
		}
	}
	return text.Indented(items, indent)
}

// Lines is the counterexample as plain text, with its manifests indented. The lines are not yet escaped.
func (c Counterexample) Lines() []string {
	var lines []string
	for _, exhibit := range c {
		lines = append(lines, exhibit.Line.String())
		for line := range strings.Lines(text.Indented(exhibit.Manifest, 2)) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

// RefusesNothingNew is what reports say of a change that was proved safe.
const RefusesNothingNew = "Proved to refuse nothing new"

// ProofLines returns the lines that a report shows of a cause's proof, besides its counterexample. One quotes the
// message of its CEL rule, if it has one. Another says that the change was proved to refuse nothing new, or else why
// the proof stayed undecided.
func ProofLines(cause finding.Cause) []text.Rich {
	lead := cause.Lead()

	var lines []text.Rich
	// The server's answer usually is the rule's message, which need not be read twice.
	if message := lead.Change.RuleMessage; message != "" && !strings.Contains(lead.Evidence.Answer, message) {
		lines = append(lines, "Message: "+quoted(message))
	}

	switch {
	case lead.Proof.Result == finding.ProvedSafe:
		lines = append(lines, RefusesNothingNew)
	case lead.Proof.Result == finding.ProofOpen && !lead.IsBreakingByRule():
		// A change that the rule table calls breaking, such as a newly required field, needs no proof. So only the
		// others are said to be undecided.
		lines = append(lines, "Undecided: "+whyUndecided(lead.Proof.Obstacle))
	}
	return lines
}

// whyUndecided says what kept a change from being proved either breaking or safe.
func whyUndecided(obstacle finding.Obstacle) text.Rich {
	const noneFound = "no refused object was found"

	switch obstacle.Kind {
	case finding.CasesUnknown:
		if obstacle.Expression == "" {
			return noneFound + ", but not every case can be tried"
		}
		return text.Richf(noneFound+", but not every case of `%s` can be tried", obstacle.Expression)
	case finding.TooManyCases:
		return noneFound + ", but there are too many cases to try them all"
	case finding.NoValidObject:
		return "some values are now refused, but no object with such a value was found that the old CRD accepts"
	case finding.SchemaUnreadable:
		return "the API server's code cannot read the schema or the rule"
	}
	// A report that a later release saved may have an obstacle that is unknown here.
	return noneFound + ", and no proof that there is none"
}

// quoteRuleMessage returns the sentence, in Markdown, that quotes the message of a finding's CEL rule, or "" for none.
func quoteRuleMessage(f *finding.Finding) string {
	if f.Change.RuleMessage == "" {
		return ""
	}
	return ("The rule says: " + quoted(strings.TrimRight(f.Change.RuleMessage, ". \n")) + ".").Markdown()
}

// quoted is a rule's message on one line, in quotation marks.
func quoted(message string) text.Rich {
	const longest = 300
	return `"` + text.Plain(text.Brief(text.SingleSpaced(message), longest)) + `"`
}

// isAboutCELRule reports whether the texts that a finding holds are the source of a CEL rule.
func isAboutCELRule(f *finding.Finding) bool {
	return f.Change.Form == finding.CELRuleAdded || f.Change.Form == finding.CELRuleEdited
}
