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
	// Unreleased says that the heading marks the section as still to come, with or without a version.
	Unreleased bool
	// Heading is the heading's line, and Body what follows, with LF line ends and no blank lines around it.
	Heading, Body string
	// Head is the heading with its underline, and with the anchor above it.
	Head string

	start, headingAt, bodyStart, end int
	body                             []line
}

// Text is the whole section, with LF line ends.
func (s Section) Text() string { return strings.TrimRight(s.Head+"\n"+join(s.body), "\n") }

const versionPattern = `(\d+\.\d+\.\d+(?:-[0-9A-Za-z][0-9A-Za-z.-]*)?(?:\+[0-9A-Za-z.-]+)?)`

var (
	// A third-level heading, or one that starts with another word, needs more than a version in it to be a release.
	versionHeadings = []*regexp.Regexp{
		regexp.MustCompile(`^#{0,2}\s*(?i:version |release )?[\[*` + "`" + `]*[vV]?` + versionPattern),
		regexp.MustCompile(`^###\s*\[?[vV]?` + versionPattern + `(?:\]|\s*$|\s+[(/–—-])`),
		regexp.MustCompile(`^##? +\S+(?: +[–—-])?[ /@_-]\[?[vV]?` + versionPattern + `(?:\]|\s*$|\s+[(/–—-])`),
		regexp.MustCompile(`^##? +\[?[vV]?(\d+\.\d+)(?:\]|\s*$|\s+[(/–—-])`),
	}
	unreleasedHeading = regexp.MustCompile(`(?i)^#{0,3}\s*(\w+ )?[\[(]?unreleased\b`)
	// pendingHeading has the other names of the pending section, which count only above the releases.
	pendingHeading = regexp.MustCompile(`(?i)^#{2,3}\s*[\[(*_]*((v?next|upcoming|pending|future)( release| version| changes)?|(in )?development|head|main|master|tbd|` +
		`v?(x|major|\d+)\.(x|y|minor|\d+)\.(x|z|patch))[\])*_]*(\(\S*\))?([ (/–—-]+(y{4}-mm-dd|tbd|unreleased)\)?)?:?\s*$`)
	// noDate stands where the date will.
	noDate = regexp.MustCompile(`(?i)\b(unreleased|upcoming|tbd|y{4}-mm-dd)\b`)
	tag    = regexp.MustCompile(`</?[a-z][^<>]*>`)
)

func sectionAt(lines []line, b block) (Section, bool) {
	if b.kind != heading {
		return Section{}, false
	}
	text := tag.ReplaceAllString(lines[b.start].text, "")
	section := Section{Heading: lines[b.start].text, Unreleased: noDate.MatchString(text), start: b.start, headingAt: b.start, bodyStart: b.end}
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
	blocks := f.blocks()
	for i, b := range blocks {
		section, ok := sectionAt(f.lines, b)
		if !ok && b.kind == heading && len(sections) == 0 && pendingHeading.MatchString(section.Heading) {
			section.Unreleased, ok = true, true
		}
		if !ok {
			continue
		}
		if i > 0 && blocks[i-1].kind == anchor {
			section.start = blocks[i-1].start
		}
		section.Head = join(f.lines[section.start:section.bodyStart])
		sections = append(sections, section)
	}
	end := f.footer()
	for i := range slices.Backward(sections) {
		s := &sections[i]
		s.end = f.afterText(s.bodyStart, end)
		s.body = f.lines[s.bodyStart:s.end]
		s.Body = strings.TrimLeft(join(s.body), "\n")
		end = s.start
	}
	return sections
}

// footer is where the link definitions that end the file begin.
func (f *File) footer() int {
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
	// Head is the heading and the lines that go with it. Body follows it as it is, unless the section takes entries that are there.
	Head, Body string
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
			f.lines[s.headingAt].text = noDate.ReplaceAllLiteralString(s.Heading, o.Date)
		}
		return
	}
	at, text := f.placeFor(o, sections), o.Head+"\n"
	if len(sections) == 0 || at != sections[0].bodyStart || sections[0].Body == "" {
		text += o.Body
	}
	f.insertApart(at, textsOf(splitLines(strings.TrimRight(text, "\n"))))
}

func (f *File) placeFor(o Opening, sections []Section) int {
	if len(sections) == 0 {
		return f.afterText(0, f.footer())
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
	switch oldestFirst := IsOldestFirst(released); {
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

// IsOldestFirst reports whether a file has its newest release at the end.
func IsOldestFirst(sections []Section) bool {
	released := slices.DeleteFunc(slices.Clone(sections), func(s Section) bool { return s.Version == nil })
	rises := 0
	for i := 1; i < len(released); i++ {
		if released[i].Version.GreaterThan(released[i-1].Version) {
			rises++
		}
	}
	// One rise may be a backport, in a file that is kept by date.
	return rises > 1 && 2*rises > len(released)
}

// SplitHead takes the release's heading out of a section's text. It is empty if there is none for that version.
func SplitHead(text string, version *semver.Version) (head, rest string) {
	f := &File{lines: splitLines(text)}
	s, ok := f.Section(version)
	if !ok {
		return "", text
	}
	before := f.lines[:f.afterText(0, s.start)]
	return s.Head, join(slices.Concat(before, f.lines[s.bodyStart:])) + "\n"
}
