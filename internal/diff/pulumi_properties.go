package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// noPulumiSettings stands for the settings of a property that has none. It is shared, and must not be changed.
var noPulumiSettings = &schema.PulumiField{}

// comparePulumiSettings compares what only Pulumi says of a property: whether a change to it replaces
// the resource, which environment variables supply its default, and what C# calls it.
func (w *walker) comparePulumiSettings(s site, before, after *schema.Field) {
	if before.Pulumi == nil && after.Pulumi == nil {
		return
	}
	was := cmp.Or(before.Pulumi, noPulumiSettings)
	is := cmp.Or(after.Pulumi, noPulumiSettings)

	w.compareReplacement(s, was.Replacement, is.Replacement)
	w.compareEnvironment(s, was.Environment, is.Environment)

	oldName := text.Capitalised(cmp.Or(was.CSharpName, before.Name))
	newName := text.Capitalised(cmp.Or(is.CSharpName, after.Name))
	if oldName != newName {
		w.note(s, finding.SDKNameChanged).from(finding.Name(oldName)).to(finding.Name(newName)).inSDKs(schema.CSharp)
	}
}

// compareReplacement notes that editing a Pulumi property now replaces its resource, or no longer does. A finding that
// comes from willReplaceOnChanges (ByProvider) is also recorded in w.replacementMarks, so that the driver can sum up
// many of them if the schema has only just started to use that keyword.
func (w *walker) compareReplacement(s site, before, after schema.Replacement) {
	replaced, replaces := s.editReplacesResource(before), s.editReplacesResource(after)
	switch {
	case replaced && !replaces:
		w.note(s, finding.ConstraintLoosened).as(finding.NoLongerReplaces)
	case replaces && !replaced:
		d := w.note(s, finding.ReplacementForced)
		if after == schema.ByProvider {
			w.replacementMarks = append(w.replacementMarks, d)
		}
	}
}

// editReplacesResource reports whether Pulumi replaces a resource when a user edits the property at this site. keyword
// is what the schema says of the property: replaceOnChanges (BySDK), willReplaceOnChanges (ByProvider) or neither.
//
// On an input, both keywords count. replaceOnChanges also counts inside a named type that only outputs use. If the
// output disk has the type Disk, and Disk.size has that keyword, the SDKs tell the engine to replace the resource when
// the input disk.size changes.
func (s site) editReplacesResource(keyword schema.Replacement) bool {
	if s.use.has(asResourceInput) {
		return keyword != schema.NoReplacement
	}

	// Of Pulumi's subjects, only a named type has a body. Resources and functions have inputs and outputs.
	isInNamedType := s.role == schema.Body
	return isInNamedType && s.use.has(asResourceOutput) && keyword == schema.BySDK
}

// compareEnvironment compares the environment variables that supply a property's default.
// The first one that is set wins, so their order counts too.
func (w *walker) compareEnvironment(s site, before, after []string) {
	lost, gained := lostAndGained(before, after)
	switch {
	case len(lost) > 0:
		w.note(s, finding.DefaultChanged).as(finding.EnvironmentDropped).from(finding.Names(lost))
	case len(gained) > 0:
		w.note(s, finding.EnvironmentDefaultAdded).to(finding.Names(gained))
	case !slices.Equal(before, after):
		w.note(s, finding.DefaultChanged).as(finding.EnvironmentReordered).to(finding.Names(after))
	}
}

// comparePulumiPresence notes a property that has become required or optional, as an input and as an output.
// It goes SDK by SDK, since a schema can give Node.js other required properties than the rest.
func (w *walker) comparePulumiPresence(s site, before, after *schema.Field) {
	if before.Required == after.Required && before.Pulumi == nil && after.Pulumi == nil {
		return
	}

	if s.direction.IsInput() {
		w.compareInputPresence(s.withDirection(schema.Input), before, after)
	}
	if s.direction.IsOutput() {
		w.compareOutputPresence(s.withDirection(schema.Output), before, after)
	}
}

