package githubtest

import (
	"net/http"
	"os/exec"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// object is how the API refers to a commit or another git object.
type object struct {
	SHA string `json:"sha"`
}

// treeEntry is a file, a folder or a submodule in a git tree.
type treeEntry struct {
	Path string `json:"path"`
	Mode string `json:"mode"`
	Type string `json:"type"`
	SHA  string `json:"sha"`
}

// routeGit adds the API's routes for commits, trees, files and tags to the stand-in. They answer from GitDir.
func (s *Server) routeGit() {
	s.route(http.MethodGet, "/git/commits/{sha}", Contents, s.getCommit)
	s.route(http.MethodGet, "/git/trees/{sha}", Contents, s.getTree)
	s.route(http.MethodGet, "/git/blobs/{sha}", Contents, func(w http.ResponseWriter, r *http.Request) {
		s.sendBlob(w, r, r.PathValue("sha"))
	})
	s.route(http.MethodGet, "/git/matching-refs/tags/{prefix...}", Contents, s.listTags)
	s.route(http.MethodPost, "/git/refs", Contents, s.createRef)
	s.route(http.MethodGet, "/contents/{path...}", Contents, func(w http.ResponseWriter, r *http.Request) {
		s.sendBlob(w, r, r.URL.Query().Get("ref")+":"+r.PathValue("path"))
	})
	s.route(http.MethodGet, "/compare/{range...}", Contents, s.compare)
}

// gitOrNotFound runs git in the stand-in's repository, and returns its output.
// If git fails, it answers the request with 404 and reports false.
func (s *Server) gitOrNotFound(w http.ResponseWriter, args ...string) (string, bool) {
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

// tryGit runs git in the stand-in's repository, and returns its output.
// It reports false if git fails, or if the stand-in has no repository.
func (s *Server) tryGit(args ...string) (out string, ok bool) {
	if s.GitDir == "" {
		return "", false
	}
	printed, err := exec.Command("git", append([]string{"-C", s.GitDir}, args...)...).Output()
	return string(printed), err == nil
}

// commitAt returns the hash of the commit that a ref names, or "" if there is no such ref.
func (s *Server) commitAt(ref string) string {
	out, _ := s.tryGit("rev-parse", "--verify", "--quiet", ref+"^{commit}")
	return strings.TrimSpace(out)
}

// createRef serves a request to create a git ref, such as a tag. As on GitHub, a workflow's token may do that
// only for a commit whose workflow files are the same as on some branch.
func (s *Server) createRef(w http.ResponseWriter, r *http.Request) {
	var request struct{ Ref, SHA string }
	if !decode(w, r, &request) {
		return
	}

	branches, _ := s.tryGit("for-each-ref", "--format=%(refname)", "refs/heads")
	// The "workflows" scope is needed only if the commit's workflow files differ from those of every branch.
	needsScope := func(branch string) bool { return s.needsWorkflowsScope(branch, request.SHA) }
	if lists.All(strings.Fields(branches), needsScope) {
		Fail(w, http.StatusForbidden, notAccessible)
		return
	}

	// With "" as the old value, git refuses a ref that exists.
	_, created := s.tryGit("update-ref", request.Ref, request.SHA, "")
	if !created {
		Fail(w, http.StatusUnprocessableEntity, "Reference already exists")
		return
	}
	Reply(w, http.StatusCreated, map[string]string{"ref": request.Ref})
}

// getCommit serves a request to read a commit. The answer has only its hash and those of its parents.
func (s *Server) getCommit(w http.ResponseWriter, r *http.Request) {
	out, ok := s.gitOrNotFound(w, "rev-list", "--parents", "--max-count=1", "--end-of-options", r.PathValue("sha"), "--")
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

// getTree serves a request to list a git tree. As on GitHub, a recursive listing that is too long is truncated.
func (s *Server) getTree(w http.ResponseWriter, r *http.Request) {
	recursive := r.URL.Query().Has("recursive")
	args := []string{"ls-tree", "-z"}
	if recursive {
		args = append(args, "-r", "-t")
	}
	out, ok := s.gitOrNotFound(w, append(args, "--end-of-options", r.PathValue("sha"))...)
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
			tree.Entries = append(tree.Entries, treeEntry{Path: path, Mode: fields[0], Type: fields[1], SHA: fields[2]})
		}
	}
	if recursive && len(tree.Entries) > s.MaxTreeEntries {
		tree.Entries = tree.Entries[:s.MaxTreeEntries]
		tree.Truncated = true
	}
	Reply(w, http.StatusOK, tree)
}

// sendBlob answers with the content of a file, which name gives as a blob's hash or as "REF:PATH".
// The content is raw if the request asks for that, and otherwise base64 in JSON. GitHub's limit of 100 MiB applies.
func (s *Server) sendBlob(w http.ResponseWriter, r *http.Request, name string) {
	content, ok := s.gitOrNotFound(w, "cat-file", "blob", name)
	if !ok {
		return
	}

	switch {
	case len(content) > 100<<20:
		Fail(w, http.StatusUnprocessableEntity, "The blob is too large")
	case strings.Contains(r.Header.Get("Accept"), ".raw"):
		w.Header().Set("Content-Type", "application/vnd.github.raw")
		_, _ = w.Write([]byte(content)) // It fails only once the client has gone.
	default:
		Reply(w, http.StatusOK, map[string][]byte{"content": []byte(content)})
	}
}

// listTags answers with the tags whose names start with the path's prefix. As on GitHub, the list is not paged.
func (s *Server) listTags(w http.ResponseWriter, r *http.Request) {
	out, ok := s.gitOrNotFound(w, "for-each-ref", "--format=%(refname) %(objectname)", "refs/tags")
	if !ok {
		return
	}

	type ref struct {
		Ref    string `json:"ref"`
		Object object `json:"object"`
	}
	refs := []ref{}
	for line := range strings.Lines(out) {
		name, sha, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(name, "refs/tags/"+r.PathValue("prefix")) {
			refs = append(refs, ref{Ref: name, Object: object{SHA: sha}})
		}
	}
	Reply(w, http.StatusOK, refs)
}

// compare serves a request to compare two commits, given as "BASE...HEAD".
// The answer has their merge base, and says whether the head is ahead of the base, behind it, both or neither.
func (s *Server) compare(w http.ResponseWriter, r *http.Request) {
	base, head, _ := strings.Cut(r.PathValue("range"), "...")
	out, ok := s.gitOrNotFound(w, "rev-list", "--count", "--left-right", "--end-of-options", base+"..."+head, "--")
	if !ok {
		return
	}
	mergeBase, ok := s.gitOrNotFound(w, "merge-base", "--end-of-options", base, head)
	if !ok {
		return
	}

	var comparison struct {
		Status    string `json:"status"`
		MergeBase object `json:"merge_base_commit"`
	}
	comparison.MergeBase.SHA = strings.TrimSpace(mergeBase)

	counts := strings.Fields(out) // These count the commits that only the base has, and that only the head has.
	isBehind := counts[0] != "0"
	isAhead := counts[1] != "0"
	switch {
	case isAhead && isBehind:
		comparison.Status = "diverged"
	case isAhead:
		comparison.Status = "ahead"
	case isBehind:
		comparison.Status = "behind"
	default:
		comparison.Status = "identical"
	}
	Reply(w, http.StatusOK, comparison)
}
