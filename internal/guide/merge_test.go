package guide

import (
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// guideRemoving is the guide from v1.0.0 to a release that removes an input from each of some resources: oldQueue from Queue.
func guideRemoving(t *testing.T, version string, resources ...string) *Guide {
	t.Helper()
	before := "name: acme\nresources:\n"
	after := before
	for _, name := range resources {
		before += "  acme:index:" + name + ": {inputProperties: {old" + name + ": {type: string}}}\n"
		after += "  acme:index:" + name + ": {}\n"
	}
	g := guideFor(t, writeFile(t, "v1.0.0.yaml", before), writeFile(t, version+".yaml", after))
	// These tests are about what a run keeps, whichever range it is for.
	g.Replaces = true
	return g
}

// mergeInto merges a guide into the text of an earlier one. It also checks that a second merge changes nothing.
func mergeInto(t *testing.T, g *Guide, earlier string) (written string, remarks []string) {
	t.Helper()
	merged, remarks, err := g.Into("guide.md", []byte(earlier))
	if err != nil {
		t.Fatal(err)
	}
	if again, _, _ := g.Into("guide.md", merged); string(again) != string(merged) {
		t.Errorf("writing once more turns\n%s\ninto\n%s", merged, again)
	}
	return string(merged), remarks
}

// expectInOrder checks that a guide has each of the parts exactly once, and in that order.
func expectInOrder(t *testing.T, written string, parts ...string) {
	t.Helper()
	rest := written
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found || strings.Count(written, part) != 1 {
			t.Fatalf("%q is not there once, in its place:\n%s", part, written)
		}
		rest = after
	}
}

// expectAbsent checks that a guide has none of the parts.
func expectAbsent(t *testing.T, written string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(written, part) {
			t.Errorf("%q should not be in\n%s", part, written)
		}
	}
}

// expectRemarksOn checks that a merge made one remark for each of the topics, and no other.
func expectRemarksOn(t *testing.T, remarks []string, topics ...string) {
	t.Helper()
	if !slices.EqualFunc(remarks, topics, strings.Contains) {
		t.Errorf("the remarks are %q, and should be on %q", remarks, topics)
	}
}

func TestWhatPeopleWroteStaysInItsPlace(t *testing.T) {
	const (
		frontMatter = "---\npage_title: Upgrading\n---\n\n"
		queueItem   = "`oldQueue` was removed. Remove any use of it before upgrading.\n"
		queueNotes  = "- It never worked.\n\n#### Why\n\n```sh\n## not a heading\n\nacme migrate\n```\n"
	)
	g := guideRemoving(t, "v2.0.0", "Queue", "Topic", "Zone")
	first, _ := mergeInto(t, g, "")
	edited := frontMatter + strings.NewReplacer(
		"to v2.0.0\n", "to v2.0.0\n\nWelcome.\n",
		queueItem, queueItem+queueNotes,
		"`oldTopic` was removed. Remove any use of it before upgrading.", "`oldTopic` is now a resource.",
		"### `acme:index:Zone`\n", "### `acme:index:Zone`\n\nZones are hard.\n",
	).Replace(first) + "\nThanks.\n"

	same, _ := mergeInto(t, g, edited)
	expectInOrder(t, same, "oldQueue: example", "oldTopic: example", "oldZone: example")
	expectAbsent(t, same, "`oldTopic` was removed")

	later, remarks := mergeInto(t, guideRemoving(t, "v2.1.0", "Alarm", "Queue", "Topic"), edited)
	expectInOrder(t, later,
		frontMatter+"# Upgrading from v1.0.0 to v2.1.0\n\nWelcome.\n\nThe schema has",
		"`oldAlarm` was removed",
		queueItem+queueNotes, "oldQueue: example",
		"`oldTopic` is now a resource.", "oldTopic: example",
		"### `acme:index:Zone`\n\nZones are hard.\n",
		"Thanks.", recordStart)
	expectAbsent(t, later, "oldZone", "v2.0.0")
	expectRemarksOn(t, remarks, "acme:index:Zone")
}

