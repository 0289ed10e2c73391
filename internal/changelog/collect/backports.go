package collect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// copyTest is one way to tell that a released commit is a copy of a commit of the range, as a backport is. It gives
// each side keys, such as hashes or titles, and two commits that share a key are the same change. No test looks at what
// another has found, so their order does not matter.
type copyTest struct {
	evidence evidence
	// keysInRange gives the keys of a commit of the range, and keysInRelease those of a released commit.
	keysInRange, keysInRelease func(*commit) []string
}

// mark finds which of the new release's commits an earlier release already has as copies, so that they are not listed
// twice. A commit counts as copied if it shares a key, such as a title or a patch ID, with a released one. Its field
// shipped then says which release has it, and how sure that is.
//
// A key that several new changes share is ignored. A fix that was reverted and landed again has the same patch twice,
// and the patch does not tell which of the two was copied.
func (t copyTest) mark(commits []*commit, released releasedCommits) {
	commitsByKey := map[string][]*commit{}
	for _, commit := range commits {
		for _, key := range t.keysInRange(commit) {
			commitsByKey[key] = append(commitsByKey[key], commit)
		}
	}

	for key, shipped := range t.shipmentsByKey(released) {
		matches := commitsByKey[key]
		pullOrHash := func(c *commit) string { return c.whole().label() } // The commits of a pull request are one change.
		changes := lists.Distinct(matches, pullOrHash)
		if len(changes) > 1 {
			continue
		}
		for _, commit := range matches {
			commit.shipped = commit.shipped.orStronger(shipped)
		}
	}
}

// shipmentsByKey indexes the released commits by the keys that the test gives them, such as hashes or titles, for
// finding backports. Each value says which earlier release has a commit with that key, and how sure such a match is.
func (t copyTest) shipmentsByKey(released releasedCommits) map[string]shipment {
	shipments := map[string]shipment{}
	for _, commit := range released {
		for _, key := range t.keysInRelease(commit) {
			release := commit.shipped.in // This was recorded when the released commits were read.
			shipments[key] = shipments[key].orStronger(shipment{in: release, evidence: t.evidence})
		}
	}
	return shipments
}

// copyTests returns the tests by which one of the new release's commits is recognised as already released
// through a backport: the same hash, subject, pull request number, title or patch. fork is the last commit that both
// histories share. If the patches cannot be read, it warns and does without that test.
func (c *collector) copyTests(ctx context.Context, commits []*commit, released releasedCommits, fork string) ([]copyTest, error) {
	byTitle, err := c.titleTest(ctx, commits, fork)
	if err != nil {
		return nil, err
	}
	tests := []copyTest{hashTest, subjectTest, numberTest, byTitle}

	byPatch, err := c.patchTest(ctx, commits, released)
	switch {
	case err == nil:
		tests = append(tests, byPatch)
	case ctx.Err() != nil:
		return nil, err
	default:
		// A partial clone may lack the files.
		warning := fmt.Sprintf("Commits were not compared with those of earlier releases, so a backport may be listed: %v.", err)
		c.Warnings = append(c.Warnings, warning)
	}
	return tests, nil
}

// hashTest finds the commits that were cherry-picked to or from a release, by the hash that the copy names.
var hashTest = copyTest{
	evidence: proof,
	keysInRange: func(c *commit) []string {
		// A squash may hold new work beside what it picked, so only a plain copy stands for its original.
		if origins := c.pickedFrom(); len(origins) == 1 && len(c.squashedSubjects()) == 0 {
			return []string{c.Hash, origins[0]}
		}
		return []string{c.Hash}
	},
	keysInRelease: func(c *commit) []string {
		if c.squashesRevert() || c.mayBePartialBackport() {
			return []string{c.Hash}
		}
		return append(c.pickedFrom(), c.Hash)
	},
}

// subjectTest finds the squashes whose whole subject, with both title and number, a released commit repeats.
var subjectTest = copyTest{
	evidence: proof,
	keysInRange: func(c *commit) []string {
		if c.number() == 0 || c.isMerge() {
			return nil
		}
		return []string{subjectKey(c.title, c.number())}
	},
	keysInRelease: func(c *commit) []string {
		subjects := lists.Map(c.numbers, func(number int) string { return subjectKey(note.WithoutBackport(c.title), number) })
		if c.squashesRevert() {
			return subjects
		}
		return append(subjects, c.squashedSubjects()...)
	},
}

// subjectKey returns the subject that GitHub gives a squash merge, such as "Fix it (#12)". subjectTest matches a commit
// with its backport by this text.
func subjectKey(title string, number int) string { return fmt.Sprintf("%s (#%d)", title, number) }

// numberTest finds the pull requests whose numbers a released commit gives as those of its originals.
var numberTest = copyTest{
	evidence: hint,
	keysInRange: func(c *commit) []string {
		if c.number() == 0 {
			return nil
		}
		return []string{numberKey(c.number())}
	},
	keysInRelease: func(c *commit) []string { return lists.Map(c.originalNumbers(), numberKey) },
}

// numberKey turns a pull request's number into the text by which numberTest matches the pull request with its backport.
func numberKey(number int) string { return strconv.Itoa(number) }

// pickedHash matches the line that "git cherry-pick -x" adds, and captures the original's hash.
var pickedHash = lazyregexp.New(`\(cherry picked from commit ([0-9a-f]{40,64})\)`)

// pickedFrom lists the hashes of the commits that this one says it was cherry-picked from.
func (c *commit) pickedFrom() []string {
	return lists.Map(pickedHash.FindAllStringSubmatch(c.Body, -1), func(match []string) string { return match[1] })
}

