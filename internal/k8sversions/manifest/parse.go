package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// section is the text between two "---" lines of a file.
type section struct {
	start, end, line int
	// template is what the comment that helm template writes names.
	template string
}

var (
	separator  = regexp.MustCompile(`^---(?:\s|$)`)
	directive  = regexp.MustCompile(`^%(?:YAML|TAG)\s`)
	helmSource = []byte("# Source: ")
)

func sectionsOf(data []byte) []section {
	sections := []section{{line: 1}}
	offset, number, inDirectives := 0, 0, false
	for line := range bytes.Lines(data) {
		number++
		// Directives belong to the document that the next "---" opens.
		isDirective := line[0] == '%' && directive.Match(line)
		if isDirective || line[0] == '-' && separator.Match(line) {
			if offset > 0 && !inDirectives {
				sections = append(sections, section{start: offset, line: number})
			}
			inDirectives = isDirective
		}
		current := &sections[len(sections)-1]
		if template, ok := bytes.CutPrefix(line, helmSource); ok && number <= current.line+1 {
			current.template = string(bytes.TrimSpace(template))
		}
		offset += len(line)
		current.end = offset
	}
	return sections
}

// parse reads every document that it can. It halves a stream that fails, so that a bad document hides no other.
func parse(file source.File, sections []section) ([]document.Node, []error) {
	first, part := sections[0], file
	part.Data = file.Data[first.start:sections[len(sections)-1].end]
	if first.line > 1 {
		part.Data = append(bytes.Repeat([]byte("\n"), first.line-1), part.Data...)
	}
	documents, err := document.Parse(part, document.RootOnly)
	if err == nil {
		return documents, nil
	}
	// Each half would be allowed as much again.
	if document.ExpandsTooFar(err) {
		return documents, []error{err}
	}
	if len(sections) == 1 {
		if cause, noLine := strings.CutPrefix(err.Error(), file.Name+": "); noLine {
			err = fmt.Errorf("%s:%d: %s", file.Name, first.line, cause)
		}
		return nil, []error{err}
	}
	documents, errs := parse(file, sections[:len(sections)/2])
	if len(errs) >= errorsPerFile {
		return documents, errs
	}
	later, laterErrs := parse(file, sections[len(sections)/2:])
	return append(documents, later...), append(errs, laterErrs...)
}

// errorsPerFile is about where a file is given up on, since each fault costs another pass.
const errorsPerFile = 10

// unknownAnchor is the one message of the YAML parser that quotes a value, which may be a password that begins with a star.
var unknownAnchor = regexp.MustCompile(`unknown anchor '.*' referenced`)

// Document is one document of a file.
type Document struct {
	document.Node
	template string
}

// Documents reads all that it can of a user's file. No error quotes a value.
func Documents(file source.File) ([]Document, []error) {
	sections := sectionsOf(file.Data)
	roots, errs := parse(file, sections)
	for i, err := range errs {
		errs[i] = errors.New(unknownAnchor.ReplaceAllString(err.Error(), "an alias has no anchor; quote a value that begins with *"))
	}
	if len(errs) >= errorsPerFile {
		errs = append(errs, fmt.Errorf("%s: there are too many faults to be sure that the rest was read", file.Name))
	}
	documents := make([]Document, len(roots))
	for i, root := range roots {
		_, line := root.Position()
		after, _ := slices.BinarySearchFunc(sections, line+1, func(s section, line int) int { return cmp.Compare(s.line, line) })
		documents[i] = Document{root, sections[after-1].template}
	}
	return documents, errs
}
