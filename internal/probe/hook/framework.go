//go:build go1.21

package hook

import (
	"reflect"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/declared"
)

// frameworkLists has the method by which a provider on the plugin framework lists each kind of subject.
var frameworkLists = map[declared.Kind]string{
	declared.Resource:          "Resources",
	declared.DataSource:        "DataSources",
	declared.EphemeralResource: "EphemeralResources",
}

// readFrameworkProvider reads the declarations of a provider on the plugin framework: its own block, and each resource,
// data source and ephemeral resource. A subject whose code panics is left out.
func (r *reader) readFrameworkProvider(provider reflect.Value) {
	survives(func() { r.add(declared.ProviderBlock, "", readFrameworkSubject(provider)) })

	// Each subject builds its name from the provider's, which it is given in the request to its Metadata method.
	providerName := textOf(field(responseOf(provider, "Metadata", nil), "TypeName"))
	request := map[string]string{"ProviderTypeName": providerName}
	for kind, list := range frameworkLists {
		for _, constructor := range items(call(provider, list)) {
			survives(func() {
				subject := constructor.Call(nil)[0]
				metadata := responseOf(subject, "Metadata", request)
				name := textOf(field(metadata, "TypeName"))
				r.add(kind, name, readFrameworkSubject(subject))
			})
		}
	}
}

// readFrameworkSubject reads a resource, a data source, an ephemeral resource or the provider's own block.
// Each optional feature is a method that the value has or lacks.
func readFrameworkSubject(value reflect.Value) *declared.Subject {
	subject := &declared.Subject{
		Library:           declared.Framework,
		File:              fileOfMethod(value, "Schema"),
		HasImporter:       hasMethods(value, "ImportState"),
		HasStateMover:     len(items(call(value, "MoveState"))) > 0,
		StateUpgraders:    versionKeys(call(value, "UpgradeState")),
		IdentityUpgraders: versionKeys(call(value, "UpgradeIdentity")),
		HasPlanCode:       hasMethods(value, "ModifyPlan"),
		HasValidationCode: hasMethods(value, "ValidateConfig"),
	}

	// Unlike the methods above, Schema returns nothing and fills in a response. Its request needs no values, hence nil.
	response := responseOf(value, "Schema", nil)
	schema := field(response, "Schema")
	root := place{subject: subject, field: &subject.Body}
	subject.Body.Deprecation = textOf(field(schema, "DeprecationMessage"))
	root.readFields(schema)
	for _, validator := range items(call(value, "ConfigValidators")) {
		root.readConfigValidator(validator)
	}
	return subject
}

// versionKeys lists, in order, the versions that a framework resource can upgrade from: the keys of the map that its
// UpgradeState or UpgradeIdentity method returns.
func versionKeys(upgraders reflect.Value) []int64 {
	if isNil(upgraders) {
		return nil
	}
	var versions []int64
	for _, key := range upgraders.MapKeys() {
		versions = append(versions, key.Int())
	}
	slices.Sort(versions)
	return versions
}

// fileOfMethod returns the path of the Go file with the code of a value's named method, or "" if it has none.
func fileOfMethod(of reflect.Value, name string) string {
	// The method may be declared on T or on *T. T is tried first: if it has the method, then *T has only a wrapper that
	// the compiler generated, which has no source file.
	target := concrete(of).Type()
	for _, receiver := range []reflect.Type{target, reflect.PointerTo(target)} {
		if found, exists := receiver.MethodByName(name); exists {
			return fileOf(found.Func)
		}
	}
	return ""
}
