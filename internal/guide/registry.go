package guide

import (
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file fits a guide to the Terraform registry, and to tfplugindocs, which makes the registry's pages from templates.

// IsRegistryPage reports whether the guide is for a Terraform provider, and a path is in a folder from which the
// registry or tfplugindocs takes a provider's guides.
func (g *Guide) IsRegistryPage(path string) bool {
	folder := filepath.Dir(path)
	parent := filepath.Base(filepath.Dir(folder))
	isAmongGuides := filepath.Base(folder) == "guides" && (parent == "docs" || parent == "templates")
	return isAmongGuides && g.hasFormat(schema.Terraform)
}

// frontMatter returns the YAML that opens a guide in the registry, between its two rules. The registry lists a guide
// by its page_title, and one with an empty subcategory under "Guides".
func (g *Guide) frontMatter() string {
	description := "What changes in this upgrade, and how to adapt your configuration."
	if g.From != "" {
		description = "What changes from " + g.From + " to " + g.To + ", and how to adapt your configuration."
	}

	encoded := encodeYAML(
		yamlEntry{"page_title", yamlQuoted(plainTitleOf(g.From, g.To))},
		yamlEntry{"subcategory", yamlQuoted("")},
		yamlEntry{"description", yamlQuoted(description)},
	)
	return "---\n" + encoded + "---"
}

// frontMatterAtStart matches the front matter of a file. Its first line that is no comment has to be a key, since a
// text may open with a horizontal rule too. It need not be valid YAML, as a template's may not be.
var frontMatterAtStart = lazyregexp.New(`\A---[ \t]*\n(?:[ \t]*(?:#.*)?\n)*["']?[\w-]+["']?:(?:.*\n)+?---[ \t]*(?m:$)`)

// cutFrontMatter divides a file's text into its front matter, which may be empty, and the rest. Front matter is no
// Markdown, so an update keeps it out of the merge and puts it back as it was.
func cutFrontMatter(content string) (frontMatter, rest string) {
	frontMatter = frontMatterAtStart.FindString(content)
	return frontMatter, content[len(frontMatter):]
}

// isTemplate reports whether tfplugindocs would run a file of this name as a Go template.
func isTemplate(name string) bool { return filepath.Ext(name) == ".tmpl" }

// escapeForTemplate returns the Go template that prints a text. A maintainer's note may well quote a Helm chart's braces.
func escapeForTemplate(markdown string) string { return strings.ReplaceAll(markdown, "{{", `{{"{{"}}`) }
