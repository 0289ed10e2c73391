package diff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/text"
)

// successor is the added field that a removed one was renamed to, or nil. The match has to be the only one.
func (w *walker) successor(field *schema.Field, removed, added []*schema.Field) *schema.Field {
	if len(added) == 0 {
		return nil
	}
	respelt := func(a, b *schema.Field) bool {
		return stem(a.Name) == stem(b.Name) && w.alike(element(a.Type), element(b.Type))
	}
	for _, matches := range []func(a, b *schema.Field) bool{respelt, w.twinFields} {
		if match, ok := onlyMatch(field, removed, added, matches); ok {
			return match
		}
	}
	return nil
}

// onlyMatch finds the one newcomer that matches item, provided that it matches nothing else that left.
func onlyMatch[T comparable](item T, gone, newcomers []T, matches func(before, after T) bool) (T, bool) {
	var found, none T
	for _, newcomer := range newcomers {
		if matches(item, newcomer) {
			if found != none {
				return none, false
			}
			found = newcomer
		}
	}
	if found == none || slices.ContainsFunc(gone, func(other T) bool { return other != item && matches(other, found) }) {
		return none, false
	}
	return found, true
}

// distinctive is how many equal fields make two objects the same thing, whatever their names.
const distinctive = 3

func (w *walker) twinFields(before, after *schema.Field) bool {
	a, b := w.bodyIn(w.old, element(before.Type)), w.bodyIn(w.new, element(after.Type))
	return a != nil && b != nil && twins(a.Fields, b.Fields)
}

func twins(a, b []*schema.Field) bool {
	return len(a) >= distinctive && slices.EqualFunc(a, b, func(x, y *schema.Field) bool { return x.Name == y.Name && x.Type.Shape == y.Type.Shape })
}

// alike reports whether an old type and a new one could be the same thing, lightly edited.
func (w *walker) alike(before, after *schema.Type) bool {
	a, b := w.bodyIn(w.old, before), w.bodyIn(w.new, after)
	switch {
	case a == nil || b == nil || a.Shape != b.Shape:
		return false
	case a.Shape == schema.Object:
		return overlap(a.Fields, b.Fields)
	case a.Elem != nil && a == before && b == after:
		return w.alike(a.Elem, b.Elem)
	}
	return a.Shape != schema.Opaque || w.sameTarget(a.Ref, b.Ref)
}

// overlap reports whether at least half of the smaller set of fields is in the other.
func overlap(a, b []*schema.Field) bool {
	stems := make(map[string]bool, len(a))
	for _, field := range a {
		stems[stem(field.Name)] = true
	}
	shared := 0
	for _, field := range b {
		if stems[stem(field.Name)] {
			shared++
		}
	}
	return 2*shared >= min(len(a), len(b))
}

// stem is a name without its case, its separators and its plural ending.
func stem(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	if singular, ok := strings.CutSuffix(name, "ies"); ok {
		return singular + "y"
	}
	// Both "alias" and "aliases" come out as "alia", and both "rule" and "rules" as "rul".
	if trimmed := strings.TrimRight(name, "se"); len(trimmed) > 1 {
		return trimmed
	}
	return name
}

// identifier is the name of an enum member in the SDKs, which capitalise it.
func identifier(member schema.EnumValue) string {
	return text.Capitalised(cmp.Or(member.Name, strings.Trim(member.Value, `"`)))
}

var (
	recommendation = regexp.MustCompile(`(?i)\b(?:use|using|favou?r of|replaced (?:by|with)|superseded by|renamed to|migrate to)\b(.*)`)
	nameInProse    = regexp.MustCompile(`[\w:/.-]*\w`)
)

// recommended is the first name that a deprecation message recommends and lookUp knows, or "".
func recommended(warning schema.Deprecation, lookUp func(name string) string) string {
	advice := recommendation.FindStringSubmatch(warning.Message)
	if advice == nil {
		return ""
	}
	const nearby = 4
	for _, word := range nameInProse.FindAllString(advice[1], nearby) {
		if name := lookUp(word); name != "" {
			return name
		}
	}
	return ""
}

// siblingIn is the other field of parent that a deprecation message recommends, or "".
func siblingIn(warning schema.Deprecation, parent *schema.Type, own string) string {
	return recommended(warning, func(word string) string {
		for _, field := range parent.Fields {
			// Bridged providers keep Terraform's spelling in their messages.
			if field.Name != own && strings.EqualFold(strings.ReplaceAll(field.Name, "_", ""), strings.ReplaceAll(word, "_", "")) {
				return field.Name
			}
		}
		return ""
	})
}
