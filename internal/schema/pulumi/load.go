// Package pulumi loads Pulumi package schemas. Nothing is bound or downloaded.
package pulumi

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Descends reports whether document.Parse should list the members of the object at a path of keys in a Pulumi schema,
// instead of leaving it as raw bytes. The loader needs that for the resources, functions and types, whose members are
// the entries.
func Descends(path []string) bool {
	return len(path) == 1 && (path[0] == "resources" || path[0] == "functions" || path[0] == "types")
}

// Recognises reports whether a document is a Pulumi package schema: it has a name, and one of a schema's sections. A
// name alone is not enough, since a package.json has one too. A document with a "runtime" is a Pulumi program, and not
// a schema.
func Recognises(root document.Node) bool {
	if root.Get("name").Text() == "" || root.Get("runtime").Exists() {
		return false
	}
	if root.Get("config").Open().Get("variables").IsObject() {
		return true
	}
	sections := []string{"resources", "functions", "types", "provider", "language"}
	return slices.ContainsFunc(sections, func(key string) bool { return root.Get(key).IsObject() })
}

// loader decodes the entries of one package. It needs the package's name and version to tell its own references
// from those into other packages.
type loader struct{ name, version string }

// section is one of the objects that hold a package's entries by their tokens.
type section struct {
	node   document.Node
	kind   schema.SubjectKind
	decode func(*schema.Entry) (*schema.Subject, error)
}

// Load indexes the resources, functions, types and provider of a package schema.
// Each is decoded later, when a comparison needs it.
func Load(root document.Node) (*schema.Schema, error) {
	pkg, err := loadPackage(root)
	if err != nil {
		return nil, err
	}
	l := &loader{name: pkg.Name, version: pkg.Version}

	resources := section{root.Get("resources"), schema.KindResource, l.decodeResource}
	functions := section{root.Get("functions"), schema.KindFunction, l.decodeFunction}
	types := section{root.Get("types"), schema.KindType, l.decodeNamedType}

	count := len(resources.node.Members) + len(functions.node.Members) + len(types.node.Members)
	entries := make(map[schema.Key]*schema.Entry, count+1)
	for _, section := range []section{resources, functions, types} {
		if err := section.addTo(entries); err != nil {
			return nil, err
		}
	}

	provider := schema.Key{Kind: schema.KindProvider, Name: providerToken(pkg.Name)}
	entries[provider] = &schema.Entry{
		Key:    provider,
		Value:  root.Get("provider").Value,
		Annex:  root.Get("config").Value, // The config variables belong to the provider, but are declared apart from it.
		Decode: l.decodeProvider,
	}
	return &schema.Schema{Format: schema.Pulumi, Entries: entries, Package: pkg, Resolve: l.resolve, IsProse: isProse}, nil
}

// addTo adds an undecoded entry for each member of one section of a Pulumi schema: its resources, functions or types.
// It returns an error unless each is an object with a name of the form package:module:name.
func (s section) addTo(entries map[schema.Key]*schema.Entry) error {
	if s.node.Exists() && !s.node.IsObject() {
		return s.node.Errorf("%s must be an object", s.node.Name)
	}
	for _, member := range s.node.Members {
		if strings.Count(member.Name, ":") < 2 {
			return member.Errorf("%q is not a token of the form package:module:name", member.Name)
		}
		if !member.IsObject() {
			return member.Errorf("%s must be an object", member.Name)
		}
		key := schema.Key{Kind: s.kind, Name: member.Name}
		entries[key] = &schema.Entry{Key: key, Value: member.Value, Decode: s.decode}
	}
	return nil
}

// providerToken returns the token that Pulumi gives to the provider resource of a package.
func providerToken(packageName string) string { return "pulumi:providers:" + packageName }
