package changelog

import (
	"cmp"
	"strings"
)

// Forge is how a kind of host, such as GitLab, addresses the pages of a repository. Each path follows the repository's address.
type Forge struct {
	// Sign stands before the number of a pull request.
	Sign string
	// Pull, Issue and Commit are followed by a number or a hash.
	// Issue is empty where an issue and a pull request can have the same number.
	Pull, Issue, Commit string
	// compare is the page of the commits between the refs OLD and NEW, and history that of all commits up to NEW.
	compare, history string
}

// The forges. Gitea's pages are where GitHub's are.
var (
	GitHub = Forge{
		Sign: "#", Pull: "/pull/", Issue: "/issues/", Commit: "/commit/",
		compare: "/compare/OLD...NEW", history: "/commits/NEW",
	}
	GitLab = Forge{
		Sign: "!", Pull: "/-/merge_requests/", Commit: "/-/commit/",
		compare: "/-/compare/OLD...NEW", history: "/-/commits/NEW",
	}
	Bitbucket = Forge{
		Sign: "#", Pull: "/pull-requests/", Commit: "/commits/",
		compare: "/branches/compare/NEW%0DOLD", history: "/commits/tag/NEW",
	}
	Azure = Forge{
		Sign: "!", Pull: "/pullrequest/", Commit: "/commit/",
		compare: "/branchCompare?baseVersion=GTOLD&targetVersion=GTNEW", history: "/commits?itemVersion=GTNEW",
	}
)

// Host returns the URL conventions of the service that hosts the repository, such as GitHub or GitLab, for writing links
// to pull requests and commits. It recognises the service by the repository's address. For any other address it uses
// r.Forge, which was recognised from the wording of merge commits, and GitHub if that is unset too.
func (r Release) Host() Forge {
	_, withoutScheme, _ := strings.Cut(r.Repository, "://")
	host, _, _ := strings.Cut(withoutScheme, "/")

	switch {
	case host == "github.com":
		return GitHub
	case strings.HasPrefix(host, "gitlab."):
		return GitLab
	case host == "bitbucket.org":
		return Bitbucket
	case host == "dev.azure.com", strings.HasSuffix(host, ".visualstudio.com"):
		return Azure
	}
	return cmp.Or(r.Forge, GitHub)
}

// CompareURL is the page that lists the release's commits, which for a first release are all so far.
// It is "" when the repository's address is not known.
func (r Release) CompareURL() string {
	if r.Repository == "" {
		return ""
	}

	page := r.Host().compare
	if r.PreviousTag == "" {
		page = r.Host().history
	}
	refs := strings.NewReplacer("OLD", EscapeRef(r.PreviousTag), "NEW", EscapeRef(r.Tag))
	return r.Repository + refs.Replace(page)
}

var refEscapes = strings.NewReplacer("%", "%25", "#", "%23", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "`", "%60")

// EscapeRef escapes the characters of a git ref that would end or change a web address in a Markdown link.
func EscapeRef(ref string) string { return refEscapes.Replace(ref) }
