// Package scan checks a user's manifests against some Kubernetes releases, the targets: whether each target serves
// a manifest's apiVersion and those that it refers to, has its fields on by default, and installs it if it is a CRD. It
// goes by the table in package k8sversions and by the API server's own code, and needs no cluster.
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
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Scan collects what the target releases make of the files that are given to Check.
type Scan struct {
	table   *k8sversions.Table
	targets kuberelease.Releases
	depth   Depth
	// roots has the place of the whole object, for each kind that has been seen.
	roots map[*k8sversions.API]*place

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
	servingAllKinds, havingAllFields kuberelease.Releases
	// installingAllCRDs are those whose validation every CRD passes.
	installingAllCRDs kuberelease.Releases
	// releasesHonouringAllFields have none of the fields off by default, and drop none without complaint.
	releasesHonouringAllFields kuberelease.Releases

	// limits has the reasons for which releases refuse a manifest, if keepsLimits asks for them.
	limits      []Limit
	keepsLimits bool
}

// New starts a scan of manifests against the targets, the Kubernetes releases that the user wants to run on. It fails
// if a target is older than any release in the lifecycle table.
func New(table *k8sversions.Table, targets kuberelease.Releases) (*Scan, error) {
	if targets.First() < table.Oldest() {
		return nil, fmt.Errorf("nothing is known of Kubernetes %s: the table starts at %s", targets.First(), table.Oldest())
	}
	return newScan(table, targets), nil
}

// newScan starts a scan of manifests against some Kubernetes releases, its targets, which the lifecycle table has to
// know.
func newScan(table *k8sversions.Table, targets kuberelease.Releases) *Scan {
	// Each manifest narrows these sets down to the releases that accept it.
	everyRelease := table.KnownOrPlanned()
	return &Scan{
		table:                      table,
		targets:                    targets,
		depth:                      EveryFault,
		roots:                      map[*k8sversions.API]*place{},
		foreignCounts:              map[string]int{},
		tooNew:                     map[string]bool{},
		servingAllKinds:            everyRelease,
		havingAllFields:            everyRelease,
		installingAllCRDs:          everyRelease,
		releasesHonouringAllFields: everyRelease,
	}
}

// Check reads the manifests in some files, and records a finding for each apiVersion or field that one of the target
// Kubernetes releases lacks, and for each deprecated apiVersion. It may be called several times before Result.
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

// Unreadable records errors in the scan's input, such as a file that is not valid YAML. Each kept something from being
// checked, so the report lists them as gaps, and the scan does not pass.
func (s *Scan) Unreadable(errs ...error) { s.problems = append(s.problems, errs...) }

// Problems returns the faults in the input. A scan that has any has not passed, whatever its findings.
func (s *Scan) Problems() []error { return s.problems }

// IsEmpty reports whether the scan has seen no manifest of any kind, built in or not.
func (s *Scan) IsEmpty() bool { return s.builtInCount == 0 && len(s.foreignCounts) == 0 }

// checkManifest checks the apiVersion and the fields of a manifest whose kind is in the Kubernetes lifecycle table. A
// kind that is not there is reported if it looks like a mistyped built-in one. Any other, such as a custom resource, has
// only its references checked, and is counted so that the report can say so.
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
		s.noteServing(m, api.Served)
		s.checkAPI(m, api)
		s.checkFields(m, api)
		s.checkBuiltInReferences(m)
		if m.Kind.Kind == crdKind {
			s.checkCRD(m)
		}
	case s.isMeantAsBuiltIn(m.Kind):
		s.builtInCount++
		// Only a release that is later than the table could serve it.
		s.noteServing(m, kuberelease.From(s.table.Newest()+1))
		s.checkUnknownAPI(m)
	default:
		s.foreignCounts[m.Kind.String()]++
		s.checkCustomReferences(m)
	}
}

// noteServing records that only some Kubernetes releases serve a manifest's apiVersion. It narrows the releases that
// serve every manifest so far, and notes a limit for all the others.
func (s *Scan) noteServing(m manifest.Manifest, serving kuberelease.Releases) {
	s.servingAllKinds = s.servingAllKinds.And(serving)
	because := finding.Statement{Form: finding.BecauseOfAPIVersion, About: finding.Name(m.Kind.APIVersion())}
	everyRelease := kuberelease.From(1) // That is 1.1 and later.
	apiVersionLine := m.Head()
	s.noteLimit(m, apiVersionLine, everyRelease.Without(serving), because)
}

// kindsWithoutEndpoint are in built-in groups, but are never stored by themselves: a kubeconfig, or the body of a request.
var kindsWithoutEndpoint = []string{
	"Config", "DeleteOptions", "EphemeralContainers", "Eviction", "List", "Scale", "Status", "TokenRequest",
}

// isMeantAsBuiltIn reports whether a kind that no known Kubernetes release serves is a mistyped built-in one, rather
// than a custom resource. That is so of any kind in a built-in group, such as apps/v2 Deployment. It is also so of a
// well-known kind in a group without a dot, such as app/v1 Deployment, since a CRD's group has to have one.
func (s *Scan) isMeantAsBuiltIn(kind schema.GroupVersionKind) bool {
	// Lists, kubeconfigs and request bodies are valid, although the table has no entry for them.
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

// checkIncomplete records an error for a document that lacks its apiVersion or its kind, but is clearly meant as a
// manifest: it has metadata, and the kind or the apiVersion that it does have is a built-in one. Without the error, a
// broken manifest would pass unchecked. Any other document, such as a chart's values, is left alone.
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

// Result returns the scan's findings, and a gap for each thing that it could not check: unreadable input, target
// releases that are newer than the lifecycle table, kinds and fields that only such releases might have, kinds that are
// not built in, and documents that are not manifests.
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
