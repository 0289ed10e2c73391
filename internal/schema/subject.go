package schema

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/schemarelease/schemarelease/internal/input/document"
)

// Subject is a decoded entry.
type Subject struct {
	Parts       []Part
	Deprecation Deprecation
	// Unknown holds the keywords that the loader does not know, as canonical JSON.
	Unknown map[string]string

	Resource Resource
	Function Function
	Overlay  Overlay
	// StateVersion is the version of a Terraform resource's stored state, or of its identity.
	StateVersion uint64
	Kind         *ServedKind
	CRD          *CustomResource
}

// Part is the subject's type in one role, or nil.
func (s *Subject) Part(role Role) *Type {
	for _, part := range s.Parts {
		if part.Role == role {
			return part.Type
		}
	}
	return nil
}

// Part is one of the ways in which a subject holds data.
type Part struct {
	Role Role
	Type *Type
}

// Role says what a part is for.
type Role int

// The roles. Body is for subjects with one shape: a named type, a Terraform block, a kind.
const (
	Body Role = iota
	Inputs
	Outputs
	StateInputs
	ListInputs
	Config
)

// Deprecation says whether something is deprecated, and in what words.
type Deprecation struct {
	Is      bool
	Message string
	// InProse says that only a description tells of it. Edits to those are no finding.
	InProse bool
}

// DeprecatedBy is the deprecation that a message, if there is one, declares.
func DeprecatedBy(message string) Deprecation {
	return Deprecation{Is: message != "", Message: message}
}

// Resource holds what only Pulumi resources have.
type Resource struct {
	Aliases   []string
	Component bool
	// Methods maps names to the tokens of their functions.
	Methods map[string]string
}

// Function holds how a function is called.
type Function struct {
	// Positional lists the inputs of a Pulumi function that takes them one by one.
	Positional []string
	// OutputOnly says that the SDKs have no form of the function that returns a plain result.
	OutputOnly bool
	// Parameters and Variadic are those of a Terraform function.
	Parameters []*Field
	Variadic   *Field
}

// Overlay describes a Pulumi member whose SDK code is written by hand.
type Overlay struct {
	Is bool
	// Languages is empty when every language has it.
	Languages []Language
}

// ServedKind is a kind in a Kubernetes OpenAPI spec.
type ServedKind struct {
	GroupVersionKind
	// Definition names the entry that gives its shape.
	Definition string
	// Plural, Namespaced and Subresources come from paths. Plural is empty without them.
	Plural       string
	Namespaced   bool
	Subresources []string
	// Payloads names the definitions of its subresources, such as Scale.
	Payloads []string
}

// GroupVersionKind identifies a kind. The core group is "".
type GroupVersionKind struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// KindOf identifies the kind of a manifest.
func KindOf(apiVersion, kind string) GroupVersionKind {
	group, version, grouped := strings.Cut(apiVersion, "/")
	if !grouped {
		group, version = "", apiVersion
	}
	return GroupVersionKind{Group: group, Version: version, Kind: kind}
}

// APIVersion is the apiVersion of a manifest: "apps/v1", or "v1".
func (k GroupVersionKind) APIVersion() string {
	if k.Group == "" {
		return k.Version
	}
	return k.Group + "/" + k.Version
}

// String is "apiVersion/Kind".
func (k GroupVersionKind) String() string { return k.APIVersion() + "/" + k.Kind }

// CompareVersions orders API versions as Kubernetes does: alphas, betas, then stable ones, each by number.
func CompareVersions(a, b string) int {
	return cmp.Compare(version.CompareKubeAwareVersionStrings(a, b), 0)
}

// CustomResource is a CustomResourceDefinition.
type CustomResource struct {
	Group, Kind, ListKind, Plural, Singular string
	Scope                                   string
	ShortNames, Categories                  []string
	// Conversion is the strategy, and empty when the CRD names none.
	Conversion string
	// NeverPrunes is spec.preserveUnknownFields, which v1beta1 turns on by default.
	NeverPrunes bool
	// Versions run from the least mature to the most.
	Versions []*Version
	// IsBeta says that the manifest is an apiextensions.k8s.io/v1beta1 one.
	IsBeta bool
	// ConnectionKeys are those that a Crossplane composite publishes. Empty means all.
	ConnectionKeys []string
	// Refusals asks the API server's own code what it has against the CRD.
	Refusals func() []Refusal
	// AppliedBytes is how much room the manifest takes among its own annotations after kubectl apply.
	AppliedBytes func() int
}

// Refusal is one of the API server's reasons not to install a CRD.
type Refusal struct {
	// Path is the field of the custom resource that is at fault, if any is.
	Path string
	// Setting is the place in the CRD, as the server names it.
	Setting string
	Answer  string
	At      *document.Place
}

// Version finds a version by name, or gives nil.
func (c *CustomResource) Version(name string) *Version {
	for _, candidate := range c.Versions {
		if candidate.Name == name {
			return candidate
		}
	}
	return nil
}

// KindAt identifies the CRD's kind in one version.
func (c *CustomResource) KindAt(v *Version) GroupVersionKind {
	return GroupVersionKind{Group: c.Group, Version: v.Name, Kind: c.Kind}
}

// Version is one version of a CRD.
type Version struct {
	Name            string
	Served, Storage bool
	Deprecation     Deprecation
	Subresources    []string
	// ScalePaths are the scale subresource's settings.
	ScalePaths       map[string]string
	SelectableFields []string
	Type             *Type
	At               *document.Place
	// Admit asks the API server's own code what it has against a new object, which is JSON.
	Admit func(object []byte) ([]Objection, error)
}

// Objection is something that the API server refuses in an object, or drops from it.
type Objection struct {
	// Path is as the server writes it: spec.ports[0].name.
	Path string
	Kind ObjectionKind
	// Answer may quote the value. Summary is its first words, which never do.
	Answer, Summary string
}

// ObjectionKind says which of the server's checks objects.
type ObjectionKind uint8

// The kinds of objection.
const (
	Invalid ObjectionKind = iota
	Missing
	Mistyped
	NotInEnum
	Repeated
	BreaksRule
	Pruned
	// RulesNotRun follows other objections, after which the server does not try the CEL rules.
	RulesNotRun
)
