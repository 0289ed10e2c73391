package changelog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/text"
)

// entryKind is the kind of entry that a finding deserves, or note.None.
func entryKind(f *diff.Finding) note.Kind {
	switch {
	case f.Severity == diff.Breaking && !f.Waived:
		return note.Breaking
	case f.Severity == diff.Breaking, f.Rule.Is(diff.Announced):
		return note.Notice
	case f.Rule.Is(diff.Deprecation):
		return note.Deprecation
	case f.SubjectKind == schema.KindIdentity:
		return note.None
	case f.Rule.Is(diff.Feature):
		return note.Feature
	}
	return note.None
}

// uncovered lists the findings that deserve an entry and that no written note covers.
func uncovered(findings []diff.Finding, written []note.Note) []diff.Finding {
	naming := newNaming(findings, written)
	var left []diff.Finding
	for i := range findings {
		if kind := entryKind(&findings[i]); kind != note.None && !naming.covers(&findings[i], kind) {
			left = append(left, findings[i])
		}
	}
	return left
}

// SchemaNotes writes the entries that the findings call for and the written notes do not cover.
func SchemaNotes(findings []diff.Finding, written []note.Note) []note.Note {
	return entriesFor(uncovered(findings, written))
}

// entriesFor gives one entry for each change, however many places it is in.
func entriesFor(findings []diff.Finding) []note.Note {
	type change struct {
		kind                  note.Kind
		name, noun, what, fix string
	}
	var order []change
	places := map[change][]*diff.Finding{}
	for i := range findings {
		f := &findings[i]
		key := change{kind: entryKind(f), name: cmp.Or(diff.Leaf(f.Path), subjectOf(f).address()), fix: remedy(f)}
		key.noun, key.what = wordsFor(f)
		if places[key] == nil {
			order = append(order, key)
		}
		places[key] = append(places[key], f)
	}
	notes := make([]note.Note, len(order))
	for i, key := range order {
		notes[i] = note.New(key.kind, note.FromSchema, strings.TrimSpace(describe(places[key])+" "+key.fix))
		notes[i].Type, notes[i].Bump = string(places[key][0].Rule), policy.BumpFor(*places[key][0])
	}
	return notes
}

// wordsFor is a finding's noun and what happened, without the reproach that is meant for maintainers.
func wordsFor(f *diff.Finding) (noun, what string) {
	words := f.Words()
	words.Unannounced = false
	return words.Noun, words.Predicate()
}

// remedy is what users should do about a finding, as Markdown, unless its message has said so.
func remedy(f *diff.Finding) string {
	switch kind := entryKind(f); {
	case kind == note.Feature, f.Replacement != "":
		return ""
	case f.Deprecation != "":
		return sentence(note.Plain(strings.Join(strings.Fields(f.Deprecation), " ")))
	case kind == note.Deprecation:
		return ""
	case f.Rule == diff.ResourceRemoved && f.SubjectKind != schema.KindResource:
		// Only a resource is kept in state.
		return diff.FunctionRemoved.Row().Remedy
	}
	return cmp.Or(f.Rule.Row().Remedy, text.Prose(f.Rule.Row().Effect))
}

func describe(same []*diff.Finding) string {
	first := same[0]
	noun, what := wordsFor(first)
	var places []string
	for _, f := range same {
		place := subjectOf(f).address()
		if f.Path != "" && (noun == "" || len(same) > 1 && f.Path != diff.Leaf(f.Path)) {
			place += "." + f.Path
		}
		if place = text.Code(place); !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	what = sentence(text.Prose(what))
	switch {
	case noun == "":
		return strings.Join(places, ", ") + ": " + what
	case first.Path == "" && entryKind(first) == note.Feature:
		return "**New " + titleCase(noun) + ":** " + text.Code(first.Subject)
	case first.Path == "":
		return text.Capitalised(text.Prose(noun)) + " " + text.Code(first.Subject) + " " + what
	case len(same) == 1:
		return places[0] + ": " + text.Capitalised(text.Prose(noun)) + " " + text.Code(first.Path) + " " + what + usedBy(first)
	}
	return text.Capitalised(text.Prose(noun)) + " " + text.Code(diff.Leaf(first.Path)) + " " + what + " This applies to " + text.List(places, "and") + "."
}

func usedBy(f *diff.Finding) string {
	const shown = 5
	if len(f.UsedBy) == 0 {
		return ""
	}
	var users []string
	for _, user := range f.UsedBy[:min(shown, len(f.UsedBy))] {
		users = append(users, text.Code(user))
	}
	if more := len(f.UsedBy) - shown; more > 0 {
		users = append(users, text.Count(more, "other"))
	}
	return " This affects " + text.List(users, "and") + "."
}

func sentence(s string) string {
	if strings.HasSuffix(s, ".") {
		return s
	}
	return s + "."
}

func titleCase(s string) string {
	words := strings.Fields(text.Markdown(s))
	for i, word := range words {
		words[i] = text.Capitalised(word)
	}
	return strings.Join(words, " ")
}
