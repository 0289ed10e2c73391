// Package schema is the neutral model that every format is loaded into. It does no I/O and passes no verdicts.
//
// A Schema is an index of entries: resources, functions, named types, kinds or CRDs. An Entry is only bytes until it
// is decoded into a Subject, since most entries are the same in two releases and never have to be. A Subject holds
// its data in parts, such as its inputs and its outputs, and each part is a tree of Types and Fields.
package schema

import (
	"maps"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// Schema is one side of a comparison: an index of entries, each decoded when it is first needed.
type Schema struct {
	Format  Format
	Entries map[Key]*Entry
	// Root is the first document. Findings that have no better place point at it.
	Root document.Node
	// Resolve gives the key that the text of a "$ref" names, if it names something in this schema.
	// It is nil in formats without references.
	Resolve func(ref string) (Key, bool)
	// IsProse, unless nil, reports whether a path inside an entry leads to documentation, which is not compared.
	IsProse func(kind SubjectKind, path [][]byte) bool
	// PassedOver counts the documents that were read with the schema and are no part of it.
	PassedOver int
	// Files are those that the schema was read from, with all their documents.
	Files []document.Parsed

	// Only the one of these that belongs to the format is filled in.
	Package Package // Pulumi
	Dump    Dump    // Terraform
	Spec    Spec    // Kubernetes
}

// Keys lists the entries' keys in order.
func (s *Schema) Keys() []Key {
	return slices.SortedFunc(maps.Keys(s.Entries), Key.Compare)
}

// Mentions returns the keys of the entries of this schema that an entry refers to with "$ref", once for each reference.
// It searches the entry's bytes, including its second part (Annex), which is much faster than decoding them. It returns
// nil in a format that has no references.
func (s *Schema) Mentions(entry *Entry) []Key {
	if s.Resolve == nil {
		return nil
	}

	var keys []Key
	for _, value := range [...]document.Value{entry.Value, entry.Annex} {
		for _, ref := range value.References() {
			if key, isOwn := s.Resolve(ref); isOwn {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// Entry is a resource, function, type, kind or CRD, as the bytes that declare it.
type Entry struct {
	Key
	Value document.Value
	// Annex is a second part that stands elsewhere in the file: a Pulumi provider's config,
	// or the whole manifest around a CRD's spec.
	Annex document.Value
	// Defines is the name of the kind that a CRD serves, such as Certificate.
	Defines string
	// Decode makes the subject from the bytes, anew at each call. Callers that will need it again use Subject.
	Decode func(*Entry) (*Subject, error)

	once    sync.Once
	subject *Subject
	err     error
}

// Subject decodes the entry at the first call, and keeps the result for later ones. It is safe for concurrent use.
func (e *Entry) Subject() (*Subject, error) {
	e.once.Do(func() { e.subject, e.err = e.Decode(e) })
	return e.subject, e.err
}
