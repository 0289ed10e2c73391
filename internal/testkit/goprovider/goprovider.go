// Package goprovider builds Terraform providers for tests from scraps of Go, on the real SDKv2 and plugin framework.
// Unlike the provider in package acme, these have declarations to read. Each has one resource, acme_queue.
package goprovider

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	// The providers are built with this module's go.mod, so it has to require these.
	_ "github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	_ "github.com/hashicorp/terraform-plugin-framework/providerserver"
	_ "github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	_ "github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/probe/gosource"
	"github.com/schemarelease/schemarelease/internal/testkit/acme"
)

// A scrap is the Go code in which one provider differs from the others. Its first line is one of these, which says what
// the rest is the fields of. After a line "---" it may have further declarations, such as methods of the framework's queue.
const (
	// SDKResource is a schema.Resource of SDKv2.
	SDKResource = "// sdk\n"
	// SDKProvider is the Schema of a schema.Provider.
	SDKProvider = "// sdk provider\n"
	// FrameworkResource is a schema.Schema of the framework.
	FrameworkResource = "// framework\n"
)

var (
	//go:embed sdk.go.txt
	sdkTemplate string
	//go:embed framework.go.txt
	frameworkTemplate string
)

// The import paths that the code of either library may need.
const (
	sdk        = "github.com/hashicorp/terraform-plugin-sdk/v2/"
	framework  = "github.com/hashicorp/terraform-plugin-framework/"
	validators = "github.com/hashicorp/terraform-plugin-framework-validators/"
)

var (
	standardImports  = []string{"context", "os", "strings", "time"}
	sdkImports       = []string{sdk + "diag", sdk + "helper/schema", sdk + "helper/validation", sdk + "plugin"}
	frameworkImports = []string{
		framework + "attr", framework + "datasource", framework + "path", framework + "provider", framework + "providerserver",
		framework + "resource", framework + "resource/identityschema", framework + "resource/schema", framework + "schema/validator", framework + "types",
		framework + "resource/schema/planmodifier", framework + "resource/schema/stringplanmodifier", framework + "resource/schema/objectplanmodifier",
		framework + "resource/schema/stringdefault", framework + "resource/schema/int64default", framework + "resource/schema/objectdefault",
		validators + "stringvalidator", validators + "listvalidator", validators + "resourcevalidator",
	}
)

// Package returns the one file of a Go package that serves the provider which a scrap describes, in its function Serve.
func Package(name, scrap string) string {
	firstLine, rest, _ := strings.Cut(scrap, "\n")
	fields, declarations, _ := strings.Cut(rest, "---\n")

	var code string
	imports := slices.Concat(standardImports, sdkImports)
	switch firstLine + "\n" {
	case SDKResource:
		code = fmt.Sprintf(sdkTemplate, "", fields)
	case SDKProvider:
		code = fmt.Sprintf(sdkTemplate, fields, "")
	case FrameworkResource:
		code = fmt.Sprintf(frameworkTemplate, fields)
		imports = slices.Concat(standardImports, frameworkImports)
	}
	code += declarations

	header := "package " + name + "\n\n"
	for _, imported := range imports {
		if regexp.MustCompile(`[^\w.]` + path.Base(imported) + `\.[A-Z]`).MatchString(code) {
			header += fmt.Sprintf("import %q\n", imported)
		}
	}
	return header + "\n" + code
}

// ModulePath is that of the providers' Go module.
const ModulePath = "example.com/terraform-provider-acme"

// Module returns the go.mod and the go.sum of a provider, by their names. They are this project's own, so a build
// needs nothing that the tests have not brought already.
func Module(t testing.TB) map[string]string {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	files := map[string]string{}
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(filepath.Dir(thisFile), "../../..", name))
		must(t, err)
		files[name] = string(content)
	}
	_, requirements, _ := strings.Cut(files["go.mod"], "\n")
	files["go.mod"] = "module " + ModulePath + "\n" + requirements
	return files
}

// Build builds the providers that some scraps describe, and returns each as a source with its declarations, by its
// scrap. Linking is the slow part, so all are in one binary, and a script picks one.
func Build(t testing.TB, scraps ...string) map[string]source.Set {
	t.Helper()
	if len(scraps) == 0 {
		return nil
	}
	scraps = slices.Compact(slices.Sorted(slices.Values(scraps)))
	dir := t.TempDir()
	for name, content := range moduleWith(t, scraps) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	checkout, err := gosource.Inject(dir)
	must(t, err)

	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", "all", ".")
	build.Dir = dir
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	sets := map[string]source.Set{}
	for i, scrap := range scraps {
		script := filepath.Join(t.TempDir(), "terraform-provider-acme")
		must(t, acme.WriteProgram(script, fmt.Sprintf("#!/bin/sh\nexec '%s' p%d\n", filepath.Join(dir, "all"), i)))

		set, err := (&source.Reader{}).Read(t.Context(), source.ProviderScheme+script)
		must(t, err)
		set.Declared, err = checkout.Read(t.Context(), script)
		must(t, err)
		sets[scrap] = set
	}
	return sets
}

// moduleWith returns the files of a module with a package for each scrap, and a program that runs the one which its argument names.
func moduleWith(t testing.TB, scraps []string) map[string]string {
	files := Module(t)
	var imports, cases string
	for i, scrap := range scraps {
		name := fmt.Sprintf("p%d", i)
		files[name+"/provider.go"] = Package(name, scrap)
		imports += fmt.Sprintf("import %q\n", ModulePath+"/"+name)
		cases += fmt.Sprintf("case %q:\n%[1]s.Serve()\n", name)
	}
	files["main.go"] = fmt.Sprintf("package main\nimport \"os\"\n%sfunc main() {\nswitch os.Args[1] {\n%s}\n}\n", imports, cases)
	return files
}

// must ends the test if there is an error.
func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
