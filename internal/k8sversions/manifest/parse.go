package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"sort"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// section is the text between two "---" lines of a file.
type section struct {
	// start and end are offsets in the file, and line is the number of the section's first line.
	start, end, line int
	// template is the file named in the "# Source:" comment that helm template writes above each manifest.
	template string
}

var (
	// separator matches the "---" that opens a YAML document.
	separator = lazyregexp.New(`^---(?:\s|$)`)
	// directive matches a YAML directive, such as "%YAML 1.2".
	directive  = lazyregexp.New(`^%(?:YAML|TAG)\s`)
	helmSource = []byte("# Source: ")
)

// sectionsOf splits a YAML stream at its "---" lines without parsing it, so that the good documents can be parsed even
// if one has a syntax error. For each section it notes the offsets, the first line, and the template in the "# Source:"
// comment that `helm template` writes. There is always at least one section.
func sectionsOf(data []byte) []section {
	sections := []section{{line: 1}}
	offset, lineNumber := 0, 0
	afterDirective := false
	for line := range bytes.Lines(data) {
		lineNumber++

		// Directives belong to the document that the next "---" opens, so its section starts at the first of them.
		isDirective := line[0] == '%' && directive.Match(line)
		isSeparator := line[0] == '-' && separator.Match(line)
		if isDirective || isSeparator {
			if offset > 0 && !afterDirective {
				sections = append(sections, section{start: offset, line: lineNumber})
			}
			afterDirective = isDirective
		}

		current := &sections[len(sections)-1]
		isAtTop := lineNumber <= current.line+1
		if template, ok := bytes.CutPrefix(line, helmSource); ok && isAtTop {
			current.template = string(bytes.TrimSpace(template))
		}
		offset += len(line)
		current.end = offset
	}
	return sections
}

// sectionAt returns the section of a YAML stream, the text between two "---" lines, that holds a line of the file. It
// is how a parsed document finds the Helm template that it came from. The sections must be in order.
func sectionAt(sections []section, line int) section {
	next := sort.Search(len(sections), func(i int) bool { return sections[i].line > line })
	return sections[next-1]
}

// parseSections parses every YAML document that it can in some consecutive sections of a file, where a section is the
// text between two "---" lines. It first parses them all at once. After a syntax error it tries each half by itself,
// and so on down to single sections, so that a bad document hides no other. It gives up after about errorsPerFile
// errors.
func parseSections(file source.File, sections []section) ([]document.Node, []error) {
	documents, err := document.Parse(excerpt(file, sections), document.RootOnly)
	if err == nil {
		return documents, nil
	}
	// Splitting would get around the limit on YAML aliases, since each half would be allowed as much again.
	if document.ExpandsTooFar(err) {
		return documents, []error{err}
	}
	if len(sections) == 1 {
		var fault *document.YAMLFault
		if errors.As(err, &fault) && fault.Line == 0 {
			fault.Line = sections[0].line // The YAML parser names no line for some faults.
		}
		return nil, []error{err}
	}

	middle := len(sections) / 2
	documents, errs := parseSections(file, sections[:middle])
	if len(errs) >= errorsPerFile {
		return documents, errs
	}
	laterDocuments, laterErrs := parseSections(file, sections[middle:])
	return append(documents, laterDocuments...), append(errs, laterErrs...)
}

// excerpt returns a copy of a YAML file with only some consecutive documents, so that they can be parsed apart from a
// broken one. Blank lines stand in for the text before them, so that positions and errors have the line numbers of the
// whole file.
func excerpt(file source.File, sections []section) source.File {
	first := sections[0]
	last := sections[len(sections)-1]
	file.Data = file.Data[first.start:last.end]
	if first.line > 1 {
		file.Data = append(bytes.Repeat([]byte("\n"), first.line-1), file.Data...)
	}
	return file
}

// errorsPerFile is about where a file is given up on, since each fault costs another pass.
const errorsPerFile = 10

// unknownAnchor matches the one message of the YAML parser that quotes a value. The value may be a password that
// begins with a star, which YAML takes for an alias.
var unknownAnchor = lazyregexp.New(`unknown anchor '.*' referenced`)

// Document is one document of a file.
type Document struct {
	document.Node
	// template is the Helm template that the document was rendered from, or "".
	template string
}

// Documents reads all the documents that it can of a user's YAML or JSON file, and returns an error for each that it
// cannot. No error quotes a value, since the file may hold Secrets.
func Documents(file source.File) ([]Document, []error) {
	sections := sectionsOf(file.Data)
	roots, errs := parseSections(file, sections)

	const withoutValue = "an alias has no anchor; quote a value that begins with *"
	for i, err := range errs {
		errs[i] = errors.New(unknownAnchor.ReplaceAllString(err.Error(), withoutValue))
	}
	if len(errs) >= errorsPerFile {
		errs = append(errs, fmt.Errorf("%s: there are too many faults to be sure that the rest was read", file.Name))
	}
	return withTemplates(roots, sections), errs
}

// withTemplates gives each of a file's documents the Helm template that its section names.
func withTemplates(roots []document.Node, sections []section) []Document {
	documents := make([]Document, len(roots))
	for i, root := range roots {
		_, line := root.Position()
		documents[i] = Document{Node: root, template: sectionAt(sections, line).template}
	}
	return documents
}
