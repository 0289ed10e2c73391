package usage

import "github.com/schemarelease/schemarelease/internal/finding"

// BlindSpot is a part of the user's files that was not read, or not understood. A change that it could touch is not
// checked, since finding no hit in the rest of the files shows nothing about it.
type BlindSpot struct {
	Why finding.Indecision
	// CouldTouch reports whether that part might use what a change is to. It is nil if the part might use anything.
	CouldTouch func(change *finding.Finding) bool
}
