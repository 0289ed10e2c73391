package schema

// Subject is a decoded entry: a resource, function, named type, kind or CRD.
type Subject struct {
	Parts       []Part
	Deprecation Deprecation
	// Unknown holds the keywords that the loader does not know, as canonical JSON.
	Unknown map[string]string

	// Each of the rest is filled in only for the sort of subject that has it.
	Resource Resource
	Function Function
	Overlay  Overlay
	// StateVersion is the version of a Terraform resource's stored state, or of its identity.
	StateVersion uint64
	Kind         *ServedKind
	CRD          *CustomResource
}

// Part returns the subject's type in one role, such as the object that holds its inputs. It returns nil if there is no
// such part.
func (s *Subject) Part(role Role) *Type {
	for _, part := range s.Parts {
		if part.Role == role {
			return part.Type
		}
	}
	return nil
}

// Part is one of the ways in which a subject holds data. A Pulumi resource has one for its inputs and one for its outputs.
type Part struct {
	Role Role
	Type *Type
}

// Role says what a part is for.
type Role int

// The roles.
const (
	// Body is the only part of a subject that has one shape: a named type, a Terraform block, a kind.
	Body Role = iota
	Inputs
	Outputs
	// StateInputs are the arguments of a Pulumi resource's get function, and ListInputs those for listing such resources.
	StateInputs
	ListInputs
	// Config holds a Pulumi provider's config variables.
	Config
)

// Deprecation says whether something is deprecated, and in what words.
type Deprecation struct {
	Is      bool
	Message string
	// InProse says that only a description tells of it. An edit to a description is no finding.
	InProse bool
}

// DeprecatedBy returns the deprecation that a deprecation message declares. An empty message declares none.
func DeprecatedBy(message string) Deprecation {
	return Deprecation{Is: message != "", Message: message}
}

// Resource holds what only Pulumi resources have.
type Resource struct {
	// Aliases are the tokens that the resource had before, under which state may still hold it.
	Aliases   []string
	Component bool
	// Methods maps the names of the resource's methods to the tokens of their functions.
	Methods map[string]string
}

// Function holds how a function is called.
type Function struct {
	// Positional lists the inputs of a Pulumi function that takes them one by one, and not as an object.
	Positional []string
	// OutputOnly says that the SDKs have no form of the function that returns a plain result.
	OutputOnly bool
	// Parameters and Variadic are those of a Terraform function.
	Parameters []*Field
	Variadic   *Field
}

// Overlay describes a Pulumi resource, function or type whose SDK code is written by hand.
type Overlay struct {
	Is bool
	// Languages is empty when every language has it.
	Languages []Language
}
