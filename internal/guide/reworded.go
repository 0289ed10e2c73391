package guide

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/markdown"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// rewording tells which of the fresh blocks the last run wrote too, but in other words or under another heading's words.
//
// A block's ID is a hash of its words and its heading's, so a reworded block would otherwise look new. It would be added
// beside a person's edit of it, or come back after they deleted it, and their notes would stay behind under the old heading.
type rewording struct {
	*merger
	// toGeneralTerms turns fresh text into that of the releases which had the same titles and remedies for all formats.
	toGeneralTerms *strings.Replacer
	// formerIDs has the IDs that the last run gave to fresh blocks, and isTaken has the same IDs as a set.
	formerIDs map[*block]string
	isTaken   map[string]bool
}

// followRewording updates the file's blocks that this run words differently, where they stand, and has
// those that people edited or deleted count as recorded in their new words, so that they stay as people left them.
func (m *merger) followRewording(findings []finding.Finding) {
	if !m.hasObsoleteIDs() {
		return
	}
	r := &rewording{merger: m, toGeneralTerms: generalTerms(findings), formerIDs: map[*block]string{}, isTaken: map[string]bool{}}

	// The headings go first, since the IDs of the other blocks depend on theirs.
	unknown := lists.Reject(m.fresh, func(b *block) bool { return m.isRecorded[b.id] || m.inFile[b.id] != nil })
	for _, heading := range lists.Filter(unknown, (*block).opensSection) {
		r.matchByWords(heading)
	}
	r.matchHeadingsByItems(unknown)
	for _, b := range lists.Reject(unknown, (*block).opensSection) {
		r.matchByWords(b)
	}

	linked := m.anchorsLinkedByPeople()
	for _, b := range unknown {
		if formerID, isReworded := r.formerIDs[b]; isReworded {
			m.reword(formerID, b, linked)
		}
	}
}

// generalTerms replaces the titles and remedies that the findings' rules have for one format with the ones that they
// have for all: "Attributes and blocks removed" with "Properties removed". It does so in the anchors of links too.
func generalTerms(findings []finding.Finding) *strings.Replacer {
	type ruleInFormat struct{ own, general finding.Guidance }
	rules := lists.Distinct(findings, func(f finding.Finding) ruleInFormat {
		row := f.Rule.Row()
		return ruleInFormat{own: row.GuidanceIn(f.Format()), general: row.Guidance}
	})

	var pairs []string
	for _, rule := range rules {
		if rule.own.Title != rule.general.Title {
			pairs = append(pairs, text.Markdown(rule.own.Title), text.Markdown(rule.general.Title))
			pairs = append(pairs, "(#"+anchorOf(rule.own.Title), "(#"+anchorOf(rule.general.Title))
		}
		if rule.own.Remedy != rule.general.Remedy && rule.general.Remedy != "" {
			pairs = append(pairs, rule.own.Remedy, rule.general.Remedy)
			// The remedy for a waived change follows a condition, and so has no capital.
			pairs = append(pairs, uncapitalised(rule.own.Remedy), uncapitalised(rule.general.Remedy))
		}
	}
	return strings.NewReplacer(pairs...)
}

// uncapitalised is one of the rule table's sentences with its first letter in lower case.
func uncapitalised(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }

// match takes an ID for a fresh block's former one, and reports whether it could.
// The ID has to be one that the last run generated and this one does not, and each block and each ID is matched only once.
func (r *rewording) match(b *block, formerID string) bool {
	if !r.isObsolete(formerID) || r.isTaken[formerID] || r.formerIDs[b] != "" {
		return false
	}
	r.formerIDs[b] = formerID
	r.isTaken[formerID] = true
	return true
}

// matchByWords looks in the record for a fresh block under each wording that an earlier release may have given it. This needs
// no text from the file, so it finds blocks that people have rewritten or deleted, and it never mistakes one change for another.
func (r *rewording) matchByWords(b *block) {
	headingID := ""
	if b.heading != nil && !b.opensSection() {
		headingID = cmp.Or(r.formerIDs[b.heading], b.heading.id)
	}

	wordings := []string{wordsOf(b.text)}
	general := wordsOf(r.toGeneralTerms.Replace(b.text))
	if b.kind == markdown.Item {
		wordings = append(wordings, withOtherCodeSpans(general)...)
	} else {
		wordings = append(wordings, general)
	}

	for _, words := range wordings {
		if r.match(b, blockID(headingID+words, b.repeats)) {
			return
		}
	}
}

