package changelog

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// subjectOf is a finding's subject as notes know it. They do not tell apart the providers of one Terraform dump.
func subjectOf(f *finding.Finding) schema.Key {
	return schema.Key{Kind: f.Subject.Kind, Name: f.Subject.Name}
}

// placeAt is a finding's place as notes know it.
func placeAt(f *finding.Finding) finding.Place {
	return finding.Place{Subject: subjectOf(f), Path: f.Path}
}

func placesOf(findings []*finding.Finding) []finding.Place { return lists.Distinct(findings, placeAt) }

// isCalled reports whether people use a word for a subject. A CRD goes by its plural and by its kind.
func isCalled(s schema.Key, word string) bool {
	if s.Kind != schema.KindCRD {
		return word == s.ShortName() || s.Kind == schema.KindProvider && strings.EqualFold(word, "provider")
	}
	return finding.Stem(word) == finding.Stem(s.ShortName())
}

// lastName is what a place shares with its namesakes: a field's subject and its own name, or the stem of a subject's name.
func lastName(p finding.Place) finding.Place {
	if p.Path.IsEmpty() {
		return finding.Place{Path: finding.PathOf(finding.Stem(p.Subject.ShortName()))}
	}
	return finding.Place{Subject: p.Subject, Path: finding.PathOf(p.Path.Leaf())}
}
