// Package schema is the neutral model that every format is loaded into. It does
// no I/O and passes no verdicts.
package schema

// Format is a family of schemas that can be compared with each other.
type Format string

// The formats.
const (
	Pulumi     Format = "pulumi"
	Terraform  Format = "terraform"
	Kubernetes Format = "kubernetes"
	CRD        Format = "crd"
)

// Describe names the format in a sentence.
func (f Format) Describe() string {
	return map[Format]string{
		Pulumi:     "a Pulumi package schema",
		Terraform:  "a Terraform schema dump",
		Kubernetes: "a Kubernetes OpenAPI spec",
		CRD:        "a set of CRDs",
	}[f]
}

// SubjectKind says what sort of thing a finding is about.
type SubjectKind string

// The kinds of subject.
const (
	KindSchema            SubjectKind = "schema"
	KindPackage           SubjectKind = "package"
	KindDependency        SubjectKind = "dependency"
	KindProvider          SubjectKind = "provider"
	KindResource          SubjectKind = "resource"
	KindDataSource        SubjectKind = "data-source"
	KindEphemeralResource SubjectKind = "ephemeral-resource"
	KindListResource      SubjectKind = "list-resource"
	KindAction            SubjectKind = "action"
	KindStateStore        SubjectKind = "state-store"
	KindIdentity          SubjectKind = "identity"
	KindFunction          SubjectKind = "function"
	KindType              SubjectKind = "type"
	KindKind              SubjectKind = "kind"
	KindCRD               SubjectKind = "crd"
)

// SubjectKinds lists every kind of subject.
func SubjectKinds() []SubjectKind {
	return []SubjectKind{
		KindSchema, KindPackage, KindDependency, KindProvider, KindResource, KindDataSource,
		KindEphemeralResource, KindListResource, KindAction, KindStateStore, KindIdentity, KindFunction,
		KindType, KindKind, KindCRD,
	}
}

// Noun names the kind in a sentence: "data source".
func (k SubjectKind) Noun() string {
	switch k {
	case KindDataSource:
		return "data source"
	case KindEphemeralResource:
		return "ephemeral resource"
	case KindListResource:
		return "list resource"
	case KindStateStore:
		return "state store"
	case KindCRD:
		return "CRD"
	}
	return string(k)
}

// Direction says which way data flows through a type: from the user, to the user, or both.
type Direction string

// The directions. A change to a subject as a whole has none.
const (
	NoDirection Direction = ""
	Input       Direction = "input"
	Output      Direction = "output"
	Both        Direction = "both"
)

// With is the direction of something that is used both as d and as other.
func (d Direction) With(other Direction) Direction {
	switch {
	case d == NoDirection:
		return other
	case other == NoDirection || other == d:
		return d
	}
	return Both
}

// Includes reports whether data flows the other's way, which is Input or Output.
func (d Direction) Includes(other Direction) bool { return d == other || d == Both }

// IsInput reports whether users write the value.
func (d Direction) IsInput() bool { return d.Includes(Input) }

// IsOutput reports whether users read the value.
func (d Direction) IsOutput() bool { return d.Includes(Output) }
