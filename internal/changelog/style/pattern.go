package style

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog"
)

// pattern is text with slots, such as a heading from which its version and date were taken.
type pattern string

// The slots. Each begins with a NUL byte, which no changelog holds.
const (
	versionSlot     = "\x00version"
	dateSlot        = "\x00date"
	tagSlot         = "\x00tag"
	previousTagSlot = "\x00previous"
	scopeSlot       = "\x00scope"
	numberSlot      = "\x00number"
	// signSlot is what stands before a pull request's number: "#", or "!" on GitLab.
	signSlot      = "\x00sign"
	hashSlot      = "\x00hash"
	shortHashSlot = "\x00short"
	authorSlot    = "\x00author"

	// These are web addresses that begin with the repository's.
	repositorySlot = "\x00@repository"
	compareSlot    = "\x00@compare"
	pullSlot       = "\x00@pull"
	issueSlot      = "\x00@issue"
	commitSlot     = "\x00@commit"
)

var (
	// repositoryAddress matches a web address up to where it names a page of a repository. It captures both parts:
	// "https://github.com/acme/widgets" and "/pull/", say.
	repositoryAddress = regexp.MustCompile(`(https?://[^\s()<>\[\]]+?)` +
		`((?:/-)?/(?:compare|releases|tree|tags|pull|issues|commits?|merge_requests|pull-requests|pullrequest)/)`)
	// linkToRepository matches a Markdown link whose address is one of the repository's slots, and captures its text.
	linkToRepository = regexp.MustCompile(`\[([^\[\]]*)\]\(\x00@[^()]*\)`)
)

// withRepositorySlot puts a slot in place of the repository's web address in a text's links, and returns that address
// too. It is "" if the text links to no page of a repository.
func withRepositorySlot(example string) (withSlot, repository string) {
	if match := repositoryAddress.FindStringSubmatch(example); match != nil {
		repository = match[1]
	}
	return repositoryAddress.ReplaceAllString(example, repositorySlot+"$2"), repository
}

// fill puts a release's version, date, tags and addresses into the slots of a pattern. slotsAndValues gives further
// slots and their values, in turn. Where the repository's address is not known, links become their text.
func (s Style) fill(p pattern, r changelog.Release, slotsAndValues ...string) string {
	forge := r.Host()
	r.Repository = cmp.Or(r.Repository, s.repository)
	r.PreviousTag = cmp.Or(r.PreviousTag, s.lastTag)

	filled := string(p)
	if r.Repository == "" {
		filled = linkToRepository.ReplaceAllString(filled, "$1")
		filled = strings.ReplaceAll(filled, pullSlot, signSlot+numberSlot)
	}

	// The addresses of pages are made of other slots, so they are filled first.
	filled = strings.NewReplacer(
		pullSlot, repositorySlot+forge.Pull+numberSlot,
		issueSlot, repositorySlot+cmp.Or(forge.Issue, forge.Pull)+numberSlot,
		commitSlot, repositorySlot+forge.Commit+hashSlot,
	).Replace(filled)

	slotsAndValues = append(slotsAndValues,
		versionSlot, r.Version,
		dateSlot, s.date.format(r.Date),
		tagSlot, changelog.EscapeRef(r.Tag),
		previousTagSlot, changelog.EscapeRef(r.PreviousTag),
		repositorySlot, r.Repository,
		compareSlot, r.CompareURL(),
		signSlot, forge.Sign,
	)
	return strings.NewReplacer(slotsAndValues...).Replace(filled)
}

// linkDefinition returns the parts of the line "[label]: target" that a heading such as "## [1.2.0]" refers to.
// The target is empty where there is no link to define.
func (s Style) linkDefinition(r changelog.Release) (label, target string) {
	if r.Version == "" && s.linkTarget != "" {
		return s.unreleasedLabel(), s.fill(compareSlot, r)
	}
	return s.fill(s.linkLabel, r), s.fill(s.linkTarget, r)
}

// bracketed matches a text in square brackets, such as "[Unreleased]", and captures the text.
var bracketed = regexp.MustCompile(`\[([^\]]+)\]`)

// unreleasedLabel returns the label of the link in the heading of unreleased changes: "Next" for "## [Next]".
func (s Style) unreleasedLabel() string {
	if match := bracketed.FindStringSubmatch(s.unreleasedHead); match != nil {
		return match[1]
	}
	return "Unreleased"
}
