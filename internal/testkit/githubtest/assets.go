package githubtest

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
)

// Asset is a file of a release.
type Asset struct {
	// URL is its address in the API. It comes first, as in GitHub's answers.
	URL     string `json:"url"`
	ID      int64  `json:"id"`
	Name    string `json:"name"`
	Content []byte `json:"-"`
}

// routeAssets adds the API's routes for the files of releases to the stand-in. Its releases are immutable,
// so only a draft's files can change.
func (s *Server) routeAssets() {
	// ServeMux refuses "/releases/{id}/assets" beside "/releases/tags/{tag}", since neither is the more specific.
	s.route(http.MethodGet, "/releases/{id}/{assets}", Contents, s.listAssets)
	s.route(http.MethodPost, "/releases/{id}/assets", Contents, s.uploadAsset)
	s.route(http.MethodDelete, "/releases/assets/{id}", Contents, s.deleteAsset)
}

// listAssets answers with a page of a release's files.
func (s *Server) listAssets(w http.ResponseWriter, r *http.Request) {
	if release, found := s.releaseInPath(w, r); found {
		ReplyPage(w, r, release.Assets)
	}
}

// uploadAsset adds a file to a draft, unless that has one of the same name.
func (s *Server) uploadAsset(w http.ResponseWriter, r *http.Request) {
	release, found := s.releaseInPath(w, r)
	if !found {
		return
	}
	name := r.URL.Query().Get("name")
	content, err := io.ReadAll(r.Body)

	switch {
	case err != nil:
		Fail(w, http.StatusBadRequest, err.Error())
	case !release.Draft:
		Fail(w, http.StatusUnprocessableEntity, "Cannot upload assets to an immutable release.")
	case slices.ContainsFunc(release.Assets, func(asset *Asset) bool { return asset.Name == name }):
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed: name already_exists")
	default:
		asset := s.newAsset(Repository, s.nextID(), name, content)
		release.Assets = append(release.Assets, asset)
		Reply(w, http.StatusCreated, asset)
	}
}

// newAsset makes a file for one of a repository's releases.
func (s *Server) newAsset(repository string, id int64, name string, content []byte) *Asset {
	address := fmt.Sprintf("%s/repos/%s/releases/assets/%d", s.URL, repository, id)
	return &Asset{URL: address, ID: id, Name: name, Content: content}
}

// deleteAsset removes a file from a draft.
func (s *Server) deleteAsset(w http.ResponseWriter, r *http.Request) {
	isWanted := func(asset *Asset) bool { return strconv.FormatInt(asset.ID, 10) == r.PathValue("id") }
	hasIt := func(release *Release) bool { return slices.ContainsFunc(release.Assets, isWanted) }
	index := slices.IndexFunc(s.Releases, hasIt)

	switch {
	case index < 0:
		Fail(w, http.StatusNotFound, "Not Found")
	case !s.Releases[index].Draft:
		Fail(w, http.StatusUnprocessableEntity, "Cannot delete an asset of an immutable release.")
	default:
		s.Releases[index].Assets = slices.DeleteFunc(s.Releases[index].Assets, isWanted)
		w.WriteHeader(http.StatusNoContent)
	}
}
