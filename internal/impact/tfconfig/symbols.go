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
	// valueFromFiles returns what is known of it without any schema.
	valueFromFiles() staticValue
	// isAffected reports whether it depends on a resource that the upgrade changes.
	isAffected() bool
	// valuesInBothReleases returns its values under both releases. It is only for a symbol that is affected.
	valuesInBothReleases() tfeval.Values
}

// staticValue is what an expression comes to, where a provider's resources are unknown.
type staticValue struct {
	value cty.Value
	// dependsOn names something unknown that it depends on, for a report. It is empty where the reference itself says
	// most.
	dependsOn string
	// mayBeNull says that the code shows a way for an unknown value to be null.
	mayBeNull bool
}

// unaffected is embedded in the symbols that depend on no resource, and gives them the two methods that say so.
type unaffected struct{}

// isAffected is false, since the symbol depends on no resource that the upgrade could change.
func (unaffected) isAffected() bool { return false }

// valuesInBothReleases returns an unknown value for both the old and the new release. It exists only to complete the
// symbol interface: a symbol that depends on no changed resource is never asked for it, as valueFromFiles serves
// instead.
func (unaffected) valuesInBothReleases() tfeval.Values { return tfeval.Same(cty.DynamicVal) }

// fixed is a symbol whose value is known, such as a variable that has its default.
type fixed struct {
	unaffected
	value cty.Value
}

// valueFromFiles returns what the configuration's files alone tell of the symbol, without a plan or a schema. For a
// fixed symbol, such as a variable that is left at its default, that is its whole value.
func (f fixed) valueFromFiles() staticValue { return staticValue{value: f.value} }

// unknown is a symbol whose value the files do not show, such as a root module's variable.
type unknown struct {
	unaffected
	name string
	// valueType is cty.NilType if it is not known either.
	valueType cty.Type
	mayBeNull bool
}

// valueFromFiles returns an unknown value, of the symbol's type if it has one, and names the symbol as what it depends
// on.
func (u unknown) valueFromFiles() staticValue {
	value := cty.DynamicVal
	if u.valueType != cty.NilType {
		value = cty.UnknownVal(u.valueType)
	}
	return staticValue{value: value, dependsOn: u.name, mayBeNull: u.mayBeNull}
}

// definition is a symbol that has its value from an expression. Each of its answers is worked out once. It is set to
// something unknown beforehand, so that definitions which depend on each other come to an end.
type definition struct {
	expr hclsyntax.Expression
	in   environment
	// destination is where the value goes, such as to a local or a for_each.
	destination tfeval.Destination
	// variable is set if the expression is what a call gives a module's variable.
	variable *variable

	staticResult *staticValue
	affected     *bool
	values       *tfeval.Values
}

// valueFromFiles returns what the files alone tell of the value of a local, an output, a for_each or a module's
// argument. An argument is converted to its variable's type. The result is worked out once.
func (d *definition) valueFromFiles() staticValue {
	if d.staticResult == nil {
		d.staticResult = &staticValue{value: cty.DynamicVal} // A definition that leads back to itself finds this.
		result := d.in.evaluate(d.expr)
		result.value = d.unknownIfTooLarge(result.value)
		if d.variable != nil {
			result = d.variable.convertArgument(result)
		}
		d.staticResult = &result
	}
	return *d.staticResult
}

// isAffected reports whether the defining expression depends on a resource that the upgrade changes. The answer is
// worked out once, and is false meanwhile, so that definitions which refer to each other come to an end.
func (d *definition) isAffected() bool {
	if d.affected == nil {
		d.affected = new(false)
		*d.affected = d.in.isAffected(d.expr)
	}
	return *d.affected
}

// valuesInBothReleases returns the values of the defining expression under the old and the new release. Only the first
// call evaluates it, and records the fields that it reads.
func (d *definition) valuesInBothReleases() tfeval.Values {
	if d.values == nil {
		d.values = new(tfeval.Same(cty.DynamicVal)) // A definition that leads back to itself finds this.
		question := tfeval.Question{Expr: d.expr, To: d.destination}
		if d.variable != nil {
			question.Variable = &d.variable.Constraint
		}
		values := d.in.compare(question)
		*d.values = values.Map(d.unknownIfTooLarge)
	}
	return *d.values
}

