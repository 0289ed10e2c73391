package githubtest

import (
	"cmp"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/client/github"
)

// Release is a release.
type Release struct {
	ID         int64  `json:"id"`
	Tag        string `json:"tag_name"`
	Target     string `json:"target_commitish"`
	Name       string `json:"name"`
	Body       string `json:"body"`
	Draft      bool   `json:"draft"`
	Prerelease bool   `json:"prerelease"`
	URL        string `json:"html_url"`
}

// AddRelease stores a release.
func (s *Server) AddRelease(release Release) *Release {
	release.ID, release.URL = s.nextID(), s.Env()["GITHUB_SERVER_URL"]+"/"+Repository+"/releases/tag/"+release.Tag
	s.Releases = append(s.Releases, &release)
	return &release
}

func (s *Server) routeReleases() {
	s.route(http.MethodGet, "/releases", Contents, func(w http.ResponseWriter, r *http.Request) {
		visible := slices.DeleteFunc(slices.Clone(s.Releases), func(release *Release) bool { return release.Draft && !s.mayWrite(r, Contents) })
		slices.Reverse(visible)
		ReplyPage(w, r, visible)
	})
	s.route(http.MethodPost, "/releases", Contents, func(w http.ResponseWriter, r *http.Request) {
		if release, latest, ok := s.editRelease(w, r, Release{}); ok {
			s.markLatest(release, latest != "false")
			Reply(w, http.StatusCreated, s.AddRelease(release))
		}
	})
	s.route(http.MethodPatch, "/releases/{id}", Contents, func(w http.ResponseWriter, r *http.Request) {
		at, found := byID(w, r, s.Releases, func(release *Release) int64 { return release.ID })
		if !found {
			return
		}
		if release, latest, ok := s.editRelease(w, r, *s.Releases[at]); ok {
			// An update takes the documented default too.
			s.markLatest(release, latest != "false")
			*s.Releases[at] = release
			Reply(w, http.StatusOK, release)
		}
	})
}

// editRelease applies the request's fields to a release, and checks the result.
func (s *Server) editRelease(w http.ResponseWriter, r *http.Request, release Release) (_ Release, makeLatest string, ok bool) {
	request := struct {
		*Release
		MakeLatest string `json:"make_latest"`
	}{Release: &release}
	taken := func(other *Release) bool {
		return other.ID != release.ID && other.Tag == release.Tag && !other.Draft && !release.Draft
	}
	switch {
	case !decode(w, r, &request):
	case r.Method == http.MethodPost && s.needsWorkflowsScope(defaultBranch, cmp.Or(release.Target, defaultBranch)):
		Fail(w, http.StatusForbidden, notAccessible)
	case utf8.RuneCountInString(release.Body) > 125_000:
		Fail(w, http.StatusUnprocessableEntity, "body is too long (maximum is 125000 characters)")
	case request.MakeLatest == "true" && (release.Draft || release.Prerelease):
		Fail(w, http.StatusUnprocessableEntity, "Latest release cannot be draft or prerelease.")
	case release.Tag == "" || slices.ContainsFunc(s.Releases, taken):
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed: tag_name already_exists")
	default:
		if !release.Draft {
			s.tryGit("tag", release.Tag, cmp.Or(release.Target, defaultBranch)) // One that exists stays where it is.
		}
		return release, request.MakeLatest, true
	}
	return release, "", false
}

const defaultBranch = "main"

// needsWorkflowsScope reports a commit whose workflows differ from a branch's. A workflow's token cannot have that scope.
func (s *Server) needsWorkflowsScope(branch, commit string) bool {
	changed, _ := s.tryGit("diff", "--name-only", branch, commit, "--", ".github/workflows")
	return changed != "" && s.Login == github.ActionsLogin
}

func (s *Server) markLatest(release Release, latest bool) {
	switch {
	case latest && !release.Draft && !release.Prerelease:
		s.Latest = release.Tag
	case s.Latest == release.Tag:
		s.Latest = ""
	}
}
