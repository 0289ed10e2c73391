package impact

import (
	"bytes"
	"context"
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// mayBeTerraformFile reports whether a file in a folder is worth opening, by its name. Any JSON file is,
// since people save state under names of their own. An unsupported file is too, so that the report can name it.
func mayBeTerraformFile(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".gz"))
	mayBeState := extension == ".tfstate" || extension == ".json"
	return mayBeState || extension == ".hcl" || tfconfig.IsConfiguration(name)
}

// readTerraform sorts files into configuration and state, and reads both. paths are those that the user named,
// which tell the root modules, and sources reads the modules that the configuration calls.
func (u *userFiles) readTerraform(ctx context.Context, sources *source.Reader, paths []string, files []source.File) {
	u.given = files

	var configuration, unsupported []source.File
	for _, file := range files {
		switch {
		case isTestOrTerragruntFile(file) && file.IsNamed:
			u.addProblem("%s: test, query and Terragrunt files cannot be read; give the module's own files", file.Name)
		case isTestOrTerragruntFile(file):
			unsupported = append(unsupported, file)
		case looksLikeConfiguration(file):
			configuration = append(configuration, file)
		case file.IsNamed || looksLikeState(file):
			u.readState(file)
		default:
			continue
		}
		u.accountedFor[file.Name] = true
	}

	u.addUnsupportedFiles(unsupported)
	if len(configuration) > 0 {
		u.hasUsableFile = true
	}

	adopt := adopterFor(u.old)
	for _, stored := range u.Objects {
		stored.Key = adopt(stored.Key)
	}
	u.terraform = tfconfig.Load(ctx, tfconfig.Request{Files: configuration, Sources: sources, Roots: paths, Adopt: adopt})

	u.Objects = append(placeInProjects(u.Objects, u.terraform.Projects), u.terraform.Objects...)
	u.NotFollowed = append(u.NotFollowed, u.terraform.NotFollowed...)
	u.BlindSpots = append(u.BlindSpots, u.terraform.BlindSpots...)
	u.addBlindSpotOfPartialModules()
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

// adopterFor returns the function that makes a key from the user's files refer to a dump's provider, if the dump has
// only one. The files may know that provider by another name, since a local binary can be named anything, and since
// google-beta has the resources of google. Without this, they would match no subject of the schema.
func adopterFor(dump *schema.Schema) func(schema.Key) schema.Key {
	if provider, isSole := soleProviderOf(dump); isSole {
		return provider.adopt
	}
	return func(key schema.Key) schema.Key { return key }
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
