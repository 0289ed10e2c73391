package phrase

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Step is one item of an upgrade guide: a change that the findings share, and what to do about it.
type Step struct {
	// Findings have one key InGuide.
	Findings Group
	// Names are what the guide's readers call the findings' places.
	Names []string
	// Where is empty if the item's heading, or a line above it, says where those places are.
	Where Whereabouts
	// Remedy is Markdown.
	Remedy string
}

// Markdown returns one item of an upgrade guide's list. Its line says what changed and what to do, and quotes the
// message of a CEL rule. Under it stand the old and the new text of an edited pattern or rule, and an object that is
// now refused, where there are any.
func (s Step) Markdown() string {
	item := s.firstLine(s.sentence(), quoteRuleMessage(s.Findings[0]))
	const inFull = false // A long object is shortened, and an obvious one is left out.
	counterexample := CounterexampleOf(s.Findings, inFull)
	if len(counterexample) == 0 {
		return item + s.wasAndNowItems()
	}

	// A CEL rule's text is left out, since the server's answer below quotes its message or else its source.
	if !isAboutCELRule(s.Findings[0]) {
		item += s.wasAndNowItems()
	}
	const indent = len("- ")
	return item + "\n" + strings.TrimSuffix(counterexample.Markdown(indent), "\n")
}

// FormerMarkdown returns a guide's item as earlier releases of relbot wrote it: with the values that a probe invented,
// and without rules' messages and refused objects. Stored guides still hold those words, and an update of a guide needs
// them to recognise the item.
func (s Step) FormerMarkdown() string {
	sentence := s.sentenceOf(s.Findings.words(InGuide))
	return s.firstLine(sentence, "") + bothSides(s.Findings[0].Change)
}

// firstLine is the item without what stands under it. quotation, unless empty, follows the sentence that says what changed.
func (s Step) firstLine(sentence, quotation string) string {
	sentences := []string{"-"}
	if s.Findings[0].Severity != finding.Breaking {
		sentences = append(sentences, "*May affect you:*")
	}
	sentences = append(sentences, sentence)
	if !s.Where.IsEmpty() {
		sentences = append(sentences, "This is in "+s.Where.markdown()+".")
	}
	sentences = append(sentences, quotation, s.Remedy, OnlyLanguages(s.Findings))
	return JoinSentences(sentences...)
}

// wasAndNowItems returns the nested items "Was: …" and "Now: …" of a guide's item on an edited pattern or CEL rule. It
// returns "" if no text was edited, or if the rule has a message, which tells users more than its source would.
func (s Step) wasAndNowItems() string {
	change := s.Findings[0].Change
	if change.RuleMessage != "" {
		return ""
	}
	return bothSides(change)
}

// bothSides is the nested items with the old and the new version of an edited text.
func bothSides(change finding.Change) string {
	return subitem("Was", change.Before) + subitem("Now", change.After)
}

// sentence returns the sentence that says what changed in one item of an upgrade guide, in Markdown:
// "Input `a` was removed." for one name, or "Each of `a` and `b` was removed." for several.
func (s Step) sentence() string {
	words := s.Findings.words(InGuide)
	if s.Findings[0].Rule == finding.IDRewritten {
		// The finding's two IDs come from a state that the probe invented, and no reader has either.
		words.Change = "is rewritten by the state upgrade"
	}
	return s.sentenceOf(words)
}

// sentenceOf puts the step's names into the words for its change.
func (s Step) sentenceOf(words Words) string {
	if len(s.Names) == 1 {
		return words.about(s.Names[0])
	}
	names := text.List(text.EachAsCode(s.Names), "and")
	return WithFullStop(text.Richf("Each of %s %s", names, words.Predicate()).Markdown())
}

// subitem returns a nested list item for an upgrade guide that shows the old or the new version of an edited text, such
// as a pattern, after a label such as "Was". It returns "" if the text is empty.
func subitem(label, edited string) string {
	const longest = 400
	if edited == "" {
		return ""
	}
	return "\n  - " + label + ": " + text.Code(text.Brief(text.SingleSpaced(edited), longest))
}