func TestAFormatterOrAnEditorMakesNothingAPersons(t *testing.T) {
	const byteOrderMark = "\uFEFF"
	first, _ := mergeInto(t, guideRemoving(t, "v2.0.0", "Queue", "Topic"), "")
	saved := byteOrderMark + strings.NewReplacer("\n- ", "\r\n* ", ". Remove", ".\r\n  Remove", "\n", "\r\n").Replace(first)

	later, remarks := mergeInto(t, guideRemoving(t, "v2.0.0", "Queue"), saved)
	expectInOrder(t, later, byteOrderMark+"# Upgrading", "`oldQueue`")
	expectAbsent(t, later, "Topic")
	expectRemarksOn(t, remarks)
	if strings.Count(later, "\n") != strings.Count(later, "\r\n") {
		t.Errorf("the line endings are mixed in %q", later)
	}
}

func TestTheSameGuideChangesNothingThatPeopleDid(t *testing.T) {
	g := guideRemoving(t, "v2.0.0", "Queue", "Topic")
	first, _ := mergeInto(t, g, "")
	queue := strings.Index(first, "### `acme:index:Queue`")
	topic := strings.Index(first, "### `acme:index:Topic`")
	end := strings.Index(first, recordStart)
	const ownExample = "In Go, before:\n\nBefore:\n\n```go\nold()\n```\n\nAfter:\n\n```go\nnew()\n```\n\n"

	edits := map[string]string{
		"an example of their own": strings.Replace(first, "Before:", ownExample+"Before:", 1),
		"sections moved":          first[:queue] + first[topic:end] + first[queue:topic] + first[end:],
		"a section deleted":       first[:queue] + first[topic:],
		"an example edited":       strings.Replace(first, "oldQueue: example", "oldQueue: jobs", 1),
	}
	for name, edited := range edits {
		if again, _ := mergeInto(t, g, edited); again != edited {
			t.Errorf("%s:\n%s", name, again)
		}
	}
}

func TestWhatStandsUnderAnEditedHeadingIsAPersons(t *testing.T) {
	first, _ := mergeInto(t, guideRemoving(t, "v2.0.0", "Queue"), "")
	edited := strings.NewReplacer(
		"# Upgrading from v1.0.0 to v2.0.0", "# Version 2",
		"### `acme:index:Queue`", "### Queues",
	).Replace(first)

	// The next run has something new to say under the edited heading.
	g := guideRemoving(t, "v2.1.0", "Queue")
	g.Verdict.Findings[0].Change.Form = finding.NowRefused
	later, remarks := mergeInto(t, g, edited)
	if body, _, _ := strings.Cut(later, recordStart); !strings.HasPrefix(edited, body) {
		t.Errorf("the edited guide became\n%s", later)
	}
	expectRemarksOn(t, remarks, "acme:index:Queue")
}

func TestANewSummaryStaysBelowAnEditedTitle(t *testing.T) {
	first, _ := mergeInto(t, guideRemoving(t, "v2.0.0", "Queue"), "")
	_, rest, _ := strings.Cut(first, "## Contents")
	later, _ := mergeInto(t, guideRemoving(t, "v2.1.0", "Queue", "Topic"), "# Version 2\n\nWelcome.\n\n## Contents"+rest)
	expectInOrder(t, later, "# Version 2\n\nWelcome.\n\nThe schema has 2 breaking changes", "## Contents")
}

func TestAGuideByHandIsKeptAbove(t *testing.T) {
	written, _ := mergeInto(t, guideRemoving(t, "v2.0.0", "Queue"), "# Our guide\n\nBack up first.")
	expectInOrder(t, written, "# Our guide\n\nBack up first.\n\n# Upgrading")
}

func TestAFileWithAMergeConflictIsRefused(t *testing.T) {
	conflict := []byte("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> c\n")
	if _, _, err := guideRemoving(t, "v2.0.0", "Queue").Into("guide.md", conflict); err == nil {
		t.Error("a merge conflict was written over")
	}
}
