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

// sign is one way to tell that a released commit is a copy of a commit of the range, as a backport is. It gives each
// side keys, such as hashes or titles, and two commits that share a key are the same change. No sign looks at what
// another has found, so their order does not matter.
type sign struct {
	evidence evidence
	// keysInRange gives the keys of a commit of the range, and keysInRelease those of a released commit.
	keysInRange, keysInRelease func(*commit) []string
}

// mark gives each commit of the range the shipment of the released commits that share a key with it. A key that several
// changes of the range have shows nothing. A fix that was reverted and landed again has the same patch twice, for
// example, and the patch does not tell which of the two was copied.
func (s sign) mark(commits []*commit, released releasedCommits) {
	commitsByKey := map[string][]*commit{}
	for _, commit := range commits {
		for _, key := range s.keysInRange(commit) {
			commitsByKey[key] = append(commitsByKey[key], commit)
		}
	}

	for key, shipped := range s.shipmentsByKey(released) {
		matches := commitsByKey[key]
		changes := lists.Distinct(matches, func(c *commit) string { return c.whole().label() })
		if len(changes) > 1 {
			continue
		}
		for _, commit := range matches {
			commit.shipped = commit.shipped.or(shipped)
		}
	}
}

// shipmentsByKey says, for each key of the released commits, how a change with that key has shipped.
func (s sign) shipmentsByKey(released releasedCommits) map[string]shipment {
	shipments := map[string]shipment{}
	for _, commit := range released {
		for _, key := range s.keysInRelease(commit) {
			shipments[key] = shipments[key].or(shipment{in: commit.shipped.in, evidence: s.evidence})
		}
	}
	return shipments
}

// signsOfCopies returns every sign, ready to compare some commits of the range with the released ones.
// fork is the commit at which the two sides part.
func (c *collector) signsOfCopies(ctx context.Context, commits []*commit, released releasedCommits, fork string) ([]sign, error) {
	byTitle, err := c.titleSign(ctx, commits, fork)
	if err != nil {
		return nil, err
	}
	signs := []sign{hashSign, subjectSign, numberSign, byTitle}

	byPatch, err := c.patchSign(ctx, commits, released)
	switch {
	case err == nil:
		signs = append(signs, byPatch)
	case ctx.Err() != nil:
		return nil, err
	default:
		// A partial clone may lack the files.
		warning := fmt.Sprintf("Commits were not compared with those of earlier releases, so a backport may be listed: %v.", err)
		c.Warnings = append(c.Warnings, warning)
	}
	return signs, nil
}

// hashSign finds the commits that were cherry-picked to or from a release, by the hash that the copy names.
var hashSign = sign{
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

// subjectSign finds the squashes whose whole subject, with both title and number, a released commit repeats.
var subjectSign = sign{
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

// subjectKey is the key of subjectSign, which is the subject that GitHub gives a squash.
func subjectKey(title string, number int) string { return fmt.Sprintf("%s (#%d)", title, number) }

// numberSign finds the pull requests whose numbers a released commit gives as those of its originals.
var numberSign = sign{
	evidence: hint,
	keysInRange: func(c *commit) []string {
		if c.number() == 0 {
			return nil
		}
		return []string{numberKey(c.number())}
	},
	keysInRelease: func(c *commit) []string { return lists.Map(c.originalNumbers(), numberKey) },
}

// numberKey is the key of numberSign.
func numberKey(number int) string { return strconv.Itoa(number) }

// pickedHash matches the line that "git cherry-pick -x" adds, and captures the original's hash.
var pickedHash = lazyregexp.New(`\(cherry picked from commit ([0-9a-f]{40,64})\)`)

// pickedFrom lists the hashes of the commits that this one says it was cherry-picked from.
func (c *commit) pickedFrom() []string {
	return lists.Map(pickedHash.FindAllStringSubmatch(c.Body, -1), func(match []string) string { return match[1] })
}

// squashedSubjects lists the items of the commit's message, where a squash has the subjects of its commits.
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

// patchSign returns the sign that finds the commits which make the same edits as a released one. Release notes do not
// count, since each branch has its own.
func (c *collector) patchSign(ctx context.Context, commits []*commit, released releasedCommits) (sign, error) {
	both := slices.Concat(commits, released)
	if err := c.readFiles(ctx, both); err != nil {
		return sign{}, err
	}
	isNotes := c.filesOfNotes(both)

	// A patch costs far more than a list of files, so it is read only where both sides touch the same files.
	filesOf := func(commit *commit) string {
		return strings.Join(lists.Reject(commit.files, func(file string) bool { return isNotes[file] }), "\x00")
	}
	inRange, inRelease := lists.ByKey(commits, filesOf), lists.ByKey(released, filesOf)
	alike := lists.Filter(both, func(commit *commit) bool {
		files := filesOf(commit)
		return inRange[files] != nil && inRelease[files] != nil
	})
	ids, err := c.repo.PatchIDs(ctx, hashesOf(alike), slices.Collect(maps.Keys(isNotes)))
	if err != nil {
		return sign{}, err
	}

	keysOf := func(commit *commit) []string {
		if id, hasPatch := ids[commit.Hash]; hasPatch {
			return []string{string(id[:])}
		}
		return nil
	}
	return sign{evidence: proof, keysInRange: keysOf, keysInRelease: keysOf}, nil
}

// filesOfNotes returns the set of the files in which some commits keep their release notes: the changelog's, and the
// fragments. A backport gives its fragment a new name.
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

// titleSign returns the sign that finds the changes with the title of a released commit, as a backport has that had to be
// adapted. A title that the history before fork has too, such as "Regenerate the SDK", shows nothing.
func (c *collector) titleSign(ctx context.Context, commits []*commit, fork string) (sign, error) {
	const earlierCommits = 1000

	earlier, err := c.repo.Subjects(ctx, fork, earlierCommits)
	if err != nil {
		return sign{}, err
	}
	// Where fork is the end of the range, the range's own commits are among these.
	if fork == c.To {
		earlier = lists.Without(earlier, lists.Map(commits, func(commit *commit) string { return commit.Subject }))
	}
	earlierByTitle := lists.ByKey(earlier, comparableTitle)

	titleOf := func(commit *commit) string { return comparableTitle(cmp.Or(commit.title, commit.fallbackTitle())) }
	return sign{
		evidence: hint,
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

// comparableTitle returns a title or a subject without what a backport may change: its marks, numbers and capitals.
func comparableTitle(subject string) string {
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

// namesOneChange guesses whether a title says enough to tell its change from others.
// "Fix panic" is too short for that, and "Update all dependencies" names no version.
func namesOneChange(title string) bool {
	const fewestWords = 3

	isVagueUpdate := note.IsUpdate(title) && !strings.ContainsFunc(title, unicode.IsDigit)
	return len(strings.Fields(title)) >= fewestWords && !isVagueUpdate
}
