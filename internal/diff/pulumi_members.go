package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// resourceParts lists a resource's parts in the order in which their notes take precedence.
var resourceParts = []struct {
	role      schema.Role
	direction schema.Direction
	key       string
}{
	{schema.Inputs, schema.Input, "inputProperties"},
	{schema.Outputs, schema.Output, "properties"},
	{schema.Config, schema.Input, "variables"},
	{schema.ListInputs, schema.Input, "listInputs"},
	{schema.StateInputs, schema.Input, "stateInputs"},
}

var top *document.Place

func (w *walker) pulumiResource(s site, before, after *schema.Subject) {
	for _, part := range resourceParts {
		s.role, s.direction, s.at, s.use = part.role, part.direction, top.In(part.key), useOf(w.subject.Kind, before, part.role)
		if before.Part(part.role) == nil && after.Part(part.role) != nil {
			// Nobody calls a get or a list that did not exist, so even its required inputs are safe.
			if part.role == schema.ListInputs {
				w.note(site{at: s.at}, finding.MethodAdded).as(finding.NowListable)
			}
			continue
		}
		w.part(s, before, after)
	}
	was, is := before.Resource, after.Resource
	if lost := lists.Without(was.Aliases, append(slices.Clone(is.Aliases), w.entry.Name)); len(lost) > 0 {
		w.note(site{at: top.In("aliases")}, finding.AliasRemoved).from(finding.Names(lost))
	}
	if gained := lists.Without(is.Aliases, append(slices.Clone(was.Aliases), w.subject.Name)); len(gained) > 0 {
		w.note(site{at: top.In("aliases")}, finding.AliasAdded).to(finding.Names(gained))
	}
	if is.Component && !was.Component {
		w.note(site{}, finding.ComponentChanged).as(finding.NowComponent)
	} else if was.Component && !is.Component {
		w.note(site{}, finding.ComponentChanged).as(finding.NoLongerComponent)
	}
	for _, name := range keysOfBoth(was.Methods, is.Methods) {
		w.within(name, func() {
			if method := (site{element: finding.Method, at: top.In("methods").In(name)}); was.Methods[name] == "" {
				w.note(method, finding.MethodAdded).as(finding.Added)
			} else if is.Methods[name] == "" {
				w.noteRemoval(method, finding.MethodRemoved, w.functionDeprecation(was.Methods[name]), "").as(finding.Removed)
			}
		})
	}
}

func (w *walker) functionDeprecation(token string) schema.Deprecation {
	if entry := w.old.Entries[schema.Key{Kind: schema.KindFunction, Name: token}]; entry != nil {
		return w.decode(entry).Deprecation
	}
	return schema.Deprecation{}
}

// isMethod reports whether a function is a method of a resource or the provider on one side.
func (w *walker) isMethod(side *schema.Schema, function schema.Key) bool {
	slash := strings.LastIndexByte(function.Name, '/')
	if function.Kind != schema.KindFunction || slash < strings.LastIndexByte(function.Name, ':') {
		return false
	}
	owner := cmp.Or(
		side.Entries[schema.Key{Kind: schema.KindResource, Name: function.Name[:slash]}],
		side.Entries[schema.Key{Kind: schema.KindProvider, Name: function.Name[:slash]}],
	)
	return owner != nil && slices.Contains(slices.Collect(maps.Values(w.decode(owner).Resource.Methods)), function.Name)
}

// receiver is the input by which a method gets its resource.
const receiver = "__self__"

