// Package terraform loads what "terraform providers schema -json" and OpenTofu's twin print.
package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

type section struct {
	key    string
	kind   schema.SubjectKind
	decode func(*schema.Entry) (*schema.Subject, error)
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

// Descends says which objects of a dump are indexed.
func Descends(path []string) bool {
	return path[0] == "provider_schemas" && (len(path) < 3 || len(path) == 3 && path[2] != "provider")
}

// Recognises reports whether a document is a schema dump. Plans and states have a format_version too.
func Recognises(root document.Node) bool {
	return root.Get("provider_schemas").Exists() || root.Get("format_version").Exists() && len(root.Members) == 1
}

// Load indexes a dump.
func Load(root document.Node) (*schema.Schema, error) {
	if version := root.Get("format_version").Text(); !strings.HasPrefix(version, "0.") && !strings.HasPrefix(version, "1.") {
		return nil, root.Errorf("format_version is %q, and only versions below 2.0 can be read", version)
	}
	providers := root.Get("provider_schemas").Members
	if len(providers) == 0 {
		return nil, root.Errorf("the dump holds no provider; run init in a folder that requires one, then dump again")
	}
	loaded := &schema.Schema{
		Format: schema.Terraform, Entries: map[schema.Key]*schema.Entry{},
		Dump: schema.Dump{Shows: map[schema.SubjectKind]bool{schema.KindProvider: true, schema.KindResource: true, schema.KindDataSource: true}},
	}
	for _, provider := range providers {
		loaded.Dump.OpenTofu = loaded.Dump.OpenTofu || strings.Contains(provider.Name, "opentofu.org/")
		if err := addProvider(loaded, provider, providerName(provider.Name, providers)); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

// TakeForOne gives the provider of one dump the name that it has in another. Each has only one, named after its file.
func TakeForOne(before, after *schema.Schema) {
	name, entries := "", make(map[schema.Key]*schema.Entry, len(before.Entries))
	for key := range after.Entries {
		name = key.Provider
	}
	for _, entry := range before.Entries {
		if entry.Provider = name; entry.Kind == schema.KindProvider {
			entry.Name = name
		}
		entries[entry.Key] = entry
	}
	before.Entries = entries
}

// providerName is the shortest end of an address that is unique in the dump, so that
// a provider is the same one whichever registry or namespace it came from.
func providerName(address string, providers []document.Node) string {
	_, withoutHost, _ := strings.Cut(address, "/")
	for _, name := range []string{path.Base(address), withoutHost} {
		if !slices.ContainsFunc(providers, func(other document.Node) bool {
			return other.Name != address && strings.HasSuffix(other.Name, "/"+name)
		}) {
			return name
		}
	}
	return address
}

func addProvider(loaded *schema.Schema, provider document.Node, name string) error {
	if !provider.IsObject() {
		return provider.Errorf("%s must be an object", provider.Name)
	}
	add := func(kind schema.SubjectKind, subject string, value document.Value, decode func(*schema.Entry) (*schema.Subject, error)) {
		key := schema.Key{Kind: kind, Name: subject, Provider: name}
		loaded.Entries[key] = &schema.Entry{Key: key, Value: value, Decode: decode}
	}
	add(schema.KindProvider, name, provider.Get("provider").Value, decodeBlock)
	for _, node := range provider.Members {
		at := slices.IndexFunc(sections, func(s section) bool { return s.key == node.Name })
		if at < 0 {
			if node.Name != "provider" {
				add(schema.KindSchema, node.Name, node.Value, decodeUnknownSection)
			}
			continue
		}
		if node.Exists() && !node.IsObject() {
			return node.Errorf("%s must be an object", node.Name)
		}
		// A program that prints one section prints those that came before it.
		for _, earlier := range sections[:at+1] {
			loaded.Dump.Shows[earlier.kind] = true
		}
		for _, member := range node.Members {
			if !member.IsObject() {
				return member.Errorf("%s must be an object", member.Name)
			}
			add(sections[at].kind, member.Name, member.Value, sections[at].decode)
		}
	}
	return nil
}

func decodeUnknownSection(entry *schema.Entry) (*schema.Subject, error) {
	subject := &schema.Subject{Unknown: map[string]string{}}
	for _, member := range entry.Value.Open().Members {
		subject.Unknown[member.Name] = document.Canonical(member.Raw)
	}
	return subject, nil
}
