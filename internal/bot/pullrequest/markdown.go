package pullrequest

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/github"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/text"
)

// commentBody names no commit and no run, so that a push which changes nothing in the report makes no write.
func (r *run) commentBody(v review, breaks string) string {
	header := marker(r.ID) + "\n"
	if v.settings.AcceptLabel != "" {
		header += record(breaks) + "\n"
	}
	header += "\n"
	return header + v.markdown(report.MarkdownOptions{MaxBytes: github.MaxCommentBytes - len(header), Overflow: r.pointerToSummary()})
}

func (r *run) pointerToSummary() string {
	server := r.Step.Getenv("GITHUB_SERVER_URL")
	switch {
	case !r.Step.InWorkflow():
		return "For the full report, run `relbot pr --output FILE`."
	case server == "" || r.Client == nil || r.privileged || r.pull.Number == 0:
		return "The full report is in the job summary."
	}
	return fmt.Sprintf("The full report is in the job summary, under [Checks](%s/%s/pull/%d/checks).", server, r.Client.Repository(), r.pull.Number)
}

// markdown is the whole review, within options.MaxBytes. The findings take the room that the rest leaves.
func (v review) markdown(options report.MarkdownOptions) string {
	share := options.MaxBytes / 8
	opening := v.notices()
	closing := v.versionSentence() +
		section("This pull request changes how it is judged", bullets(v.configChanges, share)) +
		section("Kubernetes support", bullets(kubernetesSupport(v.changes()), share)) +
		section("Changelog", v.notesMarkdown(share))
	options.MaxBytes = max(options.MaxBytes-len(opening)-len(closing), 1)
	verdict := v.verdict
	if v.acceptance == accepted || v.planned {
		verdict.SuggestedPlan, verdict.SuggestedWaivers = "", ""
	}
	return opening + report.Markdown(verdict, options) + closing
}

// isQuiet reports that there is nothing to tell.
func (v review) isQuiet() bool {
	return v.passed() && len(v.verdict.Findings)+len(v.verdict.Warnings)+len(v.configChanges) == 0 && (v.notes == nil || v.notes.Passed())
}

// notices come before the verdict, because they change how it is to be read.
func (v review) notices() string {
	notices := ""
	if v.unverified {
		notices = "> **Unverified.** This report was made by the fork's own workflow run, which its author controls.\n\n"
	}
	if v.missingEntry != "" {
		notices += "> " + v.missingEntry + "\n"
	}
	if sentence := v.acceptanceSentence(text.Code); sentence != "" {
		notices += "> " + sentence + "\n\n"
	}
	return notices
}

func (v review) acceptanceSentence(quote func(string) string) string {
	label := quote(string(v.settings.AcceptLabel))
	switch {
	case v.planned:
		return "These changes pass, since the config plans " + quote(v.next.Name) + " as the next release."
	case v.acceptance == accepted:
		return "The label " + label + " accepts these changes. It lapses if they change."
	case v.acceptance == lapsed:
		return "The label " + label + " has lapsed, because these are not the changes that it is known to accept. To accept them, add it again."
	case v.settings.AcceptLabel != "" && v.breaks() != breaksDigest(nil, v.failOn):
		return "To accept these changes for this pull request, add the label " + label + "."
	}
	return ""
}

func (v review) versionSentence() string {
	if !v.next.Exists() || v.verdict.Release != nil {
		return ""
	}
	sentence := fmt.Sprintf("\n**Next version:** at least %s, after %s.", text.Code(v.next.Name), text.Code(v.previous.Name))
	if line := v.previous.Line; line != nil && !line.Holds(v.next.Version) {
		sentence += fmt.Sprintf(" That is off the %s line, which this pull request is for.", line)
	}
	return sentence + "\n"
}

func (v review) notesMarkdown(maxBytes int) string {
	if v.notes == nil || v.notes.Passed() && (v.verdict.Summary.Breaking == 0 || v.verdict.Impact != nil) {
		return ""
	}
	return v.notes.Markdown(max(maxBytes, 1))
}

func section(heading, body string) string {
	if body == "" {
		return ""
	}
	return "\n### " + heading + "\n\n" + body
}

// bullets lists the lines that fit, and counts the rest.
func bullets(lines []string, maxBytes int) string {
	const rest = "- And %d more.\n"
	var list strings.Builder
	left := 0
	for _, line := range lines {
		// One long line must not hide those after it.
		if item := "- " + line + "\n"; list.Len()+len(item)+2*len(rest) <= maxBytes {
			list.WriteString(item)
		} else {
			left++
		}
	}
	if left > 0 {
		fmt.Fprintf(&list, rest, left)
	}
	return list.String()
}
