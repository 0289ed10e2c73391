package scan

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
	"github.com/schemarelease/schemarelease/internal/source"
)

// manifest is one object in a file.
type manifest struct {
	root document.Node
	kind schema.GroupVersionKind
	// label tells it from others of its kind: its quoted name, and the Helm template that it came from.
	label string
}

// section is the text between two "---" lines of a file.
type section struct {
	start, end, line int
	// template is what the comment that helm template writes names.
	template string
}

var (
	separator  = regexp.MustCompile(`^---(?:\s|$)`)
	helmSource = []byte("# Source: ")
)

func sectionsOf(data []byte) []section {
	sections := []section{{line: 1}}
	offset, number := 0, 0
	for line := range bytes.Lines(data) {
		if number++; offset > 0 && line[0] == '-' && separator.Match(line) {
			sections = append(sections, section{start: offset, line: number})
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
	documents, err := document.Parse(part, func([]string) bool { return false })
	if err == nil {
		return documents, nil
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

// manifestsIn lists a file's objects, with Lists expanded. One that is no manifest lacks its version or kind.
func manifestsIn(file source.File) ([]manifest, []error) {
	sections := sectionsOf(file.Data)
	documents, errs := parse(file, sections)
	if len(errs) >= errorsPerFile {
		errs = append(errs, fmt.Errorf("%s: there are too many faults to be sure that the rest was read", file.Name))
	}
	var manifests []manifest
	for _, outer := range documents {
		_, line := outer.Position()
		after, _ := slices.BinarySearchFunc(sections, line+1, func(s section, line int) int { return cmp.Compare(s.line, line) })
		for _, root := range kube.Manifests([]document.Node{outer}) {
			manifests = append(manifests, manifest{root: root, kind: kindOf(root, outer), label: labelOf(root, sections[after-1].template)})
		}
	}
	return manifests, errs
}

// kindOf falls back on the list around an item, since the API server leaves the kind off the items of a typed list.
func kindOf(root, outer document.Node) schema.GroupVersionKind {
	kind, listKind := root.Get("kind").Text(), outer.Get("kind").Text()
	if item, isList := strings.CutSuffix(listKind, "List"); isList && item != "" && outer.Get("items").Exists() && (kind == "" || kind == listKind) {
		return k8sversions.KindOf(outer.Get("apiVersion").Text(), item)
	}
	return k8sversions.KindOf(root.Get("apiVersion").Text(), kind)
}

func labelOf(root document.Node, template string) string {
	metadata := root.Get("metadata").Open()
	label := "(no name)"
	if name := cmp.Or(metadata.Get("name").Text(), metadata.Get("generateName").Text()); name != "" {
		label = strconv.Quote(strings.TrimPrefix(metadata.Get("namespace").Text()+"/"+name, "/"))
	}
	if template != "" {
		label += " from " + template
	}
	return label
}
