package githubtest

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

// publicRepository is a repository beside the stand-in's own, such as the one that an action comes from.
type publicRepository struct {
	server       *Server
	name, gitDir string
	// files are those of its releases, by "TAG/NAME".
	files map[string][]byte
}

// ServePublic adds another repository to the stand-in, which anyone may fetch from gitDir unless PrivateMode is set.
// The assets are the files of its releases, by "TAG/NAME". The map is not copied, so a test may change it later.
func (s *Server) ServePublic(repository, gitDir string, assets map[string][]byte) {
	p := publicRepository{server: s, name: repository, gitDir: gitDir, files: assets}
	s.public = append(s.public, repository)
	s.web.HandleFunc("/"+repository+"/", p.serveWeb)
	s.Handle("GET /repos/"+repository, func(w http.ResponseWriter, _ *http.Request) {
		Reply(w, http.StatusOK, Repo{FullName: repository})
	})
	s.Handle("GET /repos/"+repository+"/releases/tags/{tag}", p.getRelease)
	s.Handle("GET /repos/"+repository+"/releases/assets/{id}", p.getAsset)
}

// serveWeb answers git, and the download links of releases. In private mode git may sign in with the token,
// while a download link leads to the sign-in page whatever is sent.
func (p publicRepository) serveWeb(w http.ResponseWriter, r *http.Request) {
	below := strings.TrimPrefix(r.URL.Path, "/"+p.name)
	key, isDownload := strings.CutPrefix(below, "/releases/download/")
	_, token, _ := r.BasicAuth()

	switch {
	case p.server.PrivateMode && isDownload:
		_, _ = w.Write([]byte("<title>Sign in</title>")) // It fails only once the client has gone.
	case p.server.PrivateMode && token != Token:
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
	case !isDownload:
		p.server.runGitBackend(w, r, p.gitDir, below)
	case p.files[key] == nil:
		http.NotFound(w, r)
	default:
		_, _ = w.Write(p.files[key]) // It fails only once the client has gone.
	}
}

// assets lists the files of all releases, and returns the tag of each beside it.
func (p publicRepository) assets() (assets []*Asset, tags []string) {
	for i, key := range slices.Sorted(maps.Keys(p.files)) {
		assets = append(assets, p.server.newAsset(p.name, int64(i+1), path.Base(key), p.files[key]))
		tags = append(tags, path.Dir(key))
	}
	return assets, tags
}

// getRelease answers with a tag's release. A tag without files has none.
func (p publicRepository) getRelease(w http.ResponseWriter, r *http.Request) {
	release := Release{Tag: r.PathValue("tag")}
	assets, tags := p.assets()
	for i, asset := range assets {
		if tags[i] == release.Tag {
			release.Assets = append(release.Assets, asset)
		}
	}

	if len(release.Assets) == 0 {
		Fail(w, http.StatusNotFound, "Not Found")
		return
	}
	Reply(w, http.StatusOK, release)
}

// getAsset answers with a file's content if the request asks for that media type, and otherwise with its description.
func (p publicRepository) getAsset(w http.ResponseWriter, r *http.Request) {
	assets, _ := p.assets()
	index, found := indexByID(w, r, assets, func(asset *Asset) int64 { return asset.ID })
	if !found {
		return
	}

	if r.Header.Get("Accept") != "application/octet-stream" {
		Reply(w, http.StatusOK, assets[index])
		return
	}
	_, _ = w.Write(assets[index].Content) // It fails only once the client has gone.
}
