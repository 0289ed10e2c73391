package mention

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// target is a finding that is looked for in the notes, with the ways in which a note may refer to it.
type target struct {
	*finding.Finding
	// kind is the kind of entry that the finding calls for.
	kind note.Kind
	// owners are the subjects that a note may give for it: its own, that one's new name, and the users of its shared type.
	owners []schema.Key
	// ownerKeys has the catalog's keys for all of the owners.
	ownerKeys []nameKey
	// pathParts is its path as a note's name would be divided. It is empty for a change to a subject itself.
	pathParts []string
	// addition is what lettersOfAddition gives for it.
	addition string
	// messageWords is what keyWordsOfMessage gives for it.
	messageWords []string
	// quotedWords gives Topic.quotedWords for its topic. Few findings need that, so it is worked out on demand.
	quotedWords func() map[string]bool
}

// targetOf prepares a finding to be searched for in notes, by working out once the names that a note may use for it. Its
// owners are the subjects under which a note may report it: its own subject, that subject's new name, and the users of
// its shared type. kind is the kind of entry that the finding needs. quotedWords lazily returns the words that its
// generated entry would quote.
func (x *index) targetOf(f *finding.Finding, kind note.Kind, quotedWords func() map[string]bool) target {
	t := target{
		Finding:      f,
		kind:         kind,
		owners:       append(x.changed.oldAndNewSubject(f), x.namedUsersOf(f)...),
		pathParts:    partsOf(f.Path.String()),
		addition:     lettersOfAddition(f, kind),
		messageWords: keyWordsOfMessage(f),
		quotedWords:  quotedWords,
	}
	for _, owner := range t.owners {
		t.ownerKeys = append(t.ownerKeys, x.changed.keysOf[owner]...)
	}
	return t
}

// isField reports whether the finding that is searched for is a change to a field, and not to a whole subject.
func (t target) isField() bool { return len(t.pathParts) > 0 }

// fieldName returns the name of the field that the finding changed, without its parents: "max_count" for
// retry.max_count. It is "" for a change to a whole subject.
func (t target) fieldName() string { return lists.Last(t.pathParts) }

// indexWords returns the words to look up in the index of notes, to find the passages that may describe this finding.
// The first is the changed field's name, or the special word wholeSubject for a change to a subject itself. A new input
// or subject may be announced in any spelling, so its normalised name (t.addition, such as "keepdays") is looked up too.
func (t target) indexWords() []string {
	word := wholeSubject
	if t.isField() {
		word = t.fieldName()
	}
	if t.addition == "" || t.addition == word {
		return []string{word}
	}
	return []string{word, t.addition}
}

// quotedWords returns the set of lower-case words in the names and values of the topic's findings: their places,
// replacements, defaults and the like. A note may quote these without meaning a field. In
// "acme_old was renamed to new_thing", the set shows that new_thing is the new name, and not a field of acme_old.
func (t Topic) quotedWords() map[string]bool {
	quoted := map[string]bool{}
	for _, f := range t.Findings {
		for _, value := range append(f.Quoted(), f.Name(), f.Change.Replacement) {
			quoted[value] = true
		}
	}

	words := map[string]bool{}
	for value := range quoted {
		for _, joined := range namePattern.FindAllString(value, -1) {
			for _, word := range splitName(strings.ToLower(joined)) {
				words[word] = true
			}
		}
	}
	return words
}

// longTerraformName captures a subject's name of two words or more, without the provider before it or a version after it.
var longTerraformName = lazyregexp.New(`^[a-z0-9]+_(\w+?_\w+?)(?:_v\d+(?:(?:alpha|beta)\d+)?)?$`)

// lettersOfAddition returns the name of the input or subject that a finding adds, as lower-case letters and digits, so
// that it can be found in a note in any spelling: "keepdays" for keep_days, and "endpointslice" for
// kubernetes_endpoint_slice_v1. kind is the kind of entry that the finding needs.
//
// It returns "" if the finding is no addition. It also does for a subject that lacks a Terraform name of two words or
// more after the provider, since a note may contain a single word by chance.
func lettersOfAddition(f *finding.Finding, kind note.Kind) string {
	if kind != note.Feature && kind != note.Enhancement {
		return ""
	}
	if !f.Path.IsEmpty() {
		return spellingOf(f.Path.Leaf()).letters()
	}
	if match := longTerraformName.FindStringSubmatch(f.Subject.Name); match != nil {
		return spellingOf(match[1]).letters()
	}
	return ""
}
