package entry

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// These bounds keep a large release from drowning its changelog. Breaks, deprecations and new subjects have none.
const (
	// mostEntriesOfARisk is how many causes of one risky rule may each have an entry. More than that share one.
	mostEntriesOfARisk = 5
	// mostInputEntries is how many entries a release may have for its new inputs.
	mostInputEntries = 8
)

// topics groups the findings that need a changelog entry into topics. Normally each cause is one topic. To keep a large
// release readable, some are merged: all new inputs form one topic, and so do the causes of one risky rule if they
// concern whole subjects, or if the rule has more than mostEntriesOfARisk of them.
func (c *changes) topics() []mention.Topic {
	ofCauses := withOneUpstream(lists.Map(finding.CausesOf(c.findings, c.needsEntry), topicOf))

	causesOfRisk := map[finding.RuleID]int{}
	for _, t := range lists.Filter(ofCauses, isNotableRisk) {
		causesOfRisk[t.Lead().Rule]++
	}

	// Topics with the same key are merged. Each key has just one of its fields set.
	// The field alone is unique to a topic, and so keeps it from being merged.
	type key struct {
		isNewInput bool
		risk       finding.RuleID
		alone      *finding.Finding
	}
	return mergeBy(ofCauses, func(t mention.Topic) key {
		lead := t.Lead()
		switch {
		case t.IsUpstream():
			return key{alone: lead}
		case t.Kind == note.Enhancement:
			return key{isNewInput: true}
		case isNotableRisk(t) && (lead.Path.IsEmpty() || causesOfRisk[lead.Rule] > mostEntriesOfARisk):
			return key{risk: lead.Rule}
		}
		return key{alone: lead}
	})
}

// withOneUpstream replaces the topics on what Kubernetes itself changed in the types that CRDs embed with a single
// topic, so that one update of a library gets one changelog entry. That topic has only the findings of the most harmful
// kind. If the update has breaks, for example, its milder changes are dropped, and get no entry.
func withOneUpstream(topics []mention.Topic) []mention.Topic {
	findings := findingsOf(lists.Filter(topics, mention.Topic.IsUpstream))
	if len(findings) == 0 {
		return topics
	}
	slices.SortStableFunc(findings, finding.CompareHarm)
	// topicOf keeps only the findings that need the same kind of entry as the first, which is now the most harmful.
	mostHarmful := topicOf(finding.Cause{Findings: findings})
	return append(lists.Reject(topics, mention.Topic.IsUpstream), mostHarmful)
}

// topicOf selects the findings of one cause that its changelog entry will describe. It keeps those that need the same
// kind of entry as the cause's lead finding. So if one edit both breaks something and has milder side effects, the
// breaking-change entry lists only the break.
func topicOf(cause finding.Cause) mention.Topic {
	kind := kindOf(cause.Lead())
	findings := lists.Filter(cause.Findings, func(f *finding.Finding) bool { return kindOf(f) == kind })
	return mention.Topic{Kind: kind, Findings: findings}
}

// isNotableRisk reports whether a topic is a risky change whose rule always gets an entry, such as a changed default.
// Such topics may be merged by rule, so that a release with many of them does not flood the changelog.
func isNotableRisk(t mention.Topic) bool {
	return t.Lead().Severity == finding.Risky && t.Lead().Rule.Is(finding.Notable) && !t.IsUpstream()
}

// worstFirst orders topics for a reader who may stop early: the breaks before the rest, and within each, those that can
// destroy or replace what users already have. It keeps the order otherwise. A style later sorts the entries into groups.
func worstFirst(topics []mention.Topic) []mention.Topic {
	return slices.SortedStableFunc(slices.Values(topics), func(a, b mention.Topic) int {
		return cmp.Or(
			lists.TrueFirst(a.Kind == note.Breaking, b.Kind == note.Breaking),
			lists.TrueFirst(a.Lead().HarmsState(), b.Lead().HarmsState()),
		)
	})
}

// mergeBy merges the topics for which keyOf returns the same key, so that they share one changelog entry. A merged topic
// has the position and the kind of the first of its parts.
func mergeBy[Key comparable](topics []mention.Topic, keyOf func(mention.Topic) Key) []mention.Topic {
	return lists.Map(lists.Groups(topics, keyOf), func(same []mention.Topic) mention.Topic {
		return mention.Topic{Kind: same[0].Kind, Findings: findingsOf(same)}
	})
}

// findingsOf lists the findings of all the topics, in order.
func findingsOf(topics []mention.Topic) []*finding.Finding {
	var findings []*finding.Finding
	for _, t := range topics {
		findings = append(findings, t.Findings...)
	}
	return findings
}

// divideInputs splits the topic that holds all of a release's new inputs into one topic for each changelog entry. Inputs
// that were added to exactly the same subjects share an entry. If that would give more than mostInputEntries, it keeps
// the largest topics, and returns the findings of the rest as scattered, to be summarised in one last entry.
func divideInputs(all mention.Topic) (topics []mention.Topic, scattered []*finding.Finding) {
	ofInputs := lists.Map(byCause(all.Findings), func(findings []*finding.Finding) mention.Topic {
		return mention.Topic{Kind: all.Kind, Findings: findings}
	})
	// The key is the list of subjects that gained the input. It is printed because a slice cannot be a map key.
	topics = mergeBy(ofInputs, func(t mention.Topic) string { return fmt.Sprint(lists.Distinct(t.Findings, mention.SubjectOf)) })
	if len(topics) <= mostInputEntries {
		return topics, nil
	}

	slices.SortStableFunc(topics, func(a, b mention.Topic) int { return len(b.Findings) - len(a.Findings) })
	const kept = mostInputEntries - 1
	return topics[:kept], findingsOf(topics[kept:])
}

// byCause groups findings by their causes, and keeps their order.
func byCause(findings []*finding.Finding) [][]*finding.Finding {
	return lists.Groups(findings, func(f *finding.Finding) string { return f.Cause })
}
