package note

import (
	"regexp"
	"strings"
)

// releaseBranch is a name such as release/v1.8.x, release-1.8 or 1.8.x.
const releaseBranch = `(?:(?:release|stable|maint\w*|branch)[-/ ]v?\d+[\w./-]*|v?\d+\.(?:\d+|x)(?:\.x)?)`

var backportMarks = []*regexp.Regexp{
	regexp.MustCompile(`(?i)^[\[(](?:` + releaseBranch + `|(?:backport|cherry[- ]?pick)\b[^\])]*)[\])]:? *(.+)$`),
	regexp.MustCompile(`(?i)^(?:automated |manual )?(?:backport|cherry[- ]?pick)(?: of)?(?: #\d+)?(?: (?:to|for|into) \S+)?(?:\(\S+\))?: +(.+)$`),
	regexp.MustCompile(`(?i)^(?:manual )?backport of (.+) into \S+$`),
	regexp.MustCompile(`(?i)^(.+?) *[\[(](?:backport|cherry[- ]?pick)\b[^\])]*[\])]$`),
}

// WithoutBackport is a title as it was before a backport marked it.
func WithoutBackport(title string) string {
	for _, mark := range backportMarks {
		if match := mark.FindStringSubmatch(title); match != nil {
			return WithoutBackport(match[1])
		}
	}
	return title
}

// opening is a title, taken apart where its own words begin.
type opening struct {
	// sign is the kind that an emoji declares, if any does.
	sign Kind
	// ticket is a tag such as "[ACME-12] ", with what follows it.
	ticket, rest string
}

var (
	emoji  = regexp.MustCompile(`^(\p{So}|:[a-z][a-z_\d]*:)[\x{fe0e}\x{fe0f}\x{200d}\x{1f3fb}-\x{1f3ff}]*:?[\s\x{a0}]*`)
	ticket = regexp.MustCompile(`^(\[[^\]]+\]|\(?[A-Z][A-Z\d]+-\d+\)?|\(?#\d+\)?)(?::| [-|:])? +`)
)

// signs are kubebuilder's, and gitmoji's for a break.
var signs = map[string]Kind{
	"⚠": Breaking, ":warning:": Breaking, "💥": Breaking, ":boom:": Breaking,
	"✨": Feature, ":sparkles:": Feature, "🐛": Bug, ":bug:": Bug, "📖": Docs, ":book:": Docs,
}

func openingOf(title string) opening {
	o := opening{rest: title}
	for {
		if match := emoji.FindStringSubmatch(o.rest); match != nil && match[0] != o.rest {
			if o.rest = o.rest[len(match[0]):]; o.sign == "" || signs[match[1]] == Breaking {
				o.sign = signs[match[1]]
			}
		} else if tag := ticket.FindString(o.rest); tag != "" && tag != o.rest {
			if o.ticket, o.rest = o.ticket+tag, strings.TrimPrefix(o.rest, tag); Guess(tag, Other) == Breaking {
				o.sign = Breaking
			}
		} else {
			return o
		}
	}
}
