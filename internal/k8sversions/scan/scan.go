// Package scan checks manifests against Kubernetes releases.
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

// Scan collects what some releases make of the files that are added to it.
type Scan struct {
	table   *k8sversions.Table
	targets k8sversions.Releases

	findings []finding.Finding
	problems []error
	// checked counts the manifests of built-in kinds.
	checked int
	// passedOver has the gaps that documents which are no manifests leave.
	passedOver []finding.Gap
	// foreign counts manifests by kind, and tooNew holds the names that only a release past the table could know.
	foreign map[string]int
	tooNew  map[string]bool
	// serveKinds serve every apiVersion so far, and knowFields have every field too.
	serveKinds, knowFields k8sversions.Releases
}

// New starts a scan.
func New(table *k8sversions.Table, targets k8sversions.Releases) (*Scan, error) {
	if targets.First() < table.Oldest() {
		return nil, fmt.Errorf("nothing is known of Kubernetes %s: the table starts at %s", targets.First(), table.Oldest())
	}
	all := k8sversions.From(table.Oldest())
	return &Scan{table: table, targets: targets, serveKinds: all, knowFields: all, foreign: map[string]int{}, tooNew: map[string]bool{}}, nil
}

// Check checks the manifests in files.
func (s *Scan) Check(files ...source.File) {
	contents := manifest.Read(files)
	s.Unreadable(contents.Problems...)
	for _, m := range contents.Manifests {
		s.check(m)
	}
	for _, m := range contents.Others {
		s.checkIncomplete(m)
	}
	s.passedOver = append(s.passedOver, contents.PassedOver()...)
}

// Unreadable notes input that could not be checked.
func (s *Scan) Unreadable(errs ...error) { s.problems = append(s.problems, errs...) }

// Problems are the places that could not be read. A scan with any has not passed.
func (s *Scan) Problems() []error { return s.problems }

// IsEmpty reports whether there has been no manifest of any kind.
func (s *Scan) IsEmpty() bool { return s.checked+len(s.foreign) == 0 }

// notStored are the kinds in built-in groups that have no endpoint of their own: a kubeconfig, or a request's body.
var notStored = []string{"Config", "DeleteOptions", "EphemeralContainers", "Eviction", "List", "Scale", "Status", "TokenRequest"}

func (s *Scan) check(m manifest.Manifest) {
	api := s.table.API(m.Kind)
	switch {
	case !m.HasKind():
		s.checkIncomplete(m) // A Helm release may hold one.
	case api != nil:
		s.checked++
		s.serveKinds = s.serveKinds.And(api.Served)
		s.checkAPI(m, api)
		s.checkAllFields(m, api)
	case !s.isBuiltIn(m.Kind):
		s.foreign[m.Kind.String()]++
	default:
		s.checked++
		s.serveKinds = s.serveKinds.And(k8sversions.From(s.table.Newest() + 1))
		s.checkUnknownAPI(m)
	}
}

// isBuiltIn reports whether only Kubernetes itself could serve a kind. A CRD's group must have a dot,
// so a known kind under "core/v1" or "app/v1" is a slip too.
func (s *Scan) isBuiltIn(kind schema.GroupVersionKind) bool {
	if slices.Contains(notStored, kind.Kind) || strings.HasSuffix(kind.Kind, "List") {
		return false
	}
	if kind.Group == "" && !strings.HasPrefix(kind.Version, "v") && !s.hasKind(kind.Kind) {
		return false // The config file of some other tool.
	}
	return s.table.HasGroup(kind.Group) || !strings.Contains(kind.Group, ".") && s.hasKind(kind.Kind)
}

func (s *Scan) hasKind(kind string) bool {
	return slices.ContainsFunc(s.table.APIs, func(api *k8sversions.API) bool { return api.Kind == kind })
}

// checkIncomplete tells a manifest that lacks half of its identity from a document that is something else.
func (s *Scan) checkIncomplete(m manifest.Manifest) {
	switch hasMetadata := m.Root.Get("metadata").IsObject(); {
	case hasMetadata && s.hasKind(m.Kind.Kind):
		s.Unreadable(m.Errorf(m.Root.Value, "the %s %s has no apiVersion, or one that is not a string", m.Kind.Kind, m.Label()))
	case hasMetadata && m.Kind.Version != "" && s.table.HasGroup(m.Kind.Group):
		s.Unreadable(m.Errorf(m.Root.Value, "the manifest %s has no kind, or one that is not a string", m.Label()))
	}
}

// report adds a finding on a manifest, or on the field at a path in it. at is where that stands in the file.
func (s *Scan) report(rule finding.RuleID, m manifest.Manifest, path finding.Path, at document.Value, change finding.Change) {
	place := finding.Place{Subject: schema.Key{Kind: schema.KindKind, Name: m.Kind.String()}, Path: path}
	f := finding.New(rule, place, finding.Field, schema.NoDirection, change)
	m.Place(&f, at)
	s.findings = append(s.findings, f)
}

// Result is the findings, and what the scan could not judge.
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
	if len(s.foreign) > 0 {
		foreign := finding.ForeignKinds{Kinds: slices.Sorted(maps.Keys(s.foreign))}
		for _, count := range s.foreign {
			foreign.Count += count
		}
		gaps = append(gaps, foreign)
	}
	return finding.Result{Findings: s.findings, Gaps: append(gaps, s.passedOver...)}
}

// Conclusion names the releases that accept every manifest, whatever the target was.
func (s *Scan) Conclusion() string {
	if len(s.problems) > 0 {
		return "The scan is incomplete: some input could not be read. " + s.acceptance()
	}
	return s.acceptance()
}

func (s *Scan) acceptance() string {
	if s.checked == 0 {
		return "No manifest of a built-in kind was checked."
	}
	all, their := fmt.Sprintf("all %d manifests", s.checked), "their apiVersions"
	if s.checked == 1 {
		all, their = "the manifest", "its apiVersion"
	}
	if len(s.problems)+len(s.foreign) > 0 {
		all += " checked"
	}
	served := s.serveKinds.And(s.table.Specs)
	accepted := served.And(s.knowFields)
	conclusion := fmt.Sprintf("Kubernetes releases that accept %s: %s", all, accepted)
	if accepted.IsEmpty() {
		conclusion = fmt.Sprintf("No Kubernetes release from %s accepts %s", s.table.Specs, all)
	} else if accepted.Has(s.table.Newest()) {
		conclusion += ", where the table ends"
	}
	if accepted != served {
		conclusion += fmt.Sprintf(". Fields aside, those that serve %s: %s", their, served)
	}
	return conclusion + "."
}
