package scan

import (
	"strings"

	"github.com/agext/levenshtein"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
)

// checkAllFields makes the missing fields of a manifest that no release accepts breaking: no choice of target mends those.
func (s *Scan) checkAllFields(m manifest.Manifest, api *k8sversions.API) {
	first := len(s.findings)
	lacking := s.checkFields(m, m.Root, s.table.Shape(api), "")
	if s.knowFields = s.knowFields.Without(lacking); api.Served.And(s.table.Specs).Without(lacking).IsEmpty() {
		for i := range s.findings[first:] {
			s.findings[first+i].Severity = diff.Breaking
		}
	}
}

// checkFields walks a value beside its shape, and gives the releases that lack any of its fields.
// A field counts as missing only in the releases that have its parent, so one cause gives one finding.
func (s *Scan) checkFields(m manifest.Manifest, value document.Node, shape k8sversions.Shape, path string) (lackAny k8sversions.Releases) {
	for _, member := range value.Members {
		if !value.IsObject() {
			lackAny = lackAny.Or(s.descend(m, member, shape.Item(), path))
			continue
		}
		if member.Name == "" {
			s.Unreadable(m.Errorf(member.Value, "%s", manifest.LooksLikeTemplate))
			continue
		}
		field, fieldPath := shape.Member(member.Name), path
		if !shape.Closed().IsEmpty() {
			fieldPath = diff.Child(path, member.Name)
		}
		// Keys such as $patch are orders to a strategic merge.
		if lacking := shape.Closed().Without(field.Releases()); !lacking.IsEmpty() && member.Name[0] != '$' {
			lackAny = lackAny.Or(lacking)
			s.reportField(m, member, fieldPath, shape, lacking.And(s.targets))
		}
		lackAny = lackAny.Or(s.descend(m, member, field, fieldPath))
	}
	return lackAny
}

func (s *Scan) descend(m manifest.Manifest, value document.Node, shape k8sversions.Shape, path string) (lackAny k8sversions.Releases) {
	if shape.HasFields() && value.Exists() && (value.IsObject() || value.Raw[0] == '[') {
		return s.checkFields(m, value.Open(), shape, path)
	}
	return lackAny
}

func (s *Scan) reportField(m manifest.Manifest, member document.Node, path string, parent k8sversions.Shape, lacking k8sversions.Releases) {
	present := parent.Member(member.Name).Releases()
	var what string
	switch {
	case lacking.IsEmpty():
		return
	case present.IsEmpty() && lacking.First() > s.table.Newest():
		s.tooNew[m.Kind.String()+" "+path] = true
		return
	case present.IsEmpty():
		what = "exists in no release up to " + s.table.Newest().String() + suggestion(member.Name, parent.Names())
	case lacking.Last() < present.First():
		what = "arrives in " + present.First().String()
	case lacking.First() > present.Last():
		what = "was removed in " + (present.Last() + 1).String()
	default:
		what = "exists only in " + present.String()
	}
	finding := diff.Finding{Path: path}
	finding.Word(diff.Wording{Noun: "field", Name: path, Qualifier: "of " + m.Label(), Change: what})
	s.report(diff.ManifestFieldMissing, m, member.Value, finding)
}

// suggestion names a field only when it is a slip of the keys away.
func suggestion(name string, valid []string) string {
	const slip = 2
	if nearest := text.Nearest(name, valid); levenshtein.Distance(strings.ToLower(name), strings.ToLower(nearest), nil) <= slip {
		return text.Suggest(name, valid)
	}
	return ""
}
