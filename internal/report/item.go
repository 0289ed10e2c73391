package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/diff"
)

// style marks up the pieces of an item for one format. Each function also makes its text inert.
type style struct{ name, prose func(string) string }

// placesShown is how many places of one change, or users of a shared type, are listed.
const placesShown = 5

// plain is the style of a format that makes whole lines inert.
var plain = style{name: func(s string) string { return s }, prose: func(s string) string { return s }}

// lines words an item: the change, then lines of detail.
func (it *item) lines(s style, all bool) (headline string, details []string) {
	if it.Lead().IsHit() {
		return it.hitLines(s, all)
	}
	lead, sayings := it.Lead(), it.sayings()
	if headline = sayings[0].sentence(s, len(it.Findings) == 1); len(sayings) > 1 {
		headline += s.prose(fmt.Sprintf(", in %d of %d places", len(sayings[0]), len(it.Findings)))
	} else if len(it.Findings) > 1 {
		headline += s.prose(fmt.Sprintf(", in %d places", len(it.Findings)))
	}
	if it.namesSchemas {
		headline = s.prose("("+strings.Join(it.distinct(func(f *diff.Finding) string { return f.Schema }), ", ")+")") + " " + headline
	}
	if len(it.Findings) == 1 && len(lead.UsedBy) > 0 {
		details = append(details, "Used by "+listed(lead.UsedBy, s, all))
	} else if len(it.Findings) > 1 && !sayings[0].namesItsPlaces() {
		details = append(details, "In "+listed(sayings[0].places(), s, all))
	}
	for i, other := range sayings[1:] {
		if i == placesShown && !all {
			details = append(details, s.prose(fmt.Sprintf("And %d more like these", len(sayings)-1-i)))
			break
		}
		also := "Also " + other.sentence(s, len(other) == 1)
		if len(other) > 1 && !other.namesItsPlaces() {
			also += ": " + listed(other.places(), s, all)
		}
		details = append(details, also)
	}
	if languages := diff.LanguagesOf(it.Findings); languages != nil {
		details = append(details, "Affects "+s.prose(diff.LanguageNames(languages)))
	}
	if lead.Uncertain {
		details = append(details, "Uncertain: "+s.prose(lead.Doubt))
	}
	return headline, append(details, it.particulars(s, lead.Evidence)...)
}

// particulars are the lines on an edited text, on what an engine said, and on why the item is waived.
func (it *item) particulars(s style, evidence diff.Evidence) (details []string) {
	before, after := aroundTheEdit(it.Lead().Before, it.Lead().After)
	for _, detail := range []struct{ label, text string }{{"Before: ", before}, {"After:  ", after}, {"Tried:  ", evidence.Input}, {"Answer: ", evidence.Answer}} {
		if detail.text != "" {
			details = append(details, detail.label+s.name(detail.text))
		}
	}
	for _, reason := range it.distinct(func(f *diff.Finding) string { return f.WaiverReason }) {
		details = append(details, "Reason: "+s.prose(reason))
	}
	return details
}

// distinct lists the texts that an item's findings have in one field.
func (it *item) distinct(field func(*diff.Finding) string) []string {
	return slices.DeleteFunc(lists.Distinct(it.Findings, field), func(s string) bool { return s == "" })
}

// saying is the findings of one cause that the same words tell of.
type saying []*diff.Finding

func (it *item) sayings() []saying {
	var sayings []saying
	for _, same := range lists.Groups(it.Findings, func(finding *diff.Finding) string {
		words := finding.Words()
		words.Qualifier = ""
		return cmp.Or(words.Common, words.Predicate())
	}) {
		sayings = append(sayings, same)
	}
	return sayings
}

// namesItsPlaces reports whether the sentence lists all the places, which are then whole subjects.
func (same saying) namesItsPlaces() bool {
	return same[0].Path == "" && same[0].Wording.Name != "" && (len(same) == 1 || same[0].Wording.Common == "") && len(same) <= namesShown
}

