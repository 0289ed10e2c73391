package pulumi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// declaredReplacement matches the mark by which a property says that changing it replaces its resource.
var declaredReplacement = lazyregexp.New(`"willReplaceOnChanges"\s*:\s*true`)

// loadPackage reads what a schema says of the package as a whole: its name and version, how its tokens name
// modules, its dependencies, and the settings of each SDK.
func loadPackage(root document.Node) (schema.Package, error) {
	moduleFormat, err := readModuleFormat(root.Get("meta"))
	if err != nil {
		return schema.Package{}, err
	}
	dependencies, err := readDependencies(root.Get("dependencies"))
	if err != nil {
		return schema.Package{}, err
	}
	languages := root.Get("language")
	if languages.Exists() && !languages.IsObject() {
		return schema.Package{}, languages.Errorf("language must be an object")
	}

	// Pulumi's Terraform bridge credits the provider that it generated the schema from.
	isFromTerraform := strings.Contains(root.Get("attribution").Text(), "Terraform Provider")
	pkg := schema.Package{
		Name:                root.Get("name").Text(),
		Version:             strings.TrimPrefix(root.Get("version").Text(), "v"),
		ModuleFormat:        moduleFormat.String(),
		Module:              func(token string) string { return moduleOf(token, moduleFormat) },
		Bridged:             isFromTerraform,
		DeclaresReplacement: sync.OnceValue(func() bool { return declaredReplacement.Match(root.Raw) }),
		Dependencies:        dependencies,
		Unknown:             unknownPackageKeys(root),
	}
	loadLanguages(&pkg, root)
	return pkg, nil
}

// readModuleFormat compiles meta.moduleFormat, the expression that picks the module out of the middle part of a token.
// By default the whole part is the module.
func readModuleFormat(meta document.Node) (*regexp.Regexp, error) {
	var settings struct {
		ModuleFormat string `json:"moduleFormat"`
	}
	if err := document.Decode(meta.Value, &settings); err != nil {
		return nil, err
	}
	format, err := regexp.Compile(cmp.Or(settings.ModuleFormat, "(.*)"))
	if err != nil {
		return nil, meta.Errorf("moduleFormat is not a regular expression: %v", err)
	}
	return format, nil
}

// moduleOf returns the SDK module of a token by the package's moduleFormat: "s3" for "aws:s3/bucket:Bucket".
// The top of the SDK, which tokens call "index", is "".
func moduleOf(token string, format *regexp.Regexp) string {
	match := format.FindStringSubmatch(strings.Split(token, ":")[1])
	if len(match) < 2 || match[1] == "index" {
		return ""
	}
	return match[1]
}

// readDependencies maps the packages that a schema depends on to their versions, without a leading "v".
func readDependencies(list document.Node) (map[string]string, error) {
	var dependencies []struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	if err := document.Decode(list.Value, &dependencies); err != nil {
		return nil, err
	}

	versions := map[string]string{}
	for _, dependency := range dependencies {
		versions[dependency.Name] = strings.TrimPrefix(dependency.Version, "v")
	}
	return versions, nil
}

// knownKeys are the top-level keys that are either compared or only packaging.
var knownKeys = []string{
	"$schema", "allowedPackageNames", "attribution", "config", "configurationDocsUrl", "dependencies", "description",
	"displayName", "functions", "homepage", "keywords", "language", "license", "logoUrl", "meta", "name", "namespace",
	"pluginDownloadURL", "provider", "publisher", "repository", "resources", "types", "validateCredentialsOnNew",
	"version",
}

// unknownPackageKeys collects, as canonical JSON, the top-level keys that the model has no place for,
// so that a change in one is still reported.
func unknownPackageKeys(root document.Node) map[string]string {
	unknown := map[string]string{}
	for _, member := range root.Members {
		switch {
		case member.Name == "parameterization" || member.Name == "extensionParameterization":
			// Only the base provider's name counts. Its version and its parameter change with every release.
			name := member.Open().Get("baseProvider").Open().Get("name").Text()
			unknown[member.Name+".baseProvider.name"] = document.Encode(name)
		case !slices.Contains(knownKeys, member.Name):
			unknown[member.Name] = document.Canonical(member.Raw)
		}
	}
	return unknown
}
