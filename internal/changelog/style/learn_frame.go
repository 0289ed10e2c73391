package style

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

var (
	// versionOrYear matches a version such as "1.2.3", or a year such as "2026".
	versionOrYear = lazyregexp.New(`\d+\.\d+\.\d+|\b(19|20)\d\d\b`)
	// notProse matches the parts of a pattern that are not words for a reader: web addresses, slots and HTML tags.
	notProse = lazyregexp.New(`\x00@repository\S*|https?://\S*|\x00[a-z]+|<[^<>]*>`)
)

// proseWords returns the words that a reader would see in a line of a changelog, leaving out web addresses, HTML tags
// and the placeholders (slots) for a version or a date. It helps to tell a line that every release has from one
// release's own text.
func proseWords(s string) []string {
	return text.Runs(notProse.ReplaceAllString(s, ""), unicode.IsLetter)
}

// generalised is a text of one release's section, with slots in place of its version, tags, date and repository.
type generalised struct {
	pattern
	// date, repository and tag are what the slots replaced, and empty where the text had none.
	date, repository, tag string
}

// generalise turns a text from a release's section, such as its heading, into a pattern from which the same text can be
// made for a new release. In "## [1.2.0](https://…/compare/v1.1.0...v1.2.0) (2026-01-31)", the version, the repository,
// both tags and the date become placeholders (slots). ok is false if a version or a year is left in the pattern, which
// then fits only this release.
func (s sample) generalise(original string) (result generalised, ok bool) {
	// A heading may call 1.2.0 just "1.2", where its links and other lines have the whole version.
	version := s.Version.Original()
	if !strings.Contains(original, version) || strings.Contains(original, s.Version.String()) {
		version = s.Version.String()
	}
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

// wordsAfterVersion returns the words that follow the version in a release's heading, such as "YANKED" or a release's
// name. Words that only one heading has must not be copied into the heading of a new release.
func (g generalised) wordsAfterVersion() string {
	heading := anchorAbove.ReplaceAllString(string(g.pattern), "")
	_, after, _ := strings.Cut(heading, versionSlot)
	return strings.Join(proseWords(after), " ")
}

// learnHeadingAndClosing learns from a changelog what a new section needs around its entries: the heading and its link,
// the lines that every release has above and below its entries, the format of the date, and the heading for unreleased
// changes. all is every section of the file, and samples are those to learn from, newest first.
func (s *Style) learnHeadingAndClosing(file *edit.File, all []edit.Section, samples []sample) {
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

		s.shortensFirstOfLine = shortensFirstOfLine(released)

		openingLines := s.learnRecurringLines(model.section, released)
		s.gaps.belowHead = learnBlankLinesBelowHead(released, openingLines)
		if form, found := learnDate(datesOf(released, openingLines)); found {
			s.date = form
		}
	}

	isUnreleased := func(section edit.Section) bool { return section.Version == nil }
	if at := slices.IndexFunc(all, isUnreleased); at >= 0 {
		s.unreleasedHead = all[at].Head
	}
}

// learnBlankLinesBelowHead returns the usual number of blank lines above the body of a release's section. openingLines counts
// the parts between the heading and the body, such as a line with the date.
func learnBlankLinesBelowHead(released []sample, openingLines int) int {
	gap := vote(released, 1, func(section sample) []int {
		if len(section.parts) <= openingLines {
			return nil
		}
		return []int{section.parts[openingLines].Gap}
	})
	return min(gap, maxBlankLines)
}

// datesOf returns each release's date as the changelog writes it, or "" if it has none, so that the format of dates can
// be learnt. A date is looked for in the heading, and in the first openingLines paragraphs below it, such as
// "Released on May 2, 2026".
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

