package githubtest

import (
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// CheckRun is the result of one check of a commit.
type CheckRun struct {
	ID         int64       `json:"id"`
	Name       string      `json:"name"`
	HeadSHA    string      `json:"head_sha"`
	ExternalID string      `json:"external_id"`
	Conclusion string      `json:"conclusion"`
	Output     CheckOutput `json:"output"`
}

// CheckOutput is what a check run shows.
type CheckOutput struct {
	Title            string       `json:"title"`
	Summary          string       `json:"summary"`
	Annotations      []Annotation `json:"annotations,omitempty"`
	AnnotationsCount int          `json:"annotations_count"`
}

// Annotation is a check run's note on a line.
type Annotation struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Level     string `json:"annotation_level"`
	Title     string `json:"title"`
	Message   string `json:"message"`
}

// isValid reports whether an annotation has the fields that GitHub requires, within its documented limits.
func (a Annotation) isValid() bool {
	hasPlace := a.Path != "" && a.StartLine >= 1 && a.EndLine >= a.StartLine
	hasLevel := slices.Contains([]string{"notice", "warning", "failure"}, a.Level)
	fitsLimits := len(a.Message) <= 64<<10 && utf8.RuneCountInString(a.Title) <= 255
	return hasPlace && hasLevel && a.Message != "" && fitsLimits
}

// routeChecks adds the API's routes for check runs to the stand-in.
func (s *Server) routeChecks() {
	s.route(http.MethodGet, "/commits/{sha}/check-runs", Checks, s.listCheckRuns)
	s.route(http.MethodPost, "/check-runs", Checks, s.createCheckRun)
	s.route(http.MethodPatch, "/check-runs/{id}", Checks, s.updateCheckRun)
}

// listCheckRuns answers with a commit's check runs of the requested name.
// Like GitHub's default filter, it gives only the latest one.
func (s *Server) listCheckRuns(w http.ResponseWriter, r *http.Request) {
	var list struct {
		Runs []*CheckRun `json:"check_runs"`
	}
	for _, run := range s.CheckRuns {
		if run.HeadSHA == r.PathValue("sha") && run.Name == r.URL.Query().Get("check_name") {
			list.Runs = []*CheckRun{run}
		}
	}
	Reply(w, http.StatusOK, list)
}

// createCheckRun serves a request to add a check run to a commit.
func (s *Server) createCheckRun(w http.ResponseWriter, r *http.Request) {
	run, ok := s.readCheckRun(w, r)
	if !ok {
		return
	}
	run.ID = s.nextID()
	run.Output.AnnotationsCount = len(run.Output.Annotations)
	s.CheckRuns = append(s.CheckRuns, &run)
	Reply(w, http.StatusCreated, run)
}

// updateCheckRun serves a request to change a check run's name and output.
// As on GitHub, the request's annotations are added to those that the run has.
func (s *Server) updateCheckRun(w http.ResponseWriter, r *http.Request) {
	index, found := indexByID(w, r, s.CheckRuns, func(run *CheckRun) int64 { return run.ID })
	if !found {
		return
	}
	update, ok := s.readCheckRun(w, r)
	if !ok {
		return
	}

	run := s.CheckRuns[index]
	annotations := slices.Concat(run.Output.Annotations, update.Output.Annotations)
	run.Name = update.Name
	run.Output = update.Output
	run.Output.Annotations = annotations
	run.Output.AnnotationsCount = len(annotations)
	Reply(w, http.StatusOK, run)
}

// readCheckRun returns the check run in a request to create or update one.
// If GitHub would refuse the token or the run, it answers with GitHub's error and reports false.
func (s *Server) readCheckRun(w http.ResponseWriter, r *http.Request) (run CheckRun, ok bool) {
	if !s.isInstallationToken() {
		Fail(w, http.StatusForbidden, "You must authenticate via a GitHub App.")
		return run, false
	}
	if !decode(w, r, &run) {
		return run, false
	}
	if len(run.Output.Summary) > 65535 {
		Fail(w, http.StatusUnprocessableEntity, "summary exceeds a maximum bytesize of 65535")
		return run, false
	}

	lacksText := run.Name == "" || run.Output.Title == "" || run.Output.Summary == ""
	lacksCommit := r.Method == http.MethodPost && run.HeadSHA == ""
	hasValidAnnotations := len(run.Output.Annotations) <= 50 && lists.All(run.Output.Annotations, Annotation.isValid)
	if lacksText || lacksCommit || !hasValidAnnotations {
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed")
		return run, false
	}
	return run, true
}
