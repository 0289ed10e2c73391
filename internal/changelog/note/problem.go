package note

import (
	"fmt"
)

// Problem is a fault in a fragment or in a pull request's block.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
	// Unreadable says that the text could not be recovered, so a changelog made now would lack it.
	Unreadable bool `json:"unreadable,omitzero"`
}

// Place is the file, with the line if that is known.
func (p Problem) Place() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// String is the problem as plain text that begins with its place.
func (p Problem) String() string { return p.Place() + ": " + p.Message }
