package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/text"
)

// style marks up the pieces of an item for one format. Each function also makes its text inert.
type style struct{ name, prose func(string) string }

// placesShown is how many places of one change, or users of a shared type, are listed.
const placesShown = 5

// lines words an item: the change, then lines of detail.
func (it *item) lines(rule diff.Rule, s style, all bool) (headline string, details []string) {
	first := it.findings[0]
	words := first.Words()
	noun, name, what := words.Noun, words.Name, words.Predicate()
	where := ""
	switch {
	case len(it.findings) > 1 && rule.ID.Is(diff.OneItem):
		noun, name, what = "", "", text.Count(len(it.findings), "field")
	case len(it.findings) > 1 && name != "":
		name, what = cmp.Or(diff.Leaf(first.Path), name), fmt.Sprintf("%s, in %d places", what, len(it.findings))
	case len(it.findings) == 1 && needsAddress(first):
		where = s.name(address(first)) + ": "
	}
	if it.schema != "" {
		where = s.prose("("+it.schema+")") + " " + where
	}
	if headline = where + s.prose(what); name != "" {
		headline = where + s.prose(noun) + " " + s.name(name) + " " + s.prose(what)
	}
	if len(it.findings) > 1 {
		details = append(details, "In "+listed(it.places(), s, all))
	} else if len(first.UsedBy) > 0 {
		details = append(details, "Used by "+listed(first.UsedBy, s, all))
	}
	before, after := aroundTheEdit(first.Before, first.After)
	for _, detail := range []struct{ label, text string }{{"Before: ", before}, {"After:  ", after}} {
		if detail.text != "" {
			details = append(details, detail.label+s.name(detail.text))
		}
	}
	if first.WaiverReason != "" {
		details = append(details, "Reason: "+s.prose(first.WaiverReason))
	}
	return headline, details
}

func (it *item) places() []string {
	places := make([]string, len(it.findings))
	for i, finding := range it.findings {
		if places[i] = address(finding); finding.Path != diff.Leaf(finding.Path) || finding.Rule.Is(diff.OneItem) {
			places[i] += "." + finding.Path
		}
	}
	return places
}

// addressPrefixes tell apart Terraform's subjects of one name, much as a configuration does.
var addressPrefixes = map[schema.SubjectKind]string{
	schema.KindDataSource: "data.", schema.KindEphemeralResource: "ephemeral.", schema.KindListResource: "list.",
	schema.KindAction: "action.", schema.KindIdentity: "identity.", schema.KindProvider: "provider.",
}

// needsAddress reports whether a finding's sentence leaves its subject unnamed.
func needsAddress(finding *diff.Finding) bool {
	return finding.Path != "" || finding.Wording.Name != finding.Subject
}

func address(finding *diff.Finding) string {
	if strings.Contains(finding.Subject, ":") {
		return finding.Subject
	}
	return addressPrefixes[finding.SubjectKind] + finding.Subject
}

func listed(names []string, s style, all bool) string {
	shown := len(names)
	if !all {
		shown = min(shown, placesShown)
	}
	names = slices.Clone(names)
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
