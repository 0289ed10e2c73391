package policy

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Place is what a finding is about. It stays the same from one release to the next.
type Place struct {
	Schema      string             `json:"schema,omitempty"`
	SubjectKind schema.SubjectKind `json:"subjectKind"`
	Subject     string             `json:"subject"`
	Path        string             `json:"path"`
}

// PlaceOf is the place of a finding.
func PlaceOf(finding diff.Finding) Place {
	return Place{Schema: finding.Schema, SubjectKind: finding.SubjectKind, Subject: finding.Subject, Path: finding.Path}
}

// String is the subject and the path, joined by a dot.
func (p Place) String() string { return strings.TrimSuffix(p.Subject+"."+p.Path, ".") }
