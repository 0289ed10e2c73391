package changelog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
)

// Change is a pull request or a commit, as far as changelog.exclude goes.
type Change struct {
	Title string
	// Authors are the names that its author goes by: a login, and git's name and address.
	Authors, Labels []string
	// Files are all that it touches.
	Files []string
}

// ExcludedBy is the key of the list that excludes the change, or "".
func (c Change) ExcludedBy(rules config.Exclusions) string {
	isOutside := func(file string) bool {
		return !slices.ContainsFunc(rules.Paths, func(p config.PathPattern) bool { return p.Matches(file) })
	}
	switch {
	case Overlap(rules.Authors, c.Authors):
		return "authors"
	case slices.ContainsFunc(rules.Titles, func(p config.TitlePattern) bool {
		return p.Matches(c.Title) || p.Matches(note.WithoutBackport(c.Title))
	}):
		return "titles"
	case Overlap(rules.Labels, c.Labels):
		return "labels"
	case len(c.Files) > 0 && !slices.ContainsFunc(c.Files, isOutside):
		return "paths"
	}
	return ""
}

var botName = regexp.MustCompile(`(?i)(^|[ \[_-])bot\]?($|@)|^(renovate|dependabot)`)

// IsBot tells a bot by its login, its name or its address.
func IsBot(author string) bool { return botName.MatchString(author) }

// Overlap compares names as GitHub does: without case, and "dependabot" is "dependabot[bot]".
func Overlap(configured, actual []string) bool {
	bare := func(name string) string { return strings.TrimPrefix(strings.TrimSuffix(name, "[bot]"), "@") }
	return slices.ContainsFunc(configured, func(a string) bool {
		return slices.ContainsFunc(actual, func(b string) bool { return b != "" && strings.EqualFold(bare(a), bare(b)) })
	})
}
