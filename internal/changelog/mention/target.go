package mention

import (
	"regexp"
	"strings"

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
	// quotedWords gives Topic.quotedWords for its topic. Few findings need that, so it is worked out on demand.
	quotedWords func() map[string]bool
}

// targetOf prepares a finding, which calls for an entry of some kind, to be looked for in the index's passages.
func (x *index) targetOf(f *finding.Finding, kind note.Kind, quotedWords func() map[string]bool) target {
	t := target{
		Finding:     f,
		kind:        kind,
		owners:      append(x.changed.oldAndNewSubject(f), x.namedUsersOf(f)...),
		pathParts:   partsOf(f.Path.String()),
		addition:    lettersOfAddition(f, kind),
		quotedWords: quotedWords,
	}
	for _, owner := range t.owners {
		t.ownerKeys = append(t.ownerKeys, x.changed.keysOf[owner]...)
	}
	return t
}

// isField reports whether the target is a change to a field, and not to a subject itself.
func (t target) isField() bool { return len(t.pathParts) > 0 }

// fieldName is the last part of the target's path, or "" for a change to a subject itself.
func (t target) fieldName() string { return lastOf(t.pathParts) }

// indexWords lists the words under which the index has any passage that can name the target.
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

// quotedWords is the set of words, in lower case, in the names and values that the topic's findings hold: their places,
// replacements, defaults and the like. In "acme_old was renamed to new_thing", it shows that new_thing is no field of acme_old.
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
var longTerraformName = regexp.MustCompile(`^[a-z0-9]+_(\w+?_\w+?)(?:_v\d+(?:(?:alpha|beta)\d+)?)?$`)

// lettersOfAddition gives the letters by which a note can tell of something new in any spelling: "keepdays" for the input
// keep_days, and "endpointslice" for kubernetes_endpoint_slice_v1. kind is that of the entry which the finding calls for.
// The result is empty for any other change, and for a subject whose name is one word, which a note may hold by chance.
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
