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

// CloneURL is where git reaches the repository.
func (s *Server) CloneURL() string { return s.site() + "/" + Repository + ".git" }

func (s *Server) site() string { return strings.TrimSuffix(s.URL, apiRoot) }

// ServePublic adds another repository that anyone may fetch, and the files of its releases, by "TAG/NAME". Later changes of assets count.
func (s *Server) ServePublic(repository, gitDir string, assets map[string][]byte) {
	s.web.HandleFunc("/"+repository+"/", func(w http.ResponseWriter, r *http.Request) {
		rest := strings.TrimPrefix(r.URL.Path, "/"+repository)
		switch name, isAsset := strings.CutPrefix(rest, "/releases/download/"); {
		case !isAsset:
			s.runBackend(w, r, gitDir, rest)
		case assets[name] == nil:
			http.NotFound(w, r)
		default:
			_, _ = w.Write(assets[name]) // It fails only once the client has gone.
		}
	})
}

// transfer serves git's own protocol, with the permissions that the token has.
func (s *Server) transfer(w http.ResponseWriter, r *http.Request) {
	_, token, _ := r.BasicAuth()
	pushes := strings.HasSuffix(r.URL.Path+r.URL.RawQuery, "git-receive-pack")
	switch {
	case len(r.Header.Values("Authorization")) > 1:
		http.Error(w, `Duplicate header: "Authorization"`, http.StatusBadRequest)
	case token != Token && (pushes || s.Private):
		w.Header().Set("WWW-Authenticate", "Basic")
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
	case pushes && !s.mayWrite(r, Contents), !s.mayRead(Contents):
		http.Error(w, "Write access to repository not granted.", http.StatusForbidden)
	default:
		s.runBackend(w, r, s.GitDir, strings.TrimPrefix(r.URL.Path, "/"+Repository+".git"))
	}
}

func (s *Server) runBackend(w http.ResponseWriter, r *http.Request, gitDir, path string) {
	program, err := exec.LookPath("git")
	body, readErr := io.ReadAll(r.Body)
	if err != nil || readErr != nil {
		s.t.Errorf("the GitHub stand-in cannot serve git: %v, %v", err, readErr)
		return
	}
	// CGI takes no body in chunks.
	r = r.Clone(r.Context())
	r.URL.Path, r.Body, r.ContentLength, r.TransferEncoding = path, io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	backend := cgi.Handler{Path: program, Args: []string{"http-backend"}, Stderr: io.Discard, Env: []string{
		"GIT_PROJECT_ROOT=" + gitDir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=" + s.Login, "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	}}
	backend.ServeHTTP(w, r)
}
