package guide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// topic is the changes that are told together, as one list with one example:
// those that several owners share, or those that only one owner has.
type topic []change

// owners lists the owners of the topic's changes, each once.
func (t topic) owners() []owner { return lists.Distinct(t, func(c change) owner { return c.owner }) }

// breaksWholeOwners reports whether a topic is about a breaking change to whole resources or kinds, such as their
// removal, and not to their fields. In the guide, only topics that harm state come before these. A shared topic's
// changes have one rule, so the first stands for all.
func (t topic) breaksWholeOwners() bool {
	return t[0].isToWholeOwner() && t[0].Severity == finding.Breaking
}

// isUpstream reports whether a topic is about what Kubernetes itself changed in the types that CRDs embed.
func (t topic) isUpstream() bool { return t[0].IsUpstream() }

// topicsOf groups changes into topics. Each cause is in one topic, along with the other causes
// of its rule that concern just the same owners: two fields that are removed from the same three resources, for example.
func topicsOf(changes []change) []topic {
	var topics []topic
	for _, causes := range lists.Groups(groupByCause(changes), topicKey) {
		t := slices.Concat(causes...)
		// The first owner is the one that the title and the example show, so a resource goes before its data source.
		slices.SortStableFunc(t, func(a, b change) int {
			return cmp.Compare(chapterOf(a.owner.Kind), chapterOf(b.owner.Kind))
		})
		topics = append(topics, t)
	}
	return topics
}

// groupByCause groups a guide's changes by their cause, the schema edit that they come from. As an exception, if one
// rule applies to three or more whole resources or kinds, as when ten resources are removed, those changes form one
// group, since one list reads better than ten sections.
func groupByCause(changes []change) [][]change {
	const fewestInAList = 3

	wholeOwners := map[finding.RuleID]int{}
	for _, c := range changes {
		if c.isToWholeOwner() {
			wholeOwners[c.Rule]++
		}
	}

	return lists.Groups(changes, func(c change) string {
		if c.isToWholeOwner() && wholeOwners[c.Rule] >= fewestInAList {
			return string(c.Rule)
		}
		return c.Cause
	})
}

// topicKey returns the key by which the changes of one cause are grouped with others into a topic of the guide. Causes
// have the same key if they have the same rule, affect the same resources or kinds, and agree on whether they affect
// those as a whole. The changes that Kubernetes itself made are one topic, whatever their rules and owners.
func topicKey(cause []change) string {
	if topic(cause).isUpstream() {
		return "upstream"
	}

	owners := topic(cause).owners()
	slices.SortFunc(owners, owner.compare)
	return fmt.Sprint(cause[0].Rule, cause[0].isToWholeOwner(), owners)
}
