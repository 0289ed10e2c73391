package guide

import (
	"cmp"
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// owner is what a section of the guide is about. That is something which users declare, such as a resource
// or a kind, or else a type that too many of those use to list them. The zero owner stands for the package as a whole.
type owner struct {
	// schema names the schema that holds the owner, where a repository has several.
	schema string
	schema.Key
}

// address is the owner as users write it in code: acme_queue, or data.acme_queue.
func (o owner) address() string { return finding.Place{Subject: o.Key}.Address(finding.AsInCode) }

// isPackage reports whether the owner is the zero owner, which stands for the provider as a whole. Its section holds
// the changes that belong to no resource, function or kind.
func (o owner) isPackage() bool { return o.Kind == "" }

// isType reports whether the owner of a section is a shared type. A type gets a section of its own only if too many
// subjects use it to repeat its changes under each.
func (o owner) isType() bool { return o.Kind == schema.KindType }

// compare orders owners as their sections stand in the guide: by chapter, and then by name.
func (o owner) compare(other owner) int {
	return cmp.Or(
		cmp.Compare(chapterOf(o.Kind), chapterOf(other.Kind)),
		o.Compare(other.Key),
		cmp.Compare(o.schema, other.schema),
	)
}

// chapter is a part of the guide, with a section for each owner of certain kinds.
type chapter struct {
	title string
	kinds []schema.SubjectKind
}

// generalChapter is the position of the chapter that takes the kinds which no other has.
const generalChapter = 0

// chapters lists the guide's chapters in their order.
var chapters = []chapter{
	generalChapter: {"General changes", nil},
	{"Provider configuration", []schema.SubjectKind{schema.KindProvider}},
	{"Resources", []schema.SubjectKind{schema.KindResource}},
	{"Data sources", []schema.SubjectKind{schema.KindDataSource}},
	{"Functions", []schema.SubjectKind{schema.KindFunction}},
	{"Kinds", []schema.SubjectKind{schema.KindKind, schema.KindCRD}},
	{"Other parts of the provider", []schema.SubjectKind{
		schema.KindEphemeralResource, schema.KindListResource, schema.KindAction, schema.KindStateStore, schema.KindIdentity,
	}},
	{"Widely used types", []schema.SubjectKind{schema.KindType}},
}

// chapterOf returns the index of the guide's chapter, such as "Resources" or "Data sources", for the subjects of a
// kind. A kind without a chapter of its own goes under the general changes.
func chapterOf(kind schema.SubjectKind) int {
	for i, chapter := range chapters {
		if slices.Contains(chapter.kinds, kind) {
			return i
		}
	}
	return generalChapter
}

// userKinds are the kinds of subject that can use a named type. Where two subjects have one name, the earlier kind is meant.
var userKinds = []schema.SubjectKind{schema.KindResource, schema.KindFunction, schema.KindProvider, schema.KindKind}

// findSubject returns the full key of a subject in one side of a schema, or the zero Key if there is none. The given
// key may have only a name, as in a finding's list of users or a maintainer's note. Each kind that can use a named type
// is then tried in turn.
func findSubject(side *schema.Schema, subject schema.Key) schema.Key {
	kinds := userKinds
	if subject.Kind != "" {
		kinds = []schema.SubjectKind{subject.Kind}
	}

	for _, kind := range kinds {
		key := schema.Key{Kind: kind, Name: subject.Name}
		// The kinds that a CRD serves have no entries of their own, so only Part finds them.
		if side.Entries[key] != nil || side.Part(key, schema.Inputs) != nil {
			return key
		}
	}
	return schema.Key{}
}

// ownerIndex finds the owner that a maintainer's note opens with, so that the note can stand in that owner's section.
type ownerIndex struct {
	schemas map[string]schemaPair
	// terraformKeys has the full keys of Terraform's subjects, which hold their provider, under the keys that notes give.
	terraformKeys map[owner]schema.Key
}

// newOwnerIndex builds the index that finds which resource or kind a maintainer's note names, so that the note can go
// into that one's section. It covers the old side of each schema. A Terraform subject's key includes its provider,
// which notes do not give, so those keys are indexed without it. If two providers have the same resource, as google and
// google-beta do, the first wins.
func newOwnerIndex(schemas map[string]schemaPair) ownerIndex {
	terraformKeys := map[owner]schema.Key{}
	for name, pair := range schemas {
		if pair.before.Format != schema.Terraform {
			continue
		}
		for _, key := range slices.Backward(pair.before.Keys()) {
			terraformKeys[owner{name, schema.Key{Kind: key.Kind, Name: key.Name}}] = key
			if key.Kind == schema.KindProvider {
				// A note on the provider's own configuration opens with "provider:".
				terraformKeys[owner{name, schema.Key{Name: "provider"}}] = key
			}
		}
	}
	return ownerIndex{schemas: schemas, terraformKeys: terraformKeys}
}

// find returns the resource or kind that a maintainer's note names, so that the note can go into its section of the
// guide. The schemas are tried in the order of their names. If the note gives no kind, a Terraform name is taken for
// the provider or a resource.
func (x ownerIndex) find(subject schema.Key) (found owner, isKnown bool) {
	withoutKind := schema.Key{Name: subject.Name}
	withKind := schema.Key{Kind: cmp.Or(subject.Kind, schema.KindResource), Name: subject.Name}

	for _, name := range slices.Sorted(maps.Keys(x.schemas)) {
		key := cmp.Or(
			findSubject(x.schemas[name].before, subject),
			x.terraformKeys[owner{name, withoutKind}],
			x.terraformKeys[owner{name, withKind}],
		)
		if key.Name != "" {
			return owner{name, key}, true
		}
	}
	return owner{}, false
}
