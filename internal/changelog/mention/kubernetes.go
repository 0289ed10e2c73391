package mention

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// IsUpstream reports whether a topic is an update of the Kubernetes types that CRDs embed.
func (t Topic) IsUpstream() bool { return t.Lead().IsUpstream() }

// raisedMinimum returns the oldest Kubernetes that a release now installs on, if the topic is that this has risen.
func (t Topic) raisedMinimum() (release string, isRaise bool) {
	lead := t.Lead()
	minimum, _ := lead.Change.New.(finding.Word)
	return string(minimum), lead.Rule == finding.KubernetesNarrowed && lead.Change.Form == ""
}

// tellsOfAny reports whether a note of the right kind for a topic has any of some names.
func (x *index) tellsOfAny(topic Topic, names []string) bool {
	lead := target{Finding: topic.Lead(), kind: topic.Kind}
	return slices.ContainsFunc(x.all, func(p *passage) bool {
		return slices.ContainsFunc(names, p.spelling.holds) && p.isOfKindFor(lead)
	})
}

// namesOfUpdate lists what a note may call an update of embedded types: the library that brings it, or a release of
// Kubernetes. That is one that made any of its changes, or the newest of the whole update.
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
