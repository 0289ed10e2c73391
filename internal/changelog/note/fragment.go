package note

import (
	"bytes"
	"errors"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// MaxFileBytes is the most that a fragment may hold.
const MaxFileBytes = 4 << 20

// File is a file's path from the repository's root, and its content as it was saved.
type File struct {
	Path string
	Data []byte
}

// record is what a fragment says of one change, whichever tool's it is.
type record struct {
	// Note has no file yet. Its text is empty if the fragment has none for the change.
	Note
	// faults are what is wrong with the record, such as an unknown type.
	faults []string
}

// addFault records an error, unless it is nil.
func (rec *record) addFault(err error) {
	if err != nil {
		rec.faults = append(rec.faults, err.Error())
	}
}

// Read returns the notes in a fragment file of any form, and the faults found in it. A faulty fragment still gives notes
// for whatever text can be recovered.
func (r Reader) Read(file File) ([]Note, []Problem) {
	content, problem := textOf(file)
	if problem != nil {
		return nil, []Problem{*problem}
	}

	form, _ := r.FormOf(file.Path)
	records, problems := form.decode(file.Path, content)
	if len(records) == 0 && len(problems) == 0 {
		return nil, []Problem{{File: file.Path, Message: "the fragment is empty"}}
	}

	notes, faults := notesOfRecords(records, file.Path, form.Consumed)
	problems = append(faults, problems...)
	if len(records) > 0 && !form.takesNameOf(file.Path) {
		message := "a fragment's name must end in " + text.List(form.extensions, "or")
		problems = append(problems, Problem{File: file.Path, Message: message})
	}
	return notes, problems
}

// notesOfRecords turns what was parsed from a fragment (a record for each change) into notes that know their file, and
// turns the records' faults into problems to report. isConsumed says that a release deletes the file.
//
// A record without text gives no note, unless it says that the change needs no entry. It is reported only through the
// faults that its parser found, such as "the fragment has no body".
func notesOfRecords(records []record, file string, isConsumed bool) (notes []Note, problems []Problem) {
	for _, rec := range records {
		lacksText := rec.Text == "" && rec.Kind != None
		for _, fault := range rec.faults {
			wouldBeLost := lacksText && isConsumed // The release would delete the file, and list nothing for this change.
			problems = append(problems, Problem{File: file, Line: rec.Line, Message: fault, Unreadable: wouldBeLost})
		}
		if !lacksText {
			rec.File = file
			rec.Consumed = isConsumed
			notes = append(notes, rec.Note)
		}
	}
	return notes, problems
}

// textOf returns a fragment's text as UTF-8 with LF line ends.
// It gives a problem instead if the file is not text, or holds the markers of a merge conflict.
func textOf(file File) (string, *Problem) {
	unreadable := func(line int, message string) *Problem {
		return &Problem{File: file.Path, Line: line, Message: message, Unreadable: true}
	}

	data, err := source.Decode(file.Data)
	if err != nil {
		return "", unreadable(0, err.Error())
	}
	for i, line := range bytes.Split(data, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", unreadable(i+1, "this is not UTF-8 or UTF-16 text; save the file as UTF-8")
		}
	}

	content := toLF.Replace(string(data))
	if line, found := markdown.Conflict(content); found {
		return "", unreadable(line+1, markdown.ConflictMessage)
	}
	return content, nil
}

// yamlDecoder makes the decoder of a form whose fragments are YAML, with one change in each document.
func yamlDecoder[Fields any](recordOf func(*Fields) record) func(file, content string) ([]record, []Problem) {
	return func(file, content string) (records []record, problems []Problem) {
		for root, err := range document.YAMLDocuments(source.File{Name: file, Data: []byte(content)}) {
			fields := new(Fields)
			if err == nil {
				err = document.DecodeYAML(file, root, fields)
			}
			if err != nil {
				return records, []Problem{unreadableYAML(file, err)}
			}
			records = append(records, recordOf(fields))
		}
		return records, nil
	}
}

// unreadableYAML converts the error from decoding a fragment to a Problem, with the line number if the error has one.
// The problem is marked Unreadable, which means that a changelog written now would lack the fragment's text.
func unreadableYAML(file string, err error) Problem {
	if fault, ok := errors.AsType[*document.YAMLFault](err); ok {
		return Problem{File: file, Line: fault.Line, Message: fault.Cause, Unreadable: true}
	}
	return Problem{File: file, Message: err.Error(), Unreadable: true}
}

// listMarker matches the "* ", "+ " or "- " that opens a list item at the margin.
var listMarker = lazyregexp.New(`(?m)^[*+-][ \t]+`)

// withoutBulletOrPadding returns the text of a note as an author wrote it, without the space around it. A note that is
// a single list item loses its marker and indentation, since the changelog's style adds its own. A list of several
// items stays as it is.
func withoutBulletOrPadding(written string) string {
	body := markdown.Respaced(strings.TrimSpace(toLF.Replace(written)))
	markers := listMarker.FindAllStringIndex(body, 2)
	isSingleItem := len(markers) == 1 && markers[0][0] == 0
	if !isSingleItem {
		return body
	}
	afterMarker := body[markers[0][1]:]
	return strings.ReplaceAll(afterMarker, "\n  ", "\n")
}

// numberedName matches a fragment's name, without its extension, and captures the number in it: "123", "pr-123",
// "123-fix", or "123-2" for a pull request's second fragment. It does not match a date, such as "2026-01-15".
var numberedName = lazyregexp.New(`^(?i:pr-?|gh-)?([1-9]\d{0,6})(?:[-_.](?:\d|\D.*|\d+\pL.*))?$`)

// NumberOf is the pull request or issue that a fragment is named after, or 0.
func NumberOf(file string) int {
	return NumberInName(strings.TrimSuffix(path.Base(file), path.Ext(file)))
}

// NumberInName returns the pull request or issue that a fragment's name, without its extension, refers to: 123 for
// "123", "pr-123" or "123-fix". It returns 0 if there is none.
func NumberInName(name string) int {
	match := numberedName.FindStringSubmatch(name)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1]) // The pattern captures seven digits at most.
	return number
}

// numbersIn is the number that a fragment is named after, as a note's list of numbers. It is nil if there is none.
func numbersIn(file string) []int {
	if number := NumberOf(file); number > 0 {
		return []int{number}
	}
	return nil
}
