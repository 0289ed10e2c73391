package note

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// releaseBranch matches a name such as release/v1.8.x, release-1.8 or 1.8.x.
const releaseBranch = `(?:(?:release|stable|maint\w*|branch)[-/ ]v?\d+[\w./-]*|v?\d+\.(?:\d+|x)(?:\.x)?)`

// backportMarks match a title that a backport has marked, and capture the original title.
var backportMarks = []*lazyregexp.Regexp{
	// "[release/v1.8.x] Fix it" or "(backport #12) Fix it"
	lazyregexp.New(`(?i)^[\[(](?:` + releaseBranch + `|(?:backport|cherry[- ]?pick)\b[^\])]*)[\])]:? *(.+)$`),
	// "Automated cherry pick of #12: Fix it"
	lazyregexp.New(`(?i)^(?:automated |manual )?(?:backport|cherry[- ]?pick)` +
		`(?: of)?(?: #\d+)?(?: (?:to|for|into) \S+)?(?:\(\S+\))?: +(.+)$`),
	// "Backport of Fix it into release/1.8.x"
	lazyregexp.New(`(?i)^(?:manual )?backport of (.+) into \S+$`),
	// "Fix it (backport #12)" or "Fix it (release-1.8)"
	lazyregexp.New(`(?i)^(.+?) *[\[(](?:release[-/]v?\d+\.[\dx.]+|(?:backport|cherry[- ]?pick)\b[^\])]*)[\])]$`),
}

// WithoutBackport returns a title as it was before any backport marked it: "Fix it" for "[release/v1.8.x] Fix it".
func WithoutBackport(title string) string {
	for _, mark := range backportMarks {
		if match := mark.FindStringSubmatch(title); match != nil {
			return WithoutBackport(match[1])
		}
	}
	return title
}

// titleParts is a title such as "🐛 [ACME-12] Keep the order", taken apart where its own words begin.
type titleParts struct {
	// declared is the kind that an emoji or a tag such as "[breaking]" declares, or "".
	declared Kind
	// tags are those that open the title, such as "[ACME-12] ", with the punctuation and spaces after them.
	tags string
	// words are the rest of the title.
	words string
}

var (
	// leadingEmoji matches an emoji or its short code, such as "🐛 " or ":bug: ", and captures it without its modifiers.
	leadingEmoji = lazyregexp.New(
		`^(\p{So}|:[a-z][a-z_\d]*:)[\x{fe0e}\x{fe0f}\x{200d}\x{1f3fb}-\x{1f3ff}]*:?[\s\x{a0}]*`)
	// leadingTag matches a tag or a ticket's number: "[queue] ", "ACME-12: " or "(#12) - ".
	leadingTag = lazyregexp.New(`^(\[[^\]]+\]|\(?[A-Z][A-Z\d]+-\d+\)?|\(?#\d+\)?)(?::| [-|:])? +`)
)

// emojiKinds has the emoji that kubebuilder's convention gives a meaning, and gitmoji's for a break.
var emojiKinds = map[string]Kind{
	"⚠": Breaking, ":warning:": Breaking,
	"💥": Breaking, ":boom:": Breaking,
	"✨": Feature, ":sparkles:": Feature,
	"🐛": Bug, ":bug:": Bug,
	"📖": Docs, ":book:": Docs,
}

// splitTitle separates the leading emoji and tags of a title from its words, so that the words can be parsed.
// "🐛 [ACME-12] Keep the order" gives the declared kind Bug, the tags "[ACME-12] " and the words "Keep the order".
//
// The first emoji with a known meaning declares the kind, but a later emoji or a tag such as "[breaking]" that declares
// a break overrides it. An emoji or a tag that is all that is left of the title stays as its words.
func splitTitle(title string) titleParts {
	parts := titleParts{words: title}
	for {
		emoji := leadingEmoji.FindStringSubmatch(parts.words)
		if emoji != nil && emoji[0] != parts.words {
			parts.words = strings.TrimPrefix(parts.words, emoji[0])
			kind := emojiKinds[emoji[1]]
			if parts.declared == "" || kind == Breaking {
				parts.declared = kind
			}
			continue
		}

		tag := leadingTag.FindString(parts.words)
		if tag == "" || tag == parts.words {
			return parts
		}
		parts.tags += tag
		parts.words = strings.TrimPrefix(parts.words, tag)
		if GuessKind(tag, Other) == Breaking {
			parts.declared = Breaking
		}
	}
}