// squashedSubjects lists the subjects of the commits that were squashed into this one. GitHub writes them into the
// message as lines such as "* Fix it".
func (c *commit) squashedSubjects() []string {
	var subjects []string
	for line := range strings.Lines(c.Body) {
		if subject, isItem := strings.CutPrefix(line, "* "); isItem {
			subjects = append(subjects, strings.TrimSpace(subject))
		}
	}
	return subjects
}

// squashesRevert reports whether a revert is among the commits that a squash lists. The squash may then lack some of what
// its message names.
func (c *commit) squashesRevert() bool {
	return slices.ContainsFunc(c.squashedSubjects(), revertTitle.MatchString)
}

// patchTest returns the test that recognises a backport by its diff. It gives each commit its git patch ID as a key,
// and one of the new release's commits is a copy if a released one has the same key. Such a match is certain (a proof),
// unlike one by title. Edits to the changelog and to fragments are left out of the diffs, since each branch has its
// own.
func (c *collector) patchTest(ctx context.Context, commits []*commit, released releasedCommits) (copyTest, error) {
	both := slices.Concat(commits, released)
	if err := c.readFiles(ctx, both); err != nil {
		return copyTest{}, err
	}
	isNotes := c.filesOfNotes(both)

	// A patch costs far more than a list of files, so it is read only where both sides touch the same files.
	filesOf := func(commit *commit) string {
		return strings.Join(lists.Reject(commit.files, func(file string) bool { return isNotes[file] }), "\x00")
	}
	inRange := lists.ByKey(commits, filesOf)
	inRelease := lists.ByKey(released, filesOf)
	mayBeCopies := lists.Filter(both, func(commit *commit) bool {
		files := filesOf(commit)
		return inRange[files] != nil && inRelease[files] != nil
	})
	ignoredFiles := slices.Collect(maps.Keys(isNotes))
	ids, err := c.repo.PatchIDs(ctx, hashesOf(mayBeCopies), ignoredFiles)
	if err != nil {
		return copyTest{}, err
	}

	keysOf := func(commit *commit) []string {
		if id, hasPatch := ids[commit.Hash]; hasPatch {
			return []string{string(id[:])}
		}
		return nil
	}
	return copyTest{evidence: proof, keysInRange: keysOf, keysInRelease: keysOf}, nil
}

// filesOfNotes returns the set of the changelog files and fragments that some commits touch. They are ignored when a
// commit's diff is compared with its backport's, since a backport gives its fragment a new name, for example.
func (c *collector) filesOfNotes(commits []*commit) map[string]bool {
	isNotes := map[string]bool{}
	for _, commit := range commits {
		for _, file := range commit.files {
			if c.Changelog.Holds(file) || c.Reader.IsFragment(file) {
				isNotes[file] = true
			}
		}
	}
	return isNotes
}

// titleTest returns the test that recognises a backport by its title, which still matches when the diff had to be
// adapted. commits are the new release's, and fork is the last commit that they share with the released ones.
//
// A vague title is never matched. Nor is a routine one, such as "Regenerate the SDK", which shows by being in the
// history up to fork too.
func (c *collector) titleTest(ctx context.Context, commits []*commit, fork string) (copyTest, error) {
	const earlierCommits = 1000 // A routine title will have come up within this many, and the search stays cheap.

	earlier, err := c.repo.Subjects(ctx, fork, earlierCommits)
	if err != nil {
		return copyTest{}, err
	}
	// fork is the range's last commit (c.To) if no shared one is known, as when the range does not start at a release.
	// The range's own commits are then among these, and must not count as earlier.
	if fork == c.To {
		earlier = lists.Without(earlier, lists.Map(commits, func(commit *commit) string { return commit.Subject }))
	}
	earlierByTitle := lists.ByKey(earlier, comparableTitle)

	titleOf := func(commit *commit) string { return comparableTitle(cmp.Or(commit.title, commit.fallbackTitle())) }
	return copyTest{
		evidence: hint, // An equal title is no proof, since two changes may share one.
		keysInRange: func(commit *commit) []string {
			title := titleOf(commit)
			if !commit.isChange() || !namesOneChange(title) || earlierByTitle[title] != nil {
				return nil
			}
			return []string{title}
		},
		keysInRelease: func(commit *commit) []string { return []string{titleOf(commit)} },
	}, nil
}

// comparableTitle reduces a title or a subject to what a commit and its backport have in common. It drops the branch's
// mark, the pull requests' numbers and the capitals: "[release-1.8] Fix it (#12) (#34)" gives "fix it".
func comparableTitle(subject string) string {
	// Numbers and marks are cut from the end, where either may hide the other. So numbers are cut both before and after
	// the mark, as "Fix it (#12) (backport #12) (#34)" needs.
	title, _ := cutPullNumbers(subject)
	title, _ = cutPullNumbers(note.WithoutBackport(title))
	words := strings.Fields(strings.ToLower(title))
	// Where a backport is marked "[release-1.8]", its original may be marked "[main]".
	isTrunkMark := func(word string) bool {
		name := strings.Trim(word, "[]()")
		return name != word && versioning.IsTrunkName(name)
	}
	return strings.Join(lists.Reject(words, isTrunkMark), " ")
}

// namesOneChange guesses whether a title is specific enough for two commits that share it to be the same change. "Fix
// panic" is too short for that, and "Update all dependencies" names no version.
func namesOneChange(title string) bool {
	const fewestWords = 3

	isVagueUpdate := note.IsUpdate(title) && !strings.ContainsFunc(title, unicode.IsDigit)
	return len(strings.Fields(title)) >= fewestWords && !isVagueUpdate
}
