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
	// byMessageWord has the passages that hold a key word of a rule's message, under each such word.
	byMessageWord map[string][]*passage
	// all has every passage. Only an update of embedded types is looked for there, and a release has at most one.
	all []*passage

	// namedUsers keeps the results of namedUsersOf.
	namedUsers map[usersID][]schema.Key
}

// wholeSubject takes the place of a field's name in the index, for a change to a subject itself.
const wholeSubject = ""

// newIndex splits notes into passages (a line that names a subject, and the lines below it that name none), and indexes
// those by the subjects and fields that they mention. Each finding of the topics then needs comparing with only a few
// passages. changed lists the subjects and fields that the release changed.
func newIndex(changed *catalog, notes []note.Note, topics []Topic) *index {
	x := &index{
		changed:        changed,
		bySubject:      map[nameKey][]*passage{},
		byWord:         map[string][]*passage{},
		withoutSubject: map[string][]*passage{},
		byMessageWord:  map[string][]*passage{},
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

// add indexes a passage of a note under the fields and the subjects that it mentions, so that candidatesFor can find it.
// A passage that names no subject may be about any, and so goes into a separate map that is always searched.
func (x *index) add(p *passage) {
	x.all = append(x.all, p)
	for word := range p.messageWords {
		x.byMessageWord[word] = append(x.byMessageWord[word], p)
	}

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

// indexWords returns the words under which a passage of a note is indexed, each once: the names of the changed fields
// that it may mention, and of the new inputs and subjects that it spells out. The special word wholeSubject is added if
// it could describe a change to a subject itself, because it names a subject or a Kubernetes API version.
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

// candidatesFor returns the passages of notes that could describe a finding (the target), so that only those need a full
// comparison. They are the passages that mention its field and no subject, and those that mention both its field and its
// subject.
//
// The second group can be looked up either by subject or by field name, so the shorter list is used. That is the one by
// subject when a field was removed from a thousand resources, and the one by name when a thousand fields were removed
// from one resource.
func (x *index) candidatesFor(t target) []*passage {
	words := t.indexWords()
	candidates := listedUnder(x.withoutSubject, words)

	if countUnder(x.bySubject, t.ownerKeys) < countUnder(x.byWord, words) {
		return append(candidates, listedUnder(x.bySubject, t.ownerKeys)...)
	}
	return append(candidates, listedUnder(x.byWord, words)...)
}

// listedUnder looks up several keys in an index of note passages, and returns all the passages found as one list.
func listedUnder[Key comparable](passages map[Key][]*passage, keys []Key) []*passage {
	var listed []*passage
	for _, key := range keys {
		listed = append(listed, passages[key]...)
	}
	return listed
}

// countUnder counts the note passages that an index has under some keys. It lets a caller pick the shorter of two
// lookups without copying either.
func countUnder[Key comparable](passages map[Key][]*passage, keys []Key) int {
	count := 0
	for _, key := range keys {
		count += len(passages[key])
	}
	return count
}

// namedUsersOf returns those users of a finding's shared type that some note may name. A type can have thousands of
// users, and those that no note names need not be tried for each of its findings. The result is cached for each UsedBy
// slice, which many findings share, under the address of the slice's first element.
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
