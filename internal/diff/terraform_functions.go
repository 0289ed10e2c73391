package diff

import (
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareTerraformFunction compares the result and the parameters of a Terraform provider's function. Parameters are
// paired by position. If their number changed, only that is reported, and they are not compared one by one.
func (w *walker) compareTerraformFunction(before, after *schema.Subject) {
	result := site{
		at:        entryRoot.In("return_type"),
		role:      schema.Outputs,
		direction: schema.Output,
		element:   finding.FunctionResult,
	}
	w.comparePart(result, before, after)

	was, is := before.Function, after.Function
	if len(was.Parameters) != len(is.Parameters) {
		d := w.note(site{direction: schema.Input}, finding.SignatureChanged).as(finding.ParametersChanged)
		d.from(finding.Count(len(was.Parameters))).to(finding.Count(len(is.Parameters)))
		return
	}

	for i := range was.Parameters {
		w.compareParameter(was.Parameters[i], is.Parameters[i])
	}
	w.compareVariadic(was.Variadic, is.Variadic)
}

// compareVariadic compares a function's last parameter that takes any number of arguments. It is nil on a side that has none.
func (w *walker) compareVariadic(before, after *schema.Field) {
	s := site{direction: schema.Input}
	switch {
	case before != nil && after != nil:
		w.compareParameter(before, after)
	case before != nil:
		w.note(s, finding.SignatureChanged).as(finding.VariadicRemoved).from(finding.Name(before.Name))
	case after != nil:
		w.note(s, finding.ConstraintLoosened).as(finding.VariadicAdded).to(finding.Name(after.Name))
	}
}

// compareParameter compares the types of two parameters in the same position, and whether they take null.
// Their names are only documentation. A parameter that the model has as required is one that refuses null.
func (w *walker) compareParameter(before, after *schema.Field) {
	s := site{at: after.At, direction: schema.Input, element: finding.Parameter}.withTypes(before.Type, after.Type)
	w.within(before.Name, func() {
		w.compareTypes(s, before.Type, after.Type)
		w.compareRestriction(s, before.Required.IsInput(), after.Required.IsInput(), finding.NullRefused, finding.NullAccepted)
	})
}
