//go:build e2e

package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// matcher matches the incompatible changes in a Go SDK with schemadiff's findings on its schema. It works out
// the Go names by itself, so that it shares no mistake with the code that it checks.
type matcher struct {
	old *schema.Schema
	// links holds the findings above safe that concern Go, by the name of each old subject
	// that they are about or lead to.
	links map[string][]link
	// namingGo lists the findings that name Go among the SDKs that they break.
	namingGo []*finding.Finding
	// confirmed holds the findings that have been matched with a change in the SDK.
	confirmed map[*finding.Finding]bool
	// modulesMoved says that one finding tells of a change to every Go package.
	modulesMoved bool
	// plainTypes holds the types that programs meet as plain structs. It is filled when first needed.
	plainTypes map[schema.Key]bool
}

// link ties a finding to one subject of the old schema.
type link struct {
	*finding.Finding
	// field is the subject's field that is on the finding's path. Without one, the link is about the whole subject.
	field string
	// isIndirect says that the subject is only a type that the finding's field leads to.
	// Such a link explains that the type has gone, but no change to its fields.
	isIndirect bool
}

// newMatcher indexes the findings that could explain a broken Go SDK: those above safe, for Go or for all languages.
func newMatcher(old *schema.Schema, findings []finding.Finding) *matcher {
	m := &matcher{old: old, links: map[string][]link{}, confirmed: map[*finding.Finding]bool{}}
	for i := range findings {
		f := &findings[i]
		namesGo := slices.Contains(f.Languages, schema.Go)
		concernsGo := namesGo || len(f.Languages) == 0
		if f.Severity == finding.Safe || !concernsGo {
			continue
		}

		if f.Rule == finding.ModuleFormatChanged {
			m.modulesMoved = true
		}
		if namesGo && f.Subject.Kind != schema.KindPackage {
			m.namingGo = append(m.namingGo, f)
		}
		m.linkAlongPath(f, f.Subject, f.Path.String())
	}
	return m
}

// linkAlongPath links a finding to a subject, and to each type on the dotted path from there. For the path
// "policy.limit", that is the subject with the field policy, and policy's type with the field limit.
// The types that the path's last field leads to get indirect links.
func (m *matcher) linkAlongPath(f *finding.Finding, key schema.Key, path string) {
	field, rest, _ := strings.Cut(path, ".")
	m.links[key.Name] = append(m.links[key.Name], link{Finding: f, field: field})

	for _, next := range m.referencedTypes(key, field) {
		if rest != "" {
			m.linkAlongPath(f, next, rest)
		} else {
			m.linkIndirectly(f, next, map[schema.Key]bool{})
		}
	}
}

// linkIndirectly links a finding to a type and to every type that it refers to, at any depth.
// If the finding's field was their last user, they all vanish from the SDK with it.
func (m *matcher) linkIndirectly(f *finding.Finding, key schema.Key, seen map[schema.Key]bool) {
	if seen[key] {
		return
	}
	seen[key] = true

	m.links[key.Name] = append(m.links[key.Name], link{Finding: f, isIndirect: true})
	for _, next := range m.referencedTypes(key, "") {
		m.linkIndirectly(f, next, seen)
	}
}

// referencedTypes lists the named types that one field of a subject refers to in the old schema.
// With "" as the field, it lists those of the whole subject.
func (m *matcher) referencedTypes(key schema.Key, fieldName string) []schema.Key {
	entry := m.old.Entries[key]
	if entry == nil {
		return nil
	}
	subject, err := entry.Subject()
	if err != nil {
		return nil
	}

	var keys []schema.Key
	collect := func(name string) { keys = append(keys, schema.TypeKey(name)) }
	for _, part := range subject.Parts {
		if fieldName == "" {
			part.Type.EachNamed(collect)
		} else if field := part.Type.Field(fieldName); field != nil {
			field.Type.EachNamed(collect)
		}
	}
	return keys
}

// generatedSuffix matches what Pulumi's generator appends to a subject's Go name,
// such as "ArrayOutput" in QueueArrayOutput. It also matches the empty string.
var generatedSuffix = regexp.MustCompile(`^(?:Type|Resource|Enum|Args|State|Result|Input|Output|Ptr|Array|Map|Exists)*$`)