// modelHeading picks the release whose heading new releases should copy: the newest one with an ordinary heading. It
// skips a heading with words that no older one has, such as "[YANKED]", and one without a date if the next two older
// ones have dates.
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
// release that has a line "[1.2.0]: https://…". If none has, the style defines no links. A new release's definition is
// then written in the same way.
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

		// A first release often links to its own tag, for lack of an earlier one to compare with. Such a link is not
		// copied, and the default, a link that compares two tags, stays.
		target, ok := section.generalise(address)
		comparesTags := target.tag != ""
		if ok && (comparesTags || len(released) > 1) {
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

// shortensFirstOfLine reports whether a changelog's headings call the first release of a line "1.2", and not "1.2.0".
func shortensFirstOfLine(released []sample) bool {
	at := slices.IndexFunc(released, func(section sample) bool { return section.Version.Patch() == 0 })
	return at >= 0 && released[at].Version.Original() == versioning.LineName(released[at].Version)
}

// learnRecurringLines finds the lines of one release's section (model) that every release should have, because they
// only give its date or a link. Those at the top, such as "Released on May 2, 2026", are appended to the style's
// heading pattern. One at the end, such as "**Full Changelog**: …", becomes the style's closing line. It returns the
// number of lines at the top.
func (s *Style) learnRecurringLines(model sample, released []sample) (openingLines int) {
	for _, part := range model.parts {
		line, ok := model.recurringLine(part)
		if !ok {
			break
		}
		s.head += pattern("\n"+blankLines(part.Gap)) + line.pattern
		s.rememberLinks(line)
		openingLines++
	}
	for _, block := range sharedOpening(model, released, openingLines) {
		s.head += pattern("\n"+blankLines(model.parts[openingLines].Gap)) + block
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

// sharedOpening finds the headings and paragraphs that open every release and differ only in the version, such as "###
// Image" with "acme/queue:1.2.0" below it, so that a new release gets them too. It returns them as patterns, with
// placeholders for the version.
//
// It compares one release's section (model) with that of another among released, part by part. skipped is the number of
// parts at the top that the caller has dealt with, such as a line with the date.
func sharedOpening(model sample, released []sample, skipped int) []pattern {
	other := slices.IndexFunc(released, func(section sample) bool { return !section.Version.Equal(model.Version) })
	if other < 0 {
		return nil
	}

	var shared []pattern
	complete := 0 // This counts the shared parts up to the last paragraph among them.
	for i := skipped; i < min(len(model.parts), len(released[other].parts)); i++ {
		part := model.parts[i]
		block := model.withVersionSlots(part.Text)
		if isItem(part) || block != released[other].withVersionSlots(released[other].parts[i].Text) {
			break
		}
		// A paragraph without a version, such as "This is a security release", may be true of just these two releases.
		isParagraph := part.Title == ""
		namesNoVersion := block == pattern(part.Text)
		if isParagraph && namesNoVersion {
			break
		}

		shared = append(shared, block)
		if isParagraph {
			complete = len(shared)
		}
	}
	// A heading counts only with its paragraph.
	return shared[:complete]
}

// withVersionSlots makes a text from a release's section fit any release. It puts placeholders (slots) in place of the
// section's version, such as "1.2.0", and of its line, as in ".../docs/v1.2/".
func (s sample) withVersionSlots(original string) pattern {
	general := text.ReplaceNumber(original, s.Version.String(), versionSlot)
	return pattern(text.ReplaceNumber(general, versioning.LineName(s.Version), lineSlot))
}

// rememberLinks records the repository's address and the tag that a line of the changelog links to, unless they are
// known already. They are the fallback for a new release's links, where git shows no remote or no previous tag.
func (f *frame) rememberLinks(line generalised) {
	f.repository = cmp.Or(f.repository, line.repository)
	f.lastTag = cmp.Or(f.lastTag, line.tag)
}

// recurringLine reports whether a part of a section is a line that every release would have, such as
// "Released on May 2, 2026": a paragraph of a few words that gives the release's date or links to its tag. It also
// returns the line as a pattern, from which a new release's line can be made.
func (s sample) recurringLine(part edit.Part) (generalised, bool) {
	const mostWords = 4

	line, fitsAnyRelease := s.generalise(part.Text)
	isParagraph := part.Bullet == "" && part.Title == ""
	isShort := len(proseWords(string(line.pattern))) <= mostWords
	hasDateOrTag := line.date != "" || strings.Contains(string(line.pattern), tagSlot)
	return line, fitsAnyRelease && isParagraph && isShort && hasDateOrTag
}
