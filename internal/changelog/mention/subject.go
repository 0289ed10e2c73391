package mention

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// SubjectOf is a finding's subject as notes know it. They do not tell apart the providers of one Terraform dump.
func SubjectOf(f *finding.Finding) schema.Key {
	return schema.Key{Kind: f.Subject.Kind, Name: f.Subject.Name}
}

// PlaceOf is a finding's place as notes know it.
func PlaceOf(f *finding.Finding) finding.Place {
	return finding.Place{Subject: SubjectOf(f), Path: f.Path}
}

// PlacesOf lists the places of findings, each once.
func PlacesOf(findings []*finding.Finding) []finding.Place { return lists.Distinct(findings, PlaceOf) }

// IsCalled reports whether people use a word for a subject. A CRD goes by its plural and by its kind.
func IsCalled(s schema.Key, word string) bool {
	if s.Kind != schema.KindCRD {
		return word == s.ShortName() || s.Kind == schema.KindProvider && strings.EqualFold(word, "provider")
	}
	return finding.Stem(word) == finding.Stem(s.ShortName())
}

// Renames maps each subject that was renamed to its new name.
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
