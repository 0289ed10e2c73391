package schema

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/declared"
)

// Find returns the decoded subject with the given key, or nil if the schema lacks it or it is malformed. It drops the
// decoding error, so it is for callers that can rely on a comparison to report malformed entries.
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

// ProviderBlock returns the key of a Terraform provider's own configuration, in a schema that holds one provider.
func (s *Schema) ProviderBlock() Key {
	// Every key names the provider, so any one will do.
	for key := range s.Entries {
		return Key{Kind: KindProvider, Name: key.Provider, Provider: key.Provider}
	}
	return Key{}
}

// Declarations returns what a Terraform provider's source declares of a subject, or nil if that is not known.
// Those of a resource's identity are the resource's.
func (s *Schema) Declarations(key Key) *declared.Subject {
	if s.Dump.Declared == nil {
		return nil
	}
	key = key.Owner()
	if key.Kind == KindProvider {
		key.Name = "" // The declarations have the provider block under no name.
	}
	return s.Dump.Declared.Subjects[declared.Kind(key.Kind)][key.Name]
}

// Part returns the type of one part of a subject, such as a Pulumi resource's inputs, which is where the path of a
// finding starts. A subject without a part in that role gives its Body, the only part of a named type or a Terraform
// resource. For a Kubernetes kind it returns the type of its objects. It returns nil if the subject is missing or
// malformed.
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
	case subject.Kind != nil: // A kind in an OpenAPI spec gets its type from a named definition.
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

// Group returns the API group of a CRD's entry: cert-manager.io for certificates.cert-manager.io.
func (e *Entry) Group() string {
	_, group, _ := strings.Cut(e.Name, ".")
	return group
}

// Body resolves a reference to a named type to that type's definition, and returns any other type unchanged. For nil, a
// broken reference or a cycle of references it returns the type Any, so that callers never get nil.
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

// Inner returns the type of the values inside a type's lists, sets and maps, with references resolved. For a list of
// references to Tag, it returns the object that defines Tag.
func (s *Schema) Inner(t *Type) *Type { return s.Body(s.Body(t).Innermost()) }

// Member returns the field with the given name in an object type, or nil if there is none. It looks through references,
// lists, sets and maps, so a list of ports has the field "name" if a port does. In a union it returns the field of the
// first alternative that has one.
func (s *Schema) Member(t *Type, name string) *Field {
	inner := s.Inner(t)
	for _, alternative := range inner.Members {
		if field := s.Inner(alternative).Field(name); field != nil {
			return field
		}
	}
	return inner.Field(name)
}

// FieldsAlong lists the field for each name on a path from a root type, or returns nil if one is missing.
// It looks through lists, maps and named types, which add no name to a path: spec, ports, name leads into a list of ports.
func (s *Schema) FieldsAlong(root *Type, path []string) []*Field {
	return fieldsAlong(root, path, s.Member)
}

// fieldsAlong follows a path from a root type, and lists the field that member finds for each name. It returns nil if
// one is missing.
func fieldsAlong(root *Type, path []string, member func(holder *Type, name string) *Field) []*Field {
	fields := make([]*Field, len(path))
	holder := root
	for i, name := range path {
		fields[i] = member(holder, name)
		if fields[i] == nil {
			return nil
		}
		holder = fields[i].Type
	}
	return fields
}

// IsSettable reports whether a configuration can set the last of the fields that FieldsAlong has listed. It cannot if the
// field is missing, or if it or a block around it is read-only.
func IsSettable(fields []*Field) bool {
	isReadOnly := func(field *Field) bool { return field.Terraform.ReadOnly }
	return fields != nil && !slices.ContainsFunc(fields, isReadOnly)
}