// maybeCode matches the parts of an item that an earlier release may have set otherwise: a code span, or a
// proper name that looks like code. In Markdown, a "#" may be followed by a zero-width space that keeps it from being a link.
var maybeCode = regexp.MustCompile("`[^`]+`" + `|C#(&#8203;)?|Node\.js|OpenAPI|OpenTofu`)

// withOtherCodeSpans lists an item's words as they are, and with each other choice of what is set as code. Earlier
// releases set as code whatever looked like it: "changed type from Handler to `LifecycleHandler` in `C#`".
func withOtherCodeSpans(words string) []string {
	// Each part doubles the number of choices, so only those that look least like code are tried.
	const mostParts = 8
	parts := maybeCode.FindAllStringIndex(words, -1)
	slices.SortStableFunc(parts, func(a, b []int) int {
		return cmp.Compare(punctuationIn(words[a[0]:a[1]]), punctuationIn(words[b[0]:b[1]]))
	})
	parts = parts[:min(len(parts), mostParts)]

	// Going from the last part to the first keeps the positions of the remaining ones true.
	slices.SortFunc(parts, func(a, b []int) int { return cmp.Compare(b[0], a[0]) })
	choices := []string{words}
	for _, part := range parts {
		start := part[0]
		end := part[1]
		toggled := toggleCode(words[start:end])
		withToggled := lists.Map(choices, func(choice string) string { return choice[:start] + toggled + choice[end:] })
		choices = append(choices, withToggled...)
	}
	return choices
}

// toggleCode turns a code span into plain words, and a plain word into a code span.
func toggleCode(part string) string {
	if strings.HasPrefix(part, "`") {
		return strings.Trim(part, "`")
	}
	return "`" + strings.TrimSuffix(part, "&#8203;") + "`"
}

// punctuationIn counts the characters of a text that are neither letters nor digits.
func punctuationIn(s string) int {
	return lists.Count([]rune(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// matchHeadingsByItems matches the new heading of a shared topic with an obsolete one that has one of the same items below it.
// Such a heading changes as the topic grows: "Properties removed in a and b" becomes "Properties removed in a and others".
func (r *rewording) matchHeadingsByItems(unknown []*block) {
	headingOfItem := map[string]*block{}
	for _, old := range r.blocks() {
		if isItemOfSharedTopic(old) && r.isObsolete(old.heading.id) {
			headingOfItem[wordsOf(old.text)] = old.heading
		}
	}

	for _, b := range lists.Filter(unknown, isItemOfSharedTopic) {
		isUnderNewHeading := !r.isRecorded[b.heading.id] && r.inFile[b.heading.id] == nil
		if old := headingOfItem[wordsOf(b.text)]; old != nil && isUnderNewHeading {
			r.match(b.heading, old.id)
		}
	}
}

// isItemOfSharedTopic reports whether a block is a generated item under the heading of a shared topic. The other
// headings of that level are an owner's name as code, and like items under two of those do not make them one section.
func isItemOfSharedTopic(b *block) bool {
	if b.kind != markdown.Item || !b.isGenerated() || b.heading == nil {
		return false
	}
	title, isSection := strings.CutPrefix(b.heading.text, strings.Repeat("#", sectionLevel)+" ")
	return isSection && !strings.HasPrefix(title, "`")
}

// linkInPage matches the target of a link to a heading of the same page, and captures the anchor.
var linkInPage = regexp.MustCompile(`\]\(#([^)]*)\)`)

// anchorsLinkedByPeople is the set of the anchors that links lead to in what people wrote or edited.
func (m *merger) anchorsLinkedByPeople() map[string]bool {
	anchors := map[string]bool{}
	for _, b := range lists.Reject(m.blocks(), (*block).isGenerated) {
		for _, link := range linkInPage.FindAllStringSubmatch(b.text, -1) {
			anchors[link[1]] = true
		}
	}
	return anchors
}

// reword puts a fresh block in the place of its former self, in the record and, if it is still there, in the file.
// A heading gets a new anchor with its new words, so people are told if its old anchor is among those that they link to.
func (m *merger) reword(formerID string, fresh *block, linked map[string]bool) {
	delete(m.isRecorded, formerID)
	m.isRecorded[fresh.id] = true

	old := m.inFile[formerID]
	if old == nil {
		return
	}
	if anchor := anchorOf(old.headingText()); old.opensSection() && linked[anchor] {
		m.remarkf("The section %s is now called %s. Update your links to #%s.", old.headingText(), fresh.headingText(), anchor)
	}

	// A block of which only the heading was reworded keeps the layout that a formatter may have given it.
	if wordsOf(old.text) != wordsOf(fresh.text) {
		old.text = fresh.text
	}
	old.id = fresh.id
	delete(m.inFile, formerID)
	m.inFile[fresh.id] = old
}
