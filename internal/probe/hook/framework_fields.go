//go:build go1.21

package hook

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/declared"
)

// frameworkModule begins the import paths of the plugin framework, and those of its makers' validators and timeouts.
const frameworkModule = "github.com/hashicorp/terraform-plugin-framework"

// isFrameworkType reports whether a value is of a type that comes with the framework, and so is not the provider's own code.
func isFrameworkType(value reflect.Value) bool {
	return strings.HasPrefix(concrete(value).Type().PkgPath(), frameworkModule)
}

// place is a field of a subject on the framework, while it is being read.
type place struct {
	subject *declared.Subject
	field   *declared.Field
	// steps leads from the subject to the field. It has anyElement for each collection on the way, since
	// a validator's relative path counts those too.
	steps []string
}

// anyElement is the step from a list, a set or a map to one of its elements.
const anyElement = "*"

// step returns a copy of the place whose path is longer by one step: an attribute's name, or anyElement to go into a
// collection. What is read there still goes to the same declared field, unless the caller sets another.
func (p place) step(name string) place {
	p.steps = append(slices.Clip(p.steps), name)
	return p
}

// dotted joins the steps to a field into a path, without those into collections. So "rule", "*" and "port" give
// "rule.port".
func dotted(steps []string) string {
	names := slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return step == anyElement })
	return strings.Join(names, ".")
}

// readFields reads the attributes and the blocks of a schema, or of a nested object.
func (p place) readFields(object reflect.Value) {
	for _, sort := range []string{"Attributes", "Blocks"} {
		for name, attribute := range members(field(object, sort)) {
			child := p.step(name)
			// Whatever replaces the resource for an object does so for each of its fields.
			child.field = &declared.Field{Replacement: p.field.Replacement}
			child.readField(attribute)

			if p.field.Fields == nil {
				p.field.Fields = map[string]*declared.Field{}
			}
			p.field.Fields[name] = child.field
		}
	}
}

// readField reads an attribute or a block, with all that it nests.
func (p place) readField(attribute reflect.Value) {
	p.field.Deprecation = textOf(field(attribute, "DeprecationMessage"))
	p.readDefault(field(attribute, "Default"))
	p.readObject(attribute)

	// A single nested object has its fields in the attribute itself, and a collection has them in its NestedObject.
	if element := field(attribute, "NestedObject"); element.IsValid() {
		p.step(anyElement).readObject(element)
	}
}

// readObject records the plan modifiers, the validators, the custom type and the nested fields of a framework attribute
// or block. The NestedObject of a collection has the same settings, so it is read in the same way.
func (p place) readObject(object reflect.Value) {
	for _, modifier := range items(field(object, "PlanModifiers")) {
		p.readPlanModifier(modifier)
	}
	for _, validator := range items(field(object, "Validators")) {
		p.readValidator(validator)
	}
	p.readCustomType(field(object, "CustomType"))
	p.readFields(object)
}

// readCustomType records what a framework attribute's custom type, if it has one, does by itself: whether it validates
// its values, and whether it takes different values as equal, which suppresses a diff.
func (p place) readCustomType(customType reflect.Value) {
	if isNil(customType) {
		return
	}
	value := call(customType, "ValueType")
	p.field.HasValidator = p.field.HasValidator || hasMethods(customType, "Validate") || hasMethods(value, "ValidateAttribute")
	p.field.SuppressesDiff = p.field.SuppressesDiff || methodLike(value, "", "SemanticEquals") != ""
}

// methodLike returns the name of a value's method that has a prefix and a suffix, or "". The framework names some
// methods after the attribute's type, as with DefaultString and DefaultBool.
func methodLike(of reflect.Value, prefix, suffix string) string {
	t := reflect.TypeOf(of.Interface())
	for i := 0; t != nil && i < t.NumMethod(); i++ {
		if name := t.Method(i).Name; strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			return name
		}
	}
	return ""
}

