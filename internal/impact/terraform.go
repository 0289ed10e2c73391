package impact

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// unsupportedFile matches the files that can use a provider but are no part of a module, and so are not read:
// Terraform's test, query and mock files, and Terragrunt's.
var unsupportedFile = regexp.MustCompile(`(?:\.(?:tf|tofu)(?:test|query|mock)|(?:^|/)terragrunt)\.(?:hcl|json)$`)

// mayBeTerraformFile reports whether a file in a folder is worth opening, by its name. Any JSON file is,
// since people save state under names of their own. An unsupported file is too, so that the report can name it.
func mayBeTerraformFile(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".gz"))
	mayBeState := extension == ".tfstate" || extension == ".json"
	return mayBeState || tfconfig.IsConfiguration(name) || unsupportedFile.MatchString(filepath.ToSlash(name))
}

// readTerraform sorts files into configuration and state, and reads both. paths are those that the user named,
// which tell the root modules, and sources reads the modules that the configuration calls.
func (u *userFiles) readTerraform(ctx context.Context, sources *source.Reader, paths []string, files []source.File) {
	var configuration []source.File
	var unsupported []string
	for _, file := range files {
		isUnsupported := unsupportedFile.MatchString(file.Path)
		switch {
		case isUnsupported && file.IsNamed:
			u.addProblem("%s: test, query and Terragrunt files cannot be read; give the module's own files", file.Name)
		case isUnsupported:
			unsupported = append(unsupported, file.Path)
		case looksLikeConfiguration(file):
			configuration = append(configuration, file)
		case file.IsNamed || looksLikeState(file):
			u.readState(file)
		default:
			continue
		}
		u.accountedFor[file.Name] = true
	}

	if len(unsupported) > 0 {
		u.NotFollowed = append(u.NotFollowed, finding.FilesUnread{Files: unsupported})
	}
	if len(configuration) > 0 {
		u.hasUsableFile = true
	}
	tfconfig.Read(ctx, sources, withoutShadowedFiles(configuration), paths, &u.Usage)
	u.assignToSoleProvider()
}

// looksLikeConfiguration reports whether a file is to be read as Terraform code. Its extension usually tells.
// One that the user named and that has none, such as standard input, is code unless it is empty or JSON.
func looksLikeConfiguration(file source.File) bool {
	if tfconfig.IsConfiguration(file.Path) {
		return true
	}
	content := bytes.TrimSpace(file.Data)
	return file.IsNamed && path.Ext(file.Path) == "" && len(content) > 0 && content[0] != '{'
}

// looksLikeState reports whether a file that was found in a folder is to be read as Terraform state:
// it is a .tfstate file that is not empty, or it has the key "lineage", as every state does.
func looksLikeState(file source.File) bool {
	if strings.HasSuffix(file.Path, ".tfstate") && len(file.Data) > 0 {
		return true
	}
	return bytes.Contains(file.Data, []byte(`"lineage"`))
}

// withoutShadowedFiles leaves out each file such as main.tf that has a main.tofu beside it, as OpenTofu does.
func withoutShadowedFiles(configuration []source.File) []source.File {
	exists := map[string]bool{}
	for _, file := range configuration {
		exists[file.Path] = true
	}

	return lists.Reject(configuration, func(file source.File) bool {
		tofuName := strings.Replace(path.Base(file.Path), ".tf", ".tofu", 1)
		tofuPath := path.Join(path.Dir(file.Path), tofuName)
		return tofuPath != file.Path && exists[tofuPath]
	})
}

// assignToSoleProvider makes the user's objects and reads refer to the schema's Terraform provider, if the schema has
// only one. The files may know that provider by another name, since a local binary can be named anything, and since
// google-beta has the resources of google. Without this, they would match no subject of the schema.
func (u *userFiles) assignToSoleProvider() {
	provider, isSole := soleProviderOf(u.old)
	if !isSole {
		return
	}

	for _, object := range u.Objects {
		object.Key = provider.adopt(object.Key)
	}
	for i, read := range u.Reads {
		u.Reads[i].Key = provider.adopt(read.Key)
	}
}

// soleProvider is the provider of a Terraform dump that has no other.
type soleProvider struct {
	name string
	// prefixes has the first words of its resources and data sources: "google" for google_sql_database.
	prefixes map[string]bool
}

// soleProviderOf returns the provider of a Terraform dump, and reports whether the dump has exactly one.
func soleProviderOf(dump *schema.Schema) (soleProvider, bool) {
	var names []string
	prefixes := map[string]bool{}
	for key := range dump.Entries {
		switch key.Kind {
		case schema.KindProvider:
			names = append(names, key.Name)
		case schema.KindResource, schema.KindDataSource:
			prefix, _, _ := strings.Cut(key.Name, "_")
			prefixes[prefix] = true
		}
	}

	if len(names) != 1 {
		return soleProvider{}, false
	}
	return soleProvider{name: names[0], prefixes: prefixes}, true
}

// adopt rewrites a subject's key from the user's files to name this provider, the only one in the schema, whatever the
// files call it. That is harmless for another provider's resource, whose type still matches nothing. A provider block has
// no type, so it is rewritten only if its name matches the prefix of the resources: "google-beta" matches
// google_sql_database, and "aws" does not.
func (p soleProvider) adopt(key schema.Key) schema.Key {
	if key.Kind != schema.KindProvider {
		key.Provider = p.name
		return key
	}

	family, _, _ := strings.Cut(key.Provider, "-")
	if !p.prefixes[family] {
		return key
	}
	return schema.Key{Kind: schema.KindProvider, Name: p.name, Provider: p.name}
}
