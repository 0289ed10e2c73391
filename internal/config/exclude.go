package config

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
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
var loneCharacterClass = regexp.MustCompile(`^\^?\[[\w ]{3,}\]$`)

// Validate refuses a pattern that is malformed, or that would exclude nearly everything by mistake.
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

// Validate refuses a malformed glob, and a pattern that is empty or names the whole
// repository. It puts any other in its shortest form, without a leading slash.
func (p *PathPattern) Validate() error {
	cleaned := strings.TrimPrefix(path.Clean(string(*p)), "/")
	if *p == "" || cleaned == "." || !doublestar.ValidatePattern(cleaned) {
		return fmt.Errorf("%q is not a file, a folder or a pattern such as docs/**/*.md", string(*p))
	}
	*p = PathPattern(cleaned)
	return nil
}

// Matches reports whether the pattern names a file, or a folder above it.
// A glob without a slash, such as "*.md", applies in every folder.
func (p PathPattern) Matches(file string) bool {
	glob := string(p)
	if strings.Contains(glob, "*") && !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
}
