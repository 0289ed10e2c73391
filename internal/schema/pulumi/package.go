package pulumi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// knownKeys are the top-level keys that are either compared or only packaging.
var knownKeys = []string{
	"$schema", "allowedPackageNames", "attribution", "config", "configurationDocsUrl", "dependencies", "description",
	"displayName", "functions", "homepage", "keywords", "language", "license", "logoUrl", "meta", "name", "namespace",
	"pluginDownloadURL", "provider", "publisher", "repository", "resources", "types", "validateCredentialsOnNew", "version",
}

// sdkShapes are the language settings that reshape an SDK in ways that no rule describes.
var sdkShapes = []string{"disableFunctionOutputVersions", "generics", "liftSingleValueMethodReturns"}

func loadPackage(root document.Node) (schema.Package, error) {
	var meta struct {
		ModuleFormat string `json:"moduleFormat"`
	}
	if err := document.Decode(root.Get("meta").Value, &meta); err != nil {
		return schema.Package{}, err
	}
	pkg := schema.Package{
		Name: root.Get("name").Text(), Version: strings.TrimPrefix(root.Get("version").Text(), "v"),
		ModuleFormat: cmp.Or(meta.ModuleFormat, "(.*)"), Dependencies: map[string]string{}, Unknown: map[string]string{},
	}
	format, err := regexp.Compile(pkg.ModuleFormat)
	if err != nil {
		return schema.Package{}, root.Get("meta").Errorf("moduleFormat is not a regular expression: %v", err)
	}
	pkg.Module = func(token string) string {
		match := format.FindStringSubmatch(strings.Split(token, ":")[1])
		if len(match) < 2 || match[1] == "index" {
			return ""
		}
		return match[1]
	}
	var dependencies []struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	if err := document.Decode(root.Get("dependencies").Value, &dependencies); err != nil {
		return schema.Package{}, err
	}
	for _, dependency := range dependencies {
		pkg.Dependencies[dependency.Name] = strings.TrimPrefix(dependency.Version, "v")
	}
	if language := root.Get("language"); language.Exists() && !language.IsObject() {
		return schema.Package{}, language.Errorf("language must be an object")
	}
	for _, member := range root.Members {
		switch {
		case member.Name == "parameterization" || member.Name == "extensionParameterization":
			// The base provider's version and its parameter change with every release.
			pkg.Unknown[member.Name+".baseProvider.name"] = document.Encode(member.Open().Get("baseProvider").Open().Get("name").Text())
		case !slices.Contains(knownKeys, member.Name):
			pkg.Unknown[member.Name] = document.Canonical(member.Raw)
		}
	}
	loadLanguages(&pkg, root.Get("language").Open(), root.Get("namespace").Text())
	return pkg, nil
}

func loadLanguages(pkg *schema.Package, languages document.Node, namespace string) {
	settings := map[string]document.Node{}
	for _, language := range languages.Members {
		pkg.Languages = append(pkg.Languages, language.Name)
		settings[language.Name] = language.Open()
		for _, name := range sdkShapes {
			if setting := settings[language.Name].Get(name); setting.Exists() && string(setting.Raw) != "false" {
				pkg.Unknown["language."+language.Name+"."+name] = document.Canonical(setting.Raw)
			}
		}
	}
	for _, setting := range defaultImports(pkg, cmp.Or(namespace, "pulumi")) {
		given := settings[setting.Language].Get(setting.Setting).Text()
		setting.Value, setting.Default = cmp.Or(given, setting.Value), given == ""
		pkg.Imports = append(pkg.Imports, setting)
	}
	for _, setting := range moduleImports {
		for _, module := range settings[setting.Language].Get(setting.Setting).Open().Members {
			setting.Module, setting.Value = module.Name, module.Text()
			pkg.Imports = append(pkg.Imports, setting)
		}
	}
}

// defaultImports are the settings that name a whole SDK, with the values that Pulumi's generators fall back on.
func defaultImports(pkg *schema.Package, namespace string) []schema.Import {
	goMajor := ""
	if major, _, _ := strings.Cut(pkg.Version, "."); major != "" && major != "0" && major != "1" {
		goMajor = "/v" + major
	}
	underscored := strings.NewReplacer("-", "_").Replace
	return []schema.Import{
		{Language: "go", Label: "Go import path", Setting: "importBasePath",
			Value: "github.com/" + namespace + "/pulumi-" + pkg.Name + "/sdk" + goMajor + "/go/" + pkg.Name},
		{Language: "go", Label: "Go package name", Setting: "rootPackageName"},
		{Language: "nodejs", Label: "Node.js package name", Setting: "packageName", Value: "@" + namespace + "/" + pkg.Name},
		{Language: "python", Label: "Python package name", Setting: "packageName", Value: underscored(namespace + "_" + pkg.Name)},
		{Language: "csharp", Label: "C# root namespace", Setting: "rootNamespace", Value: strings.ToUpper(namespace[:1]) + namespace[1:]},
		{Language: "java", Label: "Java base package", Setting: "basePackage", Value: "com." + namespace},
	}
}

// moduleImports are the settings that map each module to its name in an SDK.
var moduleImports = []schema.Import{
	{Language: "go", Label: "Go package", Setting: "moduleToPackage"},
	{Language: "nodejs", Label: "Node.js module", Setting: "moduleToPackage"},
	{Language: "python", Label: "Python module", Setting: "moduleNameOverrides"},
	{Language: "csharp", Label: "C# namespace", Setting: "namespaces"},
	{Language: "java", Label: "Java package", Setting: "packages"},
}
