package githubtest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"strings"
)

// CloneURL returns the URL at which git can fetch from and push to the stand-in's repository.
func (s *Server) CloneURL() string { return s.webURL() + "/" + Repository + ".git" }

// webURL returns the stand-in's counterpart of https://github.com.
func (s *Server) webURL() string { return strings.TrimSuffix(s.URL, apiRoot) }

// serveGit answers git's fetches and pushes over HTTP. As on GitHub, a push needs the token with write access
// to contents, and a fetch from a private repository needs it with read access.
func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	_, token, _ := r.BasicAuth()
	isPush := strings.HasSuffix(r.URL.Path+r.URL.RawQuery, "git-receive-pack")
	needsToken := isPush || s.Private
	isAllowed := s.mayRead(Contents) && (!isPush || s.mayWrite(r, Contents))

	switch {
	case len(r.Header.Values("Authorization")) > 1:
		http.Error(w, `Duplicate header: "Authorization"`, http.StatusBadRequest)
	case needsToken && token != Token:
		w.Header().Set("WWW-Authenticate", "Basic")
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
	case !isAllowed:
		http.Error(w, "Write access to repository not granted.", http.StatusForbidden)
	default:
		s.runGitBackend(w, r, s.GitDir, strings.TrimPrefix(r.URL.Path, "/"+Repository+".git"))
	}
}

// runGitBackend lets `git http-backend` answer a request of git's HTTP protocol from the repository in gitDir.
// The path is that of the request below the repository, such as /info/refs.
func (s *Server) runGitBackend(w http.ResponseWriter, r *http.Request, gitDir, path string) {
	program, lookErr := exec.LookPath("git")
	body, readErr := io.ReadAll(r.Body)
	if lookErr != nil || readErr != nil {
		s.t.Errorf("the GitHub stand-in cannot serve git: %v, %v", lookErr, readErr)
		return
	}

	// CGI takes no chunked body, so the request is passed on whole, with its length.
	r = r.Clone(r.Context())
	r.URL.Path = path
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.ContentLength = int64(len(body))
	r.TransferEncoding = nil

	backend := cgi.Handler{
		Path:   program,
		Args:   []string{"http-backend"},
		Stderr: io.Discard,
		Env: []string{
			"GIT_PROJECT_ROOT=" + gitDir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=" + s.Login,
			"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		},
	}
	backend.ServeHTTP(w, r)
}
