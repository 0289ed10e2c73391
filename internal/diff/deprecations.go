package diff

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareDeprecations notes that a subject or a field has been deprecated, or no longer is. replacement is what to use
// instead, or "" if that is not known. A deprecation that was only inferred from a description (InProse) is not
// reported, since edits to descriptions are not findings.
func (w *walker) compareDeprecations(s site, before, after schema.Deprecation, replacement string) {
	if before.Is == after.Is || before.InProse || after.InProse {
		return
	}
	if before.Is {
		w.note(s, finding.DeprecationLifted)
		return
	}

	d := w.note(s, finding.Deprecated).replacedBy(replacement)
	d.Change.Deprecation = after.Message
}

// noteRemoval notes that a subject or a field was removed, and records whether the old side had deprecated it, so that
// reports can point out removals without warning. replacement is what users can use instead, or "" if that is not
// known.
func (w *walker) noteRemoval(s site, rule finding.RuleID, deprecation schema.Deprecation, replacement string) *draft {
	d := w.note(s, rule).replacedBy(replacement)
	d.Change.WasDeprecated = deprecation.Is
	d.Change.Deprecation = deprecation.Message
	if deprecation.Is {
		d.remark(finding.Statement{Form: finding.AfterDeprecation})
	} else {
		d.Change.Unannounced = w.couldHaveDeprecated(rule)
	}
	return d
}

// couldHaveDeprecated reports whether the schema has a way to deprecate what was removed at the walker's place.
// Only then are maintainers blamed for giving no warning. A CRD can deprecate a version but not a field,
// and neither a Kubernetes spec nor a named type can declare a deprecation at all.
func (w *walker) couldHaveDeprecated(removal finding.RuleID) bool {
	switch {
	case removal == finding.TypeRemoved, w.isFormat(schema.Kubernetes):
		return false
	case w.isFormat(schema.CRD):
		isField := len(w.path) > 0
		return !isField
	}
	return true
}

var (
	// recommendation matches the words that introduce a replacement in a deprecation message.
	recommendation = lazyregexp.New(
		`(?i)\b(?:use|using|favou?r of|(?:replaced|super[sc]eded|deprecated) (?:by|with)|(?:renamed|migrate|moved?|switch) to|rename\b[^.]*? to)\b`)
	// warningAgainst matches the end of a text after which such words say the opposite, as in "Do not use".
	warningAgainst = lazyregexp.New(`(?i)(?:\bnot|n't|\bnever|\bno longer|\bstop|\bavoid) $`)
	// nameInProse matches a word or a token, without the full stop that may follow it.
	nameInProse = lazyregexp.New(`[\w:/.-]*\w`)
)

// recommendedWords lists the words of a deprecation message that may name a replacement: the first few after each phrase
// such as "use" or "replaced by". For "Please use the acme_topic resource." they are "the", "acme_topic" and "resource".
func recommendedWords(deprecation schema.Deprecation) []string {
	const mostWords = 4
	var words []string
	for _, phrase := range recommendation.FindAllStringIndex(deprecation.Message, -1) {
		if warningAgainst.MatchString(deprecation.Message[:phrase[0]]) {
			continue
		}
		rest, _, _ := strings.Cut(deprecation.Message[phrase[1]:], "\n")
		following := nameInProse.FindAllString(rest, mostWords)

		// In "the name of a role", the words before "of" are about something else.
		if !slices.Contains(following, "of") || slices.Contains(following, "instead") {
			words = append(words, following...)
		}
	}
	return words
}

// replacementSubject returns the name of the subject to recommend in place of a deprecated or removed one, or "" if
// none is found. That is the one which the deprecation message names, as in "Use acme_topic instead", or else, in
// Terraform, one with the same name and a version suffix, such as acme_queue_v2.
func (w *walker) replacementSubject(key schema.Key, deprecation schema.Deprecation) string {
	for _, word := range recommendedWords(deprecation) {
		if name := w.usableSubjectNamedLike(key, word); name != "" {
			return name
		}
	}
	if w.isFormat(schema.Terraform) {
		return w.versionedTwin(key)
	}
	return ""
}

