package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// mention is a word that is said of a subject. The zero subject stands for none, and the empty word for the subject itself.
type mention struct {
	subject
	word string
}

// mentions finds the passages that may name a finding, so that thousands of each take linear time. naming.go decides whether they do.
type mentions struct {
	passages map[mention][]*passage
	// named holds the subjects that any passage names, and namedUsers those among each list of a type's users.
	named      map[subject]bool
	namedUsers map[*string][]subject
}

// mentionsIn reads notes for what they say of some topics.
func (c *changes) mentionsIn(notes []note.Note, topics []topic) mentions {
	m := mentions{map[mention][]*passage{}, map[subject]bool{}, map[*string][]subject{}}
	if len(notes) == 0 {
		return m
	}
	wanted := vocabularyOf(topics)
	for _, n := range notes {
		for _, p := range c.passagesOf(n) {
			m.add(p, c.index(p, wanted))
		}
	}
	return m
}

func (m mentions) add(p *passage, said []mention) {
	for _, one := range lists.Without(said, nil) {
		m.passages[one], m.named[one.subject] = append(m.passages[one], p), true
	}
}

// vocabulary is the words that matter to some topics.
type vocabulary struct {
	// steps are the parts of their paths, and additions the letters of what is new.
	steps, additions map[string]bool
	longestAddition  int
}

func vocabularyOf(topics []topic) vocabulary {
	v := vocabulary{steps: map[string]bool{}, additions: map[string]bool{}}
	for _, t := range topics {
		for _, path := range lists.Distinct(t.findings, func(f *diff.Finding) string { return f.Path }) {
			for _, step := range partsOf(path) {
				v.steps[step] = true
			}
		}
		for _, f := range t.findings {
			if letters := t.lettersOfNew(f); letters != "" {
				v.additions[letters], v.longestAddition = true, max(v.longestAddition, len(letters))
			}
		}
	}
	return v
}

// index fills in a passage's own indexes, and lists all that it may be saying.
func (c *changes) index(p *passage, wanted vocabulary) (said []mention) {
	p.about, p.spelt = map[mention][]name{}, map[string]bool{}
	var homes []subject
	var alone []string
	if len(p.subjects) == 0 {
		homes, alone = []subject{{}}, []string{""}
	}
	for _, n := range p.names {
		// The start of a path may look like a subject's name.
		if wanted.steps[n.last()] && (n.subjectParts == 0 || wanted.steps[n.parts[0]]) {
			p.about[mention{word: n.last()}], alone = append(p.about[mention{word: n.last()}], n), append(alone, n.last())
		}
		for _, s := range c.subjectsNamedBy(n.parts[:n.subjectParts]) {
			one := mention{s, n.last()}
			if n.isSubject() {
				one.word, homes = "", append(homes, s)
			}
			p.about[one], said = append(p.about[one], n), append(said, one)
		}
	}
	for letters := range p.spelling.runs(wanted.longestAddition) {
		if wanted.additions[letters] {
			p.spelt[letters], alone = true, append(alone, letters)
		}
	}
	alone = lists.Without(alone, nil)
	for _, home := range lists.Without(homes, nil) {
		for _, word := range alone {
			said = append(said, mention{home, word})
		}
	}
	return said
}

// of lists the passages that say one of some words of a finding's owners, or of no subject.
func (m mentions) of(owners []subject, words ...string) (passages []*passage) {
	for _, s := range append(slices.Clip(owners), subject{}) {
		for _, word := range words {
			passages = append(passages, m.passages[mention{s, word}]...)
		}
	}
	return passages
}

// ownersOf lists the subjects by which the notes can place a field: its own, under either name, and those that use its type.
func (c *changes) ownersOf(f *diff.Finding, m mentions) []subject {
	if len(f.UsedBy) == 0 {
		return c.namesOf(f)
	}
	users, known := m.namedUsers[&f.UsedBy[0]]
	if !known {
		users = slices.DeleteFunc(usersOf(f), func(s subject) bool { return !m.named[s] })
		m.namedUsers[&f.UsedBy[0]] = users
	}
	return append(c.namesOf(f), users...)
}

// namesOf is a finding's subject, and that subject's new name if it has one.
func (c *changes) namesOf(f *diff.Finding) []subject {
	if now, renamed := c.renamed[subjectOf(f)]; renamed {
		return []subject{subjectOf(f), now}
	}
	return []subject{subjectOf(f)}
}

func usersOf(f *diff.Finding) []subject {
	users := make([]subject, len(f.UsedBy))
	for i, user := range f.UsedBy {
		users[i].name = user
	}
	return users
}

// calling is the singular of a word that a subject's name can end in, and any part of that name, or none.
type calling struct{ word, qualifier string }

func (c *changes) learn(s subject) {
	if provider, _, isTerraform := strings.Cut(s.name, "_"); isTerraform || s.kind == schema.KindProvider {
		c.providers[provider] = true
	}
	words := []string{s.short(), diff.Leaf(strings.Join(partsOf(s.name), "."))}
	if s.kind == schema.KindProvider {
		words = append(words, "provider")
	}
	qualifiers := lists.Union([]string{""}, split(strings.ToLower(s.name))...)
	for _, word := range lists.Distinct(words, singular) {
		for _, qualifier := range qualifiers {
			c.subjects[calling{word, qualifier}] = append(c.subjects[calling{word, qualifier}], s)
		}
	}
}

// subjectsNamedBy lists the subjects of the release that the parts of a name stand for.
func (c *changes) subjectsNamedBy(parts []string) []subject {
	if len(parts) == 0 {
		return nil
	}
	word := singular(parts[len(parts)-1])
	fewest := c.subjects[calling{word: word}]
	for _, part := range parts[:len(parts)-1] {
		qualifier := strings.ToLower(part)
		if _, isKind := addressKinds[qualifier]; !isKind && len(c.subjects[calling{word, qualifier}]) < len(fewest) {
			fewest = c.subjects[calling{word, qualifier}]
		}
	}
	return slices.DeleteFunc(slices.Clone(fewest), func(s subject) bool { return !s.isNamedBy(parts) })
}
