// Package pulumi loads Pulumi package schemas. Nothing is bound or downloaded.
package pulumi

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Descends says which objects of a schema are indexed.
func Descends(path []string) bool {
	return len(path) == 1 && (path[0] == "resources" || path[0] == "functions" || path[0] == "types")
}

// Recognises reports whether a document is a package schema. A name alone is not enough:
// a package.json has one too, and so has a Pulumi program, which is told by its runtime.
func Recognises(root document.Node) bool {
	if root.Get("name").Text() == "" || root.Get("runtime").Exists() {
		return false
	}
	return root.Get("config").Open().Get("variables").IsObject() ||
		slices.ContainsFunc([]string{"resources", "functions", "types", "provider", "language"},
			func(key string) bool { return root.Get(key).IsObject() })
}

// loader decodes the entries of one package.
type loader struct{ name, version string }

// Load indexes a package schema.
func Load(root document.Node) (*schema.Schema, error) {
	pkg, err := loadPackage(root)
	if err != nil {
		return nil, err
	}
	l := &loader{name: pkg.Name, version: pkg.Version}
	sections := []struct {
		node   document.Node
		kind   schema.SubjectKind
		decode func(*schema.Entry) (*schema.Subject, error)
	}{
		{root.Get("resources"), schema.KindResource, l.resource},
		{root.Get("functions"), schema.KindFunction, l.function},
		{root.Get("types"), schema.KindType, l.namedType},
	}
	size := len(sections[0].node.Members) + len(sections[1].node.Members) + len(sections[2].node.Members)
	entries := make(map[schema.Key]*schema.Entry, size+1)
	for _, section := range sections {
		if section.node.Exists() && !section.node.IsObject() {
			return nil, section.node.Errorf("%s must be an object", section.node.Name)
		}
		for _, member := range section.node.Members {
			if strings.Count(member.Name, ":") < 2 {
				return nil, member.Errorf("%q is not a token of the form package:module:name", member.Name)
			}
			if !member.IsObject() {
				return nil, member.Errorf("%s must be an object", member.Name)
			}
			key := schema.Key{Kind: section.kind, Name: member.Name}
			entries[key] = &schema.Entry{Key: key, Value: member.Value, Decode: section.decode}
		}
	}
	provider := schema.Key{Kind: schema.KindProvider, Name: l.providerToken()}
	entries[provider] = &schema.Entry{Key: provider, Value: root.Get("provider").Value, Annex: root.Get("config").Value, Decode: l.provider}
	return &schema.Schema{Format: schema.Pulumi, Entries: entries, Package: pkg, Resolve: l.resolve, IsProse: isProse}, nil
}

func (l *loader) providerToken() string { return "pulumi:providers:" + l.name }

func (l *loader) resolve(ref string) (schema.Key, bool) {
	target := l.reference(ref)
	local := target.Package == "" && (target.Kind == schema.KindType || target.Kind == schema.KindResource)
	return schema.Key{Kind: target.Kind, Name: target.Name}, local
}

var externalSchema = regexp.MustCompile(`(?:^|/)([^/]+)/v([^/]+)/schema\.(?:json|ya?ml)$`)

// reference takes a "$ref" apart. Built-in types, and what it cannot read, get no Kind.
func (l *loader) reference(ref string) schema.Reference {
	file, fragment, _ := strings.Cut(ref, "#")
	section, token, _ := strings.Cut(strings.TrimPrefix(fragment, "/"), "/")
	if file == "pulumi.json" {
		return schema.Reference{Name: section}
	}
	if decoded, err := url.PathUnescape(token); err == nil {
		token = decoded
	}
	target, owner := schema.Reference{Name: token}, l.name
	if file != "" {
		match := externalSchema.FindStringSubmatch(file)
		if match == nil {
			return schema.Reference{Name: ref, Package: file}
		}
		if owner = match[1]; owner != l.name || l.version != "" && match[2] != l.version {
			target.Package, target.Version = owner, match[2]
		}
	}
	switch provider := "pulumi:providers:" + owner; {
	case section == "provider", section == "resources" && token == provider:
		target.Kind, target.Name = schema.KindProvider, provider
	case section == "resources":
		target.Kind = schema.KindResource
	case section == "types":
		target.Kind = schema.KindType
	default:
		// Naming it as a type that cannot exist gets it reported as a broken reference.
		target.Kind, target.Name = schema.KindType, ref
	}
	return target
}
