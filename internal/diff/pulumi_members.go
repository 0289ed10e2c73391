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
// When notes on several parts are merged, the one on the earliest part takes in the others.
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

// comparePulumiResource compares two versions of a resource, or of the provider: each of its parts, its aliases and its methods.
func (w *walker) comparePulumiResource(s site, before, after *schema.Subject) {
	for _, part := range resourceParts {
		s.at = entryRoot.In(part.key)
		s.role = part.role
		s.direction = part.direction
		s.use = useOf(w.subject.Kind, before, part.role)

		// Nobody calls a get or a list that did not exist, so even the required inputs of a new part are safe.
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
		w.note(site{}, finding.ComponentChanged).as(finding.NowComponent)
	case wasComponent && !isComponent:
		w.note(site{}, finding.ComponentChanged).as(finding.NoLongerComponent)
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

// oldDeprecationOfFunction says whether the old side had deprecated the function with a token. That is how a method is deprecated.
func (w *walker) oldDeprecationOfFunction(token string) schema.Deprecation {
	entry := w.old.Entries[schema.Key{Kind: schema.KindFunction, Name: token}]
	if entry == nil {
		return schema.Deprecation{}
	}
	return w.decode(entry).Deprecation
}

// isMethod reports whether, on one side, a resource or the provider lists a function among its methods.
// Such a function's token is its owner's with a name added: acme:index:Queue/purge.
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

// compareOverlays compares the languages that have a resource, function or type. One that the schema marks as an overlay
// is written by hand for each SDK, and may be missing from some. It makes at most one note, on what matters most.
func (w *walker) compareOverlays(before, after schema.Overlay) {
	if !before.Is && !after.Is {
		return
	}

	lost, gained := lostAndGained(languagesWith(before), languagesWith(after))
	switch {
	case len(lost) > 0:
		w.note(site{}, finding.LanguageDropped).from(finding.Languages(lost)).inSDKs(lost...)
	case before.Is != after.Is:
		w.note(site{}, finding.UnexplainedChange).as(finding.OverlayToggled)
	case len(gained) > 0:
		w.note(site{}, finding.ConstraintLoosened).as(finding.LanguagesAdded).to(finding.Languages(gained))
	}
}

// languagesWith lists the languages that have a subject: all of them, unless it is an overlay that names some.
func languagesWith(overlay schema.Overlay) []schema.Language {
	if overlay.Is && len(overlay.Languages) > 0 {
		return overlay.Languages
	}
	return append(schema.SDKLanguages(), schema.YAML)
}
