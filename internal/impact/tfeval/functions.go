package tfeval

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// treatment is what a function does with its arguments.
type treatment uint8

const (
	// consumes is for a function that computes something from all that its arguments hold. It is assumed of every
	// function that is not in the table.
	consumes treatment = iota
	// dependsOnShape is for one that looks only at the outermost level of its arguments.
	dependsOnShape
	// passesOn is for one whose result holds its arguments or their elements, so that they can still be read from it.
	passesOn
)

// builtin is one of Terraform's functions.
type builtin struct {
	function.Function
	treatment treatment
}

// builtins has the functions that arguments and references are often put together with. try, can, lookup and length
// have code of their own.
var builtins = map[string]builtin{
	"chunklist":       {stdlib.ChunklistFunc, passesOn},
	"coalesce":        {coalesceFunc, passesOn},
	"coalescelist":    {stdlib.CoalesceListFunc, passesOn},
	"compact":         {stdlib.CompactFunc, passesOn},
	"concat":          {stdlib.ConcatFunc, passesOn},
	"distinct":        {stdlib.DistinctFunc, passesOn},
	"element":         {stdlib.ElementFunc, passesOn},
	"ephemeralasnull": {identityFunc, passesOn},
	"flatten":         {stdlib.FlattenFunc, passesOn},
	"merge":           {stdlib.MergeFunc, passesOn},
	"one":             {oneFunc, passesOn},
	"reverse":         {stdlib.ReverseListFunc, passesOn},
	"sensitive":       {identityFunc, passesOn},
	"setproduct":      {stdlib.SetProductFunc, passesOn},
	"slice":           {stdlib.SliceFunc, passesOn},
	"tolist":          {stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), passesOn},
	"tomap":           {stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), passesOn},
	"toset":           {stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), passesOn},
	"values":          {stdlib.ValuesFunc, passesOn},
	"zipmap":          {stdlib.ZipmapFunc, passesOn},

	"keys": {stdlib.KeysFunc, dependsOnShape},

	"contains":     {stdlib.ContainsFunc, consumes},
	"format":       {stdlib.FormatFunc, consumes},
	"join":         {stdlib.JoinFunc, consumes},
	"jsonencode":   {stdlib.JSONEncodeFunc, consumes},
	"lower":        {stdlib.LowerFunc, consumes},
	"max":          {stdlib.MaxFunc, consumes},
	"min":          {stdlib.MinFunc, consumes},
	"nonsensitive": {identityFunc, consumes},
	"range":        {stdlib.RangeFunc, consumes},
	"sort":         {stdlib.SortFunc, consumes},
	"split":        {stdlib.SplitFunc, consumes},
	"tobool":       {stdlib.MakeToFunc(cty.Bool), consumes},
	"tonumber":     {stdlib.MakeToFunc(cty.Number), consumes},
	"tostring":     {stdlib.MakeToFunc(cty.String), consumes},
	"trimspace":    {stdlib.TrimSpaceFunc, consumes},
	"upper":        {stdlib.UpperFunc, consumes},
}

// functionsForHCL returns the table of functions in the form that HCL takes.
func functionsForHCL() map[string]function.Function {
	functions := map[string]function.Function{}
	for name, b := range builtins {
		functions[name] = b.Function
	}
	return functions
}

// anyValue is a parameter that takes every value as it is.
var anyValue = function.Parameter{
	Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
}

// functionOfOne makes a function of one argument of any type.
func functionOfOne(compute func(argument cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{anyValue},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl:   func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return compute(arguments[0]) },
	})
}

// identityFunc stands for the functions that only change how Terraform treats a value.
var identityFunc = functionOfOne(func(argument cty.Value) (cty.Value, error) { return argument, nil })

// lengthOf is Terraform's length, which takes strings and objects too. It reports false for a value that has none. It
// is not a cty function, since cty goes through all that the arguments hold on each call, which is slow for a large
// table.
func lengthOf(value cty.Value) (cty.Value, bool) {
	bare, _ := value.Unmark()
	switch t := bare.Type(); {
	case bare.IsNull(), t == cty.Number, t == cty.Bool:
		return cty.DynamicVal, false
	case t == cty.String:
		length, err := stdlib.Strlen(bare)
		return length, err == nil
	case isUntypedUnknown(bare):
		return cty.UnknownVal(cty.Number), true
	}
	return bare.Length(), true
}

// oneFunc is Terraform's one, which gives the only element of a sequence, or null if there is none.
var oneFunc = functionOfOne(func(argument cty.Value) (cty.Value, error) {
	if !isUntypedUnknown(argument) && (!isSequence(argument.Type()) || argument.IsNull()) {
		return cty.NilVal, errors.New("it takes a list, a set or a tuple")
	}
	if !argument.IsKnown() {
		return cty.DynamicVal, nil
	}

	elements := elementsOf(argument)
	switch {
	case len(elements) == 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case len(elements) > 1:
		// This is no error here, since the elements of a sample or a set may turn out to be fewer.
		return cty.DynamicVal, nil
	}
	return elements[0], nil
})

// coalesceFunc is Terraform's coalesce, which passes over empty strings too, unlike the library's.
var coalesceFunc = function.New(&function.Spec{
	VarParam: &anyValue,
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) {
		for _, argument := range arguments {
			bare, _ := argument.Unmark()
			switch {
			case !isCertain(argument):
				return cty.DynamicVal, nil
			case !bare.IsNull() && !bare.RawEquals(cty.StringVal("")):
				return argument, nil
			}
		}
		return cty.NilVal, errors.New("every argument is null or empty")
	},
})
