package diff

import (
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// staticallyTyped are the SDKs in which a value of a narrower type does not pass for the wider one.
var staticallyTyped = []schema.Language{schema.CSharp, schema.Go, schema.Java}

var onlyGo = []schema.Language{schema.Go}

// in limits a note to some SDKs. All of them together are no limit.
func (n *note) in(languages ...schema.Language) *note {
	n.Languages = finding.OnlyIn(languages...)
	return n
}

// judgeBySDKs raises a change that is safe for every value, but not for the code that handles them.
func (n *note) judgeBySDKs() {
	if n.Severity == finding.Safe && len(n.retypedIn) > 0 {
		n.Rule, n.Severity = finding.SDKTypeChanged, finding.SDKTypeChanged.Row().Severity(n.Direction)
		n.in(n.retypedIn...)
	} else if n.Rule == finding.EnumIntroduced && n.Direction == schema.Output && len(n.retypedIn) > 0 {
		n.in(n.retypedIn...)
	}
}

// retypedIn lists the SDKs whose users have to edit code after a change of type that a rule may call safe.
func (w *walker) retypedIn(s site, rule finding.RuleID) []schema.Language {
	if !w.is(schema.Pulumi) || s.before == nil {
		return nil
	}
	switch was, is := w.goType(w.old, s.before), w.goType(w.new, s.after); {
	case rule == finding.TypeWidened && was != is && is != goAny && (s.before.Elem != nil || s.isPlain()):
		// A pulumi.StringMap is no pulumi.MapInput. A single value still fits a wider Input.
		return onlyGo
	case rule != finding.TypeNarrowed && rule != finding.EnumIntroduced:
		return nil
	case was == is:
		return lists.Without(staticallyTyped, onlyGo)
	}
	return staticallyTyped
}

const goAny = "interface{}"

// goType stands for a type's name in the Go SDK, to tell whether two have the same.
func (w *walker) goType(side *schema.Schema, t *schema.Type) string {
	switch {
	case t.Elem != nil:
		return fmt.Sprint(t.Shape) + " of " + w.goType(side, t.Elem)
	case t.Shape == schema.Any:
		return goAny
	case t.Ref != nil:
		return t.Ref.ShortName()
	case t.Shape != schema.Union:
		return fmt.Sprint(t.Shape)
	}
	// A union with an enum has the enum's base type.
	for _, member := range t.Members {
		if body := w.bodyIn(side, member); body != nil && len(body.Enum) > 0 {
			return w.goType(side, body)
		}
	}
	return goAny
}

// isPlain reports whether Go programs write the place as a Go value, and not as a pulumi.Input.
func (s site) isPlain() bool { return s.use&asPlainValue != 0 || s.after != nil && s.after.Plain }

// showingAbsence lists the SDKs in which a field has another type when it is optional.
func (w *walker) showingAbsence(t *schema.Type) []schema.Language {
	languages := []schema.Language{schema.NodeJS, schema.Python}
	if t.Elem == nil && w.goType(w.new, t) != goAny && (t.Ref == nil || t.Ref.Kind == schema.KindType) {
		languages = append(languages, schema.Go)
	}
	if body := w.bodyIn(w.new, t); body != nil && (len(body.Enum) > 0 || isNumeric(body) || body.Shape == schema.Boolean) {
		languages = append(languages, schema.CSharp) // Any other type only gains a warning.
	}
	if t.Elem == nil || w.subject.Kind == schema.KindResource && len(w.path) == 1 {
		languages = append(languages, schema.Java) // Elsewhere, an absent collection is an empty one.
	}
	return languages
}

// requiredOnlyIn lists the SDKs that require one field in a direction, and not the other.
func requiredOnlyIn(field, other *schema.Field, direction schema.Direction) []schema.Language {
	var languages []schema.Language
	for _, language := range schema.SDKLanguages() {
		if field.RequiredIn(language, direction) && (other == nil || !other.RequiredIn(language, direction)) {
			languages = append(languages, language)
		}
	}
	return languages
}

// demandedBy is the rule for an input that some SDKs now require. Node.js has the provider's own view, and where
// only the others require a part of a function's arguments, that is a result which the bridge also lists among those.
func (s site) demandedBy(languages []schema.Language, rule finding.RuleID) finding.RuleID {
	if s.use&asPlainValue != 0 && s.use&asResourceInput == 0 && !slices.Contains(languages, schema.NodeJS) {
		return finding.SDKTypeChanged
	}
	return rule
}

// pulumiPresence compares whether a property is required, SDK by SDK.
func (w *walker) pulumiPresence(s site, before, after *schema.Field) {
	if before.Required == after.Required && before.Pulumi == nil && after.Pulumi == nil {
		return
	}
	showing := func(languages []schema.Language) []schema.Language {
		return slices.DeleteFunc(languages, func(l schema.Language) bool { return !slices.Contains(w.showingAbsence(after.Type), l) })
	}
	const required, optional = true, false
	note := func(direction schema.Direction, nowRequired bool, rule finding.RuleID) *note {
		at := s
		at.direction = direction
		n := w.note(at, rule).because(fmt.Sprint(direction, " required: ", nowRequired), finding.Stem(after.Name))
		n.onPresence, n.nowRequired = true, nowRequired
		return n
	}
	if s.direction.IsInput() {
		switch gained, lost := requiredOnlyIn(after, before, schema.Input), requiredOnlyIn(before, after, schema.Input); {
		case len(gained) > 0:
			note(schema.Input, required, s.demandedBy(gained, finding.InputRequired)).as(finding.NowRequired).in(gained...)
		case s.isPlain() && before.Type.Plain == after.Type.Plain && slices.Contains(showing(slices.Clone(lost)), schema.Go):
			note(schema.Input, optional, finding.SDKTypeChanged).as(finding.NowPointer).in(schema.Go)
		case len(lost) > 0:
			note(schema.Input, optional, finding.InputOptional)
		}
	}
	if !s.direction.IsOutput() {
		return
	}
	// Python's types are only hints, so it is never the only one to break.
	if lost := showing(requiredOnlyIn(before, after, schema.Output)); len(lists.Without(lost, []schema.Language{schema.Python})) > 0 {
		note(schema.Output, optional, finding.OutputOptional).in(lost...)
	} else if gained := requiredOnlyIn(after, before, schema.Output); len(gained) > 0 {
		if typed := lists.Without(showing(gained), []schema.Language{schema.NodeJS, schema.Python}); len(typed) > 0 {
			note(schema.Output, required, finding.OutputRequired).as(finding.NowAlwaysPresent).in(typed...)
		} else {
			note(schema.Output, required, finding.ConstraintTightened).as(finding.NowAlwaysPresent)
		}
	}
}
