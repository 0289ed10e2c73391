package pulumi

import (
	"net/url"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// resolve returns the key of the entry that a "$ref" names, and whether that is a type or a resource of this package.
func (l *loader) resolve(ref string) (schema.Key, bool) {
	target := l.parseReference(ref)
	isLocal := target.Package == "" && (target.Kind == schema.KindType || target.Kind == schema.KindResource)
	return schema.Key{Kind: target.Kind, Name: target.Name}, isLocal
}

// externalSchema matches the address of a package's schema, such as "/aws/v6.0.0/schema.json",
// and captures the package's name and version.
var externalSchema = lazyregexp.New(`(?:^|/)([^/]+)/v([^/]+)/schema\.(?:json|ya?ml)$`)

// parseReference takes apart a "$ref", such as "#/types/acme:index:Tag", or one into another package, such as
// "/aws/v6.0.0/schema.json#/resources/aws:s3%2Fbucket:Bucket". The result has no Kind for a built-in type,
// such as "pulumi.json#/Asset", or for an address of an unknown form.
func (l *loader) parseReference(ref string) schema.Reference {
	file, fragment, _ := strings.Cut(ref, "#")
	section, token, _ := strings.Cut(strings.TrimPrefix(fragment, "/"), "/")
	if file == "pulumi.json" {
		return schema.Reference{Name: section}
	}
	if decoded, err := url.PathUnescape(token); err == nil {
		token = decoded
	}

	target := schema.Reference{Name: token}
	packageName := l.name
	if file != "" {
		match := externalSchema.FindStringSubmatch(file)
		if match == nil {
			return schema.Reference{Name: ref, Package: file}
		}
		packageName = match[1]
		version := match[2]
		isThisPackage := packageName == l.name && (l.version == "" || version == l.version)
		if !isThisPackage {
			target.Package = packageName
			target.Version = version
		}
	}

	switch {
	case section == "provider", section == "resources" && token == providerToken(packageName):
		target.Kind = schema.KindProvider
		target.Name = providerToken(packageName)
	case section == "resources":
		target.Kind = schema.KindResource
	case section == "types":
		target.Kind = schema.KindType
	default:
		// Naming it as a type that cannot exist gets it reported as a broken reference.
		target.Kind = schema.KindType
		target.Name = ref
	}
	return target
}
