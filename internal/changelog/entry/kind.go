package entry

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// kindOf returns the kind of changelog entry that a finding needs, such as Breaking or Feature, or note.None if users
// need not hear of it. It looks at this finding alone. A waived break is still reported, but as a notice.
func kindOf(f *finding.Finding) note.Kind {
	switch {
	case f.IsUnannouncedDefect():
		return note.None
	case f.Severity == finding.Breaking && !f.IsWaived() && !f.IsDefect():
		return note.Breaking
	case f.Severity == finding.Breaking, f.Rule.Is(finding.Announced):
		// A rule with the mark Announced gets an entry whatever its severity.
		return note.Notice
	case f.Change.Migration != nil:
		return note.Notice
	case f.Rule.Is(finding.Deprecation):
		return note.Deprecation
	case f.Subject.Kind == schema.KindIdentity, f.Status && !f.Rule.Is(finding.Removal):
		// Users write neither a Terraform resource's identity nor a Kubernetes object's status.
		return note.None
	case isRiskForUsers(f):
		return note.Notice
	case f.Rule.Is(finding.Feature):
		return note.Feature
	case isNewInput(f):
		return note.Enhancement
	}
	return note.None
}

// isRiskForUsers reports whether a finding is a risky change that needs a changelog entry. Most risks are only for
// maintainers to judge. Users have to know of those whose rule is marked Notable, such as a changed default, and of a
// break that the config has lowered to risky, since it still happens to them.
func isRiskForUsers(f *finding.Finding) bool {
	if f.Severity != finding.Risky {
		return false
	}
	return f.Rule.Is(finding.Notable) || f.IsBreakingByRule() || f.IsBreakingByProof()
}

// isNewInput reports whether a finding adds an optional field that users can set, which the changelog lists as an
// enhancement. A Kubernetes OpenAPI spec does not mark the fields that only controllers write, so those of a type such
// as PodStatus are ruled out by the "Status" at the end of its name.
func isNewInput(f *finding.Finding) bool {
	isInStatusType := f.Subject.Kind == schema.KindType && strings.HasSuffix(f.Subject.Name, "Status")
	return f.Rule.Is(finding.Optional) && f.Direction.IsInput() && !isInStatusType
}

// needsEntry reports whether a finding should get a changelog entry, given the release's other findings. Two cases are
// dropped because another entry covers them: a milder change, such as a deprecation, to something that was also removed
// or renamed, and a new input that is only the new name of an old field.
func (c *changes) needsEntry(f *finding.Finding) bool {
	kind := kindOf(f)
	place := mention.PlaceOf(f)

	isLesserChangeToGone := c.gone[place] && f.Severity != finding.Breaking && !f.Rule.Is(finding.Gone|finding.Rename)
	isNewNameOfField := kind == note.Enhancement && c.replacements[place]
	return kind != note.None && !isLesserChangeToGone && !isNewNameOfField
}
