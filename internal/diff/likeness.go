package diff

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// successors gives the added field that each removed one was renamed to, if any. The match has to be the only one.
func (w *walker) successors(removed, added []*schema.Field) map[*schema.Field]*schema.Field {
	if len(removed) == 0 || len(added) == 0 {
		return nil
	}
	found, taken := map[*schema.Field]*schema.Field{}, map[*schema.Field]bool{}
	stemOf := func(field *schema.Field) []string { return []string{finding.Stem(field.Name)} }
	shapeIn := func(side *schema.Schema) func(*schema.Field) []string {
		return func(field *schema.Field) []string {
			if body := w.bodyIn(side, element(field.Type)); body != nil {
				return twinKeys(body.Fields, distinctive)
			}
			return nil
		}
	}
	respelt := byKeys(removed, added, stemOf, stemOf, func(before, after *schema.Field) bool {
		return !taken[after] && w.alike(element(before.Type), element(after.Type))
	})
	twins := byKeys(removed, added, shapeIn(w.old), shapeIn(w.new), func(_, after *schema.Field) bool { return !taken[after] })
	for _, field := range removed {
		for _, way := range []pairing[*schema.Field]{respelt, twins} {
			if match, ok := way.onlyMatch(field); ok {
				found[field], taken[match] = match, true
				break
			}
		}
	}
	return found
}

// distinctive is how many equal fields make two objects the same thing, whatever their names.
const distinctive = 3

// twinKeys is one key that only objects with the same fields share, and none for an object with too few to tell.
func twinKeys(fields []*schema.Field, least int) []string {
	if len(fields) < least {
		return nil
	}
	var key []byte
	for _, field := range fields {
		key = append(append(key, field.Name...), 0, byte(field.Type.Shape))
	}
	return []string{string(key)}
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
	stems, shared := countStems(a), 0
	for _, field := range b {
		if stems[finding.Stem(field.Name)] > 0 {
			shared++
		}
	}
	return 2*shared >= min(len(a), len(b))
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
func (w *walker) siblingIn(warning schema.Deprecation, parent *schema.Type, own string) string {
	// Bridged providers keep Terraform's spelling in their messages.
	loosely := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	return recommended(warning, func(word string) string {
		if w.siblings == nil {
			w.siblings = map[*schema.Type]map[string][]*schema.Field{}
		}
		if w.siblings[parent] == nil {
			w.siblings[parent] = lists.ByKey(parent.Fields, func(field *schema.Field) string { return loosely(field.Name) })
		}
		for _, field := range w.siblings[parent][loosely(word)] {
			if field.Name != own {
				return field.Name
			}
		}
		return ""
	})
}
