package scan

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Acceptance says which Kubernetes releases accept one manifest. It is what a scan's last line rests on, whatever its targets.
type Acceptance struct {
	// IsChecked is false for a custom resource, which any release takes if it has the CRD.
	IsChecked bool
	// Limits has the first reason for each set of releases that refuse the manifest.
	Limits []Limit
	// Dropping are the releases that have some of its fields off by default, or ignore them.
	Dropping kuberelease.Releases
	// OffByDefault has a limit if only the clusters which turn its API on serve it. No release as such refuses that.
	OffByDefault []Limit
	// Problems has an error for each part that could not be read.
	Problems []error
}

// Limit is a reason for which some Kubernetes releases refuse a manifest.
type Limit struct {
	Object
	finding.Position
	Refusing kuberelease.Releases
	// Because is a remark that gives the reason. It has no form where the subject itself is the reason.
	Because finding.Statement
}

// Object says whose limit it is. The subject of a CRD is the CRD itself, and that of any other manifest is its kind.
type Object struct {
	Subject schema.Key
	Label   finding.Label
}

// Depth says how much of a CRD is checked.
type Depth int

const (
	// DatedFaults are those of its rules, which set one Kubernetes release apart from another.
	DatedFaults Depth = iota
	// EveryFault adds its formats and the API server's whole validation, which takes far longer.
	EveryFault
)

// AcceptanceOf works out which Kubernetes releases refuse one manifest and why, and which ignore some of its fields.
// depth says whether a CRD has only its CEL rules checked, or all that the API server checks.
func AcceptanceOf(table *k8sversions.Table, m manifest.Manifest, depth Depth) Acceptance {
	// A scan works out limits for all releases, and findings for the target release that it is given. Only the limits
	// are wanted here, so the target is the newest release, which gives the fewest findings.
	s := newScan(table, kuberelease.Only(table.Newest()))
	s.depth = depth
	s.keepsLimits = true
	s.checkManifest(m)

	isOfBuiltInKind := s.builtInCount > 0 // A CRD is one, but a custom resource is not.
	knownReleases := table.Specs
	acceptance := Acceptance{
		IsChecked: isOfBuiltInKind,
		Limits:    s.limits,
		Dropping:  knownReleases.Without(s.releasesHonouringAllFields),
		Problems:  s.problems,
	}
	if api := table.API(m.Kind); api != nil && api.Default == k8sversions.Off {
		acceptance.OffByDefault = []Limit{limitAt(m, m.Head())}
	}
	return acceptance
}

// noteLimit records a limit: that some Kubernetes releases refuse a manifest because of one of its parts. It keeps only
// the first reason for each set of releases, and only in a scan that AcceptanceOf has started.
func (s *Scan) noteLimit(m manifest.Manifest, part document.Value, refusing kuberelease.Releases, because finding.Statement) {
	if !s.keepsLimits {
		return
	}
	refusing = refusing.And(s.table.KnownOrPlanned())
	isKnown := slices.ContainsFunc(s.limits, func(limit Limit) bool { return limit.Refusing == refusing })
	if refusing.IsEmpty() || isKnown {
		return
	}

	limit := limitAt(m, part)
	limit.Refusing = refusing
	limit.Because = because
	s.limits = append(s.limits, limit)
}

// limitAt returns a limit that so far says only which manifest it is about, and where its part is.
func limitAt(m manifest.Manifest, part document.Value) Limit {
	subject := schema.Key{Kind: schema.KindKind, Name: m.Kind.String()}
	if m.Kind.Kind == crdKind {
		subject = schema.Key{Kind: schema.KindCRD, Name: m.Root.Get("metadata").Open().Get("name").Text()}
	}

	limit := Limit{Object: Object{Subject: subject, Label: m.Identity()}}
	// What a command printed has no lines that users could look up.
	if file, line := m.Position(part); file != "" {
		limit.Position = finding.Position{File: file, Line: line}
	}
	return limit
}

// Finding returns a finding of a rule at the part of a manifest that some Kubernetes releases refuse. statement is its
// sentence, such as that the release needs Kubernetes 1.31, and the limit's reason follows as a remark.
func (l Limit) Finding(rule finding.RuleID, statement finding.Statement) finding.Finding {
	change := finding.Change{Statement: statement}
	if l.Because.Form != "" {
		change.Remarks = []finding.Statement{l.Because}
	}
	if l.Subject.Kind == schema.KindKind {
		// A subject such as the kind Deployment does not say which manifest is meant, as a CRD's name does.
		change.Qualifier = &finding.Statement{Form: finding.TheManifest, About: l.Label}
	}

	f := finding.New(rule, finding.Place{Subject: l.Subject}, finding.WholeSubject, schema.NoDirection, change)
	f.Position = l.Position
	return f
}

// Refusal returns the statement that some releases refuse a manifest, in the words that fit the set: all before one
// release, all after one, or some others.
func Refusal(table *k8sversions.Table, refusing kuberelease.Releases) finding.Statement {
	accepting := table.Specs.Without(refusing)
	switch accepting {
	case kuberelease.Releases{}:
		return finding.Statement{Form: finding.RefusedByAll}
	case kuberelease.Between(accepting.First(), table.Newest()):
		return finding.Statement{Form: finding.NeedsKubernetes, New: finding.Word(accepting.First().String())}
	case kuberelease.Between(table.Oldest(), accepting.Last()):
		return finding.Statement{Form: finding.RefusedAfter, New: finding.Word(accepting.Last().String())}
	}
	return finding.Statement{Form: finding.TakenOnlyBy, New: finding.Word(accepting.String())}
}
