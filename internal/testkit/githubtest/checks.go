package githubtest

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// CheckRun is a check run.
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

func (a Annotation) invalid() bool {
	return a.Path == "" || a.StartLine < 1 || a.EndLine < a.StartLine || a.Message == "" || len(a.Message) > 64<<10 ||
		utf8.RuneCountInString(a.Title) > 255 || !slices.Contains([]string{"notice", "warning", "failure"}, a.Level)
}

func (s *Server) routeChecks() {
	s.route(http.MethodGet, "/commits/{sha}/check-runs", Checks, func(w http.ResponseWriter, r *http.Request) {
		var list struct {
			Runs []*CheckRun `json:"check_runs"`
		}
		// The default filter gives only the latest run of a name.
		for _, run := range s.CheckRuns {
			if run.HeadSHA == r.PathValue("sha") && run.Name == r.URL.Query().Get("check_name") {
				list.Runs = []*CheckRun{run}
			}
		}
		Reply(w, http.StatusOK, list)
	})
	s.route(http.MethodPost, "/check-runs", Checks, func(w http.ResponseWriter, r *http.Request) {
		if run, ok := s.checkRun(w, r); ok {
			run.ID, run.Output.AnnotationsCount = s.nextID(), len(run.Output.Annotations)
			s.CheckRuns = append(s.CheckRuns, &run)
			Reply(w, http.StatusCreated, run)
		}
	})
	s.route(http.MethodPatch, "/check-runs/{id}", Checks, func(w http.ResponseWriter, r *http.Request) {
		at, found := byID(w, r, s.CheckRuns, func(run *CheckRun) int64 { return run.ID })
		if !found {
			return
		}
		if update, ok := s.checkRun(w, r); ok {
			run := s.CheckRuns[at]
			update.Output.Annotations = append(run.Output.Annotations, update.Output.Annotations...)
			update.Output.AnnotationsCount = len(update.Output.Annotations)
			run.Name, run.Output = update.Name, update.Output
			Reply(w, http.StatusOK, run)
		}
	})
}

func (s *Server) checkRun(w http.ResponseWriter, r *http.Request) (run CheckRun, ok bool) {
	switch {
	case !strings.HasSuffix(s.Login, "[bot]"):
		Fail(w, http.StatusForbidden, "You must authenticate via a GitHub App.")
	case !decode(w, r, &run):
	case len(run.Output.Summary) > 65535:
		Fail(w, http.StatusUnprocessableEntity, "summary exceeds a maximum bytesize of 65535")
	case run.Name == "", run.Output.Title == "", run.Output.Summary == "", r.Method == http.MethodPost && run.HeadSHA == "",
		len(run.Output.Annotations) > 50, slices.ContainsFunc(run.Output.Annotations, Annotation.invalid):
		Fail(w, http.StatusUnprocessableEntity, "Validation Failed")
	default:
		return run, true
	}
	return run, false
}
