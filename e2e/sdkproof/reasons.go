//go:build e2e

package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
)

var toPointerInput = regexp.MustCompile(`^changed from (\S+)Input to (\S+)PtrInput$`)

// reasonFor says why a change that apidiff calls incompatible needs no finding, or gives "".
func (a *account) reasonFor(change incompatibility) string {
	match := toPointerInput.FindStringSubmatch(change.what)
	switch owners := a.owners(change); {
	case change.what == "old is comparable, new is not":
		return "a struct gained a list or a map, which only stops code that compares two with =="
	case match != nil && match[1] == match[2]:
		return "an input became optional, and its PtrInput takes the values, Args and Outputs that its Input took"
	case strings.HasSuffix(change.what, "Input to github.com/pulumi/pulumi/sdk/v3/go/internal.Input"):
		return "an input was widened to pulumi.Input, which takes whatever it took"
	case change.member != "" && !strings.HasSuffix(change.object, "Args") && slices.ContainsFunc(owners, a.isWrittenOnly):
		return "the plain struct or the Output of a type that programs only write as Args, so that no call takes or returns it"
	}
	return ""
}

// isWrittenOnly reports whether a type is in no result, and in no function's arguments.
func (a *account) isWrittenOnly(key schema.Key) bool {
	if a.plain == nil {
		a.plain = map[schema.Key]bool{}
		for holder, entry := range a.old.Entries {
			subject, err := entry.Subject()
			for i := 0; err == nil && i < len(subject.Parts); i++ {
				if part := subject.Parts[i]; part.Role == schema.Outputs || holder.Kind == schema.KindFunction {
					part.Type.EachNamed(func(name string) { a.markPlain(schema.TypeKey(name)) })
				}
			}
		}
	}
	return key.Kind == schema.KindType && !a.plain[key]
}

func (a *account) markPlain(key schema.Key) {
	if !a.plain[key] {
		a.plain[key] = true
		for _, next := range a.typesBehind(key, "") {
			a.markPlain(next)
		}
	}
}
