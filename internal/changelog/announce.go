package changelog

import (
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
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

// Announcements lists what maintainers wrote about breaking changes, so that an upgrade guide can quote it. It takes
// first the entries in the given changelog sections, and then the release's breaking notes that those sections lack.
// Entries that relbot generated from the findings are left out, since the guide describes the findings itself.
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

// generatedTexts returns the set of texts that relbot would write as changelog entries for the findings, so that
// generated entries can be told apart from maintainers' own. Each is reduced to its letters and digits by BareText. It
// is included both with and without its scope, a prefix such as "acme_queue: ", since a style may move that.
func generatedTexts(findings []finding.Finding) map[string]bool {
	texts := map[string]bool{}
	for _, n := range entry.InEveryWording(findings) {
		texts[BareText(n.Markdown())] = true
		texts[BareText(n.Unscoped().Markdown())] = true
	}
	return texts
}

// announcementsIn lists the Markdown blocks in some changelog sections that are about breaking changes. It returns each
// block twice: as an announcement for the upgrade guide to quote, and as a note, for comparing with the release's notes.
//
// It skips HTML comments, a schema report that relbot published there, and any list item whose BareText is in the set
// seen. It adds each block to seen, so that an item which several sections repeat is listed once.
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
var openingScope = lazyregexp.New("^(?:\\*\\*)?`?(?:([a-z_-]+)/)?([\\w./:-]*\\w)`?(?::\\*\\*|\\*\\*:|:) ")

// subjectOpening returns the subject that a note's text starts with, so that a guide can quote the note beside that
// subject's changes. "data-source/acme_queue: …" gives the data source acme_queue, and "acme_queue: …" gives that name
// with no kind. A text that does not start with a name and a colon gives the zero Key.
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

// linkToPull returns a reference to a pull request, as the repository's host writes it: "#12" on GitHub, or "!12" on
// GitLab. It is a Markdown link if the repository's address is known.
func (r Release) linkToPull(number int) string {
	forge := r.Host()
	label := forge.Sign + strconv.Itoa(number)
	if r.Repository == "" {
		return label
	}
	return "[" + label + "](" + r.Repository + forge.Pull + strconv.Itoa(number) + ")"
}
