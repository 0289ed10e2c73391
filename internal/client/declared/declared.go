//go:build go1.21

// Package declared is what a Terraform provider's Go code declares, and its schema does not show: defaults,
// ForceNew, importers, upgraders and the like. Package hook fills it in from inside the provider's own process.
//
// This file is compiled into the provider, so it imports only the standard library, and keeps to Go 1.21.
package declared

import (
	"regexp"
	"time"
)

// Provider is the declarations of one build of a provider.
type Provider struct {
	// Subjects has the provider block, under the name "", and each resource, data source and ephemeral resource.
	// It lacks those that are written on neither library, and those whose schema panicked.
	Subjects map[Kind]map[string]*Subject `json:"subjects"`
	// NamedVariables lists, in order, the texts in the provider's source that look like environment variables.
	NamedVariables []string `json:"-"`
}

// Kind is a kind of subject. The values are those of schema.SubjectKind.
type Kind string

// The kinds that have declarations.
const (
	ProviderBlock     Kind = "provider"
	Resource          Kind = "resource"
	DataSource        Kind = "data-source"
	EphemeralResource Kind = "ephemeral-resource"
)

// Library is what a subject is written on.
type Library string

// The libraries.
const (
	SDKv2     Library = "SDKv2"
	Framework Library = "framework"
)

// Subject is a resource, a data source, an ephemeral resource or the provider block.
type Subject struct {
	Library Library `json:"library"`
	// Body holds the subject's own deprecation message, and its top-level fields.
	Body Field `json:"body"`
	// File is a Go file with some of the subject's code, from the repository's root. It is empty if none is known.
	File string `json:"file,omitempty"`

	// Conflicts lists, in order, the pairs of fields that may not both be set. The first of a pair is the one that says so.
	Conflicts [][2]string `json:"conflicts,omitempty"`
	Needs     []Need      `json:"needs,omitempty"`

	HasImporter   bool `json:"hasImporter,omitempty"`
	HasStateMover bool `json:"hasStateMover,omitempty"`
	// StateUpgraders and IdentityUpgraders list the versions that an upgrader starts from.
	StateUpgraders    []int64 `json:"stateUpgraders,omitempty"`
	IdentityUpgraders []int64 `json:"identityUpgraders,omitempty"`
	// Timeouts says how long each operation, such as "create", may take by default.
	Timeouts map[string]time.Duration `json:"timeouts,omitempty"`

	// HasPlanCode says that the provider's own code takes part in a plan, as CustomizeDiff and plan modifiers do.
	// Such code can set defaults and force replacement, which only a plan then shows.
	HasPlanCode bool `json:"hasPlanCode,omitempty"`
	// HasValidationCode says that the provider's own code validates a configuration as a whole.
	HasValidationCode bool `json:"hasValidationCode,omitempty"`
}

// Need says that a configuration which sets one field has to set another too. Both are paths, such as "rule.port".
type Need struct {
	// When is empty for a need that every configuration has.
	When string `json:"when,omitempty"`
	// AnyOf is sorted.
	AnyOf []string `json:"anyOf"`
}

// blockIndex matches the position of a block in a path as SDKv2 writes it.
var blockIndex = regexp.MustCompile(`\.\d+\b`)

// WithoutIndexes turns a path as SDKv2 writes it, such as "rule.0.port", into one such as "rule.port".
func WithoutIndexes(path string) string { return blockIndex.ReplaceAllString(path, "") }

// Field is an attribute or a block. The zero Field declares nothing.
type Field struct {
	// Fields has those that are nested in this one.
	Fields      map[string]*Field `json:"fields,omitempty"`
	Deprecation string            `json:"deprecation,omitempty"`

	// Default is JSON, and empty where there is none. DefaultVaries says that there is one, which differs from run to run.
	Default       string `json:"default,omitempty"`
	DefaultVaries bool   `json:"defaultVaries,omitempty"`
	// HasDefaultFunc says that a function gives the default.
	HasDefaultFunc bool `json:"hasDefaultFunc,omitempty"`
	// Environment lists, in order, the variables that can supply the default.
	Environment []string `json:"environment,omitempty"`

	Replacement Replacement `json:"replacement,omitempty"`
	// SuppressesDiff says that some different values count as the same.
	SuppressesDiff bool `json:"suppressesDiff,omitempty"`
	HasStateFunc   bool `json:"hasStateFunc,omitempty"`
	// KeepsState says that an update leaves the computed value known, as UseStateForUnknown makes it.
	KeepsState bool `json:"keepsState,omitempty"`
	// OwnModifiers counts the plan modifiers that the framework does not ship, and which could do anything.
	OwnModifiers int `json:"ownModifiers,omitempty"`

	// HasValidator says that some code looks at the value, or at its items.
	HasValidator bool `json:"hasValidator,omitempty"`
	// Choices has, as JSON, the only values that the field or its items may have. It is nil where no such list is known.
	Choices     []string `json:"choices,omitempty"`
	IgnoresCase bool     `json:"ignoresCase,omitempty"`
	// MaxItems is 0 where there is no limit.
	MinItems uint64 `json:"minItems,omitempty"`
	MaxItems uint64 `json:"maxItems,omitempty"`
}

// Child returns the field of that name inside this one, or the zero Field if nothing is declared of it.
func (f *Field) Child(name string) *Field {
	if child := f.Fields[name]; child != nil {
		return child
	}
	return &Field{}
}

// Replacement says which changes to a field replace its resource. A greater value covers more changes.
type Replacement uint8

// The degrees of replacement.
const (
	NeverReplaces Replacement = iota
	// SometimesReplaces is RequiresReplaceIf, whose condition is the provider's own code.
	SometimesReplaces
	// ReplacesIfConfigured leaves out only the removal of the value from the configuration.
	ReplacesIfConfigured
	AlwaysReplaces
)
