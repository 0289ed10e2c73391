//go:build e2e

package main

import "regexp"

// reasons say why a change that apidiff calls incompatible needs no finding.
var reasons = []struct {
	matches func(incompatibility) bool
	reason  string
}{
	{
		func(change incompatibility) bool { return change.what == "old is comparable, new is not" },
		"a struct gained a list or a map, which only stops code that compares two with ==",
	},
	{
		func(change incompatibility) bool {
			match := toPointerInput.FindStringSubmatch(change.what)
			return match != nil && match[1] == match[2]
		},
		"an input became optional, and its PtrInput takes the Args, Outputs and values that its Input took",
	},
}

var toPointerInput = regexp.MustCompile(`^changed from (\S+)Input to (\S+)PtrInput$`)

func reasonFor(change incompatibility) string {
	for _, one := range reasons {
		if one.matches(change) {
			return one.reason
		}
	}
	return ""
}
