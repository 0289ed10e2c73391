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
)

// checkAllFields makes the missing fields of a manifest that no release accepts breaking: no choice of target mends those.
func (s *Scan) checkAllFields(m manifest.Manifest, api *k8sversions.API) {
	first := len(s.findings)
	lacking := s.checkFields(m, m.Root, s.table.Shape(api), finding.Path{})
	if s.knowFields = s.knowFields.Without(lacking); api.Served.And(s.table.Specs).Without(lacking).IsEmpty() {
		for i := range s.findings[first:] {
			s.findings[first+i].Severity = finding.Breaking
		}
	}
}

// checkFields walks a value beside its shape, and gives the releases that lack any of its fields.
// A field counts as missing only in the releases that have its parent, so one cause gives one finding.
func (s *Scan) checkFields(m manifest.Manifest, value document.Node, shape k8sversions.Shape, path finding.Path) (lackAny k8sversions.Releases) {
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
			fieldPath = path.Child(member.Name)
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

func (s *Scan) descend(m manifest.Manifest, value document.Node, shape k8sversions.Shape, path finding.Path) (lackAny k8sversions.Releases) {
	if shape.HasFields() && value.Exists() && (value.IsObject() || value.Raw[0] == '[') {
		return s.checkFields(m, value.Open(), shape, path)
	}
	return lackAny
}

func (s *Scan) reportField(m manifest.Manifest, member document.Node, path finding.Path, parent k8sversions.Shape, lacking k8sversions.Releases) {
	present := parent.Member(member.Name).Releases()
	var change finding.Change
	switch {
	case lacking.IsEmpty():
		return
	case present.IsEmpty() && lacking.First() > s.table.Newest():
		s.tooNew[m.Kind.String()+" "+path.String()] = true
		return
	case present.IsEmpty():
		change.Statement = finding.Statement{Form: finding.NeverExisted, About: finding.Word(s.table.Newest().String())}
		change.Remarks = suggestion(member.Name, parent.Names())
	case lacking.Last() < present.First():
		change.Statement = finding.Statement{Form: finding.Arrives, New: finding.Word(present.First().String())}
	case lacking.First() > present.Last():
		change.Statement = finding.Statement{Form: finding.RemovedIn, New: finding.Word((present.Last() + 1).String())}
	default:
		change.Statement = finding.Statement{Form: finding.ExistsOnlyIn, About: finding.Word(present.String())}
	}
	change.Qualifier = &finding.Statement{Form: finding.OfManifest, About: finding.Label(m.Label())}
	s.report(finding.ManifestFieldMissing, m, path, member.Value, change)
}

// suggestion names a field only when it is a slip of the keys away.
func suggestion(name string, valid []string) []finding.Statement {
	const slip = 2
	if nearest := text.Nearest(name, valid); levenshtein.Distance(strings.ToLower(name), strings.ToLower(nearest), nil) <= slip && nearest != "" {
		return []finding.Statement{{Form: finding.NearestName, New: finding.Name(strconv.Quote(nearest))}}
	}
	return nil
}
