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

// adjustForSDKs adjusts a draft finding whose change stops code from compiling in some Pulumi SDKs, which retypedIn
// lists. If its rule calls the change safe, as for an output that narrows from number to integer, the rule becomes
// sdk-type-changed for those SDKs. A finding on an output that became an enum is limited to those SDKs, since it harms
// no others.
func (d *draft) adjustForSDKs() {
	if len(d.retypedIn) == 0 {
		return
	}

	switch {
	case d.Severity == finding.Safe:
		d.Rule = finding.SDKTypeChanged
		d.Severity = d.Rule.Row().Severity(d.Direction)
		d.inSDKs(d.retypedIn...)
	case d.Rule == finding.EnumIntroduced && d.Direction == schema.Output:
		d.inSDKs(d.retypedIn...)
	}
}

// sdksRetypedBy returns the Pulumi SDKs in which a change of type stops code from compiling, even if the rule considers
// every value compatible. For example, an output that narrows from number to integer has no new values, but in Go it
// turns from float64 into int. It returns nil for other formats, and where s has no field types.
func (w *walker) sdksRetypedBy(s site, rule finding.RuleID) []schema.Language {
	if !w.isFormat(schema.Pulumi) || s.oldFieldType == nil {
		return nil
	}
	oldInGo, newInGo := w.goTypeKey(w.old, s.oldFieldType), w.goTypeKey(w.new, s.newFieldType)

	switch rule {
	case finding.TypeWidened:
		// Go accepts a scalar Input where a wider one is wanted, and anything as interface{}. But collections and
		// plain values need the exact type: a pulumi.StringMap is not a pulumi.MapInput.
		needsExactType := s.oldFieldType.Elem != nil || s.isPlainInGo()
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

// goTypeKey returns a key that is equal for two Pulumi types if the Go SDK gives them the same Go type, for telling
// whether a change of type affects Go programs. The key is not the Go type's real name.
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

// isPlainInGo reports whether Go programs pass the current Pulumi property as an ordinary value, such as a string, and
// not as a pulumi.Input. That is so for a function's arguments and for properties marked "plain". Such values must have
// exactly the declared type, so more changes break them.
func (s site) isPlainInGo() bool {
	return s.use.has(asPlainValue) || s.newFieldType != nil && s.newFieldType.Plain
}

// sdksWithOptionalType returns those of the given Pulumi SDKs in which a property of type t has a different type when it
// is optional, as Go has *string for string. Only there does switching between required and optional change the SDK's
// types. t belongs to the new side.
func (w *walker) sdksWithOptionalType(languages []schema.Language, t *schema.Type) []schema.Language {
	return lists.Filter(languages, func(language schema.Language) bool { return w.hasOptionalType(language, t) })
}

// hasOptionalType reports whether a Pulumi SDK gives the current property a different type when it is optional, as Go has
// *string for string. If so, switching between required and optional can break code in that language. t is the
// property's type on the new side.
func (w *walker) hasOptionalType(language schema.Language, t *schema.Type) bool {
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
