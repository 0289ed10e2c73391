package findingtest

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Removal returns a breaking test finding which says that the field at a dotted path was removed or, for an empty path,
// the subject itself. If the subject is a shared type, usedBy names the resources that refer to it.
func Removal(kind schema.SubjectKind, subject, path string, usedBy ...string) finding.Finding {
	f := At(finding.PropertyRemoved, finding.Breaking, kind, subject, path)
	f.UsedBy = usedBy
	return Worded(f, "thing", "was removed")
}
