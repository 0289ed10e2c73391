package tfconfig

import (
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// File is a file of a module that has been parsed.
type File struct {
	source.File
	// Body has the tree of the native syntax, even for a JSON file.
	Body *hclsyntax.Body
}

// extension matches the endings of a module's files.
var extension = lazyregexp.New(`\.(tf|tofu)(\.json)?$`)

// IsConfiguration tells a file of a module by its name.
func IsConfiguration(name string) bool { return extension.MatchString(name) }

// IsJSON reports whether a module's file is in the JSON syntax, by its name.
func IsJSON(name string) bool { return strings.HasSuffix(name, ".json") }

// IsOverride reports whether a file's blocks are merged into those of the other files.
func (f *File) IsOverride() bool {
	name := extension.ReplaceAllString(path.Base(f.Path), "")
	return name == "override" || strings.HasSuffix(name, "_override")
}

// pathPreferredBy returns the file's path with the extension that Terraform or OpenTofu prefers, whichever p is. For
// OpenTofu, main.tf gives main.tofu, and main.tf.json gives main.tofu.json.
func (f *File) pathPreferredBy(p program) string {
	preferred := "." + string(p) // A program's value is its extension: "tf" or "tofu".
	const jsonSuffixIfAny = "$2"
	return extension.ReplaceAllString(f.Path, preferred+jsonSuffixIfAny)
}

// parse reads a file in either syntax.
func parse(file source.File) (*File, error) {
	parseBody := parseNative
	if IsJSON(file.Path) {
		parseBody = parseJSON
	}
	body, err := parseBody(file)
	if err != nil {
		return nil, err
	}

	for _, block := range body.Blocks {
		if want := labelCounts[block.Type]; want > 0 && len(block.Labels) != want {
			return nil, fmt.Errorf("%s:%d: a %s block takes %d labels, and this has %d",
				file.Name, block.TypeRange.Start.Line, block.Type, want, len(block.Labels))
		}
	}
	return &File{File: file, Body: body}, nil
}

// labelCounts gives the number of labels for each of the language's blocks that has any.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "ephemeral": 2, "action": 2,
	"provider": 1, "module": 1, "variable": 1, "output": 1, "check": 1, "provisioner": 1, "dynamic": 1,
}

// parseNative reads a file in HCL's native syntax.
func parseNative(file source.File) (*hclsyntax.Body, error) {
	diagnostics := checkDepth(file.Data, hclsyntax.LexConfig, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, syntaxError(file, diagnostics)
	}

	parsed, diagnostics := hclsyntax.ParseConfig(file.Data, file.Path, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, syntaxError(file, diagnostics)
	}
	return parsed.Body.(*hclsyntax.Body), nil
}

// syntaxError returns the first fault in a file. The others mostly follow from it.
func syntaxError(file source.File, diagnostics hcl.Diagnostics) error {
	first := diagnostics[0]
	line := 1
	if first.Subject != nil {
		line = first.Subject.Start.Line
	}

	cause := first.Summary
	if first.Detail != "" {
		cause += ": " + text.SingleSpaced(first.Detail)
	}
	return fmt.Errorf("%s:%d: %s", file.Name, line, cause)
}
