package edit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Section is one release in a changelog.
type Section struct {
	// Version is nil for a plain Unreleased section.
	Version *semver.Version
	// Unreleased says that the heading holds that word, with or without a version.
	Unreleased bool
	// Heading is the heading's line, and Body what follows, with LF line ends and no blank lines around it.
	Heading, Body string

	start, bodyStart, end int
}

const versionPattern = `(\d+\.\d+\.\d+(?:-[0-9A-Za-z][0-9A-Za-z.-]*)?(?:\+[0-9A-Za-z.-]+)?)`

var (
	// A third-level heading, or one that starts with another word, needs more than a version in it to be a release.
	versionHeadings = []*regexp.Regexp{
		regexp.MustCompile(`^#{0,2}\s*(?i:version |release )?[\[*` + "`" + `]*[vV]?` + versionPattern),
		regexp.MustCompile(`^###\s*\[?[vV]?` + versionPattern + `(?:\]|\s*$|\s+[(/–—-])`),
		regexp.MustCompile(`^##? +\S+(?: +[–—-])?[ /@]\[?[vV]?` + versionPattern + `(?:\]|\s*$|\s+[(/–—-])`),
		regexp.MustCompile(`^##? +\[?[vV]?(\d+\.\d+)(?:\]|\s*$|\s+[(/–—-])`),
	}
	unreleasedHeading = regexp.MustCompile(`(?i)^#{0,3}\s*(\w+ )?[\[(]?unreleased\b`)
	unreleasedWord    = regexp.MustCompile(`(?i)\bunreleased\b`)
)

func sectionAt(lines []line, b block) (Section, bool) {
	text := lines[b.start].text
	section := Section{Heading: text, Unreleased: unreleasedWord.MatchString(text), start: b.start, bodyStart: b.end}
	if b.kind != heading {
		return section, false
	}
	for _, pattern := range versionHeadings {
		if match := pattern.FindStringSubmatch(text); match != nil {
			var err error
			if section.Version, err = semver.NewVersion(match[1]); err == nil {
				return section, true
			}
		}
	}
	return section, unreleasedHeading.MatchString(text)
}

// Sections lists the releases in the order of the file. A heading that names no version belongs to the release above it.
func (f *File) Sections() []Section {
	var sections []Section
	blocks := blocksOf(f.lines)
	for _, b := range blocks {
		if section, ok := sectionAt(f.lines, b); ok {
			sections = append(sections, section)
		}
	}
	end := f.footer(blocks)
	for i := range slices.Backward(sections) {
		s := &sections[i]
		s.end = f.afterText(s.bodyStart, end)
		s.Body = strings.TrimLeft(join(f.lines[s.bodyStart:s.end]), "\n")
		end = s.start
	}
	return sections
}

// footer is where the link definitions that end the file begin.
func (f *File) footer(blocks []block) int {
	start := len(f.lines)
	for _, b := range slices.Backward(blocks) {
		if linkDefinition.MatchString(f.lines[b.start].text) {
			start = b.start
		} else if b.kind != comment {
			break
		}
	}
	return start
}

// Section finds a version's section. A nil version stands for the unreleased changes.
func (f *File) Section(version *semver.Version) (Section, bool) {
	for i, s := range f.Sections() {
		if version == nil && s.Unreleased && (i == 0 || s.Version == nil) || version != nil && s.Version != nil && s.Version.Equal(version) {
			return s, true
		}
	}
	return Section{}, false
}

// Opening describes a section to open.
type Opening struct {
	// Version is nil for the unreleased changes.
	Version *semver.Version
	Heading string
	// Date replaces the word in a heading such as "1.2.0 (Unreleased)" at the top of the file.
	Date string
	// TakeUnreleased makes what stands under Unreleased part of the release, if it is the newest.
	TakeUnreleased bool
}

// Open makes sure that the file has a section for a version, in its place by version order.
func (f *File) Open(o Opening) {
	sections := f.Sections()
	if s, ok := f.Section(o.Version); ok {
		if o.Version != nil && s.Unreleased && s.start == sections[0].start {
			f.lines[s.start].text = unreleasedWord.ReplaceAllLiteralString(s.Heading, o.Date)
		}
		return
	}
	f.insertApart(f.placeFor(o, sections), []string{o.Heading})
}

func (f *File) placeFor(o Opening, sections []Section) int {
	if len(sections) == 0 {
		return f.afterText(0, f.footer(blocksOf(f.lines)))
	}
	if o.Version == nil {
		return sections[0].start
	}
	released := slices.DeleteFunc(slices.Clone(sections), func(s Section) bool { return s.Version == nil })
	var previous *Section
	newest := true
	for i, s := range released {
		if s.Version.GreaterThan(o.Version) {
			newest = false
		} else if previous == nil || s.Version.GreaterThan(previous.Version) {
			previous = &released[i]
		}
	}
	unreleased := slices.IndexFunc(sections, func(s Section) bool { return s.Version == nil })
	switch oldestFirst := isOldestFirst(released); {
	case newest && o.TakeUnreleased && unreleased == 0 && !oldestFirst:
		return sections[0].bodyStart
	case oldestFirst && previous != nil:
		return previous.end
	case oldestFirst, newest && len(released) > 0:
		return released[0].start
	case previous != nil:
		return previous.start
	}
	return sections[len(sections)-1].end
}

func isOldestFirst(released []Section) bool {
	rises := 0
	for i := 1; i < len(released); i++ {
		if released[i].Version.GreaterThan(released[i-1].Version) {
			rises++
		}
	}
	// One rise may be a backport, in a file that is kept by date.
	return rises > 1 && 2*rises > len(released)
}

// SplitHeading takes the release heading out of a section's text. It is empty if there is none for that version.
func SplitHeading(text string, version *semver.Version) (heading, rest string) {
	f := &File{lines: splitLines(text)}
	s, ok := f.Section(version)
	if !ok || s.bodyStart != s.start+1 {
		return "", text
	}
	return s.Heading, join(slices.Delete(f.lines, s.start, s.bodyStart))
}
