package githubtest

import (
	"net/http"
	"os/exec"
	"slices"
	"strings"
)

type object struct {
	SHA string `json:"sha"`
}

type treeEntry struct {
	Path string `json:"path"`
	Mode string `json:"mode"`
	Type string `json:"type"`
	SHA  string `json:"sha"`
}

func (s *Server) routeGit() {
	s.route(http.MethodGet, "/git/commits/{sha}", Contents, s.getCommit)
	s.route(http.MethodGet, "/git/trees/{sha}", Contents, s.getTree)
	s.route(http.MethodGet, "/git/blobs/{sha}", Contents, func(w http.ResponseWriter, r *http.Request) { s.sendBlob(w, r, r.PathValue("sha")) })
	s.route(http.MethodGet, "/git/matching-refs/tags/{prefix...}", Contents, s.listTags)
	s.route(http.MethodPost, "/git/refs", Contents, s.createRef)
	s.route(http.MethodGet, "/contents/{path...}", Contents, func(w http.ResponseWriter, r *http.Request) {
		s.sendBlob(w, r, r.URL.Query().Get("ref")+":"+r.PathValue("path"))
	})
	s.route(http.MethodGet, "/compare/{range...}", Contents, s.compare)
}

// git runs git in GitDir, and answers 404 if that fails.
func (s *Server) git(w http.ResponseWriter, args ...string) (string, bool) {
	if s.GitDir == "" {
		s.t.Errorf("the GitHub stand-in needs a GitDir for git %s", args[0])
		Fail(w, http.StatusNotImplemented, "no repository")
		return "", false
	}
	out, ok := s.tryGit(args...)
	if !ok {
		Fail(w, http.StatusNotFound, "Not Found")
	}
	return out, ok
}

func (s *Server) tryGit(args ...string) (out string, ok bool) {
	if s.GitDir == "" {
		return "", false
	}
	printed, err := exec.Command("git", append([]string{"-C", s.GitDir}, args...)...).Output()
	return string(printed), err == nil
}

// commitAt is the commit that a ref names, or "".
func (s *Server) commitAt(ref string) string {
	out, _ := s.tryGit("rev-parse", "--verify", "--quiet", ref+"^{commit}")
	return strings.TrimSpace(out)
}

func (s *Server) createRef(w http.ResponseWriter, r *http.Request) {
	var request struct{ Ref, SHA string }
	if !decode(w, r, &request) {
		return
	}
	branches, _ := s.tryGit("for-each-ref", "--format=%(refname)", "refs/heads")
	if !slices.ContainsFunc(strings.Fields(branches), func(branch string) bool { return !s.needsWorkflowsScope(branch, request.SHA) }) {
		Fail(w, http.StatusForbidden, notAccessible)
		return
	}
	if _, ok := s.tryGit("update-ref", request.Ref, request.SHA, ""); !ok {
		Fail(w, http.StatusUnprocessableEntity, "Reference already exists")
		return
	}
	Reply(w, http.StatusCreated, map[string]string{"ref": request.Ref})
}

func (s *Server) getCommit(w http.ResponseWriter, r *http.Request) {
	out, ok := s.git(w, "rev-list", "--parents", "--max-count=1", "--end-of-options", r.PathValue("sha"), "--")
	if !ok {
		return
	}
	hashes := strings.Fields(out)
	commit := struct {
		object
		Parents []object `json:"parents"`
	}{object: object{hashes[0]}}
	for _, parent := range hashes[1:] {
		commit.Parents = append(commit.Parents, object{parent})
	}
	Reply(w, http.StatusOK, commit)
}

func (s *Server) getTree(w http.ResponseWriter, r *http.Request) {
	args, recursive := []string{"ls-tree", "-z"}, r.URL.Query().Has("recursive")
	if recursive {
		args = append(args, "-r", "-t")
	}
	out, ok := s.git(w, append(args, "--end-of-options", r.PathValue("sha"))...)
	if !ok {
		return
	}
	var tree struct {
		Entries   []treeEntry `json:"tree"`
		Truncated bool        `json:"truncated"`
	}
	for record := range strings.SplitSeq(out, "\x00") {
		header, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(header); len(fields) == 3 {
			tree.Entries = append(tree.Entries, treeEntry{path, fields[0], fields[1], fields[2]})
		}
	}
	if recursive && len(tree.Entries) > s.MaxTreeEntries {
		tree.Entries, tree.Truncated = tree.Entries[:s.MaxTreeEntries], true
	}
	Reply(w, http.StatusOK, tree)
}

func (s *Server) sendBlob(w http.ResponseWriter, r *http.Request, name string) {
	content, ok := s.git(w, "cat-file", "blob", name)
	switch {
	case !ok:
	case len(content) > 100<<20:
		Fail(w, http.StatusUnprocessableEntity, "The blob is too large")
	case strings.Contains(r.Header.Get("Accept"), ".raw"):
		w.Header().Set("Content-Type", "application/vnd.github.raw")
		_, _ = w.Write([]byte(content)) // It fails only once the client has gone.
	default:
		Reply(w, http.StatusOK, map[string][]byte{"content": []byte(content)})
	}
}

// listTags is not paged, as on GitHub.
func (s *Server) listTags(w http.ResponseWriter, r *http.Request) {
	out, ok := s.git(w, "for-each-ref", "--format=%(refname) %(objectname)", "refs/tags")
	if !ok {
		return
	}
	type ref struct {
		Ref    string `json:"ref"`
		Object object `json:"object"`
	}
	refs := []ref{}
	for line := range strings.Lines(out) {
		if name, sha, _ := strings.Cut(strings.TrimSpace(line), " "); strings.HasPrefix(name, "refs/tags/"+r.PathValue("prefix")) {
			refs = append(refs, ref{name, object{sha}})
		}
	}
	Reply(w, http.StatusOK, refs)
}

func (s *Server) compare(w http.ResponseWriter, r *http.Request) {
	base, head, _ := strings.Cut(r.PathValue("range"), "...")
	out, ok := s.git(w, "rev-list", "--count", "--left-right", "--end-of-options", base+"..."+head, "--")
	if !ok {
		return
	}
	counts := strings.Fields(out)
	status := map[[2]bool]string{{true, true}: "identical", {true, false}: "ahead", {false, true}: "behind", {false, false}: "diverged"}
	if out, ok = s.git(w, "merge-base", "--end-of-options", base, head); ok {
		Reply(w, http.StatusOK, struct {
			Status    string `json:"status"`
			MergeBase object `json:"merge_base_commit"`
		}{status[[2]bool{counts[0] == "0", counts[1] == "0"}], object{strings.TrimSpace(out)}})
	}
}
