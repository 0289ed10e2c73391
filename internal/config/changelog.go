package config

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"
)

// Changelog is the section "changelog" of the config, for relbot changelog.
type Changelog struct {
	// File is the changelog. {version}, {major} and {minor} in it make a file for each version or line.
	File RootPath `yaml:"file"`
	// Template is a Go template for the changelog's sections.
	Template RootPath `yaml:"template"`
	// Fragments is the folder of go-changelog's fragments, or of plain ones.
	Fragments RootPath       `yaml:"fragments"`
	Style     ChangelogStyle `yaml:"style"`
	// Sources says where notes come from. Empty leaves that to what the repository keeps.
	Sources []NoteSource `yaml:"sources"`
	Exclude Exclusions   `yaml:"exclude"`
	// Types gives the kind of each note type that the project adds.
	Types map[string]NoteKind `yaml:"types"`
	// Repository is the address that links begin with.
	Repository WebAddress `yaml:"repository"`
	// KubernetesRange has each release's notes state the Kubernetes releases that it installs on.
	KubernetesRange bool `yaml:"kubernetesRange"`
}

// RootPath is a path inside the repository, written from its root.
type RootPath string

// Validate checks a path in the config, which has to be relative to the repository's root. It refuses one that is
// absolute, leaves the repository or is the root itself. It cleans any other in place, so that "./docs/" becomes
// "docs".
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

// Validate refuses anything but an http or https address without credentials,
// since it goes into the changelog's links. It takes off a final slash.
func (a *WebAddress) Validate() error {
	parsed, err := url.Parse(string(*a))
	isHTTP := err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http")
	if !isHTTP || parsed.Host == "" || parsed.User != nil {
		return errors.New("the repository must be an address such as https://github.com/OWNER/NAME, with no credentials")
	}
	*a = WebAddress(strings.TrimRight(parsed.String(), "/"))
	return nil
}

// ChangelogStyle names a built-in style.
type ChangelogStyle string

// Choices lists the changelog styles that the config may name.
func (ChangelogStyle) Choices() []string {
	return []string{"hashicorp", "pulumi", "keepachangelog", "github"}
}

// NoteSource is a place where notes are found.
type NoteSource string

// Choices lists the sources of notes that the config may name. Where
// several describe one change, the one that is earliest in this list wins.
func (NoteSource) Choices() []string {
	return []string{"fragments", "changie", "bodies", "conventional-commits", "titles", "subjects", "schema"}
}

// NoteKind says what a note means to users.
type NoteKind string

// Choices lists the kinds of notes that the config may name, the most important first.
func (NoteKind) Choices() []string {
	return []string{
		"breaking", "security", "note", "feature", "enhancement", "deprecation",
		"bug", "hotfix", "docs", "dependency", "other", "none",
	}
}
