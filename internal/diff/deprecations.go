package diff

import (
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareDeprecations notes that a subject or a field has been deprecated, or no longer is.
// The replacement is what to use instead, or "". A deprecation that only a description tells of makes no note.
func (w *walker) compareDeprecations(s site, before, after schema.Deprecation, replacement string) {
	if before.Is == after.Is || before.InProse || after.InProse {
		return
	}
	if before.Is {
		w.note(s, finding.DeprecationLifted)
		return
	}

	n := w.note(s, finding.Deprecated).replacedBy(replacement)
	n.Change.Deprecation = after.Message
}

// noteRemoval notes that something is gone, whether the old side had deprecated it, and what users can use instead.
func (w *walker) noteRemoval(s site, rule finding.RuleID, deprecation schema.Deprecation, replacement string) *note {
	n := w.note(s, rule).replacedBy(replacement)
	n.Change.WasDeprecated = deprecation.Is
	n.Change.Deprecation = deprecation.Message
	if deprecation.Is {
		n.remark(finding.Statement{Form: finding.AfterDeprecation})
	} else {
		n.Change.Unannounced = w.couldHaveDeprecated(rule)
	}
	return n
}

// couldHaveDeprecated reports whether the schema has a way to deprecate what was removed at the walker's place.
// Only then are maintainers blamed for giving no warning. A CRD can deprecate a version but not a field,
// and neither a Kubernetes spec nor a named type can declare a deprecation at all.
func (w *walker) couldHaveDeprecated(removal finding.RuleID) bool {
	switch {
	case removal == finding.TypeRemoved, w.isFormat(schema.Kubernetes):
		return false
	case w.isFormat(schema.CRD):
		return len(w.path) == 0
	}
	return true
}

var (
	// recommendation matches the words that introduce a replacement in a deprecation message, and captures what follows them.
	recommendation = regexp.MustCompile(
		`(?i)\b(?:use|using|favou?r of|replaced (?:by|with)|superseded by|renamed to|migrate to)\b(.*)`)
	// nameInProse matches a word or a token, without the full stop that may follow it.
	nameInProse = regexp.MustCompile(`[\w:/.-]*\w`)
)

// recommendedWords lists the words of a deprecation message that may name a replacement: the first few after a phrase
// such as "use" or "replaced by". For "Please use the acme_topic resource." they are "the", "acme_topic" and "resource".
func recommendedWords(deprecation schema.Deprecation) []string {
	const mostWords = 4
	match := recommendation.FindStringSubmatch(deprecation.Message)
	if match == nil {
		return nil
	}
	return nameInProse.FindAllString(match[1], mostWords)
}

// replacementSubject names the subject of the new side to use in place of a deprecated or removed one, or is "".
// That is the one which the deprecation message recommends or else, in Terraform, a twin with a version in its name.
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

var versionSuffix = regexp.MustCompile(`_v\d+$`)

// versionedTwin names the Terraform subject that is called like another with a version added, such as
// kubernetes_service_v1 for kubernetes_service. It is "" if the new side has none that is not deprecated.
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

// usableSubjectNamedLike finds a subject that could replace the given one, and that is spelt like a word, or gives "".
// It has to be another of the same kind and provider on the new side, and not deprecated itself. Case and punctuation
// do not count, since the messages of bridged providers write a token as "pkg.module/name.Name".
func (w *walker) usableSubjectNamedLike(replaced schema.Key, word string) string {
	spelling := schema.Key{Kind: replaced.Kind, Name: letters(word), Provider: replaced.Provider}
	for _, name := range w.newNamesByLetters()[spelling] {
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

// letters is a name in lower case and without its separators: "acmeindexqueue" for acme:index:Queue.
// Cause IDs are made from it, so it must not change.
func letters(name string) string { return strings.ToLower(punctuation.Replace(name)) }

// indexByLetters lists the names of a schema's subjects under their keys with the names reduced to letters,
// so that a subject can be found from a loose spelling.
func indexByLetters(side *schema.Schema) map[schema.Key][]string {
	names := map[schema.Key][]string{}
	for _, key := range side.Keys() {
		spelling := schema.Key{Kind: key.Kind, Name: letters(key.Name), Provider: key.Provider}
		names[spelling] = append(names[spelling], key.Name)
	}
	return names
}

// replacementField names the other field of the new object that a field's deprecation message recommends, or is "".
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

// fieldsNamedLike lists an object's fields whose names are the word but for case and underscores.
// It indexes each object once, since every field of a large one may be deprecated.
func (w *walker) fieldsNamedLike(object *schema.Type, word string) []*schema.Field {
	if w.fieldsByLooseName == nil {
		w.fieldsByLooseName = map[*schema.Type]map[string][]*schema.Field{}
	}
	if w.fieldsByLooseName[object] == nil {
		w.fieldsByLooseName[object] = lists.ByKey(object.Fields, func(field *schema.Field) string { return looseName(field.Name) })
	}
	return w.fieldsByLooseName[object][looseName(word)]
}

// looseName is the same for max_size and maxSize. The messages of bridged Pulumi providers keep Terraform's spelling.
func looseName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
