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

// checkFields reports each field of a manifest that one of the target Kubernetes releases lacks, or has off by default.
// A missing field is usually only risky, since some other release accepts the manifest. If no release that serves its
// apiVersion has all its fields, as with a misspelled one, those findings are made breaking.
func (s *Scan) checkFields(m manifest.Manifest, api *k8sversions.API) {
	if s.roots[api] == nil {
		s.roots[api] = rootPlace(s.table, api)
	}
	walk := fieldWalk{Scan: s, manifest: m, cursor: m.Root.Cursor()}
	walk.checkValue(s.roots[api], kuberelease.Releases{})

	// lackingAny has every known release that lacks one of the fields. The report's conclusion names the others.
	s.havingAllFields = s.havingAllFields.Without(walk.lackingAny)

	accepting := api.Served.And(s.table.Specs).Without(walk.lackingAny)
	if accepting.IsEmpty() {
		for _, index := range walk.refusals {
			s.findings[index].Severity = finding.Breaking
		}
	}
}

// fieldWalk goes once through the text of one manifest, beside the shape that its kind has in each release.
type fieldWalk struct {
	*Scan
	manifest manifest.Manifest
	cursor   *document.Cursor
	// lackingAny collects the releases, targets or not, that refuse one of the manifest's fields as unknown.
	lackingAny kuberelease.Releases
	// refusals has the indexes of the findings about such fields.
	refusals []int
}

// checkValue checks the fields inside the value that the cursor is on. It passes over a scalar, and anything that holds
// no declared fields, such as a ConfigMap's data. offAbove are the releases that have a field around the value off by
// default, and for which that field has had its finding.
func (w *fieldWalk) checkValue(at *place, offAbove kuberelease.Releases) {
	if !at.hasFields {
		return
	}

	switch w.cursor.Peek() {
	case '{':
		for key := range w.cursor.Members() {
			w.checkMember(at, key, offAbove)
		}
	case '[':
		for range w.cursor.Items() {
			w.checkValue(at.item(), offAbove)
		}
	}
}

// checkMember checks the member of an object or a map whose value the cursor is on, and then the fields inside it.
func (w *fieldWalk) checkMember(parent *place, key []byte, offAbove kuberelease.Releases) {
	// YAML reads "{{ .Values.x }}" as a member without a name.
	if len(key) == 0 {
		w.Unreadable(w.manifest.Errorf(w.cursor.Value(), "%s", manifest.LooksLikeTemplate))
		return
	}

	member := parent.member(key)
	if !member.lacking.IsEmpty() || len(member.gates) > 0 {
		offAbove = w.checkField(member, parent, offAbove)
	}
	w.checkValue(member, offAbove)
}

// checkField reports the manifest's field whose value the cursor is on, if one of the target Kubernetes releases lacks
// it or has its feature gate off by default. offAbove are the releases in which a field around it is off, which has
// been reported already. It returns those together with the releases in which this field is off.
func (w *fieldWalk) checkField(field, parent *place, offAbove kuberelease.Releases) kuberelease.Releases {
	// A copy reads the value, so that the walk can still go inside it.
	lookahead := *w.cursor
	value := lookahead.Value()

	gates := gatesNeededAt(field, value)
	releasesWithField := field.having
	off := gates.notWorking().And(releasesWithField)
	// Both kinds of finding use this to tell from which release the field works.
	working := releasesWithField.Without(off).Without(offAbove)
	// The scan also sums up which releases honour every field of its manifests.
	w.releasesHonouringAllFields = w.releasesHonouringAllFields.Without(off)

	if offTargets := off.Without(offAbove).And(w.targets); !offTargets.IsEmpty() {
		w.reportGatedField(field, value, gates, offTargets, working)
	}
	w.checkPresence(field, parent, value, working)
	return offAbove.Or(off)
}

// checkPresence notes the releases that lack a field, and reports it if a target is among them. If no known release has
// it, and those targets are all newer than the lifecycle table, it may simply be new, so it is recorded as a gap instead.
// working are the releases in which the field works by default.
func (w *fieldWalk) checkPresence(field, parent *place, value document.Value, working kuberelease.Releases) {
	isPatchDirective := strings.HasPrefix(field.path.Leaf(), "$") // A strategic merge patch has keys such as $patch.
	isIgnoredByAll := field.isLenient && field.having.IsEmpty()
	if isPatchDirective || isIgnoredByAll {
		return
	}

	if field.isLenient {
		w.releasesHonouringAllFields = w.releasesHonouringAllFields.Without(field.lacking)
	} else {
		w.lackingAny = w.lackingAny.Or(field.lacking)
		because := finding.Statement{Form: finding.BecauseOfField, About: finding.Name(field.shortName())}
		w.noteLimit(w.manifest, value, field.refusing, because)
	}

	lacking := field.lacking.And(w.targets)
	if lacking.IsEmpty() {
		return
	}
	if field.having.IsEmpty() && lacking.First() > w.table.Newest() {
		w.tooNew[w.manifest.Kind.String()+" "+field.path.String()] = true
		return
	}

	change := finding.Change{Statement: w.whyMissing(field.having, lacking)}
	switch {
	case field.having.IsEmpty():
		change.Remarks = suggestSpelling(field.path.Leaf(), parent.shape.Names())
	case lacking.First() < field.having.First() && working.First() != field.having.First():
		// Moving to the release that brings the field would not be enough.
		change.Remarks = []finding.Statement{w.whenItWorks(working)}
	}
	if !field.isLenient {
		w.refusals = append(w.refusals, len(w.findings))
	}
	w.reportField(finding.ManifestFieldMissing, w.manifest, field.path, value, change)
}

// reportField adds a finding on the field at a path in a manifest, which names the object and points at a value.
func (s *Scan) reportField(rule finding.RuleID, m manifest.Manifest, path finding.Path, value document.Value, change finding.Change) {
	change.Qualifier = &finding.Statement{Form: finding.OfManifest, About: m.Identity()}
	s.report(rule, m, path, value, change)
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
