package edit

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Opening describes a section to open.
type Opening struct {
	// Version is nil for the unreleased changes.
	Version *semver.Version
	// Head is the heading and the lines that go with it.
	// Body follows it as it is, unless the section takes entries that are there.
	Head, Body string
	// Date replaces the word in a heading such as "1.2.0 (Unreleased)" at the top of the file.
	Date string
	// TakeUnreleased makes what stands under Unreleased part of the release, if it is the newest.
	TakeUnreleased bool
}

// Open makes sure that the changelog has a section for a version, and inserts a new one in version order. An existing
// section is left as it is, except that a top one such as "1.2.0 (Unreleased)" gets the date in place of "Unreleased".
func (f *File) Open(o Opening) {
	sections := f.Sections()
	if existing, ok := f.Section(o.Version); ok {
		isTop := existing.start == sections[0].start
		if o.Version != nil && existing.Unreleased && isTop {
			f.lines[existing.headingAt].text = noDate.ReplaceAllLiteralString(existing.Heading, o.Date)
		}
		return
	}

	at := f.indexForSection(o, sections)
	text := o.Head + "\n"
	// Directly below the Unreleased heading, the new heading takes over the entries that are there.
	takesEntries := len(sections) > 0 && at == sections[0].bodyStart && sections[0].Body != ""
	if !takesEntries {
		text += o.Body
	}
	f.insertApart(at, textsOf(splitLines(strings.TrimRight(text, "\n"))))
}

// indexForSection returns the index of the line before which a new section goes. The Unreleased section, which has no
// version, goes at the top. A release goes next to the highest version below its own, whether the file is ordered
// newest or oldest first, so that a backport such as 1.4.3 lands beside 1.4.2.
func (f *File) indexForSection(o Opening, sections []Section) int {
	if len(sections) == 0 {
		return f.endOfText(0, f.footerStart())
	}
	if o.Version == nil {
		return sections[0].start
	}

	released := lists.Filter(sections, Section.hasVersion)
	previous, hasPrevious := highestUpTo(released, o.Version)
	if IsOldestFirst(released) {
		if hasPrevious {
			return previous.end
		}
		return released[0].start
	}

	isNewest := !slices.ContainsFunc(released, func(s Section) bool { return s.Version.GreaterThan(o.Version) })
	switch {
	case isNewest && o.TakeUnreleased && !sections[0].hasVersion():
		// The new heading goes between the Unreleased heading and its entries, which thereby become the release's.
		return sections[0].bodyStart
	case isNewest && len(released) > 0:
		return released[0].start
	case hasPrevious:
		return previous.start
	default:
		return sections[len(sections)-1].end
	}
}

// highestUpTo returns the section with the highest version that is not above limit, which is the one that a new section
// for limit goes next to. Every section in released must have a version.
func highestUpTo(released []Section, limit *semver.Version) (highest Section, found bool) {
	for _, s := range released {
		if s.Version.GreaterThan(limit) {
			continue
		}
		if !found || s.Version.GreaterThan(highest.Version) {
			highest = s
			found = true
		}
	}
	return highest, found
}
