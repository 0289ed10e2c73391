//go:build e2e

// Package gosdk makes Go SDKs with Pulumi's own generator.
package gosdk

import (
	"encoding/json"
	"path"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Bind reads a Pulumi schema as Pulumi itself does, and fails if Pulumi finds errors in it.
// The loader serves the other packages that the schema refers to.
func Bind(specJSON []byte, loader schema.Loader) (*schema.Package, error) {
	var spec schema.PackageSpec
	if err := json.Unmarshal(specJSON, &spec); err != nil {
		return nil, err
	}
	pkg, diagnostics, err := schema.BindSpec(spec, loader, schema.ValidationOptions{})
	if err == nil && diagnostics.HasErrors() {
		err = diagnostics
	}
	return pkg, err
}

// Generate runs Pulumi's generator of Go SDKs, and returns the source of each Go file.
// A file's key is its package's import path followed by the file's name.
func Generate(pkg *schema.Package) (map[string]string, error) {
	generated, err := gogen.GeneratePackage("witness", pkg, nil)
	if err != nil {
		return nil, err
	}

	base := gogen.ExtractImportBasePath(pkg.Reference())
	if info, ok := pkg.Language["go"].(gogen.GoPackageInfo); ok && info.ImportBasePath != "" {
		base = info.ImportBasePath
	}

	files := map[string]string{}
	for name, source := range generated {
		if path.Ext(name) == ".go" {
			files[path.Join(path.Dir(base), name)] = string(source)
		}
	}
	return files, nil
}
