package schema

// Direction says which way data flows through a type: from the user, to the user, or both.
// It decides whom a change hurts. A field that becomes optional is safe for those who write it, and breaks those who read it.
type Direction string

// The directions. A change to a subject as a whole has none.
const (
	NoDirection Direction = ""
	Input       Direction = "input"
	Output      Direction = "output"
	Both        Direction = "both"
)

// With combines two directions, for a value that is used in both ways. Input with Output gives Both, and NoDirection
// adds nothing.
func (d Direction) With(other Direction) Direction {
	switch {
	case d == NoDirection:
		return other
	case other == NoDirection, other == d:
		return d
	}
	return Both
}

// Includes reports whether d covers other, which is Input or Output. Both covers either.
func (d Direction) Includes(other Direction) bool { return d == other || d == Both }

// IsInput reports whether users write the value.
func (d Direction) IsInput() bool { return d.Includes(Input) }

// IsOutput reports whether users read the value.
func (d Direction) IsOutput() bool { return d.Includes(Output) }
