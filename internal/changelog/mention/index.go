package mention

import (
	"maps"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// mention is a word that is said of a subject. The zero calling stands for no subject, and the empty word for the subject itself.
type mention struct {
	calling
	word string
}

// mentions finds the passages that may name a finding, so that thousands of each take linear time. naming.go decides whether they do.
type mentions struct {
	// bySubject and byWord list each passage that has a subject under all that it names. homeless has the others, by their words.
	bySubject        map[calling][]*passage
	byWord, homeless map[string][]*passage
	// namedUsers holds, for each list of a type's users, those that a passage may name.
	namedUsers map[*string][]schema.Key
}

// mentionsIn reads notes for what they say of some topics.
func (c *changes) mentionsIn(notes []note.Note, topics []Topic) mentions {
	m := mentions{map[calling][]*passage{}, map[string][]*passage{}, map[string][]*passage{}, map[*string][]schema.Key{}}
	if len(notes) == 0 {
		return m
	}
	wanted := vocabularyOf(topics)
	for _, n := range notes {
		for _, p := range c.passagesOf(n) {
			p.index(wanted)
			m.add(p)
		}
	}
	return m
}

func (m mentions) add(p *passage) {
	words, byWord := slices.Collect(maps.Keys(p.spelt)), m.byWord
	if len(p.subjects) == 0 {
		byWord = m.homeless
	}
	if len(p.versions) > 0 || len(p.subjects) > 0 {
		words = append(words, "")
	}
	for said := range p.about {
		words = append(words, said.word)
	}
	for _, word := range lists.Without(words, nil) {
		byWord[word] = append(byWord[word], p)
	}
	for _, called := range lists.Distinct(p.subjects, func(n name) calling { return n.calls }) {
		m.bySubject[called] = append(m.bySubject[called], p)
	}
}

// of lists the passages that may name a finding: those without a subject, and either those of its words or those of its subjects, whichever are fewer.
func (m mentions) of(w wanted) []*passage {
	var homeless, byWord, bySubject [][]*passage
	surplus := 0
	for _, word := range w.words() {
		homeless, byWord, surplus = append(homeless, m.homeless[word]), append(byWord, m.byWord[word]), surplus+len(m.byWord[word])
	}
	for _, called := range w.callings {
		bySubject, surplus = append(bySubject, m.bySubject[called]), surplus-len(m.bySubject[called])
	}
	if surplus > 0 {
		byWord = bySubject
	}
	return slices.Concat(append(homeless, byWord...)...)
}

// vocabulary is the words that matter to some topics.
type vocabulary struct {
	// steps are the parts of their paths, and additions the letters of what is new.
	steps, additions map[string]bool
	longestAddition  int
}

func vocabularyOf(topics []Topic) vocabulary {
	v := vocabulary{steps: map[string]bool{}, additions: map[string]bool{}}
	for _, t := range topics {
		for _, path := range lists.Distinct(t.Findings, func(f *finding.Finding) string { return f.Path.String() }) {
			for _, step := range partsOf(path) {
				v.steps[step] = true
			}
		}
		for _, f := range t.Findings {
			if letters := t.lettersOfNew(f); letters != "" {
				v.additions[letters], v.longestAddition = true, max(v.longestAddition, len(letters))
			}
		}
	}
	return v
}

func (p *passage) index(wanted vocabulary) {
	p.about, p.spelt = map[mention][]name{}, map[string]bool{}
	for _, n := range p.names {
		// The start of a path may look like a subject's name.
		if alone := (mention{word: n.last()}); wanted.steps[n.last()] && (!n.hasSubject() || wanted.steps[n.parts[0]]) {
			p.about[alone] = append(p.about[alone], n)
		}
		said := mention{n.calls, n.last()}
		if n.isSubject() {
			said.word = ""
		}
		if n.calls != (calling{}) {
			p.about[said] = append(p.about[said], n)
		}
	}
	for letters := range p.spelling.runs(wanted.longestAddition) {
		if wanted.additions[letters] {
			p.spelt[letters] = true
		}
	}
}

// says reports whether any of the names by which a passage may say a word of some subjects passes a test.
func (p *passage) says(callings []calling, word string, passes func(name) bool) bool {
	return slices.ContainsFunc(callings, func(called calling) bool { return slices.ContainsFunc(p.about[mention{called, word}], passes) })
}

// ownersOf lists the subjects by which the notes can place a field: its own, under either name, and those that use its type.
func (c *changes) ownersOf(f *finding.Finding, m mentions) []schema.Key {
	if len(f.UsedBy) == 0 {
		return c.namesOf(f)
	}
	users, known := m.namedUsers[&f.UsedBy[0]]
	if !known {
		users = slices.DeleteFunc(usersOf(f), func(s schema.Key) bool {
			return !slices.ContainsFunc(c.callings[s], func(called calling) bool { return m.bySubject[called] != nil })
		})
		m.namedUsers[&f.UsedBy[0]] = users
	}
	return append(c.namesOf(f), users...)
}
