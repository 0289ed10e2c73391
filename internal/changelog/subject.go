package changelog

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// subject is what a finding is about. One that only uses a shared type has no kind.
type subject struct {
	kind schema.SubjectKind
	name string
}

func subjectOf(f *diff.Finding) subject { return subject{f.SubjectKind, f.Subject} }

// addressKinds are the prefixes that tell apart Terraform's subjects of one name.
var addressKinds = map[string]schema.SubjectKind{
	"resource": schema.KindResource, "r": schema.KindResource,
	"data-source": schema.KindDataSource, "data_source": schema.KindDataSource, "datasource": schema.KindDataSource,
	"data": schema.KindDataSource, "d": schema.KindDataSource,
	"ephemeral": schema.KindEphemeralResource, "ephemeral-resource": schema.KindEphemeralResource,
	"list": schema.KindListResource, "list-resource": schema.KindListResource,
	"action": schema.KindAction, "function": schema.KindFunction, "provider": schema.KindProvider,
	"identity": schema.KindIdentity, "state-store": schema.KindStateStore,
}

// address is the subject as changelogs write it.
func (s subject) address() string {
	if _, qualifies := addressKinds[string(s.kind)]; qualifies && !strings.ContainsAny(s.name, ":/") {
		return string(s.kind) + "/" + s.name
	}
	return s.name
}

// short is the name that people use: Cluster for eks:index:Cluster, CronJob for batch/v1/CronJob.
func (s subject) short() string {
	if s.kind == schema.KindCRD {
		plural, _, _ := strings.Cut(s.name, ".")
		return plural
	}
	return s.name[strings.LastIndexAny(s.name, ":/.")+1:]
}

// apiVersion is that of a kind, and "" for any other subject.
func (s subject) apiVersion() string {
	if s.kind != schema.KindKind {
		return ""
	}
	return strings.TrimSuffix(s.name, "/"+s.short())
}

// isCalled reports whether people use a word for the subject. A CRD goes by its plural and by its kind.
func (s subject) isCalled(word string) bool {
	if s.kind != schema.KindCRD {
		return word == s.short() || s.kind == schema.KindProvider && strings.EqualFold(word, "provider")
	}
	return singular(word) == singular(s.short())
}

// singular is the same for a word and its plural, in any case.
func singular(word string) string {
	word = strings.ToLower(word)
	for _, ending := range []string{"ies", "y"} {
		if rest, found := strings.CutSuffix(word, ending); found {
			return rest
		}
	}
	return strings.TrimRight(word, "es")
}

// place is a subject, or one of its fields.
type place struct {
	subject
	path string
}

// lastName is what a place shares with its namesakes.
func (p place) lastName() place {
	if p.path == "" {
		return place{path: singular(p.short())}
	}
	return place{p.subject, diff.Leaf(p.path)}
}

func placeAt(f *diff.Finding) place { return place{subjectOf(f), f.Path} }

func placesOf(findings []*diff.Finding) []place { return lists.Distinct(findings, placeAt) }
