package edit

import (
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Link defines the link of a heading such as "[1.2.0]", in version order among the others, unless it is defined.
func (f *File) Link(label, url string) {
	version, _ := semver.NewVersion(label)
	before, last := -1, -1
	for _, b := range f.blocks() {
		if b.kind != definition {
			continue
		}
		match := linkDefinition.FindStringSubmatch(f.lines[b.start].text)
		if strings.EqualFold(match[1], label) {
			return
		}
		other, err := semver.NewVersion(match[1])
		isVersion := err == nil && strings.Contains(match[1], ".")
		if isVersion || isUnreleasedLabel(match[1]) {
			last = b.end
		}
		if before < 0 && isVersion && (version == nil || other.LessThan(version)) {
			before = b.start
		}
	}
	switch definition := []string{"[" + label + "]: " + url}; {
	case before >= 0:
		f.insert(before, definition)
	case last >= 0:
		f.insert(last, definition)
	default:
		f.insertApart(len(f.lines), definition)
	}
}

// definesReleaseLink reports whether a line defines the link of a heading such as "[1.2.0]" or "[Unreleased]".
func definesReleaseLink(line string) bool {
	match := linkDefinition.FindStringSubmatch(line)
	if match == nil {
		return false
	}
	_, isVersion := versioning.ParseTag(match[1])
	return isVersion || isUnreleasedLabel(match[1])
}

func isUnreleasedLabel(label string) bool {
	return strings.EqualFold(label, "unreleased") || pendingHeading.MatchString("## "+label)
}

// Definition is the address that the file gives a label, or "".
func (f *File) Definition(label string) string {
	for _, b := range f.blocks() {
		if match := linkDefinition.FindStringSubmatch(f.lines[b.start].text); b.kind == definition && strings.EqualFold(match[1], label) {
			return match[2]
		}
	}
	return ""
}

var comparedFrom = regexp.MustCompile(`(/compare/)\S+?(\.{2,3}[^.\s]\S*)`)

// MoveUnreleasedLink makes the Unreleased link compare from tag.
func (f *File) MoveUnreleasedLink(tag string) {
	for _, b := range f.blocks() {
		l := &f.lines[b.start]
		if match := linkDefinition.FindStringSubmatch(l.text); match != nil && isUnreleasedLabel(match[1]) {
			if at := comparedFrom.FindStringSubmatchIndex(l.text); at != nil {
				l.text = l.text[:at[3]] + tag + l.text[at[4]:]
			}
		}
	}
}
