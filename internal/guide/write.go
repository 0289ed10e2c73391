package guide

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/release/history"
)

// page is the guide below its table of contents, which it keeps as it goes.
type page struct {
	body, contents strings.Builder
	// anchors counts the headings that want each anchor.
	anchors map[string]int
}

var notInAnchors = regexp.MustCompile(`&#?\w+;|[^\pL\pN _-]`)

// heading adds one at level 2 or 3, and gives a link to it. Its anchor is made as GitHub makes them.
func (p *page) heading(level int, title string) (link string) {
	anchor := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
	if p.anchors[anchor]++; p.anchors[anchor] > 1 {
		anchor += fmt.Sprint("-", p.anchors[anchor]-1)
	}
	link = "[" + title + "](#" + anchor + ")"
	p.contents.WriteString(strings.Repeat("  ", level-2) + "- " + link + "\n")
	p.block(strings.Repeat("#", level) + " " + title)
	return link
}

func (p *page) block(lines ...string) {
	if len(lines) > 0 {
		p.body.WriteString("\n" + strings.TrimRight(strings.Join(lines, "\n"), "\n") + "\n")
	}
}

var listItem = regexp.MustCompile(`^[-*+] `)

// notes adds the maintainers' blocks, with neighbouring items as one list.
func (p *page) notes(notes []changelog.Announcement) {
	var items []string
	for _, n := range notes {
		if listItem.MatchString(n.Markdown) {
			items = append(items, "-"+n.Markdown[1:])
			continue
		}
		p.block(items...)
		p.block(n.Markdown)
		items = nil
	}
	p.block(items...)
}

const beforeLabel, afterLabel = "Before:", "After:"

func (p *page) changes(t topic) {
	if len(t) == 0 {
		return
	}
	lead, items := t.items()
	if lead != "" {
		p.block(lead)
	}
	p.block(items...)
	if e, has := exampleOf(t); has {
		p.block(beforeLabel)
		p.block(text.Fenced(e.language, e.before))
		p.block(afterLabel)
		p.block(text.Fenced(e.language, e.after))
	}
}

// Markdown is the guide as it is first written.
func (g *Guide) Markdown() string {
	o := g.outline()
	p := &page{anchors: map[string]int{"contents": 1}}
	if len(g.Stops) > 0 {
		p.heading(2, "Releases that cannot be skipped")
		p.block(g.stops()...)
	}
	if len(o.notes) > 0 {
		p.heading(2, "Notes from the maintainers")
		p.notes(o.notes)
	}
	links := map[*change]string{}
	for i, t := range o.shared {
		if i == 0 {
			p.heading(2, "Changes in several places")
		}
		links[&t[0]] = p.heading(3, t.title())
		p.changes(t)
	}
	for i, s := range o.sections {
		if chapter := chapterOf(s.Kind); i == 0 || chapter != chapterOf(o.sections[i-1].Kind) {
			p.heading(2, chapters[chapter].title)
		}
		if s.Kind != "" {
			p.heading(3, text.Code(s.address()))
		}
		p.changes(s.own)
		if len(s.notes) > 0 {
			p.block("From the maintainers:")
			p.notes(s.notes)
		}
		if len(s.shared) > 0 {
			p.block("Shared with others: " + text.List(lists.Distinct(s.shared, func(t topic) string { return links[&t[0]] }), "and") + ".")
		}
	}
	if gaps := g.gaps(); len(gaps) > 0 {
		p.heading(2, "What this guide does not cover")
		p.block(gaps...)
	}
	if len(o.notes)+len(o.shared)+len(o.sections)+len(g.Stops) == 0 {
		return g.opening() + p.body.String()
	}
	return g.opening() + "\n## Contents\n\n" + p.contents.String() + p.body.String()
}

// titleOf is a guide's first line. from is empty where the releases have no names.
func titleOf(from, to string) string {
	if from == "" {
		return "# Upgrade guide"
	}
	return "# " + text.Markdown("Upgrading from "+from+" to "+to)
}

func (g *Guide) opening() string {
	// A waived break still happens to users.
	counts := map[finding.Severity]int{}
	for _, cause := range finding.Causes(g.Verdict.Findings) {
		counts[cause.Lead().Severity]++
	}
	const howToRead = " Look up what you use below, or have `schemadiff impact` find the places in your own files."
	var summary string
	switch breaking, risky := text.Count(counts[finding.Breaking], "breaking change"), counts[finding.Risky]; {
	case counts[finding.Breaking] > 0 && risky > 0:
		summary = fmt.Sprintf("The schema has %s, and %d more that may affect you.%s", breaking, risky, howToRead)
	case counts[finding.Breaking] > 0:
		summary = "The schema has " + breaking + "." + howToRead
	case risky > 0:
		summary = "The schema has no breaking changes, but " + text.Count(risky, "change") + " that may affect you." + howToRead
	case g.isUncompared:
		summary = "No schema was compared, so this guide has only what the maintainers announced."
	default:
		summary = "The schema has no breaking changes."
	}
	return titleOf(g.From, g.To) + "\n\n" + summary + "\n"
}

// stops has an item for the CRDs that share a way.
func (g *Guide) stops() (items []string) {
	for _, same := range lists.Groups(g.Stops, func(s history.Stop) string { return fmt.Sprint(s.Version, s.LastStoredIn, s.DroppedIn, s.Via) }) {
		s, crds := same[0], codeList(lists.Distinct(same, func(s history.Stop) string { return s.CRD }))
		facts := fmt.Sprintf("Until %s, the objects of %s were stored as %s, which %s drops.", text.Markdown(s.LastStoredIn), crds, text.Code(s.Version), text.Markdown(s.DroppedIn))
		via := text.List(s.Via, "or")
		if len(s.Via) > 3 {
			via = "a release from " + s.Via[0] + " to " + s.Via[len(s.Via)-1]
		}
		if via == "" {
			items = append(items, "- "+facts+" No release in between can migrate them: back them up, and create them again afterwards.")
		} else {
			items = append(items, "- **"+text.Markdown("Upgrade to "+via+" first,")+"** and migrate the stored objects there. "+facts)
		}
	}
	return items
}

// gaps are the report's, less what only a maintainer could act on.
func (g *Guide) gaps() (items []string) {
	if g.Verdict.Unseen != "" {
		items = append(items, "- Changes to "+string(g.Verdict.Unseen)+", which the schema does not show. Read the plan before you apply.")
	}
	forUsers := lists.Reject(g.Verdict.Gaps, func(gap finding.Gap) bool {
		return finding.IsGap[finding.NotProbed](gap) || finding.IsGap[finding.OtherDocuments](gap)
	})
	for _, sentence := range phrase.Gaps(forUsers) {
		items = append(items, "- "+sentence.Markdown())
	}
	return items
}
