package changelog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// naming decides which findings the notes name. It knows every finding, since a note
// that says "name was removed" and mentions one resource does not speak for another.
type naming struct {
	notes    []*wording
	subjects []subject
	// byField lists the subjects that have a finding on a field of that name.
	byField map[string][]subject
}

// wording is a note's text without Markdown's escapes.
type wording struct {
	kind note.Kind
	text string
	// subjects caches the known subjects that the text mentions.
	subjects []subject
	searched bool
}

var escapes = strings.NewReplacer(`\_`, "_", "&#8203;", "", "\u200b", "")

func newNaming(findings []diff.Finding, notes []note.Note) *naming {
	n := &naming{byField: map[string][]subject{}}
	seen := map[subject]bool{}
	for i := range findings {
		s, field := subjectOf(&findings[i]), diff.Leaf(findings[i].Path)
		// Notes say "provider" and the package's name in passing.
		if s.kind == schema.KindProvider || s.kind == schema.KindPackage {
			continue
		}
		if !seen[s] {
			seen[s], n.subjects = true, append(n.subjects, s)
		}
		n.byField[field] = append(n.byField[field], s)
	}
	for _, written := range notes {
		n.notes = append(n.notes, &wording{kind: written.Kind, text: escapes.Replace(written.Text)})
	}
	return n
}

func (n *naming) subjectsIn(w *wording) []subject {
	if !w.searched {
		w.searched = true
		for _, s := range n.subjects {
			if s.isIn(w.text) {
				w.subjects = append(w.subjects, s)
			}
		}
	}
	return w.subjects
}

// covers reports whether a note names a finding, and announces it as what it is.
func (n *naming) covers(f *diff.Finding, kind note.Kind) bool {
	return slices.ContainsFunc(n.notes, func(w *wording) bool {
		switch {
		case kind == note.Breaking && w.kind != note.Breaking:
			return false
		case kind == note.Deprecation && w.kind != note.Deprecation && !strings.Contains(strings.ToLower(w.text), "deprecat"):
			return false
		case f.Path != "":
			return n.namesField(w, f)
		case f.SubjectKind == schema.KindKind:
			return n.namesKind(w, f)
		}
		return namesSubject(w.text, f) || kind == note.Feature && namesInCamelCase(w.text, f.Subject)
	})
}

// leaving marks the rules for a subject or a field that is gone, or on its way out.
const leaving = diff.Gone | diff.Deprecation

func namesSubject(text string, f *diff.Finding) bool {
	s := subjectOf(f)
	return slices.ContainsFunc(s.mentionsIn(text), func(m mention) bool {
		return !m.isOffered() && (!f.Rule.Is(leaving) && entryKind(f) != note.Feature || !s.placesAField(m))
	})
}

var (
	camelCase     = regexp.MustCompile(`\b[A-Z]\w*[a-z][A-Z]\w*`)
	versionSuffix = regexp.MustCompile(`_v\d+((alpha|beta)\d+)?$`)
	apiVersion    = regexp.MustCompile(`\bv\d+((alpha|beta)\d+)?($|[^.\w]|\.($|\D))`)
)

// namesInCamelCase takes "EndpointSlice" for the name of kubernetes_endpoint_slice_v1.
func namesInCamelCase(text, terraformName string) bool {
	_, name, _ := strings.Cut(versionSuffix.ReplaceAllString(terraformName, ""), "_")
	return slices.ContainsFunc(camelCase.FindAllString(text, -1), func(word string) bool {
		return strings.EqualFold(word, strings.ReplaceAll(name, "_", ""))
	})
}

// namesKind accepts the version and the kind, or either where the note gives none of the other.
func (n *naming) namesKind(w *wording, f *diff.Finding) bool {
	s := subjectOf(f)
	hasKind, hasVersion := namesSubject(w.text, f), hasVersionOf(w.text, s)
	switch {
	case hasKind:
		return hasVersion || !apiVersion.MatchString(w.text)
	case hasVersion:
		return len(n.subjectsIn(w)) == 0
	}
	return false
}

func hasVersionOf(text string, s subject) bool {
	parts := strings.Split(s.name, "/")
	return len(parts) > 1 && slices.ContainsFunc(mentions(text, parts[len(parts)-2]), func(m mention) bool {
		return s.fits(m) && (!strings.HasPrefix(m.after, "/") || strings.HasPrefix(m.after, "/"+s.short()))
	})
}

// scope matches a line that opens with the thing that it is about: "resource/x:", "`a_b`:".
var scope = regexp.MustCompile("^[\\s*+-]*`?([\\w.-]*[_/][\\w./-]*)`?:\\s")

// namesField accepts a note that holds the field's name and its subject, or the name and no other subject.
func (n *naming) namesField(w *wording, f *diff.Finding) bool {
	field := diff.Leaf(f.Path)
	if !strings.Contains(w.text, field) {
		return false
	}
	own := []subject{subjectOf(f)}
	for _, user := range f.UsedBy {
		own = append(own, subject{name: user})
	}
	isOwnIn := func(text string) bool {
		return slices.ContainsFunc(own, func(s subject) bool { return s.isIn(text) })
	}
	for line := range strings.Lines(w.text) {
		found := slices.DeleteFunc(mentions(line, field), func(m mention) bool { return !isTheField(m, f, line) })
		if len(found) == 0 {
			continue
		}
		if isOwnIn(line) {
			return true
		}
		others := n.subjectsIn(w)
		if match := scope.FindStringSubmatch(line); match != nil && diff.Leaf(match[1]) != field ||
			slices.ContainsFunc(others, func(s subject) bool { return s.isIn(line) }) {
			continue
		}
		if isOwnIn(w.text) || !own[0].isPlacedElsewhere(line) && !slices.ContainsFunc(others, func(s subject) bool { return slices.Contains(n.byField[field], s) }) {
			return true
		}
	}
	return false
}

var (
	childField  = regexp.MustCompile(`^\.[A-Za-z]`)
	englishWord = regexp.MustCompile(`^[a-z]+$`)
)

// isTheField rules out a replacement, the English word, a field inside this one, and a namesake under another parent.
func isTheField(m mention, f *diff.Finding, line string) bool {
	s, field := subjectOf(f), diff.Leaf(f.Path)
	if childField.MatchString(m.after) || f.Rule.Is(leaving) && m.isOffered() {
		return false
	}
	if englishWord.MatchString(field) && !m.quoted() && !fieldNoun.MatchString(line) && !s.isIn(line) {
		return false
	}
	qualifier, parent := m.qualifier("."), diff.Leaf(strings.TrimSuffix(strings.TrimSuffix(f.Path, field), "."))
	if parent == "" {
		// A shared type goes by the name of whichever field holds it.
		return qualifier == "" || s.kind == schema.KindType || s.isIn(qualifier)
	}
	return qualifier == "" || qualifier == parent
}
