//go:build e2e

package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// toPointerInput matches apidiff's message for an input that became optional, as in
// "changed from pulumi.StringInput to pulumi.StringPtrInput". It captures both names without those endings.
var toPointerInput = regexp.MustCompile(`^changed from (\S+)Input to (\S+)PtrInput$`)

// harmlessReason says why a change that apidiff calls incompatible breaks no real program, and so needs no finding.
// It returns "" if no such reason is known.
func (m *matcher) harmlessReason(change incompatibility) string {
	match := toPointerInput.FindStringSubmatch(change.what)
	becameOptional := match != nil && match[1] == match[2]
	isMemberOutsideArgs := change.member != "" && !strings.HasSuffix(change.object, "Args")

	switch {
	case change.what == "old is comparable, new is not":
		return "a struct gained a list or a map, which only stops code that compares two with =="
	case becameOptional:
		return "an input became optional, and its PtrInput takes the values, Args and Outputs that its Input took"
	case strings.HasSuffix(change.what, "Input to github.com/pulumi/pulumi/sdk/v3/go/internal.Input"):
		return "an input was widened to pulumi.Input, which takes whatever it took"
	case isMemberOutsideArgs && slices.ContainsFunc(m.origins(change), m.isUsedOnlyAsArgs):
		return "the plain struct or the Output of a type that programs only write as Args, " +
			"so that no call takes or returns it"
	}
	return ""
}

// isUsedOnlyAsArgs reports whether a type of the old schema is in no output and in no function's arguments.
// Go programs then only write its Args struct, and never meet its plain struct or its Output.
func (m *matcher) isUsedOnlyAsArgs(key schema.Key) bool {
	if m.plainTypes == nil {
		m.findPlainTypes()
	}
	return key.Kind == schema.KindType && !m.plainTypes[key]
}

// findPlainTypes fills plainTypes with the types of the old schema that Go programs meet as plain structs:
// those in any output, and in any function's arguments.
func (m *matcher) findPlainTypes() {
	m.plainTypes = map[schema.Key]bool{}
	for key, entry := range m.old.Entries {
		subject, err := entry.Subject()
		if err != nil {
			continue
		}
		for _, part := range subject.Parts {
			if part.Role == schema.Outputs || key.Kind == schema.KindFunction {
				part.Type.EachNamed(func(name string) { m.markPlain(schema.TypeKey(name)) })
			}
		}
	}
}

// markPlain records that Go programs meet a type as a plain struct, and with it every type that it refers to.
func (m *matcher) markPlain(key schema.Key) {
	if m.plainTypes[key] {
		return
	}
	m.plainTypes[key] = true
	for _, next := range m.referencedTypes(key, "") {
		m.markPlain(next)
	}
}
