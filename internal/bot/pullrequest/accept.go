package pullrequest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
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
	// lapsed means that the label is there, but was added for other breaking changes, or for ones that nothing records.
	lapsed
)

// acceptanceOf decides whether the config's github.acceptLabel, which a maintainer adds to a pull request, lets its
// breaking changes pass. The label covers only the changes that the maintainer saw. So it counts if the changes match
// the hash that an earlier run stored in relbot's comment, or if it was added after the latest push. Otherwise it has
// lapsed. The result is notAccepted if the label is absent or not needed.
func (r *run) acceptanceOf(judged judgement, current state) acceptance {
	label := string(r.cfg.GitHub.AcceptLabel)
	if label == "" || !hasLabel(current.pull.Labels, label) {
		return notAccepted
	}
	breaks := judged.breaksToAccept(r.FailOn)
	if len(breaks) == 0 || judged.allowedByPlannedRelease {
		return notAccepted
	}

	if current.comment != nil && recordedDigest(current.comment.oldest().Body) == breaksDigest(breaks) {
		return accepted
	}
	if !current.superseded && labelAddedAfterPush(r.event, label) {
		return accepted
	}
	return lapsed
}

// breaksToAccept lists the findings that a maintainer accepts by adding the config's github.acceptLabel to the pull
// request: those that are as severe as --fail-on. With --fail-on never, it lists the breaking ones.
func (j judgement) breaksToAccept(failOn policy.FailOn) []finding.Finding {
	if failOn == policy.FailNever {
		failOn = policy.FailOnBreaking
	}
	return lists.Filter(j.verdict.Findings, func(f finding.Finding) bool { return failOn.Catches(&f) })
}

// breaksDigest returns a hash of a pull request's breaking findings, whatever their order. relbot stores it in its
// comment, so that a later run can tell whether the findings are still those that a maintainer accepted with
// github.acceptLabel. Line numbers are left out, since unrelated edits move them.
//
// Open pull requests hold these hashes, so any change to what is hashed invalidates their labels.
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

// digestLine returns the HTML comment that stores a hash of the breaking changes (see breaksDigest) invisibly in
// relbot's pull request comment. The next run reads it back to see whether those changes are still the same.
func digestLine(digest string) string { return "<!-- breaks:" + digest + " -->" }

// digestLinePattern matches a comment whose second line is a digestLine, such as
// "<!-- breaks:9f86d0 -->", and captures the digest. The first line is the comment's marker.
var digestLinePattern = lazyregexp.New(`\A.*\n<!-- breaks:([0-9a-f]+) -->`)

// recordedDigest extracts the hash of the breaking changes that an earlier run hid in relbot's pull request comment, or
// returns "" if there is none. It shows which changes a maintainer saw when they accepted them with a label.
func recordedDigest(comment string) string {
	if match := digestLinePattern.FindStringSubmatch(comment); match != nil {
		return match[1]
	}
	return ""
}

// labelAddedAfterPush reports whether the workflow's event proves that a label was added after the pull request's
// latest push, so that whoever added it saw the current changes. The caller has checked that the label is on the pull
// request now. It counts if the pull request has just been opened, if this event added the label, or if the label was
// not yet there when the event fired.
func labelAddedAfterPush(event actions.Event, label string) bool {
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
