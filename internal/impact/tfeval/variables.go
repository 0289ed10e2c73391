package tfeval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Constraint is the declared type of a variable, with the defaults of its optional attributes.
type Constraint struct {
	Type     cty.Type
	Defaults *typeexpr.Defaults
}

// Apply converts what a call gives a variable, as Terraform does, and reports whether that is possible.
func (c Constraint) Apply(given cty.Value) (cty.Value, bool) {
	if c.Defaults != nil && !given.IsNull() {
		given = c.Defaults.Apply(given)
	}
	converted, err := convert.Convert(given, c.Type)
	if err != nil {
		return c.Unknown(), false
	}
	return converted, true
}

// Unknown returns the value of a variable of which only the type is known.
func (c Constraint) Unknown() cty.Value {
	return cty.UnknownVal(c.Type.WithoutOptionalAttributesDeep())
}

// convertForVariable converts the value of a module's argument to the variable's type, and logs how that went.
func (e *evaluation) convertForVariable(argument hclsyntax.Expression, given cty.Value, constraint Constraint) cty.Value {
	// The conversion drops the attributes that the type does not declare, so only the others count as read.
	// narrowed has just those.
	const wholeArgument = "" // This is the path from the argument to the part that is read.
	narrowed := e.readAsDeclared(argument, wholeArgument, given, constraint.Type)
	converted, isPossible := constraint.Apply(narrowed)

	// The conversion has no expression of its own, and the argument's may be in the log already. So it gets an ID of
	// another type, which is the same in both releases' logs.
	id := declaredPart{argument: argument}
	e.log.addOperationAt(id, argument.Range(), e.tryOrConditional, []cty.Value{narrowed}, !isPossible)
	if !isPossible {
		// The variable is then unknown, so the fields cannot be traced into the module, which may use any of them.
		e.log.addUseOfWhole(id, argument.Range(), e.tryOrConditional, narrowed)
	}
	return converted
}

// declaredPart identifies an attribute that a variable's type declares, by the names that lead to it, as the type reads
// it from one argument.
type declaredPart struct {
	argument hclsyntax.Expression
	path     string
}

// readAsDeclared logs what the conversion to a variable's declared type reads from a module's argument, and returns the
// value with only that left. The type object({ arn = string }) reads a resource as .arn would, so it breaks if that
// field goes. path leads from the argument to the value, as "[].retry" does, and tells the log's entries apart.
func (e *evaluation) readAsDeclared(argument hclsyntax.Expression, path string, value cty.Value, declared cty.Type) cty.Value {
	if !hasElements(value) {
		return value
	}

	switch {
	case declared.IsObjectType() && isMapOrObject(value.Type()):
		return e.readDeclaredAttributes(argument, path, value, declared)
	case declared.IsMapType() && isMapOrObject(value.Type()):
		if len(providerObjectsOf(value)) > 0 {
			// To turn one of a provider's objects into a map reads every attribute of it.
			e.log.addUseOfWhole(declaredPart{argument, path + "[]"}, argument.Range(), e.tryOrConditional, value)
		}
		bare, _ := value.Unmark()
		members := bare.AsValueMap()
		for key, member := range members {
			traceable := withMarksOfCollection(value, member) // The marks say which of a provider's fields it is from.
			members[key] = e.readAsDeclared(argument, path+"[]", traceable, declared.ElementType())
		}
		return markedAsDependingOn(cty.ObjectVal(members), value) // The copy is sensitive if the original is.
	case declared.IsCollectionType() && isSequence(value.Type()):
		elements := elementsOf(value)
		for i, element := range elements {
			elements[i] = e.readAsDeclared(argument, path+"[]", element, declared.ElementType())
		}
		return markedAsDependingOn(cty.TupleVal(elements), value)
	}
	return value
}

// readDeclaredAttributes reads each attribute that a variable's object type declares from a value, and returns an
// object of just those. Each is logged as if the code had written .name. An optional attribute that the value lacks is
// left out, and a required one is unknown. path leads from the module's argument to the value, and tells the log's
// entries apart.
func (e *evaluation) readDeclaredAttributes(argument hclsyntax.Expression, path string, value cty.Value, declared cty.Type) cty.Value {
	attributes := map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(declared.AttributeTypes())) {
		s := step{id: declaredPart{argument, path + "." + name}, key: cty.StringVal(name), at: argument.Range()}
		g := unguarded
		if declared.AttributeOptional(name) {
			g = failureCaught // Its absence fails no plan, as if it were read inside try.
		}

		read := e.runGuarded(g, argument, func() cty.Value { return e.takeStep(value, s) })
		switch {
		case !read.hasFailed:
			attributes[name] = e.readAsDeclared(argument, path+"."+name, read.value, declared.AttributeType(name))
		case !declared.AttributeOptional(name):
			// The step's failure has been logged, and the conversion need not fail for it again.
			attributes[name] = cty.DynamicVal
		}
	}
	return markedAsDependingOn(cty.ObjectVal(attributes), value) // The copy is sensitive if the original is.
}
