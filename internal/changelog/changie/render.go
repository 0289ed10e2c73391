package changie

import (
	"cmp"
	"maps"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Render returns the content of a release's file, as "changie batch" would write it.
func (c *Config) Render(b Batch) (string, error) {
	c.addReferencedEnv(b.Header + "\n" + b.Footer)
	release := c.releaseData(b)
	changes := release.Changes
	// The templates of a header or a footer may need custom fields that only fragments have, such as an author.
	// So they are not given the changes from other sources, such as titles and findings.
	release.Changes = lists.Filter(changes, Change.isFragment)
	if release.Changes == nil && changes != nil {
		release.Changes = []Change{} // A template's toJson would print nil as null.
	}

	// changie starts each part but the first on a new line, and adds the configured line ends to that.
	ends := c.Newlines
	w := &versionWriter{config: c}
	writePart(w, "versionFormat", c.VersionFormat, ends.BeforeVersion, ends.AfterVersion, release)
	writePart(w, "versionHeaderPath", b.Header, ends.BeforeHeaderFile+1, ends.AfterHeaderFile, release)
	writePart(w, "headerFormat", c.HeaderFormat, ends.BeforeHeaderTemplate+1, ends.AfterHeaderTemplate, release)
	w.writeChanges(changes)
	writePart(w, "footerFormat", c.FooterFormat, ends.BeforeFooterTemplate+1, ends.AfterFooterTemplate, release)
	writePart(w, "versionFooterPath", b.Footer, ends.BeforeFooterFile+1, ends.AfterFooterFile, release)
	return w.out.String() + lineEnds(ends.EndOfVersion) + lineEnds(ends.AfterReleaseNotes), w.firstErr
}

// RenderChanges writes changes under their headings as changie would, without a version's heading, header or footer.
func (c *Config) RenderChanges(changes []Change) (string, error) {
	w := &versionWriter{config: c}
	w.writeChanges(c.sortedChanges(changes))
	return w.out.String(), w.firstErr
}

// HeadingLines returns the heading that changie writes for each configured component and kind, such as "### Fixed", so
// that those headings can be recognised in an existing file. Of a heading with several lines, it returns the first. A
// template that fails is no error here, since that is reported when a release is rendered.
func (c *Config) HeadingLines() (components, kinds []string) {
	firstLine := func(setting, format string, data heading) string {
		data.Env = c.env
		written, _ := execute(c, setting, format, data)
		line, _, _ := strings.Cut(strings.TrimLeft(written, "\n"), "\n")
		return strings.TrimRight(line, " ")
	}

	for _, component := range c.Components {
		components = append(components, firstLine("componentFormat", c.ComponentFormat, heading{Component: component}))
	}
	if c.KindFormat != "" {
		for _, kind := range c.Kinds {
			kinds = append(kinds, firstLine("kindFormat", cmp.Or(kind.Format, c.KindFormat), heading{Kind: kind.Label}))
		}
	}
	return lists.Without(components, []string{""}), lists.Without(kinds, []string{""})
}

// versionWriter gathers the parts of a version's file, and keeps the first error of their templates.
type versionWriter struct {
	config   *Config
	out      strings.Builder
	firstErr error
}

// write appends a rendered part, such as a heading or an entry, to a version's file, with the given numbers of newlines
// before and after it. err is the error from rendering the part, if any. The first such error is kept, so that the
// caller checks only once, at the end.
func (w *versionWriter) write(part string, before, after int, err error) {
	w.out.WriteString(lineEnds(before) + part + lineEnds(after))
	if w.firstErr == nil {
		w.firstErr = err
	}
}

// writePart fills in one of the configuration's formats, and adds it to a version's file with some line ends before
// and after it. setting names the format in errors. A format that is not configured adds nothing, not even line ends.
func writePart[Data Version | heading](w *versionWriter, setting, format string, before, after int, data Data) {
	if format == "" {
		return
	}
	part, err := execute(w.config, setting, format, data)
	w.write(part, before, after, err)
}

// writeChanges appends the entries for some changes, which must be sorted, to a version's file. If the configuration has
// formats for the headings of components and kinds, it writes a heading before each entry whose component or kind
// differs from the previous entry's.
func (w *versionWriter) writeChanges(changes []Change) {
	c, ends := w.config, w.config.Newlines
	var lastComponent, lastKind string
	for _, change := range changes {
		if c.ComponentFormat != "" && change.Component != lastComponent {
			data := heading{Component: change.Component, Env: c.env}
			writePart(w, "componentFormat", c.ComponentFormat, ends.BeforeComponent+1, ends.AfterComponent, data)
			lastComponent = change.Component
			lastKind = ""
		}

		if c.KindFormat != "" && change.Kind != lastKind {
			kind, _ := c.KindNamed(change.Kind)
			data := heading{Kind: cmp.Or(kind.Label, change.Kind), Env: c.env}
			writePart(w, "kindFormat", cmp.Or(kind.Format, c.KindFormat), ends.BeforeKind+1, ends.AfterKind, data)
			lastKind = change.Kind
		}

		entry, err := c.RenderChange(change)
		w.write(entry, ends.BeforeChange+1, ends.AfterChange, err)
	}
}

// RenderChange renders one change's entry with changie's template, without any heading. If the template prints a value
// that the change lacks, as in "[#<no value>]", it returns a plain list item with the change's text instead.
func (c *Config) RenderChange(change Change) (string, error) {
	format := c.changeFormatOf(change.Kind)
	if !change.isFragment() {
		return c.renderNonFragment(format, change), nil
	}

	entry, err := execute(c, "changeFormat", format, change)
	if err != nil {
		return "", err
	}
	if showsMissingValue(entry) {
		return bareEntry(format, change), nil
	}
	return entry, nil
}

// changeFormatOf is the template for the entries of a kind: the kind's own, or else the global one.
func (c *Config) changeFormatOf(kindName string) string {
	kind, _ := c.KindNamed(kindName)
	// Without kindFormat, changie passes over the kinds' own formats too.
	if c.KindFormat == "" || kind.ChangeFormat == "" {
		return c.ChangeFormat
	}
	return kind.ChangeFormat
}

const (
	// noValue is what a template prints for a value that is missing.
	noValue = "<no value>"
	// unanswered stands for a value that only a fragment would have.
	// It is one character, so that no format can take it apart.
	unanswered = "\x00"
)

// renderNonFragment renders the entry of a change that did not come from a fragment, but from a title or a finding, say.
// Such a change may lack the component and custom fields that changie's template (format) expects. To detect that, the
// missing ones are set to a marker. If the template prints the marker, fails, or does not use the body, the result is a
// plain list item with the change's text.
func (c *Config) renderNonFragment(format string, change Change) string {
	custom := map[string]string{}
	maps.Copy(custom, change.Custom)
	for _, asked := range c.askedValues(change.Kind) {
		if custom[asked.Key] == "" {
			custom[asked.Key] = unanswered
		}
	}
	change.Custom = custom
	if change.Component == "" {
		change.Component = unanswered
	}

	entry, err := execute(c, "changeFormat", format, change)
	if err != nil || showsMissingValue(entry) || !strings.Contains(format, ".Body") {
		return bareEntry(format, change)
	}
	return entry
}

// showsMissingValue reports whether a rendered entry printed a value that its change does not have. That shows as Go's
// "<no value>", or as the marker that renderNonFragment puts in empty fields. Such an entry is not fit to publish.
func showsMissingValue(entry string) bool {
	return strings.Contains(entry, noValue) || strings.Contains(entry, unanswered)
}

// listMarker matches the bullet that opens a list item, with its indentation: "* " or "  - ".
var listMarker = lazyregexp.New(`(?m)^ *[*+-] `)

// bareEntry returns a change as a plain list item, for when changie's template (format) cannot render it properly. It
// uses the template's bullet, so that the item matches the others in its list.
func bareEntry(format string, change Change) string {
	bullet := cmp.Or(listMarker.FindString(format), "- ")
	return bullet + change.Bare
}
