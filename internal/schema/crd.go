package schema

import "github.com/schemarelease/schemarelease/internal/input/document"

// CustomResource is a CustomResourceDefinition.
type CustomResource struct {
	Group, Kind, ListKind, Plural, Singular string
	Scope                                   string
	ShortNames, Categories                  []string
	// Conversion is the conversion strategy, and empty when the CRD names none.
	Conversion string
	// NeverPrunes is spec.preserveUnknownFields, which v1beta1 turns on by default.
	NeverPrunes bool
	// Versions run from the least mature to the most.
	Versions []*Version
	// IsBeta says that the manifest is an apiextensions.k8s.io/v1beta1 one.
	IsBeta bool
	// ConnectionKeys are the keys of the connection secret that a Crossplane composite publishes. Empty means all.
	ConnectionKeys []string
	// Refusals asks the API server's own code why it would not install the CRD.
	Refusals func() []Refusal
	// AppliedBytes is the size of the CRD's annotations after kubectl apply, which keeps a copy of the manifest there.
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

// Version finds one of the CRD's versions by name, or returns nil.
func (c *CustomResource) Version(name string) *Version {
	for _, candidate := range c.Versions {
		if candidate.Name == name {
			return candidate
		}
	}
	return nil
}

// KindAt returns the group, version and kind of the CRD's objects in one of its versions.
func (c *CustomResource) KindAt(v *Version) GroupVersionKind {
	return GroupVersionKind{Group: c.Group, Version: v.Name, Kind: c.Kind}
}

// Version is one version of a CRD.
type Version struct {
	Name            string
	Served, Storage bool
	Deprecation     Deprecation
	Subresources    []string
	// SetsStatusApart says that the status is a subresource: one that is declared, or that Crossplane adds.
	SetsStatusApart bool
	// ScalePaths are the scale subresource's settings, such as specReplicasPath.
	ScalePaths       map[string]string
	SelectableFields []string
	Type             *Type
	At               *document.Place
	// NewServer returns a server for this version. That builds its validators at the first request and keeps them,
	// and they take megabytes, so a caller should hold it just as long as it has requests.
	NewServer func() Server
}

// Server asks the API server's own code what it would make of a request to write an object. It is not safe for concurrent use.
type Server func(Request) (Response, error)

// Request asks the API server to create an object, or to update a stored one.
type Request struct {
	// Object is the manifest, as JSON.
	Object []byte
	// Stored is the object that an update replaces, as an earlier Response gave it. It is nil for a create.
	Stored map[string]any
	// IsForStatus says that the update goes to the status subresource, which takes nothing but the object's status.
	IsForStatus bool
	// SkipsRules leaves out the CEL rules, which are most of the work, for a caller that has no use for their objections.
	SkipsRules bool
}

// Response is what the API server makes of a request.
type Response struct {
	// Objections lists what it refuses in the object, or drops from it.
	Objections []Objection
	// Object is what it stores if it refuses nothing: the object after pruning, with its defaults.
	Object map[string]any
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
