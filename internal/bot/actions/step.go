package actions

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/atomicfile"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// maxSummaryBytes is the most that a step's summary may hold. Past it, the runner drops all of it.
const maxSummaryBytes = 1 << 20

// Step is the running step. Outside a workflow it only logs.
type Step struct {
	Getenv func(name string) string
	// Log is standard error.
	Log io.Writer
}

// InWorkflow reports whether the program runs in a workflow, where a runner reads the commands in its log.
func (s Step) InWorkflow() bool {
	return s.Getenv("GITHUB_ACTIONS") == "true" || s.Getenv("GITHUB_EVENT_NAME") != ""
}

// Say logs an informational line. It is escaped, so that text from a pull request cannot be read by the GitHub Actions
// runner as a workflow command such as "::error::".
func (s Step) Say(message string) { fmt.Fprintln(s.Log, text.Line(message)) }

// Warn logs each message as a warning. In a GitHub Actions workflow, the warnings also appear on the run's page.
func (s Step) Warn(messages ...string) { s.annotate("warning", messages) }

// Fail logs each message as an error. In a GitHub Actions workflow, the errors also appear on the run's page. It does
// not end the program.
func (s Step) Fail(messages ...string) { s.annotate("error", messages) }

// annotate logs messages at a level, "warning" or "error". In a workflow each is a command such as "::warning::…",
// which the runner shows on the run's page. There "%" begins an escape, so it has to be escaped itself.
func (s Step) annotate(level string, messages []string) {
	for _, message := range messages {
		if s.InWorkflow() {
			fmt.Fprintln(s.Log, "::"+level+"::"+strings.ReplaceAll(text.Line(message), "%", "%25"))
		} else {
			s.Say(level + ": " + message)
		}
	}
}

// Output is one of a step's outputs.
type Output struct{ Name, Value string }

// SetOutputs writes the step's outputs to the file that GITHUB_OUTPUT names. A value of several lines goes between
// random delimiters, so that its text cannot set another output.
func (s Step) SetOutputs(outputs ...Output) error {
	var lines strings.Builder
	for _, output := range outputs {
		if !strings.ContainsAny(output.Value, "\r\n") {
			fmt.Fprintf(&lines, "%s=%s\n", output.Name, output.Value)
			continue
		}
		delimiter := rand.Text()
		fmt.Fprintf(&lines, "%s<<%s\n%s\n%[2]s\n", output.Name, delimiter, output.Value)
	}
	return s.appendTo("GITHUB_OUTPUT", lines.String())
}

// Summarize appends Markdown to the job summary, the page that GitHub Actions shows for a run. It does nothing outside
// a workflow. The runner drops a summary that is too large, so render is told how many bytes are left. If its text is
// empty or still does not fit, a warning is logged instead.
func (s Step) Summarize(render func(maxBytes int) string) error {
	const variable = "GITHUB_STEP_SUMMARY"
	path := s.Getenv(variable)
	if path == "" {
		return nil
	}

	room, separator := maxSummaryBytes, ""
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		separator = "\n\n"
		room -= int(info.Size()) + len(separator)
	}

	summary := render(max(room, 1))
	if summary == "" || len(summary) > room {
		s.Warn("The job summary is full, so the report was left out of it.")
		return nil
	}
	return s.appendTo(variable, separator+summary)
}

// appendTo adds content to the file that one of the runner's environment variables names, such as GITHUB_OUTPUT.
// It does nothing if the variable is not set, as outside a workflow.
func (s Step) appendTo(variable, content string) error {
	path := s.Getenv(variable)
	if path == "" {
		return nil
	}
	if err := atomicfile.Append(path, []byte(content)); err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	return nil
}