// origins lists the subjects of the old schema that a changed Go name may have been generated from.
// For example, NewQueue and QueueArgs in the package storage both come from acme:storage:Queue.
func (m *matcher) origins(change incompatibility) []schema.Key {
	var keys []schema.Key
	for key := range m.old.Entries {
		if key.Kind == schema.KindProvider && change.pkg == "config" {
			// The package config has a getter for each of the provider's settings.
			keys = append(keys, key)
		}

		pkg, name := m.goName(key)
		if !strings.EqualFold(pkg, change.pkg) {
			continue
		}
		for _, prefix := range []string{name, "New" + name, "Get" + name, "Lookup" + strings.TrimPrefix(name, "Get")} {
			suffix, hasPrefix := strings.CutPrefix(change.object, prefix)
			// An enum's constants are its name followed by any value.
			if hasPrefix && (generatedSuffix.MatchString(suffix) || m.isEnum(key)) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// goName returns the Go package and the base name that Pulumi's generator gives a subject of the old schema.
// The method acme:storage:Queue/purge, for example, gives "storage" and "QueuePurge".
func (m *matcher) goName(key schema.Key) (pkg, name string) {
	if key.Kind == schema.KindProvider {
		return "", "Provider"
	}
	name = gogen.Title(key.Name[strings.LastIndexByte(key.Name, ':')+1:])
	if resource, method, isMethod := strings.Cut(name, "/"); isMethod {
		name = resource + gogen.Title(method)
	}
	return m.old.Package.Module(key.Name), name
}

// isEnum reports whether a subject of the old schema is an enum type.
func (m *matcher) isEnum(key schema.Key) bool {
	subject, err := m.old.Entries[key].Subject()
	return err == nil && key.Kind == schema.KindType && len(subject.Part(schema.Body).Enum) > 0
}

// confirmFindings reports whether any finding explains an incompatible change in the SDK,
// and marks each one that does as confirmed.
func (m *matcher) confirmFindings(change incompatibility) bool {
	if m.modulesMoved {
		return true
	}

	explained := false
	for _, origin := range m.origins(change) {
		for _, link := range m.links[origin.Name] {
			if link.explains(change) {
				m.confirmed[link.Finding] = true
				explained = true
			}
		}
	}
	return explained
}

// explains reports whether a finding tells of a change to a Go name that was generated from the linked subject.
// It does if it is about that very field or about the subject as a whole, or,
// for a name that is gone, about a field that led to the subject.
func (l link) explains(change incompatibility) bool {
	if l.isIndirect {
		// A type's conversion methods, such as ToPolicyPtrOutput, go with the variants of it that were in use.
		isTypeOrConversion := change.member == "" || strings.HasPrefix(change.member, "To")
		return change.what == "removed" && isTypeOrConversion
	}
	if change.member == "Defaults" && l.Rule == finding.DefaultChanged {
		return true // The method Defaults goes with a type's last default.
	}

	goField := change.member
	if change.pkg == "config" && goField == "" {
		goField = strings.TrimPrefix(change.object, "Get")
	}
	return l.field == "" || gogen.Title(l.field) == strings.TrimSuffix(goField, "_")
}

// formerType matches apidiff's message for a field whose old type was one of the SDK's own, as in "changed from
// func() []Policy to …". It captures the type's package, if that is another than the field's, and its name.
var formerType = regexp.MustCompile(
	`^changed from (?:func\(\) )?(?:\[\]|\*|map\[string\])*(?:` + sdkRoot + `/(\S+)\.)?(\w+) to `)

// followsRenamedType reports whether a Go field changed only because its type has another name,
// which a finding about that type as a whole tells of.
func (m *matcher) followsRenamedType(change incompatibility) bool {
	match := formerType.FindStringSubmatch(change.what)
	if match == nil {
		return false
	}

	oldType := incompatibility{pkg: cmp.Or(match[1], change.pkg), object: match[2]}
	isAboutWholeType := func(l link) bool { return !l.isIndirect && l.field == "" }
	for _, origin := range m.origins(oldType) {
		if slices.ContainsFunc(m.links[origin.Name], isAboutWholeType) {
			return true
		}
	}
	return false
}

// unconfirmed lists the findings that name Go among the SDKs that they break, and that matched no change in the SDK.
func (m *matcher) unconfirmed() []*finding.Finding {
	return lists.Reject(m.namingGo, func(f *finding.Finding) bool { return m.confirmed[f] })
}
