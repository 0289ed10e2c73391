package pullrequest

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/report"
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
	warning := ""
	if v.unverified {
		warning = "> **Unverified.** This report was made by the fork's own workflow run, which its author controls.\n\n"
	}
	share, verdict := options.MaxBytes/10, v.verdict
	options.MaxBytes = max(options.MaxBytes-len(warning), 1)
	if v.acceptsFindings() {
		verdict.SuggestedPlan, verdict.SuggestedWaivers = "", ""
	}
	support := kubernetesSupport(v.changes())
	return warning + report.Comment(verdict, report.Additions{
		Notices: v.notices(), Sentence: v.versionSentence(),
		Shown: report.Listed("This pull request changes how it is judged", v.configChanges, share),
		Folds: v.notesFold(share) + report.Fold("Kubernetes support: "+text.Count(len(support), "API"), report.Bullets(support, share)),
	}, options)
}

// isQuiet reports that there is nothing to tell.
func (v review) isQuiet() bool {
	return v.passed() && len(v.verdict.Findings)+len(v.verdict.Warnings)+len(v.configChanges) == 0 && (v.notes == nil || v.notes.Passed())
}

// notices say what decides the run, beside the findings.
func (v review) notices() (notices string) {
	lacking := ""
	if v.lacksRequiredNotes() {
		lacking = "This pull request fails the changelog check, which the config requires. The last folds say what to add."
	}
	for _, sentence := range []string{v.missingEntry, lacking, v.acceptanceSentence(text.Code)} {
		if sentence != "" {
			notices += "\n> " + sentence + "\n"
		}
	}
	return notices
}

func (v review) acceptanceSentence(quote func(string) string) string {
	label := quote(string(v.settings.AcceptLabel))
	switch {
	case v.hasDefects():
		return "Mend each defect, or waive it. No label or planned release accepts one."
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
	sentence := fmt.Sprintf("**Next version:** at least %s, after %s.", text.Code(v.next.Name), text.Code(v.previous.Name))
	if line := v.previous.Line; line != nil && !line.Holds(v.next.Version) {
		sentence += fmt.Sprintf(" That is off the %s line, which this pull request is for.", line)
	}
	return sentence + "\n"
}

// notesFold is the changelog check, with the faults of the notes and a draft of those that are missing.
func (v review) notesFold(maxBytes int) string {
	switch {
	case v.notes == nil || v.notes.Passed() && (v.verdict.Summary.Breaking == 0 || v.verdict.Impact != nil):
		return ""
	case v.notes.Passed():
		return "\n**Changelog:** " + v.notes.Headline() + "\n"
	}
	faults := report.Bullets(v.notes.ProblemsInMarkdown(), maxBytes/2)
	if faults != "" && len(v.notes.Missing) > 0 {
		faults += "\n"
	}
	return report.Fold("<b>Changelog:</b> "+v.notes.Headline(), faults+v.draft.within(v.notes.Missing, maxBytes-len(faults)))
}
