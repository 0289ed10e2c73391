package usage

import "github.com/schemarelease/schemarelease/internal/schema"

// Read is an expression of a Pulumi YAML program that reads from an object. ${jobs.retry[0].count}
// is a read of the type of jobs in three steps: the name retry, a position, and the name count.
type Read struct {
	// Site is where the value that the steps lead to is used.
	Site
	Key   schema.Key
	Steps []Step
	// Whole says that the value goes on to where it cannot be followed, so that anything in it may be read there.
	Whole bool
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
)
