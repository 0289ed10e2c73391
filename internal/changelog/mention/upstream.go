package mention

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// isUpstream reports whether a topic is an update of the Kubernetes types that CRDs embed.
func (t Topic) isUpstream() bool { return t.Lead().Upstream != "" }

// tellsOfUpdate reports whether a note of the right kind names the update of embedded types that a topic is about:
// by its Kubernetes release, or by the library that brings it.
func (x *index) tellsOfUpdate(topic Topic) bool {
	lead := target{Finding: topic.Lead(), kind: topic.Kind}
	return slices.ContainsFunc(x.all, func(p *passage) bool { return p.namesUpdateOf(topic.Lead()) && p.isOfKindFor(lead) })
}

// namesUpdateOf reports whether a passage has the words "Kubernetes 1.31", "k8s v1.31" or "k8s.io/api", for a finding
// that follows that release.
func (p *passage) namesUpdateOf(f *finding.Finding) bool {
	names := []string{"k8s.io/api"}
	for _, opening := range []string{"Kubernetes", "Kubernetes v", "k8s", "k8s v"} {
		names = append(names, opening+" "+f.Upstream)
	}
	return slices.ContainsFunc(names, p.spelling.holds)
}
