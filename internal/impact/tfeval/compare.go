package tfeval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Destination is where the value of an expression goes.
type Destination uint8

// The destinations.
const (
	// ToName is a local, a module's variable or an output, whose uses are looked at in their turn.
	ToName Destination = iota
	// ToUnknown is any place that may use all of the value.
	ToUnknown
	// ToArgument is like ToUnknown, and is a resource's argument.
	ToArgument
	// ToRootOutput is like ToUnknown, and takes nothing sensitive. Neither does the ID in an import block.
	ToRootOutput
	// ToForEach is the for_each of a resource or a module, whose keys must not be sensitive.
	ToForEach
	// ToDynamicBlock is the for_each of a dynamic block.
	ToDynamicBlock
)

// Question is an expression to evaluate under both releases.
type Question struct {
	Expr  hclsyntax.Expression
	Names Names
	To    Destination
	// Variable is the declared type of the module's variable that takes the value, and nil for any other destination.
	Variable *Constraint
}

// Compare evaluates an expression under both releases. It returns its two values, and each use that it makes of a
// resource's field, with whether that still works. For a for_each, the values are those of any one element.
func (s *Shapes) Compare(q Question) (Values, []Read) {
	before := &evaluation{resolveName: q.Names, log: newLog(s)}
	after := &evaluation{resolveName: q.Names, log: newLog(s), isNew: true}
	values := Values{Old: before.answer(q), New: after.answer(q)}
	reads := compareLogs(before.log, after.log)

	// A root output or a for_each fails if a field in it becomes sensitive, and a resource's argument passes that on.
	// So the fields that reach those count as uses too. They are taken from the old value, which holds what the code
	// uses today.
	switch q.To {
	case ToRootOutput:
		reads = append(reads, fieldsExposedByOutput(q.Expr.Range(), values.Old)...)
	case ToArgument:
		// An argument may be sensitive, so its fields are listed as passed to a resource, and not as exposed.
		for _, read := range fieldsExposedByOutput(q.Expr.Range(), values.Old) {
			read.Use = SetsArgument
			reads = append(reads, read)
		}
	case ToForEach:
		// Its elements may be sensitive, so only what the collection itself was made from counts.
		reads = append(reads, fieldsExposedByMarks(q.Expr.Range(), values.Old.Marks())...)
	}

	if q.To == ToForEach || q.To == ToDynamicBlock {
		// The logs so far have been compared. With new ones, the second comparison adds only the reads of the
		// iteration.
		before.log, after.log = newLog(s), newLog(s)
		values = Values{Old: before.anyElement(q.Expr, values.Old), New: after.anyElement(q.Expr, values.New)}
		reads = append(reads, compareLogs(before.log, after.log)...)
	}
	return values, reads
}

// answer evaluates q's expression under one release, and returns its value. It also logs what Terraform then does with
// it: the check of its references, the conversion to a module variable's type, or its use as a whole.
func (e *evaluation) answer(q Question) cty.Value {
	value := e.value(q.Expr, rootContext)
	e.validateReferences(q.Expr)

	if q.Variable != nil {
		value = e.convertForVariable(q.Expr, value, *q.Variable)
	}

	// A value that goes to a local or a for_each is traced further, so it is logged where it is used. One that goes to
	// a resource's argument, a root output or an unknown place is not, and any part of it may be used.
	isEndOfTrace := q.To == ToUnknown || q.To == ToArgument || q.To == ToRootOutput
	if isEndOfTrace {
		e.log.addUseOfWhole(q.To, q.Expr.Range(), e.tryOrConditional, value)
	}
	return value
}

// validateReferences evaluates each direct reference to a resource once more, by itself, so that its failure is logged
// as unguarded. Terraform checks such references against the schema before it evaluates anything, so even
// try(acme_queue.jobs.gone, null) fails.
func (e *evaluation) validateReferences(expr hclsyntax.Expression) {
	type directReference struct {
		resource Values
		steps    hcl.Traversal
	}
	var references []directReference
	underOld := &evaluation{log: newLog(e.log.shapes)}
	for _, reference := range expr.Variables() {
		if named := e.resolveName(reference); named.IsResource {
			stepsAfterName := reference[named.Length:]
			references = append(references, directReference{resource: named.Values, steps: stepsAfterName})
			underOld.traverse(named.Old, stepsAfterName) // This is only to count the failures.
		}
	}

	// OpenTofu checks only the attribute's name. Code that Terraform refused all along, such as
	// try(queue.stats.depth, queue.stats[0].depth), can only be meant for OpenTofu.
	isForOpenTofu := underOld.failures > 0
	for _, reference := range references {
		value := e.valueInThisRelease(reference.resource)
		for i := range reference.steps {
			container := value
			value = e.traverse(container, reference.steps[i:i+1]) // This logs the step.
			wasAttributeOfResource := len(providerObjectsOf(container)) > 0
			if isForOpenTofu && wasAttributeOfResource {
				break
			}
		}
	}
}

// anyElement returns one value that stands for any element of a for_each, whose expression and value are given. It logs
// the iteration, as failed if the value is neither a collection nor null. The log has to be empty beforehand.
func (e *evaluation) anyElement(expr hclsyntax.Expression, collection cty.Value) cty.Value {
	// An unknown collection is replaced by one with a single element, so that there is an element to return.
	iterable := e.traceableCollection(expr, expr.Range(), collection)
	canIterate := hasElements(iterable)
	hasFailed := !canIterate && !collection.IsNull()
	e.log.addOperation(expr, e.tryOrConditional, []cty.Value{collection}, hasFailed)
	if !canIterate {
		return cty.DynamicVal
	}
	elements := bareElements(iterable)
	return e.standInForAny(nil, expr.Range(), elements) // The log holds only this for_each, so no ID is needed.
}

// CompareSteps takes the steps of a traversal on a resource under both releases, as Terraform does with each entry of
// ignore_changes. It returns what they read.
func (s *Shapes) CompareSteps(resource Values, traversal hcl.Traversal) []Read {
	before := &evaluation{log: newLog(s)}
	after := &evaluation{log: newLog(s), isNew: true}
	before.traverse(resource.Old, traversal)
	after.traverse(resource.New, traversal)
	return compareLogs(before.log, after.log)
}
