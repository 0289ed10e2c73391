package mention

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// index finds the few passages that could name a finding, so that thousands of notes are not each held against
// thousands of findings. It may offer a passage that does not name the finding, but never misses one that does.
type index struct {
	changed *catalog

	// bySubject and byWord both have every passage that names a subject: under its subjects, and under its indexWords.
	bySubject map[nameKey][]*passage
	byWord    map[string][]*passage
	// withoutSubject has the other passages, under their indexWords.
	withoutSubject map[string][]*passage

	// namedUsers keeps the results of namedUsersOf.
	namedUsers map[usersID][]schema.Key
}

// wholeSubject takes the place of a field's name in the index, for a change to a subject itself.
const wholeSubject = ""

// newIndex reads notes for what they may say of some topics.
func newIndex(changed *catalog, notes []note.Note, topics []Topic) *index {
	x := &index{
		changed:        changed,
		bySubject:      map[nameKey][]*passage{},
		byWord:         map[string][]*passage{},
		withoutSubject: map[string][]*passage{},
		namedUsers:     map[usersID][]schema.Key{},
	}

	wanted := wantedBy(topics)
	for _, n := range notes {
		for _, p := range changed.passagesOf(n, wanted) {
			x.add(p)
		}
	}
	return x
}

// add lists a passage under each of its words, and under each subject that it names.
func (x *index) add(p *passage) {
	if len(p.subjects) == 0 {
		for _, word := range p.indexWords() {
			x.withoutSubject[word] = append(x.withoutSubject[word], p)
		}
		return
	}

	for _, word := range p.indexWords() {
		x.byWord[word] = append(x.byWord[word], p)
	}
	for _, key := range lists.Distinct(p.subjects, func(n name) nameKey { return n.subjectKey }) {
		x.bySubject[key] = append(x.bySubject[key], p)
	}
}

// indexWords lists, each once, the fields and additions that a passage may name. It includes wholeSubject
// if the passage has a subject, or an API version, which stands for all of its kinds.
func (p *passage) indexWords() []string {
	words := map[string]bool{}
	maps.Copy(words, p.additions)
	for field := range p.bareFields {
		words[field] = true
	}
	for key := range p.joinedFields {
		words[key.field] = true
	}
	if len(p.subjects) > 0 || len(p.versions) > 0 {
		words[wholeSubject] = true
	}
	return slices.Collect(maps.Keys(words))
}

// candidatesFor lists the passages that could name a target. One with a subject has to have both the target's subject and
// its word, so either list of those will do, and the shorter is taken. That is the one by subject where a field
// was removed from a thousand resources, and the one by word where a thousand fields were removed from one resource.
func (x *index) candidatesFor(t target) []*passage {
	words := t.indexWords()
	candidates := listedUnder(x.withoutSubject, words)

	if countUnder(x.bySubject, t.ownerKeys) < countUnder(x.byWord, words) {
		return append(candidates, listedUnder(x.bySubject, t.ownerKeys)...)
	}
	return append(candidates, listedUnder(x.byWord, words)...)
}

// listedUnder joins the lists of passages that a map has for some keys.
func listedUnder[Key comparable](passages map[Key][]*passage, keys []Key) []*passage {
	var listed []*passage
	for _, key := range keys {
		listed = append(listed, passages[key]...)
	}
	return listed
}

// countUnder is the length of what listedUnder would give, without the time that it takes to copy the lists.
func countUnder[Key comparable](passages map[Key][]*passage, keys []Key) int {
	count := 0
	for _, key := range keys {
		count += len(passages[key])
	}
	return count
}

// namedUsersOf lists the users of a finding's shared type that some passage may name. A type can have
// thousands of users, and those that no note names need not be tried for each of its findings.
func (x *index) namedUsersOf(f *finding.Finding) []schema.Key {
	if len(f.UsedBy) == 0 {
		return nil
	}
	id := usersID(&f.UsedBy[0])
	if named, isKnown := x.namedUsers[id]; isKnown {
		return named
	}

	named := lists.Filter(usersOf(f), func(user schema.Key) bool { return countUnder(x.bySubject, x.changed.keysOf[user]) > 0 })
	x.namedUsers[id] = named
	return named
}
