package changelog

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/entry"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Announcement is what maintainers wrote of a break.
type Announcement struct {
	// Markdown is a block of it: a list item or, from a changelog, whatever stands under a heading for breaks.
	Markdown string
	// Subject is what its first words name, if anything. That has no kind where they do not tell it.
	Subject schema.Key
}

var leadingName = regexp.MustCompile("^(?:\\*\\*)?`?(?:([a-z_-]+)/)?([\\w./:-]*\\w)`?(?::\\*\\*|\\*\\*:|:) ")

func subjectNamedBy(n note.Note) schema.Key {
	match := leadingName.FindStringSubmatch(n.Text)
	if match == nil {
		return schema.Key{}
	} else if kind, isKind := finding.KindWithPrefix(match[1]); isKind {
		return schema.Key{Kind: kind, Name: match[2]}
	}
	return schema.Key{Name: strings.TrimPrefix(match[1]+"/"+match[2], "/")}
}

// Announcements lists the breaks in sections of a changelog, and then those that only the release's notes have.
// It leaves out the entries that were made from the findings.
func (r Release) Announcements(sections []string, findings []finding.Finding) []Announcement {
	seen := map[string]bool{}
	for _, n := range entry.Missing(findings, nil) {
		seen[BareText(n.Markdown())], seen[BareText(n.Unscoped().Markdown())] = true, true
	}
	var all []Announcement
	var written []note.Note
	for _, section := range sections {
		var subject schema.Key
		for _, entry := range edit.Entries(section) {
			n := noteOf(entry)
			if entry.Hidden || !n.IsBreaking() || IsReportHeading(entry.Heading) || entry.Item && seen[BareText(entry.Text)] {
				continue
			}
			// A paragraph or a code sample goes on from the item before it.
			if entry.Item {
				subject = subjectNamedBy(n)
			}
			seen[BareText(entry.Text)] = true
			all, written = append(all, Announcement{entry.Source, subject}), append(written, n)
		}
	}
	isWritten := saidBy(written)
	for _, n := range Fold(r.Notes) {
		if n.IsBreaking() && n.Source != note.FromSchema && !isWritten(n) {
			item := "- " + strings.ReplaceAll(n.Markdown()+r.links(n), "\n", "\n  ")
			all = append(all, Announcement{strings.ReplaceAll(item, "\n  \n", "\n\n"), subjectNamedBy(n)})
		}
	}
	return all
}

// links ends a note with its pull requests, on a line of their own where it has several lines.
func (r Release) links(n note.Note) string {
	var links []string
	for _, number := range n.Numbers {
		link := r.Host().Sign + strconv.Itoa(number)
		if r.Repository != "" {
			link = "[" + link + "](" + r.Repository + r.Host().Pull + strconv.Itoa(number) + ")"
		}
		links = append(links, link)
	}
	switch {
	case len(links) == 0:
		return ""
	case strings.Contains(n.Markdown(), "\n"):
		return "\n\n(" + strings.Join(links, ", ") + ")"
	}
	return " (" + strings.Join(links, ", ") + ")"
}
