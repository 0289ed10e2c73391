// Package mention decides whether a note tells of a finding.
//
// The answer is a heuristic. The package looks for the names of subjects and fields in a note, and does not
// understand its sentences. "acme_queue: Remove max_size" tells of the removal of that field, and so does
// "acme_queue: We will never remove max_size". "Queues can no longer be limited" does not.
//
// docs/changelog-check.md tells users how to word a note, and has to show any rule that they need for that. The
// comments here state the rules in full. They are applied in four steps:
//
//  1. A catalog lists the subjects and fields that changed.
//  2. Each note is divided into passages, and each passage is read as a list of names.
//  3. An index offers, for each finding, the few passages that could name it. That keeps the time linear.
//  4. The functions in match.go decide whether one of those does.
package mention

import (
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// Topic is the findings that one entry of a changelog tells of: those of one cause, or of several small ones.
type Topic struct {
	// Kind is the kind of entry that the findings call for. It decides which notes can tell of them.
	Kind note.Kind
	// Findings is never empty.
	Findings []*finding.Finding
}

// Lead returns the topic's first finding, which represents it: its rule decides the advice and the bump of the topic's
// entry.
func (t Topic) Lead() *finding.Finding { return t.Findings[0] }

// Untold returns the parts of the topics that still need a changelog entry: each topic without the findings that the
// notes already describe. A topic with no findings left is dropped. all must be every finding of the release, in a topic
// or not, since what a name in a note refers to depends on everything that changed.
func Untold(all []finding.Finding, topics []Topic, notes []note.Note) []Topic {
	if len(notes) == 0 || len(topics) == 0 {
		return topics
	}
	changed := newCatalog(all)
	passages := newIndex(changed, notes, topics)

	var untold []Topic
	for _, topic := range topics {
		if rest := passages.untoldOf(topic); len(rest) > 0 {
			untold = append(untold, Topic{Kind: topic.Kind, Findings: rest})
		}
	}
	return untold
}

// untoldOf returns the findings of a topic that no note describes. A note need not name every place:
// "acme_queue and 12 more places" covers twelve unnamed ones. If such counts, in the notes that match the topic, cover
// all the remaining findings, it returns nil.
func (x *index) untoldOf(topic Topic) []*finding.Finding {
	told, matchingPassages := x.toldOf(topic)
	// An update of a library is one event, so a note that names it, or any one of its places, tells of all.
	if topic.IsUpstream() && (len(told) > 0 || x.tellsOfAny(topic, topic.namesOfUpdate())) {
		return nil
	}
	// A note on a CRD may be about anything else in it, so only one that names the new minimum tells of that.
	if minimum, isRaise := topic.raisedMinimum(); isRaise {
		if x.tellsOfAny(topic, namesOfRelease(minimum)) {
			return nil
		}
		return topic.Findings
	}
	untold := lists.Reject(topic.Findings, func(f *finding.Finding) bool { return told[f] })

	var uncounted int
	if topic.Kind == note.Enhancement {
		// A new input is one cause, and naming it in one place is enough. So causes are counted, and not places.
		untold = withoutCausesOf(told, untold)
		uncounted = len(lists.Distinct(untold, func(f *finding.Finding) string { return f.Cause }))
	} else {
		uncounted = CountPlaces(untold)
	}

	for p := range matchingPassages {
		// p.unlisted is the 12 of "and 12 more places".
		uncounted -= min(p.unlisted, uncounted)
	}
	if uncounted == 0 {
		return nil
	}
	return untold
}

// toldOf matches a topic's findings against the indexed passages of notes. It returns the set of findings that some
// passage describes, and the passages that matched. The caller needs those passages only to add up counts such as
// "and 12 more places" (p.unlisted), so a passage without such a count is skipped once its finding has matched.
func (x *index) toldOf(topic Topic) (told map[*finding.Finding]bool, matchingPassages map[*passage]bool) {
	told = map[*finding.Finding]bool{}
	matchingPassages = map[*passage]bool{}
	quotedWords := sync.OnceValue(topic.quotedWords)

	for _, f := range topic.Findings {
		wanted := x.targetOf(f, topic.Kind, quotedWords)
		for _, p := range append(x.candidatesFor(wanted), x.candidatesByMessage(wanted)...) {
			addsNothing := told[f] && p.unlisted == 0
			if !addsNothing && p.tellsOf(wanted, x.changed) {
				told[f] = true
				matchingPassages[p] = true
			}
		}
	}
	return told, matchingPassages
}

// withoutCausesOf drops each finding that has the same cause as one in the set told, which notes already describe. It is
// used for new inputs, where a note that names one of the places announces the input in all of them.
func withoutCausesOf(told map[*finding.Finding]bool, findings []*finding.Finding) []*finding.Finding {
	toldCauses := map[string]bool{}
	for f := range told {
		toldCauses[f.Cause] = true
	}
	return lists.Reject(findings, func(f *finding.Finding) bool { return toldCauses[f.Cause] })
}
