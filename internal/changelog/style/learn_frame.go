package style

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
)

var (
	// versionOrYear matches a version such as "1.2.3", or a year such as "2026".
	versionOrYear = regexp.MustCompile(`\d+\.\d+\.\d+|\b(19|20)\d\d\b`)
	// notProse matches the parts of a pattern that are not words for a reader: web addresses, slots and HTML tags.
	notProse = regexp.MustCompile(`\x00@repository\S*|https?://\S*|\x00[a-z]+|<[^<>]*>`)
	// word matches a run of letters.
	word = regexp.MustCompile(`\pL+`)
)

// proseWords lists the words of a pattern's text, without those in web addresses, slots and HTML tags.
func proseWords(s string) []string {
	return word.FindAllString(notProse.ReplaceAllString(s, ""), -1)
}

// generalised is a text of one release's section, with slots in place of its version, tags, date and repository.
type generalised struct {
	pattern
	// date, repository and tag are what the slots replaced, and empty where the text had none.
	date, repository, tag string
}

// generalise turns a text of a release's section, such as its heading, into a pattern for any release. In
// "## [1.2.0](https://…/compare/v1.1.0...v1.2.0) (2026-01-31)", the version, the repository, both tags and the date
// become slots. ok says that no version or year is left in it, which would be true of this release alone.
func (s sample) generalise(original string) (result generalised, ok bool) {
	version := s.Version.Original()
	quoted := regexp.QuoteMeta(version)
	line, repository := withRepositorySlot(original)
	result.repository = repository

	if strings.Contains(line, "..") {
		// This matches a range that ends at this release, as in "/compare/v1.1.0...v1.2.0" or "[v1.1.0..v1.2.0".
		// It captures what opens it, the dots and the release's tag.
		tagRange := regexp.MustCompile(
			`(/compare/|\[)[^\s()\[\]]+?(\.{2,3})([^\s()\[\].][^\s()\[\]]*?` + quoted + `|` + quoted + `)`)
		if match := tagRange.FindStringSubmatch(line); match != nil {
			result.tag = match[3]
			line = tagRange.ReplaceAllString(line, "${1}"+previousTagSlot+"${2}"+tagSlot)
		}
	}

	// This matches the address of the tag's own page, as in "/tag/v1.2.0" or "/tree/v1.2.0".
	tagPage := regexp.MustCompile(`(/(?:tags?|tree|commits)/)[^\s()]*` + quoted)
	line = tagPage.ReplaceAllString(line, "${1}"+tagSlot)
	line = strings.ReplaceAll(line, version, versionSlot)

	result.date = writtenDate.FindString(line)
	if result.date != "" {
		line = strings.ReplaceAll(line, result.date, dateSlot)
	}
	result.pattern = pattern(line)
	return result, !versionOrYear.MatchString(line)
}

// wordsAfterVersion returns the words that follow the version in a heading, such as "YANKED" or a release's name.
func (g generalised) wordsAfterVersion() string {
	heading := anchorAbove.ReplaceAllString(string(g.pattern), "")
	_, after, _ := strings.Cut(heading, versionSlot)
	return strings.Join(proseWords(after), " ")
}

// learnFrame learns what a changelog has around a release's entries: the heading and its link, the lines that each
// release has above and below its entries, the form of its date, and the heading of the unreleased changes.
func (s *Style) learnFrame(file *edit.File, all []edit.Section, samples []sample) {
	released := lists.Filter(recent(samples), func(section sample) bool {
		return section.Version != nil && !section.Unreleased
	})

	if model, found := modelHeading(released); found {
		s.head = model.head.pattern
		s.repository = cmp.Or(model.head.repository, s.repository)
		s.lastTag = model.head.tag
		s.unreleasedHead = unreleasedHeadingLike(model.head.pattern)
		s.learnLinkDefinition(file, released)
		s.levels = learnHeadingLevels(released)

		openingLines := s.learnRecurringLines(model.section)
		s.gaps.belowHead = learnGapBelowHead(released, openingLines)
		if form, found := learnDate(datesOf(released, openingLines)); found {
			s.date = form
		}
	}

	if at := slices.IndexFunc(all, func(section edit.Section) bool { return section.Version == nil }); at >= 0 {
		s.unreleasedHead = all[at].Head
	}
}

// learnGapBelowHead returns the usual number of blank lines above the body of a release's section. openingLines counts
// the parts between the heading and the body, such as a line with the date.
func learnGapBelowHead(released []sample, openingLines int) int {
	gap := vote(released, 1, func(section sample) []int {
		if len(section.parts) <= openingLines {
			return nil
		}
		return []int{section.parts[openingLines].Gap}
	})
	return min(gap, maxGap)
}

// datesOf returns each release's date as it is written in its heading, or in the openingLines parts below that.
// It is "" for a release that has none.
func datesOf(released []sample, openingLines int) []string {
	return lists.Map(released, func(section sample) string {
		head := section.Head
		for _, part := range section.parts[:min(openingLines, len(section.parts))] {
			head += "\n" + part.Text
		}
		general, _ := section.generalise(head)
		return general.date
	})
}

// headingModel is a release's section, with its heading as a pattern.
type headingModel struct {
	section sample
	head    generalised
}

