package pullrequest

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
)

// acceptance is what the accepting label does for this run.
type acceptance int

const (
	notAccepted acceptance = iota
	accepted
	// lapsed is a label that was given for other breaks, or for breaks that nothing records.
	lapsed
)

// breaksDigest stands for the findings that a label would accept. Lines are left out, since
// they move with edits elsewhere.
func breaksDigest(findings []diff.Finding, failOn policy.FailOn) string {
	var breaks []string
	for _, f := range findings {
		if failOn.Catches(f) {
			breaks = append(breaks, fmt.Sprintf("%q\n", []string{f.Schema, string(f.Rule), string(f.SubjectKind), f.Subject, f.Path, string(f.Direction), f.Message, f.After})+f.Address)
		}
	}
	slices.Sort(breaks)
	return digest(strings.Join(breaks, ""))
}

func digest(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }

// The comment's second line records the breaks that it shows.
var recordLine = regexp.MustCompile(`\A.*\n<!-- breaks:([0-9a-f]+) -->`)

func record(breaks string) string { return "<!-- breaks:" + breaks + " -->" }

func recordedBreaks(comment string) string {
	if match := recordLine.FindStringSubmatch(comment); match != nil {
		return match[1]
	}
	return ""
}

// labelledAtHead reports whether the event shows that a label which is on the pull request
// now was put there since its head was pushed.
func labelledAtHead(event actions.Event, label string) bool {
	if event.Name != actions.PullRequest && event.Name != actions.PullRequestTarget {
		return false
	}
	return event.Action == "opened" || event.Action == "labeled" && strings.EqualFold(event.Label, label) || !hasLabel(event.Pull.Labels, label)
}

// hasLabel ignores case, as GitHub does.
func hasLabel(labels []string, label string) bool {
	return slices.ContainsFunc(labels, func(name string) bool { return strings.EqualFold(name, label) })
}
