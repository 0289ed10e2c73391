package changelog

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/diff"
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

func announcement(markdown string, n note.Note) Announcement {
	a := Announcement{Markdown: markdown}
	if match := leadingName.FindStringSubmatch(n.Text); match != nil {
		if a.Subject = (schema.Key{Kind: addressKinds[match[1]], Name: match[2]}); a.Subject.Kind == "" {
			a.Subject.Name = strings.TrimPrefix(match[1]+"/"+match[2], "/")
		}
	}
	return a
}

// Announcements lists the breaks in sections of a changelog, and then those that only the release's notes have.
// It leaves out the entries that were made from the findings.
func (r Release) Announcements(sections []string, findings []diff.Finding) []Announcement {
	seen := map[string]bool{}
	for _, n := range SchemaNotes(findings, nil) {
		seen[BareText(n.Markdown())], seen[BareText(n.Unscoped().Markdown())] = true, true
	}
	var all []Announcement
	var written []note.Note
	for _, section := range sections {
		for _, entry := range edit.Entries(section) {
			n := noteOf(entry)
			if entry.Hidden || !n.IsBreaking() || IsReportHeading(entry.Heading) || entry.Item && seen[BareText(entry.Text)] {
				continue
			}
			a := announcement(entry.Source, n)
			if !entry.Item && len(all) > 0 && len(written) > 0 && written[len(written)-1].Type == section {
				a.Subject = all[len(all)-1].Subject // It goes on from the block before it.
			}
			n.Type, seen[BareText(entry.Text)] = section, true
			all, written = append(all, a), append(written, n)
		}
	}
	for _, n := range Fold(r.Notes) {
		if alone := (Release{Notes: []note.Note{n}}); n.IsBreaking() && n.Source != note.FromSchema && len(alone.unsaid(written)) == len(written) {
			item := "- " + strings.ReplaceAll(n.Markdown()+r.links(n), "\n", "\n  ")
			all = append(all, announcement(strings.ReplaceAll(item, "\n  \n", "\n\n"), n))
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
