package schema

import (
	"cmp"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Package is what a Pulumi schema says of itself as a whole.
type Package struct {
	Name    string
	Version string
	// ModuleFormat is the regular expression that picks the module's name out of a token's middle part.
	ModuleFormat string
	// Module gives the SDK module of a token, such as s3 for aws:s3/bucket:Bucket.
	Module func(token string) string
	// Imports are the names by which each language's programs reach the SDK.
	Imports []Import
	// Languages are those that the schema has settings for.
	Languages []Language
	// Bridged says that the schema is made from a Terraform provider's.
	Bridged bool
	// GoContainers says that the Go SDK has an array and a map type for each resource.
	GoContainers bool
	// DeclaresReplacement reports whether any property says that the provider replaces its resource when it changes.
	DeclaresReplacement func() bool
	// Dependencies maps the packages that are declared to their versions.
	Dependencies map[string]string
	// Unknown holds the keywords that the loader does not know, as canonical JSON.
	Unknown map[string]string
}

// Import is one setting of a Pulumi schema that decides an import path or a namespace.
type Import struct {
	Language Language
	// Setting is the key in the language's block. Where that holds a map of modules, Module is the key in the map.
	Setting, Module string
	// Given is empty where the schema leaves the setting out, and Default then applies.
	Given, Default string
}

// Value returns the name that the SDK gets: the one that the schema gives, or else the default.
func (i Import) Value() string { return cmp.Or(i.Given, i.Default) }

// Dump is what is known of the program, Terraform or OpenTofu, that printed a provider's schema.
type Dump struct {
	OpenTofu bool
	// Addresses has the key of each provider in the dump, such as registry.terraform.io/hashicorp/aws.
	Addresses []string
	// Generated says that schemarelease made the dump from a provider. Two such dumps come from one program.
	Generated bool
	// Provider is that of the source that the dump was read from.
	source.Provider
	// Shows holds the kinds of subject that the program is known to print. An older one leaves out those that it does not know.
	Shows map[SubjectKind]bool
}

// Spec is where a Kubernetes OpenAPI spec came from, which decides what it can show.
type Spec struct {
	// OpenAPI is 2 or 3.
	OpenAPI int
	// CheckedIn is true of the specs in Kubernetes' source tree, which carry no enums.
	CheckedIn bool
	// DefinitionsOnly says that the spec has no paths, so the served kinds are inferred from its definitions.
	DefinitionsOnly bool
}
