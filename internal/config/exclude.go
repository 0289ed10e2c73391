package config

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// Exclusions say which changes get no entry in the changelog.
type Exclusions struct {
	// Authors are logins, or the names or addresses that git has.
	Authors []string       `yaml:"authors"`
	Titles  []TitlePattern `yaml:"titles"`
	Labels  []string       `yaml:"labels"`
	// Paths exclude a change that touches nothing else.
	Paths []PathPattern `yaml:"paths"`
}

// TitlePattern is a regular expression that is looked for in a title, without regard to case.
type TitlePattern string

// loneCharacterClass matches a pattern such as "[skip ci]" or "^[docs]". It was
// meant as literal text, but as a regular expression it is a class of letters.
var loneCharacterClass = lazyregexp.New(`^\^?\[[\w ]{3,}\]$`)

// Validate checks one pattern of changelog.exclude.titles. It refuses a malformed regular expression, and two mistakes
// that would exclude nearly every change: an empty pattern, and one such as "[skip ci]", whose brackets make a
// character class.
func (p TitlePattern) Validate() error {
	if _, err := regexp.Compile(string(p)); err != nil {
		return fmt.Errorf("a title is a regular expression: %w", err)
	}

	switch {
	case p == "":
		return errors.New("an empty title would exclude every change")
	case loneCharacterClass.MatchString(string(p)):
		escaped := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(string(p))
		return fmt.Errorf("a title is a regular expression, so %s matches any one of those letters; write '%s'", p, escaped)
	}
	return nil
}

// Matches reports whether the regular expression is found anywhere in a title, without regard to case.
func (p TitlePattern) Matches(title string) bool {
	matches, _ := regexp.MatchString("(?i)"+string(p), title) // Validate has compiled it.
	return matches
}

// PathPattern is a file, a folder or a glob, from the repository's root.
// A glob without a slash applies in every folder.
type PathPattern string

// Validate checks one pattern of changelog.exclude.paths. It refuses a malformed glob, and a pattern that is empty or
// names the whole repository. It cleans any other in place, so that "/docs/" becomes "docs".
func (p *PathPattern) Validate() error {
	cleaned := strings.TrimPrefix(path.Clean(string(*p)), "/")
	if *p == "" || cleaned == "." || !doublestar.ValidatePattern(cleaned) {
		return fmt.Errorf("%q is not a file, a folder or a pattern such as docs/**/*.md", string(*p))
	}
	*p = PathPattern(cleaned)
	return nil
}

// Matches reports whether a pattern of changelog.exclude.paths matches a file, or a folder above it. A pattern with a
// "*" and no slash, such as "*.md", applies in every folder.
func (p PathPattern) Matches(file string) bool {
	glob := string(p)
	if strings.Contains(glob, "*") && !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
}

// HasPath reports whether any pattern of changelog.exclude.paths matches a file or a folder.
func (e Exclusions) HasPath(file string) bool {
	return slices.ContainsFunc(e.Paths, func(pattern PathPattern) bool { return pattern.Matches(file) })
}
