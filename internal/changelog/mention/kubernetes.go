package mention

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// IsUpstream reports whether a topic is an update of the Kubernetes types that CRDs embed.
func (t Topic) IsUpstream() bool { return t.Lead().IsUpstream() }

// raisedMinimum reports whether a topic says that the project now needs a newer Kubernetes than before, and returns
// that new minimum, such as "1.31". A note has to name it to cover the topic.
func (t Topic) raisedMinimum() (release string, isRaise bool) {
	lead := t.Lead()
	minimum, _ := lead.Change.New.(finding.Word)
	// The rule's other findings, such as that an API has to be turned on, have a form of their own.
	return string(minimum), lead.Rule == finding.KubernetesNarrowed && lead.Change.Form == ""
}

// tellsOfAny reports whether some release note contains one of the names, such as "Kubernetes 1.31", and is of a kind
// that can announce the topic. A break, for example, needs a breaking-change note.
func (x *index) tellsOfAny(topic Topic, names []string) bool {
	toAnnounce := target{Finding: topic.Lead(), kind: topic.Kind}
	// The index has the notes cut into passages of a few lines. Case and punctuation do not matter to a match.
	return slices.ContainsFunc(x.all, func(p *passage) bool {
		containsName := slices.ContainsFunc(names, p.spelling.holds)
		return containsName && p.isOfKindFor(toAnnounce)
	})
}

// namesOfUpdate lists the names by which a release note can announce a topic that is an update of the Kubernetes types
// that CRDs embed. They are the library "k8s.io/api", and names such as "Kubernetes 1.31" for each release that made
// one of the changes, and for the newest release of the whole update.
func (t Topic) namesOfUpdate() []string {
	var releases []string
	for _, f := range t.Findings {
		releases = append(releases, f.Upstream)
		if common := f.Change.Common; common != nil && common.Form == finding.FollowsKubernetes {
			newest, _ := common.New.(finding.Word)
			releases = append(releases, string(newest))
		}
	}

	names := []string{"k8s.io/api"}
	for _, release := range lists.WithoutRepeats(releases) {
		names = append(names, namesOfRelease(release)...)
	}
	return names
}

// namesOfRelease lists what a note may call a release of Kubernetes.
func namesOfRelease(release string) []string {
	return []string{"Kubernetes " + release, "Kubernetes v" + release, "k8s " + release, "k8s v" + release}
}
