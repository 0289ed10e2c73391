package usage

import "github.com/schemarelease/schemarelease/internal/schema"

// Read is an expression that reads from an object. acme_queue.jobs.retry[0].count
// is a read of acme_queue in three steps: the name retry, a position, and the name count.
type Read struct {
	// Site is where the value that the steps lead to is used.
	Site
	Key   schema.Key
	Steps []Step
	// Whole says that the value goes on to where it cannot be followed, so that anything in it may be read there.
	Whole bool
	// Exposed says that the value goes where Terraform takes nothing sensitive, such as a root module's output.
	Exposed bool
	// IsPortable says that the code falls back on another shape of the same value, as try(x.retry[0], x.retry) does.
	IsPortable bool
}

// Step is one step into a value.
type Step struct {
	Site
	Kind StepKind
	// Name is set for a step ByName.
	Name string
}

// StepKind says how a step picks its part of a value.
type StepKind uint8

// The kinds of step.
const (
	// ByName is .count or ["count"].
	ByName StepKind = iota
	// ByPosition is [0].
	ByPosition
	// ByUnknownKey is a position or a name that is computed: [var.key].
	ByUnknownKey
	// Each goes over a collection, as a for expression does.
	Each
	// Splat is [*]. It goes over a collection too, but takes anything else for a list of one.
	Splat
)
