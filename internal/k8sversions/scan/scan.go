// Package scan checks a user's manifests against some Kubernetes releases, the targets: whether each target serves
// a manifest's apiVersion, and has its fields. It goes by the table in package k8sversions, and needs no cluster.
package scan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Scan collects what the target releases make of the files that are given to Check.
type Scan struct {
	table   *k8sversions.Table
	targets k8sversions.Releases

	findings []finding.Finding
	problems []error
	// passedOver has the gaps that are left by documents which are no manifests.
	passedOver []finding.Gap

	// builtInCount counts the manifests of the kinds that Kubernetes itself serves, which are the ones that are checked.
	builtInCount int
	// foreignCounts counts the others, such as custom resources, by their kind.
	foreignCounts map[string]int
	// tooNew has the kinds and fields that the table lacks, and that a target later than the table might know.
	tooNew map[string]bool

	// servingAllKinds are the releases, targets or not, that serve the apiVersion of every manifest so far.
	// havingAllFields are those that lack none of their fields.
	servingAllKinds, havingAllFields k8sversions.Releases
}

// New starts a scan against some target releases. It fails if one of them is older than any in the table.
func New(table *k8sversions.Table, targets k8sversions.Releases) (*Scan, error) {
	if targets.First() < table.Oldest() {
		return nil, fmt.Errorf("nothing is known of Kubernetes %s: the table starts at %s", targets.First(), table.Oldest())
	}

	everyRelease := k8sversions.From(table.Oldest())
	return &Scan{
		table:           table,
		targets:         targets,
		foreignCounts:   map[string]int{},
		tooNew:          map[string]bool{},
		servingAllKinds: everyRelease,
		havingAllFields: everyRelease,
	}, nil
}

// Check reads the manifests in some files, and adds what the targets have against them to the scan.
func (s *Scan) Check(files ...source.File) {
	contents := manifest.Read(files)
	s.Unreadable(contents.Problems...)
	s.passedOver = append(s.passedOver, contents.PassedOver()...)

	for _, m := range contents.Manifests {
		s.checkManifest(m)
	}
	for _, other := range contents.Others {
		s.checkIncomplete(other)
	}
}

// Unreadable records faults in the input, each of which kept something from being checked.
func (s *Scan) Unreadable(errs ...error) { s.problems = append(s.problems, errs...) }

// Problems returns the faults in the input. A scan that has any has not passed, whatever its findings.
func (s *Scan) Problems() []error { return s.problems }

// IsEmpty reports whether the scan has seen no manifest of any kind, built in or not.
func (s *Scan) IsEmpty() bool { return s.builtInCount == 0 && len(s.foreignCounts) == 0 }

// checkManifest checks the apiVersion and the fields of a manifest whose kind is in the table. Any other kind is either
// a mistake, if only Kubernetes itself could serve it, or else foreign, like a custom resource, and then only counted.
func (s *Scan) checkManifest(m manifest.Manifest) {
	// A document without a kind gets this far only from inside a Helm release.
	if !m.HasKind() {
		s.checkIncomplete(m)
		return
	}

	api := s.table.API(m.Kind)
	switch {
	case api != nil:
		s.builtInCount++
		s.servingAllKinds = s.servingAllKinds.And(api.Served)
		s.checkAPI(m, api)
		s.checkFields(m, api)
	case s.isMeantAsBuiltIn(m.Kind):
		s.builtInCount++
		// Only a release that is later than the table could serve it.
		s.servingAllKinds = s.servingAllKinds.And(k8sversions.From(s.table.Newest() + 1))
		s.checkUnknownAPI(m)
	default:
		s.foreignCounts[m.Kind.String()]++
	}
}

// kindsWithoutEndpoint are in built-in groups, but are never stored by themselves: a kubeconfig, or the body of a request.
var kindsWithoutEndpoint = []string{
	"Config", "DeleteOptions", "EphemeralContainers", "Eviction", "List", "Scale", "Status", "TokenRequest",
}

// isMeantAsBuiltIn reports whether only Kubernetes itself could serve a kind that the table lacks, so that
// it must be a mistake. That is so of any kind in a built-in group, such as apps/v2 Deployment. It is also so
// of a well-known kind in a group without a dot, such as app/v1 Deployment, since a CRD's group has to have one.
func (s *Scan) isMeantAsBuiltIn(kind schema.GroupVersionKind) bool {
	if slices.Contains(kindsWithoutEndpoint, kind.Kind) || strings.HasSuffix(kind.Kind, "List") {
		return false
	}

	// The config file of some other tool may have an apiVersion such as "1.0", which reads as one of the core group.
	isOtherToolsFile := kind.Group == "" && !strings.HasPrefix(kind.Version, "v") && !s.hasKindNamed(kind.Kind)
	if isOtherToolsFile {
		return false
	}

	if s.table.HasGroup(kind.Group) {
		return true
	}
	return !strings.Contains(kind.Group, ".") && s.hasKindNamed(kind.Kind)
}

// hasKindNamed reports whether the table has a kind of this name, such as Deployment, in any group and version.
func (s *Scan) hasKindNamed(name string) bool {
	return slices.ContainsFunc(s.table.APIs, func(api *k8sversions.API) bool { return api.Kind == name })
}

// checkIncomplete looks at a document that lacks its apiVersion or its kind. If it has metadata, and the half that it
// does have is built in, then it is a faulty manifest, and a problem. Anything else, such as a chart's values, is left alone.
func (s *Scan) checkIncomplete(m manifest.Manifest) {
	if !m.Root.Get("metadata").IsObject() {
		return
	}

	switch {
	case s.hasKindNamed(m.Kind.Kind):
		s.Unreadable(m.Errorf(m.Root.Value, "the %s %s has no apiVersion, or one that is not a string", m.Kind.Kind, m.Label()))
	case m.Kind.Version != "" && s.table.HasGroup(m.Kind.Group):
		s.Unreadable(m.Errorf(m.Root.Value, "the manifest %s has no kind, or one that is not a string", m.Label()))
	}
}

// report adds a finding on the field at a path in a manifest or, if the
// path is empty, on the whole manifest. part is the value in the file whose line the finding points at.
func (s *Scan) report(rule finding.RuleID, m manifest.Manifest, path finding.Path, part document.Value, change finding.Change) {
	place := finding.Place{Subject: schema.Key{Kind: schema.KindKind, Name: m.Kind.String()}, Path: path}
	f := finding.New(rule, place, finding.Field, schema.NoDirection, change)
	m.Place(&f, part)
	s.findings = append(s.findings, f)
}

// Result returns the findings so far, and a gap for each thing that the scan could not judge.
func (s *Scan) Result() finding.Result {
	var gaps []finding.Gap
	for _, problem := range s.problems {
		gaps = append(gaps, finding.Unreadable{Problem: problem})
	}

	newest := s.table.Newest().String()
	if later := s.targets.Without(s.table.Specs); !later.IsEmpty() {
		gaps = append(gaps, finding.PastTheTable{Newest: newest, Targets: later.String()})
	}
	if len(s.tooNew) > 0 {
		gaps = append(gaps, finding.TooNew{Newest: newest, Names: slices.Sorted(maps.Keys(s.tooNew))})
	}

	if len(s.foreignCounts) > 0 {
		foreign := finding.ForeignKinds{Kinds: slices.Sorted(maps.Keys(s.foreignCounts))}
		for _, count := range s.foreignCounts {
			foreign.Count += count
		}
		gaps = append(gaps, foreign)
	}
	return finding.Result{Findings: s.findings, Gaps: append(gaps, s.passedOver...)}
}
