package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"
)

// Changelog is the section "changelog" of the config, for relbot changelog.
type Changelog struct {
	// File is the changelog, Template a Go template for its sections, and Fragments the folder of go-changelog fragments.
	File      RootPath       `yaml:"file"`
	Template  RootPath       `yaml:"template"`
	Fragments RootPath       `yaml:"fragments"`
	Style     ChangelogStyle `yaml:"style"`
	// Sources says where notes come from. Empty leaves that to what the repository keeps.
	Sources []NoteSource `yaml:"sources"`
	Exclude Exclusions   `yaml:"exclude"`
	// Types gives the kind of each note type that the project adds.
	Types map[string]NoteKind `yaml:"types"`
	// Repository is the address that links begin with.
	Repository WebAddress `yaml:"repository"`
}

// Path is the changelog's path from the repository's root.
func (c Changelog) Path() string { return cmp.Or(string(c.File), defaultChangelog) }

const defaultChangelog = "CHANGELOG.md"

// RootPath is a path inside the repository, written from its root.
type RootPath string

// Validate checks the path, and cleans it.
func (p *RootPath) Validate() error {
	cleaned := path.Clean(string(*p))
	if cleaned == "." || !fs.ValidPath(cleaned) {
		return fmt.Errorf("%q is not a path inside the repository, written from its root", string(*p))
	}
	*p = RootPath(cleaned)
	return nil
}

// WebAddress is the address of a repository's page.
type WebAddress string

// Validate checks the address, and takes off a final slash.
func (a *WebAddress) Validate() error {
	parsed, err := url.Parse(string(*a))
	if err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return errors.New("the repository must be an address such as https://github.com/OWNER/NAME, with no credentials")
	}
	*a = WebAddress(strings.TrimRight(parsed.String(), "/"))
	return nil
}

// ChangelogStyle names a built-in style.
type ChangelogStyle string

// Choices lists the styles.
func (ChangelogStyle) Choices() []string {
	return []string{"hashicorp", "pulumi", "keepachangelog", "github"}
}

// NoteSource is a place where notes are found.
type NoteSource string

// Choices lists the sources. Where several describe one change, the earliest wins.
func (NoteSource) Choices() []string {
	return []string{"fragments", "changie", "bodies", "conventional-commits", "titles", "subjects", "schema"}
}

// NoteKind says what a note means to users.
type NoteKind string

// Choices lists the kinds, the most important first.
func (NoteKind) Choices() []string {
	return []string{"breaking", "security", "note", "feature", "enhancement", "deprecation", "bug", "hotfix", "docs", "dependency", "other", "none"}
}