// modelHeading picks the newest heading that any release could have, for new ones to copy. It passes over a heading
// with words of its own, such as "[YANKED]", and one that lacks the date which the next two older ones have.
func modelHeading(released []sample) (model headingModel, found bool) {
	var candidates []headingModel
	for _, section := range released {
		if head, ok := section.generalise(section.Head); ok {
			candidates = append(candidates, headingModel{section, head})
		}
	}

	for i, candidate := range candidates {
		older := candidates[i+1:]
		words := candidate.head.wordsAfterVersion()
		hasSameWords := func(other headingModel) bool { return other.head.wordsAfterVersion() == words }
		hasOwnWords := words != "" && !slices.ContainsFunc(older, hasSameWords)
		forgotDate := candidate.head.date == "" && len(older) >= 2 && older[0].head.date != "" && older[1].head.date != ""
		if !hasOwnWords && !forgotDate {
			return candidate, true
		}
	}
	return headingModel{}, false
}

// unreleasedHeadingLike makes a heading for unreleased changes that looks like a release's. It has the same level, and
// brackets if the version has them without an inline link: "## [1.2.0]" gives "## [Unreleased]".
func unreleasedHeadingLike(head pattern) string {
	heading := string(head)
	marks := cmp.Or(headingMarks.FindString(heading), "##")
	if strings.Contains(heading, versionSlot+"]") && !strings.Contains(heading, versionSlot+"](") {
		return marks + " [Unreleased]"
	}
	return marks + " Unreleased"
}

// learnLinkDefinition learns how a changelog defines the link of a heading such as "## [1.2.0]", from the newest
// release that has a line "[1.2.0]: https://…". If none has, the style defines no links.
func (s *Style) learnLinkDefinition(file *edit.File, released []sample) {
	s.linkLabel = ""
	s.linkTarget = ""
	match := bracketed.FindStringSubmatch(string(s.head))
	if match == nil {
		return
	}
	label := match[1]

	for _, section := range released {
		address := file.Definition(strings.ReplaceAll(label, versionSlot, section.Version.Original()))
		if address == "" {
			continue
		}
		s.linkLabel = pattern(label)
		s.linkTarget = compareSlot

		// A first release has nothing to be compared with, so unless its link is a range, it is no model for the next.
		target, ok := section.generalise(address)
		if ok && (target.tag != "" || len(released) > 1) {
			s.linkTarget = target.pattern
			s.repository = cmp.Or(s.repository, target.repository)
		}
		return
	}
}

// learnHeadingLevels finds out whether a changelog gives patch releases a smaller heading than the others, as in
// "### 1.2.1" and "## 1.2.0". It returns nil unless all recent releases agree on that.
func learnHeadingLevels(released []sample) *headingLevels {
	var levels headingLevels
	changes := 0
	for i, section := range released {
		marks := headingMarks.FindString(section.Heading)
		expected := &levels.other
		if section.Version.Patch() > 0 {
			expected = &levels.patch
		}
		if *expected != "" && *expected != marks {
			return nil
		}
		*expected = marks

		if i > 0 && marks != headingMarks.FindString(released[i-1].Heading) {
			changes++
		}
	}

	// If the level changes only once, the maintainers may just have changed their style.
	if changes > 1 && len(levels.patch) > len(levels.other) {
		return &levels
	}
	return nil
}

// learnRecurringLines learns the lines that every release would have, because they only give its date or a link.
// Those that open the model's section, such as "Released on May 2, 2026", become part of the style's head. One that
// closes it, such as "**Full Changelog**: …", becomes the foot. It returns the number of opening lines.
func (s *Style) learnRecurringLines(model sample) (openingLines int) {
	for _, part := range model.parts {
		line, ok := model.recurringLine(part)
		if !ok {
			break
		}
		s.head += pattern("\n"+blankLines(part.Gap)) + line.pattern
		s.rememberLinks(line)
		openingLines++
	}

	// The github style writes a closing line of its own.
	last := len(model.parts) - 1
	if last >= openingLines && s.Name != GitHub {
		if line, ok := model.recurringLine(model.parts[last]); ok && line.date == "" {
			s.foot = line.pattern
			s.rememberLinks(line)
		}
	}
	return openingLines
}

// rememberLinks keeps the repository and the tag that a line of the changelog links to, unless they are known already.
func (f *frame) rememberLinks(line generalised) {
	f.repository = cmp.Or(f.repository, line.repository)
	f.lastTag = cmp.Or(f.lastTag, line.tag)
}

// recurringLine makes a pattern of a part of a section, and reports whether every release would have that line: a
// paragraph of a few words that gives the release's date, or links to its tag.
func (s sample) recurringLine(part edit.Part) (generalised, bool) {
	const mostWords = 4

	line, fitsAnyRelease := s.generalise(part.Text)
	isParagraph := part.Bullet == "" && part.Title == ""
	isShort := len(proseWords(string(line.pattern))) <= mostWords
	hasDateOrTag := line.date != "" || strings.Contains(string(line.pattern), tagSlot)
	return line, fitsAnyRelease && isParagraph && isShort && hasDateOrTag
}
