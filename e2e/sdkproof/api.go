//go:build e2e

package main

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver"
	pulumischema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"golang.org/x/exp/apidiff"

	"github.com/schemarelease/schemarelease/e2e/gosdk"
)

// sdkRoot is the import path of every SDK here. A path that moves would make each type another one.
const sdkRoot = "example.com/sdk/root"

// api is the packages of an SDK, by their paths below sdkRoot.
type api map[string]*types.Package

// incompatibility is what apidiff says of one exported name, or of a field or a method of one.
type incompatibility struct {
	pkg, object, member string
	// what is the rest of its message: "removed", "changed from int to *int".
	what string
}

func (i incompatibility) String() string {
	return strings.Trim(i.pkg+"."+i.object+"."+i.member, ".") + ": " + i.what
}

// offline refuses the other packages that a schema refers to.
type offline struct{}

func (offline) LoadPackage(name string, _ *semver.Version) (*pulumischema.Package, error) {
	return nil, fmt.Errorf("it refers to the package %s", name)
}

func (o offline) LoadPackageV2(_ context.Context, wanted *pulumischema.PackageDescriptor) (*pulumischema.Package, error) {
	return o.LoadPackage(wanted.Name, wanted.Version)
}

// newDependencies imports what SDKs depend on, as this module has it. It is not safe for concurrent use.
func newDependencies(ctx context.Context) types.Importer {
	return importer.ForCompiler(token.NewFileSet(), "gc", func(importPath string) (io.ReadCloser, error) {
		export, err := exec.CommandContext(ctx, "go", "list", "-export", "-f", "{{.Export}}", importPath).Output()
		if err != nil {
			return nil, fmt.Errorf("go list %s: %w", importPath, err)
		}
		return os.Open(strings.TrimSpace(string(export)))
	})
}

// generate makes a schema's SDK, and checks the types of its declarations.
func generate(specJSON []byte, dependencies types.Importer) (_ api, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the generator panicked: %v", cause)
		}
	}()
	pkg, err := gosdk.Bind(specJSON, offline{})
	if err != nil {
		return nil, err
	}
	files, err := gosdk.Generate(pkg)
	if err != nil {
		return nil, err
	}
	c := checker{files: map[string][]*ast.File{}, positions: token.NewFileSet(), dependencies: dependencies, checked: api{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(c.positions, name, files[name], parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		c.files[path.Dir(name)] = append(c.files[path.Dir(name)], file)
	}
	for importPath := range c.files {
		if _, err := c.Import(importPath); err != nil {
			return nil, err
		}
	}
	delete(c.checked, "internal")
	return c.checked, nil
}

type checker struct {
	files        map[string][]*ast.File
	positions    *token.FileSet
	dependencies types.Importer
	checked      api
}

func (c checker) Import(importPath string) (*types.Package, error) {
	if c.files[importPath] == nil {
		return c.dependencies.Import(importPath)
	}
	name := strings.TrimPrefix(strings.TrimPrefix(importPath, sdkRoot), "/")
	if pkg, begun := c.checked[name]; pkg != nil {
		return pkg, nil
	} else if begun {
		return nil, errors.New("its packages import each other")
	}
	c.checked[name] = nil
	pkg, err := (&types.Config{Importer: c, IgnoreFuncBodies: true}).Check(importPath, c.positions, c.files[importPath], nil)
	c.checked[name] = pkg
	return pkg, err
}

// apidiffMessage is "Queue.Name: removed", "(*Queue).Name: removed" or "Queue.Name, method set of *Queue: removed".
var apidiffMessage = regexp.MustCompile(`(?s)^\(?\*?(\w+)\)?(?:\.(\w+))?[^:]*: (.*)`)

// incompatibilities lists what can stop a program that compiled against before.
func incompatibilities(before, after api) []incompatibility {
	var found []incompatibility
	for _, name := range slices.Sorted(maps.Keys(before)) {
		successor := after[name]
		if successor == nil {
			successor = types.NewPackage(before[name].Path(), before[name].Name())
		}
		for _, change := range apidiff.Changes(before[name], successor).Changes {
			// One about another package's type starts with that package's path, and is listed there too.
			if match := apidiffMessage.FindStringSubmatch(change.Message); !change.Compatible && match != nil && before[name].Scope().Lookup(match[1]) != nil {
				found = append(found, incompatibility{pkg: name, object: match[1], member: match[2], what: match[3]})
			}
		}
	}
	return found
}
