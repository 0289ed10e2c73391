package release

import (
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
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
var recordComment = lazyregexp.New(`<!-- schemarelease:release (\S+) ([0-9a-f]*) -->`)

// recordIn reads the hidden HTML comment in which a release pull request's description records the tag to be made, and
// the last commit of the base branch that its notes cover. "relbot release" needs both after the merge. It returns the
// zero record if someone has edited the comment out.
func recordIn(description string) record {
	match := recordComment.FindStringSubmatch(description)
	if match == nil {
		return record{}
	}
	tag, _ := versioning.ParseTag(match[1])
	return record{tag: tag, base: match[2]}
}

// comment returns the hidden HTML comment that records a release pull request's tag, and the last commit that its notes
// cover, in its description. "relbot release" reads that back after the merge. It returns "" if there is no tag.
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

// insertInto returns the new body of a release pull request. relbot's part, which has an introduction, any warnings and
// a preview of the release's text, replaces what is between its hidden markers. Text that people wrote outside them is
// kept. It fails if that text leaves too little room.
func (d description) insertInto(pull github.Pull) (string, error) {
	const warningsRoom = 4000
	warnings := report.Listed("Warnings", lists.Map(d.warnings, text.Markdown), warningsRoom)

	// Release notes are also collected from pull request descriptions, but not from inside <details>. Without that
	// wrapper, a "Breaking changes" heading in the preview would be read as a breaking change of this pull request.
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

// bodyOnHold returns the body for a release pull request whose release the gate now refuses, because of new commits on
// the branch base. It has a warning not to merge, and the gate's report. The hidden comment that records the prepared
// tag is kept.
func bodyOnHold(pull github.Pull, base string, refused *plan.Plan) string {
	lead := recordIn(pull.Body).comment() +
		"> **Do not merge this yet.** The release gate refuses what is now on " + text.Code(base) +
		", so this pull request is not kept current. " + refused.Verdict.Release.Decision.Markdown() + "\n\n"

	return bodyWithNotice(pull, len(lead), func(room int) string {
		options := report.MarkdownOptions{MaxBytes: room, Overflow: "`schemadiff check` prints the full report."}
		return lead + report.Comment(refused.Report(""), report.Additions{}, options)
	})
}

// bodyWithNotice returns a pull request's body with relbot's part replaced by a notice, such as why it is on hold or
// closed. render makes the notice. It is told how many bytes it may use, in addition to reserved bytes that the caller
// has set aside for fixed text. If people's own text leaves no room, the body is returned unchanged.
func bodyWithNotice(pull github.Pull, reserved int, render func(room int) string) string {
	if body, fits := betweenMarkers(pull.Body, github.MaxCommentBytes-reserved, render); fits {
		return body
	}
	return pull.Body
}