// readPlanModifier records what a plan modifier does to the field. It knows the framework's own RequiresReplace and
// UseStateForUnknown, with their variants, by the names of their types. Any other could do anything, so it is only
// counted, and the subject is marked as having code that only a plan can show.
func (p place) readPlanModifier(modifier reflect.Value) {
	name := concrete(modifier).Type().Name()
	switch {
	case isFrameworkType(modifier) && name == "requiresReplaceIfModifier":
		p.readCondition(field(modifier, "ifFunc"))
	case isFrameworkType(modifier) && strings.HasPrefix(name, "use") && strings.Contains(name, "StateForUnknown"):
		p.field.KeepsState = true
	default:
		p.field.OwnModifiers++
		p.subject.HasPlanCode = true
	}
}

// builtInConditions has the files of the framework in which RequiresReplace and RequiresReplaceIfConfigured give
// RequiresReplaceIf its condition. All three have one type, and the names of closures change between builds.
var builtInConditions = map[string]declared.Replacement{
	"requires_replace.go":               declared.AlwaysReplaces,
	"requires_replace_if_configured.go": declared.ReplacesIfConfigured,
}

// readCondition records when a change to the field replaces the resource, given the condition function of its
// RequiresReplaceIf modifier. RequiresReplace and RequiresReplaceIfConfigured are that modifier with a condition of the
// framework's own, which is told by the file that has its code. Any other condition is the provider's, and may or may
// not hold.
func (p place) readCondition(condition reflect.Value) {
	file := fileOf(condition)
	replacement, isBuiltIn := builtInConditions[path.Base(file)]
	if !isBuiltIn || !strings.Contains(file, frameworkModule) {
		replacement = declared.SometimesReplaces
		p.subject.HasPlanCode = true
	}
	p.field.Replacement = max(p.field.Replacement, replacement)
}

// readDefault records the Default of a framework attribute, if it has one. One of the framework's own, such as
// StaticString, is asked for its value. Any other is the provider's code, whose value only a plan can show.
func (p place) readDefault(source reflect.Value) {
	switch {
	case isNil(source):
	case isFrameworkType(source):
		// The method is named after the attribute's type, as DefaultString is. Its request needs no fields set.
		const anySuffix = ""
		defaultMethod := methodLike(source, "Default", anySuffix)
		response := responseOf(source, defaultMethod, nil)
		if value := plainValue(field(response, "PlanValue")); value != nil {
			p.field.Default = asJSON(value)
		}
	default:
		p.field.DefaultVaries = true
		p.subject.HasPlanCode = true
	}
}

// plainValue turns one of the framework's values, such as a types.String, into Go's own types, so that it can be
// written as JSON. The value's methods tell its type. It returns nil for one that is null or unknown.
func plainValue(value reflect.Value) any {
	if call(value, "IsNull").Bool() || call(value, "IsUnknown").Bool() {
		return nil
	}

	for _, accessor := range []string{"ValueString", "ValueBool", "ValueInt64", "ValueInt32", "ValueFloat64", "ValueFloat32"} {
		if hasMethods(value, accessor) {
			return call(value, accessor).Interface()
		}
	}
	switch {
	case hasMethods(value, "ValueBigFloat"):
		return call(call(value, "ValueBigFloat"), "Float64").Interface()
	case hasMethods(value, "UnderlyingValue"):
		return plainValue(call(value, "UnderlyingValue"))
	case hasMethods(value, "Attributes"):
		return plainCollection(call(value, "Attributes"))
	}
	return plainCollection(call(value, "Elements"))
}

// plainCollection turns a slice or a map of the framework's values into Go's own types. A map loses its null members.
func plainCollection(collection reflect.Value) any {
	if collection.Kind() == reflect.Slice {
		list := []any{}
		for _, item := range items(collection) {
			list = append(list, plainValue(item))
		}
		return list
	}

	object := map[string]any{}
	for name, member := range members(collection) {
		if plain := plainValue(member); plain != nil {
			object[name] = plain
		}
	}
	return object
}
