package tfconfig

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// symbol is what a reference can begin with.
type symbol interface {
	// plain returns what is known of it without any schema.
	plain() plainValue
	// isWatched reports whether it depends on a resource that the upgrade changes.
	isWatched() bool
	// compared returns its values under both releases. It is only for a symbol that is watched.
	compared() tfeval.Values
}

// plainValue is what an expression comes to, where a provider's resources are unknown.
type plainValue struct {
	value cty.Value
	// dependsOn names something unknown that it depends on, for a report. It is empty where the reference itself says most.
	dependsOn string
	// mayBeNull says that the code shows a way for an unknown value to be null.
	mayBeNull bool
}

// unwatched is embedded in the symbols that depend on no resource, and gives them the two methods that say so.
type unwatched struct{}

func (unwatched) isWatched() bool         { return false }
func (unwatched) compared() tfeval.Values { return tfeval.Same(cty.DynamicVal) }

// fixed is a symbol whose value is known, such as a variable that has its default.
type fixed struct {
	unwatched
	value cty.Value
}

func (f fixed) plain() plainValue { return plainValue{value: f.value} }

// unknown is a symbol whose value the files do not show, such as a root module's variable.
type unknown struct {
	unwatched
	name string
	// valueType is cty.NilType if it is not known either.
	valueType cty.Type
	mayBeNull bool
}

func (u unknown) plain() plainValue {
	value := cty.DynamicVal
	if u.valueType != cty.NilType {
		value = cty.UnknownVal(u.valueType)
	}
	return plainValue{value: value, dependsOn: u.name, mayBeNull: u.mayBeNull}
}

// definition is a symbol that has its value from an expression. Each of its answers is worked out once. It is set to
// something unknown beforehand, so that definitions which depend on each other come to an end.
type definition struct {
	expr hclsyntax.Expression
	in   environment
	to   tfeval.Destination
	// variable is set if the expression is what a call gives a module's variable.
	variable *variable

	plainResult *plainValue
	watched     *bool
	values      *tfeval.Values
}

func (d *definition) plain() plainValue {
	if d.plainResult == nil {
		d.plainResult = &plainValue{value: cty.DynamicVal}
		result := d.in.evaluate(d.expr)
		result.value = d.withinLimits(result.value)
		if d.variable != nil {
			result = d.variable.given(result)
		}
		d.plainResult = &result
	}
	return *d.plainResult
}

func (d *definition) isWatched() bool {
	if d.watched == nil {
		d.watched = new(false)
		*d.watched = d.in.isWatched(d.expr)
	}
	return *d.watched
}

func (d *definition) compared() tfeval.Values {
	if d.values == nil {
		d.values = new(tfeval.Same(cty.DynamicVal))
		question := tfeval.Question{Expr: d.expr, To: d.to}
		if d.variable != nil {
			question.Variable = &d.variable.Constraint
		}
		*d.values = d.in.compare(question).Map(d.withinLimits)
	}
	return *d.values
}

// iterator is "each" in a block with for_each, or the iterator of a dynamic block.
type iterator struct {
	// element is the for_each, whose compared values are those of one element.
	element *definition
}

func (i iterator) plain() plainValue { return plainValue{value: cty.DynamicVal} }
func (i iterator) isWatched() bool   { return i.element.isWatched() }

func (i iterator) compared() tfeval.Values {
	return i.element.compared().Map(func(element cty.Value) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"key": cty.DynamicVal, "value": element})
	})
}

// instance is one instance of a resource, a data source or the like.
type instance struct {
	config *Config
	key    schema.Key
}

func (i instance) plain() plainValue { return plainValue{value: cty.DynamicVal} }

func (i instance) isWatched() bool {
	oldType, _ := i.config.comparison.typesOf(i.key)
	return oldType != nil
}

func (i instance) compared() tfeval.Values {
	oldType, newType := i.config.comparison.typesOf(i.key)
	return i.config.comparison.shapes.Resource(i.key, oldType, newType)
}

// resource is all the instances of a block. The block is nil if it is in no file that was read.
type resource struct {
	instance
	block *hclsyntax.Block
}

func (r resource) compared() tfeval.Values {
	if r.block == nil {
		return r.instance.compared().Map(tfeval.Undeclared)
	}
	return allInstances(r.block, r.instance.compared())
}

// allInstances returns the values of a resource's or a module's block, given those of one instance.
func allInstances(block *hclsyntax.Block, one tfeval.Values) tfeval.Values {
	switch {
	case Argument(block, "count") != nil:
		return one.Map(tfeval.Counted)
	case Argument(block, "for_each") != nil:
		return one.Map(func(value cty.Value) cty.Value { return tfeval.Keyed(value, block.TypeRange) })
	}
	return one
}

// moduleCall is all the outputs of all the instances of a module block.
type moduleCall struct {
	block   *hclsyntax.Block
	outputs map[string]symbol
}

// newModuleCall returns the symbol of the call that a scope belongs to.
func newModuleCall(child *scope) moduleCall {
	call := moduleCall{block: child.call, outputs: map[string]symbol{}}
	for _, block := range child.blocks {
		if block.Type == "output" {
			call.outputs[block.Labels[0]] = child.output(block.Labels[0])
		}
	}
	return call
}

func (m moduleCall) plain() plainValue { return plainValue{value: cty.DynamicVal} }

func (m moduleCall) isWatched() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(m.outputs)), symbol.isWatched)
}

func (m moduleCall) compared() tfeval.Values {
	oldOutputs, newOutputs := map[string]cty.Value{}, map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(m.outputs)) {
		values := valuesOf(m.outputs[name])
		oldOutputs[name], newOutputs[name] = values.Old, values.New
	}
	return allInstances(m.block, tfeval.Values{Old: cty.ObjectVal(oldOutputs), New: cty.ObjectVal(newOutputs)})
}

// valuesOf returns the values of any symbol under both releases.
func valuesOf(s symbol) tfeval.Values {
	if s.isWatched() {
		return s.compared()
	}
	return tfeval.Same(s.plain().value)
}