// arguments names a function's inputs, without the receiver of a method.
func arguments(function *schema.Subject) []string {
	var names []string
	if inputs := function.Part(schema.Inputs); inputs != nil {
		for _, field := range inputs.Fields {
			if field.Name != receiver {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

func (w *walker) pulumiFunction(s site, before, after *schema.Subject) {
	s.role, s.direction, s.at, s.use = schema.Inputs, schema.Input, top.In("inputs"), useOf(schema.KindFunction, before, schema.Inputs)
	switch was, is := arguments(before), arguments(after); {
	case len(was) == 0 && len(is) > 0:
		w.note(s, finding.SignatureChanged).as(finding.ArgumentsAdded).to(finding.Names(is))
	case len(was) > 0 && len(is) == 0:
		w.note(s, finding.SignatureChanged).as(finding.ArgumentsRemoved).from(finding.Names(was))
		w.explain(before.Part(schema.Inputs))
	default:
		w.part(s, before, after)
		w.positional(s, before.Function.Positional, after.Function.Positional)
	}
	if after.Function.OutputOnly && !before.Function.OutputOnly {
		w.note(site{}, finding.SignatureChanged).as(finding.PlainFormRemoved)
	} else if before.Function.OutputOnly && !after.Function.OutputOnly {
		w.note(site{}, finding.ConstraintLoosened).as(finding.PlainFormAdded)
	}
	s.role, s.direction, s.at, s.use = schema.Outputs, schema.Output, top.In("outputs"), asOutput
	w.functionResult(s, before.Part(schema.Outputs), after.Part(schema.Outputs))
}

func (w *walker) positional(s site, before, after []string) {
	kept := lists.Without(before, lists.Without(before, after))
	switch {
	case len(before) == 0 && len(after) > 0:
		w.note(s, finding.SignatureChanged).as(finding.ArgumentsNowPositional)
	case len(before) > 0 && len(after) == 0:
		w.note(s, finding.SignatureChanged).as(finding.ArgumentsNowObject)
	case !slices.Equal(kept, after[:len(kept)]):
		w.note(s, finding.SignatureChanged).as(finding.ArgumentsReordered).from(finding.Name(strings.Join(before, ", "))).to(finding.Name(strings.Join(after, ", ")))
	}
}

func (w *walker) functionResult(s site, before, after *schema.Type) {
	switch {
	case before == nil && after == nil:
	case before == nil:
		w.note(s, finding.SignatureChanged).as(finding.ResultAdded)
	case after == nil:
		w.note(s, finding.SignatureChanged).as(finding.ResultRemoved)
		w.explain(before)
	case (before.Shape == schema.Object) != (after.Shape == schema.Object):
		w.note(s, finding.SignatureChanged).as(finding.ResultRetyped).from(finding.Type{Type: before}).to(finding.Type{Type: after})
		w.explain(before)
	default:
		if before.Plain != after.Plain {
			w.note(s, finding.SignatureChanged).as(finding.ResultPlainToggled)
		}
		s.before, s.after, s.element = before, after, finding.FunctionResult
		w.types(s, before, after)
	}
}

// replaces reports whether a mark has an effect here. The SDKs take theirs from the types of outputs, and apply them to the inputs of the same path.
func (s site) replaces(field *schema.PulumiField) bool {
	return field.Replacement != schema.NoReplacement && s.use&asResourceInput != 0 ||
		field.Replacement == schema.BySDK && s.use&asResourceOutput != 0 && s.role == schema.Body
}

func (w *walker) pulumiField(s site, before, after *schema.PulumiField) {
	if before == nil && after == nil {
		return
	}
	before, after = cmp.Or(before, &schema.PulumiField{}), cmp.Or(after, &schema.PulumiField{})
	switch was, is := s.replaces(before), s.replaces(after); {
	case was == is:
	case was:
		w.note(s, finding.ConstraintLoosened).as(finding.NoLongerReplaces)
	default:
		if n := w.note(s, finding.ReplacementForced); after.Replacement == schema.ByProvider {
			w.declared = append(w.declared, n)
		}
	}
	lost, gained := lists.Without(before.Environment, after.Environment), lists.Without(after.Environment, before.Environment)
	switch {
	case len(lost) > 0:
		w.note(s, finding.DefaultChanged).as(finding.EnvironmentDropped).from(finding.Names(lost))
	case len(gained) > 0:
		w.note(s, finding.EnvironmentDefaultAdded).to(finding.Names(gained))
	case !slices.Equal(before.Environment, after.Environment):
		w.note(s, finding.DefaultChanged).as(finding.EnvironmentReordered).to(finding.Names(after.Environment))
	}
	own := w.path[len(w.path)-1]
	was, is := identifier(schema.EnumValue{Name: cmp.Or(before.CSharpName, own)}), identifier(schema.EnumValue{Name: cmp.Or(after.CSharpName, own)})
	if was != is {
		w.note(s, finding.SDKNameChanged).from(finding.Name(was)).to(finding.Name(is)).in(schema.CSharp)
	}
}

func (w *walker) overlays(before, after schema.Overlay) {
	languages := func(overlay schema.Overlay) []schema.Language {
		if overlay.Is && len(overlay.Languages) > 0 {
			return overlay.Languages
		}
		return append(schema.SDKLanguages(), schema.YAML)
	}
	switch lost, gained := lists.Without(languages(before), languages(after)), lists.Without(languages(after), languages(before)); {
	case len(lost) > 0:
		w.note(site{}, finding.LanguageDropped).from(finding.Languages(lost)).in(lost...)
	case before.Is != after.Is:
		w.note(site{}, finding.UnexplainedChange).as(finding.OverlayToggled)
	case len(gained) > 0:
		w.note(site{}, finding.ConstraintLoosened).as(finding.LanguagesAdded).to(finding.Languages(gained))
	}
}
