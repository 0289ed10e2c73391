package chloggen

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Marker is the line of a changelog below which chloggen puts each release.
const Marker = "<!-- next version -->"

// summary is a release. Users' templates know the fields by these names.
type summary struct {
	Version                                                              string
	BreakingChanges, Deprecations, NewComponents, Enhancements, BugFixes []Fragment
}

// readSummaryTemplate parses the repository's own template for a release, if the configuration names one.
func (c *Config) readSummaryTemplate(ctx context.Context, files tree.Files) error {
	if c.SummaryTemplate == "" {
		return nil
	}
	name := path.Clean(c.SummaryTemplate)
	raw, err := files.ReadFile(ctx, name)
	if err != nil {
		return err
	}
	if raw == nil {
		return fmt.Errorf("%s: summary_template names %s, and there is no such file", c.File, name)
	}
	content, err := source.Decode(raw)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}

	format := strings.ReplaceAll(string(content), "\r\n", "\n")
	c.summary, err = template.New(name).Funcs(template.FuncMap{"indent": indent}).Parse(format)
	return err
}

// indent puts spaces before every line of a text. Like chloggen's function of that name, it spares no empty line.
func indent(spaces int, s string) string {
	margin := strings.Repeat(" ", max(spaces, 0))
	return margin + strings.ReplaceAll(s, "\n", "\n"+margin)
}

// Render returns the text that "chloggen update" would put into the changelog for a release, laid out by the
// repository's template if it has one. version is what the heading says. The fragments of each type keep their order.
func (c *Config) Render(version string, fragments []Fragment) (string, error) {
	byType := lists.ByKey(fragments, func(f Fragment) string { return f.ChangeType })
	release := summary{
		Version:         version,
		BreakingChanges: byType[Breaking],
		Deprecations:    byType[Deprecation],
		NewComponents:   byType[NewComponent],
		Enhancements:    byType[Enhancement],
		BugFixes:        byType[BugFix],
	}
	if c.summary == nil {
		return release.inUsualLayout(), nil
	}

	var out strings.Builder
	err := c.summary.Execute(&out, release)
	// Templates take a component and issues for granted, so without them they print empty backticks or parentheses.
	isIncomplete := func(f Fragment) bool { return f.Component == "" || len(f.Issues) == 0 }
	if slices.ContainsFunc(fragments, isIncomplete) {
		return withoutEmptyParts.Replace(out.String()), err
	}
	return out.String(), err
}

// withoutEmptyParts removes what a template prints around a component or a list of issues that an entry lacks, as one
// that was made from a schema change does.
var withoutEmptyParts = strings.NewReplacer("- ``: ", "- ", " ()\n", "\n")

// inUsualLayout lays a release out as chloggen does where the repository has no template of its own.
func (s summary) inUsualLayout() string {
	groups := []struct {
		sign, title string
		fragments   []Fragment
	}{
		{"🛑", "Breaking changes", s.BreakingChanges},
		{"🚩", "Deprecations", s.Deprecations},
		{"🚀", "New components", s.NewComponents},
		{"💡", "Enhancements", s.Enhancements},
		{"🧰", "Bug fixes", s.BugFixes},
	}

	var out strings.Builder
	fmt.Fprintf(&out, "\n## %s\n", s.Version)
	for _, group := range groups {
		if len(group.fragments) > 0 {
			fmt.Fprintf(&out, "\n### %s %s %s\n\n", group.sign, group.title, group.sign)
		}
		for _, f := range group.fragments {
			out.WriteString(f.asItem())
		}
	}
	return out.String()
}

// asItem writes a fragment as a list item, such as "- `agent`: Start faster. (#1, #2)".
func (f Fragment) asItem() string {
	item := "- "
	if f.Component != "" {
		item += "`" + f.Component + "`: "
	}
	item += f.Note
	if len(f.Issues) > 0 {
		links := lists.Map(f.Issues, func(number int) string { return "#" + strconv.Itoa(number) })
		item += " (" + strings.Join(links, ", ") + ")"
	}
	if f.SubText != "" {
		item += "\n" + indent(2, f.SubText)
	}
	return item + "\n"
}
