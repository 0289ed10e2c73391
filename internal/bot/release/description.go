package release

import (
	"fmt"
	"regexp"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// record is what a release pull request's description keeps, in a hidden comment, for the run that follows its merge.
type record struct {
	tag versioning.Tag
	// base is the last commit of the base branch that its notes cover.
	base string
}

// recordComment matches a comment such as "<!-- schemarelease:release v1.2.0 0123abc… -->", and captures the tag and
// the commit.
var recordComment = regexp.MustCompile(`<!-- schemarelease:release (\S+) ([0-9a-f]*) -->`)

// recordIn reads the tag and the base commit that relbot has hidden in a release pull request's description.
// It returns the zero record if someone has edited that out.
func recordIn(description string) record {
	match := recordComment.FindStringSubmatch(description)
	if match == nil {
		return record{}
	}
	tag, _ := versioning.ParseTag(match[1])
	return record{tag: tag, base: match[2]}
}

// comment writes the record as the HTML comment that hides it in a pull request's description, or "" if it has no tag.
func (r record) comment() string {
	if !r.tag.Exists() {
		return ""
	}
	return "<!-- schemarelease:release " + r.tag.Name + " " + r.base + " -->\n\n"
}

// description is what relbot writes into a release pull request.
type description struct {
	record
	// lead is the opening paragraph, in Markdown.
	lead string
	// warnings are plain sentences.
	warnings []string
	content  Content
}

// insertInto returns a pull request's body with this description between relbot's markers, and with whatever people
// have written around them.
func (d description) insertInto(pull github.Pull) (string, error) {
	const warningsRoom = 4000
	warnings := report.Listed("Warnings", lists.Map(d.warnings, text.Markdown), warningsRoom)

	// Inside <details>, the notes are not read as the pull request's own, where their headings would declare a break.
	head := d.comment() + d.lead + "\n" + warnings + "\n<details open><summary>The release's text</summary>\n\n"
	const foot = "\n</details>\n"

	body, fits := betweenMarkers(pull.Body, github.MaxCommentBytes-len(head)-len(foot), func(room int) string {
		return head + d.content.markdown(room) + foot
	})
	if !fits {
		return "", fmt.Errorf("the description of #%d leaves no room for the release's text", pull.Number)
	}
	return body, nil
}

// bodyOnHold returns a release pull request's body for as long as the gate refuses what is on its base branch:
// a warning not to merge it, and the gate's report.
func bodyOnHold(pull github.Pull, base string, refused *plan.Plan) string {
	lead := recordIn(pull.Body).comment() +
		"> **Do not merge this yet.** The release gate refuses what is now on " + text.Code(base) +
		", so this pull request is not kept current. " + refused.Verdict.Release.Decision.Markdown() + "\n\n"

	return bodyWithNotice(pull, len(lead), func(room int) string {
		options := report.MarkdownOptions{MaxBytes: room, Overflow: "`schemadiff check` prints the full report."}
		return lead + report.Comment(refused.Report(""), report.Additions{}, options)
	})
}

// bodyWithNotice returns a pull request's body with a notice in place of relbot's text, or the body as it is if people
// have left no room. render makes the notice, and is told how many bytes it may take beyond the reserved ones.
func bodyWithNotice(pull github.Pull, reserved int, render func(room int) string) string {
	if body, fits := betweenMarkers(pull.Body, github.MaxCommentBytes-reserved, render); fits {
		return body
	}
	return pull.Body
}
