package pulumi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// GoImport returns the setting that decides the import path of a package's Go SDK. It is the zero Import for a schema
// of another format.
func GoImport(pkg schema.Package) schema.Import {
	return importSetting(pkg, schema.Go, "importBasePath")
}

// importSetting returns one of the settings that decide how a language imports a Pulumi package's SDK, such as Java's
// basePackage. It returns the zero Import if the package has no such setting.
func importSetting(pkg schema.Package, language schema.Language, key string) schema.Import {
	at := slices.IndexFunc(pkg.Imports, func(setting schema.Import) bool {
		return setting.Language == language && setting.Setting == key
	})
	if at < 0 {
		return schema.Import{}
	}
	return pkg.Imports[at]
}

// defaultGoImportPath returns the import path that Pulumi's generator gives the Go SDK of a schema without an
// importBasePath. A schema that sets meta.supportPack has its module in sdk/go, and any other in sdk.
func defaultGoImportPath(pkg *schema.Package, root, goSettings document.Node) string {
	repository := goRepository(pkg.Name, root)
	major := goMajorSuffix(pkg.Version)

	supportsPack := string(root.Get("meta").Open().Get("supportPack").Raw) == "true"
	if !supportsPack {
		return repository + "/sdk" + major + "/go/" + pkg.Name
	}
	module := cmp.Or(goSettings.Get("modulePath").Text(), repository+"/sdk/go"+major)
	return module + "/" + strings.ReplaceAll(pkg.Name, "-", "")
}

// goRepository returns the start of a default Go import path: the schema's repository without its scheme, or else a
// repository on GitHub that the namespace owns, or else the generator's placeholder.
func goRepository(packageName string, root document.Node) string {
	if repository := root.Get("repository").Text(); repository != "" {
		if address, err := url.Parse(repository); err == nil {
			return address.Host + address.Path
		}
	}
	if namespace := root.Get("namespace").Text(); namespace != "" {
		return "github.com/" + namespace + "/pulumi-" + packageName
	}
	return "example.com/pulumi-" + packageName
}

// GoImportKey returns what stands for a package's Go import path in a cause's ID. That is the path that the schema
// gives, or else "github.com/NAMESPACE/pulumi-NAME/sdk/go/NAME", with any major version after "sdk". The real default
// may differ, but users' waivers hold IDs that were made from this form, so it must never change.
func GoImportKey(pkg schema.Package) string {
	// The package keeps its namespace only in its defaults, of which Java's is "com.NAMESPACE".
	namespace := strings.TrimPrefix(importSetting(pkg, schema.Java, "basePackage").Default, "com.")
	frozenDefault := "github.com/" + namespace + "/pulumi-" + pkg.Name + "/sdk" + goMajorSuffix(pkg.Version) + "/go/" + pkg.Name
	return cmp.Or(GoImport(pkg).Given, frozenDefault)
}

// goMajorSuffix returns what a Go module's path ends in at a version: "/v3" for 3.1.0, and nothing before 2.0.0.
func goMajorSuffix(version string) string {
	major, _, _ := strings.Cut(version, ".")
	if major == "" || major == "0" || major == "1" {
		return ""
	}
	return "/v" + major
}
