// Package gosdk finds the Go module that holds a Pulumi package's SDK, and tells whether Go users can fetch a release of it.
package gosdk

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/pulumi"
)

// SDK is the Go SDK of a Pulumi package, as one tree has it.
type SDK struct {
	// File is the go.mod that the SDK belongs to, and Module the path that it declares.
	File, Module string

	// line is that of the file's module directive.
	line        int
	packageName string
	// importPath is the schema's setting. The module really offers the SDK's root package as actualImportPath.
	importPath       schema.Import
	actualImportPath string
}

// Find returns the Go SDK that a tree has for a Pulumi package, or nil if it has none, as when the SDK is published from
// another repository. The SDK's go.mod is the deepest on the way to the folder that the import path names. So for
// example.com/acme/sdk/v2/go/acme, it may be in sdk/go/acme, sdk/go, sdk/v2, sdk or the root.
func Find(ctx context.Context, in *tree.Tree, pkg schema.Package) (*SDK, error) {
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, err
	}
	importPath := pulumi.GoImport(pkg)

	for _, file := range modulesOnTheWay(entries, importPath.Value()) {
		sdk := &SDK{File: file, packageName: pkg.Name, importPath: importPath}
		if err := sdk.readModule(ctx, in); err != nil {
			return nil, err
		}
		if folder, isHeld := sdk.packageFolder(entries); isHeld {
			sdk.actualImportPath = path.Join(sdk.Module, folder)
			return sdk, nil
		}
	}
	return nil, nil
}

// IsModuleFile reports whether a tree's entry is a go.mod.
func IsModuleFile(entry git.Entry) bool { return path.Base(entry.Path) == "go.mod" }

// modulesOnTheWay lists the go.mod files that could hold the package with an import path, the deepest first. Those are
// the root's, and those in the folders that the path names: for example.com/acme/sdk/v2/go/acme, sdk/go.mod but not
// provider/go.mod. A folder for a major version, such as sdk/v2, counts only if the import path has that version.
func modulesOnTheWay(entries []git.Entry, importPath string) []string {
	var files []string
	for _, entry := range lists.Filter(entries, IsModuleFile) {
		folder := "/" + path.Dir(entry.Path) + "/"
		isNamed := strings.Contains(importPath+"/", folder) || strings.Contains(withoutMajor(importPath)+"/", folder)
		if isNamed || entry.Path == "go.mod" {
			files = append(files, entry.Path)
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(strings.Count(b, "/"), strings.Count(a, "/")) })
	return files
}

// readModule reads the module directive of the SDK's go.mod.
func (s *SDK) readModule(ctx context.Context, in *tree.Tree) error {
	raw, err := in.ReadFile(ctx, s.File)
	if err != nil {
		return err
	}
	parsed, err := modfile.ParseLax(in.Label(s.File), raw, nil)
	if err != nil {
		return err
	}
	if parsed.Module == nil {
		return fmt.Errorf("%s has no module line", in.Label(s.File))
	}

	s.Module = parsed.Module.Mod.Path
	s.line = parsed.Module.Syntax.Start.Line
	return nil
}

// packageFolder returns the folder of the SDK's root package within the module, such as "go/acme", and reports whether
// the module holds the SDK at all. It does if that folder has Go files. If the schema states an import path, a module
// in or below a folder called sdk counts even without them. Any other module may just as well be the provider's own.
func (s *SDK) packageFolder(entries []git.Entry) (folder string, isHeld bool) {
	moduleFolder := path.Dir(s.File)

	statedOrDefault := s.importPath.Value()
	// The exact match comes first, since the loose one drops any "v2" from the paths, and a folder may have that name.
	folder, isInModule := cutFolder(statedOrDefault, s.Module)
	if isInModule && hasGoFiles(entries, path.Join(moduleFolder, folder)) {
		return folder, true
	}

	folder, isKnown := s.folderByLooseMatch()
	if !isKnown {
		return "", false
	}
	isDeclared := s.importPath.Given != "" && slices.Contains(strings.Split(moduleFolder, "/"), "sdk")
	return folder, isDeclared || hasGoFiles(entries, path.Join(moduleFolder, folder))
}

// folderByLooseMatch works out the folder of the SDK's root package within its module, even if the import path and the
// module's path disagree in their major version or their repository. For the import path a.com/x/sdk/v2/go/acme and the
// file sdk/go.mod it returns "go/acme", whether that declares a.com/x/sdk or b.com/fork/sdk. It reports false if the
// two paths have nothing in common.
func (s *SDK) folderByLooseMatch() (folder string, isKnown bool) {
	importPath := withoutMajor(s.importPath.Value())
	if folder, isInModule := cutFolder(importPath, withoutMajor(s.Module)); isInModule {
		return folder, true
	}

	// The repositories differ, so only the names of the folders are left to go by.
	if s.File == "go.mod" {
		// A module at the repository's root has no folder to look for. Pulumi's SDKs are in "sdk" by convention, so
		// the folder is taken to start there: a.com/x/sdk/go/acme gives "sdk/go/acme".
		_, below, hasSDKFolder := strings.Cut(importPath, "/sdk/")
		return path.Join("sdk", below), hasSDKFolder
	}
	moduleFolder := withoutMajor("/" + path.Dir(s.File))
	_, below, isNamed := strings.Cut(importPath+"/", moduleFolder+"/")
	return strings.TrimSuffix(below, "/"), isNamed
}

// cutFolder returns the part of an import path that follows a module's path, and reports whether it begins with that.
func cutFolder(importPath, modulePath string) (folder string, isInModule bool) {
	if importPath == modulePath {
		return "", true
	}
	return strings.CutPrefix(importPath, modulePath+"/")
}

// hasGoFiles reports whether a folder itself has a Go file, and so is a package.
func hasGoFiles(entries []git.Entry, folder string) bool {
	return slices.ContainsFunc(entries, func(entry git.Entry) bool {
		return path.Ext(entry.Path) == ".go" && path.Dir(entry.Path) == folder
	})
}

// majorElement matches the element of a path that is a major version, such as "v2".
var majorElement = lazyregexp.New(`^v\d+$`)

// withoutMajor returns a module's path or an import path without its major version: acme/sdk/go for acme/sdk/v2/go.
func withoutMajor(goPath string) string {
	return strings.Join(lists.Reject(strings.Split(goPath, "/"), majorElement.MatchString), "/")
}
