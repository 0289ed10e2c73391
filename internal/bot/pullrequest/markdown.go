package pullrequest

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/report"
)

// commentBody is the whole text of the comment: its hidden marker, the digest of its breaks if a label can accept
// them, and the review. It names no commit and no run, so that a push which changes nothing in the report makes no write.
func (r *run) commentBody(v review, digest string) string {
	header := commentMarker(r.reportID) + "\n"
	if v.settings.AcceptLabel != "" {
		header += digestLine(digest) + "\n"
	}
	header += "\n"

	options := report.MarkdownOptions{MaxBytes: github.MaxCommentBytes - len(header), Overflow: r.whereFullReportIs()}
	return header + v.markdown(options)
}

// whereFullReportIs is the sentence that ends a report which had to be cut to fit. It links to
// the pull request's Checks tab, except in a privileged run, which GitHub may not list there.
func (r *run) whereFullReportIs() string {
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

// markdown is the whole review, within options.MaxBytes. The config's changes, the changelog
// check and the Kubernetes APIs each get up to a tenth of that, and the findings take the room that is left.
func (v review) markdown(options report.MarkdownOptions) string {
	partBytes := options.MaxBytes / 10
	apis := kubernetesSupport(v.ownChanges())
	apisFold := report.Fold("Kubernetes support: "+text.Count(len(apis), "API"), report.Bullets(apis, partBytes))
	additions := report.Additions{
		Notices:  v.notices(),
		Sentence: v.versionSentence(),
		Shown:    report.Listed("This pull request changes how it is judged", v.configChanges, partBytes),
		Folds:    v.notesFold(partBytes) + apisFold,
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

// notices are Markdown quotes that say what decides the run, beside the
// findings: release notes that are required, and what accepts the breaks or could.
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

// acceptanceSentence says what lets the pull request's breaks pass, or what the author can do about them.
// It is empty if there is nothing to say. quote sets off a label or a version, for Markdown or for the log.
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
		return "The label " + label + " has lapsed, because these are not the changes that it is known to accept. " +
			"To accept them, add it again."
	case v.settings.AcceptLabel != "" && len(v.breaksToAccept(v.failOn)) > 0:
		return "To accept these changes for this pull request, add the label " + label + "."
	}
	return ""
}

// versionSentence names, in Markdown, the least version that could ship the pull request. It is empty
// if that is not known, and for a saved report of "schemadiff check", whose own decision names the version.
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

// notesFold is the changelog check as Markdown. A failed check gets a collapsed section, with the faults of the notes
// and a draft of those that are missing. One that passed gets a line, and only if there were breaks to write notes for.
func (v review) notesFold(maxBytes int) string {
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
	draft := v.notes.draft.writeWithin(result.Missing, maxBytes-len(faults))
	return report.Fold("<b>Changelog:</b> "+result.Headline(), faults+draft)
}
