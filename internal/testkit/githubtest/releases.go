package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// Release is a GitHub release.
type Release struct {
	ID         int64  `json:"id"`
	Tag        string `json:"tag_name"`
	Target     string `json:"target_commitish"`
	Name       string `json:"name"`
	Body       string `json:"body"`
	Draft      bool   `json:"draft"`
	Prerelease bool   `json:"prerelease"`
	URL        string `json:"html_url"`
	// UploadURL is where the files in Assets are sent.
	UploadURL string   `json:"upload_url"`
	Assets    []*Asset `json:"assets"`
}

// releaseRequest is the body of a request to create or update a release.
type releaseRequest struct {
	Release
	// MakeLatest is "true" or "false". Its documented default is "true", for an update too.
	MakeLatest string `json:"make_latest"`
}

const defaultBranch = "main"

// AddRelease stores a release in the stand-in, and gives it an ID and its URLs.
func (s *Server) AddRelease(release Release) *Release {
	release.ID = s.nextID()
	release.URL = s.webURL() + "/" + Repository + "/releases/tag/" + release.Tag
	release.UploadURL = fmt.Sprintf("%s%s/releases/%d/assets{?name,label}", s.URL, RepoPath, release.ID)
	s.Releases = append(s.Releases, &release)
	return &release
}

// routeReleases adds the API's routes for releases to the stand-in.
func (s *Server) routeReleases() {
	s.route(http.MethodGet, "/releases", Contents, s.listReleases)
	s.route(http.MethodPost, "/releases", Contents, s.createRelease)
	s.route(http.MethodGet, "/releases/{id}", Contents, s.getRelease)
	s.route(http.MethodGet, "/releases/tags/{tag}", Contents, s.getReleaseByTag)
	s.route(http.MethodPatch, "/releases/{id}", Contents, s.updateRelease)
}

// releaseInPath finds the release that the request's path names by its ID. Without one, it answers 404 and reports false.
func (s *Server) releaseInPath(w http.ResponseWriter, r *http.Request) (*Release, bool) {
	index, found := indexByID(w, r, s.Releases, func(release *Release) int64 { return release.ID })
	if !found {
		return nil, false
	}
	return s.Releases[index], true
}

// getRelease answers with the release that has an ID.
func (s *Server) getRelease(w http.ResponseWriter, r *http.Request) {
	if release, found := s.releaseInPath(w, r); found {
		Reply(w, http.StatusOK, release)
	}
}

// getReleaseByTag answers with a tag's release. As on GitHub, it does not find a draft.
func (s *Server) getReleaseByTag(w http.ResponseWriter, r *http.Request) {
	for _, release := range s.Releases {
		if release.Tag == r.PathValue("tag") && !release.Draft {
			Reply(w, http.StatusOK, release)
			return
		}
	}
	Fail(w, http.StatusNotFound, "Not Found")
}

// findReleaseForGraphQL answers the GraphQL query for a tag's release, by which the program gh finds a draft.
func (s *Server) findReleaseForGraphQL(w http.ResponseWriter, tag string) {
	found := "null"
	for _, release := range s.Releases {
		if release.Tag == tag {
			found = fmt.Sprintf(`{"databaseId": %d, "isDraft": %t}`, release.ID, release.Draft)
		}
	}
	fmt.Fprintf(w, `{"data": {"repository": {"release": %s}}}`, found)
}

// listReleases answers with a page of releases, the newest first. As on GitHub, only a token that may write sees drafts.
func (s *Server) listReleases(w http.ResponseWriter, r *http.Request) {
	seesDrafts := s.mayWrite(r, Contents)
	visible := lists.Filter(s.Releases, func(release *Release) bool { return seesDrafts || !release.Draft })
	slices.Reverse(visible)
	ReplyPage(w, r, visible)
}

// createRelease serves a request to create a release. A workflow's token may not do that
// for a commit whose workflow files differ from the default branch's.
func (s *Server) createRelease(w http.ResponseWriter, r *http.Request) {
	var request releaseRequest
	if !decode(w, r, &request) {
		return
	}
	if s.needsWorkflowsScope(defaultBranch, cmp.Or(request.Target, defaultBranch)) {
		Fail(w, http.StatusForbidden, notAccessible)
		return
	}
	if !s.validateRelease(w, request) {
		return
	}

	s.updateTagAndLatest(request)
	Reply(w, http.StatusCreated, s.AddRelease(request.Release))
}

// updateRelease serves a request to edit a release. The fields that the request leaves out keep their values.
func (s *Server) updateRelease(w http.ResponseWriter, r *http.Request) {
	release, found := s.releaseInPath(w, r)
	if !found {
		return
	}
	request := releaseRequest{Release: *release}
	if !decode(w, r, &request) || !s.validateRelease(w, request) {
		return
	}

	s.updateTagAndLatest(request)
	*release = request.Release
	Reply(w, http.StatusOK, request.Release)
}

// validateRelease reports whether GitHub would accept a new or edited release. If not, it answers with GitHub's error.
func (s *Server) validateRelease(w http.ResponseWriter, request releaseRequest) bool {
	isPublishedWithSameTag := func(other *Release) bool {
		return other.ID != request.ID && other.Tag == request.Tag && !other.Draft
	}
	isTagTaken := !request.Draft && slices.ContainsFunc(s.Releases, isPublishedWithSameTag)

	switch {
	case utf8.RuneCountInString(request.Body) > 125_000:
		Fail(w, http.StatusUnprocessableEntity, "body is too long (maximum is 125000 characters)")
	case request.MakeLatest == "true" && (request.Draft || request.Prerelease):
		Fail(w, http.StatusUnprocessableEntity, "Latest release cannot be draft or prerelease.")
	case request.Tag == "" || isTagTaken:
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed: tag_name already_exists")
	default:
		return true
	}
	return false
}

// updateTagAndLatest does what GitHub does besides storing a release. Unless the release is a draft,
// it creates the git tag. It also gives the release the Latest mark, or takes that away.
func (s *Server) updateTagAndLatest(request releaseRequest) {
	if !request.Draft {
		s.tryGit("tag", request.Tag, cmp.Or(request.Target, defaultBranch)) // A tag that exists stays where it is.
	}

	isLatest := request.MakeLatest != "false" && !request.Draft && !request.Prerelease
	if isLatest {
		s.Latest = request.Tag
	} else if s.Latest == request.Tag {
		s.Latest = ""
	}
}

// needsWorkflowsScope reports whether GitHub would refuse to let the token tag a commit, because the commit's
// workflow files differ from a branch's. That takes the "workflows" scope, which a workflow's own token cannot have.
func (s *Server) needsWorkflowsScope(branch, commit string) bool {
	changed, _ := s.tryGit("diff", "--name-only", branch, commit, "--", ".github/workflows")
	return changed != "" && s.Login == github.ActionsLogin
}
