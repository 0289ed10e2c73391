package document

import "fmt"

// FileError is an error in the content of one file. The errors of Parse and of Value.Errorf are such,
// so a caller that has read several files can tell with errors.As which of them is at fault.
type FileError interface {
	error
	// FileName is the Name of the source.File.
	FileName() string
}

// placeError is an error at one place in a file.
type placeError struct {
	fileName string
	// column is 0 where it is not known.
	line, column int
	cause        string
}

// Error gives the place and the cause, as in "schema.json:12:5: cause".
func (e *placeError) Error() string {
	if e.column == 0 {
		return fmt.Sprintf("%s:%d: %s", e.fileName, e.line, e.cause)
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.fileName, e.line, e.column, e.cause)
}

// FileName names the file that is at fault.
func (e *placeError) FileName() string { return e.fileName }
