package changelog

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Announcement is something that maintainers wrote about a breaking change, for an upgrade guide to quote.
type Announcement struct {
	// Markdown is one block of it: a list item or, from a changelog, whatever stands under a heading for breaks.
	Markdown string
	// Subject is what its first words name, and zero if they name nothing. It has no kind where they do not tell one.
	Subject schema.Key
}

// Announcements lists what maintainers wrote about breaking changes: first in some sections of the changelog, and then
// in those of the release's notes that the sections lack. It leaves out the entries that were made from the findings.
func (r Release) Announcements(sections []string, findings []finding.Finding) []Announcement {
	announcements, entries := announcementsIn(sections, generatedTexts(findings))

	hasEntry := hasEntryAmong(entries)
	for _, n := range Fold(r.Notes) {
		if n.IsBreaking() && !isFromSchema(n) && !hasEntry(n) {
			announcements = append(announcements, Announcement{Markdown: r.asListItem(n), Subject: subjectOpening(n.Text)})
		}
	}
	return announcements
}

// generatedTexts is the set of the bare texts of the entries that the findings call for, with and without their scopes.
func generatedTexts(findings []finding.Finding) map[string]bool {
	texts := map[string]bool{}
	for _, n := range entry.InEveryWording(findings) {
		texts[BareText(n.Markdown())] = true
		texts[BareText(n.Unscoped().Markdown())] = true
	}
	return texts
}

// announcementsIn lists the blocks of some sections that are about breaking changes, both as announcements and as notes.
// It passes over comments, a published schema report, and any list item whose bare text is in the set seen.
// It adds what it lists to that set, so that an item which several sections repeat is listed once.
func announcementsIn(sections []string, seen map[string]bool) (announcements []Announcement, entries []note.Note) {
	for _, section := range sections {
		var subject schema.Key
		for _, e := range edit.Entries(section) {
			n := noteOf(e)
			if e.Hidden || !n.IsBreaking() || IsReportHeading(e.Heading) {
				continue
			}
			words := BareText(e.Text)
			if e.Item && seen[words] {
				continue
			}
			seen[words] = true

			// A paragraph or a code sample goes on from the item before it, and keeps that item's subject.
			if e.Item {
				subject = subjectOpening(e.Text)
			}
			announcements = append(announcements, Announcement{Markdown: e.Source, Subject: subject})
			entries = append(entries, n)
		}
	}
	return announcements, entries
}

// openingScope matches a name and a colon at the start of a note, in bold type or a code span or neither.
// It captures a first word that a slash follows, and the rest of the name.
var openingScope = regexp.MustCompile("^(?:\\*\\*)?`?(?:([a-z_-]+)/)?([\\w./:-]*\\w)`?(?::\\*\\*|\\*\\*:|:) ")

// subjectOpening reads the subject that a note's text opens with: the data source acme_queue for "data-source/acme_queue: …".
// Without such a prefix the subject has no kind, and without a name and a colon it is zero.
func subjectOpening(text string) schema.Key {
	match := openingScope.FindStringSubmatch(text)
	if match == nil {
		return schema.Key{}
	}

	prefix, name := match[1], match[2]
	if kind, isKind := finding.KindWithPrefix(prefix); isKind {
		return schema.Key{Kind: kind, Name: name}
	}
	if prefix != "" {
		// The first word is a part of the name, as in batch/v1/CronJob.
		name = prefix + "/" + name
	}
	return schema.Key{Name: name}
}

// asListItem writes a note as an item of a Markdown list, with links to its pull requests.
// Those get a paragraph of their own after a note of several lines, which may end in a list or a code sample.
func (r Release) asListItem(n note.Note) string {
	content := n.Markdown()
	if len(n.Numbers) > 0 {
		separator := " "
		if strings.Contains(content, "\n") {
			separator = "\n\n"
		}
		content += separator + "(" + strings.Join(lists.Map(n.Numbers, r.linkToPull), ", ") + ")"
	}

	indented := strings.ReplaceAll(content, "\n", "\n  ")
	// Blank lines take no indentation.
	return "- " + strings.ReplaceAll(indented, "\n  \n", "\n\n")
}

// linkToPull writes "#12" as the repository's forge does, and as a Markdown link if the repository's address is known.
func (r Release) linkToPull(number int) string {
	forge := r.Host()
	label := forge.Sign + strconv.Itoa(number)
	if r.Repository == "" {
		return label
	}
	return "[" + label + "](" + r.Repository + forge.Pull + strconv.Itoa(number) + ")"
}