var versionSuffix = lazyregexp.New(`_v\d+$`)

// versionedTwin returns the name of the Terraform subject that has the given one's name plus a version suffix, such as
// kubernetes_service_v1 for kubernetes_service. Providers name replacements that way. It returns "" if the new side has
// no such subject that is not deprecated.
func (w *walker) versionedTwin(key schema.Key) string {
	if versionSuffix.MatchString(key.Name) {
		return ""
	}
	for _, suffix := range []string{"_v1", "_v2", "_v3"} {
		if name := w.usableSubjectNamedLike(key, key.Name+suffix); name != "" {
			return name
		}
	}
	return ""
}

// usableSubjectNamedLike returns the name of the new side's subject that a word refers to, if it can be recommended in
// place of the replaced one, and otherwise "". It must be a different subject of the same kind and provider, and not
// deprecated itself. Case and punctuation are ignored, since deprecation messages may write the Pulumi token
// pkg:module/name:Name as "pkg.module/name.Name".
func (w *walker) usableSubjectNamedLike(replaced schema.Key, word string) string {
	spelling := schema.Key{Kind: replaced.Kind, Name: normalisedName(word), Provider: replaced.Provider}
	for _, name := range w.newNamesBySpelling()[spelling] {
		if name == replaced.Name {
			continue
		}
		entry := w.new.Entries[schema.Key{Kind: replaced.Kind, Name: name, Provider: replaced.Provider}]
		if !w.decode(entry).Deprecation.Is {
			return name
		}
	}
	return ""
}

var punctuation = strings.NewReplacer("_", "", ":", "", ".", "", "/", "")

// normalisedName returns a name in lower case and without its separators, so that different spellings compare equal:
// "acmeindexqueue" for both acme:index:Queue and acme.index.Queue. Cause IDs are made from it, so it must not change.
func normalisedName(name string) string { return strings.ToLower(punctuation.Replace(name)) }

// indexByNormalisedName indexes the names of a schema's subjects by kind, provider and name without case or separators. The
// index finds the subject that a deprecation message recommends, even if the message spells its name differently.
func indexByNormalisedName(side *schema.Schema) map[schema.Key][]string {
	names := map[schema.Key][]string{}
	for _, key := range side.Keys() {
		spelling := schema.Key{Kind: key.Kind, Name: normalisedName(key.Name), Provider: key.Provider}
		names[spelling] = append(names[spelling], key.Name)
	}
	return names
}

// replacementField returns the name of the field that a deprecated field's message recommends, such as "size" for "Use
// size instead". It returns "" if the message names no other field of newParent, the enclosing object on the new side.
func (w *walker) replacementField(deprecated *schema.Field, newParent *schema.Type) string {
	for _, word := range recommendedWords(deprecated.Deprecation) {
		for _, sibling := range w.fieldsNamedLike(newParent, word) {
			if sibling.Name != deprecated.Name {
				return sibling.Name
			}
		}
	}
	return ""
}

// fieldsNamedLike returns the fields of an object whose names equal a word from a deprecation message, ignoring case
// and underscores. It indexes each object once, since every field of a large one may be deprecated.
func (w *walker) fieldsNamedLike(object *schema.Type, word string) []*schema.Field {
	if w.fieldsByLooseName == nil {
		w.fieldsByLooseName = map[*schema.Type]map[string][]*schema.Field{}
	}
	if w.fieldsByLooseName[object] == nil {
		w.fieldsByLooseName[object] = lists.ByKey(object.Fields, func(field *schema.Field) string { return looseName(field.Name) })
	}
	return w.fieldsByLooseName[object][looseName(word)]
}

// looseName returns a field's name in lower case and without underscores, so that max_size matches maxSize. Pulumi
// providers that are generated from Terraform ones keep Terraform's spelling in their deprecation messages.
func looseName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
