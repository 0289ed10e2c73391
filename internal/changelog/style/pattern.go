package style

import (
	"cmp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// pattern is text with slots, such as a heading from which its version and date were taken.
type pattern string

// The slots. Each begins with a NUL byte, which no changelog holds.
const (
	versionSlot = "\x00version"
	// lineSlot is the first two numbers of the version.
	lineSlot        = "\x00line"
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
	repositoryAddress = lazyregexp.New(`(https?://[^\s()<>\[\]]+?)` +
		`((?:/-)?/(?:compare|releases|tree|tags|pull|issues|commits?|merge_requests|pull-requests|pullrequest)/)`)
	// linkToRepository matches a Markdown link whose address is one of the repository's slots, and captures its text.
	linkToRepository = lazyregexp.New(`\[([^\[\]]*)\]\(\x00@[^()]*\)`)
)

// withRepositorySlot replaces the repository's web address in a text's links with a placeholder (slot), so that the
// text can serve as a pattern for new links. It also returns that address, such as "https://github.com/acme/widgets",
// or "" if the text links to no page of a repository.
func withRepositorySlot(example string) (withSlot, repository string) {
	if match := repositoryAddress.FindStringSubmatch(example); match != nil {
		repository = match[1]
	}
	return repositoryAddress.ReplaceAllString(example, repositorySlot+"$2"), repository
}

// fillSlots returns the text of a pattern, such as that of a heading or a link, for one release. It replaces the
// pattern's placeholders (slots) with the release's version, date, tags and web addresses. slotsAndValues are further
// pairs of a slot and its value, such as a pull request's number. If the repository's address is not known, a link is
// reduced to its text.
func (s Style) fillSlots(p pattern, r changelog.Release, slotsAndValues ...string) string {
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
		lineSlot, versioning.LineName(r.SemVer()),
		dateSlot, s.date.format(r.Date),
		tagSlot, changelog.EscapeRef(r.Tag),
		previousTagSlot, changelog.EscapeRef(r.PreviousTag),
		repositorySlot, r.Repository,
		compareSlot, r.CompareURL(),
		signSlot, forge.Sign,
	)
	return strings.NewReplacer(slotsAndValues...).Replace(filled)
}

// linkDefinition returns the label and the target of the line "[1.2.0]: https://…" that makes a release's heading
// "## [1.2.0]" a link. Unreleased changes, which have no version, link to a comparison with the previous tag. The
// target is "" if there is no link to define.
func (s Style) linkDefinition(r changelog.Release) (label, target string) {
	if r.Version == "" && s.linkTarget != "" {
		return s.unreleasedLabel(), s.fillSlots(compareSlot, r)
	}
	return s.fillSlots(s.linkLabel, r), s.fillSlots(s.linkTarget, r)
}

// bracketed matches a text in square brackets, such as "[Unreleased]", and captures the text.
var bracketed = lazyregexp.New(`\[([^\]]+)\]`)

// unreleasedLabel returns the label of the link in the heading of unreleased changes: "Next" for "## [Next]".
func (s Style) unreleasedLabel() string {
	if match := bracketed.FindStringSubmatch(s.unreleasedHead); match != nil {
		return match[1]
	}
	return "Unreleased"
}
