package diff

import (
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file knows what types Pulumi's SDKs give a property, and so in which languages a change stops code compiling.

var (
	// staticallyTyped are the SDKs in which a value of a narrower type does not pass for the wider one.
	staticallyTyped = []schema.Language{schema.CSharp, schema.Go, schema.Java}
	onlyGo          = []schema.Language{schema.Go}
)

// isStaticallyTyped reports whether an SDK is one of C#, Go and Java, where code has to use exactly the declared types.
func isStaticallyTyped(language schema.Language) bool {
	return slices.Contains(staticallyTyped, language)
}

// judgeBySDKs corrects a merged note for the SDKs in which its change stops code compiling. A change that is safe for every
// value becomes sdk-type-changed in those SDKs. An output that has become an enum is limited to them, as it harms no others.
func (n *note) judgeBySDKs() {
	if len(n.retypedIn) == 0 {
		return
	}

	switch {
	case n.Severity == finding.Safe:
		n.Rule = finding.SDKTypeChanged
		n.Severity = n.Rule.Row().Severity(n.Direction)
		n.inSDKs(n.retypedIn...)
	case n.Rule == finding.EnumIntroduced && n.Direction == schema.Output:
		n.inSDKs(n.retypedIn...)
	}
}

// sdksRetypedBy lists the Pulumi SDKs whose users have to edit code after a change of type that its rule may call safe.
// An output that narrows from number to integer gives only values that were possible before, but a Go float64 has become an int.
func (w *walker) sdksRetypedBy(s site, rule finding.RuleID) []schema.Language {
	if !w.isFormat(schema.Pulumi) || s.before == nil {
		return nil
	}
	oldInGo, newInGo := w.goTypeKey(w.old, s.before), w.goTypeKey(w.new, s.after)

	switch rule {
	case finding.TypeWidened:
		// A single Input still fits a wider one, and anything fits interface{}. But a pulumi.StringMap is no pulumi.MapInput.
		needsExactType := s.before.Elem != nil || s.isPlainInGo()
		if oldInGo != newInGo && newInGo != goAny && needsExactType {
			return onlyGo
		}
	case finding.TypeNarrowed, finding.EnumIntroduced:
		if oldInGo == newInGo {
			return lists.Without(staticallyTyped, onlyGo)
		}
		return staticallyTyped
	}
	return nil
}

// goAny is the Go type that takes every value.
const goAny = "interface{}"

// goTypeKey is a text that two types share if the Go SDK gives them the same type. It is not that type's real name.
func (w *walker) goTypeKey(side *schema.Schema, t *schema.Type) string {
	switch {
	case t.Elem != nil:
		return fmt.Sprint(t.Shape) + " of " + w.goTypeKey(side, t.Elem)
	case t.Shape == schema.Any:
		return goAny
	case t.Ref != nil:
		return t.Ref.ShortName()
	case t.Shape != schema.Union:
		return fmt.Sprint(t.Shape)
	}

	// Go has no unions. One with an enum among its alternatives gets the enum's base type, and any other takes every value.
	for _, alternative := range t.Members {
		if body := w.definitionIn(side, alternative); body != nil && len(body.Enum) > 0 {
			return w.goTypeKey(side, body)
		}
	}
	return goAny
}

// isPlainInGo reports whether Go programs write the site's value as an ordinary one, such as a string, and not as a pulumi.Input.
func (s site) isPlainInGo() bool {
	return s.use.has(asPlainValue) || s.after != nil && s.after.Plain
}

// sdksShowingAbsence picks, from some SDKs, those in which a property of the given new type has another type when it is optional.
func (w *walker) sdksShowingAbsence(languages []schema.Language, t *schema.Type) []schema.Language {
	return lists.Filter(languages, func(language schema.Language) bool { return w.showsAbsence(language, t) })
}

// showsAbsence reports whether an SDK gives the property that the walker is at another type when it is optional,
// as Go has *string for string. The given type is the property's on the new side.
func (w *walker) showsAbsence(language schema.Language, t *schema.Type) bool {
	isCollection := t.Elem != nil
	switch language {
	case schema.Go:
		// Collections, interface{}, resources and assets can be nil anyway.
		refersToNoType := t.Ref != nil && t.Ref.Kind != schema.KindType
		return !isCollection && !refersToNoType && w.goTypeKey(w.new, t) != goAny
	case schema.CSharp:
		// Value types become nullable. Any other type only gains a warning.
		body := w.definitionIn(w.new, t)
		return body != nil && (len(body.Enum) > 0 || isNumeric(body) || body.Shape == schema.Boolean)
	case schema.Java:
		// An absent collection is an empty one, except among a resource's own properties.
		isOwnProperty := w.subject.Kind == schema.KindResource && len(w.path) == 1
		return !isCollection || isOwnProperty
	}
	return true
}
