package note

import (
	"slices"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// OfChange returns the notes that the title and message of a pull request or commit give, for when it has no better
// source such as a fragment. isPull says which of the two it is. The result is the title's note, if the repository uses
// that source, and any breaks that the title or the message declares, which are never dropped.
//
// If the message has an override block (BEGIN_COMMIT_OVERRIDE, from the tool release-please), the Conventional Commits
// in that block replace the title.
func (r Reader) OfChange(title, body string, labels []string, isPull bool) []Note {
	title = WithoutBackport(title)
	if title == "" {
		return nil
	}
	n, isConventional := r.Conventional(title, body)
	declaresBreak := isConventional && n.IsBreaking()

	overrides := r.overrideNotes(body)
	if len(overrides) > 0 && r.Uses(FromConventional) {
		// An override cannot hide a break.
		if declaresBreak && !slices.ContainsFunc(overrides, Note.IsBreaking) {
			return append(overrides, n)
		}
		return overrides
	}

	if declaresBreak || (isConventional && r.Uses(FromConventional)) {
		n = overruledByLabels(n, labels)
	} else {
		n = r.plainTitleNote(title, labels, isPull)
	}
	if n.IsBreaking() {
		return []Note{n}
	}

	// The message of a squash merge lists its commits, and one of those may be breaking although the title is not.
	breaks := r.listedBreaks(body)
	repeatsTitle := func(listed Note) bool { return strings.EqualFold(listed.Unscoped().Text, n.Unscoped().Text) }
	if slices.ContainsFunc(breaks, repeatsTitle) {
		return breaks
	}
	return append(r.withoutUnusedSources([]Note{n}), breaks...)
}

// The types of Conventional Commit that a plain title can be given.
const (
	revertType     = "revert"
	automationType = "ci"
)

// revertsWhatUsersHad reports whether a title is one that git or GitHub writes for a revert, and quotes a change that
// concerned users. Such titles are `Revert "Add x"` and, for the revert of a revert, `Reapply "Add x"`. Chores,
// documentation, updates of dependencies and upkeep such as "Fix flaky tests" do not concern users.
func (r Reader) revertsWhatUsersHad(title string) bool {
	verb, quoted, _ := strings.Cut(title, ` "`)
	if verb != "Revert" && verb != "Reapply" {
		return false
	}
	quoted = trailingPullNumber.ReplaceAllString(strings.TrimSuffix(quoted, `"`), "")
	// The original's body and labels are not known, so its title alone tells its kind.
	original, isConventional := r.Conventional(quoted, "")
	if !isConventional {
		original = Title(quoted, nil)
	}
	return !slices.Contains([]Kind{None, Docs, Dependency}, original.Kind) && !IsUpkeep(quoted)
}

// OfRevert returns the note for the title of a revert that git or GitHub made, where OfChange gives none. Such a revert
// has no fragment and may have no pull request, but users lose something by it.
func (r Reader) OfRevert(title string, labels []string, isPull bool) []Note {
	n := r.plainTitleNote(WithoutBackport(title), labels, isPull)
	concernsUsers := n.Type == revertType // The revert of a chore or the like is not given that type.
	// The note counts as the Conventional Commit "revert: …", so a config whose sources omit those turns it off too.
	isTurnedOff := len(r.Sources) > 0 && !r.Uses(FromConventional)
	if !concernsUsers || isTurnedOff {
		return nil
	}
	return []Note{n}
}

// AsAutomation reclassifies the notes from the title of a change that touches only CI files, such as workflows. A plain
// title such as "Fix the release job" becomes maintenance, as if it were the Conventional Commit "ci: …". A break, a
// dependency update, a note that needs no entry and a Conventional Commit stay as they are. Notes from sources that the
// repository does not use are dropped.
func (r Reader) AsAutomation(notes []Note) []Note {
	notes = slices.Clone(notes)
	for i, n := range notes {
		if n.Source != FromConventional && !slices.Contains([]Kind{Breaking, Dependency, None}, n.Kind) {
			notes[i] = New(Other, n.Source, n.Text)
			notes[i].Type = automationType
		}
	}
	return r.withoutUnusedSources(notes)
}

// IsUpkeep reports whether the note of a title is about maintenance of the repository itself. It is if its wording says
// so, as "Fix flaky tests" does, or if it has the type "ci", which AsAutomation gives a change that touches only CI
// files.
func (n Note) IsUpkeep() bool { return n.Type == automationType || IsUpkeep(n.Text) }

// overruledByLabels applies a pull request's labels to the note of its Conventional Commit. Only two sorts of label
// overrule the commit's type: one that declares a break, and one such as skip-changelog, which cannot hide a break.
func overruledByLabels(n Note, labels []string) Note {
	labelled, _ := KindOfLabels(labels)
	if labelled == Breaking || (labelled == None && !n.IsBreaking()) {
		n.Kind = labelled
		n.Bump = labelled.Bump()
		n.Type = "" // Some styles place a note by its commit type, which no longer fits.
	}
	return n
}

// plainTitleNote makes a note of a title that is not read as a Conventional Commit, and sets its source, which decides
// whether the repository uses it. The source is FromTitle for a pull request, and FromSubject for a commit outside one.
// A repository that uses commit subjects but not titles gets FromSubject for both, so that its pull requests are not
// dropped.
func (r Reader) plainTitleNote(title string, labels []string, isPull bool) Note {
	n := Title(title, labels)
	usesOnlySubjects := r.Uses(FromSubject) && !r.Uses(FromTitle)
	if !isPull || usesOnlySubjects {
		n.Source = FromSubject
	}
	if n.Kind != None && r.revertsWhatUsersHad(n.Text) {
		n.Type = revertType
	}
	return n
}

// Title makes a note of a pull request's title, without its leading emoji. The kind comes from the first of these that
// applies: an emoji or a tag that marks a break, the labels, a title that only prepares a release (None), an emoji such
// as 🐛, and a guess from the wording. Wording that marks a break overrides the emoji.
func Title(title string, labels []string) Note {
	parts := splitTitle(title)
	title = parts.tags + parts.words
	if parts.declared == Breaking {
		return New(Breaking, FromTitle, title)
	}
	if labelled, found := KindOfLabels(labels); found {
		return New(labelled, FromTitle, title)
	}
	if isReleaseTitle(parts.words) {
		return New(None, FromTitle, title)
	}

	// A tag such as "[security]" can tell the kind, but tags can also hide the verb that follows them.
	guessed := GuessKind(title, GuessKind(parts.words, Other))
	if parts.declared != "" && guessed != Breaking {
		return New(parts.declared, FromTitle, title)
	}
	return Guessed(guessed, FromTitle, title)
}

// OfPart returns the note for one of the commits inside a pull request, and reports whether it has one. Only a
// Conventional Commit does, or a commit whose subject is marked as a break. Other subjects there are usually work in
// progress, and not meant for users.
func (r Reader) OfPart(subject, body string) (Note, bool) {
	if n, ok := r.Conventional(subject, body); ok {
		return n, true
	}
	n := Title(WithoutBackport(subject), nil)
	return n, n.IsBreaking()
}

// NeedsNoEntry reports whether a pull request is excused from having a release note: it has a label such as
// skip-changelog, or its title shows that it only prepares a release.
func NeedsNoEntry(title string, labels []string) bool {
	if labelled, _ := KindOfLabels(labels); labelled == None {
		return true
	}

	// Conventional drops the type of a commit such as "chore(release): 1.2.0", and keeps that of any other chore.
	n, isConventional := Reader{}.Conventional(title, "")
	if isConventional && n.Kind == None && n.Type == "" {
		return true
	}
	return isReleaseTitle(splitTitle(WithoutBackport(title)).words)
}

var (
	// versionInTitle matches a version such as "1.2", "v1.2.x" or "1.2.0-rc.1".
	versionInTitle = lazyregexp.New(`(?i)\bv?\d+\.\d+(\.\d+|\.x)?(-(alpha|beta|rc|pre)[\w.]*)?\b`)
	// changelogUpdateTitle matches a title such as "Update CHANGELOG.md" or "Add missing changelog entry for #12".
	changelogUpdateTitle = lazyregexp.New(
		`(?i)^(add|update)\w* (the |a |missing )*changelog(\.md| entry| entries| fragments?)?( for .*)?\.?$`)
	// prefixedReleaseTitle matches the title of a release whose tag has a prefix, such as "Release sdk/v1.2.0".
	prefixedReleaseTitle = lazyregexp.New(`(?i)^release \S+[/_@-]v?\d+\.\d+\.\d+\S*$`)

	// releaseWords show that a title with a version is about a release.
	releaseWords = strings.Fields(
		"release releases releasing prepare prepares prepared preparation prep cut tag version changelog")
	// fillerWords may stand in such a title too, but show nothing.
	fillerWords = strings.Fields("add adds added update updates updated bump draft new next post notes entry entries md " +
		"for to the of and with skip ci pick merge back backport into main master branch label")
)

// isReleaseTitle guesses whether a title is that of a change which only prepares a release, and so needs no entry:
// "Release/v1.2.0", "Bump version to 1.2.0" or "Update CHANGELOG". A title with a version counts only if all of its
// other words are usual in such titles, so "Release the lock of v1.2 queues" does not.
func isReleaseTitle(title string) bool {
	if changelogUpdateTitle.MatchString(title) || prefixedReleaseTitle.MatchString(title) {
		return true
	}
	if !versionInTitle.MatchString(title) {
		return false
	}

	withoutVersions := versionInTitle.ReplaceAllString(title, " ")
	isInWord := func(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) }
	words := text.Runs(strings.ToLower(withoutVersions), isInWord)
	if len(words) == 0 {
		return true
	}

	isReleaseWord := func(word string) bool { return slices.Contains(releaseWords, word) }
	isExpected := func(word string) bool { return isReleaseWord(word) || slices.Contains(fillerWords, word) }
	return lists.All(words, isExpected) && slices.ContainsFunc(words, isReleaseWord)
}
