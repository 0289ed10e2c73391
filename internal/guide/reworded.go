package guide

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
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
	// formerWords is as in page.
	formerWords map[string]string
	// formerIDs has the IDs that the last run gave to fresh blocks, and isTaken has the same IDs as a set.
	formerIDs map[*block]string
	isTaken   map[string]bool
}

// followRewording handles the blocks of a guide that this run words differently from the last, as after an upgrade of
// relbot. A block's ID is a hash of its text, so a reworded block would otherwise look new, and come back although a
// person had edited or deleted it. This finds each such block's former ID, replaces an unedited block in place, and
// records the others under their new IDs, so that they stay as people left them.
func (m *merger) followRewording(findings []finding.Finding, formerWords map[string]string) {
	if !m.hasObsoleteIDs() {
		return
	}
	r := &rewording{
		merger:         m,
		toGeneralTerms: generalTerms(findings),
		formerWords:    formerWords,
		formerIDs:      map[*block]string{},
		isTaken:        map[string]bool{},
	}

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

// generalTerms returns a replacer that turns a guide's text back into the wording of older relbot versions, so that the
// blocks which they wrote can be recognised. Those used the same titles and remedies for every schema format:
// "Attributes and blocks removed", for example, was "Properties removed". The anchors in links are replaced too.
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

// match records that a newly generated block of the guide is a rewording of the one that the last run wrote with
// formerID, and reports whether it did. It refuses if the last run wrote no such block, if this run still generates it,
// or if the block or the ID is matched already.
func (r *rewording) match(b *block, formerID string) bool {
	if !r.isObsolete(formerID) || r.isTaken[formerID] || r.formerIDs[b] != "" {
		return false
	}
	r.formerIDs[b] = formerID
	r.isTaken[formerID] = true
	return true
}

// matchByWords finds out whether a newly generated block is one that the last run wrote in other words or under a
// reworded heading, and records the match. It computes the ID of each wording that an older relbot may have used, and
// looks for it among the IDs that the last run recorded. That needs no text from the file, so it also finds blocks that
// people have rewritten or deleted.
func (r *rewording) matchByWords(b *block) {
	headingID := ""
	if b.heading != nil && !b.opensSection() {
		headingID = cmp.Or(r.formerIDs[b.heading], b.heading.id)
	}

	former := cmp.Or(r.formerWords[b.text], b.text)
	wordings := []string{normalisedText(b.text), normalisedText(former)}
	general := normalisedText(r.toGeneralTerms.Replace(former))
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
var maybeCode = lazyregexp.New("`[^`]+`" + `|C#(&#8203;)?|Node\.js|OpenAPI|OpenTofu`)

// withOtherCodeSpans returns a list item's text, and its variants with backticks added or removed around each part that
// may be code. Older versions of relbot chose differently what to put in backticks, as in "changed type from Handler to
// `LifecycleHandler` in `C#`", and an item that they wrote is recognised by hashing each variant.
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

// toggleCode removes the backticks from a code span, or puts a plain word in backticks, to reproduce how an older
// relbot may have written it in a guide. A zero-width space after "C#" is dropped, since it is needed only outside
// code.
func toggleCode(part string) string {
	if strings.HasPrefix(part, "`") {
		return strings.Trim(part, "`")
	}
	return "`" + strings.TrimSuffix(part, "&#8203;") + "`"
}

// punctuationIn counts the characters of a text that are neither letters nor digits, as a measure of how much it looks
// like code.
func punctuationIn(s string) int {
	return lists.Count([]rune(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// matchHeadingsByItems recognises the headings in a guide that this run has renamed, so that their sections are updated
// in place. The heading of a topic that several resources share changes as it grows: "Properties removed in a and b"
// becomes "Properties removed in a and others". A new heading is matched with an obsolete one if they have a list item
// in common. unknown are the generated blocks that are neither in the file nor in the last run's record.
func (r *rewording) matchHeadingsByItems(unknown []*block) {
	headingOfItem := map[string]*block{}
	for _, old := range r.blocks() {
		if isItemOfSharedTopic(old) && r.isObsolete(old.heading.id) {
			headingOfItem[normalisedText(old.text)] = old.heading
		}
	}

	for _, b := range lists.Filter(unknown, isItemOfSharedTopic) {
		isUnderNewHeading := !r.isRecorded[b.heading.id] && r.inFile[b.heading.id] == nil
		if old := headingOfItem[normalisedText(b.text)]; old != nil && isUnderNewHeading {
			r.match(b.heading, old.id)
		}
	}
}

// isItemOfSharedTopic reports whether a block is a generated list item under the heading of a topic that several
// resources share. Such an item can identify its section after the heading has changed. The other headings of that
// level are a resource's or kind's name in backticks. Those do not count, since two resources may have identical items.
func isItemOfSharedTopic(b *block) bool {
	if b.kind != markdown.Item || !b.isGenerated() || b.heading == nil {
		return false
	}
	title, isSection := strings.CutPrefix(b.heading.text, strings.Repeat("#", sectionLevel)+" ")
	return isSection && !strings.HasPrefix(title, "`")
}

// linkInPage matches the target of a link to a heading of the same page, and captures the anchor.
var linkInPage = lazyregexp.New(`\]\(#([^)]*)\)`)

// anchorsLinkedByPeople returns the anchors of the guide's headings that hand-written text links to, so that the user
// can be told when an update renames such a heading.
func (m *merger) anchorsLinkedByPeople() map[string]bool {
	anchors := map[string]bool{}
	for _, b := range lists.Reject(m.blocks(), (*block).isGenerated) {
		for _, link := range linkInPage.FindAllStringSubmatch(b.text, -1) {
			anchors[link[1]] = true
		}
	}
	return anchors
}

// reword replaces a block that the last run wrote under formerID with its new wording (fresh), in the set of recorded
// IDs and, unless a person has edited or deleted it, in the file. A reworded heading gets a new anchor, so it adds a
// remark if the old anchor is among those that hand-written text links to (linked).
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
	if normalisedText(old.text) != normalisedText(fresh.text) {
		old.text = fresh.text
	}
	old.id = fresh.id
	delete(m.inFile, formerID)
	m.inFile[fresh.id] = old
}
