package entry

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/mention"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// kindOf is the kind of entry that a finding calls for by itself, or note.None if users need not hear of it.
// The first case that applies decides.
func kindOf(f *finding.Finding) note.Kind {
	switch {
	case f.Rule.Is(finding.Defect):
		// A defect is to be mended. An entry would pass it off as a planned change.
		return note.None
	case f.Severity == finding.Breaking && !f.IsWaived():
		return note.Breaking
	case f.Severity == finding.Breaking, f.Rule.Is(finding.Announced):
		return note.Notice
	case f.Rule.Is(finding.Deprecation):
		return note.Deprecation
	case f.Subject.Kind == schema.KindIdentity, f.Status && !f.Rule.Is(finding.Removal):
		// A provider fills in a resource's identity, and a controller an object's status.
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

// isRiskForUsers reports whether a finding is a risky change that users have to know of, and not one for maintainers
// to judge. That includes a break which the config has lowered to risky, since it still happens to users.
func isRiskForUsers(f *finding.Finding) bool {
	if f.Severity != finding.Risky {
		return false
	}
	return f.Rule.Is(finding.Notable) || f.Rule.Row().Severity(f.Direction) == finding.Breaking
}

// isNewInput reports whether a finding adds an optional field that users can set. An OpenAPI spec does not mark what
// only controllers write, so a field of a type such as PodStatus is ruled out by the convention for its name.
func isNewInput(f *finding.Finding) bool {
	isInStatusType := f.Subject.Kind == schema.KindType && strings.HasSuffix(f.Subject.Name, "Status")
	return f.Rule.Is(finding.Optional) && f.Direction.IsInput() && !isInStatusType
}

// needsEntry reports whether a finding calls for an entry that the release's other entries would not contradict or repeat.
// What was removed or renamed is not also called deprecated, and the new name of a field is not called a new input.
func (c *changes) needsEntry(f *finding.Finding) bool {
	kind := kindOf(f)
	place := mention.PlaceOf(f)

	isLesserChangeToGone := c.gone[place] && f.Severity != finding.Breaking && !f.Rule.Is(finding.Gone|finding.Rename)
	isNewNameOfField := kind == note.Enhancement && c.replacements[place]
	return kind != note.None && !isLesserChangeToGone && !isNewNameOfField
}
