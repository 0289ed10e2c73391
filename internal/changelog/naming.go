package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// The rules by which a note names a change are all in docs/changelog-check.md. Add none that it does not state.

// untold is the topics, less the findings that the notes tell of.
func (c *changes) untold(topics []topic, notes []note.Note) []topic {
	var passages []*passage
	for _, n := range notes {
		passages = append(passages, c.passagesOf(n)...)
	}
	var left []topic
	for _, t := range topics {
		if t.findings = c.untoldOf(t, passages); len(t.findings) > 0 {
			left = append(left, t)
		}
	}
	return left
}

func (c *changes) untoldOf(t topic, passages []*passage) []*diff.Finding {
	told, counts := map[*diff.Finding]bool{}, map[*passage]int{}
	for _, f := range t.findings {
		names := c.matcher(t, f)
		for _, p := range passages {
			if names(p) && p.mayTell(f, t.kind) {
				told[f], counts[p] = true, p.count
			}
		}
	}
	left := slices.DeleteFunc(slices.Clone(t.findings), func(f *diff.Finding) bool { return told[f] })
	uncounted := len(placesOf(left))
	if t.kind == note.Enhancement {
		// To tell of a new input once is enough.
		causes := map[string]bool{}
		for f := range told {
			causes[f.Cause] = true
		}
		left = slices.DeleteFunc(left, func(f *diff.Finding) bool { return causes[f.Cause] })
		uncounted = len(oneOfEachCause(left))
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
func (p *passage) mayTell(f *diff.Finding, kind note.Kind) bool {
	switch kind {
	case note.Breaking:
		return p.note.Kind == note.Breaking
	case note.Notice:
		// Not every style has a heading for notes, so an entry is also known by its words.
		return p.note.Kind == note.Breaking || p.note.Kind == note.Notice && !p.note.Source.IsPlain() ||
			p.spelling.holds(spellingOf(f.Words().Change)) || p.spelling.holds(spellingOf(f.Wording.Common))
	case note.Deprecation:
		return p.note.Kind == note.Deprecation || strings.Contains(strings.ToLower(p.note.Text), "deprecat")
	}
	return true
}

// matcher gives the test of whether a passage names a finding.
func (c *changes) matcher(t topic, f *diff.Finding) func(*passage) bool {
	owners, path := c.ownersOf(f), partsOf(f.Path)
	var added spelling
	if t.kind == note.Feature || t.kind == note.Enhancement {
		added = spellingOfNew(f)
	}
	return func(p *passage) bool {
		switch {
		case added != nil && p.spelling.holds(added) && (len(p.subjects) == 0 || len(path) > 0 && p.isHomeOf(owners)):
			return true
		case len(path) == 0:
			return p.namesItself(owners[0], t)
		}
		return slices.ContainsFunc(p.names, func(n name) bool { return c.namesField(p, n, f, path, owners) })
	}
}

// isNamedBy reports whether the parts end in the subject's name, with nothing in front that is not its own.
func (s subject) isNamedBy(parts []string) bool {
	last := len(parts) - 1
	return (s.isCalled(parts[last]) || endsWith(parts, partsOf(s.name))) && s.owns(parts[:last])
}

func (s subject) owns(qualifiers []string) bool {
	own := split(strings.ToLower(s.name))
	return !slices.ContainsFunc(qualifiers, func(qualifier string) bool {
		kind, isKind := addressKinds[strings.ToLower(qualifier)]
		return !slices.Contains(own, strings.ToLower(qualifier)) && (!isKind || kind != s.kind && s.kind != "")
	})
}

// namesakes are the kinds that share names in Terraform, which the words of a note tell apart.
var namesakes = []schema.SubjectKind{schema.KindResource, schema.KindDataSource, schema.KindEphemeralResource, schema.KindListResource}

// begins reports whether a name in the passage begins with that of one of the subjects.
func (p *passage) begins(n name, subjects ...subject) bool {
	return n.subjectParts > 0 && slices.ContainsFunc(subjects, func(s subject) bool {
		otherKind := len(p.kinds) > 0 && slices.Contains(namesakes, s.kind) && !slices.Contains(p.kinds, s.kind)
		return s.isNamedBy(n.parts[:n.subjectParts]) && (n.subjectParts > 1 || !otherKind) && p.allowsVersionOf(s)
	})
}

// allowsVersionOf reports whether the passage holds a kind's API version, or none at all.
func (p *passage) allowsVersionOf(s subject) bool {
	return s.kind != schema.KindKind || !slices.ContainsFunc(p.names, name.isVersion) || slices.ContainsFunc(p.names, s.isVersionedBy)
}

func (s subject) isVersionedBy(n name) bool {
	return s.kind == schema.KindKind && n.isVersion() && s.owns(n.parts)
}

// isHomeOf reports whether the fields that stand alone in the passage can be those of one of the subjects.
func (p *passage) isHomeOf(owners []subject) bool {
	if len(p.subjects) == 0 {
		return p.allowsVersionOf(owners[0])
	}
	return slices.ContainsFunc(p.subjects, func(n name) bool { return n.isSubject() && p.begins(n, owners...) })
}

// namesField reports whether a name is the end of a field's path, in a place that is the field's.
func (c *changes) namesField(p *passage, n name, f *diff.Finding, path []string, owners []subject) bool {
	if n.last() != path[len(path)-1] || n.isPlain() && len(n.parts) == 1 && len(p.subjects) == 0 {
		return false
	}
	written := n.parts[n.subjectParts:]
	if endsWith(path, n.parts) {
		written = n.parts
	}
	// A shared type goes by the name of whichever field holds it.
	fits := len(written) > 0 && endsWith(path, written) || f.SubjectKind == schema.KindType && endsWith(written, path)
	switch {
	case !fits, len(written) < len(path) && c.breaks[place{subjectOf(f), strings.Join(written, ".")}]:
		return false
	case len(written) < len(n.parts):
		return p.begins(n, owners...)
	}
	return p.isHomeOf(owners)
}

func endsWith(parts, end []string) bool {
	return len(end) <= len(parts) && slices.Equal(parts[len(parts)-len(end):], end)
}

// namesItself reports whether the passage is about a subject, and not about a field in it.
func (p *passage) namesItself(s subject, t topic) bool {
	return slices.ContainsFunc(p.names, func(n name) bool {
		isNamed := n.isSubject() && p.begins(n, s) || len(p.subjects) == 0 && s.isVersionedBy(n)
		return isNamed && !slices.ContainsFunc(p.names, func(field name) bool {
			return field.sentence <= n.sentence && field.isField() && (!field.isAside || n.isAside) && !t.mentions(field.last())
		})
	})
}
