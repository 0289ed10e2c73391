//go:build go1.21

package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"runtime"
	"strings"
)

// This file reaches the fields and methods of values whose types are known only by name. What a value lacks is the
// zero reflect.Value, which counts as nil, since a library's older versions lack some of what its newer ones have.

// concrete takes the pointers and interfaces off a value.
func concrete(value reflect.Value) reflect.Value {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	return value
}

// isNil reports whether a value is missing, nil, or the zero value of its type. A struct never counts, since even an
// empty one may be a provider or a validator.
func isNil(value reflect.Value) bool {
	return !value.IsValid() || value.Kind() != reflect.Struct && value.IsZero()
}

// field returns a struct's field by its name, whether or not that is exported, looking through pointers and interfaces.
// It returns the zero Value if there is no such field, as in an older version of a library.
func field(of reflect.Value, name string) reflect.Value {
	of = concrete(of)
	if of.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	found, exists := of.Type().FieldByName(name)
	if !exists {
		return reflect.Value{}
	}

	// A field that an embedded struct brings has an index for each level.
	for _, index := range found.Index {
		of = fieldAt(concrete(of), index)
	}
	return of
}

// fieldAt returns a struct's field by its position. Reflection does not let an unexported field be
// called or passed on, so such a field is reached through its address.
func fieldAt(of reflect.Value, index int) reflect.Value {
	if of.Field(index).CanInterface() {
		return of.Field(index)
	}
	if !of.CanAddr() {
		addressable := reflect.New(of.Type()).Elem()
		addressable.Set(of)
		of = addressable
	}
	hidden := of.Field(index)
	return reflect.NewAt(hidden.Type(), hidden.Addr().UnsafePointer()).Elem()
}

// firstField returns the first of a struct's fields of these names that is set.
func firstField(of reflect.Value, names ...string) reflect.Value {
	for _, name := range names {
		if value := field(of, name); !isNil(value) {
			return value
		}
	}
	return reflect.Value{}
}

// isSet reports whether a struct has a value in any of the fields of these names.
func isSet(of reflect.Value, names ...string) bool { return firstField(of, names...).IsValid() }

// textOf returns a string's value, or "" for a missing one.
func textOf(value reflect.Value) string {
	if !value.IsValid() {
		return ""
	}
	return value.String()
}

// countOf returns an integer's value, or 0 for one that is missing or negative.
func countOf(value reflect.Value) uint64 {
	if !value.IsValid() {
		return 0
	}
	return uint64(max(value.Int(), 0))
}

// items lists the elements of a slice.
func items(slice reflect.Value) []reflect.Value {
	if isNil(slice) {
		return nil
	}
	elements := make([]reflect.Value, slice.Len())
	for i := range elements {
		elements[i] = slice.Index(i)
	}
	return elements
}

// members returns the elements of a map whose keys are strings.
func members(byName reflect.Value) map[string]reflect.Value {
	if isNil(byName) {
		return nil
	}
	elements := make(map[string]reflect.Value, byName.Len())
	for iterator := byName.MapRange(); iterator.Next(); {
		elements[iterator.Key().String()] = iterator.Value()
	}
	return elements
}

// method returns a method of a value, or of the value that an interface holds.
func method(of reflect.Value, name string) reflect.Value {
	if of.Kind() == reflect.Interface {
		of = of.Elem()
	}
	if !of.IsValid() {
		return reflect.Value{}
	}
	return of.MethodByName(name)
}

// hasMethods reports whether a value has all the methods of these names.
func hasMethods(of reflect.Value, names ...string) bool {
	for _, name := range names {
		if !method(of, name).IsValid() {
			return false
		}
	}
	return true
}

// call calls a value's method by its name, and returns its first result. The method has to take either nothing or a
// context. It returns the zero Value if there is no such method.
func call(on reflect.Value, name string) reflect.Value {
	function := method(on, name)
	switch {
	case !function.IsValid():
		return reflect.Value{}
	case function.Type().NumIn() == 0:
		return function.Call(nil)[0]
	}
	return function.Call([]reflect.Value{reflect.ValueOf(context.Background())})[0]
}

// responseOf calls a method in the framework's style, such as Metadata(ctx, request, &response), and returns the
// response. texts has values for the request's string fields by their names, and may be nil.
func responseOf(on reflect.Value, name string, texts map[string]string) reflect.Value {
	function := method(on, name)
	request := reflect.New(function.Type().In(1)).Elem()
	for fieldName, text := range texts {
		request.FieldByName(fieldName).SetString(text)
	}
	response := reflect.New(function.Type().In(2).Elem())
	function.Call([]reflect.Value{reflect.ValueOf(context.Background()), request, response})
	return response
}

// survives runs some of the provider's code, and reports whether that ended without a panic.
func survives(run func()) (survived bool) {
	defer func() { survived = recover() == nil }()
	run()
	return true
}

// fileOf returns the path of the Go file that has a function's code, or "" if the function is nil or the compiler's own.
func fileOf(function reflect.Value) string {
	if isNil(function) {
		return ""
	}
	entry := function.Pointer()
	file, _ := runtime.FuncForPC(entry).FileLine(entry)
	if !strings.HasSuffix(file, ".go") {
		return ""
	}
	return file
}

// asJSON writes a value as JSON, with the keys of its maps in order.
func asJSON(value any) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "" // A value that JSON cannot hold is no value that Terraform can.
	}
	return strings.TrimSpace(encoded.String())
}
