package scan

import (
	"strings"

	"github.com/agext/levenshtein"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/text"
)

// checkFields walks a value beside its shape. A field counts as missing only in
// the releases that have its parent, so one cause gives one finding.
func (s *Scan) checkFields(m manifest, value document.Node, shape k8sversions.Shape, path string) {
	for _, member := range value.Members {
		if !value.IsObject() {
			s.descend(m, member, shape.Item(), path)
			continue
		}
		if member.Name == "" {
			// This is how YAML reads "{{ .Values.x }}".
			s.Unreadable(member.Errorf("this looks like a template; scan what it renders to, such as the output of helm template"))
			continue
		}
		field, fieldPath := shape.Member(member.Name), path
		if !shape.Closed().IsEmpty() {
			fieldPath = strings.TrimPrefix(path+"."+member.Name, ".")
		}
		// Keys such as $patch are orders to a strategic merge.
		if lacking := shape.Closed().Without(field.Releases()); !lacking.IsEmpty() && member.Name[0] != '$' {
			s.knowFields = s.knowFields.Without(lacking)
			s.reportField(m, member, fieldPath, shape, lacking.And(s.targets))
		}
		s.descend(m, member, field, fieldPath)
	}
}

func (s *Scan) descend(m manifest, value document.Node, shape k8sversions.Shape, path string) {
	if shape.HasFields() && value.Exists() && (value.IsObject() || value.Raw[0] == '[') {
		s.checkFields(m, value.Open(), shape, path)
	}
}

func (s *Scan) reportField(m manifest, member document.Node, path string, parent k8sversions.Shape, lacking k8sversions.Releases) {
	present := parent.Member(member.Name).Releases()
	var what string
	switch {
	case lacking.IsEmpty():
		return
	case present.IsEmpty() && lacking.First() > s.table.Newest():
		s.tooNew[m.kind.String()+" "+path] = true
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
	finding.Word(diff.Wording{Noun: "field", Name: path, Qualifier: "of " + m.label, Change: what})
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
