package apiserver

import (
	"context"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// ruleSet runs the CEL rules of one version of a CRD. The server compiles all of them at once, which for a large CRD takes
// most of a second. An object reaches only a few, so a field's rules are compiled when the first object has that field.
type ruleSet struct {
	schema *structuralschema.Structural
	// root is the server's tree of validators. It has a branch for each field that some object has had.
	root *cel.Validator
}

// newRuleSet returns the rules of a schema, none of which is compiled yet.
func newRuleSet(schema *structuralschema.Structural) *ruleSet { return &ruleSet{schema: schema} }

// check runs a CRD version's CEL rules on an object, and returns the faults that they find. It first compiles the rules
// of any fields that no earlier object had. stored is the object that this one replaces, or nil.
func (r *ruleSet) check(ctx context.Context, object, stored map[string]any, options ...cel.Option) field.ErrorList {
	const isResource = true // The root is a whole Kubernetes object, whose rules can also read its kind and name.
	r.root = extendValidator(r.root, r.schema, isResource, object)
	faults, _ := r.root.Validate(ctx, nil, r.schema, object, stored, celconfig.RuntimeCELCostBudget, options...)
	return faults
}

// extendValidator adds to a validator the compiled CEL rules of each field and item that a value has, and returns it.
// For nil, it starts a new one. Rules are thus only compiled once some object needs them. isResource says that the
// value is a whole Kubernetes object, whose rules can also read its kind and its name.
func extendValidator(
	validator *cel.Validator, schema *structuralschema.Structural, isResource bool, value any,
) *cel.Validator {
	if validator == nil {
		validator = ownValidator(schema, isResource)
	}

	switch value := value.(type) {
	case []any:
		for _, item := range value {
			if items := schema.Items; items != nil {
				validator.Items = extendValidator(validator.Items, items, items.XEmbeddedResource, item)
			}
		}
	case map[string]any:
		for name, member := range value {
			extendForMember(validator, schema, name, member)
		}
	}
	return validator
}

// extendForMember adds to the validator of an object or a map the compiled CEL rules for one of its members, and for
// all that is inside that member. A declared field has a validator of its own, while all the values of a map share one.
func extendForMember(validator *cel.Validator, schema *structuralschema.Structural, name string, member any) {
	if property, isDeclared := schema.Properties[name]; isDeclared {
		var earlier *cel.Validator
		if known, isKnown := validator.Properties[name]; isKnown {
			earlier = &known
		}
		validator.Properties[name] = *extendValidator(earlier, &property, property.XEmbeddedResource, member)
		return
	}

	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Structural != nil {
		values := schema.AdditionalProperties.Structural
		earlier := validator.AdditionalProperties
		validator.AdditionalProperties = extendValidator(earlier, values, values.XEmbeddedResource, member)
	}
}

// ownValidator compiles the CEL rules of one schema, without those of its fields and items. isResource says that the
// schema is that of a whole Kubernetes object, whose rules can also read its kind and its name.
func ownValidator(schema *structuralschema.Structural, isResource bool) *cel.Validator {
	validator := &cel.Validator{Schema: schema}
	if len(schema.XValidations) > 0 {
		// NewValidator would compile the inner rules too, so it gets a copy that has only these.
		own := withoutRules(schema)
		own.XValidations = schema.XValidations
		validator = cel.NewValidator(own, isResource, celconfig.PerCallLimit)
	}
	// extendValidator adds each field's validator to this map, once some object has that field.
	validator.Properties = map[string]cel.Validator{}
	return validator
}

// withoutRules returns a copy of a schema that has no CEL rules at any depth.
func withoutRules(schema *structuralschema.Structural) *structuralschema.Structural {
	bare := *schema
	bare.XValidations = nil
	if schema.Items != nil {
		bare.Items = withoutRules(schema.Items)
	}
	if extra := schema.AdditionalProperties; extra != nil && extra.Structural != nil {
		bare.AdditionalProperties = &structuralschema.StructuralOrBool{Bool: extra.Bool, Structural: withoutRules(extra.Structural)}
	}
	if schema.Properties != nil {
		bare.Properties = make(map[string]structuralschema.Structural, len(schema.Properties))
		for name, property := range schema.Properties {
			bare.Properties[name] = *withoutRules(&property)
		}
	}
	return &bare
}
