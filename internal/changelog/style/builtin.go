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

// groupFor returns a group of changelog entries, such as "Bug Fixes", that lists the notes of the given kinds.
func groupFor(title string, kinds ...note.Kind) group { return group{title: title, kinds: kinds} }

// removedTitle heads what a release takes away, whatever the kind of its note.
const removedTitle = "Removed"

// changedTitle heads, in Keep a Changelog's style, whatever fits under none of its other headings.
const changedTitle = "Changed"

// These are the vocabularies: sets of group titles, each with a group for every kind of note.
// A style that is learnt from a changelog borrows from one of them the groups that the file does not show.
var (
	hashiCorpGroups = []group{
		groupFor("BREAKING CHANGES", note.Breaking),
		groupFor("SECURITY", note.Security),
		groupFor("NOTES", note.Notice),
		groupFor("FEATURES", note.Feature),
		groupFor("ENHANCEMENTS", note.Enhancement),
		groupFor("DEPRECATIONS", note.Deprecation),
		groupFor("BUG FIXES", note.Bug),
		groupFor("HOTFIX", note.Hotfix),
		groupFor("DOCS", note.Docs),
		groupFor("DEPENDENCIES", note.Dependency),
		groupFor("OTHER CHANGES", note.Other),
	}
	pulumiGroups = []group{
		groupFor("Important", note.Breaking, note.Security, note.Notice, note.Deprecation),
		groupFor("Major changes", note.Feature),
		groupFor("Improvements", note.Enhancement),
		groupFor("Bug fixes", note.Bug, note.Hotfix),
		groupFor("Other changes", note.Docs, note.Dependency, note.Other),
	}
	keepAChangelogGroups = []group{
		groupFor("Added", note.Feature),
		groupFor(changedTitle, note.Breaking, note.Notice, note.Enhancement, note.Docs, note.Dependency, note.Other),
		groupFor("Deprecated", note.Deprecation),
		groupFor(removedTitle),
		groupFor("Fixed", note.Bug, note.Hotfix),
		groupFor("Security", note.Security),
	}
	commonGroups = []group{
		groupFor("Breaking Changes", note.Breaking),
		groupFor("Security", note.Security),
		groupFor("Notes", note.Notice),
		groupFor("Features", note.Feature),
		groupFor("Improvements", note.Enhancement),
		groupFor("Deprecations", note.Deprecation),
		groupFor("Bug Fixes", note.Bug, note.Hotfix),
		groupFor("Documentation", note.Docs),
		groupFor("Dependencies", note.Dependency),
		groupFor("Other Changes", note.Other),
	}
	// tagGroups stand in front of each entry, as in "[BUGFIX] Keep the order".
	tagGroups = []group{
		groupFor("CHANGE", note.Breaking, note.Notice, note.Deprecation),
		groupFor("FEATURE", note.Feature),
		groupFor("ENHANCEMENT", note.Enhancement, note.Docs, note.Dependency, note.Other),
		groupFor("BUGFIX", note.Security, note.Bug, note.Hotfix),
	}
)

// headedBy returns a grouping in which each of the given groups has a heading, as in the built-in styles. format turns
// a group's title into that heading: "### %s" gives "### Bug Fixes".
func headedBy(format string, vocabulary []group) grouping {
	headed := grouping{layout: layoutHeaded, format: format}
	for _, one := range vocabulary {
		one.line = fmt.Sprintf(format, one.title)
		headed.groups = append(headed.groups, one)
	}
	return headed
}

// The references of the built-in styles.
var (
	// numberInParentheses writes " ([#12](…/pull/12))".
	numberInParentheses = reference{
		kind: numberReference, before: " ", open: "(", close: ")",
		link: "[" + signSlot + numberSlot + "](" + pullSlot + ")",
	}
	// commitInParentheses writes " ([0123abc](…/commit/0123abc…))" for a change that had no pull request.
	commitInParentheses = reference{
		kind: commitReference, before: " ", open: "(", close: ")",
		link: "[" + shortHashSlot + "](" + commitSlot + ")", onlyWithoutPull: true,
	}
	// hashiCorpIssue writes " [[GH-12](…/issues/12)]".
	hashiCorpIssue = reference{
		kind: numberReference, before: " ", open: "[", close: "]",
		link: "[GH-" + numberSlot + "](" + issueSlot + ")",
	}
	// byAuthor and inPull write " by @someone in …/pull/12".
	byAuthor = reference{kind: authorReference, before: " by ", link: "@" + authorSlot}
	inPull   = reference{kind: numberReference, before: " in ", link: pullSlot}

	defaultReferences = []reference{numberInParentheses, commitInParentheses}
)

// Named returns the built-in changelog style with the given name, such as "keepachangelog", or an error that lists the
// valid names. Each style is a few changes to common defaults. In the patterns, a slot is a placeholder that is filled
// in for each release.
func Named(name config.ChangelogStyle) (Style, error) {
	s := Style{
		Name: name,
		frame: frame{
			head:           "## " + versionSlot + " (" + dateSlot + ")",
			unreleasedHead: "## Unreleased",
			date:           dateForm{layout: time.DateOnly},
		},
		entry: entryForm{bullet: "-", trailing: defaultReferences},
		gaps:  gaps{belowHead: 1, betweenGroups: 1, belowGroupHeading: 1},
	}

	switch name {
	case HashiCorp:
		s.grouping = headedBy("%s:", hashiCorpGroups)
		s.date.layout = "Jan 2, 2006"
		s.entry = entryForm{bullet: "*", trailing: []reference{hashiCorpIssue, commitInParentheses}}
	case Pulumi:
		s.grouping = headedBy("### %s", pulumiGroups)
		s.date.layout = "January 2, 2006"
		s.kubernetesHeading = "### " + k8sversions.SupportedHeading
	case KeepAChangelog:
		s.grouping = headedBy("### %s", keepAChangelogGroups)
		s.head = "## [" + versionSlot + "] - " + dateSlot
		s.unreleasedHead = "## [Unreleased]"
		s.linkLabel = versionSlot
		s.linkTarget = compareSlot
	case GitHub:
		s.entry = entryForm{bullet: "*", trailing: []reference{byAuthor, inPull, commitInParentheses}}
	default:
		return Style{}, fmt.Errorf("unknown style %q; the styles are %s", name, text.List(name.Choices(), "and"))
	}
	return s, nil
}
