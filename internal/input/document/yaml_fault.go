package document

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// YAMLFault is why a YAML file cannot be read.
type YAMLFault struct {
	File string
	// Line is 0 when the parser does not tell it.
	Line  int
	Cause string

	isExcess bool
}

func (f *YAMLFault) Error() string {
	if f.Line == 0 {
		return f.File + ": " + f.Cause
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Cause)
}

const notYAML = "neither JSON nor valid YAML: "

var yamlErrorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// faultOf takes the line out of an error of the YAML library.
func faultOf(name string, err error) *YAMLFault {
	line, cause := 0, err.Error()
	if match := yamlErrorLine.FindStringSubmatch(cause); match != nil {
		line, _ = strconv.Atoi(match[1])
		cause = cause[len(match[0]):]
	}
	return &YAMLFault{File: name, Line: line, Cause: notYAML + cause}
}

// conflictIn is looked for before parsing, since between brackets or quotes git's markers are valid text.
func conflictIn(from source.File) error {
	if bytes.Contains(from.Data, []byte("<<<<<<<")) || bytes.Contains(from.Data, []byte(">>>>>>>")) {
		if line, found := markdown.Conflict(string(from.Data)); found {
			return &YAMLFault{File: from.Name, Line: line + 1, Cause: string(mergeConflict)}
		}
	}
	return nil
}

// syntaxFault is faultOf for the parser's errors, many of which name a symptom, or no line.
func syntaxFault(from source.File, err error) *YAMLFault {
	fault := faultOf(from.Name, err)
	says := func(words string) bool { return strings.Contains(fault.Cause, words) }
	switch {
	case says("exceeded max depth"):
		fault.Cause = tooDeep
	case says("UTF-8"), says("control characters"):
		at := bytes.IndexFunc(from.Data, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) })
		fault.Line = 1 + bytes.Count(from.Data[:max(at, 0)], []byte("\n"))
	case says("found character"), says("mapping values"), says("a tab character"):
		fault.Line = max(fault.Line, 1)
		// For a tab, the parser names the line on which the value before it began.
		if line := tabbedLine(from.Data, fault.Line); line > 0 && (says("a tab character") || line == fault.Line) {
			fault.Line, fault.Cause = line, notYAML+"this line is indented with a tab; use spaces"
			return fault
		}
	}
	// The parser may notice either of these only on the next line.
	number := 0
	for line := range bytes.Lines(from.Data) {
		switch number++; {
		case number < fault.Line-1 || number > fault.Line+1:
		case noBreakSpace.Match(line):
			return &YAMLFault{File: from.Name, Line: number, Cause: notYAML + "this line has a no-break space (U+00A0) where a plain one belongs"}
		case bytes.HasPrefix(line, []byte("```")):
			return &YAMLFault{File: from.Name, Line: number, Cause: notYAML + "this line is the fence of a Markdown code block; remove it"}
		}
	}
	return fault
}

var (
	tabbed       = regexp.MustCompile(`^[ -]*\t`)
	noBreakSpace = regexp.MustCompile(`^[ -]*(?:[^\s:]+:)?\x{A0}`)
	blockHeader  = regexp.MustCompile(`[|>][-+0-9]*\s*$`)
)

// tabbedLine is the first line, from a number on, that is indented with a tab. It is 0 for none.
func tabbedLine(data []byte, from int) int {
	number, opensBlock := 0, false
	// A tab is text when it follows the margin of a block.
	var margin []byte
	for line := range bytes.Lines(data) {
		switch number++; {
		case number < from, len(margin) > 0 && bytes.HasPrefix(line, margin):
		case tabbed.Match(line):
			return number
		case number == from:
			opensBlock = blockHeader.Match(line)
		case opensBlock:
			margin, opensBlock = line[:len(line)-len(bytes.TrimLeft(line, " "))], false
		}
	}
	return 0
}