// iterator is "each" in a block with for_each, or the iterator of a dynamic block.
type iterator struct {
	// forEach is the for_each. Its values in both releases are those of any one element.
	forEach *definition
}

// valueFromFiles returns an unknown value, since "each" or a dynamic block's iterator differs from one element to the
// next.
func (i iterator) valueFromFiles() staticValue { return staticValue{value: cty.DynamicVal} }

// isAffected reports whether the for_each depends on a resource that the upgrade changes.
func (i iterator) isAffected() bool { return i.forEach.isAffected() }

// valuesInBothReleases returns the iterator's value under each release: an object whose "key" is unknown, and whose
// "value" stands for any element of the for_each.
func (i iterator) valuesInBothReleases() tfeval.Values {
	return i.forEach.valuesInBothReleases().Map(func(element cty.Value) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"key": cty.DynamicVal, "value": element})
	})
}

// instance is one instance of a resource, a data source or the like.
type instance struct {
	config *Config
	key    schema.Key
}

// valueFromFiles returns an unknown value, since the files alone do not tell a resource's attributes.
func (i instance) valueFromFiles() staticValue { return staticValue{value: cty.DynamicVal} }

// isAffected reports whether the upgrade changes the resource's type. typesOf gives no old type for one that it leaves
// alone.
func (i instance) isAffected() bool {
	oldType, _ := i.config.comparison.typesOf(i.key)
	return oldType != nil
}

// valuesInBothReleases returns a value for the instance under each release, with the attributes of that release's
// schema.
func (i instance) valuesInBothReleases() tfeval.Values {
	oldType, newType := i.config.comparison.typesOf(i.key)
	return i.config.comparison.evaluator.Resource(i.key, oldType, newType)
}

// resource is all the instances of a block. The block is nil if it is in no file that was read.
type resource struct {
	instance
	block *hclsyntax.Block
}

// valuesInBothReleases returns what a name such as acme_queue.jobs refers to under each release: one instance, or a
// collection of them if its block has count or for_each.
func (r resource) valuesInBothReleases() tfeval.Values {
	oneInstance := r.instance.valuesInBothReleases()
	if r.block == nil {
		// The block is in no file that was read, so the value is marked to pass for an instance and for a collection.
		return oneInstance.Map(tfeval.Undeclared)
	}
	return allInstances(r.block, oneInstance)
}

// allInstances returns what the name of a resource or a module call refers to, given the values of one instance: a list
// of instances if its block has count, a map if it has for_each, and otherwise the instance itself.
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

// newModuleCall returns the symbol for module.NAME as a whole, which holds every output of the called module, child.
func newModuleCall(child *scope) moduleCall {
	call := moduleCall{block: child.call, outputs: map[string]symbol{}}
	for _, block := range child.blocks {
		if block.Type == "output" {
			call.outputs[block.Labels[0]] = child.output(block.Labels[0])
		}
	}
	return call
}

// valueFromFiles returns an unknown value. An output has a static value only where a reference names it, as
// module.app.url does.
func (m moduleCall) valueFromFiles() staticValue { return staticValue{value: cty.DynamicVal} }

// isAffected reports whether any of the module's outputs depends on a resource that the upgrade changes.
func (m moduleCall) isAffected() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(m.outputs)), symbol.isAffected)
}

// valuesInBothReleases returns what module.NAME refers to under each release: an object of its outputs, or a collection
// of such objects if the call has count or for_each.
func (m moduleCall) valuesInBothReleases() tfeval.Values {
	oldOutputs, newOutputs := map[string]cty.Value{}, map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(m.outputs)) {
		values := valuesOf(m.outputs[name])
		oldOutputs[name], newOutputs[name] = values.Old, values.New
	}
	return allInstances(m.block, tfeval.Values{Old: cty.ObjectVal(oldOutputs), New: cty.ObjectVal(newOutputs)})
}

// valuesOf returns a symbol's values under the old and the new release. One that depends on no changed resource has the
// same value under both, which is what the files alone tell of it.
func valuesOf(s symbol) tfeval.Values {
	if s.isAffected() {
		return s.valuesInBothReleases()
	}
	return tfeval.Same(s.valueFromFiles().value)
}
