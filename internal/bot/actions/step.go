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

// InWorkflow reports whether a runner reads the log.
func (s Step) InWorkflow() bool {
	return s.Getenv("GITHUB_ACTIONS") == "true" || s.Getenv("GITHUB_EVENT_NAME") != ""
}

// Say logs a line.
func (s Step) Say(message string) { fmt.Fprintln(s.Log, text.Line(message)) }

// Warn logs lines that a workflow also shows on the run's page.
func (s Step) Warn(messages ...string) { s.annotate("warning", messages) }

// Fail is Warn for the reasons of a failure.
func (s Step) Fail(messages ...string) { s.annotate("error", messages) }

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

// SetOutputs gives the step its outputs.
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

// Summarize adds Markdown to the job summary. render is told how many bytes are left.
func (s Step) Summarize(render func(maxBytes int) string) error {
	const variable = "GITHUB_STEP_SUMMARY"
	if s.Getenv(variable) == "" {
		return nil
	}
	room, gap := maxSummaryBytes, ""
	if info, err := os.Stat(s.Getenv(variable)); err == nil && info.Size() > 0 {
		gap = "\n\n"
		room -= int(info.Size()) + len(gap)
	}
	if summary := render(max(room, 1)); summary != "" && len(summary) <= room {
		return s.appendTo(variable, gap+summary)
	}
	s.Warn("The job summary is full, so the report was left out of it.")
	return nil
}

func (s Step) appendTo(variable, content string) error {
	if s.Getenv(variable) == "" {
		return nil
	}
	if err := atomicfile.Append(s.Getenv(variable), []byte(content)); err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	return nil
}