// namesShown is how many of the names that one change is made to stand in its sentence.
const namesShown = 3

// sentence words the change. withPlace has it begin with the subject, where it would not name that.
func (same saying) sentence(s style, withPlace bool) string {
	words, where := same[0].Words(), ""
	if withPlace && needsAddress(same[0]) {
		where = s.name(address(same[0])) + ": "
	}
	if slices.ContainsFunc(same, func(f *diff.Finding) bool { return f.Wording.Qualifier != words.Qualifier }) {
		words.Qualifier = ""
	}
	if slices.ContainsFunc(same, func(f *diff.Finding) bool { return f.Wording.Noun != words.Noun }) && same[0].Path != "" {
		words.Noun = "property"
	}
	names := lists.Distinct(same, func(f *diff.Finding) string { return cmp.Or(diff.Leaf(f.Path), address(f)) })
	switch {
	case len(same) > 1 && words.Common != "":
		return s.prose(words.Common)
	case words.Name == "":
		return where + s.prose(words.Predicate())
	case len(names) > 1:
		return someOf(names, s, namesShown) + s.prose(": each "+words.Predicate())
	case len(same) > 1 && same[0].Path != "":
		words.Name = names[0]
	}
	return where + s.prose(words.Noun) + " " + s.name(words.Name) + " " + s.prose(words.Predicate())
}

// places lists where the change is. A field's name is left out where the sentence gives it.
func (same saying) places() []string {
	named := same[0].Wording.Common == "" && len(same) > 1 && !slices.ContainsFunc(same, func(f *diff.Finding) bool { return f.Path != diff.Leaf(same[0].Path) })
	return lists.Distinct(same, func(f *diff.Finding) string {
		if named || f.Path == "" {
			return address(f)
		}
		return address(f) + "." + f.Path
	})
}

// needsAddress reports whether a finding's sentence leaves its subject unnamed.
func needsAddress(finding *diff.Finding) bool {
	return finding.Path != "" || finding.Wording.Name != finding.Subject
}

func address(finding *diff.Finding) string { return finding.Key().Address() }

func listed(names []string, s style, all bool) string {
	if all {
		return someOf(names, s, len(names))
	}
	// Long paths would bury the next item.
	const room = 200
	shown := placesShown
	for shown > 2 && len(strings.Join(names[:min(shown, len(names))], "")) > room {
		shown--
	}
	return someOf(names, s, shown)
}

func someOf(names []string, s style, shown int) string {
	names, shown = slices.Clone(names), min(shown, len(names))
	for i, name := range names[:shown] {
		names[i] = s.name(name)
	}
	return text.Some(names, shown)
}

// aroundTheEdit puts two texts on one line each, and cuts the long runs that they share.
func aroundTheEdit(before, after string) (string, string) {
	const context, longest = 40, 600
	before, after = strings.Join(strings.Fields(before), " "), strings.Join(strings.Fields(after), " ")
	cut := func(s string, keep int) string {
		if runes := []rune(s); len(runes) > 3*keep {
			return string(runes[:keep]) + " … " + string(runes[len(runes)-keep:])
		}
		return s
	}
	if before == "" || after == "" || len(before)+len(after) > 10*longest {
		return cut(before, longest/3), cut(after, longest/3)
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // A deadline would let the same input give different bytes.
	var was, is strings.Builder
	for _, run := range differ.DiffCleanupSemantic(differ.DiffMain(before, after, false)) {
		switch run.Type {
		case diffmatchpatch.DiffEqual:
			was.WriteString(cut(run.Text, context))
			is.WriteString(cut(run.Text, context))
		case diffmatchpatch.DiffDelete:
			was.WriteString(run.Text)
		case diffmatchpatch.DiffInsert:
			is.WriteString(run.Text)
		}
	}
	return was.String(), is.String()
}
