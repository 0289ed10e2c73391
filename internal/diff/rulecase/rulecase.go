// Package rulecase holds a small before-and-after case for each rule. The rule tests run them,
// real engines judge their witnesses, and the rule reference shows those.
//
// A case is a txtar file, FORMAT/RULE.txtar or FORMAT/RULE.VARIANT.txtar. Its first section is
// YAML in which a line that starts with "-" is only in the old schema, and one that starts with
// "+" only in the new. The section's name says which part of a schema that YAML is: see frames.
// The sections "findings" and "reversed" record what each direction raises, and any others are
// witnesses: see Witness.
package rulecase

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

//go:embed */*.txtar
var files embed.FS

// Case is one change to a schema.
type Case struct {
	// File is the case's path inside this package.
	File   string
	Format schema.Format
	// Rule is the rule that the change must raise. It is "none" when the change is no finding.
	Rule finding.RuleID
	// Change is the marked-up YAML. Before and After are the whole schemas that it stands for.
	Change, Before, After string
	// Reversed says that these three run against the direction in the file.
	Reversed bool
	Archive  *txtar.Archive
}

// Section returns the text of the case's txtar section with that name, or "" if it has none.
func (c Case) Section(name string) string {
	for _, file := range c.Archive.Files {
		if file.Name == name {
			return string(file.Data)
		}
	}
	return ""
}

// frame is the part of a schema that a case leaves out, so that the case shows little but its change.
// The case's YAML follows the head, at the given indentation.
type frame struct {
	head   string
	indent int
}

// These are the beginnings that frames share.
const (
	pulumiHead    = "name: acme\nversion: 1.0.0\n"
	terraformHead = "format_version: \"1.0\"\nprovider_schemas:\n  example.com/test/acme:\n"
	crdHead       = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n" +
		"metadata: {name: queues.example.com}\nspec:\n"
	crdNames = crdHead + "  group: example.com\n  scope: Namespaced\n  names: {kind: Queue, plural: queues}\n"
	specHead = "swagger: \"2.0\"\ninfo: {title: Example, version: v1.0.0}\n"
	specKind = specHead + `paths:
  /apis/example.com/v1/queues:
    post: {x-kubernetes-group-version-kind: {group: example.com, version: v1, kind: Queue}}
definitions:
  Queue:
    x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Queue}]
    properties: {spec: {$ref: "#/definitions/QueueSpec"}}
`
)

// These frames hold a resource, or a whole provider, with the code that the test provider acts out.
const (
	built         = "built"
	builtProvider = "built provider"
)

// IsProbed reports whether the case needs the probe, because its change shows only in the behaviour of two built
// Terraform providers, and not in their schemas. The first section of such a case is named "built" or "built provider".
func (c Case) IsProbed() bool { return strings.HasPrefix(c.Archive.Files[0].Name, built) }

// These frames hold Go: the fields of a resource on SDKv2, or of its schema on the plugin framework.
const (
	onSDK       = "sdk"
	onFramework = "framework"
)

// IsGo reports whether the case's change shows only in what a Terraform provider's source declares, which the name of
// its first section tells. Before and After are then snippets of Go, which the tests build into providers.
func (c Case) IsGo() bool {
	return c.Archive.Files[0].Name == onSDK || c.Archive.Files[0].Name == onFramework
}

// Scraps lists the old and the new snippet of Go of each case that is written in Go, so that a test can build the
// providers for all of them in one call.
func Scraps(cases []Case) []string {
	var scraps []string
	for _, c := range cases {
		if c.IsGo() {
			scraps = append(scraps, c.Before, c.After)
		}
	}
	return scraps
}

// frames holds the frame for each name that a case's first section may have.
var frames = map[string]frame{
	"whole":    {},
	"package":  {pulumiHead, 0},
	"resource": {pulumiHead + "resources:\n  acme:index:Queue:\n", 4},
	"function": {pulumiHead + "functions:\n  acme:index:getQueue:\n", 4},

	"provider":    {terraformHead, 4},
	built:         {terraformHead + "    resource_schemas:\n      acme_queue:\n", 8},
	builtProvider: {terraformHead, 4},
	"block":       {terraformHead + "    resource_schemas:\n      acme_queue:\n        version: 0\n        block:\n", 10},

	onSDK:       {"// sdk\n", 0},
	onFramework: {"// framework\n", 0},

	"openapi":     {specHead, 0},
	"definitions": {specKind, 2},

	"crd":      {crdHead, 2},
	"versions": {crdNames, 2},
	"spec": {crdNames + `  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
`, 12},
}

// These begin the lines of a case's change, as they do in a diff.
const (
	onlyInOld = '-'
	onlyInNew = '+'
	inBoth    = ' '
)

// schemaFor builds the complete old or new schema of a rule's test case. A case holds only a fragment of YAML, written
// like a diff with "-" and "+" marks. This puts the boilerplate in f.head first, and then the fragment's lines for one
// side, indented and without their marks. side is onlyInOld or onlyInNew.
func (f frame) schemaFor(change string, side byte) string {
	var out strings.Builder
	out.WriteString(f.head)
	for line := range strings.Lines(change) {
		if line[0] == side || line[0] == inBoth {
			out.WriteString(strings.Repeat(" ", f.indent) + line[1:])
		}
	}
	return out.String()
}

// All returns the before-and-after test cases of all rules, in the order of their file names.
func All() ([]Case, error) {
	names, err := fs.Glob(files, "*/*.txtar")
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(names))
	for i, name := range names {
		cases[i], err = readCase(name)
		if err != nil {
			return nil, err
		}
	}
	return cases, nil
}

// readCase reads one embedded case, and builds its old and new schemas.
// The file's name, FORMAT/RULE.txtar or FORMAT/RULE.VARIANT.txtar, gives the format and the rule.
func readCase(name string) (Case, error) {
	data, err := files.ReadFile(name)
	if err != nil {
		return Case{}, err
	}
	archive := txtar.Parse(data)
	if len(archive.Files) == 0 {
		return Case{}, fmt.Errorf("%s: the case has no sections", name)
	}
	first := archive.Files[0]

	// The first section's name, such as "resource", selects the boilerplate that completes its YAML into a schema.
	frame, ok := frames[first.Name]
	if !ok {
		return Case{}, fmt.Errorf("%s: %q is not a part of a schema", name, first.Name)
	}

	rule, _, _ := strings.Cut(path.Base(name), ".")
	change := string(first.Data)
	return Case{
		File:    name,
		Format:  schema.Format(path.Dir(name)),
		Rule:    finding.RuleID(rule),
		Change:  change,
		Before:  frame.schemaFor(change, onlyInOld),
		After:   frame.schemaFor(change, onlyInNew),
		Archive: archive,
	}, nil
}
