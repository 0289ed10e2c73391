package mention

import (
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// The rules by which a note names a change are all in docs/changelog-check.md. Add none that it does not state.

// untold is the topics, less the findings that the notes tell of.
func (c *changes) untold(topics []Topic, notes []note.Note) []Topic {
	said := c.mentionsIn(notes, topics)
	var left []Topic
	for _, t := range topics {
		if t.Findings = c.untoldOf(t, said); len(t.Findings) > 0 {
			left = append(left, t)
		}
	}
	return left
}

func (c *changes) untoldOf(t Topic, said mentions) []*finding.Finding {
	told, counts := map[*finding.Finding]bool{}, map[*passage]int{}
	words := sync.OnceValue(t.words)
	for _, f := range t.Findings {
		w := wanted{Finding: f, owners: c.ownersOf(f, said), path: partsOf(f.Path.String()), added: t.lettersOfNew(f), ownWords: words}
		for _, s := range w.owners {
			w.callings = append(w.callings, c.callings[s]...)
		}
		for _, p := range said.of(w) {
			if (!told[f] || p.count > 0) && c.names(p, w) && p.mayTell(f, t.Kind) {
				told[f], counts[p] = true, p.count
			}
		}
	}
	left := slices.DeleteFunc(slices.Clone(t.Findings), func(f *finding.Finding) bool { return told[f] })
	uncounted := len(PlacesOf(left))
	if t.Kind == note.Enhancement {
		// To tell of a new input once is enough.
		causes := map[string]bool{}
		for f := range told {
			causes[f.Cause] = true
		}
		left = slices.DeleteFunc(left, func(f *finding.Finding) bool { return causes[f.Cause] })
		uncounted = len(lists.Distinct(left, func(f *finding.Finding) string { return f.Cause }))
	}
	for _, count := range counts {
		uncounted -= min(count, uncounted)
	}
	if uncounted == 0 {
		return nil
	}
	return left
}

// mayTell reports whether the passage's note is of a kind that announces such a change.
func (p *passage) mayTell(f *finding.Finding, kind note.Kind) bool {
	switch kind {
	case note.Breaking:
		return p.note.Kind == note.Breaking
	case note.Notice:
		// Not every style has a heading for notes, so an entry is also known by its words.
		return p.note.Kind == note.Breaking || p.note.Kind == note.Notice && !p.note.Source.IsPlain() ||
			p.quotes(phrase.WordsOf(f))
	case note.Deprecation:
		return p.note.Kind == note.Deprecation || strings.Contains(strings.ToLower(p.note.Text), "deprecat")
	}
	return true
}

// quotes reports whether the passage has the words that an entry made from a finding would have.
func (p *passage) quotes(words phrase.Words) bool {
	return p.spelling.holds(spellingOf(words.Change.String())) || p.spelling.holds(spellingOf(words.Common.String()))
}

// wanted is a finding that is looked for in the notes.
type wanted struct {
	*finding.Finding
	owners   []schema.Key
	callings []calling
	path     []string
	// added is the letters of what is new, if any spelling of them will do.
	added string
	// ownWords are those of its topic's sentences.
	ownWords func() map[string]bool
}

func (w wanted) leaf() string {
	if len(w.path) == 0 {
		return ""
	}
	return w.path[len(w.path)-1]
}

// words are those of which a passage has to say one.
func (w wanted) words() []string {
	if w.added == "" || w.added == w.leaf() {
		return []string{w.leaf()}
	}
	return []string{w.leaf(), w.added}
}

// names reports whether a passage names a finding.
func (c *changes) names(p *passage, w wanted) bool {
	switch {
	case p.spelt[w.added] && (len(p.subjects) == 0 || len(w.path) > 0 && p.isHomeOf(w)):
		return true
	case len(w.path) == 0:
		return p.namesItself(w)
	}
	return p.says(append(slices.Clip(w.callings), calling{}), w.leaf(), func(n name) bool { return c.namesField(p, n, w) })
}

// isNamedBy reports whether the parts end in the subject's name, with nothing in front that is not its own.
func isNamedBy(s schema.Key, parts []string) bool {
	last := len(parts) - 1
	return (IsCalled(s, parts[last]) || endsWith(parts, partsOf(s.Name))) && owns(s, parts[:last])
}

func owns(s schema.Key, qualifiers []string) bool {
	own := split(strings.ToLower(s.Name))
	return !slices.ContainsFunc(qualifiers, func(qualifier string) bool {
		kind, isKind := finding.KindWithPrefix(strings.ToLower(qualifier))
		return !slices.Contains(own, strings.ToLower(qualifier)) && (!isKind || kind != s.Kind && s.Kind != "")
	})
}

// namesakes are the kinds that share names in Terraform, which the words of a note tell apart.
var namesakes = []schema.SubjectKind{schema.KindResource, schema.KindDataSource, schema.KindEphemeralResource, schema.KindListResource}

// begins reports whether a name in the passage begins with that of one of the subjects.
func (p *passage) begins(n name, subjects ...schema.Key) bool {
	return n.subjectParts > 0 && slices.ContainsFunc(subjects, func(s schema.Key) bool {
		otherKind := len(p.kinds) > 0 && slices.Contains(namesakes, s.Kind) && !slices.Contains(p.kinds, s.Kind)
		return isNamedBy(s, n.parts[:n.subjectParts]) && (n.subjectParts > 1 || !otherKind) && p.allowsVersionOf(s)
	})
}

// allowsVersionOf reports whether the passage holds a kind's API version, or none at all.
func (p *passage) allowsVersionOf(s schema.Key) bool {
	return s.Kind != schema.KindKind || len(p.versions) == 0 || slices.ContainsFunc(p.versions, func(n name) bool { return isVersionedBy(s, n) })
}

func isVersionedBy(s schema.Key, n name) bool {
	return s.Kind == schema.KindKind && n.isVersion() && owns(s, n.parts)
}

// isHomeOf reports whether the fields that stand alone in the passage can be those of one of a finding's owners.
func (p *passage) isHomeOf(w wanted) bool {
	if len(p.subjects) == 0 {
		return p.allowsVersionOf(w.owners[0])
	}
	return p.says(w.callings, "", func(n name) bool { return p.begins(n, w.owners...) })
}

// namesField reports whether a name is the end of a field's path, in a place that is the field's.
func (c *changes) namesField(p *passage, n name, w wanted) bool {
	f, path := w.Finding, w.path
	if n.isPlain() && len(n.parts) == 1 && len(p.subjects) == 0 {
		return false
	}
	written := n.parts[n.subjectParts:]
	if endsWith(path, n.parts) {
		written = n.parts
	}
	// A shared type goes by the name of whichever field holds it.
	fits := len(written) > 0 && endsWith(path, written) || f.Subject.Kind == schema.KindType && endsWith(written, path)
	switch {
	case !fits, len(written) < len(path) && c.breaks[finding.Place{Subject: SubjectOf(f), Path: finding.PathOf(written...)}]:
		return false
	case len(written) < len(n.parts):
		return p.begins(n, w.owners...)
	}
	return p.isHomeOf(w)
}

func endsWith(parts, end []string) bool {
	return len(end) <= len(parts) && slices.Equal(parts[len(parts)-len(end):], end)
}

// namesItself reports whether the passage is about a subject, and not about a field in it.
func (p *passage) namesItself(w wanted) bool {
	s := w.owners[0]
	isAlone := func(n name) bool {
		return !slices.ContainsFunc(p.fields, func(field name) bool {
			return field.sentence <= n.sentence && (!field.isAside || n.isAside) && !w.ownWords()[strings.ToLower(field.last())]
		})
	}
	if len(p.subjects) == 0 {
		return slices.ContainsFunc(p.versions, func(n name) bool { return isVersionedBy(s, n) && isAlone(n) })
	}
	return p.says(w.callings, "", func(n name) bool { return p.begins(n, s) && isAlone(n) })
}
