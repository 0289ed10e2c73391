package style

import (
	"fmt"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
)

// The built-in styles.
const (
	HashiCorp      config.ChangelogStyle = "hashicorp"
	Pulumi         config.ChangelogStyle = "pulumi"
	KeepAChangelog config.ChangelogStyle = "keepachangelog"
	GitHub         config.ChangelogStyle = "github"
)

func under(title string, kinds ...note.Kind) group { return group{title: title, kinds: kinds} }

const removed = "Removed"

// Each vocabulary has a group for every kind. A learnt form borrows from one what its file does not show.
var (
	hashiCorpGroups = []group{
		under("BREAKING CHANGES", note.Breaking),
		under("SECURITY", note.Security),
		under("NOTES", note.Notice),
		under("FEATURES", note.Feature),
		under("ENHANCEMENTS", note.Enhancement),
		under("DEPRECATIONS", note.Deprecation),
		under("BUG FIXES", note.Bug),
		under("HOTFIX", note.Hotfix),
		under("DOCS", note.Docs),
		under("DEPENDENCIES", note.Dependency),
		under("OTHER CHANGES", note.Other),
	}
	pulumiGroups = []group{
		under("Important", note.Breaking, note.Security, note.Notice, note.Deprecation),
		under("Major changes", note.Feature),
		under("Improvements", note.Enhancement),
		under("Bug fixes", note.Bug, note.Hotfix),
		under("Other changes", note.Docs, note.Dependency, note.Other),
	}
	keepAChangelogGroups = []group{
		under("Added", note.Feature),
		under("Changed", note.Breaking, note.Notice, note.Enhancement, note.Docs, note.Dependency, note.Other),
		under("Deprecated", note.Deprecation),
		under(removed),
		under("Fixed", note.Bug, note.Hotfix),
		under("Security", note.Security),
	}
	commonGroups = []group{
		under("Breaking Changes", note.Breaking),
		under("Security", note.Security),
		under("Notes", note.Notice),
		under("Features", note.Feature),
		under("Improvements", note.Enhancement),
		under("Deprecations", note.Deprecation),
		under("Bug Fixes", note.Bug, note.Hotfix),
		under("Documentation", note.Docs),
		under("Dependencies", note.Dependency),
		under("Other Changes", note.Other),
	}
	// tagGroups stand in front of each entry, as in "[BUGFIX] Keep the order".
	tagGroups = []group{
		under("CHANGE", note.Breaking, note.Notice, note.Deprecation),
		under("FEATURE", note.Feature),
		under("ENHANCEMENT", note.Enhancement, note.Docs, note.Dependency, note.Other),
		under("BUGFIX", note.Security, note.Bug, note.Hotfix),
	}
)

func headedBy(format string, vocabulary []group) grouping {
	g := grouping{format: format}
	for _, one := range vocabulary {
		one.line = fmt.Sprintf(format, one.title)
		g.groups = append(g.groups, one)
	}
	return g
}

var (
	numberInBrackets = reference{kind: numberReference, before: " ", open: "(", link: "[" + signSlot + numberSlot + "](" + pullSlot + ")", close: ")"}
	commitInBrackets = reference{kind: commitReference, before: " ", open: "(", link: "[" + shortSlot + "](" + commitSlot + ")", close: ")", standsIn: true}
	usualReferences  = []reference{numberInBrackets, commitInBrackets}
)

// Named is a built-in style.
func Named(name config.ChangelogStyle) (Style, error) {
	s := Style{
		Name: name, gaps: gaps{first: 1, group: 1, list: 1}, entry: entryForm{bullet: "-", trailing: usualReferences},
		frame: frame{head: "## " + versionSlot + " (" + dateSlot + ")", pending: "## Unreleased", date: dateForm{layout: time.DateOnly}},
	}
	switch name {
	case HashiCorp:
		s.grouping, s.date.layout = headedBy("%s:", hashiCorpGroups), "Jan 2, 2006"
		issue := reference{kind: numberReference, before: " ", open: "[", link: "[GH-" + numberSlot + "](" + issueSlot + ")", close: "]"}
		s.entry = entryForm{bullet: "*", trailing: []reference{issue, commitInBrackets}}
	case Pulumi:
		s.grouping, s.date.layout, s.kubernetes = headedBy("### %s", pulumiGroups), "January 2, 2006", "### "+k8sversions.SupportedHeading
	case KeepAChangelog:
		s.grouping, s.head, s.pending = headedBy("### %s", keepAChangelogGroups), "## ["+versionSlot+"] - "+dateSlot, "## [Unreleased]"
		s.label, s.target = versionSlot, compareSlot
	case GitHub:
		s.entry = entryForm{bullet: "*", trailing: []reference{
			{kind: authorReference, before: " by ", link: "@" + authorSlot}, {kind: numberReference, before: " in ", link: pullSlot}, commitInBrackets,
		}}
	default:
		return Style{}, fmt.Errorf("unknown style %q; the styles are %s", name, text.List(name.Choices(), "and"))
	}
	return s, nil
}
