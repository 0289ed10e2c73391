package report

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Headline returns a report's first line as plain text, such as
// "2 breaking changes, 3 safe. This needs a major version bump." An inspection, such as a scan of manifests, compares no
// two releases, and so gets no bump.
func Headline(verdict policy.Verdict) string {
	defects := len(verdict.OpenDefects())
	switch {
	case verdict.Impact != nil && verdict.Incomplete:
		return tally(verdict) + ". This is incomplete, since some input could not be read."
	case verdict.Inspection:
		return tally(verdict) + "."
	case defects > 0:
		// A bump would suggest that some version is enough.
		return fmt.Sprintf("%s. No version may ship with %s.", tally(verdict), text.Count(defects, "defect"))
	case verdict.Bump == versioning.BumpNone:
		return tally(verdict) + ". No version bump is needed."
	}
	return fmt.Sprintf("%s. This needs a %s version bump.", tally(verdict), verdict.Bump)
}

// tally returns the first sentence of a report's headline without its full stop, such as "2 breaking changes, 3 safe". It
// counts hits if the report is about a user's files, and "findings" if no two releases were compared. If the schemas
// cannot show some changes (Unseen), it says so, as in "; defaults and replacement were not checked".
func tally(verdict policy.Verdict) string {
	isEmpty := len(verdict.Findings) == 0
	if isEmpty && verdict.Unseen != "" && verdict.Impact == nil {
		return "No changes in the schema, but " + string(verdict.Unseen) + " were not checked"
	}

	var sentence string
	switch {
	case verdict.Impact != nil:
		sentence = tallyOfHits(verdict)
	case verdict.Inspection:
		sentence = countCauses(verdict, "finding")
	default:
		sentence = countCauses(verdict, "change")
	}

	if verdict.Unseen != "" {
		sentence += "; " + string(verdict.Unseen) + " were not checked"
	}
	return sentence
}

// tallyOfHits counts the changes of an upgrade that hit a user's files. It says that none does only if all were checked.
func tallyOfHits(verdict policy.Verdict) string {
	notChecked := tallyOfUnchecked(*verdict.Impact)

	switch {
	case len(verdict.Fixed) > 0 && len(verdict.Findings) > 0:
		return tallyOfFixes(verdict) + ", leaving " + strings.ToLower(countCauses(verdict, "change")) + notChecked
	case len(verdict.Fixed) > 0:
		return tallyOfFixes(verdict) + ", leaving no hit" + notChecked
	case len(verdict.Findings) > 0:
		return "In these files: " + strings.ToLower(countCauses(verdict, "change")) + notChecked
	case verdict.Incomplete:
		return "No change hits the files that could be read" + notChecked
	case notChecked != "":
		return "No hit was found" + notChecked
	}
	return "No change hits these files"
}

// tallyOfUnchecked returns the end of an impact report's headline, which counts the changes that the user's files left
// undecided and the objects that were not validated in full, as in "; 3 changes not checked". It is "" if there are
// none.
func tallyOfUnchecked(rest policy.Impact) string {
	var counts string
	if rest.Undecided > 0 {
		counts += "; " + text.Count(rest.Undecided, "change") + " not checked"
	}
	if rest.UndecidedFixed > 0 {
		counts += fmt.Sprintf(", counting %d fixed here that may have other uses", rest.UndecidedFixed)
	}
	if rest.Unvalidated > 0 {
		counts += "; " + text.Count(rest.Unvalidated, "object") + " not fully validated"
	}
	return counts
}

// tallyOfFixes counts the hits that "impact --fix" has mended: "Fixed 3 places".
func tallyOfFixes(verdict policy.Verdict) string {
	return fixedHeading(verdict) + " " + text.Count(len(verdict.Fixed), "place")
}

// fixedHeading is what a report calls the hits that "impact --fix" has mended.
func fixedHeading(verdict policy.Verdict) string {
	if verdict.Impact != nil && verdict.Impact.IsDryRun {
		return "Would fix"
	}
	return "Fixed"
}

// countCauses counts a verdict's causes at each level with a noun: "2 breaking changes in 5 places, 1 risky, 3 safe".
func countCauses(verdict policy.Verdict, noun string) string {
	if len(verdict.Findings) == 0 {
		return "No " + noun + "s"
	}

	causes := verdict.Causes
	var places policy.Summary
	for _, cause := range finding.Causes(verdict.Findings) {
		places.Add(cause.Lead(), len(cause.Findings))
	}

	counted := "No breaking " + noun + "s"
	if causes.Breaking > 0 {
		counted = text.Count(causes.Breaking, "breaking "+noun) + inPlaces(causes.Breaking, places.Breaking)
	}
	if causes.Risky > 0 {
		counted += fmt.Sprintf(", %d risky%s", causes.Risky, inPlaces(causes.Risky, places.Risky))
	}
	if causes.Safe > 0 {
		counted += fmt.Sprintf(", %d safe", causes.Safe)
	}
	if causes.Waived > 0 {
		counted += fmt.Sprintf(", %d waived%s", causes.Waived, inPlaces(causes.Waived, places.Waived))
	}
	return counted
}

// inPlaces is " in 5 places" to follow a count of causes, or nothing where each cause has only one place.
func inPlaces(causes, places int) string {
	if places <= causes {
		return ""
	}
	return fmt.Sprintf(" in %d places", places)
}

// notChecked has a sentence of plain text for each of a verdict's gaps.
func notChecked(verdict policy.Verdict) []string { return text.Strings(phrase.Gaps(verdict.Gaps)) }
