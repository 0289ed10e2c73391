package diff

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// comparePulumiFunction compares two versions of a function: its arguments, the forms in which it can be called, and
// its result.
func (w *walker) comparePulumiFunction(s site, before, after *schema.Subject) {
	inputs := s.withDirection(schema.Input)
	inputs.at = entryRoot.In("inputs")
	inputs.role = schema.Inputs
	inputs.use = useOf(schema.KindFunction, before, schema.Inputs)
	w.compareArguments(inputs, before, after)

	w.compareOutputOnly(before.Function.OutputOnly, after.Function.OutputOnly)

	outputs := s.withDirection(schema.Output)
	outputs.at = entryRoot.In("outputs")
	outputs.role = schema.Outputs
	outputs.use = asOutput
	w.compareResults(outputs, before.Part(schema.Outputs), after.Part(schema.Outputs))
}

// compareArguments compares a Pulumi function's inputs. The SDKs give a function without inputs no parameter for them,
// so gaining the first or losing the last changes its signature, even if they are optional.
func (w *walker) compareArguments(s site, before, after *schema.Subject) {
	was, is := argumentNames(before), argumentNames(after)
	switch {
	case len(was) == 0 && len(is) > 0:
		w.note(s, finding.SignatureChanged).as(finding.ArgumentsAdded).to(finding.Names(is))
	case len(was) > 0 && len(is) == 0:
		w.note(s, finding.SignatureChanged).as(finding.ArgumentsRemoved).from(finding.Names(was))
		w.suppressRemovalOfTypesIn(before.Part(schema.Inputs))
	default:
		w.comparePart(s, before, after)
		w.comparePositional(s, before.Function.Positional, after.Function.Positional)
	}
}

// methodReceiver is the input by which a method's function gets its resource.
const methodReceiver = "__self__"

// argumentNames names the inputs that callers pass to a function. The receiver of a method is not among them.
func argumentNames(function *schema.Subject) []string {
	inputs := function.Part(schema.Inputs)
	if inputs == nil {
		return nil
	}

	var names []string
	for _, field := range inputs.Fields {
		if field.Name != methodReceiver {
			names = append(names, field.Name)
		}
	}
	return names
}

// comparePositional compares the order of a function's arguments. A list is empty where the function takes them as one object.
// Calls go on working only if the arguments that stay come first, and in their old order.
func (w *walker) comparePositional(s site, before, after []string) {
	kept := inBoth(before, after)
	switch {
	case len(before) == 0 && len(after) > 0:
		w.note(s, finding.SignatureChanged).as(finding.ArgumentsNowPositional)
	case len(before) > 0 && len(after) == 0:
		w.note(s, finding.SignatureChanged).as(finding.ArgumentsNowObject)
	case !slices.Equal(kept, after[:len(kept)]):
		d := w.note(s, finding.SignatureChanged).as(finding.ArgumentsReordered)
		d.from(finding.Name(strings.Join(before, ", "))).to(finding.Name(strings.Join(after, ", ")))
	}
}

// compareOutputOnly notes that the SDKs have lost or gained the plain form of a Pulumi function. A function normally
// has two forms: getQueue, which takes and returns plain values, and getQueueOutput, which works with Pulumi's Outputs.
// An output-only function has just the second.
func (w *walker) compareOutputOnly(wasOutputOnly, isOutputOnly bool) {
	switch {
	case isOutputOnly && !wasOutputOnly:
		w.note(wholeSubject, finding.SignatureChanged).as(finding.PlainFormRemoved)
	case wasOutputOnly && !isOutputOnly:
		w.note(wholeSubject, finding.ConstraintLoosened).as(finding.PlainFormAdded)
	}
}

// compareResults compares what a Pulumi function returns: an object of outputs, a single value, or nothing (nil).
// Switching between those three changes the function's signature in the SDKs. So does switching between a plain result
// and one that is wrapped in an Output.
func (w *walker) compareResults(s site, before, after *schema.Type) {
	switch {
	case before == nil && after == nil:
		return
	case before == nil:
		w.note(s, finding.SignatureChanged).as(finding.ResultAdded)
	case after == nil:
		w.note(s, finding.SignatureChanged).as(finding.ResultRemoved)
		w.suppressRemovalOfTypesIn(before)
	case (before.Shape == schema.Object) != (after.Shape == schema.Object):
		w.note(s, finding.SignatureChanged).as(finding.ResultRetyped).from(finding.Type{Type: before}).to(finding.Type{Type: after})
		w.suppressRemovalOfTypesIn(before)
	default:
		if before.Plain != after.Plain {
			w.note(s, finding.SignatureChanged).as(finding.ResultPlainToggled)
		}
		s.element = finding.FunctionResult
		w.compareTypes(s.withTypes(before, after), before, after)
	}
}
