package changelog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
)

// A name in a note announces nothing when it is there in passing: as a replacement,
// as the home of a field, or as the namesake of another kind.

const (
	fieldNouns = `(?:block|attribute|argument|field|propert(?:y|ie)|input|output|parameter|option|method)s?`
	kindNouns  = `(ephemeral resource|list resource|data[ -]?source|resource)s?`
	// placeOfField is the " from the resource `" between a field and its subject.
	placeOfField = " (?:from|of|in|on) (?:the )?(?:resource |data source )?`?(?:[a-z-]+/)?"
)

var (
	offered       = regexp.MustCompile("(?i)(?:[;,.→>`—-] +(?:please )?use|in favou?r of|(?:replaced|superseded) (?:by|with)|(?:migrate|move|switch) to) +[`\"']?$")
	fieldNoun     = regexp.MustCompile(`(?i)\b` + fieldNouns + `\b`)
	fieldFollows  = regexp.MustCompile("(?i)^`?: +(?:(?:(?:add|change|deprecate|drop|make|remove|rename)\\w*|the|an?|support|for) )*(?:`([^`]+)`|" + fieldNouns + `\b)`)
	fieldPrecedes = regexp.MustCompile("(?i)(?:(?:`|\\b" + fieldNouns + ")(?: (?:was|is|has been) \\w+)?" + placeOfField + `|\. This (?:applies to|affects) .*)$`)
	placeNamed    = regexp.MustCompile(placeOfField + `([\w:/.-]+)`)
	kindNoun      = regexp.MustCompile(`(?i)\b` + kindNouns + `\b`)
	kindPrecedes  = regexp.MustCompile("(?i)\\b" + kindNouns + "[:*]* (?:`[^` ]+`,? (?:and )?)*`?$")
	kindFollows   = regexp.MustCompile("(?i)^`?(?:,? (?:and )?`[^` ]+`)* " + kindNouns + `\b`)
)

// lead and rest are the parts of the mention's line, on each side of the name.
func (m mention) lead() string { return m.before[strings.LastIndexByte(m.before, '\n')+1:] }

func (m mention) rest() string {
	rest, _, _ := strings.Cut(m.after, "\n")
	return rest
}

// near is as much of the lead as a phrase that ends at the name could take.
func (m mention) near() string {
	lead := m.lead()
	return lead[max(0, len(lead)-200):]
}

// isOffered reports whether the name is a replacement: "`a` is gone; use `b`".
func (m mention) isOffered() bool { return offered.MatchString(m.before[max(0, len(m.before)-40):]) }

// placesAField reports whether the subject is named only to say where a field is.
func (s subject) placesAField(m mention) bool {
	if match := fieldFollows.FindStringSubmatch(m.rest()); match != nil {
		return !strings.Contains(match[1], s.short())
	}
	return childField.MatchString(m.after) || fieldPrecedes.MatchString(m.lead())
}

// isPlacedElsewhere reports whether a line puts its field in another of the provider's subjects.
func (s subject) isPlacedElsewhere(line string) bool {
	end := strings.IndexAny(s.name, "_:")
	return end > 0 && slices.ContainsFunc(placeNamed.FindAllStringSubmatch(line, -1), func(match []string) bool {
		return strings.HasPrefix(match[1], s.name[:end+1])
	})
}

var nounKinds = map[byte]schema.SubjectKind{
	'r': schema.KindResource, 'd': schema.KindDataSource, 'e': schema.KindEphemeralResource, 'l': schema.KindListResource,
}

// isCalledAnotherKind reports whether the words say "the data source `x`" of a resource, or the like.
func (s subject) isCalledAnotherKind(m mention) bool {
	if s.kind == "" || nounKinds[s.kind[0]] != s.kind || !kindPrecedes.MatchString(m.near()) && !kindFollows.MatchString(m.rest()) {
		return false
	}
	return !slices.ContainsFunc(kindNoun.FindAllString(m.lead()+" "+m.rest(), -1), func(noun string) bool {
		return nounKinds[strings.ToLower(noun)[0]] == s.kind
	})
}
