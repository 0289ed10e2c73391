package guide

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// removing is the guide to a release that removes an input from each of some resources.
func removing(t *testing.T, version string, resources ...string) *Guide {
	t.Helper()
	before, after := "name: acme\nresources:\n", "name: acme\nresources:\n"
	for _, name := range resources {
		before += "  acme:index:" + name + ": {inputProperties: {old" + name + ": {type: string}}}\n"
		after += "  acme:index:" + name + ": {}\n"
	}
	g := guideFor(t, writeFile(t, "v1.0.0.yaml", before), writeFile(t, version+".yaml", after))
	// These tests are about what a run keeps, whichever range it is for.
	g.Replaces = true
	return g
}

func into(t *testing.T, g *Guide, earlier string) (string, []string) {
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

func expectInOrder(t *testing.T, written string, parts ...string) {
	t.Helper()
	rest := written
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found || strings.Count(written, part) != 1 {
			t.Fatalf("%q is not there once, in its place:\n%s", part, written)
		}
	}
}

func TestWhatPeopleWroteStaysInItsPlace(t *testing.T) {
	first, _ := into(t, removing(t, "v2.0.0", "Queue", "Topic", "Zone"), "")
	edited := "---\npage_title: Upgrading\n---\n\n" + strings.NewReplacer(
		"to v2.0.0\n", "to v2.0.0\n\nWelcome.\n",
		"`oldQueue` was removed. Remove any use of it before upgrading.\n", "`oldQueue` was removed. Remove any use of it before upgrading.\n- It never worked.\n\n#### Why\n\n```sh\n## not a heading\n\nacme migrate\n```\n",
		"`oldTopic` was removed. Remove any use of it before upgrading.", "`oldTopic` is now a resource.",
		"### `acme:index:Zone`\n", "### `acme:index:Zone`\n\nZones are hard.\n",
	).Replace(first) + "\nThanks.\n"
	if same, _ := into(t, removing(t, "v2.0.0", "Queue", "Topic", "Zone"), edited); strings.Count(same, "Before:") != 3 || strings.Contains(same, "`oldTopic` was removed") {
		t.Errorf("the same guide became\n%s", same)
	}

	later, remarks := into(t, removing(t, "v2.1.0", "Alarm", "Queue", "Topic"), edited)
	expectInOrder(t, later, "---\npage_title: Upgrading\n---\n\n# Upgrading from v1.0.0 to v2.1.0\n\nWelcome.\n\nThe schema has", "`oldAlarm` was removed",
		"upgrading.\n- It never worked.\n\n#### Why\n\n```sh\n## not a heading\n\nacme migrate\n```\n", "oldQueue: example",
		"`oldTopic` is now a resource.", "oldTopic: example", "### `acme:index:Zone`\n\nZones are hard.\n", "Thanks.", recordLead)
	if strings.Contains(later, "oldZone") || strings.Contains(later, "v2.0.0") || len(remarks) != 1 || !strings.Contains(remarks[0], "acme:index:Zone") {
		t.Errorf("%q in\n%s", remarks, later)
	}
}

func TestAFormatterOrAnEditorMakesNothingAPersons(t *testing.T) {
	first, _ := into(t, removing(t, "v2.0.0", "Queue", "Topic"), "")
	saved := "\uFEFF" + strings.NewReplacer("\n- ", "\r\n* ", ". Remove", ".\r\n  Remove", "\n", "\r\n").Replace(first)
	later, remarks := into(t, removing(t, "v2.0.0", "Queue"), saved)
	if strings.Contains(later, "Topic") || strings.Count(later, "`oldQueue`") != 1 || strings.Count(later, "\n") != strings.Count(later, "\r\n") || later[:3] != "\uFEFF" || remarks != nil {
		t.Errorf("%q in\n%s", remarks, later)
	}
}

func TestTheSameGuideChangesNothingThatPeopleDid(t *testing.T) {
	g := removing(t, "v2.0.0", "Queue", "Topic")
	first, _ := into(t, g, "")
	queue, topic, end := strings.Index(first, "### `acme:index:Queue`"), strings.Index(first, "### `acme:index:Topic`"), strings.Index(first, recordLead)
	for name, edited := range map[string]string{
		"an example of their own": strings.Replace(first, "Before:", "In Go, before:\n\nBefore:\n\n```go\nold()\n```\n\nAfter:\n\n```go\nnew()\n```\n\nBefore:", 1),
		"sections moved":          first[:queue] + first[topic:end] + first[queue:topic] + first[end:],
		"a section deleted":       first[:queue] + first[topic:],
		"an example edited":       strings.Replace(first, "oldQueue: example", "oldQueue: jobs", 1),
	} {
		if again, _ := into(t, g, edited); again != edited {
			t.Errorf("%s:\n%s", name, again)
		}
	}
}

func TestWhatStandsUnderAnEditedHeadingIsAPersons(t *testing.T) {
	first, _ := into(t, removing(t, "v2.0.0", "Queue"), "")
	edited := strings.NewReplacer("# Upgrading from v1.0.0 to v2.0.0", "# Version 2", "### `acme:index:Queue`", "### Queues").Replace(first)
	g := removing(t, "v2.1.0", "Queue")
	g.Verdict.Findings[0].Change.Form = finding.NowRefused
	later, remarks := into(t, g, edited)
	if body, _, _ := strings.Cut(later, recordLead); !strings.HasPrefix(edited, body) || !strings.Contains(strings.Join(remarks, " "), "acme:index:Queue") {
		t.Errorf("%q in\n%s", remarks, later)
	}
}

func TestANewSummaryStaysBelowAnEditedTitle(t *testing.T) {
	first, _ := into(t, removing(t, "v2.0.0", "Queue"), "")
	_, rest, _ := strings.Cut(first, "## Contents")
	later, _ := into(t, removing(t, "v2.1.0", "Queue", "Topic"), "# Version 2\n\nWelcome.\n\n## Contents"+rest)
	expectInOrder(t, later, "# Version 2\n\nWelcome.\n\nThe schema has 2 breaking changes", "## Contents")
}

func TestAGuideByHandIsKeptAbove(t *testing.T) {
	written, _ := into(t, removing(t, "v2.0.0", "Queue"), "# Our guide\n\nBack up first.")
	expectInOrder(t, written, "# Our guide\n\nBack up first.\n\n# Upgrading")
	if _, _, err := removing(t, "v2.0.0", "Queue").Into("guide.md", []byte("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> c\n")); err == nil {
		t.Error("a merge conflict was written over")
	}
}
