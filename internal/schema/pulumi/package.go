package pulumi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// knownKeys are the top-level keys that are either compared or only packaging.
var knownKeys = []string{
	"$schema", "allowedPackageNames", "attribution", "config", "configurationDocsUrl", "dependencies", "description",
	"displayName", "functions", "homepage", "keywords", "language", "license", "logoUrl", "meta", "name", "namespace",
	"pluginDownloadURL", "provider", "publisher", "repository", "resources", "types", "validateCredentialsOnNew", "version",
}

var declaredReplacement = regexp.MustCompile(`"willReplaceOnChanges"\s*:\s*true`)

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
	pkg.DeclaresReplacement = sync.OnceValue(func() bool { return declaredReplacement.Match(root.Raw) })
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
	pkg.Bridged = pkg.Bridged || strings.Contains(root.Get("attribution").Text(), "Terraform Provider")
	return pkg, nil
}
