package githubtest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lists"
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

// Label is a label on a pull request.
type Label struct {
	Name string `json:"name"`
}

// OpenPull adds an open pull request from the repository's branch "change" into main.
func (s *Server) OpenPull(number int, baseSHA, headSHA string) *Pull {
	s.Pulls[number] = &Pull{
		Number: number,
		State:  "open",
		Title:  "Change the schema",
		User:   User{Login: "contributor"},
		Base:   Branch{Ref: "main", SHA: baseSHA, Repo: &Repo{FullName: Repository}},
		Head:   Branch{Ref: "change", SHA: headSHA, Repo: &Repo{FullName: Repository}},
	}
	return s.Pulls[number]
}

// LabelNames lists the pull request's labels, sorted.
func (p *Pull) LabelNames() []string {
	names := lists.Map(p.Labels, func(label Label) string { return label.Name })
	slices.Sort(names)
	return names
}

// routePulls adds the API's routes for pull requests and their labels to the stand-in.
func (s *Server) routePulls() {
	s.route(http.MethodGet, "/pulls", PullRequests, s.listPulls)
	s.route(http.MethodGet, "/pulls/{number}", PullRequests, s.withPull(getPull))
	s.route(http.MethodPost, "/pulls", PullRequests, s.createPull)
	s.route(http.MethodPatch, "/pulls/{number}", PullRequests, s.withPull(updatePull))
	s.route(http.MethodPost, "/issues/{number}/labels", PullRequests, s.withPull(addLabels))
	s.route(http.MethodDelete, "/issues/{number}/labels/{name}", PullRequests, s.withPull(removeLabel))
}

// withPull wraps a handler so that it gets the pull request that the path's {number} names.
// If there is no such pull request, the answer is 404.
func (s *Server) withPull(handler func(http.ResponseWriter, *http.Request, *Pull)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("number"))
		if pull := s.Pulls[number]; pull != nil {
			handler(w, r, pull)
			return
		}
		Fail(w, http.StatusNotFound, "Not Found")
	}
}

// getPull serves a request to read one pull request.
func getPull(w http.ResponseWriter, _ *http.Request, pull *Pull) {
	Reply(w, http.StatusOK, pull)
}

// updatePull serves a request to edit a pull request. The fields that the request leaves out keep their values.
func updatePull(w http.ResponseWriter, r *http.Request, pull *Pull) {
	edited := *pull
	if !decode(w, r, &edited) || !validatePull(w, edited) {
		return
	}
	*pull = edited
	Reply(w, http.StatusOK, pull)
}

// createPull serves a request to open a pull request between two of the repository's branches. As GitHub does,
// it refuses if a branch is missing, if both are at one commit, or if such a pull request is open already.
func (s *Server) createPull(w http.ResponseWriter, r *http.Request) {
	var request struct{ Title, Body, Head, Base string }
	if !decode(w, r, &request) {
		return
	}
	number := len(s.Pulls) + 100 // This stays clear of the low numbers that tests choose.
	pull := &Pull{
		Number: number,
		State:  "open",
		Title:  request.Title,
		Body:   request.Body,
		User:   User{Login: s.Login},
		Head:   s.branch(request.Head),
		Base:   s.branch(request.Base),
		URL:    fmt.Sprintf("%s/%s/pull/%d", s.webURL(), Repository, number),
	}

	if pull.Head.SHA == "" || pull.Base.SHA == "" || pull.Head.SHA == pull.Base.SHA {
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed: no commits between the base and the head")
		return
	}
	for _, other := range s.Pulls {
		hasSameBranches := other.Head.qualifiedName() == pull.Head.qualifiedName() && other.Base.Ref == pull.Base.Ref
		if hasSameBranches && other.State == "open" {
			Fail(w, http.StatusUnprocessableEntity, "A pull request already exists")
			return
		}
	}
	if !validatePull(w, *pull) {
		return
	}

	s.Pulls[number] = pull
	Reply(w, http.StatusCreated, pull)
}

// branch describes one of the repository's branches as a side of a pull request.
// Its SHA is empty if there is no such branch.
func (s *Server) branch(name string) Branch {
	return Branch{Ref: name, SHA: s.commitAt("refs/heads/" + name), Repo: &Repo{FullName: Repository}}
}

// validatePull reports whether GitHub would accept a pull request's title and body. If not, it answers with an error.
func validatePull(w http.ResponseWriter, pull Pull) bool {
	valid := pull.Title != "" && len(pull.Body) <= 65536
	if !valid {
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed")
	}
	return valid
}

// MarkMerged closes a pull request as merged by the given commit. As GitHub does,
// it keeps the pull request's branch, as it is now, under refs/pull/NUMBER/head.
func (s *Server) MarkMerged(pull *Pull, commit string) {
	pull.State = "closed"
	pull.MergedAt = "2026-01-15T12:00:00Z"
	pull.MergeCommit = commit
	s.tryGit("update-ref", fmt.Sprintf("refs/pull/%d/head", pull.Number), "refs/heads/"+pull.Head.Ref)
}

// listPulls answers with a page of pull requests, the newest first.
// The query may choose them by their state, which is "open" by default, and by their head branch.
func (s *Server) listPulls(w http.ResponseWriter, r *http.Request) {
	state := cmp.Or(r.URL.Query().Get("state"), "open")
	head := r.URL.Query().Get("head")

	var pulls []*Pull
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(s.Pulls))) {
		pull := s.Pulls[number]
		matchesState := state == "all" || state == pull.State
		matchesHead := head == "" || head == pull.Head.qualifiedName()
		if matchesState && matchesHead {
			pulls = append(pulls, pull)
		}
	}
	ReplyPage(w, r, pulls)
}

// qualifiedName returns "OWNER:BRANCH", which is how the API names a pull request's head. It is "" for a deleted fork.
func (b Branch) qualifiedName() string {
	if b.Repo == nil {
		return ""
	}
	owner, _, _ := strings.Cut(b.Repo.FullName, "/")
	return owner + ":" + b.Ref
}

// addLabels serves a request to add labels to a pull request. As GitHub documents, an empty list removes them all.
func addLabels(w http.ResponseWriter, r *http.Request, pull *Pull) {
	var names []string
	if !decode(w, r, &names) {
		return
	}
	if len(names) == 0 {
		pull.Labels = nil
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

// removeLabel serves a request to take one label off a pull request. It answers 404 if the label is not on it.
func removeLabel(w http.ResponseWriter, r *http.Request, pull *Pull) {
	index := slices.Index(pull.Labels, Label{r.PathValue("name")})
	if index < 0 {
		Fail(w, http.StatusNotFound, "Label does not exist")
		return
	}
	pull.Labels = slices.Delete(pull.Labels, index, index+1)
	Reply(w, http.StatusOK, pull.Labels)
}
