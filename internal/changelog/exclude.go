package changelog

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
)

// Change is the facts about a pull request or a commit by which the config's changelog.exclude can leave it out.
type Change struct {
	Title string
	// Authors are the names that its author goes by: a login, and git's name and address.
	Authors []string
	Labels  []string
	// Files are all that it touches.
	Files []string
}

// ExcludedBy names the first list under changelog.exclude that leaves the change out, such as "labels". It is "" if none does.
func (c Change) ExcludedBy(rules config.Exclusions) string {
	switch {
	case Overlap(rules.Authors, c.Authors):
		return "authors"
	case c.hasTitleLike(rules.Titles):
		return "titles"
	case Overlap(rules.Labels, c.Labels):
		return "labels"
	case c.touchesOnly(rules):
		return "paths"
	}
	return ""
}

// hasTitleLike reports whether any of the patterns from changelog.exclude.titles matches the change's title. The title
// is also tried without a backport's prefix, such as "[release/v1.8.x] ", so that a backport is excluded like its
// original.
func (c Change) hasTitleLike(patterns []config.TitlePattern) bool {
	return slices.ContainsFunc(patterns, func(p config.TitlePattern) bool {
		return p.Matches(c.Title) || p.Matches(note.WithoutBackport(c.Title))
	})
}

// touchesOnly reports whether every file that the change touches matches one of the patterns from
// changelog.exclude.paths, as when a change only edits tests. It is false if the change's files are not known.
func (c Change) touchesOnly(rules config.Exclusions) bool {
	return len(c.Files) > 0 && lists.All(c.Files, rules.HasPath)
}

var botName = lazyregexp.New(`(?i)(^|[ \[_-])bot\]?($|@)|^(renovate|dependabot)`)

// IsBot guesses whether a login, a name or an address is a bot's: "github-actions[bot]", "Acme Bot" or "renovate", say.
// It helps to recognise automated dependency updates.
func IsBot(author string) bool { return botName.MatchString(author) }

// Overlap reports whether any of the labels or authors that a config lists is among those that a change has.
// It compares them as GitHub does: case does not count, and "dependabot" is also "@dependabot" and "dependabot[bot]".
func Overlap(configured, actual []string) bool {
	bare := func(name string) string { return strings.TrimPrefix(strings.TrimSuffix(name, "[bot]"), "@") }
	for _, wanted := range configured {
		for _, name := range actual {
			if name != "" && strings.EqualFold(bare(wanted), bare(name)) {
				return true
			}
		}
	}
	return false
}
