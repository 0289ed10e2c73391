package release

import (
	"fmt"
	"regexp"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// record is what a release pull request's description keeps for the run that follows its merge.
type record struct {
	tag versioning.Tag
	// base is the last commit of the base branch that its notes cover.
	base string
}

var recordPattern = regexp.MustCompile(`<!-- schemarelease:release (\S+) ([0-9a-f]*) -->`)

// recordIn is the zero record for a description that has lost it.
func recordIn(description string) (r record) {
	if match := recordPattern.FindStringSubmatch(description); match != nil {
		r.tag, _ = versioning.ParseTag(match[1])
		r.base = match[2]
	}
	return r
}

func (r record) marker() string {
	if !r.tag.Exists() {
		return ""
	}
	return "<!-- schemarelease:release " + r.tag.Name + " " + r.base + " -->\n\n"
}

// description is what relbot writes into a release pull request.
type description struct {
	record
	// lead is Markdown, and warnings are plain sentences.
	lead     string
	warnings []string
	content  Content
}

// into puts the description between its markers in a pull request's own.
func (d description) into(pull github.Pull) (string, error) {
	const warningsRoom = 4000
	// In a fold, the notes are not read again as the pull request's own, where their headings would declare a break.
	head := d.marker() + d.lead + "\n" + report.Listed("Warnings", report.InProse(d.warnings), warningsRoom) + "\n<details open><summary>The release's text</summary>\n\n"
	const foot = "\n</details>\n"
	body, fits := betweenMarkers(pull.Body, github.MaxCommentBytes-len(head)-len(foot), func(room int) string { return head + d.content.markdown(room) + foot })
	if !fits {
		return "", fmt.Errorf("the description of #%d leaves no room for the release's text", pull.Number)
	}
	return body, nil
}

// onHold is a pull request's description while the gate refuses its base.
func onHold(pull github.Pull, base string, refused *plan.Plan) string {
	lead := recordIn(pull.Body).marker() + "> **Do not merge this yet.** The release gate refuses what is now on " + text.Code(base) + ", so this pull request is not kept current. " +
		text.Prose(refused.Verdict.Release.Decision) + "\n\n"
	return withText(pull, len(lead), func(room int) string {
		return lead + report.Comment(refused.Report(""), report.Additions{}, report.MarkdownOptions{MaxBytes: room, Overflow: "`schemadiff check` prints the full report."})
	})
}

// withText is betweenMarkers for a notice, which is left out where there is no room for it.
func withText(pull github.Pull, reserved int, render func(room int) string) string {
	if body, fits := betweenMarkers(pull.Body, github.MaxCommentBytes-reserved, render); fits {
		return body
	}
	return pull.Body
}
