package document

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// YAMLFault is why a YAML file cannot be read.
type YAMLFault struct {
	File string
	// Line is 0 when the parser does not tell it.
	Line  int
	Cause string

	expandsTooFar bool
}

// Error gives the file, the line if it is known, and the cause.
func (f *YAMLFault) Error() string {
	if f.Line == 0 {
		return f.File + ": " + f.Cause
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Cause)
}

// FileName names the file that is at fault.
func (f *YAMLFault) FileName() string { return f.File }

// notYAML begins the cause of a fault of syntax.
const notYAML = "neither JSON nor valid YAML: "

// libraryErrorPrefix matches how an error of the YAML library begins: "yaml: " or "yaml: line 12: ".
var libraryErrorPrefix = lazyregexp.New(`^yaml: (?:line (\d+): )?`)

// libraryFault converts an error of the YAML library, such as "yaml: line 12: …", into a YAMLFault with a file, a line
// and a cause. The library gives the line number only in the text of the error.
func libraryFault(fileName string, err error) *YAMLFault {
	line := 0
	cause := err.Error()
	if prefix := libraryErrorPrefix.FindStringSubmatch(cause); prefix != nil {
		line, _ = strconv.Atoi(prefix[1]) // With no number, it stays 0.
		cause = strings.TrimPrefix(cause, prefix[0])
	}
	return &YAMLFault{File: fileName, Line: line, Cause: notYAML + cause}
}

// refuseMergeConflict gives a fault if a file holds git's markers of a merge conflict. They have to be looked for
// before parsing, since between brackets or quotes they are valid YAML.
func refuseMergeConflict(from source.File) error {
	mayHaveMarker := bytes.Contains(from.Data, []byte("<<<<<<<")) || bytes.Contains(from.Data, []byte(">>>>>>>"))
	if !mayHaveMarker {
		return nil
	}
	if line, found := markdown.Conflict(string(from.Data)); found {
		return &YAMLFault{File: from.Name, Line: line + 1, Cause: string(mergeConflict)}
	}
	return nil
}

// syntaxFault turns an error of the YAML library's parser into a fault that a user can act on. Many of those errors
// name only a symptom, or no line, so it looks in the file for the usual causes.
func syntaxFault(from source.File, err error) *YAMLFault {
	fault := libraryFault(from.Name, err)
	librarySays := func(words string) bool { return strings.Contains(err.Error(), words) }
	blamesTab := librarySays("a tab character")

	switch {
	case librarySays("exceeded max depth"):
		fault.Cause = TooDeep
	case librarySays("UTF-8"), librarySays("control characters"):
		fault.Line = firstLineWithBadCharacter(from.Data)
	case blamesTab, librarySays("found character"), librarySays("mapping values"):
		fault.Line = max(fault.Line, 1)
		// For a tab, the parser names the line on which the value before it began.
		tabLine := firstTabIndentedLine(from.Data, fault.Line)
		if tabLine > 0 && (blamesTab || tabLine == fault.Line) {
			cause := notYAML + "this line is indented with a tab; use spaces"
			return &YAMLFault{File: from.Name, Line: tabLine, Cause: cause}
		}
	}

	if pasted := pastedTextFault(from, fault.Line); pasted != nil {
		return pasted
	}
	return fault
}

// firstLineWithBadCharacter is the number of the first line with invalid UTF-8 or a control character,
// which YAML forbids. It is 1 if there is none.
func firstLineWithBadCharacter(data []byte) int {
	at := bytes.IndexFunc(data, func(r rune) bool {
		return r == utf8.RuneError || (unicode.IsControl(r) && !unicode.IsSpace(r))
	})
	return 1 + bytes.Count(data[:max(at, 0)], []byte("\n"))
}

// noBreakSpace matches a line with U+00A0 where YAML needs a plain space: in the indentation, or after "key:".
var noBreakSpace = lazyregexp.New(`^[ -]*(?:[^\s:]+:)?\x{A0}`)

// pastedTextFault looks for what comes along when YAML is copied from a web page: a no-break space, or the fence of
// a Markdown code block. The parser may be a line off for either, so it looks at the lines around the one that the
// parser named. It gives nil if there is neither.
func pastedTextFault(from source.File, namedLine int) *YAMLFault {
	number := 0
	for line := range bytes.Lines(from.Data) {
		number++
		if number < namedLine-1 || number > namedLine+1 {
			continue
		}

		if noBreakSpace.Match(line) {
			cause := notYAML + "this line has a no-break space (U+00A0) where a plain one belongs"
			return &YAMLFault{File: from.Name, Line: number, Cause: cause}
		}
		// An indented fence may be part of a description, but no line of YAML starts with a backtick.
		if bytes.HasPrefix(line, []byte("`")) && len(markdown.Fences(string(line))) > 0 {
			cause := notYAML + "this line is the fence of a Markdown code block; remove it"
			return &YAMLFault{File: from.Name, Line: number, Cause: cause}
		}
	}
	return nil
}

var (
	// tabInIndentation matches a line with a tab before its first word, such as "  - \tname: a".
	tabInIndentation = lazyregexp.New(`^[ -]*\t`)
	// blockScalarHeader matches a line that announces a block of text, such as "description: |-".
	blockScalarHeader = lazyregexp.New(`[|>][-+0-9]*\s*$`)
)

// firstTabIndentedLine returns the number of the first line of YAML, from fromLine on, that is indented with a tab, or
// 0 if there is none. YAML forbids that, but its parser may name an earlier line in the error. If fromLine opens a
// block of text, as "description: |" does, tabs after that block's indentation are part of the text and do not count.
func firstTabIndentedLine(data []byte, fromLine int) int {
	var blockMargin []byte
	isFirstLineOfBlock := false

	number := 0
	for line := range bytes.Lines(data) {
		number++
		isInBlock := len(blockMargin) > 0 && bytes.HasPrefix(line, blockMargin)
		if number < fromLine || isInBlock {
			continue
		}
		if tabInIndentation.Match(line) {
			return number
		}

		if isFirstLineOfBlock {
			indentation := len(line) - len(bytes.TrimLeft(line, " "))
			blockMargin = line[:indentation]
		}
		isFirstLineOfBlock = number == fromLine && blockScalarHeader.Match(line)
	}
	return 0
}
