package edit

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Section is one release in a changelog.
type Section struct {
	// Version is nil for a plain Unreleased section.
	Version *semver.Version
	// Unreleased says that the heading marks the section as still to come, with or without a version.
	Unreleased bool
	// Heading is the heading's line, and Body what follows, with LF line ends and no blank lines around it.
	Heading, Body string
	// Head is the heading with its underline, and with the anchor above it.
	Head string

	// These are indexes of the file's lines. Head is [start, bodyStart), and body is [bodyStart, end).
	start, headingAt, bodyStart, end int
	body                             []line
}

// Text is the whole section, with LF line ends.
func (s Section) Text() string { return strings.TrimRight(s.Head+"\n"+joinLines(s.body), "\n") }

// AlsoNames reports whether the heading gives the release a second version, as "## v1.2.0/v0.8.0" does, and that is the
// one with the given number. A repository whose modules have different versions may be tagged with either.
func (s Section) AlsoNames(number string) bool {
	if !s.hasVersion() {
		return false
	}
	// second is what follows "1.2.0/", and is empty for a heading with one version.
	_, second, _ := strings.Cut(s.Heading, s.Version.Original()+"/")
	rest, beginsWithNumber := strings.CutPrefix(strings.TrimPrefix(second, "v"), number)
	// Neither 0.8.10 nor 0.8.1-rc.1 is 0.8.1.
	versionGoesOn := rest != "" && strings.ContainsAny(rest[:1], "0123456789-")
	return number != "" && beginsWithNumber && !versionGoesOn
}

// headHas reports whether the file's line at an index is the section's heading, or its underline or anchor.
func (s Section) headHas(index int) bool { return s.start <= index && index < s.bodyStart }

// bodyHas reports whether the file's line at an index is in the section, below its heading.
func (s Section) bodyHas(index int) bool { return s.bodyStart <= index && index < s.end }

// hasVersion reports whether the section's heading names a version, which a plain Unreleased heading does not.
func (s Section) hasVersion() bool { return s.Version != nil }

var (
	// unreleasedHeading matches "## Unreleased", "## [Unreleased]" or "## acme (unreleased)".
	unreleasedHeading = lazyregexp.New(`(?i)^#{0,3}\s*(\w+ )?[\[(]?unreleased\b`)
	// pendingHeading matches the other names of the unreleased section, which count only above the releases:
	// "## Next", "## Upcoming changes", "## main" or "## [X.Y.Z] - YYYY-MM-DD".
	pendingHeading = lazyregexp.New(`(?i)^#{2,3}\s*[\[(*_]*(` +
		`(v?next|upcoming|pending|future)( release| version| changes)?|(in )?development|head|main|master|tbd|` +
		`v?(x|major|\d+)\.(x|y|minor|\d+)\.(x|z|patch)` +
		`)[\])*_]*(\(\S*\))?([ (/–—-]+(y{4}-mm-dd|tbd|unreleased)\)?)?:?\s*$`)
	// noDate matches the word that stands in a heading where the date will, as in "1.2.0 (Unreleased)" or "1.2.0 - TBD".
	noDate = lazyregexp.New(`(?i)\b(unreleased|upcoming|tbd|y{4}-mm-dd)\b`)
	// htmlTag matches an opening or a closing tag, such as the <small> around a heading's words.
	htmlTag = lazyregexp.New(`</?[a-z][^<>]*>`)
)

// Sections lists the releases, and any unreleased section, in the order of the file.
func (f *File) Sections() []Section {
	sections := f.sectionHeads()

	// Each section runs up to the next, and the last one up to the link definitions.
	end := f.footerStart()
	for i := range slices.Backward(sections) {
		s := &sections[i]
		s.end = f.endOfText(s.bodyStart, end)
		s.body = f.lines[s.bodyStart:s.end]
		s.Body = strings.TrimLeft(joinLines(s.body), "\n")
		end = s.start
	}
	return sections
}

// sectionHeads finds the headings that open a release or the unreleased changes, and returns those sections without
// their bodies. Any other heading belongs to the release above it. One such as "## Next"
// stands for the unreleased changes only if it is above all the releases.
func (f *File) sectionHeads() []Section {
	var sections []Section
	blocks := f.blocks()
	for i, b := range blocks {
		if b.kind != heading {
			continue
		}
		written := f.lines[b.start].text
		text := htmlTag.ReplaceAllString(written, "")
		section := Section{
			Version:    versioning.InHeading(text),
			Unreleased: noDate.MatchString(text),
			Heading:    written,
			start:      b.start,
			headingAt:  b.start,
			bodyStart:  b.end,
		}

		if !section.hasVersion() && !unreleasedHeading.MatchString(text) {
			if len(sections) > 0 || !pendingHeading.MatchString(written) {
				continue
			}
			section.Unreleased = true
		}

		if i > 0 && blocks[i-1].kind == anchor {
			section.start = blocks[i-1].start
		}
		section.Head = joinLines(f.lines[section.start:section.bodyStart])
		sections = append(sections, section)
	}
	return sections
}

// footerStart returns the index of the line at which the link definitions at the end of the file begin, such as
// "[1.2.0]: URL". They belong to no section, so the last section ends there. Comments may stand among them. If there
// are none, it returns the number of lines.
func (f *File) footerStart() int {
	start := len(f.lines)
	for _, b := range slices.Backward(f.blocks()) {
		if b.kind == definition {
			start = b.start
		} else if b.kind != comment {
			break
		}
	}
	return start
}

// Section returns a version's section of the changelog, and whether there is one. A nil version asks for the unreleased
// changes. A heading with a version, such as "1.2.0 (Unreleased)", counts as those only if it is the first in the file.
func (f *File) Section(version *semver.Version) (Section, bool) {
	for i, s := range f.Sections() {
		var matches bool
		if version == nil {
			matches = s.Unreleased && (i == 0 || !s.hasVersion())
		} else {
			matches = s.hasVersion() && s.Version.Equal(version)
		}
		if matches {
			return s, true
		}
	}
	return Section{}, false
}

// IsOldestFirst reports whether a changelog has its newest release at the end, so that new sections belong there. That
// is so if most versions are higher than the one above them.
func IsOldestFirst(sections []Section) bool {
	released := lists.Filter(sections, Section.hasVersion)
	rises := 0
	for i := 1; i < len(released); i++ {
		if released[i].Version.GreaterThan(released[i-1].Version) {
			rises++
		}
	}
	// One rise may be a backport, in a file that is kept by date.
	return rises > 1 && 2*rises > len(released)
}

// SplitHead splits the rendered text of a release into the heading that names its version, and all the other lines. It
// is for the output of a user's template or of changie's formats, where the heading may be anywhere. head is "" if
// there is no such heading.
func SplitHead(text string, version *semver.Version) (head, rest string) {
	f := &File{lines: splitLines(text)}
	s, ok := f.Section(version)
	if !ok {
		return "", text
	}
	above := f.lines[:f.endOfText(0, s.start)]
	below := f.lines[s.bodyStart:]
	return s.Head, joinLines(slices.Concat(above, below)) + "\n"
}
