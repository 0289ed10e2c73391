package pulumi

import (
	"cmp"
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// sdkShapes are the language settings that reshape an SDK in ways that no rule describes.
var sdkShapes = []string{"disableFunctionOutputVersions", "generics", "liftSingleValueMethodReturns"}

func loadLanguages(pkg *schema.Package, languages document.Node, namespace string) {
	settings := map[schema.Language]document.Node{}
	for _, member := range languages.Members {
		language := schema.Language(member.Name)
		pkg.Languages, settings[language] = append(pkg.Languages, language), member.Open()
		pkg.Bridged = pkg.Bridged || settings[language].Get("compatibility").Text() == "tfbridge20"
		for _, name := range sdkShapes {
			if setting := settings[language].Get(name); setting.Exists() && string(setting.Raw) != "false" {
				pkg.Unknown["language."+member.Name+"."+name] = document.Canonical(setting.Raw)
			}
		}
	}
	pkg.GoContainers = string(settings[schema.Go].Get("generateResourceContainerTypes").Raw) == "true"
	for _, setting := range packageImports(pkg, cmp.Or(namespace, "pulumi"), settings[schema.Go].Get("importBasePath").Text()) {
		setting.Given = settings[setting.Language].Get(setting.Setting).Text()
		pkg.Imports = append(pkg.Imports, setting)
	}
	for _, setting := range moduleImports {
		for _, module := range settings[setting.Language].Get(setting.Setting).Open().Members {
			setting.Module, setting.Given, setting.Default = module.Name, strings.ToLower(module.Text()), strings.ToLower(module.Name)
			if setting.Language == schema.CSharp {
				setting.Given, setting.Default = module.Text(), csharpName(module.Name)
			}
			pkg.Imports = append(pkg.Imports, setting)
		}
	}
}

func csharpName(name string) (joined string) {
	for word := range strings.SplitSeq(name, "-") {
		joined += text.Capitalised(word)
	}
	return joined
}

// packageImports are the settings that name a whole SDK, with the values that Pulumi's generators fall back on.
func packageImports(pkg *schema.Package, namespace, goPath string) []schema.Import {
	goMajor := ""
	if major, _, _ := strings.Cut(pkg.Version, "."); major != "" && major != "0" && major != "1" {
		goMajor = "/v" + major
	}
	return []schema.Import{
		{Language: schema.Go, Label: "Go import path", Setting: "importBasePath",
			Default: "github.com/" + namespace + "/pulumi-" + pkg.Name + "/sdk" + goMajor + "/go/" + pkg.Name},
		{Language: schema.Go, Label: "Go package name", Setting: "rootPackageName", Default: strings.ReplaceAll(path.Base(cmp.Or(goPath, pkg.Name)), "-", "")},
		{Language: schema.NodeJS, Label: "Node.js package name", Setting: "packageName", Default: "@" + namespace + "/" + pkg.Name},
		{Language: schema.Python, Label: "Python package name", Setting: "packageName", Default: strings.ReplaceAll(namespace+"_"+pkg.Name, "-", "_")},
		{Language: schema.CSharp, Label: "C# root namespace", Setting: "rootNamespace", Default: csharpName(namespace)},
		{Language: schema.Java, Label: "Java base package", Setting: "basePackage", Default: "com." + namespace},
	}
}

// moduleImports are the settings that map each module to its name in an SDK.
var moduleImports = []schema.Import{
	{Language: schema.Go, Label: "Go package", Setting: "moduleToPackage"},
	{Language: schema.NodeJS, Label: "Node.js module", Setting: "moduleToPackage"},
	{Language: schema.Python, Label: "Python module", Setting: "moduleNameOverrides"},
	{Language: schema.CSharp, Label: "C# namespace", Setting: "namespaces"},
	{Language: schema.Java, Label: "Java package", Setting: "packages"},
}
