package pullrequest

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// acceptance is what the label that github.acceptLabel names does for this run.
type acceptance int

const (
	notAccepted acceptance = iota
	accepted
	// lapsed is a label that was given for other breaks, or for breaks that nothing records.
	lapsed
)

// acceptanceOf decides whether the accepting label lets the pull request's breaks pass. It does only for the breaks
// that it was given for: those that the comment records, or those of the head that has just been labelled.
func (r *run) acceptanceOf(judged judgement, current state) acceptance {
	label := string(r.cfg.GitHub.AcceptLabel)
	if label == "" || !hasLabel(current.pull.Labels, label) {
		return notAccepted
	}
	breaks := judged.breaksToAccept(r.FailOn)
	if len(breaks) == 0 || judged.planned {
		return notAccepted
	}

	if current.comment != nil && recordedDigest(current.comment.first().Body) == breaksDigest(breaks) {
		return accepted
	}
	if !current.superseded && labelledAtHead(r.event, label) {
		return accepted
	}
	return lapsed
}

// breaksToAccept lists the findings that the accepting label is about: those
// that reach --fail-on. With --fail-on never, it is still about the breaking ones.
func (j judgement) breaksToAccept(failOn policy.FailOn) []finding.Finding {
	if failOn == policy.FailNever {
		failOn = policy.FailOnBreaking
	}
	return lists.Filter(j.verdict.Findings, func(f finding.Finding) bool { return failOn.Catches(&f) })
}

// breaksDigest is a hash of some findings, in any order, by which a later run tells whether a label was given for the
// same ones. Their lines are left out, since those move with edits elsewhere.
// Comments on open pull requests hold these hashes, so a change to what is hashed makes their labels lapse.
func breaksDigest(breaks []finding.Finding) string {
	keys := lists.Map(breaks, func(f finding.Finding) string {
		facts := []string{
			f.Schema, string(f.Rule), string(f.Subject.Kind), f.Subject.Name, f.Path.String(), string(f.Direction), f.Signature(), f.Change.After,
		}
		return fmt.Sprintf("%q\n", facts) + f.Hit.Address
	})
	slices.Sort(keys)
	return sha256Hex(strings.Join(keys, ""))
}

func sha256Hex(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }

// digestOfNoKnownBreaks is recorded in place of a digest when the next run must not find its breaks accepted.
// It matches no findings.
const digestOfNoKnownBreaks = "0"

// digestLine is the hidden line in which a comment records the digest of the breaks that it shows.
func digestLine(digest string) string { return "<!-- breaks:" + digest + " -->" }

// digestLinePattern matches a comment whose second line is a digestLine, such as
// "<!-- breaks:9f86d0 -->", and captures the digest. The first line is the comment's marker.
var digestLinePattern = regexp.MustCompile(`\A.*\n<!-- breaks:([0-9a-f]+) -->`)

// recordedDigest is the digest of the breaks that a comment of ours shows. It is empty if the comment records none.
func recordedDigest(comment string) string {
	if match := digestLinePattern.FindStringSubmatch(comment); match != nil {
		return match[1]
	}
	return ""
}

// labelledAtHead reports whether the event shows that a label which is on the pull request now was put there since
// its head was pushed. Whoever added the label has then seen this head's changes.
func labelledAtHead(event actions.Event, label string) bool {
	if event.Name != actions.PullRequest && event.Name != actions.PullRequestTarget {
		return false
	}
	addedByEvent := event.Action == "labeled" && strings.EqualFold(event.Label, label)
	addedSinceEvent := !hasLabel(event.Pull.Labels, label)
	return event.Action == "opened" || addedByEvent || addedSinceEvent
}

// hasLabel reports whether a label is among others. It ignores case, as GitHub does.
func hasLabel(labels []string, label string) bool {
	return slices.ContainsFunc(labels, func(name string) bool { return strings.EqualFold(name, label) })
}
