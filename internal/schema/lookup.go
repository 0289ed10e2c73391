package schema

import "strings"

// Part is a subject's type in one role, or else its body. It is nil for what the schema lacks or cannot decode.
func (s *Schema) Part(key Key, role Role) *Type {
	if s.Format == CRD {
		if _, version := s.CustomKind(key.Name); version != nil {
			return version.Type
		}
		return nil
	}
	switch subject := s.Find(key); {
	case subject == nil:
		return nil
	case subject.Kind != nil:
		return s.Part(TypeKey(subject.Kind.Definition), Body)
	case subject.Part(role) != nil:
		return subject.Part(role)
	default:
		return subject.Part(Body)
	}
}

// Find is the decoded entry, or nil. It is for use after a comparison, which has reported the malformed ones that matter.
func (s *Schema) Find(key Key) *Subject {
	if entry := s.Entries[key]; entry != nil {
		if subject, err := entry.Subject(); err == nil {
			return subject
		}
	}
	return nil
}

// CustomKind finds the CRD of an "apiVersion/Kind", and that version of it. Either may be nil.
func (s *Schema) CustomKind(name string) (*Entry, *Version) {
	group, rest, _ := strings.Cut(name, "/")
	version, kind, _ := strings.Cut(rest, "/")
	for key, entry := range s.Entries {
		if _, own, _ := strings.Cut(key.Name, "."); own == group && entry.Defines == kind {
			if subject := s.Find(key); subject != nil {
				return entry, subject.CRD.Version(version)
			}
		}
	}
	return nil, nil
}

// Body follows a named type to its definition. One that leads nowhere takes anything.
func (s *Schema) Body(t *Type) *Type {
	for hops := 0; t != nil && t.Shape == Named && hops <= len(s.Entries); hops++ {
		t = s.Part(TypeKey(t.Ref.Name), Body)
	}
	if t == nil || t.Shape == Named {
		return Scalar(Any)
	}
	return t
}

// Inner is the body of what a type holds, with its lists, sets and maps taken off.
func (s *Schema) Inner(t *Type) *Type { return s.Body(s.Body(t).Innermost()) }

// Member is the field of that name in the objects that a type holds, or nil.
func (s *Schema) Member(t *Type, name string) *Field {
	t = s.Inner(t)
	for _, choice := range t.Members {
		if field := s.Inner(choice).Field(name); field != nil {
			return field
		}
	}
	return t.Field(name)
}

// Way lists the fields on a path through lists, maps and named types, or gives nil if one is missing.
func (s *Schema) Way(from *Type, path []string) []*Field {
	way := make([]*Field, len(path))
	for i, name := range path {
		if way[i] = s.Member(from, name); way[i] == nil {
			return nil
		}
		from = way[i].Type
	}
	return way
}
