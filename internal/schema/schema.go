package schema

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// Schema is one side of a comparison: an index of entries, each decoded when it is first needed.
type Schema struct {
	Format  Format
	Entries map[Key]*Entry
	// Root is the first document, where findings point that have no better place.
	Root document.Node
	// Resolve gives the entry that the text of a "$ref" names, if it names one in this schema.
	// It is nil in formats without references.
	Resolve func(ref string) (Key, bool)
	// IsProse, unless nil, tells the places in an entry whose text nothing compares.
	IsProse func(kind SubjectKind, path [][]byte) bool
	// PassedOver counts the documents beside the schema that are something else.
	PassedOver int

	Package Package // Pulumi
	Dump    Dump    // Terraform
	Spec    Spec    // Kubernetes
}

// Keys lists the entries' keys in order.
func (s *Schema) Keys() []Key {
	return slices.SortedFunc(maps.Keys(s.Entries), Key.Compare)
}

// Mentions lists the keys that an entry refers to, with repeats, without decoding it.
func (s *Schema) Mentions(entry *Entry) []Key {
	if s.Resolve == nil {
		return nil
	}
	var keys []Key
	for _, value := range [...]document.Value{entry.Value, entry.Annex} {
		for _, ref := range value.References() {
			if key, ok := s.Resolve(ref); ok {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// Key identifies an entry on both sides.
type Key struct {
	Kind SubjectKind
	Name string
	// Provider tells apart the providers of one Terraform dump.
	Provider string
}

// TypeKey is the key of a named type or definition.
func TypeKey(name string) Key { return Key{Kind: KindType, Name: name} }

// ShortName is the name that people use: Cluster for eks:index:Cluster, CronJob for batch/v1/CronJob, and a CRD's plural.
func (k Key) ShortName() string {
	if k.Kind == KindCRD {
		plural, _, _ := strings.Cut(k.Name, ".")
		return plural
	}
	return k.Name[strings.LastIndexAny(k.Name, ":/.")+1:]
}

// APIVersion is that of a Kubernetes kind, such as batch/v1. It is empty for any other subject.
func (k Key) APIVersion() string {
	if k.Kind != KindKind {
		return ""
	}
	return strings.TrimSuffix(k.Name, "/"+k.ShortName())
}

// Compare orders keys.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.Name, other.Name), cmp.Compare(k.Provider, other.Provider))
}

// Entry is a resource, function, type, kind or CRD, as its bytes.
type Entry struct {
	Key
	Value document.Value
	// Annex is a second part that stands elsewhere in the file: a Pulumi provider's config,
	// or the whole manifest around a CRD's spec.
	Annex document.Value
	// Defines is the kind that a CRD serves.
	Defines string
	// Decode makes the subject from the bytes. Callers that will need it again use Subject.
	Decode func(*Entry) (*Subject, error)

	once    sync.Once
	subject *Subject
	err     error
}

// Subject decodes the entry, once. It is safe for concurrent use.
func (e *Entry) Subject() (*Subject, error) {
	e.once.Do(func() { e.subject, e.err = e.Decode(e) })
	return e.subject, e.err
}

// Package is what a Pulumi schema says of itself as a whole.
type Package struct {
	Name         string
	Version      string
	ModuleFormat string
	// Module gives the SDK module of a token.
	Module func(token string) string
	// Imports are the names by which each language's programs reach the SDK.
	Imports []Import
	// Languages are those that the schema has settings for.
	Languages []Language
	// Bridged says that the schema is made from a Terraform provider's.
	Bridged bool
	// GoContainers says that the Go SDK has an array and a map type for each resource.
	GoContainers bool
	// DeclaresReplacement reports whether any property says that the provider replaces its resource.
	DeclaresReplacement func() bool
	// Dependencies maps the packages that are declared to their versions.
	Dependencies map[string]string
	Unknown      map[string]string
}

// Import is one setting that decides an import path or a namespace.
type Import struct {
	Language Language
	// Label is what people call the setting: "Go import path".
	Label string
	// Setting is the key inside the language. Module is set for an entry of a map of modules.
	Setting, Module string
	// Given is empty where the schema leaves the setting out, and Default then applies.
	Given, Default string
}

// Value is the name that the SDK gets.
func (i Import) Value() string { return cmp.Or(i.Given, i.Default) }

// Dump is what a Terraform dump says of the program that made it.
type Dump struct {
	OpenTofu bool
	// Generated says that the dump was made here. Two such dumps come from one program.
	Generated bool
	// Binary and Answers are those of the source, where a provider is at hand.
	Binary, Answers string
	// Shows holds the kinds of subject that the program is known to print.
	Shows map[SubjectKind]bool
}

// Spec is where a Kubernetes OpenAPI spec came from, which decides what it can show.
type Spec struct {
	// OpenAPI is 2 or 3.
	OpenAPI int
	// CheckedIn is true of the specs in Kubernetes' source tree, which carry no enums.
	CheckedIn bool
	// DefinitionsOnly says that there were no paths, so the served kinds are inferred.
	DefinitionsOnly bool
}
