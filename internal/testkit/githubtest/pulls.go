package githubtest

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Pull is a pull request.
type Pull struct {
	Number int    `json:"number"`
	State  string `json:"state"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	User   User   `json:"user"`
	Head   Branch `json:"head"`
	Base   Branch `json:"base"`
	// Labels are those on the pull request.
	Labels []Label `json:"labels"`
	URL    string  `json:"html_url"`
	// MergedAt is empty until MergeCommit is on the base branch.
	MergedAt    string `json:"merged_at,omitempty"`
	MergeCommit string `json:"merge_commit_sha,omitempty"`
}

// Branch is one side of a pull request.
type Branch struct {
	Ref string `json:"ref"`
	SHA string `json:"sha"`
	// Repo is nil once a fork is deleted.
	Repo *Repo `json:"repo"`
}

// Repo names a repository.
type Repo struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch,omitempty"`
}

// Label is a label.
type Label struct {
	Name string `json:"name"`
}

// OpenPull adds an open pull request from the repository's branch "change" into main.
func (s *Server) OpenPull(number int, baseSHA, headSHA string) *Pull {
	s.Pulls[number] = &Pull{
		Number: number, State: "open", Title: "Change the schema", User: User{"contributor"},
		Base: Branch{"main", baseSHA, &Repo{FullName: Repository}}, Head: Branch{"change", headSHA, &Repo{FullName: Repository}},
	}
	return s.Pulls[number]
}

// LabelNames lists the pull request's labels, sorted.
func (p *Pull) LabelNames() []string {
	var names []string
	for _, label := range p.Labels {
		names = append(names, label.Name)
	}
	slices.Sort(names)
	return names
}

func (s *Server) routePulls() {
	s.route(http.MethodGet, "/pulls", PullRequests, s.listPulls)
	s.route(http.MethodGet, "/pulls/{number}", PullRequests, s.onPull(func(w http.ResponseWriter, _ *http.Request, pull *Pull) {
		Reply(w, http.StatusOK, pull)
	}))
	s.route(http.MethodPost, "/pulls", PullRequests, s.createPull)
	s.route(http.MethodPatch, "/pulls/{number}", PullRequests, s.onPull(func(w http.ResponseWriter, r *http.Request, pull *Pull) {
		if edited := *pull; decode(w, r, &edited) && isValidPull(w, edited) {
			*pull = edited
			Reply(w, http.StatusOK, pull)
		}
	}))
	s.route(http.MethodPost, "/issues/{number}/labels", PullRequests, s.onPull(addLabels))
	s.route(http.MethodDelete, "/issues/{number}/labels/{name}", PullRequests, s.onPull(removeLabel))
}

func (s *Server) onPull(handler func(http.ResponseWriter, *http.Request, *Pull)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("number"))
		if pull := s.Pulls[number]; pull != nil {
			handler(w, r, pull)
			return
		}
		Fail(w, http.StatusNotFound, "Not Found")
	}
}

func (s *Server) createPull(w http.ResponseWriter, r *http.Request) {
	var request struct{ Title, Body, Head, Base string }
	if !decode(w, r, &request) {
		return
	}
	pull := &Pull{
		Number: len(s.Pulls) + 100, State: "open", Title: request.Title, Body: request.Body, User: User{s.Login},
		Head: Branch{request.Head, s.commitAt("refs/heads/" + request.Head), &Repo{FullName: Repository}},
		Base: Branch{request.Base, s.commitAt("refs/heads/" + request.Base), &Repo{FullName: Repository}},
	}
	pull.URL = fmt.Sprintf("%s/%s/pull/%d", s.site(), Repository, pull.Number)
	isTwin := func(other *Pull) bool {
		return other.State == "open" && other.Head.label() == pull.Head.label() && other.Base.Ref == pull.Base.Ref
	}
	switch {
	case pull.Head.SHA == "" || pull.Base.SHA == "" || pull.Head.SHA == pull.Base.SHA:
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed: no commits between the base and the head")
	case slices.ContainsFunc(slices.Collect(maps.Values(s.Pulls)), isTwin):
		Fail(w, http.StatusUnprocessableEntity, "A pull request already exists")
	case isValidPull(w, *pull):
		s.Pulls[pull.Number] = pull
		Reply(w, http.StatusCreated, pull)
	}
}

func isValidPull(w http.ResponseWriter, pull Pull) bool {
	valid := pull.Title != "" && len(pull.Body) <= 65536
	if !valid {
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed")
	}
	return valid
}

// MarkMerged records that a pull request's branch, as it is now, has become a commit of its base.
func (s *Server) MarkMerged(pull *Pull, commit string) {
	pull.State, pull.MergedAt, pull.MergeCommit = "closed", "2026-01-15T12:00:00Z", commit
	s.tryGit("update-ref", fmt.Sprintf("refs/pull/%d/head", pull.Number), "refs/heads/"+pull.Head.Ref)
}

func (s *Server) listPulls(w http.ResponseWriter, r *http.Request) {
	state, head := r.URL.Query().Get("state"), r.URL.Query().Get("head")
	var pulls []*Pull
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(s.Pulls))) {
		pull := s.Pulls[number]
		if (state == "all" || pull.State == state || state == "" && pull.State == "open") && (head == "" || head == pull.Head.label()) {
			pulls = append(pulls, pull)
		}
	}
	ReplyPage(w, r, pulls)
}

// label is OWNER:BRANCH.
func (b Branch) label() string {
	if b.Repo == nil {
		return ""
	}
	owner, _, _ := strings.Cut(b.Repo.FullName, "/")
	return owner + ":" + b.Ref
}

func addLabels(w http.ResponseWriter, r *http.Request, pull *Pull) {
	var names []string
	if !decode(w, r, &names) {
		return
	}
	if len(names) == 0 {
		pull.Labels = nil // As documented.
	}
	for _, name := range names {
		if utf8.RuneCountInString(name) > 50 {
			Fail(w, http.StatusUnprocessableEntity, "Validation Failed")
			return
		}
		if !slices.Contains(pull.Labels, Label{name}) {
			pull.Labels = append(pull.Labels, Label{name})
		}
	}
	Reply(w, http.StatusOK, pull.Labels)
}

func removeLabel(w http.ResponseWriter, r *http.Request, pull *Pull) {
	at := slices.Index(pull.Labels, Label{r.PathValue("name")})
	if at < 0 {
		Fail(w, http.StatusNotFound, "Label does not exist")
		return
	}
	pull.Labels = slices.Delete(pull.Labels, at, at+1)
	Reply(w, http.StatusOK, pull.Labels)
}
