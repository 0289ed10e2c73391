package impact

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// keyOfToken returns the subject that a full Pulumi token names, such as one in a stack.
func keyOfToken(kind schema.SubjectKind, token string) schema.Key {
	if strings.HasPrefix(token, providerTokenPrefix) {
		kind = schema.KindProvider
	}
	return schema.Key{Kind: kind, Name: token}
}

// packageOfToken returns the package that a token belongs to: acme, for acme:index:Queue and for pulumi:providers:acme.
func packageOfToken(token string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(token, providerTokenPrefix), ":")
	return name
}

// tokenIndex finds a schema's subjects by the tokens in a Pulumi YAML program, which may be short and in any case.
type tokenIndex struct {
	schema *schema.Schema
	// byLowerCase has each subject's key, under that key with its name in lower case. It is made when first needed.
	byLowerCase map[schema.Key]schema.Key
}

// newTokenIndex returns an index that finds a Pulumi schema's resources and functions by the tokens in a YAML program,
// which may be short, as acme:Queue is, and in any case.
func newTokenIndex(s *schema.Schema) *tokenIndex { return &tokenIndex{schema: s} }

// resolve returns the resource or function that Pulumi YAML takes a token for: acme:Queue may be
// acme:index/queue:Queue. The token of a provider, of another package, or of nothing in the schema is kept as it is
// written.
func (t *tokenIndex) resolve(kind schema.SubjectKind, token string) schema.Key {
	asWritten := keyOfToken(kind, token)
	if asWritten.Kind == schema.KindProvider || packageOfToken(token) != t.schema.Package.Name {
		return asWritten
	}

	for _, spelling := range fullSpellings(token) {
		if key, isFound := t.find(schema.Key{Kind: kind, Name: spelling}); isFound {
			return key
		}
	}
	return asWritten
}

// find returns the schema's key that equals the given one, or else one that differs from it only in case.
func (t *tokenIndex) find(key schema.Key) (schema.Key, bool) {
	if t.schema.Entries[key] != nil {
		return key, true
	}

	if t.byLowerCase == nil {
		t.byLowerCase = map[schema.Key]schema.Key{}
		// The keys are in order, so that of two which differ only in case, each run takes the same.
		for _, known := range t.schema.Keys() {
			t.byLowerCase[inLowerCase(known)] = known
		}
	}
	known, isFound := t.byLowerCase[inLowerCase(key)]
	return known, isFound
}

// inLowerCase returns a key with its name in lower case.
func inLowerCase(key schema.Key) schema.Key {
	key.Name = strings.ToLower(key.Name)
	return key
}

// fullSpellings lists the tokens that Pulumi YAML tries for the one in a program, in order.
// For acme:Queue those are acme:index:Queue and acme:index/queue:Queue. A malformed token has none.
func fullSpellings(token string) []string {
	parts := strings.Split(token, ":")
	if len(parts) == 2 {
		parts = slices.Insert(parts, 1, "index")
	}
	if len(parts) != 3 || parts[2] == "" {
		return nil
	}

	module := parts[0] + ":" + parts[1]
	name := parts[2]
	lowerCamelName := strings.ToLower(name[:1]) + name[1:]
	return []string{module + ":" + name, module + "/" + lowerCamelName + ":" + name}
}

// addBlindSpotsOfUnknownTokens looks in the user's files for Pulumi tokens of the package that neither schema has, as
// when the files are for an even earlier release. It lists them as a gap. Such a token may stand for any resource, or
// any function, so the changes to all of those are left undecided. There is one exception: if a stack stores a token
// that some resources declare as an alias, it stands only for those resources.
func (m *matcher) addBlindSpotsOfUnknownTokens(files *usage.Usage) {
	unknown := m.objectsOfUnknownTokens(files.Objects)
	if len(unknown) == 0 {
		return
	}

	owners := m.ownersOfAliases()
	meant := map[schema.Key]bool{}
	anyOfKind := map[schema.SubjectKind]bool{}
	for _, object := range unknown {
		aliased := owners[object.Key.Name]
		if object.IsInCode() || len(aliased) == 0 {
			anyOfKind[object.Key.Kind] = true
			continue
		}
		for _, key := range aliased {
			meant[key] = true
		}
	}

	mayBeMeant := func(key schema.Key) bool { return meant[key] || anyOfKind[key.Kind] }
	couldTouch := func(change *finding.Finding) bool {
		return isToWholeProvider(change) || slices.ContainsFunc(pulumiSubjectsReached(change, m.Old), mayBeMeant)
	}
	files.BlindSpots = append(files.BlindSpots, usage.BlindSpot{Why: finding.UnknownToken, CouldTouch: couldTouch})

	tokens := lists.Distinct(unknown, func(object *usage.Object) string { return object.Key.Name })
	files.NotFollowed = append(files.NotFollowed, finding.TokensUnknown{Tokens: tokens})
}

// objectsOfUnknownTokens returns the resources and function calls of the package whose tokens neither schema has.
func (m *matcher) objectsOfUnknownTokens(objects []*usage.Object) []*usage.Object {
	newTokens := newTokenIndex(m.New)
	return lists.Filter(objects, func(object *usage.Object) bool {
		key := object.Key
		if key.Kind == schema.KindProvider || packageOfToken(key.Name) != m.Old.Package.Name || m.Old.Entries[key] != nil {
			return false
		}
		// A program that is already written for the new release may use a short form of a new token.
		if object.IsInCode() {
			key = newTokens.resolve(key.Kind, key.Name)
		}
		return m.New.Entries[key] == nil
	})
}

// ownersOfAliases returns the old Pulumi schema's resources by the tokens of their aliases. It tells which resource is
// meant where a stack still stores one under an earlier token.
func (m *matcher) ownersOfAliases() map[string][]schema.Key {
	owners := map[string][]schema.Key{}
	for key := range m.Old.Entries {
		if key.Kind != schema.KindResource {
			continue
		}
		if subject := m.Old.Find(key); subject != nil {
			for _, alias := range subject.Resource.Aliases {
				owners[alias] = append(owners[alias], key)
			}
		}
	}
	return owners
}

// pulumiSubjectsReached returns the Pulumi subjects whose users a change concerns: its own subject and, for a shared
// type, the resources and functions that use it. UsedBy has only their tokens, so each is looked up as both.
func pulumiSubjectsReached(change *finding.Finding, old *schema.Schema) []schema.Key {
	reached := []schema.Key{change.Subject}
	for _, token := range change.UsedBy {
		for _, kind := range []schema.SubjectKind{schema.KindResource, schema.KindFunction} {
			if key := keyOfToken(kind, token); old.Entries[key] != nil {
				reached = append(reached, key)
			}
		}
	}
	return reached
}