// Whereabouts is where the fields of a guide's items are.
type Whereabouts struct {
	// Holders are the addresses of the objects that have the fields, such as acme_queue.retry.
	Holders []string
	// Owners are the subjects that those objects are in, such as acme_queue.
	Owners []string
}

// IsEmpty reports whether there is no place to name.
func (w Whereabouts) IsEmpty() bool { return len(w.Holders) == 0 }

// AsLead is the line of Markdown above a list whose items are all in these places.
func (w Whereabouts) AsLead() string { return "In " + w.markdown() + ":" }

// markdown lists, for an upgrade guide, the objects that hold some changed fields, such as `acme_queue.retry`. If there
// are many, it counts them, gives one as an example, and names all the subjects that they are in (the owners), since
// readers search the guide for the resources that they use.
func (w Whereabouts) markdown() string {
	const mostHolders = 6
	if len(w.Holders) <= mostHolders || slices.Equal(w.Holders, w.Owners) {
		return codeSpans(w.Holders)
	}
	return fmt.Sprintf("%d places of %s, such as %s", len(w.Holders), codeSpans(w.Owners), text.Code(w.Holders[0]))
}

// codeSpans lists names in Markdown, each once and as code.
func codeSpans(names []string) string { return text.List(lists.Distinct(names, text.Code), "and") }

// TitleOfRule heads a guide's list of changes like this one, in Markdown: "Resources removed".
func TitleOfRule(f *finding.Finding) string { return text.Markdown(Explain(f).Title) }

// TitleWithName heads a change that several owners have in a field of one name: "Properties removed: region".
func TitleWithName(f *finding.Finding, name string) string {
	return TitleOfRule(f) + ": " + text.Code(name)
}

// TitleWithOwners heads the changes that several owners share: "Properties removed in acme_bus and others".
// It holds no count, so that the heading and the links to it stay as later commits add owners.
func TitleWithOwners(f *finding.Finding, owners []string) string {
	if len(owners) == 2 {
		return TitleOfRule(f) + " in " + codeSpans(owners)
	}
	return TitleOfRule(f) + " in " + text.Code(owners[0]) + " and others"
}

// UsedByMany opens the section of a type that has too many users to list, in Markdown. It names a few, and counts the rest.
func UsedByMany(users []string) string {
	const named = 3
	return text.Richf("Used by %s.", text.SomeAsCode(users, named)).Markdown()
}

// LostFields warns, in Markdown, of the fields that a kind lacks in the version that users are told to move to.
// isIncomplete says that not all fields were compared. It is "" if all were, and none is lost.
func LostFields(paths []string, isIncomplete bool) string {
	switch {
	case len(paths) == 0 && isIncomplete:
		return "The two versions are too large to compare in full, so check that the new one has the fields that you set."
	case len(paths) == 0:
		return ""
	case isIncomplete:
		return "That version lacks " + codeSpans(paths) + ", and perhaps other fields, so change more than the `apiVersion`."
	}
	return "That version lacks " + codeSpans(paths) + ", so change more than the `apiVersion`."
}

// GuideSummary is a guide's first paragraph, in Markdown, for the numbers of breaking and risky causes.
func GuideSummary(breaking, risky int) string {
	const howToRead = " Look up what you use below, or have `schemadiff impact` find the places in your own files."

	breaks := text.Count(breaking, "breaking change")
	switch {
	case breaking > 0 && risky > 0:
		return fmt.Sprintf("The schema has %s, and %d more that may affect you.", breaks, risky) + howToRead
	case breaking > 0:
		return "The schema has " + breaks + "." + howToRead
	case risky > 0:
		return "The schema has no breaking changes, but " + text.Count(risky, "change") + " that may affect you." + howToRead
	}
	return "The schema has no breaking changes."
}
