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

// newCatalog indexes the subjects and fields that a release's findings concern, so that a word in a note can be
// recognised as one of them. It includes the new names of renamed subjects and the users of changed shared types, since
// a note may name those instead.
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
		// Many findings share one long UsedBy slice. It is identified by the address of its first element, and added once.
		if len(f.UsedBy) > 0 && !addedUsers[&f.UsedBy[0]] {
			addedUsers[&f.UsedBy[0]] = true
			for _, user := range usersOf(f) {
				c.add(user)
			}
		}
	}
	return c
}

// oldAndNewSubject lists a finding's subject and, if the release renames it, the same subject under its new name. A note
// may use either name.
func (c *catalog) oldAndNewSubject(f *finding.Finding) []schema.Key {
	subject := SubjectOf(f)
	if renamed, ok := c.renames[subject]; ok {
		return []schema.Key{subject, renamed}
	}
	return []schema.Key{subject}
}

// usersOf returns the subjects that use the shared type which a finding is in, since a note may name one of those in
// place of the type. The keys have no Kind, because a finding records only its users' names.
func usersOf(f *finding.Finding) []schema.Key {
	return lists.Map(f.UsedBy, func(name string) schema.Key { return schema.Key{Name: name} })
}

// add indexes a subject under each key by which a note may refer to it, unless it is indexed already. It also records
// the provider prefix of a Terraform name ("acme" for acme_queue), by which the provider's unchanged subjects are
// recognised in notes.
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

// nameKeysOf returns the index keys under which a subject can be found from a name in a note. A note may write
// acme:storage:Queue as "Queue" or "storage.Queue". So each key pairs the stem of a possible last word ("Queue") with a
// qualifier: one part of the full name ("storage"), or anyQualifier. Some subjects have several possible last words: the
// CRD policies.acme.io may be written as "policies", or in full, ending in "io".
func nameKeysOf(subject schema.Key) []nameKey {
	lastWords := []string{subject.ShortName(), lists.Last(partsOf(subject.Name))}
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

// lookUp reports whether a name from a note, split into parts such as "storage" and "Queue", refers to a subject that
// the release changed. It also returns an index key for that subject. Several keys may fit, one for each qualifying part
// such as "storage", so it picks the one with the fewest subjects, which is the quickest to search.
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
