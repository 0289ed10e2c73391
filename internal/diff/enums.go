package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff/decide"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareEnums compares the values that two types are limited to, if either is an enum.
func (w *walker) compareEnums(s site, before, after *schema.Type) {
	wasEnum, isEnum := len(before.Enum) > 0, len(after.Enum) > 0
	switch {
	case w.ignoreEnums:
		return
	case wasEnum && isEnum:
		w.compareEnumMembers(s, before, after)
	case wasEnum:
		w.noteEnumLifted(s)
	case isEnum:
		w.noteEnumIntroduced(s, before, after)
	}
}

// noteEnumLifted notes that a type is no longer an enum, and so accepts any value of its base type. In Pulumi that is
// reported as a change of SDK type, since the SDKs generate a separate type for each enum.
func (w *walker) noteEnumLifted(s site) {
	if !w.isFormat(schema.Pulumi) {
		w.note(s, finding.EnumLifted)
		return
	}

	d := w.note(s, finding.SDKTypeChanged).as(finding.NoLongerEnum)
	if d.Severity == finding.Breaking && s.oldFieldType != nil {
		// This finding also explains why the enum's named type is gone.
		w.suppressRemovalOfTypesIn(s.oldFieldType)
	}
}

// noteEnumIntroduced notes that a type has become an enum. A Kubernetes OpenAPI spec only documents
// what the server checks, so there the limit may have applied all along. Such fields get a separate rule, and share one
// cause.
func (w *walker) noteEnumIntroduced(s site, before, after *schema.Type) {
	values := finding.Values(lists.Map(after.Enum, valueOf))
	if w.isFormat(schema.Kubernetes) {
		w.note(s, finding.EnumDeclared).to(values).sharingCause(finding.Statement{Form: finding.FieldsListValues})
		return
	}

	d := w.note(s, finding.EnumIntroduced).to(values)
	d.retypedIn = w.sdksRetypedBy(s, finding.EnumIntroduced)
	w.askWhetherRefuses(d, safeIfNoneRefused, decide.Enum, before, after)
}

// compareEnumMembers notes the values that an enum has lost and gained, and compares the members whose values stay.
func (w *walker) compareEnumMembers(s site, before, after *schema.Type) {
	// In Pulumi several members may have one value, under different names.
	newMembersByValue := lists.ByKey(after.Enum, valueOf)

	var removed []schema.EnumValue
	hadValue := map[string]bool{}
	for _, member := range before.Enum {
		hadValue[member.Value] = true
		if withValue := newMembersByValue[member.Value]; withValue != nil {
			w.compareEnumMember(s, member, withValue)
		} else {
			removed = append(removed, member)
		}
	}
	if len(removed) > 0 {
		d := w.note(s, finding.EnumValueRemoved).from(finding.Values(lists.Map(removed, valueOf)))
		d.Change.WasDeprecated = lists.All(removed, func(member schema.EnumValue) bool { return member.Deprecation.Is })
		w.askWhetherRefuses(d, safeIfNoneRefused, decide.Enum, before, after)
	}

	added := lists.Reject(after.Enum, func(member schema.EnumValue) bool { return hadValue[member.Value] })
	if len(added) > 0 {
		w.note(s, finding.EnumValueAdded).to(finding.Values(lists.Distinct(added, valueOf)))
	}
}

// compareEnumMember compares an old member of an enum with the new members that have the same value, of which Pulumi
// allows several. If none of them has the old member's name, it notes that the SDKs' constant was renamed. Otherwise it
// notes any change in the member's deprecation.
func (w *walker) compareEnumMember(s site, before schema.EnumValue, withValue []schema.EnumValue) {
	oldName := enumIdentifier(before)
	at := slices.IndexFunc(withValue, func(member schema.EnumValue) bool { return enumIdentifier(member) == oldName })
	if at < 0 {
		d := w.note(s, finding.EnumNameChanged).about(finding.Values{before.Value})
		d.from(finding.Name(oldName)).to(finding.Name(enumIdentifier(withValue[0])))
		return
	}

	after := withValue[at]
	switch {
	case after.Deprecation.Is && !before.Deprecation.Is:
		d := w.note(s, finding.Deprecated).as(finding.EnumValueDeprecated).about(finding.Values{before.Value})
		d.Change.Deprecation = after.Deprecation.Message
	case before.Deprecation.Is && !after.Deprecation.Is:
		w.note(s, finding.DeprecationLifted).as(finding.EnumValueUndeprecated).about(finding.Values{before.Value})
	}
}

// valueOf returns an enum member's value, as canonical JSON.
func valueOf(member schema.EnumValue) string { return member.Value }

// enumIdentifier returns what the SDKs call an enum's member: its name, or else its value, with a capital letter.
func enumIdentifier(member schema.EnumValue) string {
	return text.Capitalised(cmp.Or(member.Name, strings.Trim(member.Value, `"`)))
}
