package edit

import (
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Link adds the line "[label]: url" that makes a heading such as "[1.2.0]" or "[Unreleased]" a link, unless the file
// has one for that label. To keep these lines newest first, it goes above that of the first lower version, or else
// below those of the other releases, or else at the end of the file.
func (f *File) Link(label, url string) {
	version, _ := semver.NewVersion(label) // It is nil for "Unreleased", which goes above every version.

	// These are indexes of lines, and -1 until such a line is found.
	aboveLower, belowLast := -1, -1
	for _, existing := range f.linkDefinitions() {
		if strings.EqualFold(existing.label, label) {
			return
		}

		other, err := semver.NewVersion(existing.label)
		// Without a dot, a label such as "12" is an issue's.
		isVersion := err == nil && strings.Contains(existing.label, ".")
		if isVersion || isUnreleasedLabel(existing.label) {
			belowLast = existing.end
		}
		isLower := isVersion && (version == nil || other.LessThan(version))
		if isLower && aboveLower < 0 {
			aboveLower = existing.start
		}
	}

	added := []string{"[" + label + "]: " + url}
	switch {
	case aboveLower >= 0:
		f.insert(aboveLower, added)
	case belowLast >= 0:
		f.insert(belowLast, added)
	default:
		f.insertApart(len(f.lines), added)
	}
}

// definedLink is a line such as "[1.2.0]: https://a.example".
type definedLink struct {
	block
	label, url string
}

// linkDefinitions lists the lines such as "[1.2.0]: https://a.example" that are outside code and comments, in order.
func (f *File) linkDefinitions() []definedLink {
	var links []definedLink
	for _, b := range f.blocks() {
		if b.kind == definition {
			match := linkDefinition.FindStringSubmatch(f.lines[b.start].text)
			links = append(links, definedLink{block: b, label: match[1], url: match[2]})
		}
	}
	return links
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

// isUnreleasedLabel reports whether a link's label is that of the unreleased changes, such as "Unreleased" or "Next".
func isUnreleasedLabel(label string) bool {
	return strings.EqualFold(label, "unreleased") || pendingHeading.MatchString("## "+label)
}

// Definition is the address that the file gives a label in a line such as "[1.2.0]: URL", or "".
func (f *File) Definition(label string) string {
	for _, link := range f.linkDefinitions() {
		if strings.EqualFold(link.label, label) {
			return link.url
		}
	}
	return ""
}

// compareBase matches the end of an address such as ".../compare/v1.1.0...HEAD", and captures the "v1.1.0".
var compareBase = lazyregexp.New(`/compare/(\S+?)\.{2,3}[^.\s]\S*`)

// MoveUnreleasedLink makes the Unreleased link show the changes since a new release's tag:
// "[Unreleased]: .../compare/v1.1.0...HEAD" becomes "[Unreleased]: .../compare/v1.2.0...HEAD".
func (f *File) MoveUnreleasedLink(tag string) {
	for _, link := range f.linkDefinitions() {
		if !isUnreleasedLabel(link.label) {
			continue
		}
		text := f.lines[link.start].text
		if match := compareBase.FindStringSubmatchIndex(text); match != nil {
			baseStart, baseEnd := match[2], match[3]
			f.lines[link.start].text = text[:baseStart] + tag + text[baseEnd:]
		}
	}
}
