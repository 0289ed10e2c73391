package pullrequest

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/report"
)

// commentBody returns the text of relbot's comment on the pull request. It has a hidden marker by which later runs find
// the comment, and then the review. If the config has an acceptLabel, it also hides digest, the hash of the breaking
// changes, by which later runs tell whether the label still applies. The text names no commit and no run, so that a
// push which leaves the report the same causes no edit.
func (r *run) commentBody(v review, digest string) string {
	header := commentMarker(r.reportID) + "\n"
	if v.settings.AcceptLabel != "" {
		header += digestLine(digest) + "\n"
	}
	header += "\n"

	options := report.MarkdownOptions{MaxBytes: github.MaxCommentBytes - len(header), Overflow: r.fullReportHint()}
	return header + v.markdown(options)
}

// fullReportHint returns the sentence that tells readers where to find the whole report, for a comment or a check run
// that had to be shortened. In a workflow that is the job summary, with a link to the pull request's Checks tab. The
// link is left out of privileged runs, such as those of workflow_run, which GitHub may not list on that tab.
func (r *run) fullReportHint() string {
	if !r.Step.InWorkflow() {
		return "For the full report, run `relbot pr --output FILE`."
	}
	server := r.Step.Getenv("GITHUB_SERVER_URL")
	canLink := server != "" && r.Client != nil && r.pull.Number != 0
	if !canLink || r.privileged {
		return "The full report is in the job summary."
	}
	return fmt.Sprintf("The full report is in the job summary, under [Checks](%s/%s/pull/%d/checks).",
		server, r.Client.Repository(), r.pull.Number)
}

// markdown renders the review of a pull request for its comment, check run or job summary, within options.MaxBytes. The
// config changes, the changelog check and the list of Kubernetes APIs each get up to a tenth of that size, and the
// findings get the rest.
func (v review) markdown(options report.MarkdownOptions) string {
	partBytes := options.MaxBytes / 10
	apis := kubernetesSupport(v.ownChanges())
	apisFold := report.Fold("Kubernetes support: "+text.Count(len(apis), "API"), report.Bullets(apis, partBytes))
	additions := report.Additions{
		Notices:  v.notices(),
		Sentence: v.versionSentence(),
		Shown:    report.Listed("This pull request changes how it is judged", v.configChanges, partBytes),
		Folds:    v.changelogCheckMarkdown(partBytes) + apisFold,
	}

	verdict := v.verdict
	// Findings that pass already need no advice on how to let them pass.
	if v.acceptsFindings() {
		verdict.SuggestedPlan = ""
		verdict.SuggestedWaivers = ""
	}

	warning := ""
	if v.unverified {
		warning = "> **Unverified.** This report was made by the fork's own workflow run, which its author controls.\n\n"
	}
	options.MaxBytes = max(options.MaxBytes-len(warning), 1)
	return warning + report.Comment(verdict, additions, options)
}

// notices returns the Markdown blockquotes that go under the report's headline. They tell the author what else decides
// whether the pull request passes: required release notes that are missing, and the label or planned release that
// accepts the breaking changes, or could.
func (v review) notices() string {
	var sentences []string
	if v.notes.missingEntry != "" {
		sentences = append(sentences, v.notes.missingEntry)
	}
	if v.lacksRequiredNotes() {
		sentences = append(sentences,
			"This pull request fails the changelog check, which the config requires. The last folds say what to add.")
	}
	if sentence := v.acceptanceSentence(text.Code); sentence != "" {
		sentences = append(sentences, sentence)
	}

	quotes := ""
	for _, sentence := range sentences {
		quotes += "\n> " + sentence + "\n"
	}
	return quotes
}

// acceptanceSentence returns a sentence that tells the author why the pull request's breaking changes pass, or how to
// make them pass: by the config's github.acceptLabel, or by a planned release. It is empty if there is nothing to say.
// quote formats a label or a version: as code for Markdown, or in quotation marks for the log.
func (v review) acceptanceSentence(quote func(string) string) string {
	label := quote(string(v.settings.AcceptLabel))
	switch {
	case v.hasDefects():
		return "Mend each defect, or waive it. No label or planned release accepts one."
	case v.allowedByPlannedRelease:
		return "These changes pass, since the config plans " + quote(v.next.Name) + " as the next release."
	case v.acceptance == accepted:
		return "The label " + label + " accepts these changes. It lapses if they change."
	case v.acceptance == lapsed:
		return "The label " + label + " has lapsed, because these are not the changes that it is known to accept. " +
			"To accept them, add it again."
	case v.settings.AcceptLabel != "" && len(v.breaksToAccept(v.failOn)) > 0:
		return "To accept these changes for this pull request, add the label " + label + "."
	}
	return ""
}

// versionSentence returns the report's "Next version" line in Markdown, with the lowest version that could ship the
// pull request. It adds a warning if that version is outside the base branch's line, such as 1.5.x. It is empty if the
// version is not known, and for a saved report of "schemadiff check" (verdict.Release is set), which names the version
// itself.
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

// changelogCheckMarkdown renders the result of the changelog check for the pull request's report, within maxBytes. A
// failed check gets a collapsed section, which lists the malformed notes and suggests text for the missing ones. A
// passed check gets one line, and only if the pull request has breaking changes. It is empty if no check was made.
func (v review) changelogCheckMarkdown(maxBytes int) string {
	result := v.notes.result
	if result == nil {
		return ""
	}
	if result.Passed() {
		hasOwnBreaks := v.verdict.Summary.Breaking > 0 && v.verdict.Impact == nil
		if !hasOwnBreaks {
			return ""
		}
		return "\n**Changelog:** " + result.Headline() + "\n"
	}

	faults := report.Bullets(result.ProblemsInMarkdown(), maxBytes/2)
	if faults != "" && len(result.Missing) > 0 {
		faults += "\n"
	}
	draft := draftWithin(v.notes.drafter, result.Missing, maxBytes-len(faults))
	return report.Fold("<b>Changelog:</b> "+result.Headline(), faults+draft)
}
