//go:build go1.21

package hook

import (
	"reflect"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/client/declared"
)

// isSDKType reports whether a type is the one of that name in SDKv2's package schema, or in that of its forerunner.
func isSDKType(t reflect.Type, name string) bool {
	return t.Name() == name && strings.HasSuffix(t.PkgPath(), "/helper/schema")
}

// readSDKProvider reads a schema.Provider, with its resources and data sources.
func (r *reader) readSDKProvider(provider reflect.Value) {
	r.readSDKSubject(declared.ProviderBlock, "", provider)
	for name, resource := range members(field(provider, "ResourcesMap")) {
		r.readSDKSubject(declared.Resource, name, resource)
	}
	for name, dataSource := range members(field(provider, "DataSourcesMap")) {
		r.readSDKSubject(declared.DataSource, name, dataSource)
	}
}

// readSDKSubject records the declarations of an SDKv2 resource or data source, or of the provider block, whose struct
// has some of the same fields. A subject whose code panics is left out.
func (r *reader) readSDKSubject(kind declared.Kind, name string, resource reflect.Value) {
	survives(func() {
		subject := &declared.Subject{
			Library:           declared.SDKv2,
			File:              fileOf(sdkCode(resource)),
			HasImporter:       isSet(resource, "Importer"),
			StateUpgraders:    upgraderVersions(field(resource, "StateUpgraders")),
			IdentityUpgraders: upgraderVersions(field(field(resource, "Identity"), "IdentityUpgraders")),
			HasPlanCode:       isSet(resource, "CustomizeDiff"),
			HasValidationCode: isSet(resource, "ValidateRawResourceConfigFuncs", "ValidateRawProviderConfigFuncs"),
		}
		if kind != declared.ProviderBlock {
			subject.Timeouts = sdkTimeouts(resource)
		}
		subject.Body.Deprecation = textOf(field(resource, "DeprecationMessage"))
		subject.Body.Fields = r.readSDKFields(subject, "", resource)
		r.add(kind, name, subject)
	})
}

// sdkCode returns one of the functions of an SDKv2 resource, data source or provider, such as its Create, which is
// likely to belong to no other. The file that has that function is a clue to where the subject is declared.
func sdkCode(resource reflect.Value) reflect.Value {
	return firstField(resource,
		"CreateContext", "CreateWithoutTimeout", "Create",
		"ReadContext", "ReadWithoutTimeout", "Read",
		"ConfigureProvider", "ConfigureContextFunc", "ConfigureFunc")
}

// upgraderVersions lists the versions that a slice of state or identity upgraders start from.
func upgraderVersions(upgraders reflect.Value) []int64 {
	var versions []int64
	for _, upgrader := range items(upgraders) {
		versions = append(versions, field(upgrader, "Version").Int())
	}
	return versions
}

// sdkTimeouts returns how long each of a resource's operations may take.
func sdkTimeouts(resource reflect.Value) map[string]time.Duration {
	// SDKv2 gives this time to an operation, unless the resource declares another. It does not enforce it on a
	// WithoutTimeout function, but that still gets it from d.Timeout. A function of the older kind, which takes no
	// context, is likely to have its limit in its own code, so it gets no fallback here.
	const fallback = 20 * time.Minute

	timeouts := map[string]time.Duration{}
	for _, operation := range []string{"Create", "Read", "Update", "Delete"} {
		takesContext := isSet(resource, operation+"Context", operation+"WithoutTimeout")
		exists := takesContext || isSet(resource, operation)
		declaredLimit := firstField(field(resource, "Timeouts"), operation, "Default")
		switch {
		case exists && declaredLimit.IsValid():
			timeouts[strings.ToLower(operation)] = time.Duration(declaredLimit.Elem().Int())
		case takesContext:
			timeouts[strings.ToLower(operation)] = fallback
		}
	}
	return timeouts
}

