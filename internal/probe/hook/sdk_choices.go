//go:build go1.21

package hook

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An SDKv2 validator is a function, so its choices can be learnt only by calling it. StringInSlice and IntInSlice list
// them when they refuse a value. Each choice that is read from that error is then tried, to be sure of it.

// unlikelyValues has, for each type of attribute that can have choices, a value that is unlikely to be among them.
var unlikelyValues = map[string]string{"TypeString": "schemarelease", "TypeInt": "-987654"}

// sdkChoices returns, as JSON, the only values that an SDKv2 validator takes, and whether it ignores their case. The
// validator is a closure, so it is called with an unlikely value, and the choices are read from an error such as
// `expected value to be one of ["a" "b"], got …`. They are nil if any of its errors is of another kind. valueType is
// the attribute's, such as "TypeString".
func sdkChoices(validator reflect.Value, valueType string) (choices []string, ignoresCase bool) {
	unlikely, canHaveChoices := unlikelyValues[valueType]
	if !canHaveChoices {
		return nil, false
	}
	valueOf := func(written string) any {
		if number, err := strconv.Atoi(written); err == nil && valueType == "TypeInt" {
			return number
		}
		return written
	}
	takes := func(written string) bool { return len(refusals(validator, valueOf(written))) == 0 }

	// validation.Any gives an error for each of its alternatives.
	var all []string
	for _, refusal := range refusals(validator, valueOf(unlikely)) {
		listed := ChoicesIn(refusal, takes)
		if listed == nil || !strings.HasPrefix(refusal, "expected ") {
			return nil, false
		}
		all = append(all, listed...)
	}

	for _, written := range all {
		choices = append(choices, asJSON(valueOf(written)))
	}
	return choices, takesOtherCase(all, takes)
}

var (
	// listOfChoices matches the list in the error of a stock validator of either library, or one under a label such as
	// "Valid values:". It captures what is between the brackets.
	listOfChoices = regexp.MustCompile(`(?i)(?:be one of:?|valid values(?: are)?:?) \[(.*?)\](?:, got\b|\.?$)`)
	// quotedChoice matches one choice in such a list, in the libraries' later versions.
	quotedChoice = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// ChoicesIn returns the choices that a validator's error lists, such as a and b for `expected mode to be one of ["a"
// "b"], got c`. takes reports whether the validator accepts a text, which guards against misreading the list. It
// returns nil unless there are some choices, and the validator takes them all.
func ChoicesIn(refusal string, takes func(choice string) bool) []string {
	match := listOfChoices.FindStringSubmatch(refusal)
	if match == nil {
		return nil
	}
	words := strings.Split(match[1], " ")
	if strings.HasPrefix(match[1], `"`) {
		words = quotedChoice.FindAllString(match[1], -1)
	}

	var choices, pending []string
	for _, word := range words {
		// Earlier versions do not quote, so a choice with spaces in it is several words, of which only the whole is taken.
		pending = append(pending, word)
		if choice := unquoted(strings.Join(pending, " ")); takes(choice) {
			choices = append(choices, choice)
			pending = nil
		}
	}
	if len(pending) > 0 {
		return nil
	}
	return choices
}

// unquoted takes the quotes off a choice. Some versions of the framework's validators give it two pairs.
func unquoted(choice string) string {
	for strings.HasPrefix(choice, `"`) {
		inner, err := strconv.Unquote(choice)
		if err != nil {
			break
		}
		choice = inner
	}
	return choice
}

// takesOtherCase reports whether a validator ignores case: it takes each of its choices in upper and in lower case too.
// At least one such spelling has to be missing from the choices, or nothing is shown. takes reports whether the
// validator accepts a text.
func takesOtherCase(choices []string, takes func(string) bool) bool {
	tookUnlisted := false
	for _, choice := range choices {
		for _, variant := range []string{strings.ToUpper(choice), strings.ToLower(choice)} {
			if slices.Contains(choices, variant) {
				continue
			}
			if !takes(variant) {
				return false
			}
			tookUnlisted = true
		}
	}
	return tookUnlisted
}

// refusals calls an SDKv2 validator with a value, and returns the texts of its errors, without its warnings. A panic
// counts as an error. The validator has one of two forms:
//
//	ValidateFunc:     func(value any, name string) (warnings []string, errors []error)
//	ValidateDiagFunc: func(value any, path cty.Path) diag.Diagnostics
func refusals(validator reflect.Value, value any) []string {
	const attributeName = "value"

	var texts []string
	survived := survives(func() {
		name := reflect.ValueOf(attributeName)
		isValidateFunc := validator.Type().In(1) == name.Type()
		if isValidateFunc {
			errs := validator.Call([]reflect.Value{reflect.ValueOf(value), name})[1]
			for _, err := range items(errs) {
				texts = append(texts, call(err, "Error").String())
			}
			return
		}

		// The hook cannot import cty, so it makes the path as cty.Path(nil).GetAttr(name) does.
		emptyPath := reflect.Zero(validator.Type().In(1))
		path := method(emptyPath, "GetAttr").Call([]reflect.Value{name})[0]
		diagnostics := validator.Call([]reflect.Value{reflect.ValueOf(value), path})[0]
		for _, diagnostic := range items(diagnostics) {
			// The severity of an error is the zero value.
			if !isSet(diagnostic, "Severity") {
				texts = append(texts, textOf(field(diagnostic, "Summary")))
			}
		}
	})
	if !survived {
		return []string{"the validator panicked"}
	}
	return texts
}
