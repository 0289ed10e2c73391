package guide

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// guideInGeneralTerms gives the text of a Terraform guide as release 4b29acb wrote it, and today's guide for the same two
// schemas. That release had the same titles and remedies for every format, and set fewer values as code. Never rewrite the file.
func guideInGeneralTerms(t *testing.T) (earlier string, today *Guide) {
	t.Helper()
	const folder = "testdata/general-terms/"
	content, err := os.ReadFile(folder + "guide.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(content), guideFor(t, folder+"old.yaml", folder+"new.yaml")
}

// replaceOnce edits a guide as a person would. The text to replace has to be there exactly once.
func replaceOnce(t *testing.T, written, old, replacement string) string {
	t.Helper()
	expectInOrder(t, written, old)
	return strings.Replace(written, old, replacement, 1)
}

// These are lines of the guide in general terms, and the heading that takes the place of the first today.
const (
	generalHeading = "### Properties removed in `acme_queue` and `acme_topic`\n"
	generalAlarm   = "- Resource `acme_alarm` was removed. Remove it from your code and your state before upgrading.\n"
	generalPolicy  = "- Attribute `policy` changed from a single value to a list, named policies.\n"
	generalColour  = "- Each of `colour` and `region` was removed. Remove any use of it before upgrading.\n"
	todaysHeading  = "### Attributes and blocks removed in `acme_queue` and `acme_topic`\n"
)

func TestAnUneditedGuideTakesTodaysWords(t *testing.T) {
	earlier, g := guideInGeneralTerms(t)
	want, _ := mergeInto(t, g, "")

	got, remarks := mergeInto(t, g, earlier)
	if got != want {
		t.Errorf("the guide became\n%s", got)
	}
	expectRemarksOn(t, remarks)
}

func TestNotesStayUnderARetitledHeading(t *testing.T) {
	earlier, g := guideInGeneralTerms(t)
	edited := replaceOnce(t, earlier, generalHeading, generalHeading+"\nRegions move to the provider.\n")
	edited = replaceOnce(t, edited, generalColour, "- Drop `colour` and `region`.\n")

	later, remarks := mergeInto(t, g, edited)
	expectInOrder(t, later, todaysHeading+"\nRegions move to the provider.\n\nIn `acme_queue` and `acme_topic`:\n\n"+
		"- Drop `colour` and `region`.\n\nBefore:")
	expectAbsent(t, later, "Properties removed", "#properties-removed", "Each of `colour`")
	expectRemarksOn(t, remarks)
}

func TestARewordedItemThatPeopleEditedOrDeletedIsNotAddedAgain(t *testing.T) {
	earlier, g := guideInGeneralTerms(t)
	edited := replaceOnce(t, earlier, generalAlarm, "- Alarms are a product of their own.\n")
	edited = replaceOnce(t, edited, generalPolicy, "")

	later, remarks := mergeInto(t, g, edited)
	expectInOrder(t, later, "### `acme_alarm`\n\n- Alarms are a product of their own.\n\n### `acme_bus`\n\nBefore:")
	expectRemarksOn(t, remarks)
}

func TestANewChangeIsNotTakenForARewordingOfADeletedItem(t *testing.T) {
	first, _ := mergeInto(t, guideRemoving(t, "v2.0.0", "Queue"), "")
	edited := replaceOnce(t, first, "- Input `oldQueue` was removed. Remove any use of it before upgrading.\n", "")

	before := writeFile(t, "v1.0.0.yaml", "{name: acme, resources: {'acme:index:Queue': {inputProperties: {size: {type: string}}}}}")
	after := writeFile(t, "v2.0.0.yaml", "{name: acme, resources: {'acme:index:Queue': {}}}")
	later, _ := mergeInto(t, guideFor(t, before, after), edited)
	expectInOrder(t, later, "- Input `size` was removed.")
}

func TestARetitledSectionThatPeopleRenamedOrDeletedIsNotAddedAgain(t *testing.T) {
	earlier, g := guideInGeneralTerms(t)
	deleted := earlier[strings.Index(earlier, "### Inputs now required"):strings.Index(earlier, "## Resources")]
	edited := replaceOnce(t, earlier, deleted, "")
	edited = replaceOnce(t, edited, "  - [Inputs now required: `size`](#inputs-now-required-size)\n", "")
	edited = replaceOnce(t, edited, generalHeading, "### No more colours\n")

	later, remarks := mergeInto(t, g, edited)
	expectInOrder(t, later, "### No more colours\n", generalColour)
	expectAbsent(t, later, todaysHeading, "### Arguments now required", "- [Arguments now required")
	expectRemarksOn(t, remarks)
}

func TestARetitledSectionStaysWherePeopleMovedIt(t *testing.T) {
	earlier, g := guideInGeneralTerms(t)
	moved := earlier[strings.Index(earlier, generalHeading):strings.Index(earlier, "### Inputs now required")]
	edited := replaceOnce(t, earlier, moved, "")
	edited = replaceOnce(t, edited, "### `acme_bus`\n", moved+"### `acme_bus`\n")

	later, _ := mergeInto(t, g, edited)
	expectInOrder(t, later, "### `acme_alarm`", todaysHeading, generalColour, "### `acme_bus`")
}

func TestPeopleAreToldOfTheirLinksToARetitledHeading(t *testing.T) {
	const theirs = "Start with [the sizes](#inputs-now-required-size).\n\n"
	earlier, g := guideInGeneralTerms(t)

	later, remarks := mergeInto(t, g, replaceOnce(t, earlier, "## Contents", theirs+"## Contents"))
	expectInOrder(t, later, theirs)
	expectRemarksOn(t, remarks, "#inputs-now-required-size")
}

// guideRemovingTwoFrom is the guide to a release that removes the same two inputs from each of some resources.
func guideRemovingTwoFrom(t *testing.T, resources ...string) *Guide {
	t.Helper()
	before := "name: acme\nresources:\n"
	after := before
	for _, name := range resources {
		before += "  acme:index:" + name + ": {inputProperties: {colour: {type: string}, shade: {type: string}}}\n"
		after += "  acme:index:" + name + ": {}\n"
	}
	return guideFor(t, writeFile(t, "v1.0.0.yaml", before), writeFile(t, "v2.0.0.yaml", after))
}

func TestNotesStayUnderAHeadingThatChangesAsItsTopicGrows(t *testing.T) {
	const heading = "### Properties removed in `acme:index:Queue` and `acme:index:Topic`\n"
	first, _ := mergeInto(t, guideRemovingTwoFrom(t, "Queue", "Topic"), "")
	edited := replaceOnce(t, first, heading, heading+"\nNobody used them.\n")

	later, remarks := mergeInto(t, guideRemovingTwoFrom(t, "Queue", "Topic", "Zone"), edited)
	expectInOrder(t, later, "### Properties removed in `acme:index:Queue` and others\n\nNobody used them.\n", "Each of `colour`")
	expectAbsent(t, later, heading)
	expectRemarksOn(t, remarks)
}

func TestNotesDoNotMoveToAnotherResourceWithTheSameChange(t *testing.T) {
	const heading = "### `acme:index:Queue`\n"
	first, _ := mergeInto(t, guideRemovingTwoFrom(t, "Queue"), "")
	edited := replaceOnce(t, first, heading, heading+"\nQueues are hard.\n")

	later, remarks := mergeInto(t, guideRemovingTwoFrom(t, "Topic"), edited)
	expectInOrder(t, later, heading+"\nQueues are hard.\n")
	expectRemarksOn(t, remarks, "acme:index:Queue")
}

func TestEarlierReleasesSetOtherWordsAsCode(t *testing.T) {
	today := "- Setting `language.csharp.namespaces` moves the C#&#8203; namespace from `Mq` to `Queues`. Only C# programs are affected."
	earlier := "- Setting `language.csharp.namespaces` moves the `C#` namespace from Mq to Queues. Only C# programs are affected."
	if !slices.Contains(withOtherCodeSpans(today), earlier) {
		t.Errorf("the earlier wording is not among %q", withOtherCodeSpans(today))
	}
}
