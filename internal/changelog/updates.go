package changelog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
)

// versionOrHash matches 1.2.3, v1.2.3-rc.1, v7 or a commit's hash.
const versionOrHash = `\bv?\d+(?:\.\d+)+[\w.+-]*\b|\bv\d+\b|\b[0-9a-f]{7,40}\b`

var (
	// versionStep matches "from 1.0 to 1.1", "(1.0 → 1.1)" or "to 1.1" in the title of an update.
	// It captures the old version of the first form in its first group, and that of the second in its second.
	versionStep = lazyregexp.New(
		"(?:\\bfrom `?(\\S+?)`? to|\\(?`?(" + versionOrHash + ")`? (?:→|->)|\\bto) `?(?:" + versionOrHash + "|\\d+\\b)`?\\)?")
	// notTheDependency matches what may differ between the titles of one dependency's updates:
	// the verb, words such as "module" and "[security]", versions and punctuation.
	notTheDependency = lazyregexp.New(
		`(?i)^(bump|update|upgrade)\w* |\b(module|dependency|digest)\b|[\[(](security|major)[\])]|` + versionOrHash + `|[^\pL\d]`)
	// simpleUpdate matches a whole title such as "Bump acme from 1.0 to 1.1 in /sdk".
	// It captures the dependency, the new version, and " in /sdk" if that is there.
	simpleUpdate = lazyregexp.New(
		`(?i)^(?:bump|update|upgrade) (?:module |dependency )?(\S+)(?: digest| action)?(?: from \S+)? to (\S+?)\.?( in \S+)?$`)
)

// isUpdate guesses whether a note is the title of a pull request or commit that updates a dependency, such as
// "Bump acme from 1.0 to 1.1". Such notes may be merged and reworded to keep the changelog short. A note that someone
// wrote for the changelog, as in a fragment, never counts as one, so that its words are kept.
func isUpdate(n note.Note) bool {
	isFromTitleOrCommit := n.Source.IsPlain()
	if !isFromTitleOrCommit {
		return false
	}

	switch n.Kind {
	case note.Dependency:
		return true
	case note.Other, note.Security:
		isByBot := slices.ContainsFunc(n.Authors, IsBot)
		return isByBot || note.IsUpdate(n.Text) && versionStep.MatchString(n.Text)
	}
	return false
}

// dependencyOf returns a key for the dependency that an update's title names, so that updates of the same dependency can
// be merged. The key is "acmesdk" for both "Bump acme/sdk from 1.0 to 1.1" and "Update module acme/sdk to v1.2".
func dependencyOf(update note.Note) string {
	withoutVersions := versionStep.ReplaceAllString(update.Unscoped().Text, "")
	return strings.ToLower(notTheDependency.ReplaceAllString(withoutVersions, ""))
}

// spanningUpdate words two updates of one dependency as one: "Bump a from 1.0 to 1.1" and "Bump a from 1.1 to 2.0"
// give "Bump a from 1.0 to 2.0". Unless both titles have an old version, it is the later title as it stands.
func spanningUpdate(earlier, later string) string {
	_, firstVersion := versionStepIn(earlier)
	step, middleVersion := versionStepIn(later)
	if firstVersion == "" || middleVersion == "" {
		return later
	}

	wholeStep := strings.Replace(step, middleVersion, firstVersion, 1)
	return strings.Replace(later, step, wholeStep, 1)
}

// versionStepIn finds the version change in the title of a dependency update, so that successive updates can be merged.
// For "Bump a from 1.0 to 1.1" it returns "from 1.0 to 1.1" and "1.0". Either result is "" if the title lacks it.
func versionStepIn(title string) (step, oldVersion string) {
	match := versionStep.FindStringSubmatch(title)
	if match == nil {
		return "", ""
	}
	// At most one of the two groups has matched.
	return match[0], match[1] + match[2]
}

// fewestFoldedDependencies is how many dependencies have to be updated for their notes to become one.
const fewestFoldedDependencies = 3

// foldDependencies replaces the routine updates of several dependencies with one note at the end of the list:
// "Update 3 dependencies: a to 2, b to 3 and c to v4.1". It returns the notes as they are if there are too few such updates.
func foldDependencies(notes []note.Note) []note.Note {
	updates := lists.Filter(notes, isRoutineUpdate)
	if len(updates) < fewestFoldedDependencies {
		return notes
	}

	items := lists.Map(updates, func(n note.Note) string {
		match := simpleUpdate.FindStringSubmatch(n.Text)
		dependency, version, folder := match[1], match[2], match[3]
		return text.Code(strings.Trim(dependency, "`")) + " to " + version + folder
	})
	folded := combineAll(updates)
	folded.Text = fmt.Sprintf("Update %d dependencies: %s", len(items), text.List(items, "and"))
	return append(lists.Reject(notes, isRoutineUpdate), folded)
}

// isRoutineUpdate reports whether a note only says that one dependency has a new version, so that nothing is lost by
// merging it into "Update 3 dependencies: …". A security update is not routine, and keeps its own entry.
func isRoutineUpdate(n note.Note) bool {
	return n.Kind != note.Security && isUpdate(n) && simpleUpdate.MatchString(n.Text)
}