// readSDKFields reads the fields of a subject, or of the block at a path in it.
func (r *reader) readSDKFields(subject *declared.Subject, path string, block reflect.Value) map[string]*declared.Field {
	schemas := field(block, "Schema")
	if isSet(block, "SchemaFunc") {
		schemas = field(block, "SchemaFunc").Call(nil)[0]
	}

	fields := map[string]*declared.Field{}
	for name, schema := range members(schemas) {
		readSDKConflictsAndNeeds(subject, path, name, schema)
		fields[name] = r.readSDKField(subject, childPath(path, name), schema)
	}
	return fields
}

// readSDKField returns the declarations of one SDKv2 attribute or block, with those nested in it. path is its dotted
// path. The conflicts and needs of nested fields are added to subject.
func (r *reader) readSDKField(subject *declared.Subject, path string, schema reflect.Value) *declared.Field {
	read := &declared.Field{
		Deprecation: textOf(field(schema, "Deprecated")),
		MinItems:    countOf(field(schema, "MinItems")),
		MaxItems:    countOf(field(schema, "MaxItems")),
	}
	r.readSDKDefault(read, schema)
	readSDKValueSettings(read, schema)

	// Elem is a schema.Resource in a block, and a schema.Schema in a collection of plain values.
	element := concrete(field(schema, "Elem"))
	switch {
	case !element.IsValid():
	case isSDKType(element.Type(), "Resource"):
		read.Fields = r.readSDKFields(subject, path, element)
	case isSDKType(element.Type(), "Schema"):
		readSDKValueSettings(read, element)
	}
	return read
}

// readSDKValueSettings records whether an SDKv2 schema has ForceNew, a DiffSuppressFunc, a StateFunc or a validator,
// and the choices that the validator lists. It is called for an attribute and again for the schema of its items, and
// both count for the attribute.
func readSDKValueSettings(into *declared.Field, schema reflect.Value) {
	if isSet(schema, "ForceNew") {
		into.Replacement = declared.AlwaysReplaces
	}
	into.SuppressesDiff = into.SuppressesDiff || isSet(schema, "DiffSuppressFunc")
	into.HasStateFunc = into.HasStateFunc || isSet(schema, "StateFunc")

	if validator := firstField(schema, "ValidateFunc", "ValidateDiagFunc"); validator.IsValid() {
		into.HasValidator = true
		into.Choices, into.IgnoresCase = sdkChoices(validator, sdkValueType(schema))
	}
}

// sdkValueType returns the name of a schema.Schema's type, such as "TypeString".
func sdkValueType(schema reflect.Value) string { return call(field(schema, "Type"), "String").String() }

// readSDKConflictsAndNeeds adds to a subject what an SDKv2 field's ConflictsWith, RequiredWith, AtLeastOneOf and
// ExactlyOneOf say. The field has that name in the block at the path parent, which is "" at the top level.
func readSDKConflictsAndNeeds(subject *declared.Subject, parent, name string, schema reflect.Value) {
	path := childPath(parent, name)
	addConflicts(subject, path, sdkPaths(schema, "ConflictsWith"))
	addRequired(subject, path, sdkPaths(schema, "RequiredWith"))

	// SDKv2 counts the field itself among those that these two list.
	if others := sdkPaths(schema, "AtLeastOneOf"); others != nil {
		addAtLeastOne(subject, parent, append(others, path))
	}
	if others := sdkPaths(schema, "ExactlyOneOf"); others != nil {
		addAtLeastOne(subject, parent, append(others, path))
		addAtMostOne(subject, append([]string{path}, others...))
	}
}

// sdkPaths returns the paths in an SDKv2 setting such as ConflictsWith, without their indexes, so "rule.0.port" becomes
// "rule.port".
func sdkPaths(schema reflect.Value, setting string) []string {
	var paths []string
	for _, path := range items(field(schema, setting)) {
		paths = append(paths, declared.WithoutIndexes(path.String()))
	}
	return paths
}
