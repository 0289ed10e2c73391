package style

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
)

// pattern is text with slots, such as a heading from which its version and date were taken.
type pattern string

// The slots. No changelog holds their first byte.
const (
	versionSlot     = "\x00version"
	dateSlot        = "\x00date"
	tagSlot         = "\x00tag"
	previousTagSlot = "\x00previous"
	scopeSlot       = "\x00scope"
	numberSlot      = "\x00number"
	signSlot        = "\x00sign"
	hashSlot        = "\x00hash"
	shortSlot       = "\x00short"
	authorSlot      = "\x00author"

	// These begin with the repository's address.
	repositorySlot = "\x00@repository"
	compareSlot    = "\x00@compare"
	pullSlot       = "\x00@pull"
	issueSlot      = "\x00@issue"
	commitSlot     = "\x00@commit"
)

var (
	// repositoryAddress is an address up to where it names a page of the repository.
	repositoryAddress = regexp.MustCompile(`(https?://[^\s()<>\[\]]+?)((?:/-)?/(?:compare|releases|tree|tags|pull|issues|commits?|merge_requests|pull-requests|pullrequest)/)`)
	linkToRepository  = regexp.MustCompile(`\[([^\[\]]*)\]\(\x00@[^()]*\)`)
)

// withoutRepository gives the repository's address a slot, and says what it was.
func withoutRepository(example string) (_, repository string) {
	if match := repositoryAddress.FindStringSubmatch(example); match != nil {
		repository = match[1]
	}
	return repositoryAddress.ReplaceAllString(example, repositorySlot+"$2"), repository
}

// fill puts a release's values into a pattern, and more, which are slots and their values in turn.
// Where the repository's address is not known, links become their text.
func (s Style) fill(p pattern, r changelog.Release, more ...string) string {
	filled, forge := string(p), r.Host()
	r.Repository, r.PreviousTag = cmp.Or(r.Repository, s.repository), cmp.Or(r.PreviousTag, s.lastTag)
	if r.Repository == "" {
		filled = strings.ReplaceAll(linkToRepository.ReplaceAllString(filled, "$1"), pullSlot, signSlot+numberSlot)
	}
	filled = strings.NewReplacer(
		pullSlot, repositorySlot+forge.Pull+numberSlot, issueSlot, repositorySlot+cmp.Or(forge.Issue, forge.Pull)+numberSlot, commitSlot, repositorySlot+forge.Commit+hashSlot,
	).Replace(filled)
	return strings.NewReplacer(append(more,
		versionSlot, r.Version, dateSlot, s.date.format(r.Date), tagSlot, changelog.EscapeRef(r.Tag), previousTagSlot, changelog.EscapeRef(r.PreviousTag),
		repositorySlot, r.Repository, compareSlot, r.CompareURL(), signSlot, forge.Sign,
	)...).Replace(filled)
}

// definition is the link that the release's heading refers to. The target is empty where there is none to define.
func (s Style) definition(r changelog.Release) (label, target string) {
	if r.Version == "" && s.target != "" {
		return s.pendingLabel(), s.fill(compareSlot, r)
	}
	return s.fill(s.label, r), s.fill(s.target, r)
}

var bracketed = regexp.MustCompile(`\[([^\]]+)\]`)

func (s Style) pendingLabel() string {
	if match := bracketed.FindStringSubmatch(s.pending); match != nil {
		return match[1]
	}
	return "Unreleased"
}
