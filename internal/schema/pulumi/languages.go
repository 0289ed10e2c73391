package pulumi

import (
	"cmp"
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// reshapingSettings are the language settings that reshape an SDK in ways that no rule describes.
// They are compared as unknown keywords.
var reshapingSettings = []string{"disableFunctionOutputVersions", "generics", "liftSingleValueMethodReturns"}

// loadLanguages reads a Pulumi schema's "language" section into pkg: which SDKs it has settings for, whether it is
// generated from a Terraform provider (bridged), and the names by which programs import each SDK. root is the
// whole schema, since the default names depend on its namespace and its repository.
func loadLanguages(pkg *schema.Package, root document.Node) {
	byLanguage := map[schema.Language]document.Node{}
	for _, member := range root.Get("language").Open().Members {
		language := schema.Language(member.Name)
		settings := member.Open()
		byLanguage[language] = settings
		pkg.Languages = append(pkg.Languages, language)

		if settings.Get("compatibility").Text() == "tfbridge20" {
			pkg.Bridged = true
		}
		// No rule covers these settings, so they are kept as unknown keywords, in which any change is reported.
		for _, name := range reshapingSettings {
			if setting := settings.Get(name); setting.Exists() && string(setting.Raw) != "false" {
				pkg.Unknown["language."+member.Name+"."+name] = document.Canonical(setting.Raw)
			}
		}
	}

	goSettings := byLanguage[schema.Go]
	pkg.GoContainers = string(goSettings.Get("generateResourceContainerTypes").Raw) == "true"

	for _, setting := range packageImports(pkg, root, goSettings) {
		setting.Given = byLanguage[setting.Language].Get(setting.Setting).Text()
		pkg.Imports = append(pkg.Imports, setting)
	}
	pkg.Imports = append(pkg.Imports, moduleImports(byLanguage)...)
}

// packageImports returns the settings that decide the name by which each language imports a Pulumi SDK, such as the npm
// package name. Each has the default that Pulumi's generator uses, so that spelling a default out is not reported as a
// change.
func packageImports(pkg *schema.Package, root, goSettings document.Node) []schema.Import {
	namespace := cmp.Or(root.Get("namespace").Text(), "pulumi")
	goImportPath := goSettings.Get("importBasePath").Text()
	return []schema.Import{
		{Language: schema.Go, Setting: "importBasePath", Default: defaultGoImportPath(pkg, root, goSettings)},
		{
			Language: schema.Go, Setting: "rootPackageName",
			Default: strings.ReplaceAll(path.Base(cmp.Or(goImportPath, pkg.Name)), "-", ""),
		},
		{
			Language: schema.NodeJS, Setting: "packageName",
			Default: "@" + namespace + "/" + pkg.Name,
		},
		{
			Language: schema.Python, Setting: "packageName",
			Default: strings.ReplaceAll(namespace+"_"+pkg.Name, "-", "_"),
		},
		{Language: schema.CSharp, Setting: "rootNamespace", Default: csharpName(namespace)},
		{Language: schema.Java, Setting: "basePackage", Default: "com." + namespace},
	}
}

// moduleSettings are the settings that map each module to its name in an SDK.
var moduleSettings = []schema.Import{
	{Language: schema.Go, Setting: "moduleToPackage"},
	{Language: schema.NodeJS, Setting: "moduleToPackage"},
	{Language: schema.Python, Setting: "moduleNameOverrides"},
	{Language: schema.CSharp, Setting: "namespaces"},
	{Language: schema.Java, Setting: "packages"},
}

// moduleImports returns the modules that a Pulumi schema's language settings rename in an SDK, each with its given name
// and its default name, so that a change in what programs import can be found. All SDKs but C#'s put a module's name in
// lower case.
func moduleImports(byLanguage map[schema.Language]document.Node) []schema.Import {
	var imports []schema.Import
	for _, setting := range moduleSettings {
		for _, module := range byLanguage[setting.Language].Get(setting.Setting).Open().Members {
			setting.Module = module.Name
			if setting.Language == schema.CSharp {
				setting.Given = module.Text()
				setting.Default = csharpName(module.Name)
			} else {
				setting.Given = strings.ToLower(module.Text())
				setting.Default = strings.ToLower(module.Name)
			}
			imports = append(imports, setting)
		}
	}
	return imports
}

// csharpName spells a name as a C# namespace: "my-cloud" becomes "MyCloud".
func csharpName(name string) string {
	joined := ""
	for word := range strings.SplitSeq(name, "-") {
		joined += text.Capitalised(word)
	}
	return joined
}
