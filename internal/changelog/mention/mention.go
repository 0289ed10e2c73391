// Package mention decides whether a note tells of a finding.
//
// The answer is a heuristic. The package looks for the names of subjects and fields in a note, and does not
// understand its sentences. "acme_queue: Remove max_size" tells of the removal of that field, and so does
// "acme_queue: We will never remove max_size". "Queues can no longer be limited" does not.
//
// The rules are those of docs/changelog-check.md, which has to state any that is added here. They are applied in four steps:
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

// Lead is the finding that stands for the topic.
func (t Topic) Lead() *finding.Finding { return t.Findings[0] }

// Untold returns the topics without the findings that the notes tell of, and leaves out a topic that has none left.
// all is every finding of the release, in a topic or not, since what a name means depends on all that changed.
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

// untoldOf lists the findings of a topic that no passage tells of. It lists none if the passages that tell of
// the others count enough further places to stand for them, as in "acme_queue and 12 more places".
func (x *index) untoldOf(topic Topic) []*finding.Finding {
	told, tellers := x.toldOf(topic)
	untold := lists.Reject(topic.Findings, func(f *finding.Finding) bool { return told[f] })

	var uncounted int
	if topic.Kind == note.Enhancement {
		// To tell of a new input in one place is enough, so what is left to count is inputs and not places.
		untold = withoutCausesOf(told, untold)
		uncounted = len(lists.Distinct(untold, func(f *finding.Finding) string { return f.Cause }))
	} else {
		uncounted = CountPlaces(untold)
	}

	for p := range tellers {
		uncounted -= min(p.unlisted, uncounted)
	}
	if uncounted == 0 {
		return nil
	}
	return untold
}

// toldOf returns the set of a topic's findings that some passage tells of, and a set of the passages that do so.
// That set has every such passage which also counts places that it does not list.
func (x *index) toldOf(topic Topic) (told map[*finding.Finding]bool, tellers map[*passage]bool) {
	told = map[*finding.Finding]bool{}
	tellers = map[*passage]bool{}
	quotedWords := sync.OnceValue(topic.quotedWords)

	for _, f := range topic.Findings {
		wanted := x.targetOf(f, topic.Kind, quotedWords)
		for _, p := range x.candidatesFor(wanted) {
			addsNothing := told[f] && p.unlisted == 0
			if !addsNothing && p.tellsOf(wanted, x.changed) {
				told[f] = true
				tellers[p] = true
			}
		}
	}
	return told, tellers
}

// withoutCausesOf lists the findings that share their cause with none of those in the set told.
func withoutCausesOf(told map[*finding.Finding]bool, findings []*finding.Finding) []*finding.Finding {
	toldCauses := map[string]bool{}
	for f := range told {
		toldCauses[f.Cause] = true
	}
	return lists.Reject(findings, func(f *finding.Finding) bool { return toldCauses[f.Cause] })
}
