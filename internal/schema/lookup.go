package schema

import "strings"

// Find is the decoded entry of a key, or nil if the schema lacks it or it is malformed.
// It is for use after a comparison, which has reported the malformed entries that matter.
func (s *Schema) Find(key Key) *Subject {
	entry := s.Entries[key]
	if entry == nil {
		return nil
	}
	subject, err := entry.Subject()
	if err != nil {
		return nil
	}
	return subject
}

// Part is the type at which the paths of a subject's findings begin: its part in the given role, or else its body.
// For a Kubernetes kind that is the type of its objects. It is nil for what the schema lacks or cannot decode.
func (s *Schema) Part(key Key, role Role) *Type {
	if s.Format == CRD {
		_, version := s.CustomKind(key.Name)
		if version == nil {
			return nil
		}
		return version.Type
	}

	subject := s.Find(key)
	switch {
	case subject == nil:
		return nil
	case subject.Kind != nil:
		return s.Part(TypeKey(subject.Kind.Definition), Body)
	case subject.Part(role) != nil:
		return subject.Part(role)
	}
	return subject.Part(Body)
}

// CustomKind finds the CRD that defines a kind such as "cert-manager.io/v1/Certificate", and that version of it.
// Both are nil if there is no such CRD, and the version is nil if the CRD lacks it.
func (s *Schema) CustomKind(name string) (*Entry, *Version) {
	group, rest, _ := strings.Cut(name, "/")
	version, kind, _ := strings.Cut(rest, "/")

	for key, entry := range s.Entries {
		if entry.Defines != kind || entry.Group() != group {
			continue
		}
		if subject := s.Find(key); subject != nil {
			return entry, subject.CRD.Version(version)
		}
	}
	return nil, nil
}

// Group is the API group of a CRD's entry: cert-manager.io for certificates.cert-manager.io.
func (e *Entry) Group() string {
	_, group, _ := strings.Cut(e.Name, ".")
	return group
}

// Body follows a named type to its definition, and gives any other type as it is.
// A reference that leads nowhere, or round in a circle, counts as a type that takes anything.
func (s *Schema) Body(t *Type) *Type {
	for hops := 0; t != nil && t.Shape == Named; hops++ {
		if hops > len(s.Entries) {
			return Scalar(Any)
		}
		t = s.Part(TypeKey(t.Ref.Name), Body)
	}
	if t == nil {
		return Scalar(Any)
	}
	return t
}

// Inner is the definition of what a type holds, with its lists, sets and maps taken off.
// For a list of Tags it is the object that defines Tag.
func (s *Schema) Inner(t *Type) *Type { return s.Body(s.Body(t).Innermost()) }

// Member is the field of that name in the objects that a type holds, or nil.
// In a union it is the field of the first alternative that has one.
func (s *Schema) Member(t *Type, name string) *Field {
	inner := s.Inner(t)
	for _, alternative := range inner.Members {
		if field := s.Inner(alternative).Field(name); field != nil {
			return field
		}
	}
	return inner.Field(name)
}

// FieldsAlong lists the field for each name on a path from a root type, or gives nil if one is missing.
// It looks through lists, maps and named types, which add no name to a path: spec, ports, name leads into a list of ports.
func (s *Schema) FieldsAlong(root *Type, path []string) []*Field {
	fields := make([]*Field, len(path))
	holder := root
	for i, name := range path {
		fields[i] = s.Member(holder, name)
		if fields[i] == nil {
			return nil
		}
		holder = fields[i].Type
	}
	return fields
}
