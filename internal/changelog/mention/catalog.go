package mention

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// catalog lists what a release has changed, so that a word of a note can be recognised as a subject or a field.
type catalog struct {
	// subjectsByKey has the subjects that changed, their new names, and the subjects that use a type that changed.
	subjectsByKey map[nameKey][]schema.Key
	// keysOf is the reverse of subjectsByKey.
	keysOf map[schema.Key][]nameKey
	// renames has the new name of each subject that was renamed.
	renames map[schema.Key]schema.Key

	// breaks is the set of places that have a breaking change.
	breaks map[finding.Place]bool
	// fieldNames is the set of the changed fields' own names, in lower case.
	fieldNames map[string]bool
	// providers is the set of words that Terraform's subjects begin with: "acme" for acme_queue.
	providers map[string]bool
}

// nameKey finds a subject from the way a note refers to it. A note may call acme:storage:Queue "Queue" or
// "storage.Queue", so that subject is listed under the stem of "Queue" with anyQualifier, with "storage", and so on.
// A key only narrows the search, and isNamedBy decides.
type nameKey struct{ stem, qualifier string }

// anyQualifier is the qualifier of the key that lists every subject with a stem.
const anyQualifier = "*"

// usersID identifies a finding's list of users by the address of its first element. Thousands of findings
// may share one long list, and with this it is gone through once and not once for each of them.
type usersID *string

// newCatalog lists the subjects and fields of all of a release's findings.
func newCatalog(findings []finding.Finding) *catalog {
	c := &catalog{
		subjectsByKey: map[nameKey][]schema.Key{},
		keysOf:        map[schema.Key][]nameKey{},
		renames:       Renames(findings),
		breaks:        map[finding.Place]bool{},
		fieldNames:    map[string]bool{},
		providers:     map[string]bool{},
	}

	addedUsers := map[usersID]bool{}
	for i := range findings {
		f := &findings[i]
		c.fieldNames[strings.ToLower(f.Path.Leaf())] = true
		if f.Severity == finding.Breaking {
			c.breaks[PlaceOf(f)] = true
		}

		for _, subject := range c.oldAndNewSubject(f) {
			c.add(subject)
		}
		if len(f.UsedBy) > 0 && !addedUsers[&f.UsedBy[0]] {
			addedUsers[&f.UsedBy[0]] = true
			for _, user := range usersOf(f) {
				c.add(user)
			}
		}
	}
	return c
}

// oldAndNewSubject lists a finding's subject and, if the release renames it, the same subject under its new name.
func (c *catalog) oldAndNewSubject(f *finding.Finding) []schema.Key {
	subject := SubjectOf(f)
	if renamed, ok := c.renames[subject]; ok {
		return []schema.Key{subject, renamed}
	}
	return []schema.Key{subject}
}

// usersOf lists the subjects that use the shared type which a finding is in. A finding does not tell their kinds.
func usersOf(f *finding.Finding) []schema.Key {
	return lists.Map(f.UsedBy, func(name string) schema.Key { return schema.Key{Name: name} })
}

// add lists a subject under each key by which a note may refer to it, unless the catalog has it already.
func (c *catalog) add(subject schema.Key) {
	if c.keysOf[subject] != nil {
		return
	}

	provider, _, hasProviderPrefix := strings.Cut(subject.Name, "_")
	if hasProviderPrefix || subject.Kind == schema.KindProvider {
		c.providers[provider] = true
	}

	c.keysOf[subject] = nameKeysOf(subject)
	for _, key := range c.keysOf[subject] {
		c.subjectsByKey[key] = append(c.subjectsByKey[key], subject)
	}
}

// nameKeysOf pairs each word that a note's name for a subject can end in with each part of the subject's own name.
// The CRD policies.acme.io has two such words: a note may call it "policies", or write it in full and end in "io".
func nameKeysOf(subject schema.Key) []nameKey {
	lastWords := []string{subject.ShortName(), lastOf(partsOf(subject.Name))}
	if subject.Kind == schema.KindProvider {
		lastWords = append(lastWords, providerWord)
	}
	qualifiers := lists.Union([]string{anyQualifier}, splitName(strings.ToLower(subject.Name))...)

	var keys []nameKey
	for _, stem := range lists.Distinct(lastWords, finding.Stem) {
		for _, qualifier := range qualifiers {
			keys = append(keys, nameKey{stem, qualifier})
		}
	}
	return keys
}

// lookUp reports whether the parts of a name, such as "storage" and "Queue", name a subject in the catalog.
// Of the keys that lead to that subject, it returns the one with the fewest subjects, which is the quickest to search.
func (c *catalog) lookUp(parts []string) (key nameKey, found bool) {
	last := len(parts) - 1
	key = nameKey{finding.Stem(parts[last]), anyQualifier}

	for _, part := range parts[:last] {
		qualified := nameKey{key.stem, strings.ToLower(part)}
		// A prefix such as "resource" is no part of the subject's own name, so it is in none of its keys.
		_, isKindPrefix := finding.KindWithPrefix(qualified.qualifier)
		if !isKindPrefix && len(c.subjectsByKey[qualified]) < len(c.subjectsByKey[key]) {
			key = qualified
		}
	}

	found = slices.ContainsFunc(c.subjectsByKey[key], func(subject schema.Key) bool { return isNamedBy(subject, parts) })
	return key, found
}
