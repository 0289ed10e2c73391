package schema

import (
	"cmp"
	"strings"
)

// Key identifies an entry of a schema. The same resource, type or kind has the same key in both releases.
type Key struct {
	Kind SubjectKind
	Name string
	// Provider tells apart the providers of one Terraform dump.
	Provider string
}

// TypeKey returns the key of a named Pulumi type, or of a definition in a Kubernetes spec.
func TypeKey(name string) Key { return Key{Kind: KindType, Name: name} }

// ShortName returns the name that people use for a subject: Cluster for eks:index:Cluster, CronJob for
// batch/v1/CronJob, and certificates for the CRD certificates.cert-manager.io.
func (k Key) ShortName() string {
	if k.Kind == KindCRD {
		plural, _, _ := strings.Cut(k.Name, ".")
		return plural
	}
	lastSeparator := strings.LastIndexAny(k.Name, ":/.")
	return k.Name[lastSeparator+1:]
}

// APIVersion returns the apiVersion of a subject that is a Kubernetes kind (KindKind): batch/v1 for batch/v1/CronJob.
// It returns "" for any other subject.
func (k Key) APIVersion() string {
	if k.Kind != KindKind {
		return ""
	}
	return strings.TrimSuffix(k.Name, "/"+k.ShortName())
}

// Owner returns the resource that a Terraform identity belongs to. Any other subject is its own owner.
func (k Key) Owner() Key {
	if k.Kind == KindIdentity {
		k.Kind = KindResource
	}
	return k
}

// Compare orders keys by kind, then by name, then by provider.
func (k Key) Compare(other Key) int {
	return cmp.Or(
		cmp.Compare(k.Kind, other.Kind),
		cmp.Compare(k.Name, other.Name),
		cmp.Compare(k.Provider, other.Provider),
	)
}

// SubjectKind says what sort of thing an entry is, and so what a finding is about.
type SubjectKind string

// The kinds of subject. KindKind is a Kubernetes kind in one API version, such as batch/v1/CronJob.
// KindSchema is a schema as a whole, or a section of one that its loader does not know.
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
