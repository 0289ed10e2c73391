// Package terraform loads what "terraform providers schema -json" and OpenTofu's twin print.
package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// decodeFunc reads one entry of a dump into the model.
type decodeFunc func(*schema.Entry) (*schema.Subject, error)

// section is one of the objects in which a dump lists a provider's subjects by name.
type section struct {
	key    string
	kind   schema.SubjectKind
	decode decodeFunc
}

// sections run in the order in which Terraform learnt to print them.
var sections = []section{
	{"resource_schemas", schema.KindResource, decodeBlock},
	{"data_source_schemas", schema.KindDataSource, decodeBlock},
	{"functions", schema.KindFunction, decodeFunction},
	{"ephemeral_resource_schemas", schema.KindEphemeralResource, decodeBlock},
	{"resource_identity_schemas", schema.KindIdentity, decodeBlock},
	{"list_resource_schemas", schema.KindListResource, decodeBlock},
	{"action_schemas", schema.KindAction, decodeBlock},
	{"state_store_schemas", schema.KindStateStore, decodeBlock},
}

// Descends reports whether document.Parse should list the members of the object at a path of keys in a Terraform dump,
// instead of leaving it as raw bytes. The loader needs that for provider_schemas, each provider in it, and each of a
// provider's sections, such as resource_schemas. The section "provider" is a single subject, so it is left whole.
func Descends(path []string) bool {
	if path[0] != "provider_schemas" {
		return false
	}
	return len(path) < 3 || len(path) == 3 && path[2] != "provider"
}

// Recognises reports whether a document is the output of "terraform providers schema -json". A dump of no providers has
// only a format_version. Plans and states have that key too, but they also have others.
func Recognises(root document.Node) bool {
	isEmptyDump := root.Get("format_version").Exists() && len(root.Members) == 1
	return root.Get("provider_schemas").Exists() || isEmptyDump
}

// Load indexes the resources, data sources and other subjects of each provider in a dump.
// Each is decoded later, when a comparison needs it.
func Load(root document.Node) (*schema.Schema, error) {
	version := root.Get("format_version").Text()
	if !strings.HasPrefix(version, "0.") && !strings.HasPrefix(version, "1.") {
		return nil, root.Errorf("format_version is %q, and only versions below 2.0 can be read", version)
	}
	providers := root.Get("provider_schemas").Members
	if len(providers) == 0 {
		return nil, root.Errorf("the dump holds no provider; run init in a folder that requires one, then dump again")
	}

	loaded := &schema.Schema{Format: schema.Terraform, Entries: map[schema.Key]*schema.Entry{}}
	// Every version of Terraform prints these three.
	loaded.Dump.Shows = map[schema.SubjectKind]bool{
		schema.KindProvider: true, schema.KindResource: true, schema.KindDataSource: true,
	}
	for _, provider := range providers {
		loaded.Dump.Addresses = append(loaded.Dump.Addresses, provider.Name)
		if strings.Contains(provider.Name, "opentofu.org/") {
			loaded.Dump.OpenTofu = true
		}
		if err := addProvider(loaded, provider, providerName(provider.Name, providers)); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

// MatchProviderName renames the Terraform provider in before to the name that it has in after, so that their subjects
// are compared with each other. It is for schemas that were read from two provider binaries. Each has only one
// provider, which is named after its file, and the two files may have different names.
func MatchProviderName(before, after *schema.Schema) {
	name := after.ProviderBlock().Name
	renamed := make(map[schema.Key]*schema.Entry, len(before.Entries))
	for _, entry := range before.Entries {
		entry.Provider = name
		if entry.Kind == schema.KindProvider {
			entry.Name = name
		}
		renamed[entry.Key] = entry
	}
	before.Entries = renamed
}

// providerName returns the shortest end of a provider's address that is unique in the dump: "aws", "hashicorp/aws" or
// "registry.terraform.io/hashicorp/aws". A provider is then the same one whichever registry or namespace it came from.
func providerName(address string, providers []document.Node) string {
	_, withoutHost, _ := strings.Cut(address, "/")
	for _, name := range []string{path.Base(address), withoutHost} {
		isAmbiguous := slices.ContainsFunc(providers, func(other document.Node) bool {
			return other.Name != address && strings.HasSuffix(other.Name, "/"+name)
		})
		if !isAmbiguous {
			return name
		}
	}
	return address
}

// addProvider adds an entry for a provider's own configuration, and one for each subject in its sections.
// A section that this program does not know becomes a single entry, so that a change in it is still reported.
func addProvider(loaded *schema.Schema, provider document.Node, name string) error {
	if !provider.IsObject() {
		return provider.Errorf("%s must be an object", provider.Name)
	}
	add := func(kind schema.SubjectKind, subject string, value document.Value, decode decodeFunc) {
		key := schema.Key{Kind: kind, Name: subject, Provider: name}
		loaded.Entries[key] = &schema.Entry{Key: key, Value: value, Decode: decode}
	}
	add(schema.KindProvider, name, provider.Get("provider").Value, decodeBlock)

	for _, node := range provider.Members {
		if node.Name == "provider" {
			continue
		}
		index := slices.IndexFunc(sections, func(s section) bool { return s.key == node.Name })
		isUnknownSection := index < 0
		if isUnknownSection {
			add(schema.KindSchema, node.Name, node.Value, decodeUnknownSection)
			continue
		}
		if node.Exists() && !node.IsObject() {
			return node.Errorf("%s must be an object", node.Name)
		}

		// Record which kinds of subject this Terraform can print, so that a missing section can be told from an unsupported
		// one. sections is ordered by age, and a Terraform that prints one section can print all the older ones.
		for _, printed := range sections[:index+1] {
			loaded.Dump.Shows[printed.kind] = true
		}
		for _, member := range node.Members {
			if !member.IsObject() {
				return member.Errorf("%s must be an object", member.Name)
			}
			add(sections[index].kind, member.Name, member.Value, sections[index].decode)
		}
	}
	return nil
}

// decodeUnknownSection reads a section that a newer Terraform prints, and that this program does not know.
// Each member is kept as canonical JSON, so that a change in one is still reported.
func decodeUnknownSection(entry *schema.Entry) (*schema.Subject, error) {
	subject := &schema.Subject{Unknown: map[string]string{}}
	for _, member := range entry.Value.Open().Members {
		subject.Unknown[member.Name] = document.Canonical(member.Raw)
	}
	return subject, nil
}
