package mention

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// SubjectOf returns a finding's subject as a note can name it: by kind and name only. A Terraform schema file may hold
// several providers, but notes do not say which one they mean, so the key's provider is dropped.
func SubjectOf(f *finding.Finding) schema.Key {
	return schema.Key{Kind: f.Subject.Kind, Name: f.Subject.Name}
}

// PlaceOf returns a finding's place as a note can name it: the subject's kind and name, and the field's path. It leaves
// out which of a Terraform schema file's providers the subject is in, since notes do not say.
func PlaceOf(f *finding.Finding) finding.Place {
	return finding.Place{Subject: SubjectOf(f), Path: f.Path}
}

// CountPlaces returns the number of different places (a subject and a path) that the findings are in. It is the count
// behind phrases such as "and 2 more places".
func CountPlaces(findings []*finding.Finding) int { return len(lists.Distinct(findings, PlaceOf)) }

// Renames maps the old key of each subject that the findings rename to its new key, so that notes and entries can refer
// to the subject by its new name.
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

// IsCalled reports whether a single word is a usual short name for a subject: "Queue" for acme:index:Queue, or
// "provider" for a provider. People call a CRD by either its plural or its kind, so both "policies" and "Policy" fit
// policies.acme.io.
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

// isNamedBy reports whether a name from a note, split into parts at its dots, colons and slashes, refers to a subject.
// The name must end in the subject's short or full name, and any parts before that must fit the subject too.
// acme:mq/bus:Bus is named by "Bus" and by "mq.Bus", but not by "s3.Bus".
func isNamedBy(subject schema.Key, parts []string) bool {
	last := len(parts) - 1
	endsInName := IsCalled(subject, parts[last]) || endsWith(parts, partsOf(subject.Name))
	return endsInName && fitsQualifiers(subject, parts[:last])
}

// fitsQualifiers reports whether the words that a note puts before a subject's name, such as the "mq" of mq.Bus, all fit
// the given subject. They tell apart subjects that share a short name. Each must be a part of the subject's full name,
// such as its module, or a prefix for its kind, such as "data-source". Case is ignored, and a subject of unknown kind
// accepts any kind's prefix.
func fitsQualifiers(subject schema.Key, qualifiers []string) bool {
	ownParts := splitName(strings.ToLower(subject.Name))
	return lists.All(qualifiers, func(qualifier string) bool {
		qualifier = strings.ToLower(qualifier)
		kind, isPrefix := finding.KindWithPrefix(qualifier)
		fitsKind := isPrefix && (kind == subject.Kind || subject.Kind == "")
		return fitsKind || slices.Contains(ownParts, qualifier)
	})
}

// endsWith reports whether the slice end is a suffix of parts.
func endsWith(parts, end []string) bool {
	return len(end) <= len(parts) && slices.Equal(parts[len(parts)-len(end):], end)
}
