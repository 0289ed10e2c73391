package scan

import (
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// checkFields reports each field of a manifest that one of the target Kubernetes releases lacks. Such a finding is
// usually only risky, since some other release accepts the manifest. If no release that serves its apiVersion has all
// its fields, as with a misspelled one, the findings are made breaking.
func (s *Scan) checkFields(m manifest.Manifest, api *k8sversions.API) {
	earlierFindings := len(s.findings)
	walk := fieldWalk{Scan: s, manifest: m}
	walk.checkMembers(m.Root, s.table.Shape(api), finding.Path{})

	// lackingAny has every known release that lacks one of the fields. The report's conclusion names the others.
	s.havingAllFields = s.havingAllFields.Without(walk.lackingAny)

	accepting := api.Served.And(s.table.Specs).Without(walk.lackingAny)
	if accepting.IsEmpty() {
		for i := earlierFindings; i < len(s.findings); i++ {
			s.findings[i].Severity = finding.Breaking
		}
	}
}

// fieldWalk goes through one manifest beside the shape that its kind has in each release.
type fieldWalk struct {
	*Scan
	manifest manifest.Manifest
	// lackingAny collects the releases, targets or not, that lack any of the manifest's fields.
	lackingAny kuberelease.Releases
}

// checkValue checks that the Kubernetes releases have the fields inside one value of a manifest. shape says which
// fields each release has at that path. It skips a scalar, and anything that holds no declared fields, such as a
// ConfigMap's data, without the cost of parsing it.
func (w *fieldWalk) checkValue(value document.Node, shape k8sversions.Shape, path finding.Path) {
	if shape.HasFields() && (value.IsObject() || value.IsArray()) {
		w.checkMembers(value.Open(), shape, path)
	}
}

// checkMembers checks that the Kubernetes releases have each key of an object in a manifest, or the fields inside each
// item of a list. shape says which fields each release has at that path. A list index is not added to the path, so a
// finding names "spec.containers.image".
func (w *fieldWalk) checkMembers(holder document.Node, shape k8sversions.Shape, path finding.Path) {
	for _, member := range holder.Members {
		if holder.IsObject() {
			w.checkKey(member, shape, path)
		} else {
			w.checkValue(member, shape.Item(), path)
		}
	}
}

// checkKey reports one key of an object in a manifest if a target Kubernetes release has no such field, and then checks
// the fields inside its value. parent says which fields each release has in that object. A key counts as missing only
// in the releases that have the object itself, so that a missing object gives one finding, and not one for each of its
// fields.
func (w *fieldWalk) checkKey(member document.Node, parent k8sversions.Shape, parentPath finding.Path) {
	// YAML reads "{{ .Values.x }}" as a member without a name.
	if member.Name == "" {
		w.Unreadable(w.manifest.Errorf(member.Value, "%s", manifest.LooksLikeTemplate))
		return
	}

	// The keys of a map are the user's own, and are no part of a field's path.
	path := parentPath
	if !parent.ReleasesWithFixedFields().IsEmpty() {
		path = parentPath.Child(member.Name)
	}

	shape := parent.Member(member.Name)
	lacking := parent.ReleasesWithFixedFields().Without(shape.Releases())
	isPatchDirective := strings.HasPrefix(member.Name, "$") // A strategic merge patch has keys such as $patch.
	if !lacking.IsEmpty() && !isPatchDirective {
		w.lackingAny = w.lackingAny.Or(lacking)
		w.reportMissingField(member, path, parent, lacking.And(w.targets))
	}

	w.checkValue(member, shape, path)
}

// reportMissingField adds a finding for a manifest's field that some target Kubernetes releases, those in lacking, do
// not have. If no known release has it, the finding suggests a similar name. But if those targets are also all newer
// than the lifecycle table, the field may simply be new, so it is recorded as a gap instead.
func (w *fieldWalk) reportMissingField(
	member document.Node, path finding.Path, parent k8sversions.Shape, lacking kuberelease.Releases,
) {
	if lacking.IsEmpty() {
		return
	}

	having := parent.Member(member.Name).Releases()
	if having.IsEmpty() && lacking.First() > w.table.Newest() {
		w.tooNew[w.manifest.Kind.String()+" "+path.String()] = true
		return
	}

	change := finding.Change{
		Statement: w.whyMissing(having, lacking),
		Qualifier: &finding.Statement{Form: finding.OfManifest, About: w.manifest.Identity()},
	}
	if having.IsEmpty() {
		change.Remarks = suggestSpelling(member.Name, parent.Names())
	}
	w.report(finding.ManifestFieldMissing, w.manifest, path, member.Value, change)
}

// whyMissing returns a finding's statement of why some Kubernetes releases, those in lacking, do not have a field.
// having is the releases that do have it. The field has never existed, arrives later, was removed earlier, or else
// exists only in some other releases.
func (s *Scan) whyMissing(having, lacking kuberelease.Releases) finding.Statement {
	switch {
	case having.IsEmpty():
		return finding.Statement{Form: finding.NeverExisted, About: finding.Word(s.table.Newest().String())}
	case lacking.Last() < having.First():
		return finding.Statement{Form: finding.Arrives, New: finding.Word(having.First().String())}
	case lacking.First() > having.Last():
		removed := having.Last() + 1
		return finding.Statement{Form: finding.RemovedIn, New: finding.Word(removed.String())}
	}
	return finding.Statement{Form: finding.ExistsOnlyIn, About: finding.Word(having.String())}
}

// suggestSpelling returns a remark that names the valid field which an unknown one is
// a misspelling of, as "imag" is of "image". It returns none if no valid name is within two edits.
func suggestSpelling(name string, valid []string) []finding.Statement {
	const mostEdits = 2

	nearest := text.Nearest(name, valid)
	if nearest == "" || levenshtein.Distance(strings.ToLower(name), strings.ToLower(nearest), nil) > mostEdits {
		return nil
	}
	return []finding.Statement{{Form: finding.NearestName, New: finding.Name(strconv.Quote(nearest))}}
}
