package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// resourceParts lists the parts of a Pulumi resource, each with its key in the schema.
// When the drafts of one change in several parts are merged, they are merged into that of the earliest part.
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

// comparePulumiResource compares two versions of a Pulumi resource, or of the provider: its inputs, outputs and other
// groups of properties, then its aliases, whether it is a component, and its methods.
func (w *walker) comparePulumiResource(s site, before, after *schema.Subject) {
	for _, part := range resourceParts {
		s.at = entryRoot.In(part.key)
		s.role = part.role
		s.direction = part.direction
		s.use = useOf(w.subject.Kind, before, part.role)

		// A new part holds the arguments for getting or listing the resource. No existing program makes that call,
		// so even required arguments are safe.
		isNewPart := before.Part(part.role) == nil && after.Part(part.role) != nil
		if !isNewPart {
			w.comparePart(s, before, after)
		} else if part.role == schema.ListInputs {
			w.note(site{at: s.at}, finding.MethodAdded).as(finding.NowListable)
		}
	}

	was, is := before.Resource, after.Resource
	w.compareAliases(was.Aliases, is.Aliases)
	w.compareComponents(was.Component, is.Component)
	w.compareMethods(was.Methods, is.Methods)
}

// compareAliases notes the aliases that a resource has lost and gained. After a rename, the old token
// is not noted as a new alias, and an alias that has become the resource's own token is not noted as lost.
func (w *walker) compareAliases(before, after []string) {
	oldToken, newToken := w.subject.Name, w.entry.Name
	lost := lists.Without(before, slices.Concat(after, []string{newToken}))
	gained := lists.Without(after, slices.Concat(before, []string{oldToken}))

	if len(lost) > 0 {
		w.note(site{at: entryRoot.In("aliases")}, finding.AliasRemoved).from(finding.Names(lost))
	}
	if len(gained) > 0 {
		w.note(site{at: entryRoot.In("aliases")}, finding.AliasAdded).to(finding.Names(gained))
	}
}

// compareComponents notes a custom resource that has become a component, or the reverse.
func (w *walker) compareComponents(wasComponent, isComponent bool) {
	switch {
	case isComponent && !wasComponent:
		w.note(wholeSubject, finding.ComponentChanged).as(finding.NowComponent)
	case wasComponent && !isComponent:
		w.note(wholeSubject, finding.ComponentChanged).as(finding.NoLongerComponent)
	}
}

// compareMethods notes the methods that a resource has gained and lost. The maps give the token of each method's function.
// A method that stays is compared as that function, by another walker.
func (w *walker) compareMethods(before, after map[string]string) {
	for _, name := range keysOfEither(before, after) {
		s := site{element: finding.Method, at: entryRoot.In("methods").In(name)}
		w.within(name, func() {
			switch {
			case before[name] == "":
				w.note(s, finding.MethodAdded).as(finding.Added)
			case after[name] == "":
				w.noteRemoval(s, finding.MethodRemoved, w.oldDeprecationOfFunction(before[name]), "").as(finding.Removed)
			}
		})
	}
}

// oldDeprecationOfFunction returns the deprecation of the Pulumi function with the given token on the old side, or none
// if there is no such function. A resource's method is deprecated through the function that implements it.
func (w *walker) oldDeprecationOfFunction(token string) schema.Deprecation {
	entry := w.old.Entries[schema.Key{Kind: schema.KindFunction, Name: token}]
	if entry == nil {
		return schema.Deprecation{}
	}
	return w.decode(entry).Deprecation
}

// isMethod reports whether a Pulumi function implements a method of a resource or of the provider in the given schema.
// Adding or removing such a function is reported as a change of the method instead. Its token is the resource's
// followed by the method's name, as in acme:index:Queue/purge.
func (w *walker) isMethod(side *schema.Schema, function schema.Key) bool {
	if function.Kind != schema.KindFunction || !strings.Contains(memberName(function), "/") {
		return false
	}

	ownerToken := function.Name[:strings.LastIndexByte(function.Name, '/')]
	owner := cmp.Or(
		side.Entries[schema.Key{Kind: schema.KindResource, Name: ownerToken}],
		side.Entries[schema.Key{Kind: schema.KindProvider, Name: ownerToken}],
	)
	if owner == nil {
		return false
	}

	methodTokens := slices.Collect(maps.Values(w.decode(owner).Resource.Methods))
	return slices.Contains(methodTokens, function.Name)
}

// compareOverlays notes a change in which languages offer a Pulumi resource, function or type. One that the schema
// marks as an overlay is written by hand for each SDK, and may be missing from some. Only the most serious change is
// reported.
func (w *walker) compareOverlays(before, after schema.Overlay) {
	if !before.Is && !after.Is {
		return
	}

	lost, gained := lostAndGained(languagesWith(before), languagesWith(after))
	switch {
	case len(lost) > 0:
		w.note(wholeSubject, finding.LanguageDropped).from(finding.Languages(lost)).inSDKs(lost...)
	case before.Is != after.Is:
		w.note(wholeSubject, finding.UnexplainedChange).as(finding.OverlayToggled)
	case len(gained) > 0:
		w.note(wholeSubject, finding.ConstraintLoosened).as(finding.LanguagesAdded).to(finding.Languages(gained))
	}
}

// languagesWith lists the languages that have a subject: all of them, unless it is an overlay that names some.
func languagesWith(overlay schema.Overlay) []schema.Language {
	if overlay.Is && len(overlay.Languages) > 0 {
		return overlay.Languages
	}
	return append(schema.SDKLanguages(), schema.YAML)
}
