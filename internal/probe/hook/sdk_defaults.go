//go:build go1.21

package hook

import (
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/client/declared"
)

// defaultFunc is a field's DefaultFunc.
type defaultFunc struct {
	field    *declared.Field
	function reflect.Value
	// valueType is that of the field, such as "TypeInt".
	valueType string
	// usual is what it returns while no variable is set.
	usual string
}

// result calls an SDKv2 DefaultFunc in the present environment. It returns the default as JSON, "" if there is none, or
// the constant failed if the function returns an error or panics.
func (d defaultFunc) result() string {
	result := failed
	survives(func() {
		results := d.function.Call(nil)
		value, err := results[0], results[1]
		switch {
		case !err.IsNil():
			result = failed
		case value.IsNil():
			result = ""
		default:
			result = asType(value.Interface(), d.valueType)
		}
	})
	return result
}

// failed is the result of a DefaultFunc that returns an error, or panics. It is no JSON.
const failed = "failed"

// asType writes a default as JSON, in the type of its attribute. SDKv2 takes "5432" for a number, and 1 for a text.
func asType(value any, valueType string) string {
	written := fmt.Sprint(value)
	switch valueType {
	case "TypeString":
		return asJSON(written)
	case "TypeInt", "TypeFloat":
		if whole, err := strconv.ParseInt(written, 10, 64); err == nil {
			return asJSON(whole)
		}
		if number, err := strconv.ParseFloat(written, 64); err == nil {
			return asJSON(number)
		}
	case "TypeBool":
		if truth, err := strconv.ParseBool(written); err == nil {
			return asJSON(truth)
		}
	}
	return asJSON(value)
}

// readSDKDefault records the Default of an SDKv2 attribute, or what its DefaultFunc returns. A result that may differ
// between runs is only marked as varying, so that it is never taken for a change. A function that gives the same result
// twice is also kept, to be tried with environment variables later.
func (r *reader) readSDKDefault(into *declared.Field, schema reflect.Value) {
	valueType := sdkValueType(schema)
	if isSet(schema, "Default") {
		into.Default = asType(field(schema, "Default").Interface(), valueType)
		return
	}
	if !isSet(schema, "DefaultFunc") {
		return
	}

	into.HasDefaultFunc = true
	source := defaultFunc{field: into, function: field(schema, "DefaultFunc"), valueType: valueType}
	source.usual = source.result()
	secondResult := source.result()
	if secondResult != source.usual {
		into.DefaultVaries = true
		return
	}
	r.defaultFuncs = append(r.defaultFuncs, source)

	// The two releases may be read days apart, and each has a temporary home.
	hasDate := strings.Contains(source.usual, strconv.Itoa(time.Now().Year()))
	home := os.Getenv("HOME")
	switch {
	case source.usual == failed, hasDate:
		into.DefaultVaries = true
	case home != "":
		into.Default = strings.ReplaceAll(source.usual, home, "~")
	default:
		into.Default = source.usual
	}
}

// findEnvironments learns which environment variables each DefaultFunc reads. A closure does not tell the name that
// it holds, so each variable is set in turn, and counts for the functions whose result then changes.
func findEnvironments(functions []defaultFunc, variables []string) {
	for _, variable := range variables {
		if _, isTaken := os.LookupEnv(variable); isTaken {
			continue // Trying it would destroy a value that this process was started with.
		}
		for _, source := range functions {
			// Both values are a valid text, number and boolean, and the usual result can equal only one of them.
			if source.changesWith(variable, "1") || source.changesWith(variable, "0") {
				source.field.Environment = append(source.field.Environment, variable)
			}
		}
	}
}

// changesWith reports whether the DefaultFunc gives another result while an environment variable has some value, which
// shows that it reads that variable. The variable is unset again afterwards.
func (d defaultFunc) changesWith(variable, value string) bool {
	os.Setenv(variable, value)
	defer os.Unsetenv(variable)
	return d.result() != d.usual
}
