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

// sdkRoot is the import path that every SDK is generated for.
// If a provider's own path moved, as it does with a major version, apidiff would take each type for another one.
const sdkRoot = "example.com/sdk/root"

// api is the packages of an SDK, by their paths below sdkRoot.
type api map[string]*types.Package

// incompatibility is what apidiff says of one exported name, or of a field or a method of one.
type incompatibility struct {
	pkg, object, member string
	// what is the rest of its message: "removed", "changed from int to *int".
	what string
}

// String describes a change to the SDK for the report, as in "storage.Queue.Name: removed".
func (i incompatibility) String() string {
	return strings.Trim(i.pkg+"."+i.object+"."+i.member, ".") + ": " + i.what
}

// offlineLoader refuses to load the other Pulumi packages that a schema refers to, which would take a download.
type offlineLoader struct{}

// LoadPackage always fails, with an error that names the Pulumi package that the schema needs.
func (offlineLoader) LoadPackage(name string, _ *semver.Version) (*pulumischema.Package, error) {
	return nil, fmt.Errorf("it refers to the package %s", name)
}

// LoadPackageV2 is the newer form of LoadPackage in Pulumi's loader interface, and always fails too.
func (l offlineLoader) LoadPackageV2(
	_ context.Context, wanted *pulumischema.PackageDescriptor,
) (*pulumischema.Package, error) {
	return l.LoadPackage(wanted.Name, wanted.Version)
}

// newDependencies returns an importer for the Go packages that generated SDKs depend on, such as Pulumi's own,
// in the versions that this module uses. It is not safe for concurrent use.
func newDependencies(ctx context.Context) types.Importer {
	return importer.ForCompiler(token.NewFileSet(), "gc", func(importPath string) (io.ReadCloser, error) {
		exportFile, err := exec.CommandContext(ctx, "go", "list", "-export", "-f", "{{.Export}}", importPath).Output()
		if err != nil {
			return nil, fmt.Errorf("go list %s: %w", importPath, err)
		}
		return os.Open(strings.TrimSpace(string(exportFile)))
	})
}

// generateAPI generates the Go SDK of a Pulumi schema, and returns its public packages, type-checked, for apidiff.
// If Pulumi's generator panics, that is returned as an error.
func generateAPI(specJSON []byte, dependencies types.Importer) (_ api, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the generator panicked: %v", cause)
		}
	}()

	pkg, err := gosdk.Bind(specJSON, offlineLoader{})
	if err != nil {
		return nil, err
	}
	sources, err := gosdk.Generate(pkg)
	if err != nil {
		return nil, err
	}
	return typeCheck(sources, dependencies)
}

// typeCheck parses and type-checks the Go files of an SDK, which are given by import path and file name.
// It returns all of the SDK's packages but its internal one.
func typeCheck(sources map[string]string, dependencies types.Importer) (api, error) {
	sdk := sdkImporter{
		files:        map[string][]*ast.File{},
		positions:    token.NewFileSet(),
		dependencies: dependencies,
		checked:      api{},
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		file, err := parser.ParseFile(sdk.positions, name, sources[name], parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		importPath := path.Dir(name)
		sdk.files[importPath] = append(sdk.files[importPath], file)
	}

	for importPath := range sdk.files {
		if _, err := sdk.Import(importPath); err != nil {
			return nil, err
		}
	}
	delete(sdk.checked, "internal")
	return sdk.checked, nil
}

// sdkImporter gives go/types the packages of an SDK that exists only in memory.
type sdkImporter struct {
	// files holds the SDK's parsed files by import path.
	files        map[string][]*ast.File
	positions    *token.FileSet
	dependencies types.Importer
	// checked holds nil for a package that is being checked.
	checked api
}

// Import type-checks the declarations of one of the generated SDK's packages, the first time that it is asked for.
// Any other package comes from the dependencies.
func (i sdkImporter) Import(importPath string) (*types.Package, error) {
	if i.files[importPath] == nil {
		return i.dependencies.Import(importPath)
	}

	name := strings.TrimPrefix(strings.TrimPrefix(importPath, sdkRoot), "/")
	pkg, isStarted := i.checked[name]
	if pkg != nil {
		return pkg, nil
	}
	if isStarted {
		return nil, errors.New("its packages import each other")
	}

	i.checked[name] = nil
	config := &types.Config{Importer: i, IgnoreFuncBodies: true}
	pkg, err := config.Check(importPath, i.positions, i.files[importPath], nil)
	i.checked[name] = pkg
	return pkg, err
}

// apidiffMessage matches apidiff's messages, such as "Queue.Name: removed", "(*Queue).Name: removed" and
// "Queue.Name, method set of *Queue: removed". It captures the exported name, its member if any, and what happened.
var apidiffMessage = regexp.MustCompile(`(?s)^\(?\*?(\w+)\)?(?:\.(\w+))?[^:]*: (.*)`)

// incompatibilities lists the changes between two Go SDKs that, by apidiff, can stop a program from compiling.
// A package that is gone counts as one from which every name was removed.
func incompatibilities(before, after api) []incompatibility {
	var found []incompatibility
	for _, name := range slices.Sorted(maps.Keys(before)) {
		oldPackage := before[name]
		newPackage := after[name]
		if newPackage == nil {
			newPackage = types.NewPackage(oldPackage.Path(), oldPackage.Name())
		}

		for _, change := range apidiff.Changes(oldPackage, newPackage).Changes {
			match := apidiffMessage.FindStringSubmatch(change.Message)
			if change.Compatible || match == nil {
				continue
			}
			// A message about another package's type starts with that package's path, and is listed there too.
			if oldPackage.Scope().Lookup(match[1]) != nil {
				found = append(found, incompatibility{pkg: name, object: match[1], member: match[2], what: match[3]})
			}
		}
	}
	return found
}