// compareInputPresence notes a Pulumi input that has become required or optional. Becoming optional is safe, except
// where Go programs pass the input as a plain value: its type then changes, as from string to *string.
func (w *walker) compareInputPresence(s site, before, after *schema.Field) {
	if nowRequiring := sdksRequiringOnly(after, before, schema.Input); len(nowRequiring) > 0 {
		rule := s.ruleForRequiredInput(nowRequiring, finding.InputRequired)
		w.notePresence(s, rule, after, becameRequired).as(finding.NowRequired).inSDKs(nowRequiring...)
		return
	}

	nowOptional := sdksRequiringOnly(before, after, schema.Input)
	staysPlain := s.isPlainInGo() && before.Type.Plain == after.Type.Plain
	switch {
	case staysPlain && slices.Contains(w.sdksWithOptionalType(nowOptional, after.Type), schema.Go):
		w.notePresence(s, finding.SDKTypeChanged, after, becameOptional).as(finding.NowPointer).inSDKs(schema.Go)
	case len(nowOptional) > 0:
		w.notePresence(s, finding.InputOptional, after, becameOptional)
	}
}

// compareOutputPresence notes a Pulumi output that may now be absent, or is now always there.
// Either way, code breaks only in the SDKs that give an optional output another type.
func (w *walker) compareOutputPresence(s site, before, after *schema.Field) {
	nowOptional := w.sdksWithOptionalType(sdksRequiringOnly(before, after, schema.Output), after.Type)
	// Python's types are only hints, so it is never the only one to break.
	if slices.ContainsFunc(nowOptional, func(language schema.Language) bool { return language != schema.Python }) {
		w.notePresence(s, finding.OutputOptional, after, becameOptional).inSDKs(nowOptional...)
		return
	}

	nowPresent := sdksRequiringOnly(after, before, schema.Output)
	if len(nowPresent) == 0 {
		return
	}

	// In Node.js and Python, code that allows for an absent value works just as well when the value is always there.
	broken := lists.Filter(w.sdksWithOptionalType(nowPresent, after.Type), isStaticallyTyped)
	if len(broken) > 0 {
		w.notePresence(s, finding.OutputRequired, after, becameRequired).as(finding.NowAlwaysPresent).inSDKs(broken...)
	} else {
		w.notePresence(s, finding.ConstraintTightened, after, becameRequired).as(finding.NowAlwaysPresent)
	}
}

// notePresence notes a finding of the given rule on a Pulumi property that has become required or optional. Properties
// with the same name that change in the same way and direction share a cause, even if their rules differ.
func (w *walker) notePresence(s site, rule finding.RuleID, property *schema.Field, change presenceChange) *draft {
	d := w.note(s, rule)
	d.presence = change

	edit := fmt.Sprintf("%s required: %t", s.direction, change == becameRequired)
	return d.because(edit, finding.Stem(property.Name))
}

// sdksRequiringOnly returns the Pulumi SDKs in which field is required in a direction and other is not. Given a field's
// new and old versions, those are the SDKs in which it became required. Given them in reverse, they are those in which
// it became optional. A nil other stands for a field that does not exist.
func sdksRequiringOnly(field, other *schema.Field, direction schema.Direction) []schema.Language {
	var languages []schema.Language
	for _, language := range schema.SDKLanguages() {
		requiresOther := other != nil && other.RequiredIn(language, direction)
		if field.RequiredIn(language, direction) && !requiresOther {
			languages = append(languages, language)
		}
	}
	return languages
}

// ruleForRequiredInput returns the rule for a Pulumi input that some SDKs newly require. That is usual, except for a
// function's argument that stays optional in Node.js, which gets sdk-type-changed.
//
// The reason is that Pulumi's Terraform bridge uses one type for a function's arguments and its result. It marks the
// fields that the result always has as required, except in Node.js. The provider does not need such an argument, so
// only the SDKs' types have changed.
func (s site) ruleForRequiredInput(requiringSDKs []schema.Language, usual finding.RuleID) finding.RuleID {
	isOnlyArgument := s.use.has(asPlainValue) && !s.use.has(asResourceInput)
	if isOnlyArgument && !slices.Contains(requiringSDKs, schema.NodeJS) {
		return finding.SDKTypeChanged
	}
	return usual
}
