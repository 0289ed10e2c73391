package mention

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// SubjectOf is a finding's subject without its provider, since notes do not tell apart the providers of one Terraform dump.
func SubjectOf(f *finding.Finding) schema.Key {
	return schema.Key{Kind: f.Subject.Kind, Name: f.Subject.Name}
}

// PlaceOf is a finding's place as a note can name it: its path in the subject that SubjectOf gives.
func PlaceOf(f *finding.Finding) finding.Place {
	return finding.Place{Subject: SubjectOf(f), Path: f.Path}
}

// CountPlaces is the number of different places that the findings are in, as far as a note can tell them apart.
func CountPlaces(findings []*finding.Finding) int { return len(lists.Distinct(findings, PlaceOf)) }

// Renames maps each subject that the findings rename to the same subject under its new name.
func Renames(findings []finding.Finding) map[schema.Key]schema.Key {
	renames := map[schema.Key]schema.Key{}
	for i := range findings {
		f := &findings[i]
		if f.Path.IsEmpty() && f.Rule.Is(finding.Rename) && f.Change.Replacement != "" {
			renames[SubjectOf(f)] = schema.Key{Kind: f.Subject.Kind, Name: f.Change.Replacement}
		}
	}
	return renames
}

// IsCalled reports whether people use one word for a subject: "Queue" for acme:index:Queue, or "provider" for a provider.
// A CRD goes by its plural and by its kind, so policies.acme.io is called both "policies" and "Policy".
func IsCalled(subject schema.Key, word string) bool {
	switch {
	case subject.Kind == schema.KindCRD:
		return finding.Stem(word) == finding.Stem(subject.ShortName())
	case subject.Kind == schema.KindProvider && strings.EqualFold(word, providerWord):
		return true
	}
	return word == subject.ShortName()
}

// providerWord is what notes call a provider, whatever its name.
const providerWord = "provider"

// isNamedBy reports whether the parts of a name end in a subject's name, and have nothing before it that belongs to
// another subject. acme:mq/bus:Bus is named by "Bus" and by "mq.Bus", but not by "s3.Bus".
func isNamedBy(subject schema.Key, parts []string) bool {
	last := len(parts) - 1
	endsInName := IsCalled(subject, parts[last]) || endsWith(parts, partsOf(subject.Name))
	return endsInName && fitsQualifiers(subject, parts[:last])
}

// fitsQualifiers reports whether each of the words is a part of the subject's name, such as its module, or a prefix
// for its kind, such as "data-source". Case does not count. A subject of unknown kind takes any kind's prefix.
func fitsQualifiers(subject schema.Key, qualifiers []string) bool {
	ownParts := splitName(strings.ToLower(subject.Name))
	return lists.All(qualifiers, func(qualifier string) bool {
		qualifier = strings.ToLower(qualifier)
		kind, isPrefix := finding.KindWithPrefix(qualifier)
		fitsKind := isPrefix && (kind == subject.Kind || subject.Kind == "")
		return fitsKind || slices.Contains(ownParts, qualifier)
	})
}

// endsWith reports whether the last of the parts are those of end.
func endsWith(parts, end []string) bool {
	return len(end) <= len(parts) && slices.Equal(parts[len(parts)-len(end):], end)
}
