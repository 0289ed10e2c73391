package finding

import (
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// Place is a subject, or a field in it. After a rename, a finding's place has the old name. Places compare with ==.
type Place struct {
	Subject schema.Key
	Path    Path
}

// In is the place of a field inside p.
func (p Place) In(name string) Place { return Place{p.Subject, p.Path.Child(name)} }

// Parent is the place that holds p. A subject is its own parent.
func (p Place) Parent() Place { return Place{p.Subject, p.Path.Parent()} }

// Whole is the place of p's subject.
func (p Place) Whole() Place { return Place{Subject: p.Subject} }

// Name is what a sentence calls the place: a field by its path, and a subject by its own name.
func (p Place) Name() string {
	if p.Path.IsEmpty() {
		return p.Subject.Name
	}
	return p.Path.String()
}

// Format returns the format of the schema that the place is in, so that messages can use that format's terms. It is ""
// for a schema as a whole. The format is inferred from the subject's kind and name (only Pulumi's names hold colons), so
// it is also known for a finding from a saved report.
func (p Place) Format() schema.Format {
	kind := p.Subject.Kind
	switch {
	case kind == schema.KindSchema, kind == "":
		return ""
	case kind == schema.KindPackage, kind == schema.KindDependency, isPulumiToken(p.Subject.Name):
		return schema.Pulumi
	case kind == schema.KindKind, kind == schema.KindCRD, kind == schema.KindType:
		// CRDs and OpenAPI specs have the same users, who speak of both in the same words.
		return schema.Kubernetes
	}
	return schema.Terraform
}

// isPulumiToken reports whether a subject's name is one of Pulumi's, such as acme:index:Queue. No other format's hold a colon.
func isPulumiToken(name string) bool { return strings.Contains(name, ":") }

// PlaceInSchema is a place in one of a repository's schemas. It stays the same from one release to the next.
type PlaceInSchema struct {
	Schema string
	Place
}

// PlaceInSchema is the finding's place, with the name of its schema.
func (f *Finding) PlaceInSchema() PlaceInSchema { return PlaceInSchema{f.Schema, f.Place} }

// Notation is a way to write an address. Terraform needs one, since a resource and a data source may have the same name.
type Notation int

// The notations.
const (
	// Bare is the name alone: acme_queue.
	Bare Notation = iota
	// AsInCode follows Terraform's configurations: acme_queue, and data.acme_queue.
	AsInCode
	// AsInChangelog follows the changelogs of Terraform providers: resource/acme_queue, and data-source/acme_queue.
	AsInChangelog
)

// codePrefixes has each kind of Terraform subject, with what stands before its name in code.
var codePrefixes = map[schema.SubjectKind]string{
	schema.KindResource:          "",
	schema.KindDataSource:        "data.",
	schema.KindEphemeralResource: "ephemeral.",
	schema.KindListResource:      "list.",
	schema.KindAction:            "action.",
	schema.KindIdentity:          "identity.",
	schema.KindProvider:          "provider.",
	schema.KindFunction:          "",
	schema.KindStateStore:        "",
}

// Address is the place's subject and its path, joined by a dot: data.acme_queue.retry.count.
func (p Place) Address(notation Notation) string {
	address := p.prefix(notation) + p.Subject.Name
	if p.Path.IsEmpty() {
		return address
	}
	return address + "." + p.Path.String()
}

// prefix returns what is written before a Terraform subject's name to show its kind: "data." in code, or "data-source/"
// in a changelog. Terraform needs that since a resource and a data source may share a name. It returns "" for other
// formats and for the Bare notation.
func (p Place) prefix(notation Notation) string {
	inCode, isTerraformKind := codePrefixes[p.Subject.Kind]
	switch {
	case !isTerraformKind, isPulumiToken(p.Subject.Name), notation == Bare:
		return ""
	case notation == AsInChangelog:
		return string(p.Subject.Kind) + "/"
	}
	return inCode
}

// shortPrefixes are the other ways in which people write a kind before a name.
var shortPrefixes = map[string]schema.SubjectKind{
	"r":           schema.KindResource,
	"d":           schema.KindDataSource,
	"data":        schema.KindDataSource,
	"datasource":  schema.KindDataSource,
	"data_source": schema.KindDataSource,
	"ephemeral":   schema.KindEphemeralResource,
	"list":        schema.KindListResource,
}

// KindWithPrefix is the kind of subject that the first word of an address stands for, in any
// notation: a data source for "data-source", "data" and "d". It reports whether the word is such a prefix.
func KindWithPrefix(word string) (schema.SubjectKind, bool) {
	if _, isKind := codePrefixes[schema.SubjectKind(word)]; isKind {
		return schema.SubjectKind(word), true
	}
	kind, isKind := shortPrefixes[word]
	return kind, isKind
}

// Stem is a name without its case, its separators and its plural ending, so that
// "retry_policies" and "RetryPolicy" have the same one. Cause IDs are made from stems, so it must not change.
func Stem(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)

	if singular, isPlural := strings.CutSuffix(name, "ies"); isPlural {
		return singular + "y"
	}
	// Both "alias" and "aliases" come out as "alia", and both "rule" and "rules" as "rul".
	if trimmed := strings.TrimRight(name, "se"); len(trimmed) > 1 {
		return trimmed
	}
	return name
}

// Element is the sort of thing that stands at a place. The values are part of a finding's Signature, and must not change.
type Element string

// The elements.
const (
	// WholeSubject is the subject itself, whose kind says what it is.
	WholeSubject Element = ""
	// FunctionResult is what a function returns.
	FunctionResult Element = "the result of"

	// These are Pulumi's. A Property is both an input and an output.
	Input          Element = "input"
	Output         Element = "output"
	Property       Element = "property"
	StateInput     Element = "state input"
	ListInput      Element = "list input"
	ConfigVariable Element = "config variable"
	Method         Element = "method"
	Setting        Element = "setting"

	// These are Terraform's.
	Attribute Element = "attribute"
	Block     Element = "block"
	Parameter Element = "parameter"

	// Field is Kubernetes'.
	Field Element = "field"
)
