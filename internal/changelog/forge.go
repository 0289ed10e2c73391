package changelog

import (
	"cmp"
	"strings"
)

// Forge is how a kind of host addresses the pages of a repository. Each path follows the repository's address.
type Forge struct {
	// Sign stands before the number of a pull request.
	Sign string
	// Issue is empty where an issue and a pull request can have the same number.
	Pull, Issue, Commit string
	// compare has OLD and NEW for the two refs, and history NEW.
	compare, history string
}

// The forges. Gitea's pages are where GitHub's are.
var (
	GitHub    = Forge{"#", "/pull/", "/issues/", "/commit/", "/compare/OLD...NEW", "/commits/NEW"}
	GitLab    = Forge{"!", "/-/merge_requests/", "", "/-/commit/", "/-/compare/OLD...NEW", "/-/commits/NEW"}
	Bitbucket = Forge{"#", "/pull-requests/", "", "/commits/", "/branches/compare/NEW%0DOLD", "/commits/tag/NEW"}
	Azure     = Forge{"!", "/pullrequest/", "", "/commit/", "/branchCompare?baseVersion=GTOLD&targetVersion=GTNEW", "/commits?itemVersion=GTNEW"}
)

// Host is the forge that the repository's address tells, or else its merge messages, or else GitHub.
func (r Release) Host() Forge {
	_, host, _ := strings.Cut(r.Repository, "://")
	switch host, _, _ = strings.Cut(host, "/"); {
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

// CompareURL is the page that lists the release's commits, or "" when the repository's address is not known.
func (r Release) CompareURL() string {
	page := r.Host().compare
	if r.Repository == "" {
		return ""
	} else if r.PreviousTag == "" {
		page = r.Host().history
	}
	return r.Repository + strings.NewReplacer("OLD", EscapeRef(r.PreviousTag), "NEW", EscapeRef(r.Tag)).Replace(page)
}

var refEscapes = strings.NewReplacer("%", "%25", "#", "%23", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "`", "%60")

// EscapeRef is a git ref as part of an address in Markdown.
func EscapeRef(ref string) string { return refEscapes.Replace(ref) }
